"""p and q, from how strong the characters are for the simulated traits.

p is the share of simulated traits whose strongest character is at least as strong (Westfall and
Young's max-T). q is the mean number of characters that reach a strength for a simulated trait,
over the number that do for the real one, made monotone (Storey and Tibshirani's estimate).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from metaphylo.accelerate import kernel
from metaphylo.analyses.traits.strength import Singles
from metaphylo.model.arrays import Floats, Ints

BINS = 16384
"""Strengths are counted in so many steps from 0 to 1. A step's whole count is held against it."""
_MARGIN = 1e-5
"""A simulated trait that equals the real one must count, in spite of single precision."""


class Tally(NamedTuple):
    strongest: Floats
    """For each simulated trait."""
    counts: Ints
    """Of the pairs of a simulated trait and a character, in each bin of strength."""

    @classmethod
    def of(cls, strengths: Singles) -> "Tally":
        """From simulations × characters."""
        return cls(*_tallied(strengths))

    @classmethod
    def united(cls, parts: Sequence["Tally"]) -> "Tally":
        """From the tallies of different characters."""
        strongest, counts = zip(*parts, strict=True)
        return cls(np.max(strongest, axis=0), np.sum(counts, axis=0))


def p_and_q(strength: Floats, tally: Tally) -> tuple[Floats, Floats]:
    simulations, least = len(tally.strongest), np.clip(strength - _MARGIN, 0, 1)
    p = (1 + simulations - np.searchsorted(np.sort(tally.strongest), least)) / (1 + simulations)

    # As in p, the real trait counts as one more simulation, so that q is never 0.
    reaching = tally.counts[::-1].cumsum()[::-1][(least * BINS).astype(np.int64)]
    order = np.argsort(strength)
    found = len(strength) - np.searchsorted(strength[order], strength)
    rates = (reaching + found) / (1 + simulations) / found
    q = np.empty(len(strength))
    q[order] = np.minimum.accumulate(rates[order])
    return p, q


@kernel
def _tallied(strengths: Singles) -> tuple[Floats, Ints]:
    strongest, counts = np.zeros(len(strengths)), np.zeros(BINS + 1, np.int64)
    for simulation, row in enumerate(strengths):
        greatest = 0.0
        for strength in row:
            greatest = max(greatest, strength)
            counts[min(int(strength * BINS), BINS)] += 1
        strongest[simulation] = greatest
    return strongest, counts
