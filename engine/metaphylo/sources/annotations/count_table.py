"""Reading a matrix, with genomes as rows (PICRUSt2) or as columns (EnrichM, DRAM, pangenomes)."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter

import numpy as np

from metaphylo.errors import some
from metaphylo.io.cells import heading, id_problem, is_blank
from metaphylo.io.columns import Column, read_columns
from metaphylo.io.files import printable, quoted
from metaphylo.io.lines import tidy
from metaphylo.io.lists import Lists
from metaphylo.sources.annotations import genomes, headings, ids, long_table
from metaphylo.sources.annotations.counts import Copies
from metaphylo.sources.annotations.genomes import Hits, Manner, Pseudogenes
from metaphylo.sources.annotations.layouts import Matrix
from metaphylo.sources.annotations.roles import Preview, Role, UnclearColumns, title
from metaphylo.sources.annotations.splitting import GeneNames
from metaphylo.sources.annotations.tools import ABOUT_CLUSTERS, DRAM_SUMMARY, PANGENOME
from metaphylo.sources.profiles import IdKind, Profile
from metaphylo.sources.reports import Report

_ROWS_TO_ADD = 200
_GENE = re.compile(r'[^\s,"]+')
"""Panaroo joins the fragments of one gene with semicolons."""
_OF_PSEUDOGENES = ("_pseudo", "_stop")


@dataclass
class _Rows:
    lines: list[int] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    counts: list[np.ndarray] = field(default_factory=list)
    beside: list[Sequence[str]] = field(default_factory=list)
    """The definition, and the cells of any further ids."""
    genes: list[str] = field(default_factory=list)
    """Of one cell after another."""
    left_out: list[str] = field(default_factory=list)
    pseudogenes: int = 0

    def count_genes(self, cell: str) -> int:
        listed = [] if is_blank(cell.strip()) else _GENE.findall(cell)
        working = [gene for gene in listed if not gene.endswith(_OF_PSEUDOGENES)]
        self.genes += working
        self.pseudogenes += len(listed) - len(working)
        return len(working)


def read(found: Matrix) -> Iterator[Profile | GeneNames | Preview | Pseudogenes | Report]:
    table, file, rows = found.table, found.table.file, _Rows()
    hits = _of_lists(found) if found.cells == "ids" else _of_cells(found, rows)
    manner = Manner(found.format, "DRAM" * (found.format == DRAM_SUMMARY))
    yield from (profiles := list(genomes.profiles(hits, manner)))
    if not found.genomes_are_rows and found.cells != "ids":
        roles = dict.fromkeys(found.cells_at, Role.GENOME) | {found.labels_at: Role.ID}
        yield Preview.of(table, roles | dict.fromkeys(found.kinds, Role.ID), {})
    elif found.confirmed:
        yield Preview.of(table, {found.labels_at: Role.GENOME}, {})
    kind = next(each.kind for each in profiles if isinstance(each, Profile))
    remark = _account(found, IdKind.FAMILY if found.kind is IdKind.FAMILY else kind)
    yield Report(file.name, found.format, remark=remark)
    yield from long_table.on_other_ids(table, len(rows.left_out), rows.left_out)
    if rows.pseudogenes:
        yield Pseudogenes(file.name, rows.pseudogenes)


def _of_lists(found: Matrix) -> Hits:
    table, kind = found.table, found.kinds[found.labels_at]
    table.check_namesakes(found.cells_at)
    columns = read_columns(table, found.cells_at, table.rows()).values()
    cells = Column.of(cell for column in columns for cell in column)
    height = len(cells) // len(columns)
    listed = long_table.ids_in(table, kind, cells, lambda row: table.line_of(row % height))[0]
    names = Column.of(table.header[place] for place in found.cells_at)
    names = names.at(np.arange(len(cells)) // height)
    blank, ones = Column.blank(len(cells)), np.ones(len(cells), np.uint16)
    return Hits(table.file, names, blank, [(listed, cells.codes)], ones)


def _of_cells(found: Matrix, rows: _Rows) -> Hits:
    table = found.table
    _fill(found, rows)
    counts = np.array(rows.counts, np.uint16).reshape(len(rows.labels), len(found.cells_at))
    rows.counts.clear()
    if not counts.any():
        raise table.file.error("no count is above zero", table.skipped)
    titles = [table.header[place] for place in found.cells_at]
    at_row, at_column = (each.astype(np.int32) for each in np.nonzero(counts))
    copies, genes = counts[at_row, at_column], Column.blank(len(at_row))
    if found.cells == "genes":
        at_row, at_column = np.repeat(at_row, copies), np.repeat(at_column, copies)
        copies, genes = np.ones(len(at_row), np.uint16), Column.of(rows.genes)
    if found.genomes_are_rows:
        names, labels, of_genome, of_label = rows.labels, titles, at_row, at_column
        firsts = _check_names(found, names, rows.lines, counts)
    else:
        names, labels, of_genome, of_label = titles, rows.labels, at_column, at_row
        _check_genomes(found, labels, counts)
        firsts = _check_names(found, names, [table.skipped] * len(names), counts.T)
    listed = [tuple(filter(None, [_id(found, label)])) for label in labels]
    texts = [own[0] for own in rows.beside] or [""] * len(labels)
    if found.kind is not IdKind.FAMILY:
        texts = [ids.name_in_label(label) or t for label, t in zip(labels, texts, strict=True)]
    further = [
        [ids.within(kind, own[place]) for own in rows.beside]
        for place, kind in enumerate(found.kinds.values(), 1)
    ]
    hits = Hits(
        table.file,
        Column.of(names).at(of_genome),
        genes,
        [(Lists.of(each), of_label) for each in (listed, *further)],
        copies,
        definitions=zip(listed, texts, strict=True),
        copies_add_up=found.format == PANGENOME,
    )
    return hits if firsts.all() else hits.at(np.flatnonzero(firsts[of_genome]))


def _id(found: Matrix, label: str) -> ids.Id | None:
    """Pfam families may go by their names."""
    known = None if found.kind is IdKind.FAMILY else ids.of_label(label)
    is_name = found.kind in (IdKind.FAMILY, IdKind.PFAM) and not id_problem(label)
    return known or ((found.kind, label) if is_name else None)


def _fill(found: Matrix, rows: _Rows) -> None:
    file, text_at = found.table.file, _definitions_at(found)
    count = rows.count_genes if found.cells == "genes" else Copies().__getitem__
    pick = itemgetter(*found.cells_at, found.labels_at)
    for line, cells in found.table.rows():
        *own, raw = pick(cells)
        label = raw.strip() if raw.isascii() else "".join(tidy([raw]))
        if found.genomes_are_rows or not ids.of_label(label):
            if headings.TOTAL.fullmatch(heading(label.partition("|")[0])):
                continue
            if not found.genomes_are_rows and not _id(found, label):
                if ids.is_mistyped(label):
                    cause = f"{quoted(label)} is not a KO, an EC number or a reaction id"
                    raise file.error(cause, line)
                rows.left_out.append(printable(label) or f"line {line}")
                continue
        try:
            rows.counts.append(np.fromiter(map(count, own), np.uint16, len(own)))
        except KeyError as error:
            raise file.error(f"{quoted(error.args[0].strip())} is not a count", line) from error
        rows.lines.append(line)
        rows.labels.append(label)
        if not found.genomes_are_rows:
            text = "" if text_at is None else cells[text_at]
            rows.beside.append([text, *(cells[place] for place in found.kinds)])


def _definitions_at(found: Matrix) -> int | None:
    used = {found.labels_at, *found.cells_at}
    places = headings.places(headings.DEFINITION, found.table.headings)
    return next((p for p in places if p not in used and not found.genomes_are_rows), None)


def _check_genomes(found: Matrix, labels: list[str], counts: np.ndarray) -> None:
    """An id may be repeated for each of its modules, but with the same counts."""
    if found.confirmed:
        return
    own = Column.of(labels)
    repeats = enumerate(own.first_rows()[own.codes].tolist())
    differing = [r for r, first in repeats if first != r and (counts[first] != counts[r]).any()]
    last, others = counts[:_ROWS_TO_ADD, -1], counts[:_ROWS_TO_ADD, :-1]
    sums = others.sum(axis=1), np.count_nonzero(others, axis=1)
    if 10 * len(differing) > len(labels):
        holds = "may not be a genome: it differs between the rows of "
        doubts = dict.fromkeys(found.cells_at[:5], holds + quoted(labels[differing[0]]))
    elif len(last) > 3 and any((last == each).all() for each in sums) and (sums[1] > 1).any():
        doubts = {found.cells_at[-1]: "may be the sum of the others"}
    else:
        return
    raise UnclearColumns.of_genomes(found.table, found.labels_at, found.cells_at, doubts)


def _check_names(
    found: Matrix, names: list[str], lines: list[int], counts: np.ndarray
) -> np.ndarray:
    """Which are the first of their name. Joining tables repeats genomes, but with equal counts."""
    firsts: dict[str, int] = {}
    for place, (name, line) in enumerate(zip(names, lines, strict=True)):
        if problem := id_problem(name):
            raise found.table.file.error(f"the genome's name {problem}", line)
        if (first := firsts.setdefault(name, place)) != place and (
            counts[first] != counts[place]
        ).any():
            cause = f"the genome {quoted(name)} is listed twice, with other counts"
            raise found.table.file.error(cause, line)
    return np.array([firsts[name] == place for place, name in enumerate(names)])


def _account(found: Matrix, kind: IdKind) -> str:
    """How the table was read."""
    table, labels = found.table, title(found.table, found.labels_at)
    names = some((quoted(table.header[place]) for place in found.cells_at), 3)
    if found.genomes_are_rows:
        how = f"genomes from {labels}, and counts of {kind} from {len(found.cells_at):,} columns"
    elif found.cells == "ids":
        how = f"a genome's {kind} from each of the columns {names}"
    else:
        also = "".join(f"{own} from {title(table, place)}, " for place, own in found.kinds.items())
        how = f"{kind} from {labels}, {also}and a genome's {found.cells} from each of {names}"
    used = {found.labels_at, *found.cells_at, *found.kinds, _definitions_at(found)}
    if found.format == PANGENOME:
        used |= {p for p, word in enumerate(table.headings) if ABOUT_CLUSTERS.fullmatch(word)}
    return f"read {how}{long_table.unused_columns(table, used)}"
