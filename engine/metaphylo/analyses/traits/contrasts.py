"""Felsenstein's independent contrasts (Am Nat 125:1, 1985), under Pagel's λ.

Least squares on the contrasts is generalised least squares on the tree, at a cost that is linear
in the tips.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from metaphylo.accelerate import kernel
from metaphylo.model.arrays import Floats, Ints
from metaphylo.trees.tree import Tree

# Never 1: two tips with no branch between them must be free to differ.
LAMBDAS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.94, 0.97, 0.99, 0.999)


class Branches(NamedTuple):
    """A tree as arrays in preorder, scaled so that its tips lie 1 from the root on average."""

    parents: Ints
    lengths: Floats
    tips: Ints
    """Their nodes. Tables have their rows in this order."""

    @classmethod
    def of(cls, tree: Tree) -> "Branches":
        lengths = np.array(tree.lengths)
        depth = lengths @ [stop - start for start, stop in tree.spans] / len(tree.tips)
        return cls(np.array(tree.parents), lengths / depth, np.array(tree.tip_nodes))

    def under(self, pagel: float) -> "Branches":
        """Descent explains the share ``pagel`` of the variance. The rest is each tip's own."""
        lengths = self.lengths * pagel
        lengths[self.tips] += 1 - pagel
        return self._replace(lengths=lengths)


class Regression(NamedTuple):
    """Least squares on a tree, with covariates."""

    branches: Branches
    basis: Floats
    """Orthonormal columns that span the covariates' contrasts."""

    @classmethod
    def of(cls, branches: Branches, covariates: Floats) -> "Regression":
        return cls(branches, np.linalg.qr(contrasts(branches, covariates)[0])[0])

    def residuals(self, values: NDArray[np.floating]) -> Floats:
        """The contrasts of each column, less what the covariates explain."""
        left = contrasts(self.branches, values)[0]
        if self.basis.size:
            left -= self.basis @ (self.basis.T @ left)
        return left


def fitted_effects(branches: Branches, values: Floats, covariates: Floats) -> tuple[Floats, float]:
    """The covariates' part of each tip's value, and the spread of the remaining contrasts."""
    whitened = contrasts(branches, np.column_stack([covariates, values]))[0]
    slopes = np.linalg.lstsq(whitened[:, :-1], whitened[:, -1])[0]
    left = whitened[:, -1] - whitened[:, :-1] @ slopes
    return covariates @ slopes, float(np.sqrt(np.mean(left**2)))


def fitted_lambda(branches: Branches, values: Floats, covariates: Floats) -> float:
    """The λ of highest restricted likelihood."""

    def deviance(pagel: float) -> float:
        whitened, log_variances = contrasts(
            branches.under(pagel), np.column_stack([covariates, values])
        )
        diagonal = np.abs(np.linalg.qr(whitened).R.diagonal()) + 1e-12
        freedom = len(whitened) - covariates.shape[1]
        return float(log_variances + 2 * np.log(diagonal) @ [*[1] * covariates.shape[1], freedom])

    return min(LAMBDAS, key=deviance)


def contrasts(branches: Branches, values: NDArray[np.floating]) -> tuple[Floats, float]:
    """One row fewer than ``values``, and the sum of the logarithms of the rows' variances."""
    return _contrasts(branches, np.array(values, dtype=np.float64, order="C"))


@kernel
def _contrasts(branches: Branches, means: Floats) -> tuple[Floats, float]:
    """A node's mean overwrites the row of one of its tips. Children join their parent in turn."""
    parents, lengths, tips = branches
    row = np.full(len(parents), -1)
    row[tips] = np.arange(len(tips))
    variance = np.zeros(len(parents))
    found = np.empty((len(tips) - 1, means.shape[1]))
    count, log_variances = 0, 0.0
    for node in range(len(parents) - 1, 0, -1):
        parent, own = parents[node], variance[node] + lengths[node]
        if row[parent] < 0:
            row[parent], variance[parent] = row[node], own
            continue
        total = variance[parent] + own
        weight, scale = variance[parent] / total, total**-0.5
        kept, joining, contrast = means[row[parent]], means[row[node]], found[count]
        for column in range(len(contrast)):
            difference = joining[column] - kept[column]
            contrast[column] = difference * scale
            kept[column] += difference * weight
        variance[parent] = own * weight
        log_variances += np.log(total)
        count += 1
    return found, log_variances
