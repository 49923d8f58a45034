"""Fitting the branches' factors, the tips' noise and the classes' weights, to convergence.

The likelihood is conditional on a character being seen in some organism, since no other can be in
the data. L-BFGS climbs it, with exact gradients, in coordinates scaled by their curvature.

Most of a pattern's classes are too unlikely to matter, and many others are alike. So a climb keeps
the likely ones and a weighted sample of the rest. Then the classes are weighed anew, and the next
climb gets a larger sample. The fit has converged when a new sample finds little left to climb.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import OptimizeResult, minimize
from scipy.special import softmax

from metaphylo.analyses.ancestors.parameters import CHAINS, CLASSES, UNANNOTATED, Parameters
from metaphylo.analyses.ancestors.passes import Observed, Pairs, Pass
from metaphylo.analyses.ancestors.priors import Noise, Slope, Space
from metaphylo.jobs import linear_algebra
from metaphylo.model.arrays import Bools, Floats, Ints

MOST_ROUNDS = 600
"""A round is one evaluation of the likelihood and its gradient."""
STRICT, LOOSE = (0.02, 0.0025), (0.05, 0.01)
"""How steep the ground may be at the start of the last climb, and at its end: the root mean square
of the gradient, in standard errors of the coordinates."""
_MANY_NODES = 1000
"""From this size `LOOSE` serves, since no one branch holds much of the events."""
_FIRST_CLIMB = 8
_FIRST_DRAWS = 1.01
"""Of classes, for each character. Above 1, so that rounding leaves none without a class."""
_SPARE_CELLS, _NODES_FOR_A_PAIR = 1 << 21, 100
"""This much work costs next to nothing, and is spread over all classes alike. So a tiny tree, whose
patterns say too little for a sample to hold, gets every class."""
_EM_STEPS = 20
_HOPELESS = 1e-6
_GOLDEN = (5**0.5 - 1) / 2


@dataclass(frozen=True, eq=False)
class Sample:
    observed: Observed
    """The data's distinct patterns, and after them those in which no organism shows anything."""
    counts: Floats
    """Of each pattern of the data."""
    blank: Ints
    """For each observed pattern, the row of its all-absent twin."""


class Fit(NamedTuple):
    parameters: Parameters
    classes: Floats
    """Each pattern's chance of being in each class."""
    rounds: int
    converged: bool


def fit(sample: Sample, lengths: Floats, noise: Noise, least_rounds: int = 0) -> Fit:
    """``least_rounds`` makes it go on after it has converged, to check that it has."""
    space = Space.of(sample.observed.topology, lengths, noise, sample.counts.sum())
    near, level = STRICT if len(lengths) < _MANY_NODES else LOOSE
    point, rounds, converged = space.start(), 0, False
    logs = _log_likelihoods(sample, space, point, _coarse(len(sample.counts)), rounds)
    point = _with_best_weights(sample, space, point, logs)
    classes, draws = _classes(space, point, logs), _FIRST_DRAWS * sample.counts
    spare = _SPARE_CELLS / classes.size / (len(lengths) + _NODES_FOR_A_PAIR)
    while rounds < MOST_ROUNDS and not (converged and rounds >= least_rounds):
        climb = _Climb(sample, space, *_drawn(classes * draws + spare), point, rounds)
        was_near, is_first = climb.steepness < near, not rounds
        # Early climbs are short, because they soon leave their sample behind.
        steps = min(max(_FIRST_CLIMB, 2 * rounds), MOST_ROUNDS - rounds)
        point = climb.run(steps, 0 if converged else max(level, climb.steepness / 10))
        rounds, converged = climb.rounds, converged or (was_near and climb.steepness < level)
        logs = _weighed_anew(sample, space, point, None if is_first else classes, rounds)
        if is_first:
            point = _with_best_weights(sample, space, point, logs)
        classes, draws = _classes(space, point, logs), np.minimum(4 * draws, 1 / _HOPELESS)
    return Fit(space.parameters(point), classes.T, rounds, converged)


def _coarse(patterns: int) -> Bools:
    """Every other rate and chance of a miss is enough for the first climb."""
    chosen = np.zeros((CHAINS, len(UNANNOTATED), patterns), bool)
    chosen[::2, ::2] = True
    return chosen.reshape(CLASSES, patterns)


def _with_blanks(sample: Sample, chosen: Bools) -> tuple[Pairs, Ints, Ints]:
    """The chosen classes × patterns with their all-absent twins, and where each of both is."""
    classes, patterns = np.nonzero(chosen)
    both = np.zeros((len(chosen), len(sample.observed.patterns.words)), bool)
    twins = classes, sample.blank[patterns]
    both[classes, patterns] = both[twins] = True
    place = both.cumsum().reshape(both.shape) - 1
    return Pairs.of(*np.nonzero(both)), place[classes, patterns], place[twins]


def _chance_seen(one_pass: Pass, patterns: Ints, log_unseen: Floats) -> Floats:
    """To stay unseen, a character must also be foreign in no genome."""
    strays = one_pass.observed.patterns.frequency[patterns] * one_pass.parameters.foreign.sum()
    return np.maximum(-np.expm1(log_unseen - strays), 1e-6)


def _label(rounds: int) -> str:
    return f"Fitting gains and losses, round {rounds + 1}"


