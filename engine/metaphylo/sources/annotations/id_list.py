"""Lists without a header: ids alone, or after a gene's name as BlastKOALA and GhostKOALA write."""

import re
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from metaphylo.io.cells import heading, is_blank
from metaphylo.io.files import File, quoted
from metaphylo.io.lines import head_lines
from metaphylo.sources.annotations import columns, genomes, headings, ids, sections
from metaphylo.sources.annotations.columns import IdTable
from metaphylo.sources.annotations.contents import Contents
from metaphylo.sources.annotations.counts import copies
from metaphylo.sources.annotations.splitting import GeneNames
from metaphylo.sources.profiles import IdKind, Profile

NAME = "list of ids"
_GAP = " \t\n\xa0,;|+\"'[](){}"
_BREAK = re.compile(r"[\t,;]")
_USUAL = re.compile(r"(\w[\w.-]*)(?:\t(K\d{5})?)?\n?")
_COMPOUND = re.compile(r"(?<!\w)C\d{5}(?!\w)")
_OF_NAMES = (*headings.GENOME, *headings.GENE, headings.NAME)
_MISTYPED = re.compile(r"(?:\w+:)?(?:[KR]\d+|\d\.[\d.-]+)", re.IGNORECASE)


class _Line(NamedTuple):
    line: int
    gene: str
    ids: Sequence[tuple[IdKind, tuple[str, ...]]]


def recognises(file: File) -> bool:
    lines = _content_lines(file)
    rows = [_row(0, text) for text in lines]
    with_ids = [row for row in rows if row and row.ids]
    named = sum(bool(row.gene) for row in with_ids)
    # Only a list of genes has lines with a name and nothing else.
    others = rows.count(None) if 2 * named > len(with_ids) else len(rows) - len(with_ids)
    return bool(with_ids) and others <= max(len(with_ids), 2) and not _are_edges(lines)


def is_metabolics(found: IdTable) -> bool:
    """METABOLIC lists every KO that it looked for, with its count or its genes, and no header."""
    is_named = re.search(r"\.(result|hits)\.txt", found.table.file.name)
    return bool(is_named) and found.table.header == ["", ""] and list(found.kinds) == [0]


def is_list(found: IdTable) -> bool:
    """Whether a table without a header has no column that could name genomes or mark absence."""
    table, first = found.table, min(found.kinds)
    rest = [
        Contents(table.column(p))
        for p in range(first + 1, min(len(table.header), columns.MOST_SEARCHED))
        if p not in found.kinds
    ]
    names = Contents(table.column(0))
    is_koalas = first == 1 and len(rest) > 1 and rest[1].is_numeric and not rest[0].is_numeric
    is_matrix = first == 0 and sum(each.is_numeric for each in rest) > 1
    beside = rest[0] if first == 0 and rest else names
    is_checklist = (beside.has_blanks and bool(beside.values)) or is_metabolics(found)
    only_describe = not is_checklist and all(
        not each.values or (each.is_prose and 3 * len(each.distinct) > 2 * len(each.cells))
        for each in rest
    )
    return not any(table.header) and (
        (is_koalas and not names.repeats_names) or is_matrix or (first < 2 and only_describe)
    )


def has_columns_of_ids(file: File) -> bool:
    """Whether a table that no reader knows is still an annotation, and so no edge list."""
    lines = _content_lines(file)
    cells = [word.strip(_GAP) for text in lines for word in re.split(r"[\t,; ]", text)[:12]]
    found = [id_ for cell in cells if (id_ := ids.parse(cell)) and id_[0] is not IdKind.REACTION]
    is_markup = file.head.lstrip().startswith((b"<", b"graph", b"Creator"))
    return 10 * len(found) > len(lines) and not is_markup and not _are_edges(lines)


def are_edges(file: File) -> bool:
    return _are_edges(_content_lines(file))


def read(file: File, split: str = "") -> Iterator[Profile | GeneNames]:
    rows = ((line, gene, found, "", 1) for line, gene, found in _rows(file))
    named = sections.named(file, genomes.with_names_as_genomes(rows))
    return genomes.profiles(file, named, NAME, split)


def _content_lines(file: File) -> list[str]:
    lines = head_lines(file, 1000)
    if len(lines) > 1 and len(file.content) > len(file.head):
        del lines[-1]
    return [text[:2000] for text in lines if _has_content(text)]


def _has_content(text: str) -> bool:
    return text.strip(_GAP + "-=")[:1] not in "#`" and not text.startswith("==> ")


