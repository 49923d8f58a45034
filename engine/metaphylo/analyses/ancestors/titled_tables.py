"""What makes a history's tables readable without the tree: clades' titles and sizes, and marks."""

import re
from collections.abc import Collection

import pandas as pd

from metaphylo.analyses.ancestors.titles import node_titles
from metaphylo.analyses.modules import biased
from metaphylo.analyses.phylogeny.backbone import Backbone

_LISTS_OF_NODES = {"gained_on": "gained_in", "lost_on": "lost_in"}


def with_titles(table: pd.DataFrame, backbone: Backbone) -> pd.DataFrame:
    """For a table whose rows are nodes, or whose columns list them."""
    if table.index.name == "node":
        names = table.index.unique()
        titles, sizes = _described(backbone, names)
        return table.assign(organisms=table.index.map(sizes), title=table.index.map(titles))
    lists = {new: table[old] for old, new in _LISTS_OF_NODES.items() if old in table}
    listed = {name for column in lists.values() for cell in column for name in cell.split(",")}
    titles, sizes = _described(backbone, listed & backbone.number_of.keys())
    titles |= {name: f"{titles[name]} ({size:,})" for name, size in sizes.items() if size > 1}

    def titled(cell: str) -> str:
        return re.sub("[^,]+", lambda name: titles.get(name[0], name[0]), cell)

    return table.assign(**{new: column.map(titled) for new, column in lists.items()})


def with_bias_marks(table: pd.DataFrame, marked: Collection[str]) -> pd.DataFrame:
    """For a table whose rows are about characters."""
    if not marked or "id" not in (table.index.name, *table.columns):
        return table
    ids = table.index if table.index.name == "id" else table["id"]
    return table.assign(**{biased.COLUMN: ids.isin(marked)})


def _described(backbone: Backbone, names: Collection[str]) -> tuple[dict[str, str], dict[str, int]]:
    nodes = {name: backbone.number_of[name] for name in names}
    titles = dict(zip(nodes, node_titles(backbone, nodes.values()), strict=True))
    return titles, {name: backbone.sizes[node] for name, node in nodes.items()}
