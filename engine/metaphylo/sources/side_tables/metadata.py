"""A table of the user's own facts about organisms, to colour a tree by."""

import re
from collections.abc import Sequence

from metaphylo.io.files import File, quoted
from metaphylo.io.tables import SEPARATORS, cells_of, is_blank, is_comment, records
from metaphylo.model.dataset import Organism

MAX_COLUMNS = 1000
_LONGEST_SAMPLE = 100_000
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+")


def read_metadata(file: File, organisms: Sequence[Organism]) -> dict[str, dict[str, str]]:
    """Each column's values by organism id.

    The table is known by its content: one column holds ids or names, and the header is the first
    of the fullest rows above them.
    """
    ids = {_folded(o.name): o.id for o in organisms} | {_folded(o.id): o.id for o in organisms}
    ids |= {organism.id: organism.id for organism in organisms}

    def id_of(cell: str) -> str | None:
        return ids.get(cell) or ids.get(_folded(cell))

    def describes(cells: list[str]) -> bool:
        return len(cells) > 1 and any(map(id_of, cells))

    def rows_described(separator: str) -> int:
        lines = (text[:_LONGEST_SAMPLE] for text in file.lines() if separator in text)
        return sum(describes(cells_of(text, separator)) for text in lines)

    separator = max(SEPARATORS.strip(" "), key=rows_described)
    rows = [row for row in records(file, separator, 0) if row[1] and not is_comment(row[1])]
    matching = [cells for _, cells in rows if describes(cells)]
    if not matching:
        raise file.error(
            f"needs a column of organism ids or names, such as {organisms[0].id!r}, beside others"
        )
    width = max(map(len, matching))
    if width > MAX_COLUMNS:
        raise file.error(f"has more than {MAX_COLUMNS:,} columns")
    key = max(range(width), key=lambda c: sum(c < len(r) and bool(id_of(r[c])) for r in matching))
    first = next(line for line, cells in rows if key < len(cells) and id_of(cells[key]))
    above = [(line, cells) for line, cells in rows if line < first and len(cells) > 1]
    if not above:
        raise file.error("needs a header that names each column", first)
    line, header = max(above, key=lambda row: (len(row[1]), -row[1].count("")))
    titles = {place: title for place, title in enumerate(header) if place != key and title}
    if len(set(titles.values())) < len(titles):
        raise file.error("two columns have the same heading", line)
    columns: dict[str, dict[str, str]] = {title: {} for title in titles.values()}
    for line, cells in rows:
        if key < len(cells) and (id_ := id_of(cells[key])):
            if len(cells) > len(header):
                raise file.error("has more cells than the header", line)
            for place, title in titles.items():
                value = cells[place] if place < len(cells) and not is_blank(cells[place]) else ""
                if separator == ";" and _DECIMAL_COMMA.fullmatch(value):
                    value = value.replace(",", ".")
                if columns[title].setdefault(id_, value) != value:
                    raise file.error(f"{quoted(id_)} has two values of {quoted(title)}", line)
    return columns


def _folded(text: str) -> str:
    return " ".join(text.replace("_", " ").casefold().split())
