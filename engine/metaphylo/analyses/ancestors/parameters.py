"""The model's parameters, the chances that follow from them, and the likelihood's slopes."""

from dataclasses import dataclass, replace

import numpy as np

from metaphylo.accelerate import inlined_kernel, kernel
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
        axes = np.meshgrid(UNANNOTATED, FREQUENCIES, rates, indexing="ij")
        unannotated, stationary, rate = (axis.ravel() for axis in axes)
        factors = np.ones((2, len(lengths)))
        return cls(rate, stationary, unannotated, lengths, factors, missed, foreign)

    def of_classes(self, classes: Ints) -> "Parameters":
        return replace(
            self,
            rate=self.rate[classes],
            stationary=self.stationary[classes],
            unannotated=self.unannotated[classes],
        )

    def process(self) -> Process:
        gain, loss = _transitions(self.rate, self.stationary, self.lengths, self.factors)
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
        of_chains = self.rate, self.stationary, self.lengths, self.factors
        _add_branch_slopes(*of_chains, parents, totals, counts, found)
        annotated, odds = 1 - self.unannotated[:, None], self.missed / (1 - self.missed)
        blame = self.missed * annotated / (1 - (1 - self.missed) * annotated)
        missed, shown = (counts.missed[:, tips] * blame).sum(0), counts.shown.sum(0)[tips] * odds
        foreign, expected = counts.foreign.sum(0)[tips], counts.exposed.sum(0)[tips] * self.foreign
        found[:, 2, tips] = missed - shown, (missed + shown) / 2 * (1 + odds)
        found[:, 3, tips] = foreign - expected, (foreign + expected) / 2
        return found


@inlined_kernel
def _branch(time: float, gaining: float, losing: float) -> tuple[float, float, float]:
    """The chances of a gain and of a loss, and how far both fall short of growing with time."""
    flow = gaining + losing
    events = max(flow * time, RAREST)
    redrawn = -np.expm1(-events)
    gain, loss = gaining / flow * redrawn, losing / flow * redrawn
    saturation = 1 - events * (1 - redrawn) / redrawn
    return min(max(gain, RAREST), _SUREST), min(max(loss, RAREST), _SUREST), saturation


@kernel
def _transitions(rate: Floats, stationary: Floats, lengths: Floats, factors: Floats) -> Floats:
    chances = np.empty((2, len(rate), len(lengths)))
    for class_, share in enumerate(stationary):
        for node, length in enumerate(lengths):
            chances[0, class_, node], chances[1, class_, node], _ = _branch(
                rate[class_] * length, share * factors[0, node], (1 - share) * factors[1, node]
            )
    return chances


@kernel
def _add_branch_slopes(
    rate: Floats,
    stationary: Floats,
    lengths: Floats,
    factors: Floats,
    parents: Ints,
    totals: Floats,
    counts: Counts,
    to: Floats,
) -> None:
    for class_, share in enumerate(stationary):
        for node in range(1, len(lengths)):
            gaining, losing = share * factors[0, node], (1 - share) * factors[1, node]
            gain, loss, saturation = _branch(rate[class_] * lengths[node], gaining, losing)
            had = counts.present[class_, parents[node]]
            lacked = totals[class_] - had
            # Slopes by the logarithms of the two chances, which each factor moves both of.
            by_gain = (counts.gained[class_, node] - lacked * gain) / (1 - gain)
            by_loss = (counts.lost[class_, node] - had * loss) / (1 - loss)
            for row, (flow, own, information) in enumerate(
                (
                    (gaining, by_gain, lacked * gain / (1 - gain)),
                    (losing, by_loss, had * loss / (1 - loss)),
                )
            ):
                damping = saturation * flow / (gaining + losing)
                to[0, row, node] += own - damping * (by_gain + by_loss)
                to[1, row, node] += information * (1 - damping) ** 2
