"""A trait that follows a hidden, drifting quantity, and is tied to no character.

The real values are dealt out to the tips in the order of a Brownian motion on the tree, plus each
tip's own noise and the covariates' part. For two classes that is the threshold model.
"""

import numpy as np
from numpy.typing import NDArray

from metaphylo.analyses.traits.contrasts import LAMBDAS, Branches, contrasts, residuals
from metaphylo.model.arrays import Floats

_PILOT_DRAWS = 50


def simulated(
    branches: Branches,
    trait: Floats,
    covariates: Floats,
    count: int,
    generator: np.random.Generator,
) -> Floats:
    """Tips × ``count`` traits, with so much noise that relatives differ as the real ones do."""
    close = branches.under(0.99)

    def roughness(values: Floats) -> float:
        return float(np.log((residuals(close, values, covariates) ** 2).sum(axis=0) + 1e-9).mean())

    real = roughness(trait[:, None])
    pilot = generator.standard_normal((len(branches.parents), _PILOT_DRAWS), np.float32)
    pagel = min(
        LAMBDAS,
        key=lambda each: abs(
            roughness(_rank_matched(branches.under(each), trait, covariates, pilot)) - real
        ),
    )
    steps = generator.standard_normal((len(branches.parents), count), np.float32)
    return _rank_matched(branches.under(pagel), trait, covariates, steps)


def _rank_matched(
    branches: Branches, trait: Floats, covariates: Floats, steps: NDArray[np.float32]
) -> Floats:
    whitened = contrasts(branches, np.column_stack([covariates, trait]))[0]
    slopes = np.linalg.lstsq(whitened[:, :-1], whitened[:, -1])[0]
    spread = np.sqrt(np.mean((whitened[:, -1] - whitened[:, :-1] @ slopes) ** 2))
    walks = steps * (spread * np.sqrt(branches.lengths)[:, None]).astype(np.float32)
    for node, parent in enumerate(branches.parents.tolist()[1:], 1):
        walks[node] += walks[parent]
    order = np.argsort(walks[branches.tips] + (covariates @ slopes)[:, None], axis=0)
    dealt = np.empty(order.shape)
    np.put_along_axis(dealt, order, np.sort(trait)[:, None], axis=0)
    return dealt
