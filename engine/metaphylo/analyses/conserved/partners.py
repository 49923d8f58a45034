"""Whether a pair of homologs shares more interaction partners than chance would give.

Two species' screens overlap so little that the paper's score says almost nothing about them.
"""

from dataclasses import dataclass

import numpy as np

from metaphylo.analyses.conserved.networks import Networks
from metaphylo.model.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class SharedPartners:
    """Arrays run over the nodes of the networks' view. ``p`` and ``q`` are NaN where unpaired."""

    counts: Ints
    p: Floats
    """The hypergeometric tail, in the two networks cut down to the paired proteins."""
    q: Floats
    """Benjamini and Hochberg's correction, over all paired proteins."""

    @classmethod
    def of(cls, networks: Networks) -> "SharedPartners":
        from scipy.stats import false_discovery_control, hypergeom  # slow to import

        paired = networks.holders > 1
        inside = paired[networks.edges].all(axis=1)

        def partners(has_edge: Bools) -> Ints:
            ends = np.unique(np.sort(networks.edges[has_edge & inside], axis=1), axis=0)
            return np.bincount(ends.ravel(), minlength=len(paired))

        first, second = (partners(own)[paired] for own in networks.has_edge)
        shared = partners(np.logical_and(*networks.has_edge))
        p, q = np.full((2, len(paired)), np.nan)
        others = max(len(first) - 1, 1)
        p[paired] = hypergeom.sf(shared[paired] - 1, others, first, second)
        q[paired] = false_discovery_control(p[paired])
        return cls(shared, p, q)
