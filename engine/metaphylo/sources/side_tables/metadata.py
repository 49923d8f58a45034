"""A table of the user's own facts about organisms, such as their habitat."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import islice, takewhile

from metaphylo.errors import some
from metaphylo.io.cells import decimal_mark, heading, is_blank, number, plain_number
from metaphylo.io.files import File, quoted
from metaphylo.io.lines import is_remark, tidy
from metaphylo.io.tables import Row, Table
from metaphylo.model.dataset import Dataset
from metaphylo.model.matching import Matcher, Matches
from metaphylo.sources.profiles import ORGANISM_HEADINGS
from metaphylo.sources.side_tables.completeness_table import delimited

MAX_COLUMNS = 1000
_MOST_NAME_COLUMNS = 10
_HEADINGS = [*ORGANISM_HEADINGS.split(), "isolate", "mag", "taxid"]
_OF_ROW_NUMBERS = frozenset({"", "x", "1", "index", "unnamed0", "row", "no", "nr"})
Metadata = dict[str, dict[str, str]]


def lists_organisms(file: File, matcher: Matcher) -> bool:
    """By its first rows, which is quick also for a table of millions of contigs."""
    table = Table.of(file)
    return bool(table and _name_columns([r for r in table.body if r.width > 1], matcher))


def is_about_organisms(file: File, matcher: Matcher) -> bool:
    """Whether most of its first rows name one each. Any list of genes has a few that seem to."""
    table = Table.of(file)
    rows = [row for row in table.body if len(row.cells) > 1] if table else []
    return any(2 * len(each.ids) > len(rows) for each in _name_columns(rows, matcher).values())


def with_table(
    dataset: Dataset, file: File, matcher: Matcher, without: Collection[str] = ()
) -> tuple[Dataset, Matches]:
    """The table's columns take the place of earlier ones with their titles."""
    columns, matches = _read(delimited(file), matcher, without)
    if dataset.position.keys().isdisjoint(matches.ids.values()):
        raise file.error(f"has no row for any of these organisms, such as {some(dataset.ids, 3)}")
    own = replace(dataset, metadata=columns).metadata_of(dataset.ids)
    return replace(dataset, metadata={**dataset.metadata, **own}), matches


def _read(file: File, matcher: Matcher, without: Collection[str]) -> tuple[Metadata, Matches]:
    """The table is known by its content: one or more columns name organisms."""
    for table in Table.readings(file):
        tidied = ((line, tidy(cells), len(cells)) for line, cells in table.records())
        rows = [Row(*row) for row in tidied if row[2] > 1 and not is_remark(row[1])]
        if any(len(row.cells) > MAX_COLUMNS for row in rows):
            raise file.error(f"has more than {MAX_COLUMNS:,} columns")
        if keys := _name_columns(rows, matcher):
            named = [row for row in rows if _name_in(row.cells, keys)]
            return _columns(table.under(_header(table, named)), keys, matcher, without)
    file.text()  # a wrong encoding is the likelier cause
    examples = some(islice(matcher.selected or (each.id for each in matcher.organisms), 3))
    raise file.error(f"needs a column of organism ids or names, such as {examples}, beside others")


def _name_columns(rows: list[Row], matcher: Matcher) -> dict[int, Matches]:
    """The one that matches best, then those that never contradict it."""
    found = {
        place: matches
        for are_numbers in (False, True)
        for place, names in islice(_possible_names(rows, are_numbers), _MOST_NAME_COLUMNS)
        if (matches := matcher.match_rows(names)).ids
    }
    numeric = [p for p, own in found.items() if all(number(name) is not None for name in own.ids)]
    if len(numeric) > 1 or (numeric and len(found) > 1):
        found = _without_chance_numbers(found, numeric, rows)
    keys: dict[int, Matches] = {}
    for place in sorted(found, key=lambda place: -len(found[place].ids)):
        own = {place: found[place]}
        pairs = ((_name_in(row.cells, keys), _name_in(row.cells, own)) for row in rows)
        if all(first[1] == second[1] for first, second in pairs if first and second):
            keys |= own
    return keys


