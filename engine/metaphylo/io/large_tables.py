"""Delimited text that may lack a header and may have millions of rows.

`tables.Schema` needs a header to find the separator by, and tidies every cell. Here the separator
is the one that splits the most lines, and readers tidy only the cells of the rows that they keep.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from metaphylo.io.files import File
from metaphylo.io.tables import MAX_LINES_ABOVE_HEADER, cells_of, head_lines, heading, split_rows

_SAMPLE_LINES = 2000
_NOT_A_TABLE = re.compile(r"\s*[<{\[(>]|.*\0", re.DOTALL)


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def headings(self) -> list[str]:
        return [heading(cell) for cell in self.cells]


def is_remark(cells: list[str]) -> bool:
    """Empty rows, comments, and lines that underline a header."""
    first = cells[0].lstrip() if cells else ""
    if first[:1].isalnum():
        return False
    return (first.startswith(("#", "%", "```")) and first != "#N/A") or not "".join(cells).strip(
        "-=:+ \t"
    )


@dataclass(frozen=True)
class LargeTable:
    file: File
    separator: str
    sample: list[Row]
    """The first rows that hold anything, stripped and without empty cells at their ends."""

    @classmethod
    def of(cls, file: File) -> "LargeTable | None":
        lines = head_lines(file, None)
        if _NOT_A_TABLE.match("".join(lines)):
            return None
        if len(file.content) > len(file.head):
            lines.pop()
        lines = lines[:_SAMPLE_LINES]
        separator = _separator([line for line in lines if not is_remark([line])] or lines)
        rows = (Row(line, cells_of(text, separator)) for line, text in enumerate(lines, start=1))
        sample = [row for row in rows if row.cells]
        return cls(file, separator, sample) if sample else None

    @property
    def top(self) -> list[Row]:
        """The rows among which a header can be."""
        return self.sample[: MAX_LINES_ABOVE_HEADER + 1]

    def below(self, line: int) -> list[Row]:
        return [row for row in self.sample if row.line > line and not is_remark(row.cells)]

    def rows(self, skipped: int, quotes: bool = True) -> Iterator[tuple[int, list[str]]]:
        """Line numbers and raw cells, remarks included."""
        reader = split_rows(islice(self.file.lines(), skipped, None), self.separator, quotes=quotes)
        line = skipped + 1
        try:
            for cells in reader:
                last = skipped + reader.line_num
                # A cell may run over several lines, but a stray quote must not swallow rows.
                if last > line and any(self.separator in c.partition("\n")[2] for c in cells):
                    raise self.file.error("a quote is never closed", line)
                yield line, cells
                line = last + 1
        except csv.Error as error:
            limit = csv.field_size_limit()
            cause = f"a quote is never closed, or a cell is longer than {limit:,} characters"
            raise self.file.error(cause, line) from error


def _separator(lines: list[str]) -> str:
    """Cells may hold spaces unless those separate, and ids such as ``sp|P32366`` hold bars."""
    lines = [line.partition(" {")[0].strip() for line in lines]  # NetworkX appends attributes
    counts = {
        each: sum(each in line for line in lines) for each in ("\t", ",", ";", " | ", " ", "|")
    }
    common = [each for each, count in counts.items() if 2 * count >= max(counts.values())]
    if common[:2] != [",", ";"]:
        return common[0].strip(" ") or " "

    def evenness(separator: str) -> tuple[int, int]:
        widths = Counter(len(next(split_rows([line], separator))) for line in lines)
        return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))

    return max(";,", key=evenness)
