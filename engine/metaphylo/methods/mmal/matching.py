"""Steps 2 and 3: match each graph to the largest one, Gmax, and sum up the matchings in H."""

import numpy as np

from metaphylo.accelerate import kernel, lowest_bit
from metaphylo.model.arrays import Bools, Ints

UNMATCHED = -1


@kernel
def match_greedily(pairs: Ints, present: Bools, nodes: Ints, matches: Ints) -> None:
    """Fill ``matches`` (graphs × Gmax's nodes, all `UNMATCHED`) with each graph's reactions.

    ``pairs`` holds all pairs of reactions, heaviest first, and ``nodes`` Gmax's reactions. No graph
    is larger than Gmax, so every reaction finds a node.
    """
    node_of, free = np.zeros(present.shape[1], np.int64), np.zeros(present.shape[1], np.int64)
    for node in range(len(nodes)):
        node_of[nodes[node]] = node + 1
    # 64 graphs at a time: a word says which have a reaction still free, or a node already taken.
    for first in range(0, len(present), 64):
        taken, left = np.zeros(len(nodes), np.int64), 0
        for bit in range(min(64, len(present) - first)):
            for reaction in range(len(free)):
                free[reaction] |= np.int64(present[first + bit, reaction]) << bit
                left += present[first + bit, reaction]
        for pair in range(len(pairs)):
            if not left:
                break
            node, offered = node_of[np.uint32(pairs[pair, 0])] - 1, np.uint32(pairs[pair, 1])
            graphs = free[offered] & ~taken[node] & -np.int64(node >= 0)
            if graphs:
                free[offered] ^= graphs
                taken[node] |= graphs
                while graphs:
                    matches[first + lowest_bit(graphs), node] = offered
                    graphs &= graphs - 1
                    left -= 1


@kernel
def sum_similarities(
    similarity: Ints, nodes: Ints, matches: Ints, copies: Ints, sums: Ints
) -> None:
    """Add Σ S(a, m(b)) over all organisms to ``sums[b, a]``.

    ``copies`` counts the organisms with each graph.
    """
    organisms = np.zeros((len(nodes), len(similarity) + 1), np.int64)  # the last for UNMATCHED
    for graph in range(len(matches)):
        for b in range(len(nodes)):
            organisms[b, matches[graph, b]] += copies[graph]
    for b in range(len(nodes)):
        for reaction in range(len(similarity)):
            for a in range(len(nodes) if organisms[b, reaction] else 0):
                sums[b, a] += organisms[b, reaction] * similarity[reaction, nodes[a]]
