"""Felsenstein's pruning for two states, and the pass back down, on a block of patterns at once.

Arrays are nodes × patterns, so that the innermost loops use the processor's vector units. An
inner node keeps only the odds of the data below it, "has" over "lacks"; the common factor goes
into the likelihood.
"""

from typing import NamedTuple

import numpy as np

from metaphylo.accelerate import kernel
from metaphylo.model.arrays import Floats, Ints

RAREST = 1e-12
"""The least chance of any transition. It bounds the odds, so that a double holds their product."""
_CHILDREN_AT_ONCE = 8
_HUGE = 1e100


class Topology(NamedTuple):
    parents: Ints
    """In preorder."""
    children: Ints
    starts: Ints
    """``children[starts[node] : starts[node + 1]]`` are a node's."""


class Evidence(NamedTuple):
    """The chance of the data below each node, up to a factor, given either of its states."""

    lacks: Floats
    has: Floats


class Chain(NamedTuple):
    """One class of characters: the chance of a gain and of a loss along each branch."""

    gain: Floats
    loss: Floats
    at_root: float


class Posterior(NamedTuple):
    present: Floats
    gain: Floats


@kernel
def upward(tree: Topology, chain: Chain, evidence: Evidence) -> Floats:
    """Each pattern's log-likelihood. Fills in ``evidence.has`` for the inner nodes."""
    lacks, has = evidence
    width = has.shape[1]
    log_likelihood, factor = np.zeros(width), np.ones(width)
    odds, log_odds = np.empty(width), np.zeros(width)
    for node in range(len(tree.parents) - 1, -1, -1):
        first, stop = tree.starts[node], tree.starts[node + 1]
        if first == stop:
            continue
        is_wide = stop - first > _CHILDREN_AT_ONCE
        odds[:] = 1
        for place in range(first, stop):
            child = tree.children[place]
            gain, loss = chain.gain[child], chain.loss[child]
            extreme = 0
            for i in range(width):
                if_lacks = (1 - gain) * lacks[child, i] + gain * has[child, i]
                odds[i] *= (loss * lacks[child, i] + (1 - loss) * has[child, i]) / if_lacks
                factor[i] *= if_lacks
                extreme += (factor[i] > _HUGE) | (factor[i] < 1 / _HUGE)
            if extreme:
                _move_to_logs(factor, log_likelihood)
            if is_wide and (stop - 1 - place) % _CHILDREN_AT_ONCE == 0:
                _move_to_logs(odds, log_odds)
        if is_wide:
            for i in range(width):
                # Beyond the cap, "lacks" is below rounding, and the excess is a common factor.
                capped = min(log_odds[i], np.log(_HUGE))
                log_likelihood[i] += log_odds[i] - capped
                odds[i], log_odds[i] = np.exp(capped), 0
        for i in range(width):
            has[node, i] = odds[i]
    for i in range(width):
        log_likelihood[i] += np.log(factor[i] * (1 - chain.at_root + chain.at_root * has[0, i]))
    return log_likelihood


@kernel
def downward(
    tree: Topology,
    chain: Chain,
    evidence: Evidence,
    weights: Floats,
    present: Floats,
    total: Posterior,
) -> None:
    """After `upward`: fills ``present`` with weighted chances, and adds them to ``total``."""
    lacks, has = evidence
    width = len(weights)
    for i in range(width):
        odds = chain.at_root * has[0, i]
        present[0, i] = weights[i] * odds / (odds + 1 - chain.at_root)
        total.present[0, i] += present[0, i]
    gained, kept = np.empty(width), np.empty(width)
    for node in range(1, len(tree.parents)):
        parent, gain, loss = tree.parents[node], chain.gain[node], chain.loss[node]
        for i in range(width):
            by_gain, by_descent = gain * has[node, i], (1 - loss) * has[node, i]
            above = present[parent, i]
            gained[i] = (weights[i] - above) * by_gain / (by_gain + (1 - gain) * lacks[node, i])
            kept[i] = above * by_descent / (by_descent + loss * lacks[node, i])
        for i in range(width):
            present[node, i] = gained[i] + kept[i]
            total.present[node, i] += gained[i] + kept[i]
            total.gain[node, i] += gained[i]


@kernel
def _move_to_logs(products: Floats, logs: Floats) -> None:
    for i in range(len(products)):
        logs[i] += np.log(products[i])
        products[i] = 1
