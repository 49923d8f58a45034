"""Rectangular trees: one with its tracks, or two face to face as a tanglegram."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from metaphylo.figures import palette, svg
from metaphylo.figures.trees import legend, tracks
from metaphylo.figures.trees.labels import labels_of
from metaphylo.figures.trees.marks import MARGIN
from metaphylo.figures.trees.outline import MOST_THIN_ROWS, Outline
from metaphylo.figures.trees.scene import Panel, Scene
from metaphylo.figures.trees.side import TOP, Side
from metaphylo.figures.trees.tracks import HEADING_SIZE, Column

MOST_ROWS = 60
MOST_FITTED_COLUMNS = 26
"""With more columns of tracks, a phone scrolls sideways."""
_THIN_HEIGHT = 780


def rectangular(panel: Panel, scene: Scene) -> str:
    outline = Outline.of(panel, scene, MOST_ROWS if scene.labels else MOST_THIN_ROWS)
    rows = [panel.tree.tips_below(node) for node in outline.rows]
    placed = tracks.columns(scene.shown_tracks, rows, 0.5 * scene.width)
    beside = placed[-1].stop if placed else 0
    scrolls = len(placed) > MOST_FITTED_COLUMNS
    least_tree, room = 130, max(0.4 * (scene.width - beside), 235)
    if scene.width < svg.NARROW and not scrolls:
        least_tree = 70
        room = min(max(scene.width - 2 * MARGIN - beside - least_tree, 130), room)
    labels = labels_of(panel, outline, scene, room)
    pitch = _pitch(len(rows), scene.labels, bool(placed))
    runs = [] if scene.labels else list(_runs(scene, rows, pitch, min(room - 12, 200)))
    label_width = max(
        [label.width for label in labels.values() if scene.labels]
        + [svg.text_width(name, 12) + 12 for name, _, _ in runs],
        default=0,
    )
    width = max(scene.width, round(2 * MARGIN + least_tree + label_width + beside))
    scene, edge = replace(scene, width=width), width - MARGIN - beside
    top = max([TOP, *(column.heading_width + 10 for column in placed)])
    tree_width = edge - MARGIN - label_width
    side = Side(0, panel, outline, scene, labels, tree_width, label_width, pitch, top)
    parts, left_out = side.drawn()
    for name, first, last in runs:
        upper, lower = top + pitch * first + 1, top + pitch * last - 1
        parts.append(svg.text(edge - 3, (upper + lower) / 2, name, 12, svg.END))
        parts.append(svg.path(f"M{edge + 3:.1f} {upper:.1f}V{lower:.1f}", palette.GREY, 1))
    bottom = side.bottom + (40 if outline.scale else 22)
    if placed:
        drawn, end = _tracks(side, placed, edge)
        parts, bottom = parts + drawn, max(bottom, end)
    listed = legend.sections([(panel, outline)], scene, left_out, placed)
    key, end = legend.drawn(listed, TOP + 6, edge - 10)
    if end > top:  # it does not fit beside the headings
        key, bottom = legend.drawn(listed, bottom, width)
    return svg.document(parts + key, width, bottom, panel.title, scrolls)


def tanglegram(left: Panel, right: Panel, scene: Scene) -> str:
    """Lines join the two places of each organism."""
    panels, scene = (left, right), replace(scene, labels=True)
    outlines = [Outline.of(panel, scene, MOST_ROWS) for panel in panels]
    rows = max(len(outline.rows) for outline in outlines)
    height, room = rows * _pitch(rows, True, False), scene.width * 0.46 - MARGIN
    sides = []
    for number, (panel, outline) in enumerate(zip(panels, outlines, strict=True)):
        labels = labels_of(panel, outline, scene, max(room / 2, min(190, room * 0.7)))
        widest, pitch = max(label.width for label in labels.values()), height / len(labels)
        sides.append(Side(number, panel, outline, scene, labels, room - widest, widest, pitch))
    parts, left_out = zip(*(side.drawn() for side in sides), strict=True)
    listed = legend.sections(list(zip(panels, outlines, strict=True)), scene, sum(left_out))
    bottom = TOP + height + (40 if any(outline.scale for outline in outlines) else 22)
    key, bottom = legend.drawn(listed, bottom, scene.width)
    everything = _links(*sides) + parts[0] + parts[1] + key
    return svg.document(everything, scene.width, bottom, f"{left.title} against {right.title}")


def _pitch(rows: int, labelled: bool, with_tracks: bool) -> float:
    if not labelled:
        return min(max(_THIN_HEIGHT / rows, 1.3), 20)
    if with_tracks:
        return 22 if rows <= 20 else 15.5
    return 30 if rows <= 12 else 21 if rows <= 32 else 17


def _runs(
    scene: Scene, rows: tracks.Rows, pitch: float, room: float
) -> Iterator[tuple[str, int, int]]:
    """The name, start and stop of each run of rows of one group that is tall enough to name."""
    groups = ({scene.colouring.groups.get(id_, "") for id_ in ids} for ids in rows)
    start = 0
    for names, run in groupby(groups):
        stop = start + len(list(run))
        if len(names) == 1 and all(names) and (stop - start) * pitch >= 13:
            yield svg.fitted(min(names), 12, room), start, stop
        start = stop


def _tracks(side: Side, placed: Sequence[Column], edge: float) -> tuple[list[str], float]:
    """With headings above and classes below, and where those end."""

    def at(across: float, row: float) -> str:
        return f"{edge + across:.1f} {side.top + (row + 0.5) * side.pitch:.1f}"

    def area(left: float, right: float, first: float, last: float) -> str:
        width = f"{right - left:.1f}"
        return f"M{at(left, first)}h{width}v{(last - first) * side.pitch:.1f}h-{width}z"

    def upright(across: float, y: float) -> str:
        return f'transform="translate({edge + across:.1f} {y:.1f}) rotate(-90)"'

    names = [label.tip[0] for label in side.labels.values()] * (side.pitch > 8)
    parts = [side.guides(edge + 6)] * side.scene.labels
    parts += tracks.cells(placed, names, side.pitch, area, at)
    for column in placed:
        place = upright(column.start + column.width / 2, side.top - 5)
        heading = svg.text(0, 0, column.heading, HEADING_SIZE, place, column.note)
        parts.append(svg.group([heading], 'class="heading"', (column.name,)))
    end, y = 0.0, side.bottom + 4
    for name, start, stop in tracks.groups(placed):
        parts.append(
            svg.path(f"M{edge + start + 1:.1f} {y:.1f}H{edge + stop - 1:.1f}", palette.GREY, 2)
        )
        length, middle = svg.text_width(name, HEADING_SIZE), (start + stop) / 2
        if is_level := length <= stop - start:
            parts.append(svg.text(edge + middle - length / 2, y + 10, name, HEADING_SIZE))
        else:
            parts.append(svg.text(0, 0, name, HEADING_SIZE, f"{svg.END} {upright(middle, y + 5)}"))
        end = max(end, y + 20 + (10 if is_level else length))
    return parts, end


def _links(left: Side, right: Side) -> list[str]:
    """One curve for each pair of rows that share organisms, wider the more they share."""
    rows_left, rows_right = (
        {id_: node for node in side.labels for id_ in side.panel.tree.tips_below(node)}
        for side in (left, right)
    )
    scene = left.scene
    bundles = Counter(
        (node, rows_right[id_], scene.colouring.colour(id_), id_ in scene.found)
        for id_, node in rows_left.items()
        if id_ in rows_right
    )
    x1, x2 = left.x(1, left.label_width + 4), right.x(1, right.label_width + 4)
    middle = (x1 + x2) / 2
    parts = []
    for (a, b, colour, found), count in bundles.items():
        y1, y2 = left.y(a), right.y(b)
        curve = f"M{x1:.1f} {y1:.1f}C{middle:.1f} {y1:.1f} {middle:.1f} {y2:.1f} {x2:.1f} {y2:.1f}"
        width = round(min(1.5 * count**0.5, 10) + 1.5 * found, 1)
        parts.append(svg.path(curve, colour, width, f'opacity="{1 if found else 0.6}"'))
    return [*parts, left.guides(x1), right.guides(x2)]
