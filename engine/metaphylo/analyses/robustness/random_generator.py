"""Random numbers that follow from a key and a count, so that no row or thread has a say."""

from collections.abc import Iterable

import numpy as np

from metaphylo.accelerate import kernel
from metaphylo.model.arrays import Ints
from metaphylo.store import content_key


def key_of(*parts: object) -> int:
    return int(content_key(*parts)[:15], 16)


def keys_of(ids: Iterable[str], seed: int, replicate: int) -> Ints:
    return np.array([key_of(id_, seed, replicate) for id_ in ids], dtype=np.int64)


@kernel
def subkey(key: int, index: int) -> int:
    """The 63 high bits of SplitMix64's output number ``index``."""
    word = np.uint64(key) + np.uint64(index + 1) * np.uint64(0x9E3779B97F4A7C15)
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int(np.int64((word ^ (word >> np.uint64(31))) >> np.uint64(1)))


@kernel
def how_many(share: float, count: int, key: int) -> int:
    """``share · count``, rounded up or down at random so that it is right on average."""
    return int(share * count + (key >> 32) / 2**31)


@kernel
def chosen(wanted: int, count: int, key: int) -> Ints:
    """Some of ``range(count)``: the start of one shuffle, so a longer choice holds a shorter."""
    order = np.arange(count)
    for place in range(min(wanted, count)):
        other = place + subkey(key, place) % (count - place)
        order[place], order[other] = order[other], order[place]
    return order[:wanted]
