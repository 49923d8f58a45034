"""Lists of ids side by side, each under its genome's name."""

from collections.abc import Iterator

from metaphylo.errors import some
from metaphylo.io.files import quoted
from metaphylo.sources.annotations import gene_table, genomes, ids
from metaphylo.sources.annotations.columns import MOST_SEARCHED, IdTable
from metaphylo.sources.annotations.contents import Contents
from metaphylo.sources.annotations.splitting import GeneNames
from metaphylo.sources.profiles import Profile
from metaphylo.sources.reports import Report

NAME = "lists side by side"


def recognises(found: IdTable) -> bool:
    """Two columns may also be a network's edges, which repeat their ids and have no gaps."""
    table, places = found.table, _places(found)
    columns = [table.column(place) for place in places[:MOST_SEARCHED]]
    if len(places) < 2 or len(set(found.kinds.values())) > 1:
        return False
    if any(any(cells) for p, cells in zip(places, columns, strict=False) if p not in found.kinds):
        return False
    last_line = table.file.content.rstrip().rpartition(b"\n")[2].decode(errors="replace")
    has_gap = len(ids.ANY.findall(last_line)) < 2
    are_sets = all(len(set(cells)) == len(cells) for cells in columns)
    return all(table.header[p] for p in places) and (len(places) > 2 or has_gap or are_sets)


def read(found: IdTable) -> Iterator[Profile | GeneNames | Report]:
    table, places, kind = found.table, _places(found), next(iter(found.kinds.values()))
    names = [table.header[place] for place in places]
    if len(set(names)) < len(names):
        raise table.file.error("two columns have the same heading", table.skipped)
    lines, cells = table.columns(places, table.rows())
    every = IdTable(table, dict.fromkeys(places, kind))
    rows = (
        (line, "", own, name, 1)
        for place, name in zip(places, names, strict=True)
        for line, own in zip(
            lines, gene_table.ids_in(every, place, lines, cells[place]), strict=True
        )
    )
    yield from genomes.profiles(table.file, rows, NAME, "")
    remark = f"read a genome's {kind.value} from each of the columns {some(map(quoted, names), 3)}"
    yield Report(table.file.name, NAME, remark=remark)


def _places(found: IdTable) -> list[int]:
    """Without a first column that numbers the rows, and without empty ones that have no heading."""
    table = found.table
    first = int(all(map(str.isdigit, Contents(table.column(0)).values)))
    return [p for p in range(first, len(table.header)) if table.header[p] or p in found.kinds]