def _log_likelihoods(
    sample: Sample, space: Space, point: Floats, chosen: Bools, rounds: int
) -> Floats:
    """Of the chosen classes × patterns. The others count as impossible."""
    pairs, own, twins = _with_blanks(sample, chosen)
    one_pass = Pass(sample.observed, space.parameters(point), _label(rounds))
    found, logs = one_pass.log_likelihoods(pairs), np.full(chosen.shape, -np.inf)
    logs[chosen] = found[own] - np.log(_chance_seen(one_pass, pairs.patterns[own], found[twins]))
    return logs


def _weighed_anew(
    sample: Sample, space: Space, point: Floats, before: Floats | None, rounds: int
) -> Floats:
    """Log-likelihoods, without the classes that were hopeless, unless the pattern has moved."""
    chosen = np.ones((CLASSES, len(sample.counts)), bool)
    if before is None:
        return _log_likelihoods(sample, space, point, chosen, rounds)
    logs = _log_likelihoods(sample, space, point, before > _HOPELESS, rounds)
    has_moved = np.minimum(before, _classes(space, point, logs)).sum(axis=0) < 0.5
    if (chosen := has_moved & (before <= _HOPELESS)).any():
        logs = np.maximum(logs, _log_likelihoods(sample, space, point, chosen, rounds))
    return logs


def _classes(space: Space, point: Floats, logs: Floats) -> Floats:
    return np.asarray(softmax(logs + space.log_weights(point)[:, None], axis=0))


def _with_best_weights(sample: Sample, space: Space, point: Floats, logs: Floats) -> Floats:
    likelihoods = softmax(logs, axis=0)
    for _ in range(_EM_STEPS):
        weights = np.exp(space.log_weights(point))
        each = sample.counts / np.einsum("k,kp->p", weights, likelihoods)
        point = space.with_weights(point, weights * np.einsum("kp,p->k", likelihoods, each))
    return point


def _drawn(expected: Floats) -> tuple[Bools, Floats]:
    """A systematic sample of each pattern's classes, and each one's chance of being drawn."""
    chances = np.minimum(expected, 1)
    offsets = np.arange(chances.shape[1]) * _GOLDEN % 1
    chosen = np.diff(np.floor(chances.cumsum(axis=0) + offsets), axis=0, prepend=0) > 0
    return chosen, chances[chosen]


class _Climb:
    """Up the posterior, with each drawn class standing in for those that were not drawn."""

    def __init__(
        self,
        sample: Sample,
        space: Space,
        chosen: Bools,
        chances: Floats,
        start: Floats,
        rounds: int,
    ) -> None:
        self.sample, self.space, self.start, self.rounds = sample, space, start, rounds
        self.pairs, self.own, self.twins = _with_blanks(sample, chosen)
        self.log_chances = np.log(chances)
        self.last = self._slope(start)

    @property
    def steepness(self) -> float:
        return float(np.sqrt(np.mean(self.last.gradient**2 / self.last.curvature)))

    def run(self, steps: int, level: float) -> Floats:
        """Where it ends: on ground as level as this, or after so many steps."""
        first, scale = self.last, self.last.curvature**-0.5
        if self.steepness < level:
            return self.start

        def descent(step: Floats) -> tuple[float, Floats]:
            self.last = self._slope(self.start + step * scale) if step.any() else first
            return first.height - self.last.height, -self.last.gradient * scale

        def stop_if_level(intermediate_result: OptimizeResult) -> None:
            if self.steepness < level:
                raise StopIteration

        options = {"maxfun": steps, "maxcor": 20, "maxls": 6, "ftol": 0, "gtol": 0}
        with linear_algebra.on_one_thread():
            found = minimize(
                descent, 0 * scale, (), "L-BFGS-B", True, callback=stop_if_level, options=options
            )
        return np.asarray(self.start + found.x * scale)

    def _slope(self, point: Floats) -> Slope:
        counts, pairs = self.sample.counts, self.pairs
        classes, patterns = pairs.classes[self.own], pairs.patterns[self.own]
        one_pass = Pass(self.sample.observed, self.space.parameters(point), _label(self.rounds))
        self.rounds += 1
        found, log_weights = one_pass.log_likelihoods(pairs), self.space.log_weights(point)
        seen = _chance_seen(one_pass, patterns, found[self.twins])
        logs = found[self.own] - np.log(seen) + log_weights[classes] - self.log_chances
        peaks = np.full(len(counts), -np.inf)
        np.maximum.at(peaks, patterns, logs)  # several times faster than logaddexp.at
        relative = np.exp(logs - peaks[patterns])
        totals = np.bincount(patterns, relative, len(counts))
        characters = relative * (counts / totals)[patterns]
        # For each character that is seen, so many more of its class are expected to be unseen.
        unseen = characters * (1 / seen - 1)
        weights = np.bincount(self.twins, unseen, len(found)).astype(float)
        weights[self.own] = characters
        slopes, exposed = one_pass.slopes(pairs, weights), self.sample.observed.patterns.frequency
        slopes[0, 3, self.space.tips] -= (
            unseen * exposed[patterns]
        ).sum() * one_pass.parameters.foreign
        sizes = np.bincount(classes, characters, len(log_weights)).astype(float)
        height = float(((peaks + np.log(totals)) * counts).sum())
        return self.space.with_prior(point, height, slopes, sizes)
