"""One node's balls in two networks."""

from dataclasses import dataclass

import numpy as np

from metaphylo.analyses.conserved.ball_scores import pair_score
from metaphylo.analyses.conserved.balls import spread
from metaphylo.analyses.conserved.regions import Conservation
from metaphylo.model.arrays import Ints


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    centre: int
    rows: tuple[int, int]
    """The two networks."""
    hops: Ints
    """For each of the two, every node's hops from the centre, or −1 outside its ball."""
    score: float | None
    """Of these two balls; None if a network lacks the centre."""

    def nearest(self, most: int) -> Ints:
        """Up to so many nodes of either ball. Within a hop, the two balls' own take turns."""
        inside = self.hops >= 0
        nodes = np.flatnonzero(inside.any(axis=0))
        hops = np.where(inside, self.hops, self.hops.max() + 1).min(axis=0)[nodes]
        first, second = inside[:, nodes]
        turn = np.zeros(len(nodes), dtype=np.int64)
        for hop in np.unique(hops):
            for own in first & ~second, second & ~first, first & second:
                turn[own & (hops == hop)] = np.arange(np.count_nonzero(own & (hops == hop)))
        return nodes[np.lexsort((turn, hops))[:most]]


def neighbourhood(found: Conservation, centre: int, first: str, second: str) -> Neighbourhood:
    networks = found.networks
    rows = networks.dataset.row(first), networks.dataset.row(second)
    hops = np.full((2, len(networks.view.nodes)), -1, dtype=np.int32)
    for row, own in zip(rows, hops, strict=True):
        if networks.has_node[row, centre]:
            spread(networks.adjacency, row, centre, found.radius, own, np.empty_like(own))
    in_both = networks.has_node[list(rows), centre].all()
    score = pair_score(networks, rows, centre, found.radius) if in_both else None
    return Neighbourhood(centre, rows, hops, score)
