"""A tree around a circle, which holds more tips on a page. Tracks are rings around it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from metaphylo.figures import palette, svg
from metaphylo.figures.trees import legend, marks, tracks
from metaphylo.figures.trees.labels import Label, labels_of
from metaphylo.figures.trees.marks import MARGIN, Point
from metaphylo.figures.trees.outline import MOST_THIN_ROWS, MOST_WHOLE, Outline
from metaphylo.figures.trees.scene import Panel, Scene
from metaphylo.figures.trees.tracks import HEADING_SIZE, Column

ROW_PITCH = 14
LABEL_ROOM = 190
TOP = 30
SMALLEST_RADIUS = 160


@dataclass(frozen=True)
class _Dial:
    """Rows run clockwise from the top, and leave a gap there for the tracks' headings."""

    centre: Point
    sweep: float
    rows: int

    def angle(self, row: float) -> float:
        return self.sweep * (row + 0.5) / self.rows - math.pi / 2

    def point(self, radius: float, row: float) -> Point:
        turn = self.angle(row)
        return self.centre[0] + radius * math.cos(turn), self.centre[1] + radius * math.sin(turn)

    def at(self, radius: float, row: float) -> str:
        return "{:.1f} {:.1f}".format(*self.point(radius, row))

    def arc(self, radius: float, first: float, last: float) -> str:
        large = abs(self.angle(last) - self.angle(first)) > math.pi
        turn = f"A{radius:.1f} {radius:.1f} 0 {large:d} {last > first:d}"
        return f"{self.at(radius, first)}{turn} {self.at(radius, last)}"

    def area(self, inner: float, outer: float, first: float, last: float) -> str:
        return f"M{self.arc(inner, first, last)}L{self.arc(outer, last, first)}z"


def circular(panel: Panel, scene: Scene) -> str:
    room = LABEL_ROOM * scene.labels
    fitting = max(scene.width / 2 - room - MARGIN, SMALLEST_RADIUS)
    outline = Outline.of(panel, scene, MOST_WHOLE if scene.labels else MOST_THIN_ROWS)
    tree, labels = panel.tree, labels_of(panel, outline, scene, room)
    placed = tracks.columns(scene.shown_tracks, [*map(tree.tips_below, labels)], fitting / 3)
    rings = placed[-1].stop + 2 if placed else 0
    radius = max(min(fitting - rings, 230) if scene.labels else fitting - rings, SMALLEST_RADIUS)
    sweep = math.tau - _gap(placed, radius)
    if scene.labels:
        radius = max(radius, len(labels) * ROW_PITCH / sweep - rings)
    rim = radius + rings
    outer = rim + max(label.width for label in labels.values()) * scene.labels
    width = max(scene.width, 2 * (max(outer, _headings_width(placed)) + MARGIN))
    dial = _Dial((width / 2, TOP + outer), sweep, len(labels))
    pitch = sweep * radius / len(labels)

    parts = [svg.text(MARGIN, 16, svg.fitted(panel.title, 16, 0.8 * width), 16, svg.BOLD)]
    if (chosen := panel.selected) is not None and chosen in outline.row:
        rows = [outline.row[node] for node in outline.rows_below(tree, chosen)]
        sector = dial.area(outline.depth[chosen] * radius, outer, rows[0] - 0.5, rows[-1] + 0.5)
        parts.append(svg.shape(sector, palette.AMBER, 'opacity="0.16"'))
    for node, label in labels.items():
        parts += _row(panel, outline, node, label, dial, radius, rim * scene.labels)
    drawn, left_out = _tree(panel, scene, outline, dial, radius, pitch)
    names = [label.tip[0] for label in labels.values()] * (pitch > 8)
    parts += drawn + _rings(placed, names, dial, radius, pitch)
    bottom = TOP + 2 * outer + 10
    parts += marks.scale_bar(outline, radius, MARGIN, bottom, 1)
    listed = legend.sections([(panel, outline)], scene, left_out, placed)
    key, bottom = legend.drawn(listed, bottom + 26, width)
    return svg.document(parts + key, width, bottom, panel.title)


