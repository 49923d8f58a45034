"""What a trait is regressed on: the characters' distinct patterns."""

from hashlib import sha256

import numpy as np

from metaphylo.accelerate import kernel
from metaphylo.analyses.modules.formulas import Shares
from metaphylo.model.arrays import Floats, Ints
from metaphylo.trees.tree import Tree

FEWEST_DIFFERING = 3


def varying(values: Shares) -> Ints:
    """The columns in which enough organisms lie above the lowest value, and below the highest."""
    above = (values > np.fmin.reduce(values)).sum(axis=0)
    below = (values < np.fmax.reduce(values)).sum(axis=0)
    return np.flatnonzero(np.minimum(above, below) >= FEWEST_DIFFERING)


def patterns(values: Shares) -> tuple[Ints, Ints]:
    """The first column with each pattern, and each column's pattern."""
    numbers: dict[bytes, int] = {}
    digests = (sha256(np.where(np.isnan(each), -1, each).data).digest() for each in values.T)
    pattern_of = np.array([numbers.setdefault(each, len(numbers)) for each in digests])
    return np.unique(pattern_of, return_index=True)[1], pattern_of


def filled(tree: Tree, values: Shares) -> Shares:
    """An unknown value becomes the mean of the smallest clade around it that has any."""
    parents, tips = np.array(tree.parents), np.array(tree.tip_nodes)
    for column in np.flatnonzero(np.isnan(values.sum(axis=0))):
        values[:, column] = _filled(parents, tips, np.ascontiguousarray(values[:, column]))
    return values


@kernel
def _filled(parents: Ints, tips: Ints, values: Shares) -> Floats:
    means, known = np.zeros(len(parents)), np.zeros(len(parents))
    for tip, value in zip(tips, values):  # noqa: B905 (numba has no strict)
        if not np.isnan(value):
            means[tip], known[tip] = value, 1
    for node in range(len(parents) - 1, 0, -1):
        means[parents[node]] += means[node]
        known[parents[node]] += known[node]
    for node, parent in enumerate(parents):
        means[node] = means[node] / known[node] if known[node] or not node else means[parent]
    return means[tips]
