"""The balls around one node in all networks, and the RDL between them."""

from typing import NamedTuple

import numpy as np

from metaphylo.accelerate import inner_kernel, kernel, lowest_bit
from metaphylo.methods.rdl.bits import BIT
from metaphylo.methods.rdl.stages import describe
from metaphylo.methods.rdl.targets import targets_of
from metaphylo.model.arrays import Floats, Ints
from metaphylo.model.views import CompoundGraphs

SCORE, BITS, PAIRS = range(3)


class Adjacency(NamedTuple):
    """``parents[parent_starts[g, v] : parent_starts[g, v + 1]]`` are v's in graph g, rising."""

    parents: Ints
    parent_starts: Ints
    children: Ints
    child_starts: Ints

    @classmethod
    def of(cls, view: CompoundGraphs) -> "Adjacency":
        graphs = [view.graph(row) for row in range(len(view.ids))]
        labels = np.arange(len(view.nodes) + 1)
        by_source = [edges[np.argsort(edges[:, 0], kind="stable")] for edges in graphs]
        first = view.starts[:-1, None]
        return cls(
            np.ascontiguousarray(view.edges[:, 0]),
            first + np.array([np.searchsorted(edges[:, 1], labels) for edges in graphs]),
            np.concatenate([edges[:, 1] for edges in by_source]),
            first + np.array([np.searchsorted(edges[:, 0], labels) for edges in by_source]),
        )

    def degrees(self) -> Ints:
        """Graphs × labels: parents plus children, and so 0 where a graph lacks the node."""
        return np.diff(self.parent_starts) + np.diff(self.child_starts)


class Balls(NamedTuple):
    """The distinct balls around one node. Their labels are numbered afresh, in the same order."""

    edges: Ints
    starts: Ints
    copies: Ints
    """How many networks have each."""
    label_count: int


@kernel
def spread(
    adjacency: Adjacency, graph: int, centre: int, radius: int, hops: Ints, queue: Ints
) -> int:
    """Put the nodes within ``radius`` in ``queue``, and count them. ``hops`` must be all −1."""
    parents, parent_starts, children, child_starts = adjacency
    hops[centre], queue[0] = 0, centre
    head, tail = 0, 1
    while head < tail and hops[queue[head]] < radius:
        node = queue[head]
        head += 1
        for links, starts in ((parents, parent_starts), (children, child_starts)):
            for place in range(starts[graph, node], starts[graph, node + 1]):
                if hops[links[place]] < 0:
                    hops[links[place]], queue[tail] = hops[node] + 1, links[place]
                    tail += 1
    return tail


@inner_kernel
def _distinct_balls(adjacency: Adjacency, centre: int, radius: int, edges: Ints) -> Balls:
    """``edges`` is room for all edges of all graphs, and one more."""
    parents, parent_starts, _, _ = adjacency
    graphs, labels = parent_starts.shape[0], parent_starts.shape[1] - 1
    hops, queue = np.full(labels, -1, np.int32), np.empty(labels, np.int32)
    words, number = np.zeros(labels // 64 + 1, np.int64), np.zeros(labels, np.int32)
    starts, copies = np.zeros(graphs + 1, np.int64), np.zeros(graphs, np.int64)
    known = 0
    for graph in range(graphs):
        size = spread(adjacency, graph, centre, radius, hops, queue)
        for member in queue[:size]:
            words[member >> 6] |= 1 << (member & 63)
        # Reading the members back from their bits sorts them, as the RDL kernels need.
        end = starts[known]
        for index in range(len(words)):
            word, words[index] = words[index], 0
            while word:
                node = 64 * index + lowest_bit(word)
                word &= word - 1
                number[node] = 1
                for place in range(parent_starts[graph, node], parent_starts[graph, node + 1]):
                    edges[end, 0], edges[end, 1] = parents[place], node
                    end += hops[parents[place]] >= 0
        for member in queue[:size]:
            hops[member] = -1
        if size > 1:
            starts[known + 1] = end
            ball = 0
            while ball < known and not _equal(edges, starts, ball, known):
                ball += 1
            copies[ball] += 1
            known += ball == known

    count = 0
    for label in range(labels):
        number[label], count = count, count + number[label]
    for edge in range(starts[known]):
        edges[edge, 0], edges[edge, 1] = number[edges[edge, 0]], number[edges[edge, 1]]
    return Balls(edges[: starts[known]], starts[: known + 1], copies[:known], count)


@inner_kernel
def _equal(edges: Ints, starts: Ints, one: int, other: int) -> bool:
    size = starts[one + 1] - starts[one]
    if size != starts[other + 1] - starts[other]:
        return False
    for step in range(size):
        a, b = starts[one] + step, starts[other] + step
        if edges[a, 0] != edges[b, 0] or edges[a, 1] != edges[b, 1]:
            return False
    return True


@kernel
def equal_pairs(adjacency: Adjacency, centres: Ints, radius: int) -> Ints:
    """In how many pairs of networks each node has equal balls, which is when it scores 0."""
    room = np.empty((len(adjacency.parents) + 1, 2), np.int32)
    pairs = np.zeros(len(centres), np.int64)
    for index in range(len(centres)):
        for copies in _distinct_balls(adjacency, centres[index], radius, room).copies:
            pairs[index] += copies * (copies - 1) // 2
    return pairs


@kernel
def score_balls(
    adjacency: Adjacency, centres: Ints, radius: int, logs: Ints, rows: Floats, counts: Ints
) -> None:
    """Write SCORE, BITS saved and PAIRS of networks to ``rows``, for each pair of distinct balls.

    ``counts`` receives how many rows each centre took.
    """
    room = np.empty((len(adjacency.parents) + 1, 2), np.int32)
    row = 0
    for index in range(len(centres)):
        balls = _distinct_balls(adjacency, centres[index], radius, room)
        alone, given = _lengths(balls, logs)
        first = row
        for a in range(len(alone)):
            for b in range(a + 1):
                copies = balls.copies[a]
                pairs = copies * (copies - 1) // 2 if a == b else copies * balls.copies[b]
                if pairs:
                    rows[row, SCORE] = given[b, a] / alone[a] + given[a, b] / alone[b]
                    rows[row, BITS] = (alone[a] + alone[b] - given[b, a] - given[a, b]) / BIT
                    rows[row, PAIRS] = pairs
                    row += 1
        counts[index] = row - first


@inner_kernel
def _lengths(balls: Balls, logs: Ints) -> tuple[Ints, Ints]:
    """DL of each ball, and DL(column | row)."""
    edges, starts, copies, labels = balls
    count = len(copies)
    stage3 = count > 0  # always; for a constant, numba would compile `describe` again
    alone, given = np.zeros(count, np.int64), np.zeros((count, count), np.int64)
    # Many balls stream past each given one together. Of two, that would describe each in vain
    # given itself.
    batch = 1 if count == 2 else count
    for first in range(0, count, batch):
        targets = targets_of(edges, starts[first : first + batch + 1], labels, logs)
        rows = np.arange(count)[1 - first : 2 - first] if count == 2 else np.arange(count)
        lengths = describe(edges, starts, rows, targets, logs, stage3).lengths
        for target in range(batch):
            alone[first + target] = targets.lengths[target]
            for row in range(len(rows)):
                given[rows[row], first + target] = lengths[row, target]
    return alone, given
