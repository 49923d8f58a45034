"""Tables of organisms' names and lineages."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from metaphylo.io.cells import folded, is_blank
from metaphylo.io.files import File, quoted
from metaphylo.io.schema import Schema
from metaphylo.io.tables import Table
from metaphylo.model.dataset import Organism
from metaphylo.model.matching import Matcher
from metaphylo.model.taxonomy import RANKS, Lineage, Taxon, name_at
from metaphylo.sources import atlas
from metaphylo.sources.profiles import ORGANISM_HEADINGS
from metaphylo.sources.reports import Report
from metaphylo.sources.side_tables.descriptions import Aliases, described

NAME = "taxonomy table"
LINEAGES = "lineages"
"""The key of the provenance that says whose taxonomy it is."""
MAX_LINEAGE_LENGTH = 100
LEAST_DEPTH = 3
"""With fewer ranks, such as a phylum alone, a table may be meant as metadata."""
SCHEMA = Schema(
    {
        "organism": f"stem assemblyaccession magid mag genomeaccession refseqaccession "
        f"genbankaccession ncbiaccession gtdbaccession {ORGANISM_HEADINGS} "
        "binname genomename isolate isolateid file filename",
        "name": "name organismname scientificname genomename fullname label organism "
        "ncbiorganismname",
        "lineage": "lineage fulllineage taxonomy classification gtdbtaxonomy "
        "gtdbclassification ncbilineage ncbitaxonomy",
        **{rank: rank for rank in RANKS},
        "domain": "domain superkingdom",
    },
    key="organism",
    values=frozenset({"name", "lineage", *RANKS}),
    lists=frozenset({"lineage"}),
    texts=frozenset({"lineage", *RANKS}),
    siblings=frozenset(RANKS),
)
_PREFIXED_LINEAGE = re.compile(r"[dk]__\w+[;,\t] ?[a-z]__")
_OF_GTDB = re.compile(r"d__(Bacteria|Archaea)\W+p__")
_RANK_BY_PREFIX = {rank[0]: rank for rank in RANKS}
_PREFIXED = re.compile(r"([a-zA-Z])__(.*)")
_NO_TAXON = re.compile(
    r"root|cellular organisms|no[ _]rank|un(classified|assigned|known|defined|identified)"
    r"|not assigned|incertae[ _]sedis",
    re.IGNORECASE,
)
"""Organisms that share one of these are not related by it."""
_DOMAINS = ("Archaea", "Bacteria", "Eukaryota")


class Description(NamedTuple):
    name: str
    lineage: Lineage


@dataclass(frozen=True)
class Taxonomy:
    file: str
    organisms: Mapping[str, Description]
    is_gtdb: bool = False

    @property
    def depth(self) -> int:
        """Of its longest lineage."""
        return max((len(row.lineage) for row in self.organisms.values()), default=0)


def table_in(file: File) -> Table | None:
    """Lineages such as ``d__Bacteria;p__Bacillota`` after the ids need no known heading."""
    if table := SCHEMA.table(file):
        return table
    for table in Table.readings(file):
        for row in table.body[: len(table.top)] if table.separator != " " else ():
            if _PREFIXED_LINEAGE.match(table.separator.join(row.cells[1:])):
                others = row.width - 2 if _PREFIXED_LINEAGE.match(row.cells[1]) else 0
                header = ["organism", "lineage", *[""] * others]
                return replace(table, header=header, skipped=row.line - 1)
    return None


def read(table: Table) -> Iterator[Taxonomy]:
    file = table.file
    listed: dict[str, Description] = {}
    for line, row in SCHEMA.rows(table):
        by_rank = [taxon for rank in RANKS if (taxon := _taxon(row.get(rank, ""), rank))]
        by_rank = list(dict.fromkeys(by_rank))
        lineage = _ranked(_listed(row.get("lineage", "")), by_rank) or tuple(by_rank)
        if len(lineage) > MAX_LINEAGE_LENGTH:
            raise file.error(f"a lineage of more than {MAX_LINEAGE_LENGTH} names", line)
        name = " ".join(row.get("name", "").split())
        description = Description("" if is_blank(name) else name, lineage)
        if listed.setdefault(row["organism"], description) != description:
            raise file.error(f"{quoted(row['organism'])} has another name or lineage above", line)
    yield Taxonomy(file.name, listed, is_gtdb(file))


def is_gtdb(file: File) -> bool:
    """Whether the lineages in a table are written as GTDB writes its own."""
    head = file.head.decode(errors="replace")
    return bool(_OF_GTDB.search(head))


def origin(organisms: Sequence[Organism], tables: Sequence[Taxonomy]) -> str:
    """Whose taxonomy the lineages follow. Those without a table are DRAM's, from GTDB-Tk."""
    if all(table.is_gtdb for table in tables):
        return "GTDB"
    names = {taxon.name for each in organisms for taxon in each.lineage if " " not in taxon.name}
    return "NCBI" if 2 * len(names & atlas.ranks().keys()) > len(names) else "Your"