def _are_edges(lines: list[str]) -> bool:
    """Whether the lines below a possible header each join two ids of a kind, or name a compound."""

    def is_edge(text: str) -> bool:
        kinds = [match.lastindex for match in ids.ANY.finditer(text)]
        return bool(_COMPOUND.search(text)) or (
            len(kinds) == 2 and kinds[0] == kinds[1] and bool(ids.ANY.match(text.lstrip(_GAP)))
        )

    return len(lines) > 2 and all(map(is_edge, lines[1:]))


def _rows(file: File) -> Iterator[_Line]:
    bare: list[_Line] = []
    first: _Line | None = None
    for line, text in enumerate(file.lines(), start=1):
        if not _has_content(text):
            continue
        row = _row(line, text)
        if first is None:  # above the first id, there may be a title or a header
            if row and row.ids:
                if len(row.ids) > 1 and headings.places(_OF_NAMES, [heading(row.gene)]):
                    raise file.error("a header of ids, but no rows of counts below it", line)
                first = row
                yield from bare if row.gene else ()
            elif row and not _MISTYPED.fullmatch(row.gene):
                bare += [row] if " " not in row.gene else []
                continue
            elif not row and not _MISTYPED.fullmatch(text.strip(_GAP).rpartition("\t")[2]):
                continue
        if row is None or first is None or not (row.ids or first.gene or is_blank(row.gene)):
            raise file.error(f"{quoted(text.strip())} names no KO, EC number or reaction", line)
        if not row.gene and len(counts := _counts(text)) > 1:
            raise file.error("a table of counts needs a header that names its genomes", line)
        if not (first.gene or row.ids):  # "NA" in a list of ids
            continue
        if row.gene or not (counts and copies(counts[0]) == 0):
            yield row


def _counts(text: str) -> list[str]:
    """The numbers after a line's id, if there is nothing else."""
    rest = [word for word in re.split(r"[\s,;\"]+", ids.ANY.sub("", text, 1)) if word]
    return rest if all(re.fullmatch(r"\d+(\.\d+)?(e[-+]?\d+)?", w, re.I) for w in rest) else []


def _row(line: int, text: str) -> _Line | None:
    """A line's name and the ids that follow it at once. None if it is no line of a list.

    Later cells may hold a definition, or KOALA's second-best KO, which does not count.
    """
    if (usual := _USUAL.fullmatch(text)) and not ids.ANY.search(usual[1]):
        return _Line(
            line, usual[1], ((IdKind.ORTHOLOG, (sys.intern(usual[2]),)),) if usual[2] else ()
        )
    gene, tab, rest = text.strip("\n").partition("\t")
    if tab and gene.strip(_GAP) and not ids.parse(_BREAK.split(gene.strip(_GAP))[0]):
        if is_blank(rest.partition("\t")[0].strip(_GAP)):
            return _Line(line, gene.strip(_GAP), ())
        start = len(gene)
    elif first := _first_id(text):
        gene, start = text[: first.start()], first.start()
    else:
        gene, start = text, len(text)
    gene = gene.strip(_GAP)
    if _BREAK.search(gene) and not (tab and "\t" not in gene):
        name, *cells = _BREAK.split(gene)
        return _Line(line, name.strip(_GAP), ()) if is_blank(cells[0].strip(_GAP)) else None
    found = []
    for match in ids.ANY.finditer(text, start):
        if text[start : match.start()].strip(_GAP):
            break
        if parsed := ids.parse(match[0]):
            found.append((parsed[0], parsed[1:]))
        start = match.end()
    following = re.split(r"[\s,;]", text[start:].strip(_GAP), maxsplit=1)[0]
    if following and (not found or re.fullmatch(r"(?i)(ko:|rn:)?[KR]\d{3,}", following)):
        return None
    is_sentence = not tab and (" " in gene or (gene.isalpha() and following))
    return (
        None
        if found and is_sentence and not _BREAK.search(text[:start])
        else _Line(line, gene, found)
    )


def _first_id(text: str) -> re.Match[str] | None:
    """An id inside a gene's name, as in ``sp|K12345|x``, is none."""
    for match in ids.ANY.finditer(text):
        start, end = match.span()
        before, after = text[max(start - 1, 0) : start], text[end : end + 30]
        inside = before == "|" and after[:1] == "|" and after.strip(_GAP)
        if before in _GAP and (not inside or ids.ANY.match(after[1:])):
            return match
    return None
