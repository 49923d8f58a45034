"""Lists without a header: ids alone, or after a gene's name as BlastKOALA and GhostKOALA write."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import islice

from metaphylo.io.cells import is_blank
from metaphylo.io.files import File, id_from_name, quoted
from metaphylo.io.lines import head_lines
from metaphylo.sources.annotations import genomes, ids
from metaphylo.sources.annotations.counts import copies
from metaphylo.sources.annotations.genomes import MOST_IDS_OF_A_GENE, Hits, Manner, Row
from metaphylo.sources.annotations.splitting import FEWEST_REPEATED, SINGLE_COPY, GeneNames
from metaphylo.sources.profiles import IdKind, Profile

NAME = "list of ids"
_GAP = " \t\n\xa0,;|+\"'[](){}"
_BREAK = re.compile(r"[\t,;]")
_USUAL = re.compile(r"(\w[\w.-]*)(?:\t(K\d{5})?)?\n?")
_COMPOUND = re.compile(r"(?<!\w)C\d{5}(?!\w)")
_MISTYPED = re.compile(r"(?:\w+:)?(?:[KR]\d+|\d\.[\d.-]+)", re.IGNORECASE)
_ZERO_AFTER_ID = re.compile(r"\W*\S+[\s,;\"]+0(\.0+)?\W*")
_TITLE = re.compile(r"(?:#+ *|==> )(\w.*)")
_LEAST_REPEATS = 1.25
"""Sections for each id. Genomes share most of theirs; a genome's pathways share few."""


def recognises(file: File) -> bool:
    lines = _content_lines(file)
    rows = [_row(0, text) for text in lines]
    with_ids = [row for row in rows if row and row.ids]
    named = sum(bool(row.gene) for row in with_ids)
    # Only a list of genes has lines with a name and nothing else.
    others = rows.count(None) if 2 * named > len(with_ids) else len(rows) - len(with_ids)
    return bool(with_ids) and others <= max(len(with_ids), 2) and not _are_edges(lines)


def has_columns_of_ids(file: File) -> bool:
    """Whether a table that no reader knows is still an annotation, and so no edge list."""
    lines = _content_lines(file)
    cells = [word.strip(_GAP) for text in lines for word in re.split(r"[\t,; ]", text)[:12]]
    found = [kind for kind, _ in ids.parsed(cells) if kind in (IdKind.ORTHOLOG, IdKind.ENZYME)]
    is_markup = file.head.lstrip().startswith((b"<", b"graph", b"Creator"))
    return 10 * len(found) > len(lines) and not is_markup and not _are_edges(lines)


def are_edges(file: File) -> bool:
    return _are_edges(_content_lines(file))


def read(file: File, split: str = "") -> Iterator[Profile | GeneNames]:
    rows = _under_titles(file, _with_names_as_genomes(file, list(_rows(file))))
    return genomes.profiles(Hits.of(file, rows), Manner(NAME), split)


def _with_names_as_genomes(file: File, rows: list[Row]) -> list[Row]:
    """No header says what the names are. Those with many ids are genomes, not genes."""
    every = ((row.gene, id_) for row in rows[:10_000] if row.gene for id_ in row.ids)
    pairs = set(islice(every, 200_000))
    names = {name for name, _ in pairs}
    if len(pairs) <= MOST_IDS_OF_A_GENE * len(names):
        return rows
    if nameless := next((row for row in rows if row.ids and not row.gene), None):
        raise file.error("other lines start with a genome's name, but this has none", nameless.line)
    if all(map(str.isdecimal, names)) and len(pairs) == len({id_ for _, id_ in pairs}):
        # Counts, as `uniq -c` writes them: genomes would share ids.
        return [row._replace(gene="", copies=copies(row.gene) or 0) for row in rows]
    return [Row(row.line, "", row.ids, row.gene) for row in rows if row.ids]


