"""Telling the shape of a table that no known program wrote.

Its first rows are surveyed once. The ids stand across the header, or down some columns; in that
case the other columns tell a matrix from a long table.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import filterfalse, islice

from metaphylo.io.cells import is_blank, number
from metaphylo.io.columns import Column
from metaphylo.io.files import File
from metaphylo.io.lines import split
from metaphylo.io.tables import Row, Table
from metaphylo.sources.annotations import headings, id_list, ids
from metaphylo.sources.annotations.contents import Contents
from metaphylo.sources.annotations.counts import copies
from metaphylo.sources.annotations.layouts import Lines, Long, Matrix
from metaphylo.sources.annotations.roles import Given, Role, UnclearColumns, placed, reference
from metaphylo.sources.profiles import IdKind

_MOST_SEARCHED = 50
"""Columns, for ids."""
_ENOUGH = 100
"""Rows or cells, to tell what a column holds."""
_LOCUS_TAG = re.compile(r"(?![A-Z]P_|UniRef)([^\s_]\S*?)[_.-]?\d+([\s,;]|$)")
_LATER_KO = re.compile(rb"\bK\d{5}(?![^\t,;\r\n\"])")


class UnknownMatrix(UnclearColumns):
    """Counts without known ids: they may as well be traits or abundances."""


def layout(file: File, given: Given = (), is_meant: bool = False) -> Long | Matrix | Lines | None:
    """``is_meant`` says that the roles were given for this file, and not for all."""
    if not (table := Table.of(file)):
        return None
    marks = ids.ANY if any(_has_id(row, ids.ANY) for row in table.sample) else ids.CAZY
    first = next((r for r in table.top if _has_id(r, marks) and r.cells[0][:2] != "# "), None)
    if first and (found := _ids_across(table.under(first), given)):
        return found
    long = _by_heading(file) or _by_content(table, marks) or _by_own_ids(table, given, is_meant)
    if isinstance(long, Long):
        if any(long.table.header):
            return _side_by_side(long, given) or _ids_down(long, given) or long
        if placed(long.table, given) or not (_is_list(long) or id_list.are_edges(file)):
            return long
    elif long:
        return long
    return Lines() if id_list.recognises(file) else None


def possible_headers(file: File) -> Iterator[tuple[Table, Row]]:
    for table in Table.readings(file):
        for row in table.top:
            yield table, row
            if len(row.cells) > 1 and row.cells[0][:1] != "#" and _has_id(row, ids.ANY):
                break


def holding(table: Table, place: int) -> IdKind | None:
    """The kind of id that a column holds, if any cell has one."""
    cells = table.column(place)
    marked = [*islice(filter(ids.ANY.search, cells), _ENOUGH)]
    return ids.kind_among([*marked, *islice(filter(ids.CAZY.match, cells), _ENOUGH)])


def kinds_by_content(table: Table) -> dict[int, IdKind]:
    return {
        place: kind
        for place in range(min(len(table.header), _MOST_SEARCHED))
        if _may_hold_ids(table, place)
        if (kind := ids.kind_of_most(islice(filterfalse(is_blank, table.column(place)), _ENOUGH)))
    }


def free_places(table: Table, given: Given, labels_at: int) -> list[int]:
    """The columns that could be genomes."""
    chosen = placed(table, given)
    return [
        place
        for place, title in enumerate(table.header)
        if place != labels_at and chosen.get(place, Role.GENOME) is Role.GENOME
        if place in chosen or (title and not headings.TOTAL.fullmatch(table.headings[place]))
    ]


def counting(table: Table, places: Sequence[int], with_empty: bool = True) -> list[int]:
    """The columns of which most cells in the first rows are counts."""
    texts = {cell for cell in {c for row in table.body for c in row.cells} if copies(cell) is None}
    suspects = {p for row in table.body for p, cell in enumerate(row.cells) if cell in texts}

    def counts(place: int) -> bool:
        if place > _MOST_SEARCHED and place not in suspects and with_empty:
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


def _has_id(row: Row, marks: re.Pattern[str]) -> bool:
    return bool(marks.search("\t".join(row.cells[:_MOST_SEARCHED])))


def _may_hold_ids(table: Table, place: int) -> bool:
    word = "".join(table.headings[place : place + 1])
    return not headings.ABSENT.search(word) and not headings.places(headings.GENOME, [word])


def _ids_across(table: Table, given: Given, own: Sequence[int] = ()) -> Matrix | None:
    """With the ids in the header, or at these places of it."""
    places = [*own] or [place for place, cell in enumerate(table.header) if ids.of_label(cell)]
    others = sorted(set(range(len(table.header))) - set(places))
    if not others or len(places) < max(2, len(others)):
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
    texts = [place for place in others if not _sample(table, place).numbers_rows]
    headed = [place for place in texts if place < places[0] and table.header[place]]
    labels_at = (chosen or named or headed or texts or others)[0]
    if kind is IdKind.PFAM:  # some go by their names
        later = [place for place in free_places(table, given, labels_at) if place > places[0]]
        places = sorted({*places, *counting(table, later)})
    return Matrix(
        table, labels_at, places, genomes_are_rows=True, kind=kind, confirmed=bool(chosen)
    )


def _by_heading(file: File) -> Long | None:
    """A header that names a column of ids, other than an edge list's."""
    for table, row in possible_headers(file):
        words = row.headings
        if len(words) < 2 or headings.KIND_OF.keys().isdisjoint(words) or _has_id(row, ids.ANY):
            continue
        plain = table.under(row, row_names=False)
        headed = plain if _headed_kinds(plain) else table.under(row)
        has_names = headings.places(headings.GENOME + headings.GENE, words)
        is_even = {len(each.cells) for each in headed.body} == {len(headed.header)}
        if not headed.body and has_names:
            raise file.error("no rows below the header", row.line)
        is_sentence = table.separator == " " and not has_names and not is_even
        if (kinds := _headed_kinds(headed)) and not is_sentence and not _is_edge_list(headed):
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
    if not (rows := [*islice((row for row in table.body if _has_id(row, marks)), _ENOUGH)]):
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
        kinds = {place: kind for place, kind in kinds.items() if _may_hold_ids(headed, place)}
        return Long(headed, kinds, is_headed=False) if kinds and not _is_edge_list(headed) else None
    skipped = min([bare.skipped, *(each.skipped - 1 for each in fitting)])
    return Long(replace(bare, skipped=skipped), kinds, is_headed=False)


