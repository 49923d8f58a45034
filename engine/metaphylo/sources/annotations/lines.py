"""The one reader of delimited text, for tables as people and spreadsheets save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from metaphylo.io.files import File, quoted

SEPARATORS = "\t,;| "
MAX_LINES_ABOVE_HEADER = 100
MAX_ID_LENGTH = 200
_NO_VALUE = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "none", "null"})


@dataclass(frozen=True)
class Schema:
    """The columns that a format reads. Any others are ignored."""

    headings: Mapping[str, str]
    """Each column's headings, best first and separated by spaces, as `heading` spells them."""
    key: str
    """The column that every row must fill."""
    values: frozenset[str]
    """A table must have one or more of these."""
    lists: frozenset[str] = frozenset()
    """As the last column, these may hold the separator without quotes."""
    second: tuple[str, re.Pattern[str]] | None = None
    """A column whose values give it away, so that after the key it needs no known heading."""

    def recognises(self, file: File) -> bool:
        return _find_header(file, self) is not None

    def rows(self, file: File) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row's line number, and its stripped cells by column."""
        if (header := _find_header(file, self)) is None:
            raise file.error(f"found no header with the column {self.key!r}")
        width, any_row = len(header.cells), False
        ends_in_list = any(header.columns.get(name) == width - 1 for name in self.lists)
        for line, cells in records(file, header.separator, header.line):
            if not cells or cells == header.cells or is_comment(cells):
                continue
            if len(cells) > width:
                if not ends_in_list:
                    raise file.error(
                        f"{len(cells)} cells under a header of {width}; put quotes around a "
                        f"value that holds {header.separator!r}",
                        line,
                    )
                cells[width - 1 :] = [header.separator.join(cells[width - 1 :])]
            cells += [""] * (width - len(cells))
            row = {name: cells[place] for name, place in header.columns.items()}
            if problem := id_problem(row[self.key]):
                raise file.error(f"the {self.key} {problem}", line)
            any_row = True
            yield line, row
        if not any_row:
            raise file.error("no rows below the header", header.line)


def is_blank(value: str) -> bool:
    """Whether a value says "nothing here". Never ask this of an id: ``nan`` is an organism."""
    return value.casefold() in _NO_VALUE


def id_problem(id_: str) -> str:
    """Why this cannot be an id, or nothing."""
    if not id_:
        return "is missing"
    if len(id_) > MAX_ID_LENGTH or not id_.replace("\xa0", " ").isprintable():
        return f"{quoted(id_)} has control characters or over {MAX_ID_LENGTH} characters"
    return ""


def check_spellings(file: File, first_lines: Mapping[str, int]) -> None:
    """Where rows are grouped by id, ``eco`` and ``Eco.`` could be one group or two: refuse them."""
    seen: dict[str, str] = {}
    for id_, line in first_lines.items():
        folded = " ".join(unicodedata.normalize("NFKC", id_).casefold().rstrip(".").split())
        if (other := seen.setdefault(folded, id_)) != id_:
            raise file.error(
                f"is {quoted(id_)} the {quoted(other)} of line {first_lines[other]}? Spell them "
                "alike, or clearly apart",
                line,
            )


@dataclass(frozen=True)
class _Header:
    line: int
    separator: str
    cells: list[str]
    columns: dict[str, int]


def head_lines(file: File, most: int | None = MAX_LINES_ABOVE_HEADER + 1) -> list[str]:
    """The first lines, to recognise a format by. The last may be cut short."""
    return list(islice(io.StringIO(file.head.decode("utf-8-sig", "replace"), newline=None), most))


def cells_of(text: str, separator: str) -> list[str]:
    return _trimmed(next(split_rows([text], separator)))


def possible_headers(file: File) -> Iterator[tuple[int, str, list[str]]]:
    """Each of the first lines as its number, a separator and its cells; spaces last of all."""
    lines = list(enumerate(head_lines(file), start=1))
    for separators in SEPARATORS[:-1], " ":
        for line, text in lines:
            for separator in separators:
                if separator in text:
                    yield line, separator, cells_of(text, separator)


def _find_header(file: File, schema: Schema) -> _Header | None:
    for line, separator, cells in possible_headers(file):
        columns = _columns(cells, schema)
        fits = schema.key in columns and not schema.values.isdisjoint(columns)
        # Spaces must leave no unknown word, or a title could pass for a header.
        if fits and (separator != " " or len(columns) == len(cells)):
            _check_distinct(file, line, cells, columns)
            return _Header(line, separator, cells, columns)
    return _implied_header(file, schema.key, *schema.second) if schema.second else None


def _implied_header(file: File, key: str, name: str, value: re.Pattern[str]) -> _Header | None:
    for line, separator, cells in possible_headers(file):
        if separator != " " and value.match(separator.join(cells[1:])):
            width = len(cells) if value.match(cells[1]) else 2  # its values hold the separator
            return _Header(line - 1, separator, [""] * width, {key: 0, name: 1})
    return None


def _columns(cells: list[str], schema: Schema) -> dict[str, int]:
    places = {heading(cell): place for place, cell in enumerate(cells)}
    columns = {}
    for name, headings in schema.headings.items():
        if best := next((each for each in headings.split() if each in places), None):
            columns[name] = places.pop(best)
    return columns


def _check_distinct(file: File, line: int, cells: list[str], columns: dict[str, int]) -> None:
    headings = [heading(cell) for cell in cells]
    for place in columns.values():
        if headings.count(headings[place]) > 1:
            raise file.error(f"two columns are headed {quoted(cells[place])}", line)


def heading(cell: str) -> str:
    """``EC number(s)`` and ``#ec_numbers`` are both ``ecnumbers``."""
    return re.sub(r"[\W_]+", "", cell.casefold())


def records(file: File, separator: str, skipped: int) -> Iterator[tuple[int, list[str]]]:
    """Each row below the ``skipped`` lines, with its line number and without empty last cells."""
    last = ""

    def lines() -> Iterator[str]:
        nonlocal last
        for each in islice(file.lines(), skipped, None):
            last = each
            yield each

    reader = split_rows(lines(), separator, strict=True)
    while True:
        line = skipped + reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if "field limit" in str(error):
                limit = csv.field_size_limit()
                raise file.error(f"a cell is longer than {limit:,} characters", line) from error
            if skipped + reader.line_num > line or last.count('"') % 2:
                raise file.error("a quote is never closed", line) from error
            # Text after a closing quote, as in: "Candidatus Pelagibacter" sp. IMCC9063
            cells = next(split_rows([last], separator))
        yield line, _trimmed(cells)


def split_rows(
    lines: Iterable[str], separator: str, strict: bool = False, quotes: bool = True
) -> Any:
    """A ``csv.reader``."""
    quote = '"' if quotes else None
    return csv.reader(
        lines, delimiter=separator, skipinitialspace=True, strict=strict, quotechar=quote
    )


def _trimmed(cells: list[str]) -> list[str]:
    cells = list(map(str.strip, cells))
    if not "".join(cells).isascii():
        cells = [unicodedata.normalize("NFC", cell) for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def is_comment(cells: list[str]) -> bool:
    """``#7`` followed by values is an id. Lines of dashes underline a header."""
    return (
        cells[0].startswith(("# ", "##", "```"))
        or (cells[0].startswith("#") and len(cells) == 1)
        or all(not cell.strip("-=:+ ") for cell in cells)
    )
