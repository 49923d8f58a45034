"""Tables of counts, with genomes as rows (PICRUSt2) or as columns (EnrichM, anvi'o, DRAM)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter

import numpy as np

from metaphylo.errors import some
from metaphylo.io.cells import heading, id_problem, is_blank
from metaphylo.io.files import File, printable, quoted
from metaphylo.io.tables import Row, Table, tidy
from metaphylo.sources.annotations import headings, ids, tools
from metaphylo.sources.annotations.contents import Contents
from metaphylo.sources.annotations.counts import Copies, copies
from metaphylo.sources.annotations.roles import (
    Given,
    Preview,
    Role,
    UnclearColumns,
    placed,
    reference,
    title,
)
from metaphylo.sources.profiles import MAX_ORGANISMS, IdKind, Profile
from metaphylo.sources.reports import Report

NAME = "count table"
DRAM_SUMMARY = "DRAM's summary"
_LEAST_ROWS_OF_SCORES = 20
_Label = tuple[IdKind, str]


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


def read(found: CountTable) -> Iterator[Profile | Preview | Report]:
    table, file = found.table, found.table.file
    lines, labels, counts, left_out = _counted(found)
    if found.genomes_are_rows:
        names, lines_of_names = labels, lines
        labels, counts = [table.header[place] for place in found.counts_at], counts.T
    else:
        names = [table.header[place] for place in found.counts_at]
        lines_of_names = [table.skipped] * len(names)
        _check_repeats(found, labels, counts)
    _check_names(file, names, lines_of_names)
    format_ = DRAM_SUMMARY if found.is_drams else NAME
    by_kind = _by_kind([ids.of_label(label) for label in labels], counts)
    if not by_kind:
        raise file.error("no count is above zero", table.skipped)
    for place, name in enumerate(names):
        best, *others = (
            _profile(
                Profile(name, kind, (), file.name, format_, tool="DRAM" * found.is_drams),
                own,
                c[place],
            )
            for kind, (own, c) in by_kind.items()
        )
        yield replace(best, others=tuple(others)) if others else best
    if not found.genomes_are_rows:
        yield Preview.of(table, _roles(found.labels_at, found.counts_at), {})
    yield Report(file.name, format_, remark=_account(found, next(iter(by_kind))))
    if left_out:
        what = f"{len(left_out):,} row{'s' * (len(left_out) > 1)}"
        problem = f"left out {what} without a KO, an EC number or a reaction id: "
        yield Report(file.name, format_, problem=problem + printable(some(left_out)))


def _header(table: Table, first: Row) -> Row | None:
    """The first row as wide as the counts, unless one nearer to them is no row of counts."""
    above = [
        r for r in table.top if r.line < first.line and any(r.headings) and r.cells[0][-1:] != ":"
    ]
    fitting = [row for row in above if len(row.cells) >= max(len(first.cells) - 1, 2)]
    worded = [row for row in fitting if any(copies(cell) is None for cell in row.cells[-1:])]
    return (worded[-1:] or fitting[:1] or [None])[0]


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
    is_long = (
        len(headings.places(says_little + headings.GENOME, [words[p] for p in genomes]))
        == len(genomes)
        or bool(headings.places(headings.GENOME, texts))
        or (len(genomes) == 1 and (labels_at > 0 or bool(headings.places(headings.GENE, texts))))
        or not set(chosen).issubset({labels_at, *counted, *set(range(width)) - set(others)})
    )
    if (is_long and not is_drams) or not genomes:
        return None
    of_hits = len(genomes) < len(counted) and any(map(headings.MEASURE.fullmatch, words.values()))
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
        raise _unclear(table, labels_at, places, doubts)


def _roles(labels_at: int, genomes: list[int]) -> dict[int, Role]:
    return dict.fromkeys(genomes, Role.GENOME) | {labels_at: Role.ID}


def _unclear(
    table: Table, labels_at: int, genomes: list[int], doubts: dict[int, str]
) -> UnclearColumns:
    settled = {p: (holds, f"genome={reference(table, p)}") for p, holds in doubts.items()}
    return UnclearColumns(table, _roles(labels_at, genomes), settled)


def _counted(found: CountTable) -> tuple[list[int], list[str], np.ndarray, list[str]]:
    """The rows' lines, labels and counts, and the labels that are no ids."""
    file, values = found.table.file, Copies()
    pick = itemgetter(*found.counts_at, found.labels_at)
    lines, labels, left_out, counts = [], [], [], bytearray()
    for line, cells in found.table.rows():
        *numbers, raw = pick(cells)
        label = (tidy([raw]) or [""])[0]
        if headings.TOTAL.fullmatch(heading(label.partition("|")[0])) and label != "all":
            continue
        if not found.genomes_are_rows and not ids.of_label(label):
            if ids.is_mistyped(label):
                raise file.error(
                    f"{quoted(label)} is not a KO, an EC number or a reaction id", line
                )
            left_out.append(label or f"line {line}")
            continue
        try:
            counts += bytes(map(values.__getitem__, numbers))
        except KeyError as error:
            raise file.error(f"{quoted(error.args[0].strip())} is not a count", line) from error
        lines.append(line)
        labels.append(label)
    matrix = np.frombuffer(counts, np.uint8).reshape(len(labels), len(found.counts_at))
    return lines, labels, matrix, left_out