def _under_titles(file: File, rows: list[Row]) -> list[Row]:
    """Genomes' lists may follow each other under titles, as KEGG Mapper takes them."""
    if file.content.count(b"#") + file.content.count(b"==> ") < 2:
        return rows
    found = enumerate(map(_TITLE.match, file.lines()), start=1)
    titles = {line: title[1].strip().removesuffix(" <==") for line, title in found if title}
    starts, names = list(titles), ["", *map(id_from_name, titles.values())]
    titled = [row._replace(genome=row.genome or names[bisect(starts, row.line)]) for row in rows]
    pairs = {(row.genome, id_) for row in titled for _, id_ in row.ids}
    # A genome's contigs share many ids too, but not these.
    markers = {pair for pair in pairs if pair[1] in SINGLE_COPY}
    pairs = markers if len(markers) > 2 * FEWEST_REPEATED else pairs
    are_genomes = len(pairs) >= _LEAST_REPEATS * len({id_ for _, id_ in pairs})
    return [row for row in titled if row.genome or row.ids] if are_genomes else rows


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


def _rows(file: File) -> Iterator[Row]:
    bare: list[Row] = []
    first: Row | None = None
    for line, text in enumerate(file.lines(), start=1):
        if not _has_content(text):
            continue
        row = _row(line, text)
        if first is None:  # above the first id, there may be a title or a header
            if row and row.ids:
                first = row
                yield from bare if row.gene else ()
            elif row and not _MISTYPED.fullmatch(row.gene):
                bare += [row] if " " not in row.gene else []
                continue
            elif not row and not _MISTYPED.fullmatch(text.strip(_GAP).rpartition("\t")[2]):
                continue
        if row is None or first is None or not (row.ids or first.gene or is_blank(row.gene)):
            raise file.error(f"{quoted(text.strip())} names no KO, EC number or reaction", line)
        is_absent = not row.gene and _ZERO_AFTER_ID.fullmatch(text)
        if (first.gene or row.ids) and not is_absent:  # else "NA" in a list of ids
            yield row


def _row(line: int, text: str) -> Row | None:
    """A line's name and the ids that follow it at once. None if it is no line of a list.

    Later cells may hold a definition, or KOALA's second-best KO, which does not count.
    """
    if (usual := _USUAL.fullmatch(text)) and not ids.ANY.search(usual[1]):
        return Row(line, usual[1], ids.parsed([usual[2] or ""]))
    if usual and not usual[2] and (alone := ids.parse(usual[1])):
        return Row(line, "", (alone,))
    gene, tab, rest = text.strip("\n").partition("\t")
    if tab and gene.strip(_GAP) and not ids.ANY.fullmatch(_BREAK.split(gene.strip(_GAP))[0]):
        if is_blank(rest.partition("\t")[0].strip(_GAP)):
            return Row(line, gene.strip(_GAP), ())
        start = len(gene)
    elif first := _first_id(text):
        gene, start = text[: first.start()], first.start()
    else:
        gene, start = text, len(text)
    gene = gene.strip(_GAP)
    if _BREAK.search(gene) and not (tab and "\t" not in gene):
        name, *cells = _BREAK.split(gene)
        return Row(line, name.strip(_GAP), ()) if is_blank(cells[0].strip(_GAP)) else None
    found, start = _ids_from(text, start)
    following = re.split(r"[\s,;]", text[start:].strip(_GAP), maxsplit=1)[0]
    if following and (not found or re.fullmatch(r"(?i)(ko:|rn:)?[KR]\d{3,}", following)):
        return None
    is_sentence = not tab and (" " in gene or (gene.isalpha() and following))
    return (
        None
        if found and is_sentence and not _BREAK.search(text[:start])
        else Row(line, gene, found)
    )


def _ids_from(text: str, start: int) -> tuple[ids.Found, int]:
    """Those that follow each other there, and where they end."""
    if found := ids.of_every_word(text[start:]):
        return found, len(text.rstrip(_GAP))
    words = []
    for match in ids.ANY.finditer(text, start):
        if text[start : match.start()].strip(_GAP):
            break
        words.append(match[0])
        start = match.end()
    return ids.parsed(words), start


def _first_id(text: str) -> re.Match[str] | None:
    """An id inside a gene's name, as in ``sp|K12345|x``, is none."""
    for match in ids.ANY.finditer(text):
        start, end = match.span()
        before, after = text[max(start - 1, 0) : start], text[end : end + 30]
        inside = before == "|" and after[:1] == "|" and after.strip(_GAP)
        if before in _GAP and (not inside or ids.ANY.match(after[1:])):
            return match
    return None
