"""Tables whose columns are known by their headings."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches

from metaphylo.io.cells import heading, id_problem, is_blank, number
from metaphylo.io.files import File
from metaphylo.io.lines import tidy
from metaphylo.io.tables import Table

_MOST_COLUMNS = 1000
"""Among which a known heading is looked for."""
_LEAST_LIKENESS = 0.82
"""Of ``oder`` or ``phylun``, but not of ``genes`` to ``genus``."""


@dataclass(frozen=True)
class Schema:
    """The columns that a format reads."""

    headings: Mapping[str, str]
    """Each column's headings, best first and separated by spaces, as `heading` spells them."""
    key: str
    """The column that every row must fill. A first column without a heading can stand in."""
    values: frozenset[str]
    """A table must have one or more of these."""
    lists: frozenset[str] = frozenset()
    """As the last column, these may hold the separator without quotes."""
    texts: frozenset[str] = frozenset()
    """A column of numbers is none of these, whatever its heading."""
    siblings: frozenset[str] = frozenset()
    """Beside two others of these, a heading may be misspelt."""

    def table(self, file: File) -> Table | None:
        """The file under the first header that has these columns."""
        known = {word for name in self.values for word in self.headings[name].split()}
        for table in Table.readings(file):
            for row in table.top:
                if not known.isdisjoint(map(heading, row.cells[:_MOST_COLUMNS])):
                    plain = table.under(row, row_names=False)
                    numbered = all(map(str.isdigit, plain.column(0)))
                    may_spill = self._ends_in_list(plain) and self._fits(plain) and not numbered
                    if self._fits(headed := plain if may_spill else table.under(row)):
                        return headed
        return None

    def places(self, table: Table) -> dict[str, int]:
        free = {heading: place for place, heading in enumerate(table.headings)}
        places = {}
        for name, headings in self.headings.items():
            for word in filter(free.__contains__, headings.split()):
                if name not in self.texts or not _are_numbers(table.column(free[word])):
                    places[name] = free.pop(word)
                    break
        if len(self.siblings & places.keys()) > 1:
            for name in sorted(self.siblings - places.keys()):
                no_longer = [word for word in free if len(word) <= len(name)]
                for word in get_close_matches(name, no_longer, 1, _LEAST_LIKENESS):
                    places[name] = free.pop(word)
        if self.key not in places and table.header[:1] == [""] and any(table.column(0)):
            places[self.key] = 0
        return places

    def unused(self, table: Table) -> list[str]:
        used = set(self.places(table).values())
        return [title for place, title in enumerate(table.header) if title and place not in used]

    def rows(self, table: Table) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row's line number, and its stripped cells by column."""
        places = self.places(table)
        table.check_namesakes(places.values())
        for line, cells in table.rows(self._ends_in_list(table)):
            values = tidy([cells[place] for place in places.values()])
            row = dict.fromkeys(places, "") | dict(zip(places, values, strict=False))
            if problem := id_problem(row[self.key]):
                raise table.file.error(f"the {self.key} {problem}", line)
            yield line, row

    def _ends_in_list(self, table: Table) -> bool:
        return any(self.places(table).get(name) == len(table.header) - 1 for name in self.lists)

    def _fits(self, table: Table) -> bool:
        places = self.places(table)
        # Spaces must leave no unknown word, or a title could pass for a header.
        widths = {len(row.cells) for row in table.body}
        is_title = table.separator == " " and self.unused(table) and widths != {len(table.header)}
        return self.key in places and not self.values.isdisjoint(places) and not is_title


def _are_numbers(cells: list[str]) -> bool:
    values = [cell for cell in cells if not is_blank(cell)]
    return 2 * sum(number(cell) is not None for cell in values) > len(values)
