"""Annotation bias: what one source reports far more or less often than another does.

Each organism is paired with its nearest of the other source. A difference that many unrelated
pairs share is the tools', since biology would differ from pair to pair. No names are read.
"""

import numpy as np

from metaphylo.model.arrays import Bools, Floats, Ints

LEAST_DIFFERENCE = 0.1
"""In the share of the pairs that have a character, between their two sides."""
FEWEST_DIFFERING_PAIRS = 3
FEWEST_PAIRS = 5
LEAST_DISTANCE_BETWEEN_PAIRS = 0.1
"""Strains of one species are closer, and count once: their differences are not independent."""
MOST_DISTANCE_RATIO = 0.84
"""Models paired with their species stay below 0.82; protists paired with bacteria, above 0.86."""
MOST_PAIRS_TESTED = 20
ROUNDS = 2
"""Without the bias that the first round finds, the second pairs more organisms rightly."""


def close_pairs(own: Bools, others: Bools, eligible: Bools | None = None) -> tuple[Ints, Ints]:
    """Rows of two organisms × characters matrices. None, if too few are close and unrelated.

    An organism whose nearest is not ``eligible`` has no pair. Ties go to the first row.
    """
    none = np.zeros(0, np.int64)
    if not own.any():
        return none, none
    kept = np.ones((1, own.shape[1]), bool)
    own_words, other_words = _words(own), _words(others)
    rows = partners = none
    for _ in range(ROUNDS):
        between = _jaccard(own_words & _words(kept), other_words & _words(kept))
        nearest = between.argmin(axis=1)
        rows = np.argsort(between.min(axis=1), kind="stable")
        rows = rows if eligible is None else rows[eligible[nearest[rows]]]
        rows = rows[_unrelated(own_words[rows], other_words[nearest[rows]])]
        if len(rows) < FEWEST_PAIRS:
            return none, none
        partners = nearest[rows]
        kept = excess(own[rows], others[partners])[None] == 0
    return (rows, partners) if _are_close(own[rows], others[partners]) else (none, none)


def excess(first: Bools, second: Bools) -> Ints:
    """By character: 1 where the pairs' first side has it too often, -1 the second, else 0.

    Draft genomes lack a share of everything, which is no bias.
    """
    pairs = len(first)
    shares = np.array([first.mean(axis=0), second.mean(axis=0)])
    complete = np.array([[_completeness(*shares)], [_completeness(*shares[::-1])]])
    full = np.minimum(shares / complete, 1)
    noise = np.sqrt((full.max(axis=0) * (1 - complete) / complete).sum(axis=0) / pairs)
    least = np.maximum(max(LEAST_DIFFERENCE, FEWEST_DIFFERING_PAIRS / pairs), 3 * noise)
    difference = full[0] - full[1]
    return np.where(np.abs(difference) > least - 1e-9, np.sign(difference), 0).astype(np.int8)


def _are_close(first: Bools, second: Bools) -> bool:
    """Whether the organisms are clearly nearer to their own partners than to the others'.

    Each is tested without the bias that the other pairs show. Any bacterium is about as near
    to a protist as the next, so what parts those is no bias.
    """
    tested = np.unique(np.linspace(0, len(first) - 1, MOST_PAIRS_TESTED).astype(int))
    used = first.any(axis=0) | second.any(axis=0)
    first, second, ratios = first[:, used], second[:, used], []
    for row in tested:
        rest = np.arange(len(first)) != row
        kept = excess(first[rest], second[rest]) == 0
        distances = _jaccard(_words(first[None, row] & kept), _words(second & kept))[0]
        ratios.append(distances[row] / max(distances[tested[tested != row]].min(), 1e-9))
    return bool(np.median(ratios) < MOST_DISTANCE_RATIO)


def _completeness(own: Floats, partners: Floats) -> float:
    """What one side has of the characters that nearly all of the other have.

    The upper quartile, since the tool's bias lowers the rest.
    """
    core = partners >= 0.9
    return (
        float(np.clip(np.quantile(own[core] / partners[core], 0.75), 0.5, 1)) if core.any() else 1
    )


def _unrelated(first: Ints, second: Ints) -> list[int]:
    apart = np.minimum(_jaccard(first, first), _jaccard(second, second))
    chosen: list[int] = []
    for place in range(len(first)):
        if (apart[place, chosen] >= LEAST_DISTANCE_BETWEEN_PAIRS).all():
            chosen.append(place)
    return chosen


def _jaccard(a: Ints, b: Ints) -> Floats:
    """Between rows of `_words`."""
    by_word = b.T.copy()  # long rows add up several times as fast
    counts = [np.bitwise_count(row[:, None] & by_word).sum(axis=0, dtype=np.int32) for row in a]
    shared = np.array(counts, float)
    either = np.bitwise_count(a).sum(axis=1)[:, None] + np.bitwise_count(b).sum(axis=1)
    shared = shared.reshape(either.shape)
    return np.asarray(1 - shared / np.maximum(either - shared, 1))


def _words(has: Bools) -> Ints:
    packed = np.packbits(has, axis=1)
    return np.ascontiguousarray(np.pad(packed, [(0, 0), (0, -packed.shape[1] % 8)])).view(np.uint64)