def lineage_of(text: str) -> Lineage:
    return _with_known_ranks(tuple(_listed(text)[:MAX_LINEAGE_LENGTH]))


def describe(
    organisms: Sequence[Organism],
    tables: Sequence[Taxonomy],
    matcher: Matcher | None = None,
    aliases: Aliases | None = None,
) -> tuple[tuple[Organism, ...], list[Report]]:
    """The organisms with the tables' names and lineages, and a report on each table."""
    return described(organisms, tables, NAME, _applied, matcher, aliases)


def spelt_alike(organisms: Sequence[Organism]) -> tuple[Organism, ...]:
    """Taxa that differ only in case or a final period are one, in the commonest spelling."""
    uses = Counter(taxon for each in organisms for taxon in each.lineage)
    ranked = sorted(uses, key=lambda t: (t.name in atlas.ranks(), uses[t], t.name.istitle(), t))
    best = {(folded(taxon.name), taxon.rank): taxon for taxon in ranked}
    if len(best) == len(uses):
        return tuple(organisms)
    return tuple(
        replace(each, lineage=tuple(best[folded(name), rank] for name, rank in each.lineage))
        for each in organisms
    )


@cache
def _usual_spellings() -> dict[str, str]:
    return {folded(name): name for name in atlas.ranks()}


def _applied(organism: Organism, description: Description) -> Organism:
    lineage = _with_known_ranks(description.lineage) or organism.lineage
    name = description.name or name_at(lineage, "species") or organism.name
    return replace(organism, name=name, lineage=lineage)


def _taxon(text: str, rank: str = "") -> Taxon | None:
    name = " ".join(text.split())
    if prefixed := _PREFIXED.fullmatch(name):  # GTDB's and QIIME's p__Firmicutes
        name, rank = prefixed[2], rank or _RANK_BY_PREFIX.get(prefixed[1].lower(), "")
    if name not in atlas.ranks():
        name = _usual_spellings().get(folded(name), name)
    if rank == "kingdom" and name in _DOMAINS:  # as QIIME and many tables have it
        rank = "domain"
    return None if is_blank(name) or _NO_TAXON.fullmatch(name) else Taxon(name, rank)


def _listed(text: str) -> list[Taxon]:
    if text.removeprefix("Unclassified ") in _DOMAINS:  # as GTDB-Tk writes it
        text = text.removeprefix("Unclassified ")
    separator = next((each for each in ";|\t>," if each in text), ";")
    return [taxon for name in text.split(separator) if (taxon := _taxon(name))]


def _ranked(lineage: list[Taxon], by_rank: list[Taxon]) -> Lineage:
    """Take ranks from the rank columns, in order: a phylum and its class can share a name."""
    names = [taxon.name.casefold() for taxon in lineage]
    start = 0
    for taxon in by_rank:
        if taxon.name.casefold() in names[start:]:
            start = names.index(taxon.name.casefold(), start) + 1
            lineage[start - 1] = taxon
    return tuple(lineage)


def _with_known_ranks(lineage: Lineage) -> Lineage:
    """Fill in ranks by name, but only where they fit: names have homonyms, and ranks change.

    Narrow taxa go first. Craniata is a class of brachiopods and Vertebrata a genus of algae, but
    neither fits above the class Mammalia.
    """
    known, taxa, names = atlas.ranks(), list(lineage), [taxon.name for taxon in lineage]
    for place, taxon in reversed(list(enumerate(lineage))):
        rank = known.get(taxon.name)
        if not taxon.rank and rank in RANKS and taxon.name not in names[:place]:
            above, below = RANKS[: RANKS.index(rank)], RANKS[RANKS.index(rank) + 1 :]
            if all(each.rank in ("", *above) for each in taxa[:place]) and all(
                each.rank in ("", *below) for each in taxa[place + 1 :]
            ):
                taxa[place] = Taxon(taxon.name, rank)
    return tuple(taxa)
