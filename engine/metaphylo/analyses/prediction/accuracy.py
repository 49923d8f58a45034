"""How well a model does on clades that it never saw, beside two guesses that read no genes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from metaphylo.analyses.prediction.clades import nearest_values
from metaphylo.model.arrays import Floats, Ints
from metaphylo.trees.tree import Tree

POOR = {True: 0.7, False: 0.25}
"""A balanced accuracy, and a share of variance, below which single predictions mean little."""
MARGIN = 0.02
"""A smaller lead is within the luck of the folds."""


@dataclass(frozen=True)
class Accuracy:
    is_class: bool
    clades: int
    model: float
    constant: float
    relative: float

    @property
    def measure(self) -> str:
        return "balanced accuracy" if self.is_class else "R²"

    @property
    def _constant_title(self) -> str:
        return "the commonest class" if self.is_class else "the mean"

    def table(self) -> pd.DataFrame:
        ways = pd.Index(["the model", self._constant_title, "the nearest relative"], name="guess")
        column = "balanced_accuracy" if self.is_class else "r_squared"
        return pd.DataFrame({column: [self.model, self.constant, self.relative]}, ways).round(3)

    @property
    def sentence(self) -> str:
        return (
            f"On clades that it never saw, the model's {self.measure} is {self.model:.2f}. "
            f"Guessing {self._constant_title} gives {self.constant:.2f}, and guessing the nearest "
            f"relative's value {self.relative:.2f}."
        )

    @property
    def caveat(self) -> str:
        beats = [self.model > each + MARGIN for each in (self.constant, self.relative)]
        if not any(beats):
            return (
                f"The model beats neither {self._constant_title} nor the nearest relative: this "
                "trait is poorly predictable from these genes. Do not use the predictions."
            )
        if self.model < POOR[self.is_class]:
            return "This trait is poorly predictable from these genes: trust no single prediction."
        return "The nearest relative predicts this trait as well as the genes do." * (not beats[1])


def accuracy(
    tree: Tree, values: Floats, guesses: Floats, folds: Ints, clades: int, is_class: bool
) -> Accuracy:
    constant, relative = np.empty((2, len(values)))
    for fold in np.unique(folds):
        held = folds == fold
        constant[held], relative[held] = (
            values[~held].mean(),
            nearest_values(tree, values, ~held)[held],
        )

    def scored(guessed: Floats) -> float:
        if not is_class:
            return float(1 - np.square(guessed - values).sum() / np.square(constant - values).sum())
        called = np.sign(guessed - 0.5) / 2 + 0.5  # a tie is half right
        return float((called[values == 1].mean() + 1 - called[values == 0].mean()) / 2)

    # One class for all is right for all of that class and none of the other.
    return Accuracy(is_class, clades, scored(guesses), 0.5 * is_class, scored(relative))
