"""The model's parameters, the chances that follow from them, and the likelihood's slopes."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from metaphylo.accelerate import kernel
from metaphylo.analyses.ancestors.pruning import RAREST, Counts, Process
from metaphylo.model.arrays import Floats, Ints

RATES = 12
FREQUENCIES = (0.02, 0.12, 0.35, 0.65, 0.88, 0.98)
UNANNOTATED = (0.0, 0.05, 0.3, 0.6)
"""The grid of classes is that of rates, stationary frequencies, and these chances of a miss."""
_SUREST = 1 - 1e-6


@dataclass(frozen=True, eq=False)
class Parameters:
    rate: Floats
    stationary: Floats
    unannotated: Floats
    """These three are for each class."""
    lengths: Floats
    factors: Floats
    """Of each branch: one row for gains, and one for losses."""
    missed: Floats
    foreign: Floats
    """Each tip's shares of genes."""

    @classmethod
    def on_grid(cls, lengths: Floats, missed: Floats, foreign: Floats) -> "Parameters":
        """From a character that hardly changes in the whole tree to one that does on any branch."""
        rates = np.geomspace(0.3, len(lengths), RATES) / lengths.sum()
        axes = np.meshgrid(FREQUENCIES, rates, UNANNOTATED, indexing="ij")
        stationary, rate, unannotated = (axis.ravel() for axis in axes)
        factors = np.ones((2, len(lengths)))
        return cls(rate, stationary, unannotated, lengths, factors, missed, foreign)

    def of_classes(self, classes: Ints) -> "Parameters":
        return replace(
            self,
            rate=self.rate[classes],
            stationary=self.stationary[classes],
            unannotated=self.unannotated[classes],
        )

    @cached_property
    def transitions(self) -> Floats:
        return _transitions(self.rate, self.stationary, self.lengths, self.factors)

    def process(self) -> Process:
        gain, loss, _ = self.transitions
        return Process(
            gain, loss, self.stationary, 1 - self.unannotated, 1 - self.missed, self.foreign
        )

    def slopes(self, counts: Counts, parents: Ints, tips: Ints, totals: Floats) -> Floats:
        """The log-likelihood's slopes, and its curvatures if the counts had been observed.

        Each has a row for the logarithms of the factors for gains, of those for losses, of the
        missed shares and of the foreign shares; and a column for each node. ``totals`` are the
        classes' numbers of characters.
        """
        found = np.zeros((2, 4, len(parents)))
        of_chains = self.transitions, self.stationary, self.factors
        _add_branch_slopes(*of_chains, parents, totals, counts, found)
        annotated, odds = 1 - self.unannotated[:, None], self.missed / (1 - self.missed)
        blame = self.missed * annotated / (1 - (1 - self.missed) * annotated)
        missed, shown = (counts.missed[:, tips] * blame).sum(0), counts.shown.sum(0)[tips] * odds
        foreign, expected = counts.foreign.sum(0)[tips], counts.exposed.sum(0)[tips] * self.foreign
        found[:, 2, tips] = missed - shown, (missed + shown) / 2 * (1 + odds)
        found[:, 3, tips] = foreign - expected, (foreign + expected) / 2
        return found


@kernel
def _transitions(rate: Floats, stationary: Floats, lengths: Floats, factors: Floats) -> Floats:
    """The chances of a gain and of a loss, and how far both fall short of growing with time."""
    found = np.empty((3, len(rate), len(lengths)))
    for class_, share in enumerate(stationary):
        if class_ and share == stationary[class_ - 1] and rate[class_] == rate[class_ - 1]:
            for row in range(3):
                for node in range(len(lengths)):
                    found[row, class_, node] = found[row, class_ - 1, node]
            continue
        for node, length in enumerate(lengths):
            gaining, losing = share * factors[0, node], (1 - share) * factors[1, node]
            events = max((gaining + losing) * rate[class_] * length, RAREST)
            redrawn = -np.expm1(-events)
            each = redrawn / (gaining + losing)
            found[0, class_, node] = min(max(gaining * each, RAREST), _SUREST)
            found[1, class_, node] = min(max(losing * each, RAREST), _SUREST)
            found[2, class_, node] = 1 - events * (1 - redrawn) / redrawn
    return found


@kernel
def _add_branch_slopes(
    transitions: Floats,
    stationary: Floats,
    factors: Floats,
    parents: Ints,
    totals: Floats,
    counts: Counts,
    to: Floats,
) -> None:
    gained, lost, present = counts.gained, counts.lost, counts.present
    for class_, share in enumerate(stationary):
        for node in range(1, len(parents)):
            gain, loss = transitions[0, class_, node], transitions[1, class_, node]
            per_stay_out, per_stay_in = 1 / (1 - gain), 1 / (1 - loss)
            had = present[class_, parents[node]]
            lacked = totals[class_] - had
            # Slopes by the logarithms of the two chances. Each factor moves both.
            by_gain = (gained[class_, node] - lacked * gain) * per_stay_out
            by_loss = (lost[class_, node] - had * loss) * per_stay_in
            gaining, losing = share * factors[0, node], (1 - share) * factors[1, node]
            damping = transitions[2, class_, node] / (gaining + losing)
            to[0, 0, node] += by_gain - damping * gaining * (by_gain + by_loss)
            to[0, 1, node] += by_loss - damping * losing * (by_gain + by_loss)
            to[1, 0, node] += lacked * gain * per_stay_out * (1 - damping * gaining) ** 2
            to[1, 1, node] += had * loss * per_stay_in * (1 - damping * losing) ** 2
