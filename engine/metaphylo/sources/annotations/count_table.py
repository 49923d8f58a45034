"""Tables of counts, with genomes as rows (PICRUSt2) or as columns (EnrichM)."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

from metaphylo.io.files import File, id_from_name, quoted
from metaphylo.sources.annotations import ids
from metaphylo.sources.annotations.columns import HEADINGS
from metaphylo.sources.annotations.enzyme_table import ABSENT
from metaphylo.sources.annotations.lines import (
    SEPARATORS,
    cells_of,
    head_lines,
    heading,
    id_problem,
    is_blank,
    is_comment,
    records,
)
from metaphylo.sources.profiles import MAX_ORGANISMS, IdKind, Profile

NAME = "count table"
_PRESENT = re.compile(r"\+?[.,]?\d[\d.,' ]*(e[-+]?\d+)?%?|true|yes|present|x|\+", re.I)
_NO_GENOME = re.compile(
    r"(grand)?totals?|sum|mean|unmapped|ungrouped|(metadata)?nsti|score|bitscore|evalue|length"
)
_OF_GENES = frozenset(f"{HEADINGS['gene']} {HEADINGS['genome']}".split())
_COUNT = frozenset(HEADINGS["count"].split())


class _Presence(dict[str, bool]):
    """Whether a cell says "present". Tables repeat a few values."""

    def __missing__(self, cell: str) -> bool:
        text = unicodedata.normalize("NFKC", cell)
        absent = is_blank(text) or ABSENT.fullmatch(text.rstrip("% "))
        if not absent and (not _PRESENT.fullmatch(text) or ids.parse(cell)):
            raise KeyError(cell)
        if len(self) < 10_000:
            self[cell] = not absent
        return not absent

    def reads(self, cell: str) -> bool:
        try:
            self[cell]
        except KeyError:
            return False
        return True


@dataclass(frozen=True)
class _Shape:
    line: int
    """Of the header."""
    separator: str
    labels_at: int
    """The column that labels the rows."""
    genomes_at: Sequence[int] | None
    """None where the genomes are rows."""
    shift: int
    """1 where the header lacks its first cell, as R writes it."""


def recognises(file: File) -> bool:
    return _shape(file) is not None


def read(file: File) -> Iterator[Profile]:
    if (shape := _shape(file)) is None:
        raise file.error("found no table of counts")
    table = records(file, shape.separator, shape.line - 1)
    header = next(table)[1]
    rows = _rows(file, table, header, shape)
    header = [""] * shape.shift + header
    gather = _from_rows if shape.genomes_at is None else _from_columns
    listed = gather(file, rows, header, shape)
    kinds = {kind for own in listed.values() for kind, _ in own}
    if not kinds:
        raise file.error("no count is above zero", shape.line)
    best = min(kinds, key=ids.BEST_FIRST.index)
    for genome, own in listed.items():
        distinct = dict.fromkeys(id_ for kind, id_ in own if kind is best)
        own.clear()
        yield Profile(genome, best, tuple(distinct), file.name, NAME)


_Listed = dict[str, list[tuple[IdKind, str]]]
_Rows = Iterator[tuple[int, list[str]]]


def _rows(file: File, table: _Rows, header: list[str], shape: _Shape) -> _Rows:
    width = len(header) + shape.shift
    for line, cells in table:
        if cells and cells != header and not is_comment(cells):
            if len(cells) > width:
                raise file.error(f"{len(cells)} cells under a header of {width}", line)
            cells += [""] * (width - len(cells))
            if not _NO_GENOME.fullmatch(heading(cells[shape.labels_at].partition("|")[0])):
                yield line, cells
    last = file.content[file.content.rfind(b"\n") + 1 :]
    separator = shape.separator.encode()
    if 0 < last.count(separator) < width - 1 and 2 * separator not in file.content:
        raise file.error("the row is cut short; is the file complete?", line)


def _from_rows(file: File, rows: _Rows, header: list[str], shape: _Shape) -> _Listed:
    labels = [ids.of_label(cell) for cell in header]
    columns = [label for label in labels if label]
    listed: _Listed = {}
    presence = _Presence()
    for line, cells in rows:
        present = _present(file, line, list(compress(cells, labels)), presence)
        _add(file, line, listed, cells[shape.labels_at]).extend(compress(columns, present))
    return listed


def _from_columns(file: File, rows: _Rows, header: list[str], shape: _Shape) -> _Listed:
    places = shape.genomes_at or ()
    listed: _Listed = {}
    names = [header[place] for place in places]
    if len(names) == 1 and heading(names[0]) in _COUNT:
        names = [id_from_name(file.name)]
    genomes = [_add(file, shape.line, listed, name) for name in names]
    presence = _Presence()
    for line, cells in rows:
        if (label := ids.of_label(cells[shape.labels_at])) is None:
            cell = quoted(cells[shape.labels_at])
            raise file.error(f"{cell} is not a KO, an EC number or a reaction id", line)
        for own in compress(genomes, _present(file, line, [cells[p] for p in places], presence)):
            own.append(label)
    return listed


def _add(file: File, line: int, listed: _Listed, genome: str) -> list[tuple[IdKind, str]]:
    if problem := id_problem(genome):
        raise file.error(f"the genome's name {problem}", line)
    if genome in listed:
        raise file.error(f"the genome {quoted(genome)} is listed twice", line)
    if len(listed) >= MAX_ORGANISMS:
        raise file.error(f"more than {MAX_ORGANISMS:,} genomes", line)
    return listed.setdefault(genome, [])


def _present(file: File, line: int, cells: list[str], presence: _Presence) -> list[bool]:
    try:
        return list(map(presence.__getitem__, cells))
    except KeyError as error:
        raise file.error(f"{quoted(error.args[0])} is not a count", line) from error


def _shape(file: File) -> _Shape | None:
    lines = head_lines(file)
    first = next((n for n, text in enumerate(lines) if ids.ANY.search(text)), None)
    if first is None:
        return None
    if not lines[-1].endswith("\n") and len(file.content) > len(file.head):
        # A row of thousands of counts may reach past the head.
        whole = file.content[: 32 * len(file.head)].decode("utf-8-sig", "replace").splitlines()
        lines = [text[:131_000] for text in whole[: first + 4]]
    for separator in SEPARATORS:
        if separator in lines[first]:
            rows = [(n, cells_of(text, separator)) for n, text in enumerate(lines, start=1)]
            above = [row for row in rows[:first] if any(cell.strip("-=: ") for cell in row[1])]
            below = [row for row in rows[first:] if row[1] and not is_comment(row[1])]
            shape = _with_genomes_as_rows(below, separator) if below else None
            if not shape and above and below:
                shape = _with_genomes_as_columns(above[-1], [row for _, row in below], separator)
            if shape:
                return shape
    return None


def _with_genomes_as_rows(rows: list[tuple[int, list[str]]], separator: str) -> _Shape | None:
    (line, header), *below = rows
    is_id = [bool(ids.of_label(cell)) for cell in header]
    if not below or sum(is_id) < 2 or 2 * sum(is_id) < len(is_id):
        return None
    first = below[0][1]
    shift = int(is_id[0] and len(first) > len(header))
    counts = [cell for cell in compress(first[shift:], is_id) if cell]
    if not counts or 2 * sum(map(_Presence().reads, counts)) <= len(counts):
        return None
    others = [place for place, flag in enumerate(is_id) if not flag and not shift]
    if not others and not shift:
        return None
    named = [place for place in others if heading(header[place]) in _OF_GENES]
    headed = [place for place in others[: is_id.index(True)] if header[place]]
    return _Shape(line, separator, (named or headed or others or [0])[0], None, shift)


def _with_genomes_as_columns(
    header_row: tuple[int, list[str]], rows: list[list[str]], separator: str
) -> _Shape | None:
    line, header = header_row
    width = max(map(len, rows))
    shift = int(width == len(header) + 1 and 2 * sum(len(r) == width for r in rows) > len(rows))
    header = [""] * shift + header

    def column(place: int) -> list[str]:
        return [row[place] for row in rows if place < len(row) and not is_blank(row[place])]

    labelled = (
        place
        for place in dict.fromkeys([*range(min(len(header), 20)), len(header) - 1])
        if 2 * sum(bool(ids.of_label(cell)) for cell in column(place)) > len(rows)
    )
    if (labels_at := next(labelled, None)) is None:
        return None
    headings = {p: heading(cell) for p, cell in enumerate(header) if p != labels_at and cell}
    presence = _Presence()
    genomes = [
        place
        for place, word in headings.items()
        for cells in [column(place)]
        if 2 * sum(map(presence.reads, cells)) >= len(cells) and not _NO_GENOME.fullmatch(word)
    ]
    of_genes = not _OF_GENES.isdisjoint(headings.values())
    only_counted = len(genomes) > 1 or labels_at == 0
    if of_genes or not only_counted or not any(map(column, genomes)):
        return None
    return _Shape(line, separator, labels_at, genomes, shift)
