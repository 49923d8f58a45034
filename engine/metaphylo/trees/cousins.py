"""Counting the cousin pairs that two rooted trees share, without listing them.

A taxon with k tips has k² / 2 pairs of siblings, too many to list. But tips x and y lie h1 and h2
branches below their last common ancestor exactly when their ancestors at those heights are the
same, and the ones a step lower are not. So each count is a sum of counts of equal ancestors.
"""

from itertools import product

import numpy as np

from metaphylo.model.arrays import Ints
from metaphylo.trees.tree import Tree

Heights = tuple[int, int]

# Degrees 0, 0.5, 1, 1.5 and 2.
_HEIGHTS = ((1, 1), (1, 2), (2, 2), (2, 3), (3, 3))


def near_ancestors(tree: Tree) -> Ints:
    """Row h holds each tip's ancestor h branches up, to 3, or −1. The tips are in id order."""
    parents = np.array([-1, *tree.parents[1:], -1], dtype=np.int64)
    rows = [np.array([node for _, node in sorted(tree.node_of.items())], dtype=np.int64)]
    for _ in range(3):
        rows.append(parents[rows[-1]])
    return np.array(rows)


def shared_cousins(a: Ints, b: Ints) -> int:
    """How many pairs of tips are cousins of the same degree in both trees."""
    return sum(
        _ordered_pairs(a, b, (low, high), (low, high)) // 2
        if low == high
        else _ordered_pairs(a, b, (low, high), (low, high))
        + _ordered_pairs(a, b, (low, high), (high, low))
        for low, high in _HEIGHTS
    )


def _ordered_pairs(a: Ints, b: Ints, in_a: Heights, in_b: Heights) -> int:
    def ancestors(role: int, down_in_a: int, down_in_b: int) -> Ints:
        """One number for a tip's ancestors in both trees, of the tips that can take this role."""
        up_a, up_b = in_a[role], in_b[role]
        both = a[up_a - down_in_a] << 32 | b[up_b - down_in_b]
        return both[(a[up_a] >= 0) & (b[up_b] >= 0)]

    pairs = 0
    for down in product((0, 1), repeat=2):
        firsts, seconds = np.sort(ancestors(0, *down)), np.sort(ancestors(1, *down))
        equal = firsts.searchsorted(seconds, "right") - firsts.searchsorted(seconds, "left")
        pairs += (-1) ** sum(down) * int(equal.sum())
    return pairs
