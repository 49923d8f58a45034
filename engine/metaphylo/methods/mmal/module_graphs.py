"""The organisms' graphs of a pathway, moved onto Gmax's nodes and cut into modules."""

from typing import NamedTuple

import numpy as np

from metaphylo.accelerate import kernel
from metaphylo.methods.mmal.alignment import Alignment
from metaphylo.methods.mmal.matching import UNMATCHED
from metaphylo.model.arrays import Ints


class ModuleGraphs(NamedTuple):
    node_counts: Ints
    """Modules × graphs."""
    edge_counts: Ints
    """Of each whole graph, with the edges between modules."""
    words: Ints
    """Graphs × the edges within modules, 64 to a word."""
    starts: Ints
    """Module m has the words from ``starts[m]`` up to ``starts[m + 1]``."""
    edges: Ints
    """The source and target of each bit, sorted within a module."""
    nodes: int


def module_graphs(alignment: Alignment) -> tuple[Ints, ModuleGraphs]:
    """Each organism's graph, numbered as they first appear, and those graphs."""
    layout, graphs = alignment.layout, alignment.graphs
    variants: Ints
    if graphs.rewired is None:
        graph_of, variants = layout.variant.copy(), np.arange(len(layout.examples))
        edges = graphs.pathway.edges
        firsts, ends = np.zeros_like(variants), np.full_like(variants, len(edges))
    else:
        graph_of, variants = np.arange(len(alignment.ids)), layout.variant.copy()
        edges, owners = graphs.rewired[:, 1:].copy(), graphs.rewired[:, 0]
        firsts, ends = owners.searchsorted(graph_of), owners.searchsorted(graph_of, "right")
    shape = len(alignment.reactions), int(layout.modules.max()) + 1
    return graph_of, _cut(layout.matches, layout.modules, variants, edges, firsts, ends, *shape)


@kernel
def _cut(
    matches: Ints,
    module_of: Ints,
    variants: Ints,
    edges: Ints,
    firsts: Ints,
    ends: Ints,
    reactions: int,
    modules: int,
) -> ModuleGraphs:
    """Graph g has those of ``edges[firsts[g] : ends[g]]`` whose ends its variant has."""
    graphs, nodes = len(variants), len(module_of)
    node_counts, edge_counts = np.zeros((modules, graphs), np.int64), np.zeros(graphs, np.int64)
    bit_of, node_of = np.zeros((nodes, nodes), np.int64), np.zeros(reactions, np.int64)
    most = 0
    for graph in range(graphs):
        most += ends[graph] - firsts[graph]
    within, count = np.empty((most, 3), np.int64), 0
    for graph in range(graphs):
        for reaction in range(reactions):
            node_of[reaction] = UNMATCHED
        for node in range(nodes):
            reaction = matches[variants[graph], node]
            if reaction != UNMATCHED:
                node_of[reaction] = node
                node_counts[module_of[node], graph] += 1
        for edge in range(np.uint64(firsts[graph]), np.uint64(ends[graph])):
            source, target = node_of[np.uint32(edges[edge, 0])], node_of[np.uint32(edges[edge, 1])]
            if source | target >= 0:
                edge_counts[graph] += 1
                if module_of[source] == module_of[target]:
                    within[count, 0], within[count, 1], within[count, 2] = graph, source, target
                    bit_of[source, target] = 1
                    count += 1

    starts = np.zeros(modules + 1, np.int64)
    for module in range(modules):
        bit = 64 * starts[module]
        for source in range(nodes):
            for target in range(nodes if module_of[source] == module else 0):
                bit_of[source, target], bit = bit, bit + bit_of[source, target]
        starts[module + 1] = (bit + 63) >> 6

    words = np.zeros((graphs, starts[modules]), np.int64)
    numbered = np.zeros((64 * starts[modules], 2), np.int64)
    for row in range(count):
        graph, source, target = within[row, 0], within[row, 1], within[row, 2]
        bit = bit_of[source, target]
        words[graph, bit >> 6] |= 1 << (bit & 63)
        numbered[bit, 0], numbered[bit, 1] = source, target
    return ModuleGraphs(node_counts, edge_counts, words, starts, numbered, nodes)
