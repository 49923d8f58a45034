"""Organisms as sets of a catalogue's steps."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from itertools import compress
from typing import Any

import numpy as np

from metaphylo.errors import InputError, some
from metaphylo.model.arrays import Bits, Bools, Ints
from metaphylo.model.bits import column_sums, columns, joined, unpacked
from metaphylo.model.catalogue import Catalogue, Step, StepIndex
from metaphylo.model.families import OF_REACTIONS, VOCABULARIES, Families
from metaphylo.model.frozen import Frozen, FrozenDict
from metaphylo.model.genes import GeneRecords, Genes
from metaphylo.model.homologs import HomologTables
from metaphylo.model.matching import Matcher
from metaphylo.model.own_functions import OwnFunction, united
from metaphylo.model.taxonomy import Lineage
from metaphylo.store import content_key

_PUBLIC = "digest homologs ids metadata organism organisms provenance reference select"
"""What tab completion offers. The rest is for the engine."""


@dataclass(frozen=True)
class Organism(Frozen):
    """Who an organism is. No method reads any of this."""

    id: str
    name: str
    source: str
    lineage: Lineage = ()
    completeness: float | None = None
    """Of a draft genome, from 0 to 1."""
    genes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The genes behind each reaction of a model or of KGML. Others are in `Dataset.genes`."""
    ancestor: bool = False
    """Whether it was inferred for an inner node of a tree."""
    predicted_lineage: Lineage = ()
    """Taken from its nearest organism. Never the reference for a score."""
    contamination: float | None = None
    """As CheckM estimates it: 0.05 for 5%. That of a mixed bin can pass 1."""

    @property
    def share_seen(self) -> float:
        """Its completeness. A genome without an estimate counts as whole."""
        return 1.0 if self.completeness is None else min(self.completeness, 1)


@dataclass
class _Identity:
    """What format 1 knew of an organism. Links hold digests of these fields, in this order."""

    id: str
    name: str
    source: str
    lineage: Lineage
    completeness: float | None
    genes: Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Source:
    """A tool or database that organisms came from: the reactions it can report, as steps."""

    name: str
    reportable: frozenset[str]
    steps: frozenset[Step]
    biased: frozenset[str] | None = None
    """Its annotation bias: the reactions and genes that it reports far more or less often than
    other sources do for the same organisms. None until they have been looked for."""

    @cached_property
    def digest(self) -> str:
        biased = [self.biased] if self.biased else []
        return content_key(self.name, self.reportable, self.steps, *biased)

    def united(self, other: "Source") -> "Source":
        if other is self:
            return self
        known = [each for each in (self.biased, other.biased) if each]
        biased = frozenset().union(*known) if known else None
        return Source(
            self.name, self.reportable | other.reportable, self.steps | other.steps, biased
        )

    @cached_property
    def steps_of(self) -> dict[str, list[Step]]:
        """The steps of each reaction, without the other reactions that share them."""
        steps_of: dict[str, list[Step]] = {}
        for step in self.steps:
            for reaction, part in zip(step.reactions, step.apart(), strict=False):
                steps_of.setdefault(reaction, []).append(part)
        return steps_of