def _tree(
    panel: Panel, scene: Scene, outline: Outline, dial: _Dial, radius: float, pitch: float
) -> tuple[list[str], int]:
    tree, row, ends = panel.tree, outline.row, set(outline.rows)
    reach = {node: depth * radius for node, depth in outline.depth.items()}
    points = {node: dial.point(reach[node], row[node]) for node in outline.nodes}
    stems, parts, targets, thinning = [], [], [], 1 if pitch > 8 else 0.65
    for node in outline.nodes:
        if node not in ends:
            below = tree.children[node]
            stems.append(f"M{dial.arc(reach[node], row[below[0]], row[below[-1]])}")
        if node:
            inner, outer = (dial.at(reach[end], row[node]) for end in (tree.parents[node], node))
            if key := panel.branch(node):
                parts.append(marks.branch(f"M{inner}L{outer}", key, thinning))
            else:
                stems.append(f"M{inner}L{outer}")
            targets.append(marks.branch_target(f"M{inner}L{outer}", panel, 0, node, pitch))

    def spots(node: int, width: float, is_name: bool) -> Iterator[Point]:
        """Around the node, the side of its own branch first."""
        (x, y), (start, stop) = points[node], tree.spans[node]
        crowded = is_name or (pitch <= 8 and (stop - start) * pitch < 30)
        for turn in () if crowded else (2.3, -2.3, 0, 1, -1, 1.6, -1.6):
            angle = dial.angle(row[node]) + turn
            middle = x + (width / 2 + 7) * math.cos(angle), y + 12 * math.sin(angle)
            if math.dist(middle, dial.centre) + max(width / 2, 5) <= radius + 3:
                yield middle[0] - width / 2, middle[1]

    notes, left_out = marks.small_print(panel, outline, points, spots)
    parts += notes + targets + marks.nodes(panel, 0, scene, points, pitch)
    return [marks.branch("".join(stems), None, thinning), *parts], left_out


def _row(
    panel: Panel, outline: Outline, node: int, label: Label, dial: _Dial, radius: float, rim: float
) -> list[str]:
    """Its name starts at the ``rim``, unless that is 0."""
    row, reach, target = outline.row[node], outline.reach[node] * radius, marks.target(0, node)
    guide, parts = f"M{dial.at(reach, row)}L{dial.at(radius, row)}", []
    if rim:
        upright = 1 if math.cos(dial.angle(row)) >= 0 else -1
        degrees = math.degrees(dial.angle(row)) + (0 if upright > 0 else 180)
        place = f'transform="translate({dial.at(rim, row)}) rotate({degrees:.2f})"'
        parts.append(svg.path(guide, "currentColor", 1, marks.GUIDE))
        parts.append(label.drawn(0, 0, upright, f"{target} {place}"))
    elif label.found:
        parts.append(svg.path(guide, palette.AMBER, 2))
    if panel.tree.children[node]:
        tip = dial.at(outline.depth[node] * radius, row)
        parts.append(marks.wedge(f"M{tip}L{dial.arc(reach, row - 0.4, row + 0.4)}z", label, target))
    return parts


def _rings(
    placed: Sequence[Column], names: Sequence[str], dial: _Dial, radius: float, pitch: float
) -> list[str]:
    """The tracks, with their headings and classes in the gap."""
    parts = tracks.cells(
        placed,
        names,
        pitch,
        lambda inner, outer, first, last: dial.area(radius + inner, radius + outer, first, last),
        lambda across, row: dial.at(radius + across, row),
    )
    x, y = dial.centre[0] - 5, dial.centre[1] - radius
    for column in placed:
        left, middle = x - column.heading_width, y - column.start - column.width / 2
        heading = svg.text(left, middle, column.heading, HEADING_SIZE, note=column.note)
        parts.append(svg.group([heading], 'class="heading"', (column.name,)))
    x -= max((column.heading_width for column in placed), default=0) + 6
    for name, start, stop in tracks.groups(placed):
        parts.append(svg.path(f"M{x:.1f} {y - start - 1:.1f}V{y - stop + 1:.1f}", palette.GREY, 2))
        parts.append(svg.text(x - 5, y - (start + stop) / 2, name, HEADING_SIZE, svg.END))
    return parts


def _headings_width(placed: Sequence[Column]) -> float:
    classes = [svg.text_width(name, HEADING_SIZE) + 11 for name, _, _ in tracks.groups(placed)]
    return max((column.heading_width + 5 for column in placed), default=0) + max(classes, default=0)


def _gap(placed: Sequence[Column], radius: float) -> float:
    """The angle that keeps the last row clear of the headings."""
    return math.atan((_headings_width(placed) + 12) / radius)
