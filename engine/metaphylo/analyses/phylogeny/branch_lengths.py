"""Branch lengths that a model of evolution can use, also for a tree that has none."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from metaphylo.analyses.phylogeny.gene_content import GeneContent
from metaphylo.analyses.phylogeny.polytomies import collapsed, resolved
from metaphylo.model.arrays import Floats
from metaphylo.model.dataset import Dataset
from metaphylo.trees.tree import Tree

SHORTEST = 0.01
"""As a share of the mean branch. Nothing could change on a branch of length 0."""
SHORTEST_ESTIMATE = 0.05
"""Estimates are noisy, so a branch that seems to have no length gets more."""
NEGLIGIBLE = 1e-4
"""As a share of the mean branch. IQ-TREE and RAxML write 1e-6 in place of 0."""
ABSURD = 10
"""Times the next longest branch."""
MOST_ABSURD = 0.02
"""As a share of the branches. More long ones are deep splits between close strains."""
MOST_UNRESOLVED = 0.1
"""As a share of the inner nodes of a two-way tree."""


class Estimate(NamedTuple):
    """Above 0 on every branch, and 1 on average from the root to a tip."""

    lengths: Floats
    resolved: Tree
    """With such lengths, and with the polytomies resolved."""


def model_lengths(tree: Tree) -> Floats:
    """The tree's own, above 0 on every branch, and 1 on average from the root to a tip."""
    return _scaled(tree, _floored(_capped(tree), SHORTEST))


def tells_relatedness(tree: Tree) -> bool:
    """False for much of a taxonomy in a file: many polytomies, or one length on every branch."""
    lacking = 2 * len(tree.tips) - 1 - len(tree.parents)
    below_the_root = {n for n, parent in zip(tree.lengths, tree.parents, strict=True) if parent > 0}
    return lacking <= MOST_UNRESOLVED * len(tree.tips) and len(below_the_root) > 1


def from_gene_content(tree: Tree, dataset: Dataset) -> Estimate:
    """A branch of the tree is as long as the path that stands for it in the resolved tree."""
    from metaphylo.analyses.phylogeny.balanced_lengths import balanced_lengths

    content = GeneContent.of(dataset)
    binary, places = resolved(tree, content)
    fitted = balanced_lengths(binary, content).round(12)
    added = np.setdiff1d(np.arange(len(fitted)), places)
    unsupported = added[fitted[added] <= 0]
    lengths = _floored(fitted, SHORTEST_ESTIMATE)
    lengths[unsupported] = 0
    lengths = _scaled(binary, lengths)
    depths = lengths.copy()
    for node, parent in enumerate(binary.parents[1:], 1):
        depths[node] += depths[parent]
    depths = depths[places]
    return Estimate(
        np.append(0, depths[1:] - depths[list(tree.parents[1:])]),
        collapsed(replace(binary, lengths=tuple(lengths.tolist())), unsupported.tolist()),
    )


def without_length(tree: Tree) -> list[int]:
    """The nodes whose branches have no length, or as good as none."""
    lengths = _capped(tree)[1:]
    return [1 + int(at) for at in np.flatnonzero(lengths <= NEGLIGIBLE * lengths.mean())]


def absurdly_long(tree: Tree) -> tuple[list[int], float]:
    """The few nodes whose branches dwarf all others, and the longest of the other branches."""
    lengths, basal = np.array(tree.lengths), list(tree.children[0])
    if len(basal) == 2:  # One branch, named after its smaller side.
        basal.sort(key=lambda node: len(tree.subtree(node)))
        lengths[basal] = lengths[basal].sum(), 0
    order = np.argsort(-lengths, kind="stable")[: 2 + int(MOST_ABSURD * len(lengths))]
    longest = lengths[order]
    gaps = np.flatnonzero((longest[:-1] > ABSURD * longest[1:]) & (longest[1:] > 0))
    count = gaps[-1] + 1 if len(gaps) else 0
    return order[:count].tolist(), float(longest[count])


def _capped(tree: Tree) -> Floats:
    """One absurd branch would make all others count as 0."""
    nodes, next_longest = absurdly_long(tree)
    return np.clip(tree.lengths, 0, ABSURD * next_longest if nodes else np.inf)


def _floored(lengths: Floats, share: float) -> Floats:
    least = share * np.maximum(lengths[1:], 0).mean() or 1
    return np.append(0, np.maximum(lengths[1:], least))


def _scaled(tree: Tree, lengths: Floats) -> Floats:
    tips_below = np.diff(tree.spans)[:, 0]
    return np.asarray(lengths * len(tree.tips) / (lengths * tips_below).sum())
