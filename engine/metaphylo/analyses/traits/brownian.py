"""A trait that follows a hidden, drifting quantity, and is tied to no character.

The real values are dealt out to the tips in the order of a Brownian motion on the tree, plus each
tip's own noise and the covariates' part. For two classes that is the threshold model.
"""

from bisect import bisect_left
from collections.abc import Callable
from functools import cache

import numpy as np

from metaphylo.accelerate import kernel
from metaphylo.analyses.traits.contrasts import LAMBDAS, Branches, Regression, fitted_effects
from metaphylo.model.arrays import Floats

_PILOT_DRAWS = 50


def simulator(
    branches: Branches, trait: Floats, covariates: Floats
) -> Callable[[int, np.random.Generator], Floats]:
    """Its traits have so much noise that relatives differ as the real ones do."""
    close = Regression.of(branches.under(0.99), covariates)

    def roughness(values: Floats) -> float:
        return float(np.log((close.residuals(values) ** 2).sum(axis=0) + 1e-9).mean())

    def drawn(pagel: float, steps: Floats) -> Floats:
        under = branches.under(pagel)
        covariate_effect, spread = fitted_effects(under, trait, covariates)
        return _rank_matched(trait, _walks(under, steps) * spread + covariate_effect[:, None])

    @cache
    def too_smooth_by(pagel: float) -> float:
        return real - roughness(drawn(pagel, pilot))

    real = roughness(trait[:, None])
    pilot = _steps(branches, _PILOT_DRAWS, np.random.default_rng(0))
    place = bisect_left(LAMBDAS, 0.0, key=too_smooth_by)
    pagel = min(LAMBDAS[max(place - 1, 0) : place + 1], key=lambda each: abs(too_smooth_by(each)))
    return lambda count, generator: drawn(pagel, _steps(branches, count, generator))


def _steps(branches: Branches, count: int, generator: np.random.Generator) -> Floats:
    """Nodes × ``count`` standard normal steps."""
    return generator.standard_normal((len(branches.parents), count))


def _rank_matched(trait: Floats, hidden: Floats) -> Floats:
    """The trait's values, in the order of each column of ``hidden``."""
    order = np.argsort(np.ascontiguousarray(hidden.T))
    matched = np.empty(order.shape)
    np.put_along_axis(matched, order, np.sort(trait)[None], axis=1)
    return matched.T


@kernel
def _walks(branches: Branches, steps: Floats) -> Floats:
    """At each tip, the sum of the steps from the root, each times the root of its length."""
    sums = np.zeros_like(steps)
    for node in range(1, len(sums)):
        parent, scale = branches.parents[node], np.sqrt(branches.lengths[node])
        for column in range(sums.shape[1]):
            sums[node, column] = sums[parent, column] + steps[node, column] * scale
    return sums[branches.tips]