def _without_chance_numbers(
    found: dict[int, Matches], numeric: list[int], rows: list[Row]
) -> dict[int, Matches]:
    """Where ids are numbers, row numbers and measurements match some too. One column at most stays.

    A heading such as ``genome`` decides, else the most matches; row numbers lose a tie.
    """
    width = max(len(row.cells) for row in rows)
    above = takewhile(lambda row: not _name_in(row.cells, found), rows)
    # R leaves out the title of its row names.
    headers = [[""] * (len(row.cells) == width - 1) + row.cells for row in above]

    def rank(place: int) -> tuple[int, int, bool]:
        words = {heading(cells[place]) for cells in headers if place < len(cells)}
        headed = next((n for n, word in enumerate(_HEADINGS) if word in words), len(_HEADINGS))
        return headed, -len(found[place].ids), not any(words - _OF_ROW_NUMBERS)

    best = min(numeric, key=rank)
    texts = {place: own for place, own in found.items() if place not in numeric}
    is_needed = rank(best)[0] < len(_HEADINGS) or all(
        len(own.ids) < len(found[best].ids) and rank(place)[0] == len(_HEADINGS)
        for place, own in texts.items()
    )
    return texts | ({best: found[best]} if is_needed else {})


def _possible_names(rows: list[Row], are_numbers: bool) -> Iterator[tuple[int, list[str]]]:
    """A later column of numbers may hold ids if it hardly repeats any."""
    for place in range(max((len(row.cells) for row in rows), default=0)):
        cells = [row.cells[place] for row in rows if place < len(row.cells)]
        texts = {cell for cell in cells if number(cell) is None}
        is_text = place == 0 or (len(texts) > 1 and 3 * len(texts) > len(cells))
        is_distinct = 10 * len(set(cells)) > 9 * len(cells)
        if (not is_text and is_distinct) if are_numbers else is_text:
            yield place, list(filter(None, cells))


def _name_in(cells: list[str], keys: Mapping[int, Matches]) -> tuple[str, str] | None:
    """The name by which a row matches, and its organism."""
    for place, matches in keys.items():
        if place < len(cells) and cells[place] in matches.ids:
            return cells[place], matches.ids[cells[place]]
    return None


def _header(table: Table, named: list[Row]) -> Row:
    """The first of the fullest rows above the organisms, unless it holds values like theirs."""
    values = {each for row in named for each in enumerate(row.cells) if each[1]}
    numeric = [place for place, cell in enumerate(named[0].cells) if number(cell) is not None]

    def rank(row: Row) -> tuple[bool, bool, bool, int]:
        numbers = [number(row.cells[p]) is not None for p in numeric if p < len(row.cells)]
        like_values = any(each in values for each in enumerate(row.cells)) or min(
            numbers or [False]
        )
        fits = len(row.cells) >= len(named[0].cells) - is_short_by_one(row)
        return fits, not like_values, not is_remark(row.cells), sum(map(bool, row.cells))

    def is_short_by_one(row: Row) -> bool:
        return len(table.under(row).header) > len(row.cells)

    above = [row for row in table.top if row.line < named[0].line and any(row.headings)]
    if not above or len(table.under(header := max(above, key=rank)).header) < 2:
        raise table.file.error("needs a header that names each column", named[0].line)
    return header


def _columns(
    table: Table, keys: dict[int, Matches], matcher: Matcher, without: Collection[str]
) -> tuple[Metadata, Matches]:
    key, best = next(iter(keys.items()))
    # A second column of names stays, so that a tree can use either.
    titles = {
        place: title
        for place, title in enumerate(table.header)
        if title and (len(keys) > 1 if place in keys else title not in without)
    }
    uses = Counter(titles.values())
    table.check_namesakes(place for place, title in titles.items() if uses[title] > 1)
    rows: dict[str, list[str]] = {}
    ids: dict[str, str] = {}
    unmatched: list[str] = []
    for line, raw in table.rows():
        cells = tidy(raw)
        cells += [""] * (len(raw) - len(cells))
        if not (found := _name_in(cells, keys)):
            unmatched += filter(None, cells[key : key + 1])
            continue
        name, ids[name] = found
        for place, title in titles.items():
            if rows.setdefault(ids[name], cells)[place] != cells[place]:
                raise table.file.error(f"{quoted(name)} has two values of {quoted(title)}", line)
    twins = {name: own for each in keys.values() for name, own in each.twins.items() if name in ids}
    rows = {twin: rows[ids[name]] for name, own in twins.items() for twin in own} | rows
    columns = {
        title: _values({id_: cells[place] for id_, cells in rows.items()}, table.separator)
        for place, title in titles.items()
    }
    return columns, replace(matcher.outcome(ids, unmatched, best.strains), twins=twins)


def _values(cells: dict[str, str], separator: str) -> dict[str, str]:
    """Without missing values, and with numbers in one notation."""
    meant = {"none", "-"} if "+" in cells.values() else {"none"}
    given = {id_: c for id_, c in cells.items() if not is_blank(c) or c.casefold() in meant}
    mark = decimal_mark(given.values(), separator)
    return {id_: (mark and plain_number(cell, mark)) or cell for id_, cell in given.items()}
