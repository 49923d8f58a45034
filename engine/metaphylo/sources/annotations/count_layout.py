"""Telling a table of counts from other tables, and finding its genomes."""

from collections.abc import Sequence
from dataclasses import dataclass

from metaphylo.io.cells import heading, is_blank
from metaphylo.io.files import File
from metaphylo.io.tables import Row, Table
from metaphylo.sources.annotations import headings, ids, tools
from metaphylo.sources.annotations.contents import Contents
from metaphylo.sources.annotations.counts import copies
from metaphylo.sources.annotations.roles import (
    Given,
    Role,
    UnclearColumns,
    placed,
    reference,
)

_LEAST_ROWS_OF_SCORES = 20


@dataclass(frozen=True)
class CountTable:
    table: Table
    labels_at: int
    """The column that labels the rows."""
    counts_at: list[int]
    genomes_are_rows: bool
    confirmed: bool = False
    """Whether the user has named genomes."""

    @property
    def is_drams(self) -> bool:
        return tools.DRAM_SUMMARY.issubset(self.table.headings[:12])


def find(file: File, given: Given = ()) -> CountTable | None:
    if not (table := Table.of(file)):
        return None
    for row in table.top:
        if tools.DRAM_SUMMARY.issubset(map(heading, row.cells[:12])):
            headed = table.under(row)
            return _with_genomes_as_columns(headed, given, headed.headings.index("geneid"))
        if any(map(ids.of_label, row.cells[:50])) and not row.cells[0].startswith("# "):
            found = _with_genomes_as_rows(table.under(row), given)
            if not found and (header := _header(table, row)):
                return _with_genomes_as_columns(table.under(header), given)
            return found
    return None


def _header(table: Table, first: Row) -> Row | None:
    """The first row as wide as the counts, unless one nearer to them is no row of counts."""
    above = [
        r for r in table.top if r.line < first.line and any(r.headings) and r.cells[0][-1:] != ":"
    ]
    fitting = [row for row in above if len(row.cells) >= max(len(first.cells) - 1, 2)]
    worded = [row for row in fitting if any(copies(cell) is None for cell in row.cells[-1:])]
    over_ids = [row for row in worded if row.headings[0] in headings.KIND_OF]
    return (over_ids or worded)[-1] if worded else next(iter(fitting), None)


def _with_genomes_as_rows(table: Table, given: Given) -> CountTable | None:
    places = [place for place, cell in enumerate(table.header) if ids.of_label(cell)]
    others = sorted(set(range(len(table.header))) - set(places))
    if not table.body or not others or len(places) < max(2, len(others)):
        return None
    first = table.body[0].cells
    cells = [first[place] for place in places[:1000] if place < len(first) and first[place]]
    if not cells or 2 * sum(copies(cell) is not None for cell in cells) <= len(cells):
        return None
    words = [table.headings[place] for place in others]
    chosen = [place for place, role in placed(table, given).items() if role is Role.GENOME]
    named = [others[n] for n in headings.places((*headings.GENOME, headings.NAME), words)]
    texts = [place for place in others if not Contents(table.column(place)).numbers_rows]
    headed = [place for place in texts if place < places[0] and table.header[place]]
    return CountTable(table, (chosen or named or headed or texts or others)[0], places, True)


def _with_genomes_as_columns(
    table: Table, given: Given, labels_at: int | None = None
) -> CountTable | None:
    width, chosen, is_drams = len(table.header), placed(table, given), labels_at is not None
    for place in () if is_drams else dict.fromkeys([*range(min(width, 20)), width - 1]):
        if 2 * sum(bool(ids.of_label(cell)) for cell in table.column(place)) > len(table.body):
            labels_at = place
            break
    if labels_at is None or not {Role.GENOME, Role.IGNORE, Role.ID}.issuperset(chosen.values()):
        return None
    others = [p for p in range(width) if p != labels_at and chosen.get(p) is not Role.IGNORE]
    counted = _counting(table, others)
    texts = [table.headings[place] for place in sorted(set(others) - set(counted))]
    # In a wide table, genomes may be called anything.
    words = {place: table.headings[place] if len(counted) < 50 else "" for place in counted}
    says_little = (*headings.COUNT, *headings.GENE, headings.MEASURE)
    genomes = [
        place
        for place in counted
        if place in chosen
        or (
            (table.header[place] and not headings.TOTAL.fullmatch(table.headings[place]))
            and not headings.MEASURE.fullmatch(words[place])
        )
    ]
    # Such as a start and a stop, or a score and a threshold: each row is then a gene or a hit.
    measures = sum(bool(headings.MEASURE.fullmatch(word)) for word in words.values())
    is_long = (
        (measures > 1 and labels_at > 0 and not chosen)
        or len(headings.places(says_little + headings.GENOME, [words[p] for p in genomes]))
        == len(genomes)
        or bool(headings.places(headings.GENOME, [*texts, *words.values()][:100]))
        or (len(genomes) == 1 and (labels_at > 0 or bool(headings.places(headings.GENE, texts))))
        or not set(chosen).issubset({labels_at, *counted, *set(range(width)) - set(others)})
    )
    if (is_long and not is_drams) or not genomes:
        return None
    of_hits = len(genomes) < len(counted) and measures > 0
    _check_genomes(table, labels_at, [place for place in genomes if place not in chosen], of_hits)
    return CountTable(table, labels_at, genomes, False, Role.GENOME in chosen.values())


def _counting(table: Table, places: Sequence[int]) -> list[int]:
    """The columns of which most cells in the first rows are counts."""
    values = {cell for row in table.body for cell in row.cells}
    texts = {cell for cell in values if copies(cell) is None}
    suspects = {p for row in table.body for p, cell in enumerate(row.cells) if cell in texts}

    def counts(place: int) -> bool:
        cells = [cell for cell in table.column(place) if not is_blank(cell)]
        return 2 * sum(cell in texts for cell in cells) < len(cells)

    def describes(place: int) -> bool:
        """An empty column may be a genome without hits, or DRAM's subheader."""
        word = table.headings[place]
        is_text = headings.DESCRIPTION.fullmatch(word) or word.endswith(("header", "name"))
        return bool(is_text) and all(map(is_blank, table.column(place)))

    return [p for p in places if (counts(p) if p in suspects else p > 50 or not describes(p))]


def _check_genomes(table: Table, labels_at: int, places: list[int], of_hits: bool) -> None:
    doubts = {}
    for place in places[:20] + places[20:][-20:]:
        column = Contents(table.column(place))
        dense = len(column.cells) >= _LEAST_ROWS_OF_SCORES and not column.marks_absence
        if column.numbers_rows:
            doubts[place] = "only numbers the rows"
        elif of_hits or (dense and 2 * len(column.distinct) > len(column.cells)):
            doubts[place] = "may hold scores, not a genome's counts"
    if doubts:
        raise unclear(table, labels_at, places, doubts)


def roles_of(labels_at: int, genomes: list[int]) -> dict[int, Role]:
    return dict.fromkeys(genomes, Role.GENOME) | {labels_at: Role.ID}


def unclear(
    table: Table, labels_at: int, genomes: list[int], doubts: dict[int, str]
) -> UnclearColumns:
    settled = {p: (holds, f"genome={reference(table, p)}") for p, holds in doubts.items()}
    return UnclearColumns(table, roles_of(labels_at, genomes), settled)
