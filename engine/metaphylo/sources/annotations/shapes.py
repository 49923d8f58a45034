"""Telling the shape of a table that no known program wrote.

Its first rows are surveyed once. The ids stand across the header, or down some columns; in that
case the other columns tell a matrix from a long table.
"""

import re
from dataclasses import replace
from itertools import islice

from metaphylo.io.cells import is_blank, number
from metaphylo.io.files import File
from metaphylo.io.tables import Row, Table
from metaphylo.sources.annotations import headings, id_list, ids, own_ids
from metaphylo.sources.annotations.genomes import MOST_IDS_OF_A_GENE
from metaphylo.sources.annotations.layouts import Lines, Long, Matrix
from metaphylo.sources.annotations.roles import Given, Role, UnclearColumns, placed
from metaphylo.sources.annotations.survey import (
    ENOUGH,
    MOST_SEARCHED,
    counting,
    free_places,
    has_id,
    holding,
    ids_across,
    is_edge_list,
    kinds_by_content,
    listing_genes,
    may_hold_ids,
    possible_headers,
    sample,
)
from metaphylo.sources.profiles import IdKind


def layout(file: File, given: Given = (), is_meant: bool = False) -> Long | Matrix | Lines | None:
    """``is_meant`` says that the roles were given for this file, and not for all."""
    if not (table := Table.of(file)):
        return None
    marks = ids.ANY if any(has_id(row, ids.ANY) for row in table.sample) else ids.CAZY
    first = next((r for r in table.top if has_id(r, marks) and r.cells[0][:2] != "# "), None)
    if first and (found := ids_across(table.under(first), given)):
        return found
    long = _by_heading(file) or _by_content(table, marks) or own_ids.layout(table, given, is_meant)
    if isinstance(long, Long):
        has_header, is_sure = any(long.table.header), long.is_headed or placed(long.table, given)
        if has_header and not is_sure and (found := _side_by_side(long)):
            return found
        runs_on = len(long.kinds) > MOST_IDS_OF_A_GENE  # each row lists a genome's ids
        if is_sure or not (
            runs_on or id_list.are_edges(file) or (not has_header and _is_list(long))
        ):
            return (_ids_down(long, given) if has_header else None) or long
    elif long:
        return long
    return Lines() if id_list.recognises(file) else None


def _by_heading(file: File) -> Long | None:
    """A header that names a column of ids, other than an edge list's."""
    for table, row in possible_headers(file):
        words = row.headings
        if len(words) < 2 or headings.KIND_OF.keys().isdisjoint(words) or has_id(row, ids.ANY):
            continue
        plain = table.under(row, row_names=False)
        headed = plain if _headed_kinds(plain) else table.under(row)
        has_names = headings.places(headings.GENOME + headings.GENE, words)
        is_even = {len(each.cells) for each in headed.body} == {len(headed.header)}
        if not headed.body and has_names:
            raise file.error("no rows below the header", row.line)
        is_sentence = table.separator == " " and not has_names and not is_even
        if (kinds := _headed_kinds(headed)) and not is_sentence and not is_edge_list(headed):
            if not any(kind.names_reactions for kind in kinds.values()):
                kinds = kinds_by_content(headed) | kinds
            return Long(headed, kinds)
    return None


def _headed_kinds(table: Table) -> dict[int, IdKind]:
    """By their content too, since "reaction" may head equations, and "enzyme" KOs."""
    places = (place for place, word in enumerate(table.headings) if word in headings.KIND_OF)
    return {place: kind for place in places if (kind := holding(table, place))}


def _by_content(table: Table, marks: re.Pattern[str]) -> Long | None:
    """Columns that hold mostly ids, under any header or none."""
    if not (rows := [*islice((row for row in table.body if has_id(row, marks)), ENOUGH)]):
        return None
    first, width, filled = rows[0], max(r.width for r in rows), max(len(r.cells) for r in rows)
    bare = table.starting_at(first, width)
    is_prose = table.separator == " " and len({row.width for row in rows}) > 1
    if is_prose or not (kinds := kinds_by_content(bare)):
        return None
    fitting = [
        headed
        for row in table.top
        if row.line < first.line and len(row.cells) > 1 and row.cells[0][-1:] != ":"
        if any(row.headings)
        if len((headed := table.under(row)).header) == filled or row.width == width
    ]
    headers = [each for each in fitting if _is_header(each, first, min(kinds))]
    # Rows of other things, such as UNMAPPED, may stand between the header and the first id.
    worded = [each for each in headers if all(number(title) is None for title in each.header)]
    for headed in worded[-1:] or headers[:1]:
        if all(headings.ABSENT.search("".join(headed.headings[p : p + 1])) for p in kinds):
            raise table.file.error("lists only ids that are missing", headed.skipped)
        kinds = {place: kind for place, kind in kinds.items() if may_hold_ids(headed, place)}
        return Long(headed, kinds, is_headed=False) if kinds and not is_edge_list(headed) else None
    skipped = min([bare.skipped, *(each.skipped - 1 for each in fitting)])
    return Long(replace(bare, skipped=skipped), kinds, is_headed=False)


