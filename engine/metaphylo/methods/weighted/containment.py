"""The distance: the mean of f(share of A that B lacks) and f(share of B that A lacks), by weight.

``f(p) = √(p + SOFTENING)``, scaled to run from 0 to 1. The root damps large shares, which say
little about descent: a reduced genome lacks most of what any relative has, but the relative lacks
little of what it kept.
"""

import math
from typing import Any

import numpy as np

from metaphylo import jobs
from metaphylo.methods.registry import METHODS
from metaphylo.methods.weighted.patterns import ROWS_PER_TILE, Singles
from metaphylo.model.arrays import Floats
from metaphylo.store import content_key

SOFTENING = 0.02
"""Keeps the root from making much of one or two characters."""
SINGLE_PRECISION_ABOVE = METHODS["weighted"].single_precision_above
# Single precision holds every whole number up to twice this.
_TOTAL_WEIGHT = 2**23
_LEAST = math.sqrt(SOFTENING)


def distance_matrix(present: Singles, weights: Floats) -> Floats:
    """Only the lower triangle is computed, in strips of rows."""
    organisms, whole = len(present), whole_numbers(weights)
    precision = np.float32 if organisms > SINGLE_PRECISION_ABOVE else np.float64
    matrix: Any = np.empty((organisms, organisms), precision)
    shared = present, whole, (present @ whole).astype(np.float64), precision
    spans = jobs.spans(organisms, ROWS_PER_TILE)
    strips = jobs.run(
        _strip, shared, spans, "Weighted", lambda: content_key("weighted", present, whole)
    )
    for rows, strip in zip(spans, strips, strict=True):
        matrix[rows.start : rows.stop, : rows.stop] = strip
        matrix[: rows.stop, rows.start : rows.stop] = strip.T
    return matrix


def whole_numbers(weights: Floats) -> Singles:
    return np.ceil(weights / weights.sum() * _TOTAL_WEIGHT).astype(np.float32)


def one_way(lacking: Any, total: Any) -> Any:
    """Half of f(lacking / total), for numbers or arrays."""
    root = np.sqrt(lacking / np.maximum(total, 1) + SOFTENING)
    return (root - _LEAST) / (2 * (math.sqrt(1 + SOFTENING) - _LEAST))


def _strip(shared: tuple[Singles, Singles, Floats, type], rows: range) -> Floats:
    """The distances from some organisms to all up to the last of them."""
    present, weights, totals, precision = shared
    common = (present[rows.start : rows.stop] * weights) @ present[: rows.stop].T
    strip: Floats = np.empty(common.shape, precision)
    others = totals[: rows.stop]
    for part in jobs.spans(len(rows), 32):  # few enough rows to stay in the processor's cache
        own = totals[rows.start + part.start : rows.start + part.stop, None]
        both = common[part.start : part.stop]
        strip[part.start : part.stop] = one_way(own - both, own) + one_way(others - both, others)
    return strip
