"""Which nodes of a tree are drawn, in which row and how far from the root."""

import heapq
from collections.abc import Mapping
from dataclasses import dataclass

from metaphylo.figures.trees.scene import AUTO, NONE, Panel, Scene
from metaphylo.trees.synonyms import taxa_at
from metaphylo.trees.tree import Tree

MOST_WHOLE = 200
"""A tree of so many tips is drawn whole. No limit here depends on a figure's width, so that a
page, its download and a command show the same rows."""
MOST_THIN_ROWS = 600
"""Of a tree without names."""
MOST_REVEALED = 20
"""A search opens collapsed clades down to its hits only when they are this few."""


@dataclass(frozen=True)
class Outline:
    nodes: list[int]
    """Those drawn, in preorder."""
    rows: list[int]
    """The tips and collapsed clades among them."""
    row: dict[int, float]
    depth: dict[int, float]
    """From 0 at the root to at most 1."""
    reach: dict[int, float]
    """The depth at which a row ends: a collapsed clade's is that of its farthest tip."""
    scale: float
    """The branch length of depth 1, or 0 where lengths are not drawn."""

    @classmethod
    def of(cls, panel: Panel, scene: Scene, most_rows: int) -> "Outline":
        """``most_rows`` is what a tree is collapsed to if it is too large to be drawn whole."""
        tree = panel.tree
        closed = _collapsed(panel, scene, most_rows)
        nodes, hidden = [], set()
        for node, parent in enumerate(tree.parents):
            if parent in hidden or parent in closed:
                hidden.add(node)
            else:
                nodes.append(node)
        rows = [node for node in nodes if node in closed or not tree.children[node]]
        row = {node: float(place) for place, node in enumerate(rows)}
        for node in reversed(nodes):
            if node not in row:
                row[node] = (row[tree.children[node][0]] + row[tree.children[node][-1]]) / 2
        if panel.lengths and tree.has_lengths:
            return cls(nodes, rows, row, *_by_length(tree, nodes, rows))
        height = {node: int(node in closed) for node in nodes}
        for node in reversed(nodes[1:]):
            height[tree.parents[node]] = max(height[tree.parents[node]], height[node] + 1)
        depth = {node: 1 - height[node] / max(height[0], 1) for node in nodes}
        return cls(nodes, rows, row, depth, dict.fromkeys(rows, 1.0), 0)

    def rows_below(self, tree: Tree, node: int) -> list[int]:
        start, stop = tree.spans[node]
        return [row for row in self.rows if start <= tree.spans[row][0] < stop]


def _by_length(
    tree: Tree, nodes: list[int], rows: list[int]
) -> tuple[dict[int, float], dict[int, float], float]:
    distance = [0.0] * len(tree.parents)
    for node in range(1, len(distance)):
        distance[node] = distance[tree.parents[node]] + tree.lengths[node]
    farthest = list(distance)
    for node in range(len(distance) - 1, 0, -1):
        farthest[tree.parents[node]] = max(farthest[tree.parents[node]], farthest[node])
    scale = farthest[0]
    return {n: distance[n] / scale for n in nodes}, {n: farthest[n] / scale for n in rows}, scale


def _collapsed(panel: Panel, scene: Scene, most_rows: int) -> set[int]:
    tree = panel.tree
    is_small = len(tree.tips) <= max(most_rows, MOST_WHOLE)
    if scene.collapse == NONE or (scene.collapse == AUTO and is_small):
        return set()
    found = scene.found & tree.node_of.keys() if len(scene.found) <= MOST_REVEALED else ()
    kept_open = {0}
    for node in {*map(tree.node_of.__getitem__, found), *panel.revealed, panel.selected or 0} - {0}:
        while (node := tree.parents[node]) not in kept_open:
            kept_open.add(node)
    if scene.collapse == AUTO:
        return _largest_opened(tree, _uniform(tree, scene.colouring.groups), kept_open, most_rows)
    taxa = taxa_at(list(scene.organisms.values()), scene.collapse)
    uniform = _uniform(tree, taxa)
    return {node for node, below in enumerate(tree.children) if below and uniform[node]} - kept_open


def _uniform(tree: Tree, groups: Mapping[str, str]) -> list[str]:
    """For each node, the group that all tips below it are in, or nothing."""
    uniform = [""] * len(tree.parents)
    for node in reversed(range(len(uniform))):
        below = {uniform[child] for child in tree.children[node]}
        if len(below) <= 1:
            uniform[node] = below.pop() if below else groups.get(tree.labels[node], "")
    return uniform


def _largest_opened(tree: Tree, uniform: list[str], forced: set[int], most_rows: int) -> set[int]:
    """Open the largest clade while there are rows to spare; one of a single colour waits longer."""
    closed, rows = set(), 1
    waiting = [(0.0, 0)]
    while waiting:
        _, node = heapq.heappop(waiting)
        below = tree.children[node]
        if node not in forced and rows + len(below) - 1 > most_rows:
            closed.add(node)
            continue
        rows += len(below) - 1
        for child in below:
            if tree.children[child]:
                start, stop = tree.spans[child]
                urgency = (stop - start) * (0.4 if uniform[child] else 1)
                heapq.heappush(waiting, (-urgency, child))
    return closed
