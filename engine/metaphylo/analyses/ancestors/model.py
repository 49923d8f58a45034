"""Gain and loss as a two-state Markov chain with noisy tips, fitted to all characters together.

Characters differ in rate, in stationary frequency and in how often the annotation misses them:
each is averaged over a grid of the three. Branches differ too: a symbiont's branch loses far more
than its length would suggest, so each has a factor for gains and one for losses. Each genome misses
a share of its genes, and has a share of foreign ones.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from metaphylo import jobs
from metaphylo.analyses.ancestors.fitting import Fit, Sample, fit
from metaphylo.analyses.ancestors.passes import Observed, Pass
from metaphylo.analyses.ancestors.priors import Noise
from metaphylo.analyses.ancestors.pruning import UNKNOWN, Singles
from metaphylo.model.arrays import Bits, Floats, Ints
from metaphylo.trees.tree import Tree

Probabilities = NDArray[np.floating[Any]]
MOST_CELLS_KEPT = 1 << 26
"""Nodes × patterns. Beyond it, posteriors are computed anew whenever they are asked for."""
_CELLS_AT_ONCE = 1 << 21


class Posteriors(NamedTuple):
    """Each nodes × characters."""

    present: Probabilities
    gain: Probabilities
    loss: Probabilities


@dataclass(frozen=True, eq=False)
class Reconstruction:
    """The fitted model, and its posteriors. A node stands for the branch above it, too."""

    observed: Observed
    fit: Fit
    pattern: Ints
    """Each character's."""
    kept: Singles | None = None
    """The chances of presence and of a gain, each nodes × patterns."""

    @property
    def unannotated(self) -> Floats:
        """For each character, the chance that the annotation misses it in a genome that has it."""
        by_pattern = np.einsum("pk,k->p", self.fit.classes, self.fit.parameters.unannotated)
        return np.asarray(by_pattern[self.pattern])

    def in_parts(self, nodes: Ints) -> Iterator[tuple[Ints, Posteriors]]:
        """A few characters at a time, in any order: all of a large tree's would fill the memory."""
        # The root is its own parent, so that nothing changes above it.
        parents = np.maximum(self.observed.topology.parents[nodes], 0)
        for characters, columns, (present, gain) in self._sources(len(nodes)):
            own, gained = (each[np.ix_(nodes, columns)] for each in (present, gain))
            lost = (present[np.ix_(parents, columns)] - own + gained).clip(0, 1)
            yield characters, Posteriors(own, gained, lost)

    def posteriors(self, nodes: Ints) -> Posteriors:
        whole = np.empty((3, len(nodes), len(self.pattern)), np.float32)
        for characters, part in self.in_parts(nodes):
            whole[:, :, characters] = part
        return Posteriors(*whole)

    def computed(self) -> Iterator[tuple[Ints, Singles]]:
        one_pass = Pass(self.observed, self.fit.parameters, "Reconstructing ancestors")
        return one_pass.posteriors(np.unique(self.pattern), self.fit.classes)

    def _sources(self, nodes: int) -> Iterator[tuple[Ints, Ints, Singles]]:
        """Characters, their columns in an array of posteriors, and that array."""
        size = 1 + _CELLS_AT_ONCE // max(nodes, 1)
        parts = (
            self.computed() if self.kept is None else [(np.arange(self.kept.shape[2]), self.kept)]
        )
        for patterns, found in parts:
            column = np.full(len(self.fit.classes), -1)
            column[patterns] = np.arange(len(patterns))
            characters = np.flatnonzero(column[self.pattern] >= 0)
            for span in jobs.spans(len(characters), size):
                yield characters[span], column[self.pattern[characters[span]]], found


def reconstruct(
    tree: Tree, lengths: Floats, states: Bits, noise: Noise, least_rounds: int = 0
) -> Reconstruction:
    """``states`` is characters × tips, and each character is present in at least one tip."""
    seen, pattern = _distinct_rows(states)
    # What each pattern would be if no organism showed it: there are as many as ways to be unknown.
    unseen, blank = _distinct_rows((seen == UNKNOWN) * np.uint8(UNKNOWN))
    observed = Observed.of(tree, np.concatenate([seen, unseen]))
    sample = Sample(observed, np.bincount(pattern).astype(float), len(seen) + blank)
    found = Reconstruction(observed, fit(sample, lengths, noise, least_rounds), pattern)
    if len(lengths) * len(seen) > MOST_CELLS_KEPT:
        return found
    kept = np.empty((2, len(lengths), len(seen)), np.float32)
    for patterns, part in found.computed():
        kept[:, :, patterns] = part
    return replace(found, kept=kept)


def _distinct_rows(matrix: Bits) -> tuple[Bits, Ints]:
    """The distinct rows in sorted order, and which of them each row is."""
    rows = np.ascontiguousarray(matrix).view(f"V{matrix.shape[1]}").ravel()
    _, first, which = np.unique(rows, return_index=True, return_inverse=True)
    return matrix[first], which
