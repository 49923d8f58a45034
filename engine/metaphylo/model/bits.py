"""Bit matrices with one row a step or an item, whose bits are the organisms."""

from collections.abc import Sequence

import numpy as np

from metaphylo.model.arrays import Bits, Bools, Ints

_CELLS_AT_ONCE = 1 << 21
_ROWS_AT_ONCE = 512


def columns(bits: Bits, wanted: Ints) -> Bits:
    """These organisms' bits, in this order. Unpacked whole, the atlas would take 65 MB."""
    result = np.empty((len(bits), (len(wanted) + 7) // 8), np.uint8)
    places, masks = wanted >> 3, (128 >> (wanted & 7)).astype(np.uint8)
    rows = 1 + _CELLS_AT_ONCE // max(len(wanted), 1)
    for start in range(0, len(bits), rows):
        block = slice(start, start + rows)
        result[block] = np.packbits(bits[block].take(places, axis=1) & masks, axis=1)
    return result


def unpacked(bits: Bits, organisms: int) -> Bools:
    """Organisms × rows, as a new array."""
    return np.unpackbits(bits, axis=1, count=organisms).view(bool).T


def column_sums(bits: Bits, organisms: int) -> Ints:
    """How many rows each organism has."""
    sums = np.zeros(organisms, np.int32)
    for start in range(0, len(bits), _ROWS_AT_ONCE):
        sums += unpacked(bits[start : start + _ROWS_AT_ONCE], organisms).sum(axis=1, dtype=np.int32)
    return sums


def joined(parts: Sequence[tuple[Bits, Sequence[int], int]], rows: int, order: Ints) -> Bits:
    """The parts' organisms one after another, and then put in this order.

    A part is its bits, the row that each of its rows becomes, and its number of organisms.
    """
    whole = np.zeros((rows, sum(bits.shape[1] for bits, _, _ in parts)), np.uint8)
    places: list[int] = []
    first = 0
    for bits, new_rows, organisms in parts:
        whole[new_rows, first : first + bits.shape[1]] = bits
        places += range(8 * first, 8 * first + organisms)
        first += bits.shape[1]
    return columns(whole, np.array(places, dtype=np.int64)[order])
