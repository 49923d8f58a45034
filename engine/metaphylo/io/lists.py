"""Cells that list several items, such as ``ko:K00001,ko:K00121``."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Generic, TypeVar

import numpy as np

from metaphylo.io.columns import Codes, Column, numbered

Item = TypeVar("Item", bound=Hashable)
Other = TypeVar("Other", bound=Hashable)
_BYTES_AT_ONCE = 16 << 20


@dataclass(frozen=True, eq=False)
class Lists(Generic[Item]):
    """A list for each distinct cell of a column."""

    values: Sequence[Item]
    items: Codes
    """Places among the values. Those of a list follow each other."""
    starts: Codes
    sizes: Codes

    @staticmethod
    def of(lists: Sequence[Sequence[Other]]) -> "Lists[Other]":
        return _in_a_row(*numbered(chain.from_iterable(lists)), _sizes(lists))

    def __len__(self) -> int:
        return len(self.sizes)

    def __iter__(self) -> Iterator[tuple[Item, ...]]:
        for start, size in zip(self.starts.tolist(), self.sizes.tolist(), strict=True):
            yield tuple(map(self.values.__getitem__, self.items[start : start + size].tolist()))

    def spread(self, cells: Codes) -> tuple[Codes, Codes]:
        """For each item of these cells, its cell's place and its value's."""
        sizes = self.sizes[cells]
        places = np.repeat(np.arange(len(cells)), sizes)
        shifts = self.starts[cells] + sizes - np.cumsum(sizes)
        return places, self.items[shifts[places] + np.arange(len(places))]

    def read(self, reader: Callable[[Item], Sequence[Other]]) -> "Lists[Other]":
        """With what the reader finds in each item, in place of that item."""
        found = list(map(reader, self.values))
        values = list(chain.from_iterable(found))
        inner = _in_a_row(values, np.arange(len(values), dtype=np.int32), _sizes(found))
        if (inner.sizes == 1).all():
            return Lists(values, self.items, self.starts, self.sizes)
        ends = np.concatenate([[0], np.cumsum(inner.sizes[self.items])])
        starts = ends[self.starts]
        sizes = ends[self.starts + self.sizes] - starts
        return Lists(values, inner.spread(self.items)[1], starts, sizes)

    def replaced(self, cells: Codes, others: "Lists[Item]") -> "Lists[Item]":
        """With other lists for these cells."""
        if not len(cells):
            return self
        starts, sizes = self.starts.copy(), self.sizes.copy()
        starts[cells], sizes[cells] = others.starts + len(self.items), others.sizes
        items = np.concatenate([self.items, others.items + np.int32(len(self.values))])
        return Lists([*self.values, *others.values], items, starts, sizes)


def words_in(column: Column, separator: str, containing: str = "", until: str = "") -> Lists[str]:
    """The words ``containing`` that text, each cut off at ``until``.

    Arrow splits all cells at once and beside other threads. Python sees each distinct word once.
    """
    import pyarrow as pa
    import pyarrow.compute as pc

    texts, blocks, sizes = column.in_arrow, [], []
    at_once = 1 + len(texts) * _BYTES_AT_ONCE // (1 + texts.nbytes)
    for start in range(0, len(texts) or 1, at_once):
        cells = pc.split_pattern(texts[start : start + at_once], separator)
        words, bounds = cells.values, np.from_dlpack(cells.offsets)
        if containing:
            kept = pc.indices_nonzero(pc.match_substring(words, containing))
            words = words.take(kept)
            bounds = np.searchsorted(np.from_dlpack(kept).view(np.int64), bounds)
        if until:
            parts = pc.split_pattern(words, until, max_splits=1)
            words = parts.values.take(parts.offsets[:-1])
        blocks.append(words.dictionary_encode())
        sizes.append(np.diff(bounds))
    own = Column.of_arrow(pa.concat_arrays(blocks)).sorted()
    return _in_a_row(own.values, own.codes, np.concatenate(sizes, dtype=np.int64))


def _sizes(lists: Sequence[Sequence[Item]]) -> Codes:
    return np.fromiter(map(len, lists), np.int64, len(lists))


def _in_a_row(values: Sequence[Item], items: Codes, sizes: Codes) -> Lists[Item]:
    return Lists(values, items, np.cumsum(sizes) - sizes, sizes)
