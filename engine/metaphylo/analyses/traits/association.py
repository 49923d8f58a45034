"""The test: their strength ranks the characters, and simulated traits give p and q.

Traits that are tied to no character are simulated in two ways, and the less favourable one counts:
by drift, and by a Markov chain (two classes) or with shifts (a number). Time and memory are linear
in the tips.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from metaphylo import jobs
from metaphylo.analyses.traits import brownian, markov, shifts
from metaphylo.analyses.traits.contrasts import Branches, Regression, fitted_lambda
from metaphylo.analyses.traits.significance import Tally, p_and_q
from metaphylo.analyses.traits.strength import (
    CLASSES,
    NUMBER,
    Singles,
    Traits,
    Weighting,
    strengths,
)
from metaphylo.model.arrays import Floats

SIMULATIONS = 1999
_CHARACTERS_IN_TILE, _CELLS_IN_TILE = 256, 1 << 21
_SIMULATIONS_IN_TILE = 25, 250
_NEGLIGIBLE = 1e-6
Simulator = Callable[[int, np.random.Generator], Floats]
"""Gives a column for each of so many traits."""


class Association(NamedTuple):
    """One value for each character."""

    strength: Floats
    effect: Floats
    """The slope of the trait on the character."""
    error: Floats
    """The slope's standard error: its spread over the simulated traits."""
    p: Floats
    q: Floats


class _Test(NamedTuple):
    """Traits are held as the residuals of their contrasts."""

    regression: Regression
    trait: Floats
    scores: Traits
    simulated: Traits
    """Models × simulations × contrasts."""
    weighting: Weighting


def associate(
    branches: Branches,
    characters: Singles,
    trait: Floats,
    covariates: Floats,
    seed: int,
    simulations: int,
) -> Association:
    """All tables have a row for each tip. A trait of two classes is 0 or 1."""
    is_number = weighting_for(trait) is NUMBER
    scores = normal_scores(trait) if is_number else trait
    regression = regression_for(branches, scores, covariates)
    trait_left, scores_left = regression.residuals(np.column_stack([trait, scores])).T
    scores_left = scores_left * _inverse(np.linalg.norm(scores_left))

    def on_contrasts(simulator: Simulator) -> Simulator:
        return lambda count, generator: regression.residuals(simulator(count, generator))

    simulators = (
        on_contrasts(brownian.simulator(branches, scores, covariates)),
        partial(shifts.simulated, scores_left)
        if is_number
        else on_contrasts(markov.simulator(branches, scores, covariates)),
    )
    simulated = Traits.of(_simulated(simulators, simulations, len(scores_left), seed))
    real = Traits.of(scores_left[None].astype(np.float32))
    test = _Test(regression, trait_left, real, simulated, weighting_for(trait))
    cuts = range(_CHARACTERS_IN_TILE, characters.shape[1], _CHARACTERS_IN_TILE)
    results = jobs.run(_tested, test, np.hsplit(characters, cuts), "Testing", on_cluster=True)
    columns, tallies = zip(*results, strict=True)
    strength, effect, error = np.hstack(columns)
    by_model = [p_and_q(strength, Tally.united(each)) for each in zip(*tallies, strict=True)]
    p, q = np.max(by_model, axis=0)
    # What stands with no false finding beside it also stands among a few.
    return Association(strength, effect, error, p, np.minimum(q, p))


def weighting_for(trait: Floats) -> Weighting:
    return NUMBER if len(np.unique(trait)) > 2 else CLASSES


def regression_for(branches: Branches, scores: Floats, covariates: Floats) -> Regression:
    pagel = min(fitted_lambda(branches, scores, covariates), weighting_for(scores).highest_lambda)
    return Regression.of(branches.under(pagel), covariates)


def normal_scores(values: Floats) -> Floats:
    """Ranks as quantiles of the normal distribution, so that no outlier decides a result."""
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray(ndtri((np.cumsum(counts) - counts / 2) / len(values))[level])


def _simulated(simulators: Sequence[Simulator], count: int, contrasts: int, seed: int) -> Singles:
    def draw(_: None, tile: tuple[int, range]) -> Floats:
        model, rows = tile
        traits = simulators[model](len(rows), np.random.default_rng([seed, model, rows.start]))
        return np.asarray(traits * _inverse(_norms(traits))).T

    fewest, most = _SIMULATIONS_IN_TILE
    spans = jobs.spans(count, min(max(_CELLS_IN_TILE // contrasts, fewest), most))
    tiles = [(model, rows) for model in range(len(simulators)) for rows in spans]
    simulated = np.empty((len(simulators), count, contrasts), np.float32)
    for (model, rows), drawn in zip(tiles, jobs.run(draw, None, tiles, "Simulating"), strict=True):
        simulated[model, rows.start : rows.stop] = drawn
    return simulated


def _tested(test: _Test, columns: Singles) -> tuple[Floats, list[Tally]]:
    """These characters' strengths, effects and errors, and their tally under each model."""
    left = test.regression.residuals(columns)
    inverse = _inverse(_norms(left))
    left *= inverse
    characters = left.astype(np.float32)
    strength = strengths(test.scores, characters, test.weighting)[0][0]
    by_chance, correlations = strengths(test.simulated, characters, test.weighting)
    spread = np.sqrt(np.square(correlations).mean(axis=1).max(axis=0))
    effect, error = test.trait @ left * inverse, spread * np.linalg.norm(test.trait) * inverse
    # The last digits of single precision must not order equal strengths.
    return np.array([strength.round(6), effect, error]), [*map(Tally.of, by_chance)]


def _norms(columns: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("ij,ij->j", columns, columns)))


def _inverse(norms: Floats | np.floating) -> Floats:
    """0 for a column that the covariates explain in full."""
    return np.asarray(1 / np.where(norms > _NEGLIGIBLE, norms, np.inf))
