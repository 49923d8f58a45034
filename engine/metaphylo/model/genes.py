"""The genes and copy numbers behind an organism's ids, compressed until they are asked for."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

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

    def packed(self) -> bytes:
        if not self.by_id and not self.counts:
            return b""
        record = msgspec.msgpack.encode(self, order="deterministic")
        if len(record) > MAX_RECORD_BYTES:
            raise InputError(f"One genome's gene names take more than {MAX_RECORD_BYTES >> 20} MB")
        return zlib.compress(record, 1)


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
            return msgspec.msgpack.decode(content, type=Genes)
        except (zlib.error, msgspec.DecodeError) as error:
            raise InputError("The dataset's gene names are damaged; import it again") from error

    def _record(self, organism: int) -> memoryview:
        return self.data.data[self.starts[organism] : self.starts[organism + 1]]