def _is_header(table: Table, first: Row, ids_at: int) -> bool:
    """Whether it has words where the first row has an id or a number. R leaves its first empty."""
    pairs = enumerate(zip(table.header, first.cells, strict=False))
    return (ids_at == 0 and not table.header[0]) or any(
        not is_blank(title) and number(title) is None and (p == ids_at or number(cell) is not None)
        for p, (title, cell) in pairs
    )


def _by_own_ids(table: Table, given: Given, is_meant: bool) -> Long | Matrix | None:
    """Ids of no known pattern must be pointed out: by the user, a heading or names like OG0001."""
    width = max(len(row.cells) for row in table.sample)
    full = (row for row in table.top if len(row.cells) >= max(width - 1, min(width, 2)))
    table = table.under(header := next(full, table.top[0]))
    words, content = table.headings, table.file.content
    if named := [place for place, role in placed(table, given).items() if role is Role.ID]:
        by_number = all(str(column).isdecimal() for _, column in given)
        if by_number and re.search(r"\d", table.header[named[0]]):
            table = table.starting_at(header, width)
        return Long(table, dict.fromkeys(named, IdKind.FAMILY))
    if len(table.body) < 2 or _is_edge_list(table) or table.separator == " ":
        return None
    may_have_kos = "id" in words or not headings.KIND_OF.keys().isdisjoint(words)
    if may_have_kos and (ko := _LATER_KO.search(content)):  # sorted below other ids
        start = content[content.rfind(b"\n", 0, ko.start()) + 1 : ko.end()]
        place = len(split(start.decode(errors="replace"), table.separator)) - 1
        if place < len(words) and words[place] in ("id", *headings.KIND_OF):
            return Long(table, {place: IdKind.ORTHOLOG})
    at = next(iter(headings.places(headings.FAMILY, words[:_MOST_SEARCHED])), None)
    if at is not None:
        if headings.TAXA.search("\n".join(table.column(at))):
            return None
        genomes = headings.places(headings.GENOME, words)
        is_plain = not headings.FAMILY[-1].fullmatch(words[at])
        if (is_plain and (genomes or headings.places(headings.GENE, words))) or (
            genomes and _sample(table, genomes[0]).repeats_names
        ):
            return Long(table, {at: IdKind.FAMILY})
    return _of_own_counts(table, given, at, is_meant)


def _of_own_counts(
    table: Table, given: Given, at: int | None, is_meant: bool
) -> Long | Matrix | None:
    """``at`` is the column that is headed like families."""
    words, labels = table.headings, _sample(table, first := 0)
    if words[0] in headings.ROW_NUMBERS and labels.is_numeric and len(words) > 3:
        labels = _sample(table, first := 1)
    counted = counting(table, free_places(table, given, first))
    if len(counted) < max(2, len(words) - 4) or (at is None and len(labels.distinct) < len(labels)):
        return None
    counts = [copies(cell) or 0 for place in counted[:200] for cell in table.column(place)[:200]]
    are_copies = 2 * sum(count > 10 for count in counts) < sum(map(bool, counts))
    is_told = placed(table, given).get(first) is Role.GENOME and (is_meant or len(counted) > 20)
    if is_told or (are_copies and _are_families(table.header)):
        return _ids_across(table, given, counted)
    if are_copies and (at is not None or words[first] == "gene" or _are_families(labels.distinct)):
        return Long(table, {first if at is None else at: IdKind.FAMILY})
    if len(counted) > 2 and not labels.is_numeric and number(table.header[-1]) is None:
        name = reference(table, first)
        doubt = "may name genomes or gene families", f"genome={name}, id={name}"
        raise UnknownMatrix(table, {}, {first: doubt})
    return None


def _are_families(labels: Sequence[str]) -> bool:
    return 2 * sum(bool(headings.FAMILY_ID.match(label)) for label in labels) > len(labels)


def _side_by_side(long: Long, given: Given) -> Matrix | None:
    """Two columns may also be a network's edges, which repeat their ids and have no gaps."""
    table = long.table
    first = int(all(map(str.isdigit, _sample(table, 0).values)))  # after the row numbers
    places = [p for p in range(first, len(table.header)) if table.header[p] or p in long.kinds]
    columns = [table.column(place) for place in places[:_MOST_SEARCHED]]
    if long.is_headed or placed(table, given) or len(places) < 2 or len({*long.kinds.values()}) > 1:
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
        for place, kind in long.kinds.items()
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
        column = _sample(table, place)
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
    places = range(first + 1, min(len(table.header), _MOST_SEARCHED))
    rest, names = [_sample(table, p) for p in places if p not in long.kinds], _sample(table, 0)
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


def _sample(table: Table, place: int) -> Contents:
    return Contents(Column.of(table.column(place)))


def _is_edge_list(table: Table) -> bool:
    return any(ends.issubset(table.headings) for ends in headings.EDGE_ENDS)
