"""Tables whose columns are known by their headings."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from metaphylo.io.cells import heading, id_problem
from metaphylo.io.files import File, quoted
from metaphylo.io.lines import tidy
from metaphylo.io.tables import Table

_MOST_COLUMNS = 1000
"""Among which a known heading is looked for."""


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
            if best := next((each for each in headings.split() if each in free), None):
                places[name] = free.pop(best)
        if self.key not in places and table.header[:1] == [""] and any(table.column(0)):
            places[self.key] = 0
        return places

    def unused(self, table: Table) -> list[str]:
        used = set(self.places(table).values())
        return [title for place, title in enumerate(table.header) if title and place not in used]

    def rows(self, table: Table) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row's line number, and its stripped cells by column."""
        places = self.places(table)
        for place in places.values():
            if table.header[place] and table.headings.count(table.headings[place]) > 1:
                cause = f"two columns are headed {quoted(table.header[place])}"
                raise table.file.error(cause, table.skipped)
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
