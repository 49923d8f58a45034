"""The Jaccard distance on reactions or gene families, ``1 − |A ∩ B| / |A ∪ B|``: the baseline."""

from collections.abc import Sequence

import numpy as np

from metaphylo import jobs
from metaphylo.accelerate import kernel, popcount
from metaphylo.methods.explanation import PairExplanation, Part, sole_holder
from metaphylo.model.arrays import Bits, Floats, Ints
from metaphylo.model.distances import Distances
from metaphylo.model.families import plural
from metaphylo.model.views import CharacterSets
from metaphylo.store import content_key

ROWS_PER_TILE = 128


def distances(view: CharacterSets, seed: int) -> Distances:
    return Distances(view.ids, between(view, range(len(view.ids))))


def between(view: CharacterSets, rows: Sequence[int]) -> Floats:
    """The distances from some organisms to all."""
    words = _pack(np.ascontiguousarray(view.present.T).view(np.uint8))
    sizes = np.bitwise_count(words).sum(axis=0, dtype=np.int64)
    spans = jobs.spans(len(rows), ROWS_PER_TILE)
    tiles = [np.array(rows[span.start : span.stop], dtype=np.int64) for span in spans]
    blocks = jobs.run(
        _tile, (words, sizes), tiles, "Jaccard", lambda: content_key("jaccard", words, list(rows))
    )
    matrix = np.empty((len(rows), len(view.ids)))
    for span, block in zip(spans, blocks, strict=True):
        matrix[span.start : span.stop] = block
    return matrix


def explain_pair(view: CharacterSets, a: int, b: int, seed: int) -> PairExplanation:
    first, second = view.present[a], view.present[b]
    share = 1 / max((first | second).sum(), 1)
    parts = [
        Part(view.characters[at], share, sole_holder(view.ids, view.present[:, at], a, b))
        for at in np.flatnonzero(first != second)
    ]
    reading = (
        f"They share {(first & second).sum():,} {plural(view.kind)}. The {len(parts):,} that only "
        "one of them has add up to the distance, and each counts the same."
    )
    return PairExplanation(view.kind, "Part of the distance", parts, reading)


def _tile(sets: tuple[Ints, Ints], rows: Ints) -> Floats:
    return _rows(*sets, rows)


@kernel
def _pack(by_reaction: Bits) -> Ints:
    """Words of 64 reactions × organisms, so that the inner loops run along the organisms."""
    reactions, organisms = by_reaction.shape
    words = np.zeros(((reactions + 63) // 64, organisms), np.uint64)
    for reaction in range(reactions):
        word, has, shift = words[reaction // 64], by_reaction[reaction], np.uint64(reaction % 64)
        for organism in range(organisms):
            word[organism] |= np.uint64(has[organism]) << shift
    return words


@kernel
def _rows(words: Ints, sizes: Ints, rows: Ints) -> Floats:
    organisms = len(sizes)
    result = np.empty((len(rows), organisms))
    for place in range(len(rows)):
        common = np.zeros(organisms, np.int64)
        for index in range(len(words)):
            word = words[index]
            own = word[rows[place]]
            for other in range(organisms if own else 0):
                common[other] += popcount(own & word[other])
        for other in range(organisms):
            union = sizes[rows[place]] + sizes[other] - common[other]
            result[place, other] = (union - common[other]) / max(union, 1)
    return result
