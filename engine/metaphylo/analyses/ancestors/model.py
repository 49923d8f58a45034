"""Gain and loss as a two-state Markov chain, fitted to all characters together.

Characters differ in rate and in their share at equilibrium: each is averaged over a grid of both,
whose weights EM fits. Branches differ too: a symbiont's branch loses far more than its length
would suggest, so each has a factor for gains and one for losses. The likelihood is conditional on
a character being seen in some organism, since no other can be in the data.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from metaphylo.analyses.ancestors.passes import (
    ABSENT,
    UNKNOWN,
    Observed,
    log_likelihoods,
    posteriors,
)
from metaphylo.analyses.ancestors.pruning import RAREST, Chain
from metaphylo.model.arrays import Bits, Floats, Ints
from metaphylo.trees.tree import Tree

SHARES = (0.02, 0.15, 0.5, 0.85, 0.98)
RATES = 7
ROUNDS = 3
"""Of fitting the branches' factors."""
PRIOR_EVENTS = 3.0
"""A branch's factor is drawn towards 1 as if it had shown so many events, as expected."""
_LEAST_COMPLETENESS = 0.01
_PRIOR_CHARACTERS = 0.1
"""In each class, so that a few characters rule none out."""


class Chances(NamedTuple):
    """Each nodes × characters."""

    present: Floats
    gain: Floats
    loss: Floats


@dataclass(frozen=True, eq=False)
class Reconstruction:
    """Chances for each node and distinct pattern. A node stands for the branch above it, too."""

    parents: Ints
    """The root is its own, so that nothing changes above it."""
    present: Floats
    gain: Floats
    pattern: Ints
    """Each character's column in the others."""

    def chances(self, nodes: Ints, characters: Ints) -> Chances:
        columns = self.pattern[characters]
        present, gain = (each[nodes][:, columns] for each in (self.present, self.gain))
        above = self.present[self.parents[nodes]][:, columns]
        return Chances(present, gain, (above - present + gain).clip(0, 1))


def reconstruct(tree: Tree, lengths: Floats, states: Bits, completeness: Floats) -> Reconstruction:
    """``states`` is characters × tips, and each character is present in at least one tip."""
    seen, pattern = distinct_rows(states)
    # What each pattern would be if no organism showed it: there are as many as ways to be unknown.
    unseen, blank = distinct_rows(np.where(seen == UNKNOWN, seen, ABSENT))
    shown = np.clip(completeness, _LEAST_COMPLETENESS, 1)
    observed = Observed.of(tree, np.concatenate([seen, unseen]), shown)
    counts = np.bincount(pattern).astype(float)
    rates = Rates.on(lengths)
    for _ in range(ROUNDS):
        classes, odds_unseen = _classes(observed, rates, counts, blank)
        of_seen, of_unseen = classes * counts[:, None], np.zeros_like(odds_unseen)
        np.add.at(of_unseen, blank, of_seen * odds_unseen[blank])
        rates = _with_fitted_branches(observed, rates, np.concatenate([of_seen, of_unseen]))
    classes, _ = _classes(observed, rates, counts, blank)
    present, gain = np.zeros((2, len(lengths), len(seen)), np.float32)
    for block, own, _ in posteriors(replace(observed, patterns=seen), rates.chains(), classes):
        present[:, block], gain[:, block] = own.present.clip(0, 1), own.gain.clip(0, 1)
    return Reconstruction(np.maximum(observed.topology.parents, 0), present, gain, pattern)


def distinct_rows(matrix: Bits) -> tuple[Bits, Ints]:
    """The distinct rows in sorted order, and which of them each row is."""
    rows = np.ascontiguousarray(matrix).view(f"V{matrix.shape[1]}").ravel()
    _, first, which = np.unique(rows, return_index=True, return_inverse=True)
    return matrix[first], which


@dataclass(frozen=True, eq=False)
class Rates:
    """Each class's rate and share, and each branch's length as gains and as losses see it."""

    rate: Floats
    share: Floats
    lengths: Floats
    factors: Floats
    """Two rows, for gains and for losses."""

    @classmethod
    def on(cls, lengths: Floats) -> "Rates":
        """From a character that hardly changes in the whole tree to one that does on any branch."""
        steps = np.geomspace(0.3, len(lengths), RATES) / lengths.sum()
        rate, share = np.meshgrid(steps, SHARES)
        return cls(rate.ravel(), share.ravel(), lengths, np.ones((2, len(lengths))))

    def transitions(self) -> Floats:
        """The chances of a gain and of a loss, each classes × nodes."""
        flows = np.stack([self.share, 1 - self.share])[:, :, None] * self.factors[:, None]
        both = flows.sum(axis=0)
        chances = flows / both * -np.expm1(-both * self.rate[:, None] * self.lengths)
        return np.clip(chances, RAREST, 1 - RAREST)

    def chains(self) -> list[Chain]:
        return list(map(Chain, *self.transitions(), self.share))


def _classes(
    observed: Observed, rates: Rates, counts: Floats, blank: Ints
) -> tuple[Floats, Floats]:
    """Each pattern's chance of being in each class; and the odds that a character goes unseen."""
    of_seen, of_unseen = np.split(log_likelihoods(observed, rates.chains()), [len(counts)])
    chance_seen = -np.expm1(of_unseen)
    logs = of_seen - np.log(chance_seen)[blank]
    likelihoods = np.exp(logs - logs.max(axis=1, keepdims=True))
    weights = np.ones(len(rates.rate))
    for _ in range(100):  # EM
        each = counts / np.einsum("pk,k->p", likelihoods, weights)
        weights = weights * np.einsum("p,pk->k", each, likelihoods) + _PRIOR_CHARACTERS
    joint = likelihoods * weights
    return joint / joint.sum(axis=1, keepdims=True), 1 / chance_seen - 1


def _with_fitted_branches(observed: Observed, rates: Rates, weights: Floats) -> Rates:
    """Scale each branch until the model expects as many events there as it has just inferred."""
    parents = observed.topology.parents
    present, gains = np.zeros((len(rates.rate), len(parents))), np.zeros(len(parents))
    for sums in posteriors(observed, rates.chains(), weights):
        present += sums.present_by_class
        gains += sums.posterior.gain.sum(axis=1)
    at_risk = np.stack([weights.sum(axis=0)[:, None] - present[:, parents], present[:, parents]])
    events = np.stack([gains, gains + (present[:, parents] - present).sum(axis=0)])
    events[:, 0] = 0
    for _ in range(10):
        expected = (at_risk * rates.transitions()).sum(axis=1)
        factors = (events + PRIOR_EVENTS) / (expected / rates.factors + PRIOR_EVENTS)
        rates = replace(rates, factors=factors)
    return rates
