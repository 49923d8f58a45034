"""Neighbour joining (Saitou and Nei, 1987), exact, with most of its search skipped.

Each round joins the pair with the least ``d(i, j) − r(i) − r(j)``, where r is a cluster's sum of
distances over n − 2. A row's least ``d(i, j) − r(j)`` can fall by no more than the largest rise
of any r, so a row is searched again only when that bound could beat the best pair so far. A pair
with a new cluster is found from the new cluster's row.
"""

from typing import Any, NamedTuple

import numba.extending
import numpy as np

from metaphylo import jobs
from metaphylo.accelerate import borrowing_kernel, kernel
from metaphylo.model.arrays import Floats, Ints

JOINS_PER_REPORT = 250


class _Rows(NamedTuple):
    """The clusters that are left, in the first rows of the matrix."""

    nodes: Ints
    sums: Floats
    reach: Floats
    """r."""
    bounds: Floats
    """At most the least ``d(i, j) − r(j)``."""


def join_neighbours(matrix: Floats) -> tuple[Ints, Floats]:
    """Each node's parent and branch length: tips first, the three-way root last.

    Overwrites the matrix, which may have single precision.
    """
    tips = len(matrix)
    parents, lengths = np.full(2 * tips - 2, -1), np.zeros(2 * tips - 2)
    sums = matrix.sum(axis=0, dtype=np.float64)
    rows = _Rows(np.arange(tips), sums, np.zeros(tips), np.full(tips, -np.inf))
    np.fill_diagonal(matrix, np.inf)
    for joins in jobs.spans(tips - 3, JOINS_PER_REPORT):
        _join(matrix, rows, tips - joins.start, tips - joins.stop, parents, lengths)
        jobs.report("Joining neighbours", joins.stop, tips - 3)
    for i, j, k in (0, 1, 2), (1, 2, 0), (2, 0, 1):
        parents[rows.nodes[i]] = 2 * tips - 3
        lengths[rows.nodes[i]] = (matrix[i, j] + matrix[i, k] - matrix[j, k]) / 2
    return parents, lengths


@kernel
def _join(
    matrix: Floats, rows: _Rows, before: int, after: int, parents: Ints, lengths: Floats
) -> None:
    nodes, sums, reach, bounds = rows
    for count in range(before, after, -1):
        _update_reach(sums, reach, bounds, count)
        i, j = _closest_pair(matrix, reach, bounds, count)
        joined = 2 * len(matrix) - count
        parents[nodes[i]] = parents[nodes[j]] = joined
        lengths[nodes[i]] = (matrix[i, j] + reach[i] - reach[j]) / 2
        lengths[nodes[j]] = (matrix[i, j] - reach[i] + reach[j]) / 2
        _merge(matrix, sums, i, j, count)
        nodes[i], bounds[i], reach[i] = joined, -np.inf, np.inf
        last = count - 1
        nodes[j], bounds[j], reach[j], sums[j] = nodes[last], bounds[last], reach[last], sums[last]


@numba.extending.intrinsic
def _least(typing_context: Any, a: Any, b: Any) -> Any:
    """`min` of two numbers that are not NaN. Unlike `min`, it lets a loop use vector registers."""

    def generate(context: Any, builder: Any, signature: Any, pair: Any) -> Any:
        flags = "nnan", "nsz"
        return builder.select(builder.fcmp_ordered("<", *pair, flags=flags), *pair, flags=flags)

    return numba.float64(numba.float64, numba.float64), generate


@borrowing_kernel
def _update_reach(sums: Floats, reach: Floats, bounds: Floats, count: int) -> None:
    fall = np.inf
    for row in range(count):
        now = sums[row] / (count - 2)
        fall = _least(fall, reach[row] - now)
        reach[row] = now
    for row in range(count):
        bounds[row] += fall


@borrowing_kernel
def _closest_pair(matrix: Floats, reach: Floats, bounds: Floats, count: int) -> tuple[int, int]:
    """Rows i < j. Starts from the most promising row, so that few others need a search."""
    first, promise = 0, np.inf
    for row in range(count):
        promise = _least(promise, bounds[row] - reach[row])
    while bounds[first] - reach[first] > promise:
        first += 1
    best, i = np.inf, 0
    for start, stop in (first, count), (0, first):
        for row in range(start, stop):
            if bounds[row] - reach[row] < best:
                least = np.inf
                for column in range(count):
                    least = _least(least, matrix[row, column] - reach[column])
                bounds[row] = least
                if least - reach[row] < best:
                    best, i = least - reach[row], row
    j = 0
    while matrix[i, j] - reach[j] > bounds[i]:
        j += 1
    return min(i, j), max(i, j)


@borrowing_kernel
def _merge(matrix: Floats, sums: Floats, i: int, j: int, count: int) -> None:
    """Put the joined cluster in row i, and the last cluster in row j."""
    between, last = matrix[i, j], count - 1
    sums[i] = 0.0
    for other in range(count):
        if other != i and other != j:
            both = np.float64(matrix[i, other]) + matrix[j, other]
            matrix[i, other] = matrix[other, i] = (both - between) / 2
            distance = matrix[i, other]  # as rounded, so that the sums stay true
            sums[other] += distance - both
            sums[i] += distance
    for other in range(last):
        if other != j:
            matrix[j, other] = matrix[other, j] = matrix[last, other]
