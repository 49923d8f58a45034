"""The nodes that are conserved at a threshold, and the regions that they form."""

import itertools
import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from metaphylo import memory
from metaphylo.analyses.conserved.ball_scores import radius_with_fewer_ties, scores_at
from metaphylo.analyses.conserved.networks import Networks, pairs_among
from metaphylo.errors import InputError
from metaphylo.model.arrays import Bools, Floats, Ints
from metaphylo.version import __version__

RADIUS = 3
THRESHOLD = 0.9
SHARE = 0.05
DENSE_EDGES = 20_000
"""In networks with more edges each, three hops reach nearly everything."""


class TooManyTies(InputError):
    """No threshold is strict enough. It offers a radius, if there is one, and a share that work."""

    def __init__(self, message: str, radius: int | None, share: float) -> None:
        super().__init__(message)
        self.radius, self.share = radius, share


@dataclass(frozen=True, eq=False)
class Region:
    number: int
    """From 1, by the bits saved."""
    nodes: Ints
    """Those that save most bits first."""
    edges: Ints
    """Rows of `Networks.edges`."""
    bits: float


@dataclass(frozen=True, eq=False)
class Conservation:
    """What is (d, c, k) conserved. Arrays run over the nodes of the networks' view."""

    networks: Networks
    radius: int
    threshold: float
    k: int
    scores: Floats
    """The k-th smallest; infinite where fewer than k pairs of networks have the node."""
    bits: Floats
    pairs: Ints
    """In how many pairs each node is (d, c) conserved."""

    @cached_property
    def ranked(self) -> Ints:
        """The nodes that have a score, those that save most bits first."""
        scored = np.flatnonzero(np.isfinite(self.scores))
        return scored[np.lexsort((self.scores[scored], -self.bits[scored]))]

    @cached_property
    def nodes(self) -> Ints:
        """The conserved ones, in the same order."""
        return self.ranked[self.scores[self.ranked] <= self.threshold]

    @cached_property
    def is_shared(self) -> Bools:
        """Which of the networks' edges both members of k or more pairs have."""
        return pairs_among(self.networks.has_edge.sum(axis=0)) >= self.k

    @cached_property
    def regions(self) -> tuple[Region, ...]:
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        edges = self.networks.edges_among(self.nodes)
        edges = edges[self.is_shared[edges]]
        source, target = self.networks.edges[edges].T
        links = coo_array((np.ones(len(edges)), (source, target)), (len(self.scores),) * 2)
        _, part = connected_components(links, directed=False)
        parts: dict[int, tuple[list[int], list[int]]] = {}
        for node in self.nodes.tolist():
            parts.setdefault(part[node], ([], []))[0].append(node)
        for edge, node in zip(edges.tolist(), source.tolist(), strict=True):
            parts[part[node]][1].append(edge)
        found = [(float(self.bits[own].sum()), own, rows) for own, rows in parts.values() if rows]
        found.sort(key=lambda region: -region[0])
        return tuple(
            Region(number, np.array(own), np.array(rows), bits)
            for number, (bits, own, rows) in enumerate(found, start=1)
        )

    @cached_property
    def region_of(self) -> Ints:
        """Each node's region, or 0."""
        numbers = np.zeros(len(self.scores), dtype=np.int64)
        for region in self.regions:
            numbers[region.nodes] = region.number
        return numbers

    @property
    def fewest(self) -> int:
        """How many organisms it takes to form k pairs."""
        return next(n for n in itertools.count(2) if math.comb(n, 2) >= self.k)

    def region(self, number: int) -> Region:
        if not 1 <= number <= len(self.regions):
            raise InputError(f"There is no region {number}: {self.summary()}")
        return self.regions[number - 1]

    def summary(self) -> str:
        among = "both networks" if self.networks.pairs == 1 else f"{self.fewest} or more organisms"
        if not len(self.ranked):
            return f"No node is in {among}."
        scored = f"of the {len(self.ranked):,} nodes in {among}"
        if not len(self.nodes):
            return f"None {scored} is conserved: the lowest score is {self.scores.min():.3f}."
        regions = f"{len(self.regions):,} region{'' if len(self.regions) == 1 else 's'}"
        return f"{len(self.nodes):,} {scored} are conserved, and form {regions}."

    def provenance(self) -> dict[str, object]:
        return {
            "metaphylo": __version__,
            "networks": self.networks.digest,
            "radius": self.radius,
            "threshold": self.threshold,
            "pairs": self.k,
        }


def default_radius(networks: Networks) -> int:
    return 1 if len(networks.view.edges) > DENSE_EDGES * len(networks.view.ids) else RADIUS


def default_k(networks: Networks) -> int:
    return (networks.pairs + 1) // 2


def conserve(
    networks: Networks,
    radius: int = RADIUS,
    threshold: float | None = None,
    k: int | None = None,
    share: float | None = None,
) -> Conservation:
    """``share`` is the paper's p, from which the threshold is then chosen."""
    k = default_k(networks) if k is None else k
    if not 1 <= k <= networks.pairs:
        raise InputError(
            f"The number of pairs must lie between 1 and {networks.pairs:,}, which is how many "
            f"{len(networks.view.ids)} organisms form, not {k}"
        )
    if threshold is not None and share is not None:
        raise InputError("Give the threshold or the share to choose it from, not both")
    if threshold is not None and not 0 <= threshold < math.inf:
        raise InputError(f"The threshold must be a number from 0 up, not {threshold}")
    if share is not None and not 0 < share <= 1:
        raise InputError(f"The share must be above 0 and at most 1, not {share}")

    table, count = scores_at(networks, radius), len(networks.view.nodes)
    scores, bits, pairs = np.full(count, np.inf), np.full(count, np.nan), np.zeros(count, np.int64)
    scores[table.nodes], bits[table.nodes] = table.kth(k)
    if share is not None:
        threshold = _threshold_for(networks, scores, radius, k, share)
    threshold = THRESHOLD if threshold is None else threshold
    pairs[table.nodes] = table.pairs_within(threshold)
    return Conservation(networks, radius, threshold, k, scores, bits, pairs)


def _threshold_for(networks: Networks, scores: Floats, radius: int, k: int, share: float) -> float:
    """The highest score at which fewer than ``share`` of all nodes are conserved."""
    everyone = int(np.count_nonzero(networks.holders))
    most = math.ceil(Fraction(str(share)) * everyone) - 1
    first_too_many = np.sort(scores)[most]
    if first_too_many > 0:
        return float(scores[scores < first_too_many].max(initial=0))
    key = ("radius with fewer ties", networks.digest, radius, k, most)
    [better] = memory.results.remember(
        key, lambda: [radius_with_fewer_ties(networks, radius, k, most)]
    )
    ties = int(np.count_nonzero(scores == 0))
    workable = (100 * ties // everyone + 1) / 100
    raise TooManyTies(
        f"No threshold leaves fewer than {share * 100:g}% of the nodes: at radius {radius}, "
        f"{ties:,} of all {everyone:,} score 0. "
        + (f"Radius {better} allows one" if better else "No larger radius allows one")
        + (f"; at this radius, a share of {workable:g} does" if workable <= 1 else ""),
        better,
        workable,
    )
