"""From what any reader has found to one profile for each genome."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from metaphylo.errors import InputError
from metaphylo.io.cells import check_spellings, id_problem, is_blank
from metaphylo.io.columns import Codes, Column
from metaphylo.io.files import File, id_from_name, quoted
from metaphylo.io.lists import Lists
from metaphylo.model.arrays import Bools
from metaphylo.model.copies import MOST_COPIES
from metaphylo.model.genes import GeneLists, packed_names
from metaphylo.sources.annotations import splitting
from metaphylo.sources.annotations.ids import Found, Id, best_first
from metaphylo.sources.annotations.splitting import GeneNames
from metaphylo.sources.profiles import MAX_ORGANISMS, IdKind, Profile

MOST_IDS_OF_A_GENE = 10
"""Names that average more ids than this are genomes."""
_LONGEST_NAME = 200
_AT_ONCE = 1 << 22
_APPENDED_IDS = re.compile(r"\s*\[(EC:|PF\d|[A-Z]{2,3}\d)[^\]]*\]$")


class NoIds(InputError):
    """A genome's file without any id, such as the GFF of a program that only finds genes."""


class Pseudogenes(NamedTuple):
    """Those that a file lists, and that were left out."""

    file: str
    number: int


class Row(NamedTuple):
    line: int
    gene: str
    ids: Found
    genome: str = ""
    copies: int = 1


@dataclass(frozen=True)
class Hits:
    """Rows that each give a genome some ids. Genome and gene may be empty."""

    file: File
    genomes: Column
    genes: Column
    ids: Sequence[tuple[Lists[Id], Codes]]
    """For each column of ids, what its distinct cells hold, and each row's cell."""
    copies: Codes
    line_of: Callable[[int], int] | None = None
    """Of a row. A matrix has none, and checks its genomes' names itself."""
    definitions: Iterable[tuple[Found, str]] = ()
    copies_add_up: bool = False
    """Whether rows with one id are different genes. Else they may repeat each other."""

    @classmethod
    def of(cls, file: File, rows: Iterable[Row]) -> "Hits":
        lines, genes, found, genomes, copies = [*zip(*rows, strict=True)] or [()] * 5
        ids = [(Lists.of(found), np.arange(len(lines)))]
        counts = np.array(copies, np.uint16)
        return cls(file, Column.of(genomes), Column.of(genes), ids, counts, lines.__getitem__)

    def at(self, rows: Codes) -> "Hits":
        line_of = self.line_of
        return replace(
            self,
            genomes=self.genomes.at(rows),
            genes=self.genes.at(rows),
            ids=[(found, codes[rows]) for found, codes in self.ids],
            copies=self.copies[rows],
            line_of=line_of and (lambda row: line_of(rows[row])),
        )

    def spread(self, field: str, column: Column, parts: Callable[[str], Sequence[str]]) -> "Hits":
        """With a row for each of the ``genes`` or ``genomes`` that the column's cells list."""
        lists = Lists.of(list(map(parts, column.values)))
        rows, codes = lists.spread(column.codes)
        hits, own = self.at(rows), Column(list(lists.values), codes)
        return replace(hits, genes=own) if field == "genes" else replace(hits, genomes=own)

    def line_in(self, column: Column, value: str) -> int:
        return self.line_of(column.first_row(value)) if self.line_of else 0


@dataclass(frozen=True)
class Manner:
    """How a format's hits become profiles."""

    format: str
    tool: str = ""
    best: IdKind | None = None
    """The kind that gives the reactions, where that is not the usual one."""
    both_kinds: bool = False
    """Whether a gene without a KO counts by its EC numbers."""
    searched: Collection[IdKind] = ()
    """The kinds of which a genome has none if the file lists none."""
    unnamed: str = ""
    """The id of a genome that the rows do not name, in place of the file's name."""


