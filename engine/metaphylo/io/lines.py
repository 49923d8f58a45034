"""From lines of text to cells."""

import csv
import io
import unicodedata
from collections import Counter
from itertools import islice

from metaphylo.io.files import HEAD_BYTES, File

MAX_LINES_ABOVE_HEADER = 100
_SAMPLE_LINES, _LEAST_SAMPLE_ROWS = 2000, 12


def head_lines(file: File, most: int | None = MAX_LINES_ABOVE_HEADER + 1) -> list[str]:
    """The first lines, to recognise a format by. The last may be cut short."""
    return list(islice(io.StringIO(file.head.decode("utf-8-sig", "replace"), newline=None), most))


def tidy(cells: list[str]) -> list[str]:
    """Stripped, in one Unicode form, and without empty cells at the end."""
    cells = list(map(str.strip, cells))
    if not "".join(cells).isascii():
        cells = [unicodedata.normalize("NFC", cell).replace("\xa0", " ") for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def is_remark(cells: list[str]) -> bool:
    """Empty rows, comments, and lines that underline a header."""
    first = cells[0].lstrip(' "') if cells else ""
    if first[:1].isalnum():
        return False
    is_comment = first.startswith(("#", "%", "```")) and first != "#N/A"
    return is_comment or not "".join(cells).strip('-=:+ \t"\xa0')


def split_quoted(text: str, separator: str) -> list[str]:
    return next(csv.reader([text], delimiter=separator, skipinitialspace=True)) or [""]


def split(text: str, separator: str) -> list[str]:
    """One line, whatever is wrong with it."""
    text = text.rstrip("\n")
    if '"' in text:
        try:
            return split_quoted(text, separator)
        except csv.Error:
            pass
    return text.split(None if separator == " " else separator)


def first_lines(file: File) -> list[str]:
    """As many as fill the file's head, and more where the rows are very long."""
    lines: list[str] = []
    size = rows = 0
    for text in io.TextIOWrapper(io.BytesIO(file.content), "utf-8-sig", "replace", newline=None):
        lines.append(text)
        size += len(text)
        rows += text[0] not in "#\n"
        if len(lines) >= _SAMPLE_LINES or (size > HEAD_BYTES and rows >= _LEAST_SAMPLE_ROWS):
            break
    return lines


def separators(lines: list[str]) -> list[str]:
    """Cells may hold spaces unless those separate, and ids such as ``sp|P32366`` hold bars."""
    lines = [line for line in lines if not is_remark([line])] or lines
    # NetworkX appends attributes.
    lines = [line.partition(" {")[0].strip(" \n") for line in lines[:500]]
    counts = {s: sum(s in line for line in lines) for s in ("\t", ",", ";", " | ", " ", "|")}
    common = [each for each, count in counts.items() if 2 * count >= max(counts.values())]

    def evenness(separator: str) -> tuple[int, int]:
        widths = Counter(len(split(line, separator)) for line in lines)
        return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))

    best = max(";,", key=evenness) if common[:2] == [",", ";"] else common[0].strip(" ") or " "
    return list(dict.fromkeys([best, *(each for each in "\t,;| " if counts[each])]))
