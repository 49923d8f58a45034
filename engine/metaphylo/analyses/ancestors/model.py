"""Gain and loss as a two-state Markov chain with noisy tips, fitted to all characters together.

Characters differ in rate, in frequency and in how often the annotation misses them:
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
from metaphylo.accelerate import kernel
from metaphylo.analyses.ancestors.fitting import Fit, Sample, fit
from metaphylo.analyses.ancestors.parameters import CLASSES, UNANNOTATED
from metaphylo.analyses.ancestors.passes import Observed, Pass, only, packed
from metaphylo.analyses.ancestors.priors import Noise
from metaphylo.analyses.ancestors.pruning import UNKNOWN, Singles, Words
from metaphylo.model.arrays import Bits, Floats, Ints
from metaphylo.trees.tree import Tree

Probabilities = NDArray[np.floating[Any]]
MOST_CELLS_KEPT = 1 << 26
"""Nodes × patterns. Beyond it, posteriors are computed anew whenever they are asked for."""
_CELLS_AT_ONCE = 1 << 22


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
    kept: tuple[tuple[Ints, Singles], ...] | None = None
    """What `computed` gives."""

    @property
    def unannotated(self) -> Floats:
        """For each character, the chance that the annotation misses it in a genome that has it."""
        by_pattern = np.einsum("pk,k->p", self.fit.classes, np.resize(UNANNOTATED, CLASSES))
        return np.asarray(by_pattern[self.pattern])

    def in_parts(self, nodes: Ints) -> Iterator[tuple[Ints, Posteriors]]:
        """A few characters at a time, in any order: all of a large tree's would fill the memory."""
        column = np.empty(len(self.fit.classes), int)
        for patterns, found in self.kept or self.computed():
            column.fill(-1)
            column[patterns] = np.arange(len(patterns))
            characters = np.flatnonzero(column[self.pattern] >= 0)
            # One pattern can be that of thousands of characters.
            for span in jobs.spans(len(characters), 1 + _CELLS_AT_ONCE // max(len(nodes), 1)):
                columns = column[self.pattern[characters[span]]]
                gathered = _gathered(found, self.observed.topology.parents, nodes, columns)
                yield characters[span], Posteriors(*gathered)

    def posteriors(self, nodes: Ints) -> Posteriors:
        whole = np.empty((3, len(nodes), len(self.pattern)), np.float32)
        for characters, part in self.in_parts(nodes):
            whole[:, :, characters] = part
        return Posteriors(*whole)

    def computed(self) -> Iterator[tuple[Ints, Singles]]:
        one_pass = Pass(self.observed, self.fit.parameters, "Reconstructing ancestors")
        return one_pass.posteriors(np.unique(self.pattern), self.fit.classes)


@kernel
def _gathered(found: Singles, parents: Ints, nodes: Ints, columns: Ints) -> Singles:
    """From the chances of presence and of a gain, with those of a loss, which follow."""
    chances = np.empty((3, len(nodes), len(columns)), np.float32)
    for row, node in enumerate(nodes):
        parent = max(parents[node], 0)  # nothing changes above the root
        for at, column in enumerate(columns):
            present, gain = found[0, node, column], found[1, node, column]
            chances[0, row, at], chances[1, row, at] = present, gain
            chances[2, row, at] = min(max(found[0, parent, column] - present + gain, 0), 1)
    return chances


def reconstruct(
    tree: Tree, lengths: Floats, states: Bits, noise: Noise, least_rounds: int = 0
) -> Reconstruction:
    """``states`` is characters × tips, and each character is present in at least one tip."""
    seen, pattern = _distinct_rows(packed(states))
    # What each pattern would be if no organism showed it: there are as many as ways to be unknown.
    unseen, blank = _distinct_rows(only(seen, UNKNOWN) * np.int32(UNKNOWN))
    observed = Observed.of(tree, np.concatenate([seen, unseen]))
    sample = Sample(observed, np.bincount(pattern).astype(float), len(seen) + blank)
    found = Reconstruction(observed, fit(sample, lengths, noise, least_rounds), pattern)
    is_small = len(lengths) * len(seen) <= MOST_CELLS_KEPT
    return replace(found, kept=tuple(found.computed())) if is_small else found


def _distinct_rows(words: Words) -> tuple[Words, Ints]:
    """The distinct rows in sorted order, and which of them each row is."""
    rows = words.view(f"V{words[0].nbytes}").ravel()
    _, first, which = np.unique(rows, return_index=True, return_inverse=True)
    return words[first], which