def profiles(hits: Hits, manner: Manner, split: str = "") -> Iterator[Profile | GeneNames]:
    """Each genome's ids of every kind. Those of the best kind give it its reactions."""
    file, by_gene_names = hits.file, not any(hits.genomes.values)
    hits = _named(_split(hits, split) if split and by_gene_names else hits, manner)
    if hits.copies.max(initial=0) == MOST_COPIES:  # abundances, of which some may be whole numbers
        hits = replace(hits, copies=np.minimum(hits.copies, 1), copies_add_up=False)
    index = _Index(hits)
    if not (kinds := best_first(index.sizes())):
        raise NoIds(str(file.error("no gene has a KO, an EC number or another family's id")))
    kinds.sort(key=lambda kind: kind is not manner.best)
    kinds += [kind for kind in manner.searched if kind not in kinds]
    names = _names(hits.definitions)
    # NumPy sorts small integers in linear time.
    codes = hits.genomes.codes.astype(np.min_scalar_type(len(hits.genomes.values)))
    order, ends = np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))
    groups = [*np.split(order, ends[:-1]), *[order[:0]] * (len(hits.genomes.values) - len(ends))]
    for organism, rows in zip(hits.genomes.values, groups, strict=True):
        blank = Profile(organism, kinds[0], (), file.name, manner.format, names=names)
        main, *others = lists = index.lists(blank, kinds, rows)
        if by_gene_names and organism == hits.genomes.values[0]:
            yield from _gene_names(hits, lists, split)
        sizes = [(index.genes_in(rows), "genes"), *((len(p.ids), p.kind.value) for p in others)]
        yield replace(
            main,
            tool=manner.tool,
            contents=", ".join(_counted(size, unit) for size, unit in sizes if size),
            others=tuple(others),
            supplement=_supplement(main, others) if manner.both_kinds else None,
        )


