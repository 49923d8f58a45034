"""Tables of homologs: BLAST or DIAMOND tabular output, or two ids and a score."""

from collections import Counter

from metaphylo.io.cells import decimal_mark, heading, id_problem, is_blank, number
from metaphylo.io.columns import Column, read_columns
from metaphylo.io.files import File, file_name, quoted
from metaphylo.io.lines import is_remark
from metaphylo.io.tables import Row, Table
from metaphylo.model.homologs import LARGEST_E_VALUE, Hit, Homologs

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


def read_homologs(file: File) -> Homologs:
    if file.content.count(b"\n") > MOST_LINES:
        raise file.error(f"more than {MOST_LINES:,} lines: keep each query's best few hits")
    table, places = _layout(file)
    cells = read_columns(table, places.values(), table.rows())
    queries, subjects = (_ids(table, name, cells[places[name]]) for name in _IDS)
    values = {n: _numbers(table, n, cells[places[n]]) for n in _NUMBERS if n in places}
    # No score is as small as a good E-value, so a lone column of numbers tells which it is.
    if "E-value" not in values and any(0 < score < LARGEST_E_VALUE for score in values["score"]):
        values["E-value"] = values.pop("score")
    e_values = values.get("E-value") or [0.0] * len(queries)
    strengths = values.get("score") or [-e_value for e_value in e_values]
    best: dict[tuple[str, str], float] = {}
    for query, subject, strength, e_value in zip(
        queries, subjects, strengths, e_values, strict=True
    ):
        if e_value < LARGEST_E_VALUE:
            best[query, subject] = max(best.get((query, subject), strength), strength)
    if not best:
        raise file.error(f"no hit has an E-value under {LARGEST_E_VALUE:g}")
    hits = (Hit(*pair, strength) for pair, strength in best.items())
    return Homologs.of(file_name(file.name), hits, "E-value" in values)


def first_pairs(file: File) -> list[tuple[str, str]]:
    """The ids of the first hits, which tell the networks that they pair."""
    table, places = _layout(file)
    return list(zip(*(table.column(places[name]) for name in _IDS), strict=True))


def _layout(file: File) -> tuple[Table, dict[str, int]]:
    """The rows that most are like, under any header of their width."""
    for table in Table.readings(file):
        if hits := list(filter(_is_hit, table.body)):
            break
    else:
        file.text()
        raise file.error(
            "found no hits: expected BLAST or DIAMOND tabular output (format 6), or three columns "
            "of two ids and a score"
        )
    [(width, _)] = Counter(len(row.cells) for row in hits).most_common(1)
    first = next(row for row in hits if len(row.cells) == width)
    above = [_fields(row) for row in table.top if row.line < first.line and any(row.headings)]
    headed = [each for each in map(table.under, above) if len(each.header) == width]
    table = max(
        headed, key=lambda t: len(_named(t.header)), default=table.starting_at(first, width)
    )
    return table, _places(table)


def _is_hit(row: Row) -> bool:
    has_value = any(number(cell) is not None or (cell and is_blank(cell)) for cell in row.cells)
    is_header = _named(row.cells).keys() & _NUMBERS
    return len(row.cells) >= 3 and has_value and not is_header and not is_remark(row.cells)


def _fields(row: Row) -> Row:
    """BLAST's format 7 names its columns in a comment."""
    if not row.cells[0].startswith(_FIELDS):
        return row
    return row._replace(cells=row.cells[0].removeprefix(_FIELDS).split(","))


def _named(header: list[str]) -> dict[str, int]:
    places = {heading(cell): place for place, cell in enumerate(header)}
    return {
        name: found[0]
        for name, headings in _HEADINGS.items()
        if (found := [places[each] for each in headings.split() if each in places])
    }


def _places(table: Table) -> dict[str, int]:
    named, width = _named(table.header), len(table.header)
    has_row_names = width > 3 and not table.header[0] and table.column(0)[0].isdigit()
    first = int(has_row_names and any(table.header))
    ids = {name: named.pop(name) for name in _IDS if name in named}
    if len(ids) < 2:
        others = [place for place in range(first, width) if place not in named.values()]
        if len(others) < 2:
            raise table.file.error("the header leaves no two columns for the ids", table.skipped)
        ids = dict(zip(_IDS, others, strict=False))
    if named:
        return ids | named
    if width - first >= BLAST_WIDTH:
        return ids | {"E-value": first + 10, "score": first + 11}
    if width - first == 3:
        return ids | {"score": first + 2}
    raise table.file.error(
        f"{width} columns, and no header that says which is the score: add one, such as "
        "'qseqid sseqid evalue bitscore'",
        table.skipped + 1,
    )


def _ids(table: Table, name: str, cells: Column) -> list[str]:
    for cell in cells.values:
        if problem := id_problem(cell):
            raise table.file.error(f"the {name} {problem}", table.line_of(cells.first_row(cell)))
    return list(cells)


def _numbers(table: Table, name: str, cells: Column) -> list[float]:
    mark, values = decimal_mark(cells.values, table.separator), {}
    for cell in cells.values:
        # Old BLAST writes 1e-100 as e-100.
        value = number(f"1{cell}" if cell.startswith("e-") else cell, mark)
        if value is None or (not mark and "," in cell):
            problem = (
                "is not a number"
                if value is None
                else "may have a decimal comma or one for thousands: write it without"
            )
            line = table.line_of(cells.first_row(cell))
            raise table.file.error(f"the {name} {quoted(cell)} {problem}", line)
        values[cell] = value
    return list(map(values.__getitem__, cells))
