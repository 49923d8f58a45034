"""Code lengths, as whole numbers of 2⁻³⁶ bits.

Whole numbers add up to the same total in any order. So a pair's distance does not depend on how
its nodes are numbered, or on what was worked out before for other pairs.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, cast

import numpy as np

from metaphylo.accelerate import kernel
from metaphylo.model.arrays import Ints

BIT = 1 << 36
NEVER = 1 << 61
"""Longer than any code, yet safe to add a code to."""

wide = cast(Callable[[Any], int], np.int64)
"""Widens a kernel's argument. numba would compile the kernel again for each constant or int32."""


def log_factorials(nodes: int) -> Ints:
    """The table that kernels call ``logs``, for graphs of up to this many nodes."""
    return _log_factorials(1 << (nodes + 2).bit_length())


@cache
def _log_factorials(size: int) -> Ints:
    table = np.zeros(size, dtype=np.int64)
    table[1:] = np.cumsum(np.rint(np.log2(np.arange(1, size)) * BIT).astype(np.int64))
    return table


@kernel
def log(logs: Ints, n: int) -> int:
    return logs[np.uint64(n)] - logs[np.uint64(n - 1)]


@kernel
def log_choose(logs: Ints, k: int, n: int) -> int:
    # Unsigned indices spare numba its test for negative ones.
    return logs[np.uint64(n)] - logs[np.uint64(k)] - logs[np.uint64(n - k)]


@kernel
def enc(logs: Ints, k: int, n: int) -> int:
    """Name k things out of n: how many, then which. enc(k, n) = log(k + 1) + log C(n, k)."""
    return log(logs, k + 1) + log_choose(logs, k, n)


@kernel
def plain(logs: Ints, parents: int, nodes: int) -> int:
    """Name a node's parents without another graph: plain(v) = log n2 + log C(n2, |pa2(v)|)."""
    return log(logs, nodes) + log_choose(logs, parents, nodes)


@kernel
def within_ball(logs: Ints, k: int, radius: int, size: int) -> int:
    """Name k nodes of a ball: its radius, then which. It never falls as the ball grows."""
    return log(logs, radius + 1) + enc(logs, k, max(size, k))
