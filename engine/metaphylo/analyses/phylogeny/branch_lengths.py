"""Branch lengths that a model of evolution can use, also for a tree that has none."""

from collections.abc import Sequence

import numpy as np

from metaphylo.model.arrays import Floats
from metaphylo.model.dataset import Organism
from metaphylo.model.taxonomy import RANKS
from metaphylo.trees.tree import Tree

SHORTEST = 0.01
"""As a share of the mean branch. Nothing could change on a branch of length 0."""
_AGES = dict(zip(RANKS, (0.9, 0.8, 0.7, 0.55, 0.4, 0.25, 0.1, 0.02), strict=True))
"""A rough relative age for a taxon of each rank."""


def model_lengths(tree: Tree, organisms: Sequence[Organism]) -> Floats:
    """Above 0 on every branch, and 1 on average from the root to a tip."""
    lengths = np.array(tree.lengths if tree.has_lengths else _from_ranks(tree, organisms))
    lengths[1:] = np.maximum(lengths[1:], SHORTEST * lengths[1:].mean())
    tips_below = np.diff(tree.spans)[:, 0]
    return np.asarray(lengths * len(tree.tips) / (lengths * tips_below).sum())


def _from_ranks(tree: Tree, organisms: Sequence[Organism]) -> list[float]:
    """All tips end level. A taxon has the age of its rank, and other nodes are spaced evenly."""
    ranked = {t.name: _AGES[t.rank] for each in organisms for t in each.lineage if t.rank in _AGES}
    # For each node, the oldest ranked node at or below it, and the steps down to that.
    anchors = [(0.0, 0)] * len(tree.parents)
    for node in reversed(range(len(anchors))):
        if below := tree.children[node]:
            age, steps = max(anchors[child] for child in below)
            own = ranked.get(tree.labels[node], 0)
            anchors[node] = (own, 0) if own > age else (age, steps + 1)
    age, steps = anchors[0]
    ages = [age * (1 + 0.1 * steps) or 1.0]
    for parent, (age, steps) in zip(tree.parents[1:], anchors[1:], strict=True):
        ages.append(age + (ages[parent] - age) * steps / (steps + 1))
    return [
        0.0,
        *(ages[parent] - age for parent, age in zip(tree.parents[1:], ages[1:], strict=True)),
    ]