def _is_header(table: Table, first: Row, ids_at: int) -> bool:
    """Whether it has words where the first row has an id or a number. R leaves its first empty."""
    pairs = enumerate(zip(table.header, first.cells, strict=False))
    return (ids_at == 0 and not table.header[0]) or any(
        not is_blank(title) and number(title) is None and (p == ids_at or number(cell) is not None)
        for p, (title, cell) in pairs
    )


def _side_by_side(long: Long) -> Matrix | None:
    """Two columns may also be a network's edges, which repeat their ids and have no gaps."""
    table = long.table
    first = int(all(map(str.isdigit, sample(table, 0).values)))  # after the row numbers
    places = [p for p in range(first, len(table.header)) if table.header[p] or p in long.kinds]
    columns = [table.column(place) for place in places[:MOST_SEARCHED]]
    if len(places) < 2 or len({*long.kinds.values()}) > 1:
        return None
    if any(any(cells) for p, cells in zip(places, columns, strict=False) if p not in long.kinds):
        return None
    last_line = table.file.content.rstrip().rpartition(b"\n")[2].decode(errors="replace")
    has_gap = len(ids.ANY.findall(last_line)) < 2
    are_sets = all(len(set(cells)) == len(cells) for cells in columns)
    if all(table.header[p] for p in places) and (len(places) > 2 or has_gap or are_sets):
        return Matrix(
            table, min(long.kinds), places, "ids", format="lists side by side", kinds=long.kinds
        )
    return None


def _ids_down(long: Long, given: Given) -> Matrix | None:
    """With an id a row, and the other columns genomes."""
    table, chosen = long.table, placed(long.table, given)
    labelling = (
        place
        for place, kind in sorted(long.kinds.items(), key=lambda each: not each[1].names_reactions)
        if chosen.get(place, Role.ID) is Role.ID
        if kind is IdKind.FAMILY
        or 2 * sum(bool(ids.of_label(cell)) for cell in table.column(place)) > len(table.body)
    )
    at = next(labelling, None)
    if at is None or not {Role.GENOME, Role.IGNORE, Role.ID}.issuperset(chosen.values()):
        return None
    places = free_places(table, given, at)
    counted = counting(table, places)
    listed = (
        []
        if counting(table, places, False)
        else listing_genes(table, [p for p in places if p > at])
    )
    counted = listed or counted
    texts = [table.headings[place] for place in sorted(set(places) - set(counted))]
    # In a wide table, genomes may be called anything.
    words = {place: table.headings[place] if len(counted) < 50 else "" for place in counted}
    genomes = [p for p in counted if p in chosen or not headings.MEASURE.fullmatch(words[p])]
    # Such as a start and a stop, or a score and a threshold: each row is then a gene or a hit.
    measures = sum(bool(headings.MEASURE.fullmatch(word)) for word in words.values())
    named = {place for place, role in chosen.items() if role is Role.GENOME}
    if (
        (measures > 1 and at > 0 and not chosen)
        or all(headings.names_a_role([words[place]], False) for place in genomes[:50])
        or headings.places(headings.GENOME, [*texts, *words.values()][:100])
        or (len(genomes) == 1 and (at > 0 or headings.places(headings.GENE, texts)))
        or not named.issubset(counted)
    ):
        return None
    found = Matrix(table, at, genomes, "genes" if listed else "counts", confirmed=bool(named))
    doubts: dict[int, str] = {}
    for place in sorted({*genomes[:20], *genomes[-20:]} - named):
        column = sample(table, place)
        is_dense = len(column) >= 20 and not column.marks_absence
        if listed:
            doubts |= {} if named else {place: "may list a genome's genes"}
        elif column.numbers_rows:
            doubts[place] = "only numbers the rows"
        elif len(genomes) < len(counted) or (is_dense and 2 * len(column.distinct) > len(column)):
            doubts[place] = "may hold scores, not a genome's counts"
    if doubts:
        raise UnclearColumns.of_genomes(table, at, genomes, doubts)
    return replace(found, kind=long.kinds[at])


def _is_list(long: Long) -> bool:
    """Whether a table without a header has no column that could name genomes or mark absence."""
    table, first = long.table, min(long.kinds)
    places = range(first + 1, min(len(table.header), MOST_SEARCHED))
    rest, names = [sample(table, p) for p in places if p not in long.kinds], sample(table, 0)
    if first == 0 and len(rest) > 1 and all(each.is_numeric for each in rest[-2:]):
        cause = "a table of counts needs a header that names its genomes"
        raise table.file.error(cause, table.skipped + 1)
    is_koalas = first == 1 and len(rest) > 1 and rest[1].is_numeric and not rest[0].is_numeric
    beside = rest[0] if first == 0 and rest else names
    is_checklist = beside.has_blanks and bool(beside.values) and len(table.header) > 1
    only_describe = not is_checklist and all(
        not each.values or (each.is_prose and 3 * len(each.distinct) > 2 * len(each))
        for each in rest
    )
    return long.kinds[first] not in (IdKind.CAZY, IdKind.FAMILY) and (
        (is_koalas and not names.repeats_names) or (first < 2 and only_describe)
    )
