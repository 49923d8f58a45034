"""The tree's part in testing a prediction: which clades to hold out, and who is nearest to them."""

import numpy as np

from metaphylo.model.arrays import Bools, Floats, Ints
from metaphylo.trees.tree import Tree

FOLDS = 5
LARGEST_SHARE = 0.1
"""Of the organisms, in one held-out clade."""
_TIE = 1e-9


def clades_of(tree: Tree) -> Ints:
    """For each tip, its clade: the largest that holds at most `LARGEST_SHARE` of the tips."""
    most, clades = max(1, LARGEST_SHARE * len(tree.tips)), np.full(len(tree.tips), -1)
    for node, (start, stop) in enumerate(tree.spans):
        if clades[start] < 0 and stop - start <= most:
            clades[start:stop] = node
    return np.unique(clades, return_inverse=True)[1]


def folds_of(clades: Ints, classes: Ints) -> Ints:
    """Whole clades go to `FOLDS` folds, each with about its share of every class."""
    members = np.zeros((clades.max() + 1, classes.max() + 1))
    np.add.at(members, (clades, classes), 1)
    members /= members.sum(axis=0)
    held, fold_of = np.zeros((FOLDS, members.shape[1])), np.empty(len(members), np.int64)
    for clade in np.argsort(-members.max(axis=1), kind="stable"):
        fold = np.lexsort([held.sum(axis=1), held @ members[clade]])[0]
        fold_of[clade] = fold
        held[fold] += members[clade]
    return fold_of[clades]


def nearest_values(tree: Tree, values: Floats, is_known: Bools) -> Floats:
    """For each tip, the mean value of the known tips that lie nearest to it along the branches."""
    distance = np.full(len(tree.parents), np.inf)
    sums = np.zeros((len(tree.parents), 2))
    """Of the values at that distance, and their number."""
    tips = np.array(tree.tip_nodes)
    distance[tips[is_known]] = 0
    sums[tips[is_known]] = np.column_stack([values[is_known], np.ones(is_known.sum())])

    def offer(to: int, source: int, length: float) -> None:
        if (through := distance[source] + length) < distance[to] - _TIE:
            distance[to], sums[to] = through, sums[source]
        elif through <= distance[to] + _TIE:
            sums[to] += sums[source]

    for node in range(len(distance) - 1, 0, -1):
        offer(tree.parents[node], node, tree.lengths[node])
    # Lengths are above 0, so a way up and back down the same branch is never the shortest.
    for node in range(1, len(distance)):
        offer(node, tree.parents[node], tree.lengths[node])
    return sums[tips, 0] / sums[tips, 1]
