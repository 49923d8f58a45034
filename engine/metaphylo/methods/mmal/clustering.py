"""Step 4: modules, as the clusters of affinity propagation (Frey and Dueck, 2007).

The labels are those of scikit-learn's `AffinityPropagation`, which takes longer to import than
this takes to run. Ties are broken by noise in the last bit, so the order of every floating-point
operation here is part of the result.
"""

import sys
from functools import lru_cache

import numpy as np

from metaphylo.accelerate import borrowing_kernel, kernel
from metaphylo.model.arrays import Bools, Floats, Ints

DAMPING = 0.9
MAX_ITERATIONS = 1000
STABLE_ITERATIONS = 15


def cluster(affinity: Floats, seed: int) -> Ints:
    """Each node's module, numbered by exemplar. Without convergence there is one module."""
    size = len(affinity)
    one_module = np.zeros(size, dtype=np.int64)
    if size == 1:
        return one_module
    ranked = np.sort(affinity, axis=None)
    preference = (ranked[len(ranked) // 2] + ranked[(len(ranked) - 1) // 2]) / 2  # the median
    noisy = affinity.copy()
    noisy.flat[:: size + 1] = affinity[0, 1]
    if (noisy == affinity[0, 1]).all():
        return np.arange(size) if preference > affinity[0, 1] else one_module

    noisy.flat[:: size + 1] = preference
    noise = _noise(seed, (size * size).bit_length())[: size * size].reshape(size, size)
    noisy += (sys.float_info.epsilon * noisy + sys.float_info.min * 100) * noise
    is_exemplar = np.zeros(size, dtype=bool)
    if not _propagate(noisy, is_exemplar) or len(exemplars := is_exemplar.nonzero()[0]) == 1:
        return one_module

    modules = _nearest(noisy, exemplars)
    # Each cluster's most central member takes over as its exemplar.
    centrality = np.where(modules[:, None] == modules, noisy, 0).sum(axis=0)
    is_member = modules == np.arange(len(exemplars))[:, None]
    exemplars = np.where(is_member, centrality, -np.inf).argmax(axis=1)
    return np.searchsorted(np.sort(exemplars), exemplars[_nearest(noisy, exemplars)])


@lru_cache(maxsize=32)
def _noise(seed: int, log_count: int) -> Floats:
    """The start of a seed's stream, which all pathways of about one size share."""
    return np.random.RandomState(seed % 2**32).standard_normal(1 << log_count)


def _nearest(affinity: Floats, exemplars: Ints) -> Ints:
    nearest = affinity[:, exemplars].argmax(axis=1)
    nearest[exemplars] = np.arange(len(exemplars))
    return nearest


@kernel
def _propagate(affinity: Floats, is_exemplar: Bools) -> bool:
    """Pass messages until the exemplars have settled; say whether they did."""
    size = len(affinity)
    responsibility, availability = np.zeros((size, size)), np.zeros((size, size))
    support = np.zeros(size)
    stable = 0
    for iteration in range(MAX_ITERATIONS):
        _update_responsibility(affinity, availability, responsibility, support)
        _update_availability(responsibility, support, availability)
        stable += 1
        exemplars = 0
        for k in range(size):
            chosen = availability[k, k] + responsibility[k, k] > 0
            if chosen != is_exemplar[k]:
                is_exemplar[k] = chosen
                stable = 1
            exemplars += chosen
        if iteration >= STABLE_ITERATIONS and stable >= STABLE_ITERATIONS and exemplars > 0:
            return True
    return False


@borrowing_kernel
def _update_responsibility(
    affinity: Floats, availability: Floats, responsibility: Floats, support: Floats
) -> None:
    """r(i, k) ← s(i, k) − max over k' ≠ k of (a(i, k') + s(i, k')).

    Leaves in ``support[k]`` the sum of r(k, k) and of all other positive r(i, k).
    """
    size = len(affinity)
    for k in range(size):
        support[k] = 0.0
    for i in range(size):
        best, first, second = 0, -np.inf, -np.inf
        for k in range(size):
            offer = availability[i, k] + affinity[i, k]
            if offer > second:
                if offer > first:
                    best, first, second = k, offer, first
                else:
                    second = offer
        # Whole rows first, so that the loops run as vectors; then the entries that differ.
        of_best = _damped(responsibility[i, best], affinity[i, best] - second)
        for k in range(size):
            responsibility[i, k] = _damped(responsibility[i, k], affinity[i, k] - first)
        responsibility[i, best] = of_best
        own = support[i] + responsibility[i, i]
        for k in range(size):
            support[k] += max(responsibility[i, k], 0.0)
        support[i] = own


@borrowing_kernel
def _update_availability(responsibility: Floats, support: Floats, availability: Floats) -> None:
    """a(i, k) ← the support for k from all but i, and at most 0 unless i is k."""
    size = len(support)
    for i in range(size):
        own = _damped(availability[i, i], support[i] - responsibility[i, i])
        for k in range(size):
            from_others = support[k] - max(responsibility[i, k], 0.0)
            availability[i, k] = _damped(availability[i, k], min(from_others, 0.0))
        availability[i, i] = own


@borrowing_kernel
def _damped(old: float, new: float) -> float:
    return old * DAMPING + new * (1 - DAMPING)
