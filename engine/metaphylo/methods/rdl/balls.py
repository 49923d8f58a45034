"""Balls where `Reach` is too large or would not pay: each is grown only as far as is needed."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from metaphylo.accelerate import borrowing_kernel, kernel_part
from metaphylo.methods.rdl.bits import NEVER, wide, within_ball
from metaphylo.model.arrays import Ints

HOPS, ORDER, SIZES = range(3)
FEW = 4
"""Most compounds have at most this many neighbours."""
BALL_CELLS = 2_500_000
"""Bounds the balls that one graph keeps, at 30 MB. Past that, the oldest makes way."""
KEPT_RADII = 16


class Searches(NamedTuple):
    nodes: NDArray[Any]
    links: Ints
    balls: Ints
    """Breadth-first searches, paused after a whole radius. A row has each node's HOPS from the
    centre (−1 if not reached yet), the nodes in the ORDER reached, and the SIZES by radius."""
    kept_sizes: Ints
    """Each node's first SIZES, which outlast its row; 0 where they are not known."""
    opened: Ints
    """How many balls have been opened."""
    frontier: Ints
    """Room for the neighbours of a ball's rim."""


@kernel_part
def searches_of(nodes: NDArray[Any], links: Ints, count: int) -> Searches:
    """With room to search among ``count`` nodes: all of them, or none."""
    rows = min(count, BALL_CELLS // (count + 1) + 1)
    balls = np.empty((rows, 3, count + 1), np.int32)
    kept_sizes = np.zeros((count if rows < count else 0, KEPT_RADII), np.int32)
    opened, frontier = np.zeros(1, np.int64), np.empty(len(links), np.uint32)
    return Searches(nodes, links, balls, kept_sizes, opened, frontier)


@borrowing_kernel
def ball_bits(
    searches: Searches, logs: Ints, centre: int, wanted: Ints, count: int, named: int, limit: int
) -> int:
    """The bits to name ``named`` nodes in the smallest ball that holds ``wanted[:count]``.

    Those must be in the centre's component. The result is exact if it is below ``limit``.
    """
    nodes, links, balls, kept_sizes, _, _ = searches
    # A dead end shares the search of its one neighbour: its balls are the same, one hop later.
    node = nodes[centre]
    lag = wide(node["neighbours_end"] - node["neighbours"] == 1)
    origin = wide(links[node["neighbours"]]) if lag else centre
    radius = wide(0)

    if len(kept_sizes) and nodes[origin]["ball"] < 0 and kept_sizes[origin, 0]:
        # Its ball has made way. Measure from the other ends, which many centres have in common.
        for index in range(count):
            end = wide(wanted[index])
            radius = max(radius, _hops(searches, logs, end, centre, named, wide(NEVER)))
            known = min(max(radius - lag, 0), KEPT_RADII - 1)
            while not kept_sizes[origin, known]:
                known -= 1
            size = radius + 1 if radius <= lag else kept_sizes[origin, known]
            bits = within_ball(logs, named, radius, size)
            if bits >= limit or (known >= radius - lag and index == count - 1):
                return bits

    for index in range(count):
        if wanted[index] != centre:
            hops = _hops(searches, logs, origin, wide(wanted[index]), named, limit)
            if hops < 0:
                return NEVER
            radius = max(radius, hops + lag)
    size = radius + 1 if radius <= lag else balls[nodes[origin]["ball"], SIZES, radius - lag]
    return within_ball(logs, named, radius, size)


@borrowing_kernel
def _hops(searches: Searches, logs: Ints, centre: int, goal: int, named: int, limit: int) -> int:
    """Grow a ball until it holds the goal. −1 once naming nodes in it costs ``limit`` or more."""
    nodes, links, balls, kept_sizes, opened, frontier = searches
    node = nodes[centre]
    row = wide(node["ball"])
    if row < 0:
        row = opened[0] % len(balls)
        if opened[0] >= len(balls):
            oldest = balls[row, ORDER, 0]
            nodes[oldest]["ball"] = -1
            for kept in range(min(nodes[oldest]["radius"] + 1, KEPT_RADII)):
                kept_sizes[oldest, kept] = balls[row, SIZES, kept]
        opened[0] += 1
        node["ball"], node["radius"] = row, 0
        for other in range(len(nodes)):
            balls[row, HOPS, other] = -1
        balls[row, HOPS, centre], balls[row, ORDER, 0], balls[row, SIZES, 0] = 0, centre, 1

    while balls[row, HOPS, goal] < 0:
        radius = wide(node["radius"])
        size = wide(balls[row, SIZES, radius])
        if within_ball(logs, named, radius + 1, size + 1) >= limit:
            return -1
        # Branches that the processor cannot predict would cost more than all else here. So copy
        # a FEW links whatever the degree, and write a node down whether or not it is new.
        pending = 0
        for head in range(balls[row, SIZES, radius - 1] if radius else 0, size):
            rim = nodes[np.uint32(balls[row, ORDER, np.uint64(head)])]
            first, degree = rim["neighbours"], rim["neighbours_end"] - rim["neighbours"]
            for step in range(FEW):
                frontier[np.uint64(pending + step)] = links[np.uint64(first + step)]
            for step in range(FEW, degree):
                frontier[np.uint64(pending + step)] = links[np.uint64(first + step)]
            pending += degree
        for place in range(pending):
            reached = frontier[place]
            hops = balls[row, HOPS, reached]
            balls[row, HOPS, reached] = min(np.uint32(hops), np.uint32(radius + 1))
            balls[row, ORDER, np.uint64(size)] = reached
            size += hops < 0
        node["radius"] = radius + 1
        balls[row, SIZES, radius + 1] = size
    return wide(balls[row, HOPS, goal])
