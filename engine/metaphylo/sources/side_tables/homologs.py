"""Tables of homologs: BLAST or DIAMOND tabular output, or two ids and a score."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from metaphylo.io import tables
from metaphylo.io.files import File, quoted
from metaphylo.store import content_key

LARGEST_E_VALUE = 1e-10
MOST_LINES = 5_000_000
BLAST_WIDTH = 12
_FIELDS = "# Fields:"
_HEADINGS = {
    "query": "qseqid qaccver qacc queryid queryaccver queryacc query",
    "subject": "sseqid saccver sacc subjectid subjectaccver subjectacc subject target",
    "score": "bitscore bits score similarity weight",
    "E-value": "evalue evalues eval expect expectvalue",
}
_IDS, _NUMBERS = ("query", "subject"), ("score", "E-value")


class Hit(NamedTuple):
    query: str
    subject: str
    strength: float
    """Higher is better."""


@dataclass(frozen=True, eq=False)
class Homologs:
    name: str
    hits: tuple[Hit, ...]
    """Sorted; the best row of each query and subject, without those of too large an E-value."""
    has_e_values: bool
    digest: str


def read_homologs(file: File) -> Homologs:
    if file.content.count(b"\n") > MOST_LINES:
        raise file.error(f"more than {MOST_LINES:,} lines: keep each query's best few hits")
    separator, width, first_line, header = _shape(file)
    columns = _columns(file, width, first_line, header)
    rows: list[tuple[str, str, float, float]] = []
    for line, cells in tables.records(file, separator, first_line - 1):
        if not cells or cells == header or tables.is_comment(cells):
            continue
        if len(cells) <= max(columns.values()) or len(cells) > width == 3:
            raise file.error(f"{len(cells)} cells, where other rows have {width}", line)
        row = {name: cells[place] for name, place in columns.items()}
        for name, cell in row.items():
            problem = tables.id_problem(cell) if name in _IDS else _number_problem(cell, separator)
            if problem:
                raise file.error(f"the {name} {problem}", line)
        score, e_value = (_number(row.get(name, "0")) for name in _NUMBERS)
        rows.append((row["query"], row["subject"], score, e_value))

    # No score is as small as a good E-value, so a lone column of numbers tells which it is.
    if "E-value" not in columns and any(0 < score < LARGEST_E_VALUE for _, _, score, _ in rows):
        columns["E-value"] = columns.pop("score")
        rows = [(query, subject, 0.0, e_value) for query, subject, e_value, _ in rows]
    best: dict[tuple[str, str], float] = {}
    for query, subject, score, e_value in rows:
        if e_value < LARGEST_E_VALUE:
            strength = score if "score" in columns else -e_value
            best[query, subject] = max(best.get((query, subject), strength), strength)
    if not best:
        raise file.error(f"no hit has an E-value under {LARGEST_E_VALUE:g}")
    hits = tuple(Hit(*pair, strength) for pair, strength in sorted(best.items()))
    return Homologs(file.name, hits, "E-value" in columns, content_key(hits))


def _shape(file: File) -> tuple[str, int, int, list[str]]:
    """The separator and width of most rows, the first line that has them, and any header."""
    lines = tables.head_lines(file)
    split = {each: [tables.cells_of(text, each) for text in lines] for each in tables.SEPARATORS}
    hits = [
        (separator, len(cells), line)
        for separator, rows in split.items()
        for line, cells in enumerate(rows, start=1)
        if len(cells) >= 3 and any(map(_is_value, cells))
        if not tables.is_comment(cells) and not _named(cells).keys() & _NUMBERS
    ]
    if not hits:
        file.text()
        raise file.error(
            "found no hits: expected BLAST or DIAMOND tabular output (format 6), or three columns "
            "of two ids and a score"
        )
    [(shape, _)] = Counter(hit[:2] for hit in hits).most_common(1)
    separator, width, line = next(hit for hit in hits if hit[:2] == shape)
    fields = [text.removeprefix(_FIELDS).split(",") for text in lines if text.startswith(_FIELDS)]
    above = [
        (after, cells)
        for after, cells in enumerate(split[separator][: line - 1], start=2)
        if len(cells) == width and any(map(tables.heading, cells))
    ]
    above += [(line, cells) for cells in fields if len(cells) == width]
    # The rows begin right below the header, even if the first of them has no number.
    line, header = max(above, key=lambda row: len(_named(row[1])), default=(line, []))
    return separator, width, line, header


def _named(header: list[str]) -> dict[str, int]:
    places = {tables.heading(cell): place for place, cell in enumerate(header)}
    return {
        name: found[0]
        for name, headings in _HEADINGS.items()
        if (found := [places[each] for each in headings.split() if each in places])
    }


def _columns(file: File, width: int, line: int, header: list[str]) -> dict[str, int]:
    named = _named(header)
    ids = {name: named.pop(name) for name in _IDS if name in named}
    if len(ids) < 2:
        others = [place for place in range(width) if place not in named.values()]
        if len(others) < 2:
            raise file.error("the header leaves no two columns for the ids", line - 1)
        ids = dict(zip(_IDS, others, strict=False))
    if named:
        return ids | named
    if width >= BLAST_WIDTH:
        return ids | {"E-value": 10, "score": 11}
    if width == 3:
        return ids | {"score": 2}
    raise file.error(
        f"{width} columns, and no header that says which is the score: add one, such as "
        "'qseqid sseqid evalue bitscore'",
        line,
    )


def _number(cell: str) -> float:
    """NaN if it is none. Old BLAST writes 1e-100 as ``e-100``; some spreadsheets use a comma."""
    try:
        return float(f"1{cell}" if cell.startswith("e-") else cell.replace(",", "."))
    except ValueError:
        return math.nan


def _is_value(cell: str) -> bool:
    """Whether a cell is a score, or says that one is missing, and so is no heading."""
    return not math.isnan(_number(cell)) or (bool(cell) and tables.is_blank(cell))


def _number_problem(cell: str, separator: str) -> str:
    if separator != ";" and re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
        return f"{quoted(cell)} may have a decimal comma or one for thousands: write it without"
    return "" if math.isfinite(_number(cell)) else f"{quoted(cell)} is not a number"
