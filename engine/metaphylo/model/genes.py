"""The genes and copy numbers behind an organism's ids, compressed until they are asked for."""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, islice

import msgspec
import numpy as np

from metaphylo.errors import InputError
from metaphylo.model.arrays import Bits, Ints
from metaphylo.model.frozen import Frozen

MAX_RECORD_BYTES = 1 << 28
"""Of one organism, unpacked: about five million genes."""


@dataclass(frozen=True)
class Genes:
    """Of one organism. An id is a gene family or a reaction."""

    by_id: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    counts: Mapping[str, int] = field(default_factory=dict)
    """Copy numbers above 1. A record holds only those that `Families` does not."""

    def copies(self, id_: str) -> int:
        """Of an id that the organism has."""
        return self.counts.get(id_) or len(self.by_id.get(id_, ())) or 1

    def packed(self, lists: Sequence["GeneLists"] = ()) -> bytes:
        """The genes of ``lists`` take the place of any that their ids have here."""
        if not (self.by_id or self.counts or lists):
            return b""
        names = list(dict.fromkeys(each.names for each in lists))
        stored = [
            _StoredLists(
                each.ids, each.sizes.tolist(), each.places.tolist(), names.index(each.names)
            )
            for each in lists
        ]
        record = _Record(self.by_id, self.counts, list(map(msgspec.Raw, names)), stored)
        content = msgspec.msgpack.encode(record, order="deterministic")
        if len(content) > MAX_RECORD_BYTES:
            raise InputError(f"One genome's gene names take more than {MAX_RECORD_BYTES >> 20} MB")
        return zlib.compress(content, 1)


@dataclass(frozen=True, eq=False)
class GeneLists(Mapping[str, tuple[str, ...]]):
    """The genes behind ids, in arrays. As a dict they take five times the memory, and more time."""

    ids: tuple[str, ...]
    sizes: Ints
    """How many genes each id has. One with none is no key."""
    places: Ints
    """Among the names, for one id after another."""
    names: bytes
    """`packed_names`, which an organism's lists of several kinds share."""

    def __getitem__(self, id_: str) -> tuple[str, ...]:
        return self._whole[id_]

    def __iter__(self) -> Iterator[str]:
        return compress(self.ids, self.sizes.tolist())

    def __len__(self) -> int:
        return int(np.count_nonzero(self.sizes))

    def of_ids(self, is_wanted: Callable[[str], object] = bool) -> dict[str, tuple[str, ...]]:
        wanted = np.zeros(len(self.ids), bool)
        wanted[list(compress(range(len(self.ids)), map(is_wanted, self.ids)))] = True
        wanted &= self.sizes > 0
        names = msgspec.msgpack.decode(self.names, type=list[str])
        genes = map(names.__getitem__, self.places[np.repeat(wanted, self.sizes)].tolist())
        pairs = zip(compress(self.ids, wanted.tolist()), self.sizes[wanted].tolist(), strict=True)
        return {id_: tuple(islice(genes, size)) for id_, size in pairs}

    @cached_property
    def _whole(self) -> dict[str, tuple[str, ...]]:
        return self.of_ids()


def packed_names(genes: Sequence[str]) -> bytes:
    return msgspec.msgpack.encode(genes)


class _StoredLists(msgspec.Struct):
    ids: tuple[str, ...]
    sizes: list[int]
    places: list[int]
    names: int
    """Which of the record's."""


class _Record(msgspec.Struct, omit_defaults=True):
    by_id: Mapping[str, tuple[str, ...]]
    counts: Mapping[str, int]
    # Format 2 ends here.
    names: list[msgspec.Raw] = []
    lists: list[_StoredLists] = []

    def genes(self) -> Genes:
        by_id = dict(self.by_id)
        for each in self.lists:
            if sum(each.sizes) != len(each.places):
                raise ValueError("inconsistent genes")
            sizes, places = np.array(each.sizes, np.int64), np.array(each.places, np.int64)
            by_id |= GeneLists(each.ids, sizes, places, bytes(self.names[each.names])).of_ids()
        return Genes(dict(sorted(by_id.items())), self.counts)


@dataclass(frozen=True, eq=False)
class GeneRecords(Frozen):
    """One packed `Genes` for each organism of a dataset, in its order."""

    data: Bits
    starts: Ints
    """``data[starts[i] : starts[i + 1]]`` is organism i's."""

    @classmethod
    def none(cls, organisms: int) -> "GeneRecords":
        return cls(np.zeros(0, np.uint8), np.zeros(organisms + 1, np.int64))

    @classmethod
    def of(cls, records: Sequence[bytes | memoryview]) -> "GeneRecords":
        starts = np.cumsum([0, *map(len, records)], dtype=np.int64)
        return cls(np.frombuffer(b"".join(records), np.uint8), starts)

    @classmethod
    def merged(cls, parts: Sequence["GeneRecords"], order: Ints) -> "GeneRecords":
        """The parts' organisms one after another, and then put in this order."""
        records = [part._record(row) for part in parts for row in range(len(part))]
        return cls.of([records[row] for row in order.tolist()])

    def __len__(self) -> int:
        return len(self.starts) - 1

    def select(self, organisms: Ints) -> "GeneRecords":
        return self.of([self._record(row) for row in organisms.tolist()])

    def read(self, organism: int) -> Genes:
        if not (record := self._record(organism)):
            return Genes()
        try:
            content = zlib.decompressobj().decompress(record, MAX_RECORD_BYTES)
            return msgspec.msgpack.decode(content, type=_Record).genes()
        except (zlib.error, msgspec.DecodeError, ValueError, IndexError, OverflowError) as error:
            raise InputError("The dataset's gene names are damaged; import it again") from error

    def _record(self, organism: int) -> memoryview:
        return self.data.data[self.starts[organism] : self.starts[organism + 1]]