@dataclass(frozen=True, eq=False)
class Dataset(Frozen):
    """A catalogue, organisms in id order, and which steps each has. Never changed once made.

    ``len``, ``in`` and ``for`` go over the organisms' ids.
    """

    catalogue: Catalogue
    organisms: tuple[Organism, ...]
    bits: Bits
    """One row a step; its bits are the organisms."""
    sources: Mapping[str, Source]
    provenance: Mapping[str, str] = field(default_factory=dict)
    reference: str | None = None
    """A Newick tree that stands in for the taxonomy."""
    families: Mapping[str, Families] = field(default_factory=dict)
    """By vocabulary. Those that are not given are filled in, with no organism annotated."""
    genes: GeneRecords = field(default_factory=lambda: GeneRecords.none(0))
    metadata: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """The user's columns: name → organism id → value."""
    homologs: HomologTables | None = None
    """What pairs the proteins of its plain networks."""
    functions: tuple[OwnFunction, ...] = ()
    """The user's own."""

    def __post_init__(self) -> None:
        given = {name: each for name, each in self.families.items() if each.annotated.any()}
        filled = dict.fromkeys(VOCABULARIES, Families.none(len(self))) | given
        object.__setattr__(self, "families", filled)
        super().__post_init__()
        if not len(self.genes.data):
            object.__setattr__(self, "genes", GeneRecords.none(len(self)))
        if {len(self.genes), *(len(each.annotated) for each in filled.values())} != {len(self)}:
            raise ValueError("The gene families and genes are those of other organisms")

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
        order = in_id_order(organisms)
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
        order = np.array(in_id_order(organisms), dtype=np.int64)
        parts = [
            (each.bits, [catalogue.position[step] for step in each.catalogue.steps], len(each))
            for each in datasets
        ]
        metadata: dict[str, dict[str, str]] = {}
        sources: dict[str, Source] = {}
        for each in datasets:
            for name, source in each.sources.items():
                sources[name] = sources.get(name, source).united(source)
            for column, values in each.metadata_of(each.ids).items():
                metadata.setdefault(column, {}).update(values)
        return cls(
            catalogue,
            tuple(organisms[row] for row in order),
            joined(parts, len(catalogue.steps), order),
            sources,
            {k: v for each in datasets[::-1] for k, v in each.provenance.items()},
            next((each.reference for each in datasets if each.reference), None),
            {v: Families.merged([d.families[v] for d in datasets], order) for v in VOCABULARIES},
            GeneRecords.merged([each.genes for each in datasets], order),
            metadata,
            HomologTables.of(t for each in datasets if each.homologs for t in each.homologs.tables),
            united(function for each in datasets for function in each.functions),
        )

    def __len__(self) -> int:
        return len(self.organisms)

    def __iter__(self) -> Iterator[str]:
        return iter(self.ids)

    def __contains__(self, id_: object) -> bool:
        return id_ in self.position

    def __dir__(self) -> list[str]:
        return _PUBLIC.split()

    def __repr__(self) -> str:
        lines = (f"  {title + ':':<14}{text}" for title, text in self._summary().items())
        return "\n".join([self._title(), *lines])

    def _repr_html_(self) -> str:
        rows = "".join(
            f'<tr><th>{title}</th><td style="text-align: left">{escape(text)}</td></tr>'
            for title, text in self._summary().items()
        )
        return f"<strong>{self._title()}</strong><table>{rows}</table>"

    @cached_property
    def ids(self) -> tuple[str, ...]:
        return tuple(organism.id for organism in self.organisms)

    @cached_property
    def position(self) -> Mapping[str, int]:
        return FrozenDict({id_: row for row, id_ in enumerate(self.ids)})

    @cached_property
    def digest(self) -> str:
        """The content hash that results record."""
        used = sorted({organism.source for organism in self.organisms} & self.sources.keys())
        sources = [self.sources[name].digest for name in used]
        organisms = [
            _Identity(o.id, o.name, o.source, o.lineage, o.completeness, o.genes)
            for o in self.organisms
        ]
        content = self.catalogue.digest, organisms, self.bits, sources, self.reference
        homologs = [self.homologs.digest] if self.homologs else []
        return content_key(*content, *self._since_format_1(), *homologs, *self._since_format_2())

    @cached_property
    def has_reactions(self) -> bool:
        """False for plain networks and pangenomes, also on a catalogue shared with the atlas."""
        return bool(self.bits[self.catalogue.reactions.steps].any())

    @cached_property
    def vocabularies(self) -> tuple[str, ...]:
        """Those in which some organism has a family."""
        return tuple(name for name, each in self.families.items() if each.ids)

    @property
    def is_plain(self) -> bool:
        """Whether these are plain networks: they have neither reactions nor gene families."""
        return not (self.has_reactions or self.vocabularies)

    def genes_of(self, id_: str) -> Genes:
        row = self.row(id_)
        genes = self.genes.read(row)
        counts = dict(genes.counts)
        for name in self.vocabularies:
            counts |= self.families[name].copies_in(row)
        return replace(genes, counts=counts)

    def metadata_of(self, ids: Sequence[str]) -> dict[str, dict[str, str]]:
        """The columns that have a value for some of these organisms, cut down to them."""
        return {
            column: own
            for column, values in self.metadata.items()
            if (own := {id_: values[id_] for id_ in ids if id_ in values})
        }

    def network_labels(self) -> dict[str, list[str]]:
        """The nodes of each plain network: of each organism that has no reactions or genes."""
        annotated = np.any([each.annotated for each in self.families.values()], axis=0)
        plain = np.flatnonzero((self.count(self.catalogue.reactions) == 0) & ~annotated)
        if not len(plain):
            return {}
        index = self.catalogue.compounds
        has = unpacked(columns(self.item_bits(index), plain), len(plain))
        return {
            self.ids[row]: list(compress(index.items, own))
            for row, own in zip(plain, has, strict=True)
        }

    def organism(self, id_: str) -> Organism:
        return self.organisms[self.row(id_)]

    def row(self, id_: str) -> int:
        """Where an organism is. Any name that fits only one organism finds it."""
        return self.position[id_ if id_ in self.position else Matcher.of(self).one(id_)]

    def select(self, ids: Iterable[str]) -> "Dataset":
        """These organisms only, on the same catalogue."""
        rows = np.array(sorted({self.row(id_) for id_ in ids}), dtype=np.int64)
        if len(rows) == len(self):
            return self
        organisms = tuple(self.organisms[row] for row in rows)
        return replace(
            self,
            organisms=organisms,
            bits=columns(self.bits, rows),
            families={each: self.families[each].select(rows) for each in self.vocabularies},
            genes=self.genes.select(rows),
            metadata=self.metadata_of([organism.id for organism in organisms]),
            homologs=self.homologs and self.homologs.touching(each.id for each in organisms),
        )

    def with_steps(self, has_step: Bools) -> "Dataset":
        """The same organisms with another organisms × steps matrix."""
        return replace(self, bits=np.packbits(has_step.T, axis=1))

    def has_step(self) -> Bools:
        """Organisms × steps, as a new array."""
        return unpacked(self.bits, len(self))

    def has(self, index: StepIndex[Any]) -> Bools:
        """Organisms × the items of one of the catalogue's indexes, as a new array."""
        return unpacked(self.item_bits(index), len(self))

    def item_bits(self, index: StepIndex[Any]) -> Bits:
        """Like `bits`, with one row an item."""
        if not index.items:
            return self.bits[:0]
        return np.bitwise_or.reduceat(self.bits[index.steps], index.starts[:-1], axis=0)

    def count(self, index: StepIndex[Any]) -> Ints:
        """How many of an index's items each organism has."""
        return column_sums(self.item_bits(index), len(self))

    def _title(self) -> str:
        return f"Dataset of {len(self):,} organism{'s' * (len(self) != 1)}"

    def _summary(self) -> dict[str, str]:
        """Of the parts that it has."""
        sources = Counter(each.source for each in self.organisms)
        reactions = np.count_nonzero(self.item_bits(self.catalogue.reactions).any(axis=1))

        def known(count: int) -> str:
            return f"for {count:,} of {len(self):,}" if count else ""

        summary = {
            "Ids": some(self.ids),
            "Sources": some(f"{name} ({count:,})" for name, count in sources.most_common()),
            "Reactions": f"{reactions:,}" if reactions else "",
            "Families": ", ".join(
                f"{len(self.families[each].ids):,} {VOCABULARIES[each]}"
                for each in self.vocabularies
            ),
            "Lineages": known(sum(bool(each.lineage) for each in self.organisms)),
            "Completeness": known(sum(each.completeness is not None for each in self.organisms)),
            "Metadata": some(self.metadata),
            "Reference": "your own tree" if self.reference else "",
            "Homologs": self.homologs.name if self.homologs else "",
            "Functions": some(each.name for each in self.functions),
        }
        return {title: text for title, text in summary.items() if text}

    def _since_format_1(self) -> list[object]:
        """The rest of the digest's content: nothing for a dataset that format 1 can hold."""
        inferred = [
            (each.id, each.ancestor, each.predicted_lineage)
            for each in self.organisms
            if each.ancestor or each.predicted_lineage
        ]
        kos, enzymes, genes = self.families["kos"], self.families["enzymes"], self.genes
        if not (inferred or self.metadata or kos.ids or enzymes.ids or len(genes.data)):
            return []
        lists = [part for each in (kos, enzymes) for part in (each.ids, each.bits, each.annotated)]
        return [inferred, self.metadata, *lists, genes.starts, genes.data]

    def _since_format_2(self) -> list[object]:
        """Nothing for a dataset that format 2 can hold."""
        foreign = {o.id: o.contamination for o in self.organisms if o.contamination is not None}
        parts: list[object] = [foreign] if foreign else []
        for name, own in self.families.items():
            if own.counted.any() or own.names or (own.ids and name not in OF_REACTIONS):
                parts += [name, own.ids, own.bits, own.annotated, own.counted, own.names]
                parts += [own.copies.starts, own.copies.families, own.copies.numbers]
        return [*parts, *self.functions]


def in_id_order(organisms: Sequence[Organism]) -> list[int]:
    ids = [organism.id for organism in organisms]
    if repeated := [id_ for id_, count in Counter(ids).items() if count > 1]:
        raise InputError(f"More than one organism has the id {some(sorted(repeated))}")
    return sorted(range(len(ids)), key=ids.__getitem__)
