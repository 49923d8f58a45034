"""BioGRID's tab2 and tab3 files, and PSI-MITAB 2.5 to 2.8."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial

from metaphylo.io.cells import number
from metaphylo.io.lines import is_remark
from metaphylo.io.tables import Row, Table
from metaphylo.sources.networks.collector import Collector, Network, Species
from metaphylo.sources.networks.edge_lists import Reader

_BIOGRID_ID = "biogridid"
_BIOGRID_LABELS = ("swissprotaccessions", "systematicname", "officialsymbol")
"""Best first. Sequence files, and so tables of homologs, never use BioGRID's own ids."""

_MITAB_COLUMNS = 15
_ALIASES, _TAXA, _TYPE, _CONFIDENCE, _NEGATIVE = 4, 9, 11, 14, 35
_MITAB_ID = re.compile(r'([^:|]+):(?:"([^"]*)"|([^|(]*))')
_GENE_NAME = re.compile(r':"?([^:|("]+)"?\(gene name\)')


def reader(table: Table) -> Reader | None:
    for row in table.top:
        if {f"{_BIOGRID_ID}interactor{side}" for side in "ab"} <= set(row.headings):
            return partial(_read_biogrid, table, row)
        if _is_mitab(row.cells):
            return partial(_read_mitab, table, row.line - 1)
    return None


def _full_rows(table: Table, skipped: int, width: int) -> Iterator[tuple[int, list[str]]]:
    # In the databases' own files, a cell of free text may start with a quote that never closes.
    for line, cells in replace(table, skipped=skipped).records(stray_quotes=True):
        if is_remark(cells):
            continue
        if len(cells) < width:
            raise table.file.error(f"the row is cut short: {len(cells)} of {width} cells", line)
        yield line, cells


def _value(cell: str) -> str:
    cell = cell.strip()
    if cell.startswith('"') and cell.endswith('"'):
        cell = cell[1:-1].replace('""', '"').strip()
    return "" if cell == "-" else cell


def _read_biogrid(table: Table, header: Row, collector: Collector) -> Network:
    place = {heading: column for column, heading in enumerate(header.headings)}

    def of_partner(cells: list[str], what: str, side: str) -> str:
        column = place.get(f"{what}interactor{side}")
        return "" if column is None else _value(cells[column])

    score, kind = place.get("score"), place.get("experimentalsystemtype")
    serial = place.get("biogridinteractionid")
    columns = [place[f"{_BIOGRID_ID}interactor{side}"] for side in "ab"]
    candidates: dict[str, list[str]] = {}
    species: dict[str, Species] = {}
    for line, cells in _full_rows(table, header.line, len(header.cells)):
        a, b = (_value(cells[column]) for column in columns)
        if a == header.cells[columns[0]]:
            continue
        if any(cells[len(header.cells) :]):
            raise table.file.error(
                f"{len(cells)} cells under a header of {len(header.cells)}", line
            )
        if any(map(str.isalpha, a + b + ("" if serial is None else cells[serial]))):
            raise table.file.error("not an interaction: BioGRID's ids are numbers", line)
        for side, id_ in ("a", a), ("b", b):
            if id_ not in candidates:
                candidates[id_] = [
                    of_partner(cells, what, side).partition("|")[0] for what in _BIOGRID_LABELS
                ]
                names = (of_partner(cells, what, side) for what in ("organismid", "organismname"))
                species[id_] = tuple(filter(None, names))
        collector.add(
            line,
            a,
            b,
            score=None if score is None else _value(cells[score]),
            kind=None if kind is None else _value(cells[kind]),
            species=(species[a], species[b]) if species[a] and species[b] else None,
        )
    owners = Counter(label for own in candidates.values() for label in set(own))
    labels = {
        id_: next((each for each in own if each and owners[each] == 1), f"biogrid:{id_}")
        for id_, own in candidates.items()
    }
    return collector.network("BioGRID", {id_: own[-1] for id_, own in candidates.items()}, labels)


def _is_mitab(cells: list[str]) -> bool:
    return (
        len(cells) > _TYPE
        and any(_MITAB_ID.match(cell) for cell in cells[:2])
        and any(cell.casefold().startswith(("taxid:", "psi-mi:", "mi:")) for cell in cells[6:12])
    )


def _read_mitab(table: Table, skipped: int, collector: Collector) -> Network:
    names: dict[str, str] = {}
    for line, cells in _full_rows(table, skipped, _MITAB_COLUMNS):
        if len(cells) > _NEGATIVE and _value(cells[_NEGATIVE]).casefold() == "true":
            collector.records += 1  # the experiment showed that the two do not interact
            continue
        a, b = _interactor(cells[0]), _interactor(cells[1])
        for id_, aliases in (a, cells[_ALIASES]), (b, cells[_ALIASES + 1]):
            if id_ not in names and (name := _GENE_NAME.search(aliases)):
                names[id_] = name[1]
        collector.add(
            line,
            a or b,  # a molecule that acts on itself has no partner
            b or a,
            score=_confidence(cells[_CONFIDENCE]),
            kind=cells[_TYPE],
            species=(_species(cells[_TAXA]), _species(cells[_TAXA + 1])),
        )
    return collector.network("PSI-MITAB", names)


@lru_cache(maxsize=1 << 16)
def _interactor(cell: str) -> str:
    """Its UniProt accession, else its first id, without the name of the database."""
    ids = [
        (database.strip().casefold() != "uniprotkb", (in_quotes or plain).strip())
        for database, in_quotes, plain in _MITAB_ID.findall(_value(cell)[:1000])
    ]
    return min(ids, key=lambda each: each[0])[1] if ids else _value(cell)


@lru_cache(maxsize=1 << 12)
def _species(cell: str) -> Species:
    taxon = re.search(r"taxid:(-?\d+)", cell, re.IGNORECASE)
    return taxon[1] if taxon else "unknown", *re.findall(r'\d\("*([^()"|]+)', cell)


def _confidence(cell: str) -> str:
    """The MI score, else the first number."""
    entries = sorted(_value(cell).split("|"), key=lambda each: "miscore" not in each.casefold())
    values = (each.partition("(")[0].rpartition(":")[2] for each in entries)
    return next((value for value in values if number(value) is not None), "")
