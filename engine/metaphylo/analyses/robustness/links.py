"""Losing and gaining edges, in the graphs that a method reads."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from metaphylo.accelerate import kernel
from metaphylo.analyses.robustness.random_generator import chosen, how_many, key_of, subkey
from metaphylo.model.arrays import Bools, Ints
from metaphylo.model.pathway_graphs import PathwayGraphs
from metaphylo.model.views import CompoundGraphs


def _rewire_compounds(view: CompoundGraphs, share: float, keys: Ints) -> CompoundGraphs:
    """A reversible reaction's two arrows are two links, as in the RDL paper."""
    graphs = []
    for row, key in enumerate(keys):
        edges = view.graph(row).astype(np.int64)
        graphs.append(rewired(edges, _ends(edges), share, key, False))
    return CompoundGraphs.from_edges(view.ids, view.nodes, graphs)


def rewire_plain(view: CompoundGraphs, share: float, keys: Ints) -> CompoundGraphs:
    """In plain networks, a link that runs both ways is lost and gained whole."""
    graphs = []
    for row, key in enumerate(keys):
        edges = view.graph(row).astype(np.int64)
        (one_way, undirected), nodes = by_direction(edges), _ends(edges)
        undirected = rewired(undirected, nodes, share, subkey(key, 3), True)
        graphs.append(np.vstack([rewired(one_way, nodes, share, key, False), mirrored(undirected)]))
    return CompoundGraphs.from_edges(view.ids, view.nodes, graphs)


def by_direction(edges: Ints) -> tuple[Ints, Ints]:
    """Those that run one way; and those that run both ways, once, with the lower end first."""
    source, target = edges.astype(np.int64).T
    runs_back = np.isin(target << 32 | source, source << 32 | target)
    return edges[~runs_back], edges[runs_back & (source < target)]


def mirrored(edges: Ints) -> Ints:
    return np.vstack([edges, edges[:, ::-1]])


def _ends(edges: Ints) -> Ints:
    return np.flatnonzero(np.bincount(edges.ravel()))


def _rewire_pathways(view: PathwayGraphs, share: float, keys: Ints) -> PathwayGraphs:
    """Each pathway is a graph of its own. One that no error hits stays the same object."""
    pathways = dict(view.pathways)
    for id_, graphs in view.pathways.items():
        before = graphs.edges().astype(np.int64)
        after = _rewire_each(before, graphs.present.copy(), share, keys ^ key_of(id_))
        if not np.array_equal(before, after):
            pathways[id_] = graphs.with_edges(after)
    return replace(view, pathways=pathways)


REWIRE: dict[type, Callable[[Any, float, Ints], Any]] = {
    CompoundGraphs: _rewire_compounds,
    PathwayGraphs: _rewire_pathways,
}
"""For each view that has edges: a copy with a share of them moved, given each organism's key."""


@kernel
def rewired(edges: Ints, nodes: Ints, share: float, key: int, undirected: bool) -> Ints:
    """A graph's edges after it loses a share of them and gains as many that it never had."""
    count = how_many(share, len(edges), subkey(key, 0))
    lost = chosen(count, len(edges), subkey(key, 1))
    return replaced(edges, lost, nodes, subkey(key, 2), undirected)


@kernel
def replaced(edges: Ints, lost: Ints, nodes: Ints, key: int, undirected: bool) -> Ints:
    """With the rows ``lost`` replaced by new edges between ``nodes``, while there is room.

    An undirected edge has its lower end first.
    """
    if not len(lost):
        return edges
    among = set(nodes)
    taken = {-1}
    for edge in range(len(edges)):
        if edges[edge, 0] in among and edges[edge, 1] in among:
            taken.add(edges[edge, 0] << 32 | edges[edge, 1])
    room = len(nodes) * (len(nodes) - 1) // (2 if undirected else 1) - (len(taken) - 1)
    result = edges.copy()
    kept = np.ones(len(edges), dtype=np.bool_)
    draws = 0
    for place in range(len(lost)):
        kept[lost[place]] = False
        while place < room and not kept[lost[place]]:
            source = nodes[subkey(key, draws) % len(nodes)]
            target = nodes[subkey(key, draws + 1) % len(nodes)]
            draws += 2
            if undirected and source > target:
                source, target = target, source
            if source != target and source << 32 | target not in taken:
                taken.add(source << 32 | target)
                result[lost[place], 0], result[lost[place], 1] = source, target
                kept[lost[place]] = True
    return result[kept]


@kernel
def _rewire_each(rows: Ints, present: Bools, share: float, keys: Ints) -> Ints:
    """`rewired` for sorted rows of (organism, source, target)."""
    result = np.empty_like(rows)
    start = filled = 0
    for organism in range(len(present)):
        stop = start
        while stop < len(rows) and rows[stop, 0] == organism:
            stop += 1
        nodes = np.flatnonzero(present[organism])
        for edge in rewired(rows[start:stop, 1:].copy(), nodes, share, keys[organism], False):
            result[filled, 0], result[filled, 1], result[filled, 2] = organism, edge[0], edge[1]
            filled += 1
        start = stop
    return result[:filled]
