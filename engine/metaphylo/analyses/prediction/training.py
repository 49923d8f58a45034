"""Nested cross-validation by clades: no choice is made on the organisms that it is scored on."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from metaphylo import jobs
from metaphylo.analyses.modules.formulas import Shares
from metaphylo.analyses.prediction import models
from metaphylo.analyses.prediction.models import Line
from metaphylo.model.arrays import Floats, Ints


class Examples(NamedTuple):
    characters: Shares
    trait: Floats
    folds: Ints
    is_class: bool


class Trained(NamedTuple):
    model: Line
    """Of all examples. It gives log odds, or the number."""
    unseen: Floats
    """The same for each example, from a model that was chosen and fitted without its fold."""


def trained(examples: Examples) -> Trained:
    folds = np.unique(examples.folds).tolist()
    # A model without two folds serves the inner loop of both.
    left_out = [(), *((fold,) for fold in folds), *combinations(folds, 2)]
    fits = jobs.run(_fitted_without, examples, left_out, "Training", on_cluster=True)
    lines = dict(zip(left_out, fits, strict=True))

    def best(outer: tuple[int, ...]) -> Line:
        scores = np.zeros((len(models.PENALTIES), len(examples.trait)))
        for fold in set(folds) - set(outer):
            rows = examples.folds == fold
            own = examples.characters[rows]
            scores[:, rows] = [line(own) for line in lines[tuple(sorted((*outer, fold)))]]
        inner = ~np.isin(examples.folds, outer)
        return _combined(lines[outer], scores[:, inner], examples.trait[inner], examples.is_class)

    unseen = np.empty(len(examples.trait))
    for fold in folds:
        unseen[examples.folds == fold] = best((fold,))(examples.characters[examples.folds == fold])
    return Trained(best(()), unseen)


def _fitted_without(examples: Examples, folds: tuple[int, ...]) -> list[Line]:
    rows = ~np.isin(examples.folds, folds)
    return models.fitted(examples.characters[rows], examples.trait[rows], examples.is_class)


def _combined(lines: list[Line], scores: Floats, trait: Floats, is_class: bool) -> Line:
    """Each model on the scale that its scores of unseen clades call for; then their mean.

    Those that fit worse than the best by more than its standard error take no part.
    """
    scales = [models.scale(own, trait, is_class) for own in scores]
    pairs = zip(scales, scores, strict=True)
    losses = np.array([models.losses(scale(own), trait, is_class) for scale, own in pairs])
    excess = losses - losses[losses.mean(axis=1).argmin()]
    kept = np.flatnonzero(excess.mean(axis=1) <= excess.std(axis=1) / np.sqrt(len(trait)))
    weights = np.mean([lines[n].weights * np.float32(scales[n].weights) for n in kept], axis=0)
    return Line(weights, float(np.mean([scales[n](lines[n].intercept) for n in kept])))
