"""Tables of counts, with genomes as rows (PICRUSt2) or as columns (EnrichM, anvi'o, DRAM)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import itemgetter

import numpy as np

from metaphylo.errors import some
from metaphylo.io.cells import heading, id_problem
from metaphylo.io.files import File, printable, quoted
from metaphylo.io.lines import tidy
from metaphylo.sources.annotations import headings, ids
from metaphylo.sources.annotations.count_layout import CountTable, roles_of, unclear
from metaphylo.sources.annotations.counts import Copies
from metaphylo.sources.annotations.roles import (
    Preview,
    title,
)
from metaphylo.sources.profiles import MAX_ORGANISMS, IdKind, Profile
from metaphylo.sources.reports import Report

_ROWS_TO_ADD = 200
NAME = "count table"
DRAM_SUMMARY = "DRAM's summary"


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
        _check_sum(found, counts)
    _check_names(file, names, lines_of_names)
    format_ = DRAM_SUMMARY if found.is_drams else NAME
    by_kind = _by_kind(labels, counts)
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
        yield Preview.of(table, roles_of(found.labels_at, found.counts_at), {})
    yield Report(file.name, format_, remark=_account(found, next(iter(by_kind))))
    if left_out:
        what = f"{len(left_out):,} row{'s' * (len(left_out) > 1)}"
        problem = f"left out {what} without a KO, an EC number or a reaction id: "
        yield Report(file.name, format_, problem=problem + printable(some(left_out)))


def _counted(found: CountTable) -> tuple[list[int], list[str], np.ndarray, list[str]]:
    """The rows' lines, labels and counts, and the labels that are no ids."""
    file, values = found.table.file, Copies()
    pick = itemgetter(*found.counts_at, found.labels_at)
    lines, labels, left_out, counts = [], [], [], bytearray()
    for line, cells in found.table.rows():
        *numbers, raw = pick(cells)
        label = raw.strip() if raw.isascii() else "".join(tidy([raw]))
        if found.genomes_are_rows or not ids.of_label(label):
            if headings.TOTAL.fullmatch(heading(label.partition("|")[0])):
                continue
            if not found.genomes_are_rows:
                if ids.is_mistyped(label):
                    cause = f"{quoted(label)} is not a KO, an EC number or a reaction id"
                    raise file.error(cause, line)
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
    differing = [
        row for first, row in rows if first != row and (counts[first] != counts[row]).any()
    ]
    if 10 * len(differing) > len(labels) and not found.is_drams and not found.confirmed:
        holds = (
            f"may not be a genome: it differs between the rows of {quoted(labels[differing[0]])}"
        )
        doubts = dict.fromkeys(found.counts_at[:5], holds)
        raise unclear(found.table, found.labels_at, found.counts_at, doubts)


def _check_sum(found: CountTable, counts: np.ndarray) -> None:
    last, others = counts[:_ROWS_TO_ADD, -1], counts[:_ROWS_TO_ADD, :-1]
    sums = others.sum(axis=1), np.count_nonzero(others, axis=1)
    is_sum = any((last == each).all() for each in sums) and (sums[1] > 1).any()
    if is_sum and len(last) > 3 and not found.confirmed:
        doubts = {found.counts_at[-1]: "may be the sum of the others"}
        raise unclear(found.table, found.labels_at, found.counts_at, doubts)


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
    labels: Sequence[str], counts: np.ndarray
) -> dict[IdKind, tuple[np.ndarray, np.ndarray]]:
    """The distinct ids that occur, and genomes × those ids; the best kind first."""
    rows: dict[IdKind, dict[str, list[int]]] = {}
    for row in np.flatnonzero(counts.any(axis=1)).tolist():
        if label := ids.of_label(labels[row]):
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
