"""Step 5: the largest connected part that two organisms share in a module."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from metaphylo.accelerate import kernel
from metaphylo.methods.mmal.alignment import Alignment
from metaphylo.methods.mmal.matching import UNMATCHED
from metaphylo.model.arrays import Ints

Edge = tuple[int, int]


class ModuleGraphs(NamedTuple):
    """The distinct graphs of a pathway, moved onto Gmax's nodes and cut into modules."""

    node_counts: Ints
    """Graphs × modules."""
    edges: Ints
    """Rows of (source, target) within a module: graph after graph, each by module."""
    starts: Ints
    """Graph g has ``edges[starts[c] : starts[c + 1]]`` in module m, for c = g · modules + m."""
    edge_counts: Ints
    """Of each whole graph, with the edges between modules."""
    nodes: int


@dataclass(frozen=True)
class ModuleComparison:
    """A module in two organisms. Nodes are indexes into `Alignment.nodes`."""

    module: int
    first: tuple[Edge, ...]
    second: tuple[Edge, ...]
    largest_common: tuple[Edge, ...]


def module_graphs(alignment: Alignment) -> tuple[Ints, ModuleGraphs]:
    """Each organism's graph, numbered as they first appear, and those graphs."""
    layout, graphs = alignment.layout, alignment.graphs
    if graphs.rewired is None:
        graph_of, matches = layout.variant, layout.matches
        graphs = replace(graphs, present=graphs.present[layout.examples])
    else:
        graph_of, matches = np.arange(len(alignment.ids)), alignment.matches
    shape = (len(matches), layout.modules.max() + 1)
    cells = shape[0] * shape[1]

    graph, node = np.nonzero(matches != UNMATCHED)
    node_counts = np.bincount(graph * shape[1] + layout.modules[node], minlength=cells)
    node_of = np.zeros(graphs.present.shape, dtype=np.uint32)
    node_of[graph, matches[graph, node]] = node

    rows = graphs.edges()
    owner, edges = rows[:, 0], node_of[rows[:, :1], rows[:, 1:]]
    source_module, target_module = layout.modules[edges].T
    within = np.flatnonzero(source_module == target_module)
    cell = owner[within] * shape[1] + source_module[within]
    return graph_of, ModuleGraphs(
        node_counts.reshape(shape).astype(np.int32),
        edges.take(within[np.argsort(cell, kind="stable")], axis=0),
        np.bincount(cell + 1, minlength=cells + 1).cumsum(),
        np.bincount(owner, minlength=len(matches)),
        len(layout.modules),
    )


def compare_module(
    alignment: Alignment, first: str, second: str, module: int | None = None
) -> ModuleComparison:
    """Two organisms' edges in a module: by default in the one that MMAL scores them on."""
    graph_of, graphs = module_graphs(alignment)
    one, other = (graph_of[alignment.ids.index(organism)] for organism in (first, second))
    if module is None:
        module = _fullest_module(graphs.node_counts, one, other)

    def edges_of(graph: int) -> tuple[Edge, ...]:
        cell = np.ravel_multi_index((graph, module), graphs.node_counts.shape)
        rows = graphs.edges[graphs.starts[cell] : graphs.starts[cell + 1]].tolist()
        return tuple(sorted((source, target) for source, target in rows))

    common = sorted(set(edges_of(one)) & set(edges_of(other)))
    parts = np.zeros((graphs.nodes, 2), dtype=np.uint32)
    most = _connect(np.array(common, dtype=np.uint32).reshape(-1, 2), len(common), parts)
    roots = [_root(parts, np.uint32(source)) for source, _ in common]
    largest = next((root for root in roots if parts[root, _EDGES] == most), None)
    part = tuple(edge for edge, root in zip(common, roots, strict=True) if root == largest)
    return ModuleComparison(module, edges_of(one), edges_of(other), part)


@kernel
def count_common_edges(
    graphs: ModuleGraphs, rows: Ints, columns: Ints, all_modules: bool, counts: Ints
) -> None:
    """Add to ``counts`` the edges of the largest common part of each pair of graphs."""
    node_counts, edges, starts, edge_counts, nodes = graphs
    modules = node_counts.shape[1]
    in_row = np.zeros((nodes, nodes), dtype=np.uint32)
    parts = np.zeros((nodes, 2), dtype=np.uint32)
    for i in range(len(rows)):
        row = rows[i]
        common = np.zeros((edge_counts[row] + 1, 2), dtype=np.uint32)
        for edge in range(starts[row * modules], starts[(row + 1) * modules]):
            in_row[edges[edge, 0], edges[edge, 1]] = i + 1
        for j in range(len(columns)):
            column = columns[j]
            first = 0 if all_modules else _fullest_module(node_counts, row, column)
            for module in range(first, modules if all_modules else first + 1):
                cell, count = column * modules + module, 0
                for edge in range(starts[cell], starts[cell + 1]):
                    source, target = edges[edge, 0], edges[edge, 1]
                    # Written always and kept if common: a branch here is mispredicted too often.
                    common[count, 0], common[count, 1] = source, target
                    count += in_row[source, target] == i + 1
                counts[i, j] += count if count < 2 else _connect(common, count, parts)


@kernel
def _fullest_module(node_counts: Ints, one: int, other: int) -> int:
    fullest, most = 0, 0
    for module in range(node_counts.shape[1]):
        count = node_counts[one, module] + node_counts[other, module]
        if count > most:
            fullest, most = module, count
    return fullest


_PARENT, _EDGES = 0, 1


@kernel
def _connect(edges: Ints, count: int, parts: Ints) -> int:
    """Join the first ``count`` edges in the union-find ``parts``; return the most in one part."""
    for edge in range(count):
        for end in range(2):
            node = edges[edge, end]
            parts[node, _PARENT], parts[node, _EDGES] = node, 0
    most = 0
    for edge in range(count):
        one, other = _root(parts, edges[edge, 0]), _root(parts, edges[edge, 1])
        size = parts[one, _EDGES] + (one != other) * parts[other, _EDGES] + 1
        root = min(one, other)
        parts[max(one, other), _PARENT], parts[root, _EDGES] = root, size
        most = max(most, int(size))
    return most


@kernel
def _root(parts: Ints, node: np.uint32) -> np.uint32:
    while parts[node, _PARENT] != node:
        node = parts[node, _PARENT]
    return node