def _check_repeats(found: CountTable, labels: list[str], counts: np.ndarray) -> None:
    """DRAM repeats a KO for each of its modules, but with the same counts."""
    firsts: dict[str, int] = {}
    rows = [(firsts.setdefault(label, row), row) for row, label in enumerate(labels)]
    differing = [row for first, row in rows if (counts[first] != counts[row]).any()]
    if 10 * len(differing) > len(labels) and not found.is_drams and not found.confirmed:
        holds = (
            f"may not be a genome: it differs between the rows of {quoted(labels[differing[0]])}"
        )
        doubts = dict.fromkeys(found.counts_at[:5], holds)
        raise _unclear(found.table, found.labels_at, found.counts_at, doubts)


def _check_names(file: File, names: list[str], lines: list[int]) -> None:
    if len(names) > MAX_ORGANISMS:
        raise file.error(f"more than {MAX_ORGANISMS:,} genomes")
    seen = set()
    for name, line in zip(names, lines, strict=True):
        if problem := id_problem(name):
            raise file.error(f"the genome's name {problem}", line)
        if name in seen:
            raise file.error(f"the genome {quoted(name)} is listed twice", line)
        seen.add(name)


def _by_kind(
    labels: Sequence[_Label | None], counts: np.ndarray
) -> dict[IdKind, tuple[np.ndarray, np.ndarray]]:
    """The distinct ids that occur, and genomes × those ids; the best kind first."""
    rows: dict[IdKind, dict[str, list[int]]] = {}
    for row in np.flatnonzero(counts.any(axis=1)).tolist():
        if label := labels[row]:
            rows.setdefault(label[0], {}).setdefault(label[1], []).append(row)
    return {
        kind: (
            np.array(list(rows[kind]), dtype=object),
            np.array([counts[own].max(axis=0) for own in rows[kind].values()]).T.copy(),
        )
        for kind in ids.best_first({kind: len(own) for kind, own in rows.items()})
    }


def _profile(blank: Profile, labels: np.ndarray, counts: np.ndarray) -> Profile:
    several = counts > 1
    numbers = dict(zip(labels[several].tolist(), counts[several].tolist(), strict=True))
    return replace(blank, ids=tuple(labels[counts > 0].tolist()), copies=numbers)


def _account(found: CountTable, kind: IdKind) -> str:
    """How the table was read."""
    table, labels = found.table, title(found.table, found.labels_at)
    used = {found.labels_at, *found.counts_at}
    rest = [
        title(table, p).removeprefix("column ") for p in range(len(table.header)) if p not in used
    ]
    if found.genomes_are_rows:
        how = f"genomes from {labels}, and counts of {kind.value} from {len(used) - 1:,} columns"
    else:
        names = some((quoted(table.header[place]) for place in found.counts_at), 3)
        how = f"{kind.value} from {labels}, and a genome's counts from each of {names}"
    return f"read {how}" + f"; columns not used: {some(rest, 50)}" * bool(rest)
