"""Each node's score in each pair of networks at one radius. No threshold enters here."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from metaphylo import jobs, memory
from metaphylo.analyses.conserved import balls
from metaphylo.analyses.conserved.balls import BITS, PAIRS, SCORE, Adjacency
from metaphylo.analyses.conserved.networks import Networks, pairs_among
from metaphylo.errors import InputError
from metaphylo.methods.rdl import log_factorials
from metaphylo.model.arrays import Floats, Ints
from metaphylo.model.views import CompoundGraphs

LARGEST_RADIUS = 50
TILE_EDGES = 4_000_000
"""A tile has as many centres as would hold this many edges if each ball were a whole network."""


@dataclass(frozen=True, eq=False)
class Scores:
    """Rows ``starts[i] : starts[i + 1]`` are those of ``nodes[i]``, the lowest score first.

    Pairs of networks with the same two balls share a row.
    """

    nodes: Ints
    """Those that two or more networks have."""
    starts: Ints
    scores: Floats
    bits: Floats
    pairs: Ints

    def pairs_within(self, threshold: float) -> Ints:
        return np.add.reduceat(self.pairs * (self.scores <= threshold), self.starts[:-1])

    def kth(self, k: int) -> tuple[Floats, Floats]:
        """Each node's k-th smallest score, and its mean bits saved in those k pairs.

        A node that fewer than k pairs have scores infinity, and saves NaN.
        """
        first = self.starts[:-1]
        before = np.cumsum(self.pairs, dtype=np.int64) - self.pairs
        before -= np.repeat(before[first], np.diff(self.starts))
        taken = np.clip(k - before, 0, self.pairs)
        enough = np.add.reduceat(taken, first) == k
        scores = np.maximum.reduceat(self.scores * (taken > 0), first)
        # Rounded, so that the order of equal rows cannot break a tie.
        bits = (np.add.reduceat(self.bits * taken, first) / k).round(6)
        return np.where(enough, scores, np.inf), np.where(enough, bits, np.nan)


class _Job(NamedTuple):
    adjacency: Adjacency
    holders: Ints
    radius: int


def scores_at(networks: Networks, radius: int) -> Scores:
    if not 1 <= radius <= LARGEST_RADIUS:
        raise InputError(f"The radius must lie between 1 and {LARGEST_RADIUS}, not {radius}")
    key = ("conservation scores", networks.digest, radius)
    return memory.results.remember(key, lambda: _scores(networks, radius))


def pair_score(networks: Networks, rows: tuple[int, int], node: int, radius: int) -> float:
    """A node's score in two of the networks, which both have it."""
    view = networks.view
    ids, graphs = [view.ids[row] for row in rows], [view.graph(row) for row in rows]
    pair = Adjacency.of(CompoundGraphs.from_edges(ids, view.nodes, graphs))
    _, scores, _, _ = _score_tile(_Job(pair, np.full(len(view.nodes), 2), radius), np.array([node]))
    return float(scores[0])


def radius_with_fewer_ties(networks: Networks, radius: int, k: int, most: int) -> int | None:
    """The next radius at which at most ``most`` nodes score 0, if there is one."""
    tiles = _tiles(networks, np.flatnonzero(pairs_among(networks.holders) >= k))

    def is_enough(larger: int) -> bool:
        job = _Job(networks.adjacency, networks.holders, larger)
        equal = jobs.run(_equal_pairs, job, tiles, f"Trying radius {larger}")
        return sum(int((pairs >= k).sum()) for pairs in equal) <= most

    # Balls that differ still differ when they grow. Small radii cost least, so try those first.
    radii = range(radius + 1, LARGEST_RADIUS + 1)
    for some_radii in radii[:3], radii[3:]:
        if (place := bisect_left(some_radii, True, key=is_enough)) < len(some_radii):
            return some_radii[place]
    return None


def _scores(networks: Networks, radius: int) -> Scores:
    nodes = np.flatnonzero(networks.holders > 1)
    job = _Job(networks.adjacency, networks.holders, radius)
    tiles = jobs.run(_score_tile, job, _tiles(networks, nodes), "Comparing neighbourhoods")
    counts, scores, bits, pairs = map(np.concatenate, zip(*tiles, strict=True))
    return Scores(nodes, np.concatenate([[0], counts.cumsum()]), scores, bits, pairs)


def _tiles(networks: Networks, centres: Ints) -> list[Ints]:
    size = max(1, min(TILE_EDGES // len(networks.view.edges), 128))
    return [centres[span.start : span.stop] for span in jobs.spans(len(centres), size)]


def _equal_pairs(job: _Job, centres: Ints) -> Ints:
    return balls.equal_pairs(job.adjacency, centres, job.radius)


def _score_tile(job: _Job, centres: Ints) -> tuple[Ints, Floats, Floats, Ints]:
    rows = np.empty((pairs_among(job.holders[centres]).sum(), 3))
    counts = np.empty(len(centres), np.int64)
    logs = log_factorials(len(job.holders))
    balls.score_balls(job.adjacency, centres, job.radius, logs, rows, counts)
    rows = rows[: counts.sum()]
    owner = np.repeat(np.arange(len(centres)), counts)
    order = np.lexsort((-rows[:, BITS], rows[:, SCORE], owner))
    return counts, rows[order, SCORE], rows[order, BITS], rows[order, PAIRS].astype(np.int32)
