"""What the first rows of a table tell of its header and its columns."""

import re
from collections.abc import Iterator, Sequence
from itertools import filterfalse, islice

from metaphylo.io.cells import is_blank
from metaphylo.io.columns import Column
from metaphylo.io.files import File
from metaphylo.io.tables import Row, Table
from metaphylo.sources.annotations import headings, ids
from metaphylo.sources.annotations.contents import Contents
from metaphylo.sources.annotations.counts import copies
from metaphylo.sources.annotations.layouts import Matrix
from metaphylo.sources.annotations.roles import Given, Role, placed
from metaphylo.sources.profiles import IdKind

MOST_SEARCHED = 50
"""Columns, for ids."""
ENOUGH = 100
"""Rows or cells, to tell what a column holds."""
_LOCUS_TAG = re.compile(r"(?![A-Z]P_|UniRef)([^\s_]\S*?)[_.-]?\d+([\s,;]|$)")


def possible_headers(file: File) -> Iterator[tuple[Table, Row]]:
    for table in Table.readings(file):
        for row in table.top:
            yield table, row
            if len(row.cells) > 1 and row.cells[0][:1] != "#" and has_id(row, ids.ANY):
                break


def holding(table: Table, place: int) -> IdKind | None:
    """The kind of id that a column holds, if any cell has one."""
    cells = table.column(place)
    marked = [*islice(filter(ids.ANY.search, cells), ENOUGH)]
    return ids.kind_among([*marked, *islice(filter(ids.CAZY.match, cells), ENOUGH)])


def kinds_by_content(table: Table) -> dict[int, IdKind]:
    return {
        place: kind
        for place in range(min(len(table.header), MOST_SEARCHED))
        if may_hold_ids(table, place)
        if (kind := ids.kind_of_most(islice(filterfalse(is_blank, table.column(place)), ENOUGH)))
    }


def free_places(table: Table, given: Given, labels_at: int) -> list[int]:
    """The columns that could be genomes."""
    chosen = placed(table, given)
    return [
        place
        for place, title in enumerate(table.header)
        if place != labels_at and chosen.get(place, Role.GENOME) is Role.GENOME
        for word in [table.headings[place]]
        if place in chosen
        or (title and not headings.TOTAL.fullmatch(word) and not headings.ABSENT.fullmatch(word))
    ]


def counting(table: Table, places: Sequence[int], with_empty: bool = True) -> list[int]:
    """The columns of which most cells in the first rows are counts."""
    texts = {cell for cell in {c for row in table.body for c in row.cells} if copies(cell) is None}
    suspects = {p for row in table.body for p, cell in enumerate(row.cells) if cell in texts}

    def counts(place: int) -> bool:
        if place > MOST_SEARCHED and place not in suspects and with_empty:
            return True
        if cells := [cell for cell in table.column(place) if not is_blank(cell)]:
            return 2 * sum(cell in texts for cell in cells) < len(cells)
        word = table.headings[place]  # of a genome without hits, or DRAM's subheader
        is_text = headings.DESCRIPTION.fullmatch(word) or word.endswith(("header", "name"))
        return with_empty and not is_text

    return list(filter(counts, places))


def listing_genes(table: Table, places: Sequence[int]) -> list[int]:
    """The columns whose cells are distinct locus tags with one prefix, if some cells are empty."""

    def lists_genes(place: int) -> bool:
        cells = list(filter(None, table.column(place)))
        prefixes = [tag[1] if (tag := _LOCUS_TAG.match(cell)) else "" for cell in cells]
        usual = max(set(prefixes), key=prefixes.count, default="")
        return bool(usual) and len(set(cells)) == len(cells) < 2 * prefixes.count(usual)

    words = table.headings
    found = [p for p in places if not headings.names_a_role([words[p]]) and lists_genes(p)]
    return found if len(found) > 1 and any("" in table.column(p) for p in found) else []


def has_id(row: Row, marks: re.Pattern[str]) -> bool:
    return bool(marks.search("\t".join(row.cells[:MOST_SEARCHED])))


def may_hold_ids(table: Table, place: int) -> bool:
    word = "".join(table.headings[place : place + 1])
    return not headings.ABSENT.search(word) and not headings.places(headings.GENOME, [word])


def ids_across(table: Table, given: Given, own: Sequence[int] = ()) -> Matrix | None:
    """With the ids in the header, or at these places of it."""
    places = [*own] or [place for place, cell in enumerate(table.header) if ids.of_label(cell)]
    others = sorted(set(range(len(table.header))) - set(places))
    if len(places) < max(2, len(others)):
        return None
    kind = IdKind.FAMILY if own else ids.kind_of_most(table.header[p] for p in places[:1000])
    if not kind:
        return None
    chosen = [place for place, role in placed(table, given).items() if role is Role.GENOME]
    words = [table.headings[place] for place in others]
    named = [others[n] for n in headings.places((*headings.GENOME, headings.NAME), words)]
    if named and not table.body:
        raise table.file.error("a header of ids, but no rows of counts below it", table.skipped)
    rows = ([row.cells[p] for p in places[:1000] if p < len(row.cells)] for row in table.body[:5])
    cells = [cell for row in rows for cell in row if cell]
    if 2 * sum(copies(cell) is not None for cell in cells) <= len(cells):
        return None
    if not others:
        raise table.file.error("counts need a column that names their genomes", table.skipped)
    texts = [place for place in others if not sample(table, place).numbers_rows]
    headed = [place for place in texts if place < places[0] and table.header[place]]
    labels_at = (chosen or named or headed or texts or others)[0]
    if kind is IdKind.PFAM:  # some go by their names
        later = [place for place in free_places(table, given, labels_at) if place > places[0]]
        places = sorted({*places, *counting(table, later)})
    return Matrix(
        table, labels_at, places, genomes_are_rows=True, kind=kind, confirmed=bool(chosen)
    )


def sample(table: Table, place: int) -> Contents:
    return Contents(Column.of(table.column(place)))


def is_edge_list(table: Table) -> bool:
    return any(ends.issubset(table.headings) for ends in headings.EDGE_ENDS)
