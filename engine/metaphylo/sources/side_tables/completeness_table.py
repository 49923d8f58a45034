"""How complete genomes are, from CheckM, CheckM2 or a table of one's own."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from metaphylo.io.files import File, quoted
from metaphylo.io.tables import Schema, is_blank
from metaphylo.model.dataset import Organism
from metaphylo.sources.reports import Report
from metaphylo.sources.side_tables.descriptions import described
from metaphylo.sources.side_tables.naming import Aliases
from metaphylo.sources.side_tables.taxonomy_table import SCHEMA as TAXONOMY

NAME = "completeness table"
SCHEMA = Schema(
    {
        "organism": TAXONOMY.headings["organism"],
        "completeness": "completeness checkm2completeness checkmcompleteness "
        "completenesspercent percentcompletion",
        "specific": "completenessspecific",
        "general": "completenessgeneral",
        "model": "completenessmodelused",
        "markers": "markerlineage",
    },
    key="organism",
    values=frozenset({"completeness", "specific", "general"}),
)
_OF_CHECKM = frozenset({"specific", "general", "model", "markers"})
_METAWRAP_HEADER = re.compile(rb"completeness\Wcontamination\WGC\Wlineage")
_ALIGNED_HEADER = re.compile(rb"^ *Bin Id {2,}Marker lineage", re.MULTILINE)
_NUMBER = re.compile(r"\+?(\d*[.,]?\d+(?:e[-+]?\d+)?)\s*%?", re.IGNORECASE)


@dataclass(frozen=True)
class Completeness:
    file: str
    organisms: Mapping[str, float | None]
    """From 0 to 1."""


def recognises(file: File) -> bool:
    return bool(_ALIGNED_HEADER.search(file.head)) or SCHEMA.recognises(file)


def has_marker_lineage(file: File) -> bool:
    """Whether its ``lineage``, as in metaWRAP's table, only names CheckM's set of markers."""
    return bool(_METAWRAP_HEADER.search(file.head))


def read(file: File) -> Iterator[Completeness]:
    file = _delimited(file)
    listed: dict[str, float | None] = {}
    in_percent = False
    for line, row in SCHEMA.rows(file):
        cell = _estimate(row)
        number = percentage(file, line, cell)
        in_percent |= not _OF_CHECKM.isdisjoint(row) or "%" in cell or (number or 0) > 1
        if listed.setdefault(row["organism"], number) != number:
            raise file.error(f"{quoted(row['organism'])} has another completeness above", line)
    whole = 100 if in_percent else 1
    shares = {id_: None if n is None else round(n / whole, 6) for id_, n in listed.items()}
    yield Completeness(file.name, shares)


def _estimate(row: Mapping[str, str]) -> str:
    """CheckM2 can give those of both its models, and then names the one that suits the genome."""
    suited = "general" if "general" in row.get("model", "").casefold() else "specific"
    return next(
        row[name] for name in ("completeness", suited, "specific", "general") if name in row
    )


def describe(
    organisms: Sequence[Organism], tables: Sequence[Completeness], aliases: Aliases | None = None
) -> tuple[tuple[Organism, ...], list[Report]]:
    """The organisms with the tables' completeness, and a report on each table."""
    return described(organisms, tables, aliases or {}, NAME, _applied)


def _applied(organism: Organism, share: float | None) -> Organism:
    return organism if share is None else replace(organism, completeness=share)


def below(organisms: Iterable[Organism], percent: float) -> list[str]:
    """The ids of those that are known to be less complete."""
    least = round(percent / 100, 6)
    return [o.id for o in organisms if o.completeness is not None and o.completeness < least]


def percentage(file: File, line: int, cell: str) -> float | None:
    if is_blank(cell):
        return None
    match = _NUMBER.fullmatch(unicodedata.normalize("NFKC", cell)) if len(cell) < 40 else None
    if not match or (number := float(match[1].replace(",", "."))) > 100:
        raise file.error(f"{quoted(cell)} is not a completeness from 0 to 100", line)
    return number


def _delimited(file: File) -> File:
    """By default CheckM aligns its table with spaces, between lines of its log."""
    if not _ALIGNED_HEADER.search(file.head):
        return file
    lines = (b"" if line[:1] == b"[" else line.strip() for line in file.content.splitlines())
    return replace(file, content=b"\n".join(re.sub(rb" {2,}", b"\t", line) for line in lines))
