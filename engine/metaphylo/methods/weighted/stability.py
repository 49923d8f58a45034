"""How well an organism's neighbours foretell each pattern.

No tree is read: with few organisms, weights taken from a tree mostly confirm that tree.
"""

import numpy as np

from metaphylo import jobs
from metaphylo.accelerate import kernel
from metaphylo.methods.weighted.patterns import ROWS_PER_TILE, Patterns, Singles
from metaphylo.model.arrays import Floats, Ints

VOTERS = 24
VOTE_DECAY = 1.5
FIT_POWER = 3
ERROR_POWER = 0.75
PRIOR_ERROR = 3
"""Keeps a pattern that seems never to change from outweighing all others."""
LEAST_FIT = 0.03
# Votes are whole numbers, small enough for their squares to add up exactly.
_NEAREST_VOTES = 2**14


def stability_of(patterns: Patterns, matrix: Floats) -> Floats:
    """``fit ** FIT_POWER / (error + PRIOR_ERROR) ** ERROR_POWER``, for two or more organisms.

    An organism's nearest `VOTERS` vote on whether it has a pattern, the k-th with a weight of
    ``k ** -VOTE_DECAY``. The error is half the sum of squares by which the votes miss. The fit is
    1 − error / (the sum of squares about the pattern's mean).
    """
    organisms = len(matrix)
    votes = np.rint(_NEAREST_VOTES / np.arange(1, min(organisms, VOTERS + 1)) ** VOTE_DECAY)
    shared = patterns, matrix, votes.astype(np.float32)
    spans = jobs.spans(organisms, ROWS_PER_TILE)
    error = sum(jobs.run(_tile, shared, spans, "Weighted: neighbours")) / votes.sum() ** 2 / 2
    holders = patterns.present.sum(axis=0, dtype=np.float64)
    spread = np.maximum(holders * (organisms - holders), 1) / organisms
    fit = np.maximum(1 - error / spread, LEAST_FIT)
    return fit**FIT_POWER / (error + PRIOR_ERROR) ** ERROR_POWER


def _tile(shared: tuple[Patterns, Floats, Singles], rows: range) -> Floats:
    patterns, matrix, votes = shared
    nearest = np.zeros((len(rows), len(votes)), np.int64)
    _find_nearest(matrix, rows.start, patterns.order, nearest)
    misses = patterns.present[rows.start : rows.stop] * votes.sum()
    _subtract_votes(patterns.present, nearest, votes, misses)
    return np.einsum("op,op->p", misses, misses, dtype=np.float64)


@kernel
def _find_nearest(matrix: Floats, first: int, order: Ints, nearest: Ints) -> None:
    """Each row's nearest others, by insertion. Of equally near ones, the earlier in ``order``."""
    for row in range(len(nearest)):
        distances, found, count = matrix[first + row], nearest[row], 0
        for other in order:
            if other == first + row:
                continue
            if count < len(found):
                count += 1
            elif distances[other] >= distances[found[-1]]:
                continue
            place = count - 1
            while place and distances[other] < distances[found[place - 1]]:
                found[place] = found[place - 1]
                place -= 1
            found[place] = other


@kernel
def _subtract_votes(present: Singles, nearest: Ints, votes: Singles, misses: Singles) -> None:
    for row in range(len(nearest)):
        own = misses[row]
        for place in range(len(votes)):
            voter, vote = present[nearest[row, place]], votes[place]
            for pattern in range(len(own)):
                own[pattern] -= vote * voter[pattern]
