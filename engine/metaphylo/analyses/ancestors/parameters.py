"""The model's parameters, the chances that follow from them, and the likelihood's slopes."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from metaphylo.accelerate import kernel
from metaphylo.analyses.ancestors.pruning import RAREST, Counts, Process, Singles, Topology
from metaphylo.model.arrays import Floats, Ints

RATES = 12
FREQUENCIES = (0.02, 0.12, 0.35, 0.65, 0.88, 0.98)
CHAINS = RATES * len(FREQUENCIES)
UNANNOTATED = np.array([0.0, 0.05, 0.3, 0.6])
"""A class is a chain with one of these chances of a miss. Those of one chain come together."""
CLASSES = CHAINS * len(UNANNOTATED)
_SUREST = 1 - 1e-6


@dataclass(frozen=True, eq=False)
class Parameters:
    rate: Floats
    stationary: Floats
    at_root: Floats
    """These three are for each chain."""
    lengths: Floats
    factors: Floats
    """Of each branch: one row for gains, and one for losses."""
    missed: Floats
    foreign: Floats
    """Each tip's shares of genes."""

    @classmethod
    def on_grid(cls, lengths: Floats, missed: Floats, foreign: Floats) -> "Parameters":
        """From a character that hardly changes in the whole tree to one that does on any branch.

        None is gained faster than it is lost. Else a common character with gaps would count as
        absent from all deep ancestors, and as gained wherever it is.
        """
        rates = np.geomspace(0.3, len(lengths), RATES) / lengths.sum()
        at_root = np.repeat(FREQUENCIES, RATES)
        gaining, losing = np.minimum(at_root, 1 - at_root), 1 - at_root
        rate = np.tile(rates, len(FREQUENCIES)) * (gaining + losing)
        factors = np.ones((2, len(lengths)))
        return cls(rate, gaining / (gaining + losing), at_root, lengths, factors, missed, foreign)

    def of_chains(self, chains: Ints) -> "Parameters":
        rate, stationary, at_root = self.rate[chains], self.stationary[chains], self.at_root[chains]
        return replace(self, rate=rate, stationary=stationary, at_root=at_root)

    @cached_property
    def transitions(self) -> Singles:
        """The chances of a gain and of a loss, and how far both fall short of growing with time."""
        found = np.empty((3, len(self.rate), len(self.lengths)), np.float32)
        for chain, (rate, share) in enumerate(zip(self.rate, self.stationary, strict=True)):
            events = _events(rate, share, self.lengths, self.factors)
            _fill(share, self.factors, events, np.expm1(-events), *found[:, chain])
        return found

    def process(self) -> Process:
        gain, loss, _ = self.transitions
        missed, foreign = self.missed.astype(np.float32), self.foreign.astype(np.float32)
        return Process(gain, loss, self.at_root, missed, foreign)

    def slopes(self, counts: Counts, tree: Topology, totals: Floats) -> Floats:
        """The log-likelihood's slopes, and its curvatures if the counts had been observed.

        Each has a row for the logarithms of the factors for gains, of those for losses, of the
        missed shares and of the foreign shares; and a column for each node. ``totals`` are the
        chains' numbers of characters.
        """
        found, tips = np.zeros((2, 4, len(tree.parents))), tree.tip_nodes
        of_chains = self.transitions, self.stationary, self.factors
        _add_branch_slopes(*of_chains, tree.parents, totals, counts, found)
        shown, missed, foreign, exposed = counts.at_tips.T
        odds = self.missed / (1 - self.missed)
        shown, expected = shown * odds, exposed * self.foreign
        found[:, 2, tips] = missed - shown, (missed + shown) / 2 * (1 + odds)
        found[:, 3, tips] = foreign - expected, (foreign + expected) / 2
        return found


@kernel
def _events(rate: float, share: float, lengths: Floats, factors: Floats) -> Floats:
    """How often each branch is expected to draw the state anew."""
    events = np.empty(len(lengths))
    for node in range(len(lengths)):
        speed = share * factors[0, node] + (1 - share) * factors[1, node]
        events[node] = max(speed * rate * lengths[node], RAREST)
    return events


@kernel
def _fill(
    share: float,
    factors: Floats,
    events: Floats,
    minus_redrawn: Floats,
    gain: Singles,
    loss: Singles,
    shortfall: Singles,
) -> None:
    for node in range(len(events)):
        gaining, losing = share * factors[0, node], (1 - share) * factors[1, node]
        redrawn = -minus_redrawn[node]
        each = redrawn / (gaining + losing)
        gain[node] = min(max(gaining * each, RAREST), _SUREST)
        loss[node] = min(max(losing * each, RAREST), _SUREST)
        shortfall[node] = 1 - events[node] * (1 - redrawn) / redrawn


@kernel
def _add_branch_slopes(
    transitions: Singles,
    stationary: Floats,
    factors: Floats,
    parents: Ints,
    totals: Floats,
    counts: Counts,
    to: Floats,
) -> None:
    gained, lost, present = counts.gained, counts.lost, np.empty(len(parents))
    for chain, share in enumerate(stationary):
        present[0] = counts.at_root[chain]
        for node in range(1, len(parents)):
            gain, loss = transitions[0, chain, node], transitions[1, chain, node]
            per_stay_out, per_stay_in = 1 / (1 - gain), 1 / (1 - loss)
            had = present[parents[node]]
            present[node] = had + (gained[chain, node] - lost[chain, node])
            lacked = totals[chain] - had
            # Slopes by the logarithms of the two chances. Each factor moves both.
            by_gain = (gained[chain, node] - lacked * gain) * per_stay_out
            by_loss = (lost[chain, node] - had * loss) * per_stay_in
            gaining, losing = share * factors[0, node], (1 - share) * factors[1, node]
            damping = transitions[2, chain, node] / (gaining + losing)
            to[0, 0, node] += by_gain - damping * gaining * (by_gain + by_loss)
            to[0, 1, node] += by_loss - damping * losing * (by_gain + by_loss)
            to[1, 0, node] += lacked * gain * per_stay_out * (1 - damping * gaining) ** 2
            to[1, 1, node] += had * loss * per_stay_in * (1 - damping * losing) ** 2
