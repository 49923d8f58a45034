"""Fitting the rates: the weights of the classes of characters, and the factors of the branches.

The likelihood is conditional on a character being seen in some organism, since no other can be in
the data.
"""

from dataclasses import dataclass, replace

import numpy as np

from metaphylo.analyses.ancestors.passes import Observed, log_likelihoods, posteriors
from metaphylo.analyses.ancestors.pruning import RAREST, Chain
from metaphylo.model.arrays import Floats, Ints

Grid = tuple[int, tuple[float, ...]]
"""The number of rates, and the stationary frequencies."""
GRID = 12, (0.02, 0.12, 0.35, 0.65, 0.88, 0.98)
COARSE_GRID = 7, (0.02, 0.2, 0.8, 0.98)
"""Enough for fitting the branches' factors, which takes most of the passes."""
FEWEST_ROUNDS, MOST_ROUNDS = 4, 24
WORK = 4_000_000
"""Nodes × patterns × rounds. Large trees get fewer rounds."""
SETTLED = 0.02
"""The fit ends when no factor changes by more than this share."""
PRIOR_EVENTS = 3.0
"""A branch's factor is drawn towards 1 as if it had shown so many events, as expected."""
_PRIOR_CHARACTERS = 0.05
"""In each class, so that a few characters rule none out."""


@dataclass(frozen=True, eq=False)
class Sample:
    observed: Observed
    """The data's distinct patterns, and after them those in which no organism shows anything."""
    counts: Floats
    """Of each pattern of the data."""
    blank: Ints
    """For each observed pattern, the row of its all-absent twin."""


@dataclass(frozen=True, eq=False)
class Rates:
    """Each class's rate and stationary frequency, and branch lengths for gains and losses."""

    rate: Floats
    stationary: Floats
    lengths: Floats
    factors: Floats
    """Two rows, for gains and for losses."""

    @classmethod
    def on(cls, grid: Grid, lengths: Floats, factors: Floats) -> "Rates":
        """From a character that hardly changes in the whole tree to one that does on any branch."""
        steps = np.geomspace(0.3, len(lengths), grid[0]) / lengths.sum()
        rate, stationary = np.meshgrid(steps, grid[1])
        return cls(rate.ravel(), stationary.ravel(), lengths, factors)

    def transitions(self) -> Floats:
        """The chances of a gain and of a loss, each classes × nodes."""
        flows = np.stack([self.stationary, 1 - self.stationary])[:, :, None] * self.factors[:, None]
        both = flows.sum(axis=0)
        chances = flows / both * -np.expm1(-both * self.rate[:, None] * self.lengths)
        return np.clip(chances, RAREST, 1 - RAREST)

    def chains(self) -> list[Chain]:
        return list(map(Chain, *self.transitions(), self.stationary))


def fit(sample: Sample, lengths: Floats) -> tuple[Rates, Floats]:
    """The rates, and each pattern's chance of being in each of their classes."""
    rates = Rates.on(COARSE_GRID, lengths, np.ones((2, len(lengths))))
    rounds = min(max(WORK // (len(lengths) * len(sample.counts)), FEWEST_ROUNDS), MOST_ROUNDS)
    factors, weights = rates.factors, np.ones(len(rates.rate))
    for done in range(rounds):
        classes, odds_unseen = _classes(sample, rates, weights, 20)
        of_seen, of_unseen = classes * sample.counts[:, None], np.zeros_like(odds_unseen)
        np.add.at(of_unseen, sample.blank, of_seen * odds_unseen[sample.blank])
        fitted = _factors(sample.observed, rates, np.concatenate([of_seen, of_unseen]))
        step, factors = fitted / factors, fitted
        if np.abs(np.log(step)).max() < SETTLED:
            break
        # Where sister lineages lose the same genes, plain EM crawls: Nesterov's momentum.
        rates = replace(rates, factors=factors * step ** (done / (done + 3)))
        weights = of_seen.sum(axis=0) + _PRIOR_CHARACTERS
    rates = Rates.on(GRID, lengths, factors)
    return rates, _classes(sample, rates, np.ones(len(rates.rate)), 100)[0]


def _classes(sample: Sample, rates: Rates, weights: Floats, steps: int) -> tuple[Floats, Floats]:
    """Each pattern's chance of each class, after EM on the weights; and the odds of no sighting."""
    both = log_likelihoods(sample.observed, rates.chains())
    of_seen, of_unseen = np.split(both, [len(sample.counts)])
    chance_seen = -np.expm1(of_unseen)
    logs = of_seen - np.log(chance_seen)[sample.blank]
    likelihoods = np.exp(logs - logs.max(axis=1, keepdims=True))
    for _ in range(steps):
        each = sample.counts / np.einsum("pk,k->p", likelihoods, weights)
        weights = weights * np.einsum("p,pk->k", each, likelihoods) + _PRIOR_CHARACTERS
    joint = likelihoods * weights
    return joint / joint.sum(axis=1, keepdims=True), 1 / chance_seen - 1


def _factors(observed: Observed, rates: Rates, weights: Floats) -> Floats:
    """Scale each branch until the model expects as many events there as it has just inferred."""
    parents = observed.topology.parents
    present, gains = np.zeros((len(rates.rate), len(parents))), np.zeros(len(parents))
    for sums in posteriors(observed, rates.chains(), weights):
        present += sums.present_by_class
        gains += sums.posterior.gain.sum(axis=1)
    at_risk = np.stack([weights.sum(axis=0)[:, None] - present[:, parents], present[:, parents]])
    events = np.stack([gains, gains + (present[:, parents] - present).sum(axis=0)])
    events[:, 0] = 0
    # Below a two-way root, a gain on one side is a loss on the other: one factor must serve both.
    basal = np.flatnonzero(parents == 0)
    tied = basal if len(basal) == 2 else basal[:0]
    events[:, tied] = events[:, tied].sum()
    for _ in range(4):
        expected = (at_risk * rates.transitions()).sum(axis=1)
        expected[:, tied] = expected[:, tied].sum()
        factors = (events + PRIOR_EVENTS) / (expected / rates.factors + PRIOR_EVENTS)
        rates = replace(rates, factors=factors)
    return rates.factors
