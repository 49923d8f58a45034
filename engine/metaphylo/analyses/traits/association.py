"""The test: least squares on the tree ranks the characters, and simulated traits give p.

A character's strength is its partial correlation with the trait in their contrasts, which orders
characters as the t statistic does. Its p is the share of simulated traits whose strongest character
is at least as strong (Westfall and Young's max-T), so p allows for the number of characters.
Two classes are simulated under two models of evolution, and the larger p counts.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from metaphylo import jobs
from metaphylo.analyses.traits import brownian, markov
from metaphylo.analyses.traits.contrasts import Branches, fitted_lambda, residuals
from metaphylo.model.arrays import Floats

SIMULATIONS = 1999
# Genes are missed and traits misjudged. Nearer to 1, one error between sisters outweighs a clade.
HIGHEST_LAMBDA = 0.9
_TILE = 512


class Association(NamedTuple):
    """One value for each character."""

    strength: Floats
    effect: Floats
    """The slope of the trait on the character."""
    p: Floats


class _Shared(NamedTuple):
    branches: Branches
    characters: Floats
    covariates: Floats
    scores: Floats
    trait: Floats
    simulated: Floats


def associate(
    branches: Branches,
    characters: Floats,
    trait: Floats,
    covariates: Floats,
    seed: int,
    simulations: int,
) -> Association:
    """All tables have a row for each tip. A trait of two classes is 0 or 1."""
    generator, two_classes = np.random.default_rng(seed), len(np.unique(trait)) == 2
    scores = trait if two_classes else normal_scores(trait)
    models = (brownian, markov) if two_classes else (brownian,)
    simulated = np.hstack(
        [model.simulated(branches, scores, covariates, simulations, generator) for model in models]
    )
    branches = branches.under(min(fitted_lambda(branches, scores, covariates), HIGHEST_LAMBDA))
    observed = residuals(branches, np.column_stack([scores, trait]), covariates)
    simulated = _unit(residuals(branches, simulated, covariates)).astype(np.float32)
    shared = _Shared(
        branches, characters, covariates, _unit(observed)[:, 0], observed[:, 1], simulated
    )
    tiles = jobs.spans(characters.shape[1], _TILE)
    strengths, effects, maxima = zip(*jobs.run(_tile, shared, tiles, "Testing"), strict=True)
    strength, strongest = np.concatenate(strengths), np.max(maxima, axis=0).reshape(len(models), -1)
    # The margin counts a simulated trait that equals the real one, in spite of single precision.
    weaker = np.min([np.searchsorted(np.sort(each), strength - 1e-5) for each in strongest], axis=0)
    p = (1 + simulations - weaker) / (1 + simulations)
    return Association(strength, np.concatenate(effects), p)


def normal_scores(values: Floats) -> Floats:
    """Ranks as quantiles of the normal distribution, so that no outlier decides a result."""
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray(ndtri((np.cumsum(counts) - counts / 2) / len(values))[level])


def _tile(shared: _Shared, columns: range) -> tuple[Floats, Floats, Floats]:
    """These characters' strengths and effects, and each simulated trait's greatest strength."""
    values = shared.characters[:, columns.start : columns.stop]
    left = residuals(shared.branches, values, shared.covariates)
    unit = _unit(left)
    effect = shared.trait @ unit / np.maximum(np.linalg.norm(left, axis=0), 1e-6)
    greatest = np.abs(unit.T.astype(np.float32) @ shared.simulated).max(axis=0)
    return np.abs(shared.scores @ unit).round(9), effect, greatest


def _unit(columns: Floats) -> Floats:
    """A column that the covariates explain in full becomes 0."""
    norms = np.linalg.norm(columns, axis=0)
    return np.asarray(columns / np.where(norms > 1e-6, norms, np.inf))
