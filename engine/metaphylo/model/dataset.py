"""Organisms as sets of a catalogue's steps."""

import difflib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from metaphylo.errors import InputError, some
from metaphylo.model.arrays import Bits, Bools, Ints
from metaphylo.model.bits import columns
from metaphylo.model.catalogue import Catalogue, Step, StepIndex
from metaphylo.model.taxonomy import Lineage
from metaphylo.store import content_key


@dataclass(frozen=True)
class Organism:
    """Who an organism is. No method reads any of this."""

    id: str
    name: str
    source: str
    lineage: Lineage = ()
    completeness: float | None = None
    """Of a draft genome, from 0 to 1."""
    genes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The gene ids behind each reaction, where the input gave them."""


@dataclass(frozen=True)
class Source:
    """A tool or database that organisms came from: the reactions it can report, as steps."""

    name: str
    reportable: frozenset[str]
    steps: frozenset[Step]

    @cached_property
    def digest(self) -> str:
        return content_key(self.name, self.reportable, self.steps)

    @cached_property
    def steps_of(self) -> dict[str, list[Step]]:
        """The steps of each reaction, without the other reactions that share them."""
        steps_of: dict[str, list[Step]] = {}
        for step in self.steps:
            for reaction, part in zip(step.reactions, step.apart(), strict=False):
                steps_of.setdefault(reaction, []).append(part)
        return steps_of


@dataclass(frozen=True, eq=False)
class Dataset:
    """A catalogue, organisms in id order, and which steps each has. Never changed once made."""

    catalogue: Catalogue
    organisms: tuple[Organism, ...]
    bits: Bits
    """One row a step; its bits are the organisms."""
    sources: Mapping[str, Source]
    provenance: Mapping[str, str] = field(default_factory=dict)
    reference: str | None = None
    """A Newick tree that stands in for the taxonomy."""

    def __post_init__(self) -> None:
        self.bits.flags.writeable = False

    @classmethod
    def of(
        cls,
        catalogue: Catalogue,
        organisms: Sequence[Organism],
        has_step: Bools,
        sources: Iterable[Source],
        provenance: Mapping[str, str] | None = None,
    ) -> "Dataset":
        """From an organisms × steps matrix, with the organisms in any order."""
        order = _in_id_order(organisms)
        return cls(
            catalogue,
            tuple(organisms[row] for row in order),
            np.ascontiguousarray(np.packbits(has_step[order], axis=0).T),
            {source.name: source for source in sources},
            dict(provenance or {}),
        )

    @classmethod
    def merged(cls, datasets: Sequence["Dataset"]) -> "Dataset":
        """All organisms of all datasets. Sources of one name become one."""
        if len(datasets) == 1:
            return datasets[0]
        catalogue = Catalogue.merged([each.catalogue for each in datasets])
        organisms = [organism for each in datasets for organism in each.organisms]
        parts: list[Bits] = []
        places: list[int] = []
        sources: dict[str, Source] = {}
        for each in datasets:
            first = 8 * sum(part.shape[1] for part in parts)
            places += range(first, first + len(each))
            parts.append(np.zeros((len(catalogue.steps), each.bits.shape[1]), np.uint8))
            parts[-1][[catalogue.position[step] for step in each.catalogue.steps]] = each.bits
            for name, new in each.sources.items():
                if (old := sources.setdefault(name, new)) is not new:
                    sources[name] = Source(
                        name, old.reportable | new.reportable, old.steps | new.steps
                    )
        provenance = {k: v for each in datasets[::-1] for k, v in each.provenance.items()}
        reference = next((each.reference for each in datasets if each.reference), None)
        order = _in_id_order(organisms)
        bits = columns(np.hstack(parts), np.array(places, dtype=np.int64)[order])
        ordered = tuple(organisms[row] for row in order)
        return cls(catalogue, ordered, bits, sources, provenance, reference)

    def __len__(self) -> int:
        return len(self.organisms)

    def __repr__(self) -> str:
        return f"<Dataset of {len(self):,} organisms and {len(self.catalogue.steps):,} steps>"

    @cached_property
    def ids(self) -> tuple[str, ...]:
        return tuple(organism.id for organism in self.organisms)

    @cached_property
    def position(self) -> dict[str, int]:
        return {id_: row for row, id_ in enumerate(self.ids)}

    @cached_property
    def digest(self) -> str:
        """The content hash that results record."""
        used = sorted({organism.source for organism in self.organisms} & self.sources.keys())
        sources = [self.sources[name].digest for name in used]
        return content_key(
            self.catalogue.digest, self.organisms, self.bits, sources, self.reference
        )

    @cached_property
    def has_reactions(self) -> bool:
        """False for plain networks, also where they share a catalogue with the atlas."""
        return bool(self.bits[self.catalogue.reactions.steps].any())

    def organism(self, id_: str) -> Organism:
        return self.organisms[self.row(id_)]

    def row(self, id_: str) -> int:
        """Where an organism is. An id in another letter case finds it, if only one fits."""
        if id_ in self.position:
            return self.position[id_]
        rows = self._rows_by_folded_id.get(id_.casefold(), [])
        if len(rows) == 1:
            return rows[0]
        close = ", ".join(f"{each.id} ({each.name})" for each in self._close_to(id_.casefold()))
        raise InputError(
            f"Unknown organism {id_!r}" + (f"; did you mean {close}?" if close else "")
        )

    def select(self, ids: Iterable[str]) -> "Dataset":
        """These organisms only, on the same catalogue."""
        rows = np.array(sorted({self.row(id_) for id_ in ids}), dtype=np.int64)
        if len(rows) == len(self):
            return self
        organisms = tuple(self.organisms[row] for row in rows)
        return replace(self, organisms=organisms, bits=columns(self.bits, rows))

    def with_steps(self, has_step: Bools) -> "Dataset":
        """The same organisms with another organisms × steps matrix."""
        return replace(self, bits=np.packbits(has_step.T, axis=1))

    def has_step(self) -> Bools:
        """Organisms × steps, as a new array."""
        return self._unpack(self.bits)

    def has(self, index: StepIndex[Any]) -> Bools:
        """Organisms × the items of one of the catalogue's indexes, as a new array."""
        return self._unpack(self.item_bits(index))

    def item_bits(self, index: StepIndex[Any]) -> Bits:
        """Like `bits`, with one row an item."""
        if not index.items:
            return self.bits[:0]
        return np.bitwise_or.reduceat(self.bits[index.steps], index.starts[:-1], axis=0)

    def count(self, index: StepIndex[Any]) -> Ints:
        """How many of an index's items each organism has."""
        return self.has(index).sum(axis=1, dtype=np.int32)

    def _unpack(self, bits: Bits) -> Bools:
        return np.unpackbits(bits, axis=1, count=len(self)).view(bool).T

    @cached_property
    def _rows_by_folded_id(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, id_ in enumerate(self.ids):
            rows.setdefault(id_.casefold(), []).append(row)
        return rows

    def _close_to(self, text: str, most: int = 3) -> list[Organism]:
        text = text[:100]
        named = [each for each in self.organisms if len(text) > 4 and text in each.name.casefold()]
        spellings = {
            spelling.casefold(): each
            for each in self.organisms[::-1]
            for spelling in (each.id, " ".join(each.name.split()[:2]))
        }
        close = named or [spellings[s] for s in difflib.get_close_matches(text, spellings, most)]
        return close[:most]


def _in_id_order(organisms: Sequence[Organism]) -> list[int]:
    ids = [organism.id for organism in organisms]
    if repeated := [id_ for id_, count in Counter(ids).items() if count > 1]:
        raise InputError(f"More than one organism has the id {some(sorted(repeated))}")
    return sorted(range(len(ids)), key=ids.__getitem__)
