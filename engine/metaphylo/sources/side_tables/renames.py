"""Tables that give an organism's names side by side."""

from metaphylo.io.cells import number
from metaphylo.io.files import File
from metaphylo.io.lines import is_remark, tidy
from metaphylo.io.tables import Table
from metaphylo.model.matching import Renames


def read_renames(file: File) -> Renames:
    """Of more than two columns, those count that hold another text in each row."""
    table = Table.of(file)
    records = table.records() if table else ()
    rows = [row for _, raw in records if len(row := tidy(raw)) > 1 and not is_remark(row)]
    if not rows:
        raise file.error("needs two columns: a name in your files, and the organism's id")
    places = list(range(max(map(len, rows))))
    if len(places) > 2:
        columns = [[row[p] for row in rows if p < len(row) and row[p]] for p in places]
        places = [p for p, cells in enumerate(columns) if _are_names(cells)]
    named = ([row[p] for p in places if p < len(row) and row[p]] for row in rows)
    return [(names[0], other) for names in named for other in names[1:]]


def _are_names(cells: list[str]) -> bool:
    numbers = sum(number(cell) is not None for cell in cells)
    return len(set(cells)) == len(cells) > 2 * numbers
