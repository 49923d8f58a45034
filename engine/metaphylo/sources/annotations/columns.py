"""Finding the header of a table of genes or of pairs, and its columns of ids."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import filterfalse, islice

from metaphylo.io.cells import is_blank, number
from metaphylo.io.files import File
from metaphylo.io.tables import Row, Table
from metaphylo.sources.annotations import headings, ids, tools
from metaphylo.sources.annotations.tools import Tool
from metaphylo.sources.profiles import IdKind

_EGGNOG_ROW = re.compile(r"[^\t]+\t[^\t]+\t[\d.e+-]+\t[\d.]+\t")
_LEAST_EGGNOG_COLUMNS = 13
MOST_SEARCHED = 50
"""Columns, for ids."""
_ENOUGH = 100
"""Rows or cells, to tell what a column holds."""


@dataclass(frozen=True)
class IdTable:
    table: Table
    kinds: dict[int, IdKind]
    """The columns of ids."""
    tool: Tool | None = None


def of_tool(file: File) -> IdTable | None:
    for table, row in _possible_headers(file):
        words = set(row.headings) if table.separator != " " else set()
        if tool := next((each for each in tools.TOOLS if each.wrote(words)), None):
            return _of(tool, table, row)
    return _of_eggnog_without_header(file)


def by_heading(file: File) -> IdTable | None:
    """A header that names a column of ids, other than an edge list's."""
    for table, row in _possible_headers(file):
        words = row.headings
        if len(words) < 2 or headings.KIND_OF.keys().isdisjoint(words) or _has_id(row):
            continue
        plain = table.under(row, row_names=False)
        headed = plain if _headed_kinds(plain) else table.under(row)
        is_sentence = table.separator == " " and not (
            headings.places(headings.GENOME + headings.GENE, words)
            or {len(each.cells) for each in headed.body} == {len(headed.header)}
        )
        if not headed.body and headings.places(headings.GENOME + headings.GENE, words):
            raise file.error("no rows below the header", row.line)
        if (kinds := _headed_kinds(headed)) and not is_sentence and not _is_edge_list(headed):
            return IdTable(headed, kinds)
    return None


def by_content(file: File) -> IdTable | None:
    """A column that holds nothing but ids, under any header or none."""
    if not (table := Table.of(file)) or not (
        rows := [*islice(filter(_has_id, table.body), _ENOUGH)]
    ):
        return None
    width = max(row.width for row in rows)
    bare = table.starting_at(rows[0], width)
    is_prose = table.separator == " " and len({row.width for row in rows}) > 1
    if width < 2 or is_prose or not (kinds := _kinds_by_content(bare)):
        return None
    above = [row for row in table.top if row.line < rows[0].line and not _is_title(row)]
    for row in above[::-1]:
        headed = table.under(row)
        if len(headed.header) == max(len(each.cells) for each in rows) or row.width == width:
            if _is_header(headed, rows[0], min(kinds)):
                return None if _is_edge_list(headed) else IdTable(headed, kinds)
            bare = table.starting_at(row, width)
    return IdTable(bare, kinds)


def holding(table: Table, place: int) -> IdKind | None:
    """The kind of id that most cells of a column hold."""
    cells = islice(filter(ids.ANY.search, table.column(place)), _ENOUGH)
    found = Counter(kind for cell in cells for kind in ids.BEST_FIRST if ids.within(kind, cell))
    return found.most_common(1)[0][0] if found else None


def _possible_headers(file: File) -> Iterator[tuple[Table, Row]]:
    for table in Table.readings(file):
        for row in table.top:
            yield table, row
            if len(row.cells) > 1 and row.cells[0][:1] != "#" and _has_id(row):
                break


def _has_id(row: Row) -> bool:
    return bool(ids.ANY.search("\t".join(row.cells[:50])))


def _of(tool: Tool, table: Table, row: Row) -> IdTable:
    headed = table.under(row, row_names=tool is not tools.EGGNOG)
    if tool is tools.DRAM and row.width > len(row.cells):  # the genes' column, which has no title
        headed = replace(headed, header=[*headed.header, ""])
    words = headed.headings
    known = headings.KIND_OF | dict(tool.ids) if tool is not tools.RAVEN else tool.ids
    kinds = {place: known[word] for place, word in enumerate(words) if word in known}
    if tool is tools.DRAM and "koid" in words and "keggid" in words:  # which then holds genes
        del kinds[words.index("keggid")]
    if tool is tools.EGGNOG and IdKind.ORTHOLOG in kinds.values():
        # Version 3 leaves KEGG_Reaction empty, and both versions must give the same network.
        kinds = {place: kind for place, kind in kinds.items() if kind is not IdKind.REACTION}
    return IdTable(headed, kinds, tool)


def _of_eggnog_without_header(file: File) -> IdTable | None:
    """The order of the columns changes from version to version, so their content tells."""
    if not (table := Table.of(file)) or table.separator != "\t" or not table.body:
        return None
    first = table.body[0]
    if first.width < _LEAST_EGGNOG_COLUMNS or not _EGGNOG_ROW.match("\t".join(first.cells) + "\t"):
        return None
    table = replace(table, header=["query"] + [""] * (first.width - 1), skipped=first.line - 1)
    found = _kinds_by_content(table)
    best = {kind: place for place, kind in sorted(found.items(), reverse=True)}
    best.pop(IdKind.REACTION, None)
    kinds = {place: kind for kind, place in best.items() if place > 3}
    return IdTable(table, kinds, tools.EGGNOG) if IdKind.ORTHOLOG in kinds.values() else None


def _headed_kinds(table: Table) -> dict[int, IdKind]:
    """By their content too, since "reaction" may head equations, and "enzyme" KOs."""
    return {
        place: kind
        for place, word in enumerate(table.headings)
        if word in headings.KIND_OF and (kind := holding(table, place))
    }


def _kinds_by_content(table: Table) -> dict[int, IdKind]:
    kinds = {}
    for place in range(min(len(table.header), MOST_SEARCHED)):
        cells = [*islice(filterfalse(is_blank, table.column(place)), _ENOUGH)]
        found = Counter(filter(None, map(ids.kind_of_list, cells)))
        if found and 2 * found.total() > len(cells):
            kinds[place] = found.most_common(1)[0][0]
    return kinds


def _is_title(row: Row) -> bool:
    return len(row.cells) < 2 or not any(row.headings) or row.cells[0].endswith(":")


def _is_header(table: Table, first: Row, ids_at: int) -> bool:
    """Whether it has words where the first row has an id or a number."""
    pairs = list(zip(table.header, first.cells, strict=False))
    return any(
        not is_blank(title) and number(title) is None and (p == ids_at or number(cell) is not None)
        for p, (title, cell) in enumerate(pairs)
    )


def _is_edge_list(table: Table) -> bool:
    return any(ends.issubset(table.headings) for ends in headings.EDGE_ENDS)
