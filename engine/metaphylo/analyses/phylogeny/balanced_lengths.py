"""Balanced branch lengths (Desper and Gascuel, 2002) for squared Weighted distances.

A branch's length follows from the six distances between the four subtrees around it. Here a subtree
is the mean of its two halves' gene content. That gives the mean share of one subtree's weight that
another lacks exactly, in linear time; the distance is then taken of those means.
"""

from itertools import combinations

import numpy as np

from metaphylo import jobs
from metaphylo.accelerate import kernel
from metaphylo.analyses.phylogeny.gene_content import GeneContent
from metaphylo.methods.weighted.containment import one_way
from metaphylo.model.arrays import Bools, Floats, Ints
from metaphylo.trees.tree import Tree

CHARACTERS_AT_ONCE = 32


def balanced_lengths(tree: Tree, content: GeneContent) -> Floats:
    """For a two-way tree of three or more tips. Some may be negative."""
    nodes = len(tree.parents)
    halves, order = _halves(tree)
    rows = np.array([content.row_of[id_] for id_ in tree.tips])
    totals = np.maximum(np.einsum("oc,c->o", content.present, content.weights), 1)[rows]
    # Subtree i hangs from node i. Subtree nodes + i is the rest of the tree.
    quartets = np.hstack([halves[1:nodes], halves[nodes + 1 :]])
    pairs = quartets[:, list(combinations(range(4), 2))].reshape(-1, 2)
    shared, tips = np.zeros(pairs.shape), np.array(tree.tip_nodes)
    profiles = np.zeros((2 * nodes, 2, CHARACTERS_AT_ONCE))
    for part in jobs.spans(len(content.weights), CHARACTERS_AT_ONCE):
        jobs.report("Fitting branch lengths", part.stop, len(content.weights))
        present = np.ascontiguousarray(content.present[rows, part.start : part.stop])
        _fill(profiles, tips, present, content.weights[part], totals, halves, order)
        _add_shared(profiles, len(part), pairs, shared)
    squares = one_way(np.maximum(1 - shared, 0), 1).sum(axis=1) ** 2
    squares[pairs[:, 0] == pairs[:, 1]] = 0
    ab, ac, ad, bc, bd, cd = squares.reshape(-1, 6).T
    lengths = np.append(0, (ac + ad + bc + bd) / 4 - (ab + cd) / 2)
    lengths[list(tree.children[0])] /= 2  # the root's two branches are one
    return lengths


def _halves(tree: Tree) -> tuple[Ints, Ints]:
    """Each subtree's two halves (a tip's are itself), and an order in which halves come first."""
    nodes = len(tree.parents)
    halves = [below or (node, node) for node, below in enumerate(tree.children)]
    halves.append((0, 0))
    for node, parent in enumerate(tree.parents[1:], 1):
        sister = sum(tree.children[parent]) - node
        halves.append((sister, nodes + parent) if parent else halves[sister])
    inner = [node for node in reversed(range(nodes)) if tree.children[node]]
    return np.array(halves), np.array([*inner, *range(nodes + 1, 2 * nodes)])


@kernel
def _fill(
    profiles: Floats,
    tips: Ints,
    present: Bools,
    weights: Floats,
    totals: Floats,
    halves: Ints,
    order: Ints,
) -> None:
    """For each subtree and character: how much of it has that, and its share of their weight."""
    for row, tip in enumerate(tips):
        for column in range(len(weights)):
            profiles[tip, 0, column] = present[row, column]
            profiles[tip, 1, column] = present[row, column] * weights[column] / totals[row]
    for subtree in order:
        a, b = halves[subtree, 0], halves[subtree, 1]
        for kind in range(2):
            for column in range(len(weights)):
                both = profiles[a, kind, column] + profiles[b, kind, column]
                profiles[subtree, kind, column] = both / 2


@kernel
def _add_shared(profiles: Floats, width: int, pairs: Ints, shared: Floats) -> None:
    """For each pair of subtrees, the share of either's weight that the other has."""
    for pair in range(len(pairs)):
        a, b = pairs[pair, 0], pairs[pair, 1]
        of_a = of_b = 0.0
        for column in range(width):
            of_a += profiles[a, 1, column] * profiles[b, 0, column]
            of_b += profiles[b, 1, column] * profiles[a, 0, column]
        shared[pair, 0] += of_a
        shared[pair, 1] += of_b
