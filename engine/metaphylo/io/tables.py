"""The one reader of delimited text, for tables as people, R and spreadsheets save them."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from metaphylo.io.cells import heading
from metaphylo.io.files import File, quoted
from metaphylo.io.lines import (
    MAX_LINES_ABOVE_HEADER,
    first_lines,
    is_remark,
    separators,
    split,
    split_quoted,
    tidy,
)

_MOST_LINES_OF_A_CELL = 100
TOTALS = frozenset({"Total", "TOTAL", "total", "Grand Total", "Sum"})
PADDING = ' \t\n"\xa0'
_NOT_A_TABLE = re.compile(rb"(?:\xef\xbb\xbf)?\s*[<{>]|.*?\0", re.DOTALL)
Records = Iterator[tuple[int, list[str]]]
"""Line numbers, and cells as they are written."""


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Stripped, and without empty cells at the end."""
    width: int
    """With those."""

    @property
    def headings(self) -> list[str]:
        return [heading(cell) for cell in self.cells]


@dataclass(frozen=True)
class Table:
    """A file's rows. A format finds its header in the `sample`, and then reads `under` it."""

    file: File
    separator: str
    sample: list[Row]
    """The first rows that hold anything, each of them whole."""
    header: list[str] = field(default_factory=list)
    """A title for each column, which is empty where it has none."""
    skipped: int = 0
    """The lines above the first row of values."""

    @classmethod
    def of(cls, file: File) -> "Table | None":
        return next(cls.readings(file), None)

    @classmethod
    def readings(cls, file: File) -> Iterator["Table"]:
        """With each separator that the file may have, the likeliest first."""
        if not file.samples:
            lines = [] if _NOT_A_TABLE.match(file.head) else first_lines(file)
            file.samples.update(lines=lines, separators=separators(lines))
        for separator in file.samples["separators"]:
            if separator not in file.samples:
                numbered = enumerate(file.samples["lines"], start=1)
                raw = ((line, split(text, separator)) for line, text in numbered)
                rows = (Row(line, tidy(cells), len(cells)) for line, cells in raw)
                file.samples[separator] = [row for row in rows if row.cells]
            if file.samples[separator]:
                yield cls(file, separator, file.samples[separator])

    @property
    def top(self) -> list[Row]:
        """The rows among which a header can be."""
        return self.sample[: MAX_LINES_ABOVE_HEADER + 1]

    @cached_property
    def headings(self) -> list[str]:
        return [heading(title) for title in self.header]

    @cached_property
    def body(self) -> list[Row]:
        """The rows of values in the sample."""
        titles = list(filter(None, self.header))
        return [
            row
            for row in self.sample
            if row.line > self.skipped and not is_remark(row.cells) and row.cells[0] not in TOTALS
            if not titles or titles[-1] != row.cells[-1] or [*filter(None, row.cells)] != titles
        ]

    def column(self, place: int) -> list[str]:
        """Its values in the sample."""
        return [row.cells[place] if place < len(row.cells) else "" for row in self.body]

    def under(self, row: Row, row_names: bool = True) -> "Table":
        """With this row as its header. R leaves out the title of its ``row_names``."""
        first = row.cells[0].lstrip("# ")
        header = [first][: bool(first) or self.separator != " "] + row.cells[1:]
        table = replace(self, header=header, skipped=row.line)
        body, width = table.body, len(header) + 1
        if (
            row_names
            and row.width == len(row.cells)
            and max((len(each.cells) for each in body), default=0) == width
            and all(each.width >= width for each in body)
            and len(set(table.column(0))) == len(body)
        ):
            return replace(table, header=["", *header])
        return table

    def starting_at(self, row: Row, width: int) -> "Table":
        """Without a header."""
        return replace(self, header=[""] * width, skipped=row.line - 1)

    def check_namesakes(self, places: Iterable[int]) -> None:
        """Joining tables repeats columns. That is harmless unless they differ."""
        for place in places:
            word = self.headings[place]
            others = [p for p, own in enumerate(self.headings) if own == word and p != place]
            if word and others:
                for line, cells in self.rows():
                    if any(cells[other].strip() != cells[place].strip() for other in others):
                        cause = f"two columns are headed {quoted(self.header[place])}"
                        raise self.file.error(f"{cause}, and differ in line {line}", self.skipped)

    def rows(self, ends_in_list: bool = False, stray_quotes: bool = False) -> Records:
        """The rows of values, as wide as the header, without a spreadsheet's row of totals.

        With ``ends_in_list``, the last cell may hold the separator without quotes.
        """
        width = shortest = len(self.header)
        titles = list(filter(None, self.headings))
        mark = next(filter(None, self.header[1:3] + self.header[:1]), None)
        line, cut_short, any_row = self.skipped, False, False
        for line, cells in self.records(stray_quotes):
            first = cells[0]
            if not first[:1].isalnum() and is_remark(cells) and not _is_numbered(cells):
                continue
            if first in TOTALS:
                continue
            # Files that were joined repeat their header.
            if mark in cells[:3] and list(filter(None, map(heading, cells))) == titles:
                continue
            cut_short = any_row and len(cells) < shortest
            if len(cells) < width:
                shortest = min(shortest, len(cells))
                cells += [""] * (width - len(cells))
            elif len(cells) > width:
                if ends_in_list:
                    cells[width - 1] = self.separator.join(cells[width - 1 :])
                elif any(cell.strip(PADDING) for cell in cells[width:]):
                    raise self.file.error(
                        f"{len(tidy(cells))} cells in a table of {width} columns; put quotes "
                        f"around a value that holds {self.separator!r}",
                        line,
                    )
                del cells[width:]
            any_row = True
            yield line, cells
        if not any_row:
            raise self.file.error("no rows below the header", self.skipped)
        if cut_short and not self.file.content.endswith((b"\n", b"\r")):
            raise self.file.error("the row is cut short; is the file complete?", line)

    def line_of(self, row: int) -> int:
        """Of one of the `rows`. This reads the table again, so it is for messages."""
        return next(islice(self.rows(True, True), int(row), None), (0, []))[0]

    def records(self, stray_quotes: bool = False) -> Records:
        """All lines below the header, remarks included.

        Tools write ``stray_quotes`` into descriptions. Quotes then count only where a row would
        not fit without them.
        """
        separator, width = self.separator, len(self.header)
        stray_quotes &= separator == "\t"
        lines = enumerate(islice(self.file.lines(), self.skipped, None), self.skipped + 1)
        for line, text in lines:
            cells = text.rstrip("\n").split(separator) if separator != " " else text.split() or [""]
            if '"' not in text or text[0] == "#":
                yield line, cells
            elif not stray_quotes or (len(cells) < width and '\t"' in text):
                yield line, self._unquoted(line, text, lines)
            else:
                fits = len(cells) != width and len(unquoted := split(text, separator)) == width
                yield line, unquoted if fits else cells

    def _unquoted(self, line: int, text: str, lines: Iterator[tuple[int, str]]) -> list[str]:
        """A cell may run over several lines, but a stray quote must not swallow rows."""
        for _ in range(_MOST_LINES_OF_A_CELL):
            try:
                cells = split_quoted(text if text.endswith("\n") else f"{text}\n", self.separator)
            except csv.Error as error:
                limit = csv.field_size_limit()
                cause = f"a cell in quotes is longer than {limit:,} characters"
                raise self.file.error(cause, line) from error
            if not cells[-1].endswith("\n"):
                later = [cell.partition("\n")[2] for cell in cells if "\n" in cell]
                if any(
                    each.count(self.separator) >= max(len(self.header) - 1, 1) for each in later
                ):
                    break
                return cells
            if not (more := next(lines, (0, ""))[1]):
                break
            text += more
        raise self.file.error("a quote is never closed", line)


def _is_numbered(cells: list[str]) -> bool:
    """``#7`` followed by values is an id."""
    return cells[0][1:2].isdigit() and any(cells[1:])
