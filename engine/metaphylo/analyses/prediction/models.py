"""Penalised linear models of a trait, and the scale that turns their scores into predictions."""

import threading
import warnings
from contextlib import nullcontext
from typing import Any, NamedTuple

import numpy as np

from metaphylo.analyses.modules.formulas import Shares
from metaphylo.model.arrays import Floats


class Penalty(NamedTuple):
    """Some traits follow from one gene, and others from hundreds, so several are tried."""

    is_sparse: bool
    weakness: float
    """scikit-learn's C."""
    most_characters: int
    """Only so many, those that go best with the trait among the training organisms."""


PENALTIES = (
    Penalty(False, 0.003, 10_000),
    Penalty(False, 0.05, 10_000),
    Penalty(True, 0.05, 300),
    Penalty(True, 0.2, 300),
    Penalty(True, 1.0, 300),
)
_liblinear = threading.Lock()
"""It has one random generator for the whole process, so fits in two threads change each other."""


class Line(NamedTuple):
    weights: Any
    intercept: float

    def __call__(self, values: Any) -> Floats:
        return np.dot(values, self.weights) + self.intercept


def fitted(characters: Shares, trait: Floats, is_class: bool) -> list[Line]:
    """One model for each of `PENALTIES`. A trait that does not vary gives flat ones."""
    from sklearn.exceptions import ConvergenceWarning

    if not np.ptp(trait):
        return [Line(np.zeros(characters.shape[1], np.float32), 0.0)] * len(PENALTIES)
    standard = ((trait - trait.mean()) / trait.std()).astype(np.float32)
    strength = np.abs(standard @ characters) / np.maximum(characters.std(axis=0), 1e-3)
    ranked, lines = np.argsort(-strength.round(2), kind="stable"), []
    for penalty in PENALTIES:
        columns, model = ranked[: penalty.most_characters], _model(penalty, is_class, len(trait))
        alone = _liblinear if is_class and penalty.is_sparse else nullcontext()
        # A model that is not quite fitted loses the comparison.
        with alone, warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(characters[:, columns], trait if is_class else standard)
        weights = np.zeros(characters.shape[1], np.float32)
        weights[columns] = np.ravel(model.coef_)
        line = Line(weights, float(np.ravel(model.intercept_)[0]))
        if not is_class:
            line = Line(weights * trait.std(), line.intercept * trait.std() + trait.mean())
        lines.append(line)
    return lines


def _model(penalty: Penalty, is_class: bool, organisms: int) -> Any:
    from sklearn import linear_model

    if is_class:
        return linear_model.LogisticRegression(
            C=penalty.weakness,
            l1_ratio=float(penalty.is_sparse),
            solver="liblinear" if penalty.is_sparse else "lbfgs",
            class_weight="balanced",
            intercept_scaling=10 if penalty.is_sparse else 1,
            tol=1e-3,
            random_state=0,
        )
    if penalty.is_sparse:
        return linear_model.Lasso(1 / (penalty.weakness * organisms), tol=1e-3)
    return linear_model.Ridge(2 / penalty.weakness)


def scale(scores: Floats, trait: Floats, is_class: bool) -> Line:
    """From scores of unseen clades to log odds, or to the number (Platt, 1999).

    A model is surer of its own organisms than of others, so its scores are no probabilities.
    """
    from sklearn.linear_model import LinearRegression, LogisticRegression

    if not np.ptp(trait):
        return Line(0.0, 10 * (2 * trait[0] - 1) if is_class else trait[0])
    spread = scores.std() or 1.0
    model = LogisticRegression(C=3.0) if is_class else LinearRegression()
    model.fit(scores[:, None] / spread, trait)
    if (slope := np.ravel(model.coef_)[0]) > 0:
        return Line(slope / spread, float(np.ravel(model.intercept_)[0]))
    mean = trait.mean()  # worse than nothing, which is no reason to turn it round
    return Line(0.0, np.log(mean / (1 - mean)) if is_class else mean)


def losses(scaled: Floats, trait: Floats, is_class: bool) -> Floats:
    return np.logaddexp(0, (1 - 2 * trait) * scaled) if is_class else np.square(scaled - trait)
