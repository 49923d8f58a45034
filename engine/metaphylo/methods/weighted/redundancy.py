"""How many patterns tell the same story as each one, as the reactions of one pathway do.

Patterns are compared by their contrasts, the differences between sister clades (after Felsenstein,
1985). Those that merely mark the same large clade then agree in one contrast, not in many tips.
"""

import numpy as np

from metaphylo import jobs
from metaphylo.methods.weighted.patterns import ROWS_PER_TILE, Patterns, Singles
from metaphylo.model.arrays import Floats
from metaphylo.trees.nj import join_neighbours

MOST_ORGANISMS = 2000
"""Of a larger selection, these many stand for all."""
# Contrasts are rounded to whole 32nds, whose products add up exactly.
_STEPS = 32


def redundancy_of(patterns: Patterns, matrix: Floats) -> Floats:
    """The sum of the fourth powers of a pattern's positive correlations, at least 1."""
    rows = patterns.order[:MOST_ORGANISMS]
    contrasts = _contrasts(patterns.present[rows], matrix[np.ix_(rows, rows)])
    scales = 1 / np.sqrt(np.maximum(np.einsum("cp,cp->p", contrasts, contrasts), 1))
    spans = jobs.spans(len(scales), ROWS_PER_TILE)
    sums = np.zeros(len(scales))
    for part in jobs.run(
        _redundancy_sums, (contrasts, scales), spans, "Weighted: linked characters"
    ):
        sums[: len(part)] += part
    return np.maximum(sums, 1)


def _contrasts(present: Singles, matrix: Floats) -> Singles:
    """Joins of the NJ tree × patterns. A clade's value is the mean of its two halves."""
    parents, _ = join_neighbours(matrix)
    contrasts = np.empty((len(present) - 1, present.shape[1]), np.float32)
    means, row = dict(enumerate(present)), 0
    for node, parent in enumerate(parents[:-1].tolist()):
        mean = means.pop(node)
        if parent in means:
            contrasts[row] = np.rint((mean - means[parent]) * _STEPS)
            mean, row = (mean + means[parent]) / 2, row + 1
        means[parent] = mean
    return contrasts


def _redundancy_sums(shared: tuple[Singles, Singles], own: range) -> Floats:
    """One strip of the lower triangle, summed by pattern."""
    contrasts, scales = shared
    block = contrasts[:, own.start : own.stop].T @ contrasts[:, : own.stop]
    np.maximum(block, 0, out=block)
    block *= scales[: own.stop]
    block *= scales[own.start : own.stop, None]
    block *= block
    block *= block
    return np.append(block[:, : own.start].sum(axis=0), block.sum(axis=1)).astype(np.float64)
