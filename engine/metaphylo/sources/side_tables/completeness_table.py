"""How complete and how contaminated genomes are, from CheckM, CheckM2 or a table of one's own."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import NamedTuple

from metaphylo.errors import InputError
from metaphylo.io.cells import is_blank, number
from metaphylo.io.files import File, quoted
from metaphylo.io.schema import Schema
from metaphylo.io.tables import Table
from metaphylo.model.dataset import Dataset, Organism
from metaphylo.model.matching import Matcher
from metaphylo.sources.reports import Report
from metaphylo.sources.side_tables.descriptions import Aliases, described
from metaphylo.sources.side_tables.taxonomy_table import SCHEMA as TAXONOMY

NAME = "completeness table"
SCHEMA = Schema(
    {
        "organism": TAXONOMY.headings["organism"],
        "completeness": "completeness checkm2completeness checkmcompleteness "
        "completenesspercent percentcompletion completenessscore",
        "contamination": "contamination checkm2contamination checkmcontamination "
        "contaminationpercent percentredundancy contaminationscore",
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


class Estimates(NamedTuple):
    completeness: float | None
    contamination: float | None


@dataclass(frozen=True)
class Completeness:
    file: str
    organisms: Mapping[str, Estimates]
    """As shares, not percentages."""


def table_in(file: File) -> Table | None:
    return SCHEMA.table(delimited(file))


def has_marker_lineage(file: File) -> bool:
    """Whether its ``lineage``, as in metaWRAP's table, only names CheckM's set of markers."""
    return bool(_METAWRAP_HEADER.search(file.head))


def read(table: Table) -> Iterator[Completeness]:
    file = table.file
    listed: dict[str, Estimates] = {}
    in_percent = False
    for line, row in SCHEMA.rows(table):
        cell = _estimate(row)
        percent = percentage(file, line, cell)
        in_percent |= not _OF_CHECKM.isdisjoint(row) or "%" in cell or (percent or 0) > 1
        own = Estimates(percent, _contamination(file, line, row.get("contamination", "")))
        if (above := listed.setdefault(row["organism"], own)) != own:
            what = "contamination" if above.completeness == percent else "completeness"
            raise file.error(f"{quoted(row['organism'])} has another {what} above", line)
    whole = 100 if in_percent else 1
    shares = {
        id_: Estimates(*(None if n is None else round(n / whole, 6) for n in own))
        for id_, own in listed.items()
    }
    yield Completeness(file.name, shares)


def _estimate(row: Mapping[str, str]) -> str:
    """CheckM2 can give those of both its models, and then names the one that suits the genome."""
    suited = "general" if "general" in row.get("model", "").casefold() else "specific"
    return next(
        row[name] for name in ("completeness", suited, "specific", "general") if name in row
    )


def describe(
    organisms: Sequence[Organism],
    tables: Sequence[Completeness],
    matcher: Matcher,
    aliases: Aliases,
) -> tuple[tuple[Organism, ...], list[Report]]:
    """The organisms with the tables' completeness, and a report on each table."""
    return described(organisms, tables, NAME, _applied, matcher, aliases)


def from_metadata(dataset: Dataset, file: File, matcher: Matcher) -> tuple[Dataset, list[Report]]:
    """Metadata that states completeness gives it to the organisms that have no estimate."""
    try:
        tables = [*read(table)] if (table := table_in(file)) else []
    except InputError as error:
        problem = f"{Report.of_error(file.name, error).problem}, so its completeness is not used"
        return dataset, [Report(file.name, NAME, problem=problem)]
    stated = describe(dataset.organisms, tables, matcher, {})[0]
    pairs = list(zip(dataset.organisms, stated, strict=True))
    gained = {new.id for old, new in pairs if old.completeness is None is not new.completeness}
    if not gained:
        return dataset, []
    organisms = tuple(new if new.id in gained else old for old, new in pairs)
    remark = f"also gives the completeness of {len(gained):,} of the {len(dataset):,} organisms"
    return replace(dataset, organisms=organisms), [Report(file.name, NAME, remark=remark)]


def _applied(organism: Organism, estimates: Estimates) -> Organism:
    complete, foreign = estimates
    return replace(
        organism,
        completeness=organism.completeness if complete is None else complete,
        contamination=organism.contamination if foreign is None else foreign,
    )


def below(organisms: Iterable[Organism], percent: float) -> list[str]:
    """The ids of those that are known to be less complete."""
    least = round(percent / 100, 6)
    return [o.id for o in organisms if o.completeness is not None and o.completeness < least]


def percentage(file: File, line: int, cell: str) -> float | None:
    if is_blank(cell):
        return None
    if (value := number(cell.rstrip("%％ "))) is None or not 0 <= value <= 100:
        raise file.error(f"{quoted(cell)} is not a completeness from 0 to 100", line)
    return value


def _contamination(file: File, line: int, cell: str) -> float | None:
    """A bin of several genomes has more than 100%."""
    if is_blank(cell):
        return None
    if (value := number(cell.rstrip("%％ "))) is None or not 0 <= value < inf:
        raise file.error(f"{quoted(cell)} is not a contamination of 0 or more", line)
    return value


def delimited(file: File) -> File:
    """By default CheckM aligns its table with spaces, between lines of its log."""
    if not _ALIGNED_HEADER.search(file.head):
        return file
    lines = (b"" if line[:1] == b"[" else line.strip() for line in file.content.splitlines())
    return replace(file, content=b"\n".join(re.sub(rb" {2,}", b"\t", line) for line in lines))
