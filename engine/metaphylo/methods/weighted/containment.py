"""The distance: the mean of f(share of A that B lacks) and f(share of B that A lacks), by weight.

``f(p) = (p + SOFTENING) ** POWER``, scaled to run from 0 to 1. The root damps large shares, which
say little about descent: a reduced genome lacks most of what any relative has, but the relative
lacks little of what it kept.
"""

import numpy as np

from metaphylo import jobs
from metaphylo.methods.weighted.patterns import ROWS_PER_TILE, Singles
from metaphylo.model.arrays import Floats

POWER = 0.3
SOFTENING = 0.02
"""Keeps the root from making much of one or two reactions."""
# Single precision holds every whole number up to twice this.
_TOTAL_WEIGHT = 2**23


def distance_matrix(present: Singles, weights: Floats) -> Floats:
    whole = np.ceil(weights / weights.sum() * _TOTAL_WEIGHT).astype(np.float32)
    spans = jobs.spans(len(present), ROWS_PER_TILE)
    blocks = jobs.run(_one_way, (present, whole), spans, "Weighted: distances")
    matrix = np.zeros((len(present), len(present)))
    for span, block in zip(spans, blocks, strict=True):
        matrix[span.start : span.stop] += block
        matrix[:, span.start : span.stop] += block.T
    return matrix


def _one_way(shared: tuple[Singles, Singles], rows: range) -> Floats:
    """Half of f(share of these organisms that each organism lacks)."""
    present, weights = shared
    own = present[rows.start : rows.stop] * weights
    totals = own.sum(axis=1, keepdims=True, dtype=np.float64)
    lacking = (totals - own @ present.T) / np.maximum(totals, 1)
    top = (1 + 1 / SOFTENING) ** POWER - 1
    return ((1 + lacking / SOFTENING) ** POWER - 1) / (2 * top)
