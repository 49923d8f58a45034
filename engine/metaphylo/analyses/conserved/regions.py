"""The nodes that are conserved at a threshold, and the regions that they form."""

import itertools
import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from metaphylo import memory
from metaphylo.analyses.conserved.ball_scores import radius_with_fewer_ties, scores_at
from metaphylo.analyses.conserved.networks import Networks, pairs_among
from metaphylo.analyses.conserved.partners import SharedPartners
from metaphylo.errors import InputError
from metaphylo.model.arrays import Bools, Floats, Ints
from metaphylo.version import __version__

PARTNERS, SCORE = "partners", "score"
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
    """From 1: by the bits saved or, where partners decide, by the shared edges."""
    nodes: Ints
    """The best first."""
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
    partners: SharedPartners | None = None
    """Of networks that homologs pair."""
    false_discoveries: float | None = None
    """The largest q, where shared partners and not scores decide what is conserved."""

    @property
    def tested(self) -> SharedPartners | None:
        """The partners, if they decide."""
        return None if self.false_discoveries is None else self.partners

    @cached_property
    def ranked(self) -> Ints:
        """The nodes that have a score: by the bits saved or, where partners decide, by p."""
        scored = np.flatnonzero(np.isfinite(self.scores))
        first = self.tested.p if self.tested else -self.bits
        return scored[np.lexsort((self.scores[scored], first[scored]))]

    @cached_property
    def is_eligible(self) -> Bools:
        """Without a bit saved and an edge shared, no score makes a node conserved."""
        return (self.bits > 0) & self.networks.shares_an_edge

    @cached_property
    def is_conserved(self) -> Bools:
        if self.partners and self.false_discoveries is not None:
            return (self.partners.q <= self.false_discoveries) & (self.partners.counts > 0)
        return (self.scores <= self.threshold) & self.is_eligible

    @cached_property
    def nodes(self) -> Ints:
        """The conserved ones, as `ranked`."""
        return self.ranked[self.is_conserved[self.ranked]]

    @cached_property
    def members(self) -> Ints:
        """The conserved nodes, and the others of their regions."""
        return self.ranked[(self.is_conserved | (self.region_of > 0))[self.ranked]]

    @cached_property
    def is_shared(self) -> Bools:
        """Which of the networks' edges both members of k or more pairs have."""
        return pairs_among(self.networks.has_edge.sum(axis=0)) >= self.k

    @cached_property
    def regions(self) -> tuple[Region, ...]:
        """Where partners decide, a region also holds the partners that made its nodes pass."""
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        nodes = self.ranked if self.tested else self.nodes
        edges = self.networks.edges_among(nodes)
        edges = edges[self.is_shared[edges]]
        source, target = self.networks.edges[edges].T
        links = coo_array((np.ones(len(edges)), (source, target)), (len(self.scores),) * 2)
        _, part = connected_components(links, directed=False)
        parts: dict[int, tuple[list[int], list[int]]] = {}
        for node in nodes.tolist():
            parts.setdefault(part[node], ([], []))[0].append(node)
        for edge, node in zip(edges.tolist(), source.tolist(), strict=True):
            parts[part[node]][1].append(edge)
        found = [
            (float(self.bits[own].sum()), own, rows)
            for own, rows in parts.values()
            if rows and self.is_conserved[own].any()
        ]
        found.sort(key=lambda region: -len(region[2]) if self.tested else -region[0])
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
        regions = f"{len(self.regions):,} region{'' if len(self.regions) == 1 else 's'}"
        if self.tested:
            passing = (
                f"of the {len(self.ranked):,} pairs of homologs share more interaction partners "
                f"than chance would give (q ≤ {self.false_discoveries:g})"
            )
            if not len(self.nodes):
                return f"None {passing}."
            return f"{len(self.nodes):,} {passing}. With those partners they form {regions}."
        if len(self.nodes):
            return f"{len(self.nodes):,} {scored} are conserved, and form {regions}."
        if not self.is_eligible.any():
            return f"None {scored} is conserved: none both shares an edge and saves bits."
        lowest = self.scores[self.is_eligible].min()
        return f"None {scored} is conserved: the lowest score that counts is {lowest:.3f}."

    def provenance(self) -> dict[str, object]:
        made = {"metaphylo": __version__, "networks": self.networks.digest, "radius": self.radius}
        if self.tested:
            return made | {"by": PARTNERS, "false_discoveries": self.false_discoveries}
        return made | {"threshold": self.threshold, "pairs": self.k}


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
    partners = None
    if networks.is_paired:
        key = ("shared partners", networks.digest)
        partners = memory.results.remember(key, lambda: SharedPartners.of(networks))
    found = Conservation(networks, radius, THRESHOLD, k, scores, bits, pairs, partners)
    if share is not None:
        threshold = _threshold_for(found, share)
    threshold = THRESHOLD if threshold is None else threshold
    pairs[table.nodes] = table.pairs_within(threshold)
    return replace(found, threshold=threshold, pairs=pairs)


def by_partners(found: Conservation, false_discoveries: float) -> Conservation:
    if not found.partners:
        raise InputError(
            "Shared partners are tested in two protein networks with a table of homologs: add "
            "one, or judge these networks by their score"
        )
    return replace(found, false_discoveries=false_discoveries)


def _threshold_for(found: Conservation, share: float) -> float:
    """The highest score at which fewer than ``share`` of all nodes are conserved.

    A protein without a homolog could never be, so it does not count.
    """
    networks, radius, k = found.networks, found.radius, found.k
    scores = np.where(found.is_eligible, found.scores, np.inf)
    everyone = int(np.count_nonzero(networks.holders > networks.is_paired))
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
