"""Edge lists with or without a header, STRING's links, and SIF."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

from metaphylo.io.cells import is_blank, number
from metaphylo.io.files import File
from metaphylo.io.lines import is_remark
from metaphylo.io.tables import Row, Table
from metaphylo.sources.networks.collector import (
    KIND_HEADINGS,
    SCORE_HEADINGS,
    Collector,
    Network,
    is_physical,
)

Reader = Callable[[Collector], Network]

_PARTNER = r"(?:protein|prot|gene|node|vertex|interactor|symbol|uniprot|id|name|item|partner)"
_FIRST_OF_TWO = re.compile(rf"(\w*{_PARTNER}\w*?|[vx])([1a])(|id|name|symbol)")
_END_HEADINGS = (
    ("source", "target"),
    ("from", "to"),
    ("src", "dst"),
    ("bait", "prey"),
    ("tail", "head"),
    ("regulator", "target"),
    ("tf", "target"),
    ("substrate", "product"),
)
_END_SUFFIXES = ("", "id", "node", "nodeid", "name", "gene", "protein", "genesymbol")
_DIRECTION_HEADINGS = ("directed", "isdirected", "direction", "type")
_DIRECTED = frozenset({"directed", "true", "yes", "1"})
_EDGE_LIST_SUFFIXES = (".edges", ".edgelist", ".el", ".ncol")
_SIF_TYPES = frozenset({"pp", "pd", "pr", "rc", "cr", "gl", "gi", "pm", "mp", "interacts with"})
_ANNOTATION = re.compile(r"(ko:)?K\d{5}|(ec:)?\d(\.[\dn-]+){3}", re.IGNORECASE)
_STRING_ID = re.compile(r"(\d+)\.\S+")
_STRING_SCALE = 1000
_BLAST_COLUMNS = 12


@dataclass(frozen=True)
class _Columns:
    skipped: int
    """Lines above the first edge."""
    width: int | None
    source: int = 0
    target: int = 1
    score: int | None = None
    kind: int | None = None
    direction: int | None = None
    header: Row | None = None

    @property
    def is_string(self) -> bool:
        return self.header is not None and "combinedscore" in self.header.headings


def reader(table: Table) -> Reader | None:
    if table.sample[0].cells[0].startswith(("[", "(")):
        return None
    if columns := _named_columns(table):
        return partial(_read_edges, table, columns)
    rows = _untitled(table)
    if rows and _is_sif(table, rows):
        return partial(_read_sif, replace(table, skipped=rows[0].line - 1))
    if rows and (columns := _plain_columns(table, rows)):
        return partial(_read_edges, table, columns)
    return None


def is_blast(file: File) -> bool:
    rows = [row.cells for row in table.body[:20]] if (table := Table.of(file)) else []
    hits = sum(
        len(cells) >= _BLAST_COLUMNS
        and all(cell.isdigit() for cell in cells[3:10])
        and _are_numbers([cells[2], *cells[10:12]])
        and not (cells[2] + cells[10]).isdigit()  # which counts and STRING's scores are
        for cells in rows
    )
    return hits > 0 and 2 * hits >= len(rows)


def _named_columns(table: Table) -> _Columns | None:
    for row in table.top:
        if not _ends(row.headings):
            continue
        headed = table.under(row)
        headings, rows = headed.headings, [each.cells for each in headed.body]
        ends = _ends(headings) or (0, 1)
        first, second = (headed.header[place] for place in ends)
        labels = {cells[place] for cells in rows for place in ends if place < len(cells)}
        # A small network can really have the nodes gene1 and gene2.
        numbered = {re.sub(r"\d+", "", label) for label in labels}
        if re.sub(r"\d+", "", first) in numbered or second in labels:
            return None
        if table.separator == " " and rows and all(len(cells) != len(headings) for cells in rows):
            continue  # a sentence, not a header
        kind = _place(headings, KIND_HEADINGS)
        if kind is not None and all(is_physical(cell) is None for cell in _column(rows, kind)):
            kind = None
        score, direction = _place(headings, SCORE_HEADINGS), _place(headings, _DIRECTION_HEADINGS)
        if score is None and len(headings) == 3 and ends == (0, 1):
            score = 2 if _are_numbers(_column(rows, 2)) else None
        return _Columns(row.line, len(headings), *ends, score, kind, direction, row)
    return None


def _ends(headings: list[str]) -> tuple[int, int] | None:
    pairs = [(a + end, b + end) for a, b in _END_HEADINGS for end in _END_SUFFIXES]
    for each in headings:
        if len(each) < 50 and (first := _FIRST_OF_TWO.fullmatch(each)):
            pairs.append((each, first[1] + {"1": "2", "a": "b"}[first[2]] + first[3]))
    found = (pair for pair in pairs if pair[0] in headings and pair[1] in headings)
    return next(((headings.index(a), headings.index(b)) for a, b in found), None)


def _place(headings: list[str], wanted: Iterable[str]) -> int | None:
    return next((headings.index(each) for each in wanted if each in headings), None)


def _column(rows: Iterable[list[str]], place: int) -> list[str]:
    return [cells[place] for cells in rows if place < len(cells)]


def _are_numbers(cells: Iterable[str]) -> bool:
    """Nine in ten suffice, so that a slip gets a message with its line."""
    are = [number(cell) is not None for cell in cells if not is_blank(cell)]
    return bool(are) and sum(are) >= 0.9 * len(are)


def _untitled(table: Table) -> list[Row]:
    """The sample without a title: first rows that are narrower or, in words, wider than most."""
    rows = table.body
    widths = Counter(len(row.cells) for row in rows[::-1] if len(row.cells) > 1)
    if not widths:
        return []
    usual = widths.most_common(1)[0][0]
    labels = {cell for row in rows if len(row.cells) == usual for cell in row.cells}
    for place, (_, cells, _) in enumerate(rows):
        in_words = table.separator == " " and len(cells) != usual and labels.isdisjoint(cells)
        if len(cells) > 1 and not in_words and not cells[0].endswith(":"):
            return rows[place:]
    return []


def _is_sif(table: Table, rows: list[Row]) -> bool:
    if table.file.suffix == ".sif":
        return any(len(row.cells) > 2 for row in rows)
    edges = [row.cells for row in rows if len(row.cells) > 1]
    if any(len(cells) == 2 for cells in edges[:-1]):
        return False
    types, sources, targets = (set(_column(edges, place)) for place in (1, 0, 2))
    if not targets or types & (sources | targets):
        return False
    return {each.casefold() for each in types} <= _SIF_TYPES or (
        len(types) < len(targets) and bool(sources & targets) and not _are_numbers(types)
    )


def _plain_columns(table: Table, rows: list[Row]) -> _Columns | None:
    """The first two columns, if they look like the ends of edges."""
    grid = [row.cells for row in rows]
    header = rows[0] if _is_header(grid) else None
    grid = grid[bool(header) :]
    width, usual = Counter(map(len, grid)).most_common(1)[0]
    has_data = all(cell.startswith("{") for cell in _column(grid, 2))  # as NetworkX writes it
    if width < 2 or (table.separator == " " and not has_data and 2 * usual <= len(grid)):
        return None
    pairs = [cells for cells in grid if len(cells) > 1]
    sources, targets = set(_column(pairs, 0)), set(_column(pairs, 1))
    thirds = _column(grid, 2)
    score = 2 if _are_numbers(thirds) else None
    if table.file.suffix not in _EDGE_LIST_SUFFIXES:
        linked = not sources.isdisjoint(targets)
        alike = width <= 3 and len(pairs) > 1 and _shapes(sources) & _shapes(targets)
        annotates = 2 * sum(bool(_ANNOTATION.match(each)) for each in targets) > len(targets)
        may_be_stray = table.file.in_folder and score is None
        if not (linked or (alike and not annotates and not may_be_stray)):
            return None
        if _are_numbers(sources) != _are_numbers(targets):
            return None
    kind = 2 if any(is_physical(cell) is not None for cell in thirds) else None
    if table.separator == " " and width > 2 and (score, kind, has_data) == (None, None, False):
        return None  # prose, or labels with spaces
    widest = width if table.separator in " ," and not (thirds and has_data) else None
    skipped = rows[0].line - (header is None)
    return _Columns(skipped, widest, score=score, kind=kind, header=header)


def _is_header(grid: list[list[str]]) -> bool:
    """Whether the first row is words, above scores or above ids that all have digits."""
    first, rest = grid[0], [cells for cells in grid[1:] if cells != grid[0]]
    labels = [label for cells in rest for label in cells[:2]]
    if not rest or not set(first[:2]).isdisjoint(labels):
        return False
    if len(first) > 2 and not is_blank(first[2]) and _are_numbers(_column(rest, 2)):
        return number(first[2]) is None
    has_digit = re.compile(r"\d").search
    return len(rest) > 2 and not has_digit("".join(first[:2])) and all(map(has_digit, labels))


def _shapes(labels: Iterable[str]) -> set[str]:
    return {re.sub(r"\d+", "9", re.sub(r"[^\W\d_]+", "a", label)) for label in labels}


def _read_edges(table: Table, columns: _Columns, collector: Collector) -> Network:
    source, target, score, width = columns.source, columns.target, columns.score, columns.width
    has_taxa = columns.is_string and _prepare_string(table, columns, collector)
    # STRING's physical links differ from all its links only by the file's name.
    all_physical = columns.is_string and "physical" in table.file.name.casefold()
    header = columns.header.cells if columns.header else []
    too_low = collector.too_low
    for line, cells in replace(table, skipped=columns.skipped).records():
        if (
            score is not None
            and score < len(cells) <= (width or len(cells))
            and cells[score] in too_low
        ):
            collector.records += 1
            continue
        if is_remark(cells) or (header and cells[: len(header)] == header):
            continue
        if len(cells) <= max(source, target):
            raise table.file.error("an edge needs two nodes, and this row has one", line)
        if width and len(cells) > width and any(cell.strip() for cell in cells[width:]):
            raise table.file.error(
                f"{len(cells)} cells in a table of {width} columns; put quotes around a value "
                f"that holds {table.separator!r}",
                line,
            )
        a, b = cells[source], cells[target]
        collector.add(
            line,
            a,
            b,
            directed=(_cell(cells, columns.direction) or "").strip().casefold() in _DIRECTED,
            score=_cell(cells, score),
            kind="physical" if all_physical else _cell(cells, columns.kind),
            species=((a.partition(".")[0],), (b.partition(".")[0],)) if has_taxa else None,
        )
    return collector.network("STRING" if columns.is_string else "edge list")


def _cell(cells: list[str], place: int | None) -> str | None:
    return None if place is None else cells[place] if place < len(cells) else ""


def _prepare_string(table: Table, columns: _Columns, collector: Collector) -> bool:
    """Put the least score on the file's scale, and tell whether its ids start with a taxon's.

    STRING's downloads score up to 1,000, and its website up to 1.
    """
    rows = [row.cells for row in replace(table, skipped=columns.skipped).body]
    if (least := collector.least) is not None and columns.score is not None:
        in_thousandths = any((number(cell) or 0) > 1 for cell in _column(rows, columns.score))
        if in_thousandths and least <= 1:
            collector.least = round(least * _STRING_SCALE, 6)
        elif not in_thousandths and least > 1:
            collector.least = least / _STRING_SCALE
    return any(map(_STRING_ID.fullmatch, _column(rows, columns.source)))


def _read_sif(table: Table, collector: Collector) -> Network:
    types = _column((row.cells for row in table.body), 1)
    typed = any(is_physical(each) is not None for each in types)
    for line, raw in table.records():
        cells = [cell for cell in raw if cell.strip()]
        if is_remark(cells):
            continue
        if len(cells) == 2:
            raise table.file.error("a SIF row is a node, a type, and one or more nodes", line)
        for target in cells[2:]:
            collector.add(line, cells[0], target, kind=cells[1] if typed else None)
    return collector.network("SIF")
