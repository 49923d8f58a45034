"""Gain and loss as a two-state Markov chain, fitted to all characters together.

Characters differ in rate and in their stationary frequency: each is averaged over a grid of both,
whose weights EM fits. Branches differ too: a symbiont's branch loses far more than its length
would suggest, so each has a factor for gains and one for losses.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from metaphylo.analyses.ancestors.fitting import Sample, fit
from metaphylo.analyses.ancestors.passes import ABSENT, UNKNOWN, Observed, posteriors
from metaphylo.model.arrays import Bits, Floats, Ints
from metaphylo.trees.tree import Tree

Probabilities = NDArray[np.floating[Any]]
_LEAST_COMPLETENESS = 0.01


class Posteriors(NamedTuple):
    """Each nodes × characters."""

    present: Probabilities
    gain: Probabilities
    loss: Probabilities


@dataclass(frozen=True, eq=False)
class Reconstruction:
    """Posteriors for each node and distinct pattern. A node stands for the branch above it, too."""

    parents: Ints
    """The root is its own, so that nothing changes above it."""
    present: Probabilities
    gain: Probabilities
    pattern: Ints
    """Each character's column in the others."""

    def posteriors(self, nodes: Ints, characters: Ints) -> Posteriors:
        columns = self.pattern[characters]
        present, gain = (each[nodes][:, columns] for each in (self.present, self.gain))
        above = self.present[self.parents[nodes]][:, columns]
        return Posteriors(present, gain, (above - present + gain).clip(0, 1))


def reconstruct(tree: Tree, lengths: Floats, states: Bits, completeness: Floats) -> Reconstruction:
    """``states`` is characters × tips, and each character is present in at least one tip."""
    seen, pattern = _distinct_rows(states)
    # What each pattern would be if no organism showed it: there are as many as ways to be unknown.
    unseen, blank = _distinct_rows(np.where(seen == UNKNOWN, seen, ABSENT))
    shown = np.clip(completeness, _LEAST_COMPLETENESS, 1)
    observed = Observed.of(tree, np.concatenate([seen, unseen]), shown)
    rates, classes = fit(Sample(observed, np.bincount(pattern).astype(float), blank), lengths)
    present, gain = np.zeros((2, len(lengths), len(seen)), np.float32)
    for block, own, _ in posteriors(replace(observed, patterns=seen), rates.chains(), classes):
        present[:, block], gain[:, block] = own.present.clip(0, 1), own.gain.clip(0, 1)
    return Reconstruction(np.maximum(observed.topology.parents, 0), present, gain, pattern)


def _distinct_rows(matrix: Bits) -> tuple[Bits, Ints]:
    """The distinct rows in sorted order, and which of them each row is."""
    rows = np.ascontiguousarray(matrix).view(f"V{matrix.shape[1]}").ravel()
    _, first, which = np.unique(rows, return_index=True, return_inverse=True)
    return matrix[first], which
