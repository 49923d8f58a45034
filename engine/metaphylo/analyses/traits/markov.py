"""A trait of two classes that is gained and lost along the tree, and tied to no character.

It is a two-state Markov chain. Each tip's branch is longer by a fitted amount, for mistaken and
short-lived values. A history's chance is then multiplied by exp(effect) for each tip that has the
trait, where the effect is linear in the covariates: so a trait of drafts stays one of drafts.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from metaphylo.accelerate import kernel
from metaphylo.analyses.traits.contrasts import Branches
from metaphylo.model.arrays import Bools, Floats

_RATES = 0.1, 1.0, 10.0
"""Where the search may start."""
_STRONGEST_PULL = 10.0
_DRAWN_FOR_EACH_KEPT = 5


class Chain(NamedTuple):
    stationary: float
    """Of the time that the trait is present, in the long run."""
    redrawn: Floats
    """For each branch, the chance that the state is drawn anew on it."""
    weights: Floats
    """Tips × the two states."""


def simulator(
    branches: Branches, trait: Floats, covariates: Floats
) -> Callable[[int, np.random.Generator], Floats]:
    """Of many traits from the fitted chain, it gives those as common as the real one."""
    chain = fitted(branches, trait == 1, covariates)

    def simulated(count: int, generator: np.random.Generator) -> Floats:
        many = drawn(branches, chain, count * _DRAWN_FOR_EACH_KEPT, generator)
        nearest = np.argsort(np.abs(many.sum(axis=0) - trait.sum()), kind="stable")[:count]
        return many.take(nearest, axis=1).astype(np.float64)

    return simulated


def fitted(branches: Branches, has: Bools, covariates: Floats) -> Chain:
    """By maximum likelihood."""
    observed = np.column_stack([~has, has])
    design = np.column_stack([covariates, np.ones(len(has))]) if covariates.size else covariates

    def chain(point: Floats) -> Chain:
        times = np.exp(point[0]) * branches.lengths
        times[branches.tips] += point[1] ** 2 + 1e-6
        effect = np.tanh(design @ point[3:] / 2) * (1 - 1e-9)
        weights = np.column_stack([1 - effect, 1 + effect])
        return Chain(1 / (1 + np.exp(-point[2])), -np.expm1(-times), weights)

    def cost(point: Floats) -> float:
        free = chain(point)
        seen = free._replace(weights=free.weights * observed)
        return _pruning(branches, free)[1] - _pruning(branches, seen)[1]

    odds, pulls = np.log(has.mean() / (1 - has.mean())), design.shape[1]
    starts = [np.array([np.log(rate), 0.2, odds, *[0] * pulls]) for rate in _RATES]
    bounds = [(-6, 7), (0, 2), (-7, 7), *[(-_STRONGEST_PULL, _STRONGEST_PULL)] * pulls]
    best = minimize(cost, min(starts, key=cost), method="L-BFGS-B", bounds=bounds, tol=1e-6)
    # The last digits differ between machines, and must not change the draws.
    return chain(best.x.round(2))


def drawn(branches: Branches, chain: Chain, count: int, generator: np.random.Generator) -> Bools:
    """Tips × ``count`` traits."""
    below = _pruning(branches, chain)[0]
    anew = chain.redrawn[:, None].copy()
    anew[0] = 1
    # For each node and state of its parent, the chance of the trait.
    prior = anew * chain.stationary + (1 - anew) * [0, 1]
    posteriors = prior * below[:, 1:] / (prior * below[:, 1:] + (1 - prior) * below[:, :1])
    return _descended(branches, posteriors, generator.random((len(below), count), np.float32))


@kernel
def _descended(branches: Branches, posteriors: Floats, draws: NDArray[np.float32]) -> Bools:
    states = np.zeros(draws.shape, np.bool_)
    for node in range(len(states)):
        parent, (gained, kept) = max(branches.parents[node], 0), posteriors[node]
        for column in range(draws.shape[1]):
            states[node, column] = draws[node, column] < (
                kept if states[parent, column] else gained
            )
    return states[branches.tips]


@kernel
def _pruning(branches: Branches, chain: Chain) -> tuple[Floats, float]:
    """Each node's relative weight of all below it, by its state; and the log of the total."""
    below = np.ones((len(branches.parents), 2))
    for row, node in enumerate(branches.tips):
        below[node, 0], below[node, 1] = chain.weights[row, 0], chain.weights[row, 1]
    log_total = 0.0
    for node in range(len(below) - 1, 0, -1):
        parent, anew = branches.parents[node], chain.redrawn[node]
        mixed = anew * ((1 - chain.stationary) * below[node, 0] + chain.stationary * below[node, 1])
        without = below[parent, 0] * (mixed + (1 - anew) * below[node, 0])
        with_ = below[parent, 1] * (mixed + (1 - anew) * below[node, 1])
        below[parent, 0], below[parent, 1] = without / (without + with_), with_ / (without + with_)
        log_total += np.log(without + with_)
    return below, log_total + np.log(
        (1 - chain.stationary) * below[0, 0] + chain.stationary * below[0, 1]
    )