class _Index:
    """The hits' ids and genes by number. Ids are numbered by kind, and then in their order."""

    def __init__(self, hits: Hits) -> None:
        found = [id_ for lists, _ in hits.ids for id_ in lists.values]
        labels = np.fromiter(map(itemgetter(1), found), object, len(found))
        # With the index, NumPy uses a sort that gains from the sorted runs which readers give.
        self.ids, _, places = np.unique(labels, return_index=True, return_inverse=True)
        self.hits = hits
        self.firsts = {kind: place * len(self.ids) for place, kind in enumerate(IdKind)}
        numbers = np.fromiter(map(self.firsts.__getitem__, map(itemgetter(0), found)), np.int64)
        ends = np.cumsum([len(lists.values) for lists, _ in hits.ids])
        self.numbers = np.split(numbers + places, ends[:-1])
        genes = hits.genes.sorted()
        self.genes, self.names = genes.codes, np.fromiter(genes.values, object)
        self.first_named = int(genes.values[:1] == [""])
        self.among_own = np.zeros(len(self.names), np.int32)
        """Each gene's place among those of the genome that is being listed."""

    def sizes(self) -> dict[IdKind, int]:
        occurs, counts = np.zeros(len(IdKind) * len(self.ids), bool), self.hits.copies > 0
        for (lists, codes), numbers in zip(self.hits.ids, self.numbers, strict=True):
            is_used = np.zeros(len(lists), bool)
            is_used[codes[counts]] = True
            for cells in np.array_split(np.flatnonzero(is_used), 1 + len(lists.items) // _AT_ONCE):
                occurs[numbers[lists.spread(cells)[1]]] = True
        return {k: int(occurs[n : n + len(self.ids)].sum()) for k, n in self.firsts.items()}

    def genes_in(self, rows: Codes) -> int:
        return len(self._named(self.genes[rows]))

    def lists(self, blank: Profile, kinds: Sequence[IdKind], rows: Codes) -> list[Profile]:
        rows = rows[self.hits.copies[rows] > 0]
        spread = [
            (rows[places], numbers[items])
            for (lists, codes), numbers in zip(self.hits.ids, self.numbers, strict=True)
            for places, items in [lists.spread(codes[rows])]
        ]
        rows, ids = map(np.concatenate, zip(*spread, strict=True))
        order = np.argsort(ids * len(self.names) + self.genes[rows])
        rows, ids = rows[order], ids[order]
        named = self._named(self.genes[rows])
        self.among_own[named] = np.arange(len(named))
        names = packed_names(self.names[named].tolist())
        return [
            self._filled(replace(blank, kind=kind), ids[own] - first, rows[own], names)
            for kind in kinds
            for first in [self.firsts[kind]]
            for own in [slice(*np.searchsorted(ids, [first, first + len(self.ids)]))]
        ]

    def _named(self, genes: Codes) -> Codes:
        """The distinct ones that have a name."""
        genes = np.sort(genes[genes >= self.first_named])
        return genes[_is_new(genes)]

    def _filled(self, blank: Profile, ids: Codes, rows: Codes, names: bytes) -> Profile:
        is_first, genes = _is_new(ids), self.genes[rows]
        starts = np.flatnonzero(is_first)
        labels = self.ids[ids[starts]]
        own = tuple(labels.tolist())
        if (counts := (genes >= self.first_named) & (is_first | _is_new(genes))).any():
            sizes = np.add.reduceat(counts, starts, dtype=np.int32)
            places = self.among_own[genes[counts]]
            return replace(blank, ids=own, genes=GeneLists(own, sizes, places, names))
        joined = np.add if self.hits.copies_add_up else np.maximum
        copies = joined.reduceat(self.hits.copies[rows], starts)
        several = zip(labels[copies > 1].tolist(), copies[copies > 1].tolist(), strict=True)
        return replace(blank, ids=own, copies=dict(several))


def _is_new(values: Codes) -> Bools:
    """Whether each differs from the one before it."""
    is_new = np.ones(len(values), bool)
    is_new[1:] = values[1:] != values[:-1]
    return is_new


def _split(hits: Hits, split: str) -> Hits:
    hits = replace(hits, genomes=hits.genes.mapped(splitting.splitter(split)))
    has_ids = np.any([(own.sizes > 0)[codes] for own, codes in hits.ids], axis=0)
    unfit = ~hits.genomes.each(bool)
    for row in np.flatnonzero(unfit & has_ids & hits.genes.each(bool))[:1].tolist():
        gene = hits.genes.cell(row)
        cause = f"the split {quoted(split)} does not fit {quoted(gene, 80)}"
        raise hits.file.error(cause, hits.line_in(hits.genes, gene))
    hits = hits.at(np.flatnonzero(has_ids | ~unfit))  # without titles, for all that can be told
    return replace(hits, genomes=Column.of(hits.genomes))


def _named(hits: Hits, manner: Manner) -> Hits:
    file, given = hits.file, hits.genomes
    if len(given.values) > MAX_ORGANISMS:
        line = hits.line_in(given, given.values[MAX_ORGANISMS])
        raise file.error(f"more than {MAX_ORGANISMS:,} genomes", line)
    if hits.line_of and len(given) > len(given.values):
        check_spellings(file, given.values, lambda name: hits.line_in(given, name))
    genomes = given.mapped(lambda name: name or manner.unnamed or id_from_name(file.name))
    for name in genomes.values:
        if problem := id_problem(name):
            line = hits.line_in(given, name) if name in given.values else 0
            raise file.error(f"the genome's name {problem}", line)
    return replace(hits, genomes=genomes)


def _names(definitions: Iterable[tuple[Found, str]]) -> dict[str, str]:
    """What each id is called most often. A text for several ids must have a part for each."""
    votes: Counter[tuple[str, str]] = Counter()
    for found, text in definitions:
        parts = [text] if len(found) == 1 else re.split("!!!" if "!!!" in text else "; ", text)
        if len(parts) == len(found):
            names = (_APPENDED_IDS.sub("", " ".join(part.split()).strip('"')) for part in parts)
            votes.update((id_, name) for (_, id_), name in zip(found, names, strict=True))
    return {
        id_: name[:_LONGEST_NAME]
        for id_, name in sorted(votes, key=lambda pair: (votes[pair], pair))
        if not is_blank(name) and name != "hypothetical protein" and name.isprintable()
    }


def _gene_names(hits: Hits, lists: Sequence[Profile], split: str) -> Iterator[GeneNames]:
    if genes := list(filter(None, hits.genes.values)):
        by_kind = {each.kind: each.genes for each in lists}
        markers = by_kind.get(IdKind.ORTHOLOG) or by_kind.get(IdKind.ENZYME, {})
        examples = tuple(dict.fromkeys([genes[0], genes[len(genes) // 2], genes[-1]]))
        rule = "" if split else splitting.suggested_rule(markers)
        yield GeneNames(hits.file.name, examples, rule, split)


def _counted(size: int, unit: str) -> str:
    return f"{size:,} {unit if size > 1 else unit.replace('families', 'family').removesuffix('s')}"


def _supplement(main: Profile, others: Sequence[Profile]) -> Profile | None:
    if main.kind is not IdKind.ORTHOLOG:
        return None
    by_kind = {p.kind: p.genes for p in (main, *others) if isinstance(p.genes, GeneLists)}
    kos, enzymes = (by_kind[k].of_ids() if k in by_kind else {} for k in (main.kind, IdKind.ENZYME))
    with_ko = set().union(*kos.values())
    rest = {
        enzyme: own
        for enzyme, genes in enzymes.items()
        if (own := tuple(sorted(set(genes) - with_ko)))
    }
    return replace(main, kind=IdKind.ENZYME, ids=tuple(rest), genes=rest)
