"""One rectangular tree in its place on a figure."""

from collections.abc import Iterator
from dataclasses import dataclass

from metaphylo.figures import palette, svg
from metaphylo.figures.trees import marks
from metaphylo.figures.trees.labels import Label
from metaphylo.figures.trees.marks import MARGIN, Point
from metaphylo.figures.trees.outline import Outline
from metaphylo.figures.trees.scene import Panel, Scene

TOP = 40


@dataclass(frozen=True)
class Side:
    """The second of two is mirrored."""

    number: int
    panel: Panel
    outline: Outline
    scene: Scene
    labels: dict[int, Label]
    tree_width: float
    label_width: float
    pitch: float
    top: float = TOP

    @property
    def direction(self) -> int:
        return -1 if self.number else 1

    @property
    def bottom(self) -> float:
        return self.top + self.pitch * len(self.labels)

    def x(self, depth: float, beyond: float = 0) -> float:
        root = self.scene.width - MARGIN if self.number else MARGIN
        return root + self.direction * (depth * self.tree_width + beyond)

    def y(self, node: int) -> float:
        return self.top + (self.outline.row[node] + 0.5) * self.pitch

    def drawn(self) -> tuple[list[str], int]:
        """The parts, and how many branches' numbers found no room."""
        outline, panel, tree = self.outline, self.panel, self.panel.tree
        title = svg.fitted(panel.title, 16, 0.9 * (self.tree_width + self.label_width))
        parts = [svg.text(self.x(0), 16, title, 16, f"{svg.BOLD} {svg.END * self.number}")]
        parts += self._selection()
        points = {node: (self.x(outline.depth[node]), self.y(node)) for node in outline.nodes}
        stems, targets, thinning = [], [], 1 if self.pitch > 8 else 0.65
        for node, (x, y) in points.items():
            if node not in self.labels:
                first, last = tree.children[node][0], tree.children[node][-1]
                stems.append(f"M{x:.1f} {self.y(first):.1f}V{self.y(last):.1f}")
            if node:
                line = f"M{points[tree.parents[node]][0]:.1f} {y:.1f}H{x:.1f}"
                if key := panel.branch(node):
                    parts.append(marks.branch(line, key, thinning))
                else:
                    stems.append(line)
                targets.append(marks.branch_target(line, panel, self.number, node, self.pitch))
        parts.insert(1, marks.branch("".join(stems), None, thinning))
        for node in outline.rows:
            parts += self._row(node)
        notes, left_out = marks.small_print(panel, outline, points, self._spots)
        parts += notes + targets + marks.nodes(panel, self.number, self.scene, points, self.pitch)
        bar = marks.scale_bar(outline, self.tree_width, self.x(0), self.bottom + 12, self.direction)
        return parts + bar, left_out

    def guides(self, edge: float) -> str:
        """Dotted lines from the names' ends."""
        lines = (
            f"M{self.x(1, label.width + 4):.1f} {self.y(node):.1f}H{edge:.1f}"
            for node, label in self.labels.items()
        )
        return svg.path("".join(lines), "currentColor", 1, marks.GUIDE)

    def _selection(self) -> list[str]:
        chosen = self.panel.selected
        if chosen not in self.outline.row or chosen is None:
            return []
        rows = self.outline.rows_below(self.panel.tree, chosen)
        left, right = sorted((self.x(self.outline.depth[chosen]), self.x(1, self.label_width + 2)))
        top = self.y(rows[0]) - self.pitch / 2
        return [svg.box(left, top, right - left, self.pitch * len(rows), palette.AMBER, 0.16)]

    def _row(self, node: int) -> list[str]:
        label, y = self.labels[node], self.y(node)
        near, far = self.x(self.outline.depth[node]), self.x(self.outline.reach[node])
        target, parts = marks.target(self.number, node), []
        if self.scene.labels:
            guide = f"M{far:.1f} {y:.1f}H{self.x(1):.1f}"
            parts.append(svg.path(guide, "currentColor", 1, marks.GUIDE))
            parts.append(label.drawn(self.x(1), y, self.direction, target))
        elif label.found:
            line = f"M{far:.1f} {y:.1f}H{self.x(1, self.label_width + 8):.1f}"
            parts.append(svg.path(line, palette.AMBER, 2))
        if self.panel.tree.children[node]:
            half = min(6, 0.4 * self.pitch)
            shape = f"M{near:.1f} {y:.1f}L{far:.1f} {y - half:.1f}v{2 * half:.1f}z"
            parts.append(marks.wedge(shape, label, target))
        return parts

    def _spots(self, node: int, width: float, is_name: bool) -> Iterator[Point]:
        """Above the branch, below it, or past the node. A number may overhang a short branch."""
        depth, tree = self.outline.depth, self.panel.tree
        here = depth[node] * self.tree_width
        parent = depth[tree.parents[node]] * self.tree_width if node else 0
        start, stop = tree.spans[node]
        if self.pitch <= 8 and (stop - start) * self.pitch < 24:
            return
        least = parent + 2 if is_name or self.pitch <= 8 else 1 - MARGIN
        tries = [(here - 5 - width, -7), (here - 5 - width, 7)]
        if not is_name:
            tries += [(here + 6, 0), (here + 5, -7), (here + 5, 7)]
        for begin, step in tries:
            if least <= begin and begin + width <= self.tree_width + 1:
                yield min(self.x(0, begin), self.x(0, begin + width)), self.y(node) + step
