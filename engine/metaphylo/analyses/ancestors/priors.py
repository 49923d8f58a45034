"""What is believed before the fit, and the unbounded coordinates in which the fit moves."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit, log_softmax, logit

from metaphylo.analyses.ancestors.parameters import CHAINS, UNANNOTATED, Parameters
from metaphylo.analyses.ancestors.pruning import Topology
from metaphylo.model.arrays import Floats, Ints

PRIOR_EVENTS = 3.0
"""A factor near 1 is held there as by so many events. Far from 1 the pull grows no further."""
_BASAL, _BASAL_CERTAINTY = 1, 0.01
_SPREAD = 0.05
"""The classes' weights are fitted as if this share of further characters were spread evenly."""
_WELL_ANNOTATED = 5
"""And so many that are never missed, which matters where there are few."""


class Belief(NamedTuple):
    """About a share of each tip's genes: a beta distribution, scaled to end at ``most``."""

    share: Floats
    genes: Floats
    """It counts as much as having looked at so many."""
    most: Floats


class Noise(NamedTuple):
    missed: Belief
    foreign: Belief

    def at(self, tips: Ints) -> "Noise":
        return Noise(*(Belief(*(each[tips] for each in belief)) for belief in self))


class Slope(NamedTuple):
    height: float
    gradient: Floats
    curvature: Floats
    """Roughly the size of the second derivative along each coordinate."""


def _factors(coordinates: Floats) -> Floats:
    """For gains and for losses. The first is a harmonic mean, so at most twice the second.

    Genomes can shrink at a stroke, but not swell so. Left free, the fit explains what two clades
    share by an ancestor that gains nearly all there is, and children that lose it again.
    """
    gains, losses = np.exp(coordinates)
    return np.array([2 / (1 / gains + 1 / losses), losses])


def _by_coordinates(coordinates: Floats, by_gains: Floats, by_losses: Floats) -> Floats:
    """Slopes and curvatures, from those by the logarithms of the `_factors`."""
    (slope, curvature), own = by_gains, expit(coordinates[1] - coordinates[0])
    parts = np.array([own, 1 - own])
    found = np.array([slope * parts, curvature * parts**2 + np.abs(slope) * parts.prod(axis=0)])
    found[:, 1] += by_losses
    return found


@dataclass(frozen=True, eq=False)
class Space:
    """A point holds the factors' logarithms, the tips' logits, and the weights' logarithms."""

    grid: Parameters
    tips: Ints
    slots: Ints
    """The coordinate of each factor."""
    centred: Ints
    """The coordinates whose mean is 0, for gains and for losses. The classes set the rates."""
    belief: Belief
    """The missed shares, then the foreign ones."""
    pseudocounts: Floats
    """Of each pair of a rate and a frequency, then of each chance of a miss."""

    @classmethod
    def of(cls, tree: Topology, lengths: Floats, noise: Noise, characters: float) -> "Space":
        slots = np.arange(2 * len(lengths)).reshape(2, -1)
        # Below a two-way root, a gain on one side is a loss on the other: one factor serves both.
        basal = np.flatnonzero(tree.parents == 0)
        tied = basal if len(basal) == 2 else basal[:0]
        slots[:, tied] = _BASAL
        centred = np.delete(slots, [0, *tied], axis=1)
        grid = Parameters.on_grid(lengths, noise.missed.share, noise.foreign.share)
        pseudocounts = np.full(CHAINS + len(UNANNOTATED), (_SPREAD * characters + 3) / CHAINS)
        pseudocounts[CHAINS] += _WELL_ANNOTATED
        belief = Belief(*np.concatenate(noise, axis=1))
        return cls(grid, tree.tip_nodes, slots, centred, belief, pseudocounts)

    def start(self) -> Floats:
        shares = logit(self.belief.share / self.belief.most)
        return np.concatenate([np.zeros(self.slots.size), shares, np.log(self.pseudocounts)])

    def parameters(self, point: Floats) -> Parameters:
        factors, shares, _ = self._parts(point)
        missed, foreign = np.split(self.belief.most * expit(shares.clip(-20, 20)), 2)
        own = _factors(factors.clip(-20, 20)[self.slots])
        return replace(self.grid, factors=own, missed=missed, foreign=foreign)

    def log_weights(self, point: Floats) -> Floats:
        """Of the classes. How often a character is missed is independent of how it evolves."""
        chains, misses = np.split(self._log_margins(point), [CHAINS])
        return np.asarray(chains[:, None] + misses).ravel()

    def with_weights(self, point: Floats, characters: Floats) -> Floats:
        """With the weights that suit these numbers of characters in the classes."""
        return np.concatenate([*self._parts(point)[:2], np.log(self._margins(characters))])

    def with_prior(self, point: Floats, height: float, slopes: Floats, characters: Floats) -> Slope:
        """The log-posterior, from the log-likelihood, its slopes and the classes' sizes."""
        factors, shares, _ = self._parts(point)
        spread = np.hypot(1, factors)
        by_branch = _by_coordinates(factors[self.slots], slopes[:, 0], slopes[:, 1])
        by_slot = np.array([np.bincount(self.slots.flat, s.flat, len(factors)) for s in by_branch])
        by_slot[0] -= PRIOR_EVENTS * factors / spread
        if (self.slots == _BASAL).sum() > 1:
            # Events beside the root are so uncertain that their counts overstate what is known.
            by_slot[1][_BASAL] *= _BASAL_CERTAINTY
        by_slot[1] += PRIOR_EVENTS / spread
        by_slot[0] = self._centred(by_slot[0])

        share, genes, most = self.belief
        bad, good, room = share * genes, (most - share) * genes, expit(-shares)
        by_tip = slopes[:, 2:, self.tips].reshape(2, -1)
        by_tip[0] = (by_tip[0] + bad) * room - good * (1 - room)
        by_tip[1] = (by_tip[1] + bad) * room**2 + good * (1 - room) ** 2

        sizes, logs = self._margins(characters), self._log_margins(point)
        totals = [each.sum() for each in np.split(sizes, [CHAINS])]
        expected = np.exp(logs) * np.repeat(totals, [CHAINS, len(UNANNOTATED)])
        by_weight = sizes - expected, (sizes + expected) / 2

        height += (bad * log_expit(shares) + good * log_expit(-shares)).sum()
        height += (self.pseudocounts * logs).sum() - PRIOR_EVENTS * (spread - 1).sum()
        return Slope(height, *np.concatenate([by_slot, by_tip, by_weight], axis=1))

    def _parts(self, point: Floats) -> list[Floats]:
        factors, *rest = np.split(point, [self.slots.size, -len(self.pseudocounts)])
        return [self._centred(factors), *rest]

    def _centred(self, values: Floats) -> Floats:
        moved = values.copy()
        moved[self.centred] -= values[self.centred].mean(axis=1, keepdims=True)
        return moved

    def _log_margins(self, point: Floats) -> Floats:
        axes = np.split(self._parts(point)[2], [CHAINS])
        return np.concatenate([log_softmax(axis) for axis in axes])

    def _margins(self, characters: Floats) -> Floats:
        table = characters.reshape(CHAINS, len(UNANNOTATED))
        return np.concatenate([table.sum(axis=1), table.sum(axis=0)]) + self.pseudocounts
