"""The KOs or EC numbers that each organism's source gave, also those that name no reaction."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Literal

import numpy as np

from metaphylo.model.arrays import Bits, Bools, Ints
from metaphylo.model.bits import columns, joined, unpacked
from metaphylo.model.frozen import Frozen

ListKind = Literal["kos", "enzymes"]
LIST_KINDS: tuple[ListKind, ...] = ("kos", "enzymes")
_ORGANISMS_AT_ONCE = 1024


@dataclass(frozen=True, eq=False)
class IdLists(Frozen):
    """Ids of one kind, for the organisms of a dataset in its order."""

    ids: tuple[str, ...]
    """Sorted. Some organism has each."""
    bits: Bits
    """One row an id; its bits are the organisms."""
    listed: Bools
    """Which organisms have a list. For the others, a 0 in `bits` says nothing."""

    @classmethod
    def none(cls, organisms: int) -> "IdLists":
        return cls((), np.zeros((0, (organisms + 7) // 8), np.uint8), np.zeros(organisms, bool))

    @classmethod
    def of(cls, ids: Sequence[str], has: Bools) -> "IdLists":
        """From an organisms × ids matrix."""
        order = sorted(range(len(ids)), key=ids.__getitem__)
        bits = np.packbits(has.T[order], axis=1)
        return cls(tuple(sorted(ids)), bits, np.asarray(has.any(axis=1)))._without_empty_rows()

    @classmethod
    def from_lists(cls, lists: Sequence[Sequence[str]]) -> "IdLists":
        """From each organism's ids. An organism with none has no list."""
        ids = tuple(sorted(set().union(*lists)))
        row_of = {id_: row for row, id_ in enumerate(ids)}.__getitem__
        bits = np.empty((len(ids), (len(lists) + 7) // 8), np.uint8)
        for start in range(0, len(lists), _ORGANISMS_AT_ONCE):
            block = lists[start : start + _ORGANISMS_AT_ONCE]
            has = np.zeros((len(block), len(ids)), bool)
            for row, own in zip(has, block, strict=True):
                row[np.fromiter(map(row_of, own), np.int64, len(own))] = True
            bits[:, start // 8 : (start + len(block) + 7) // 8] = np.packbits(has, axis=0).T
        return cls(ids, bits, np.array([len(own) > 0 for own in lists], bool))

    @classmethod
    def merged(cls, parts: Sequence["IdLists"], order: Ints) -> "IdLists":
        """The parts' organisms one after another, and then put in this order."""
        ids = tuple(sorted({id_ for part in parts for id_ in part.ids}))
        position = {id_: row for row, id_ in enumerate(ids)}
        placed = [(p.bits, [position[id_] for id_ in p.ids], len(p.listed)) for p in parts]
        listed = np.concatenate([part.listed for part in parts])[order]
        return cls(ids, joined(placed, len(ids), order), listed)

    @cached_property
    def position(self) -> dict[str, int]:
        return {id_: row for row, id_ in enumerate(self.ids)}

    def has(self) -> Bools:
        """Organisms × ids, as a new array."""
        return unpacked(self.bits, len(self.listed))

    def select(self, organisms: Ints) -> "IdLists":
        chosen = IdLists(self.ids, columns(self.bits, organisms), self.listed[organisms])
        return chosen._without_empty_rows()

    def only(self, kept: Bools) -> "IdLists":
        """With the ids that are marked."""
        return IdLists(tuple(compress(self.ids, kept)), self.bits[kept], self.listed)

    def _without_empty_rows(self) -> "IdLists":
        return self.only(np.asarray(self.bits.any(axis=1)))
