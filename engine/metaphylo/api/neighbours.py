"""Placing one's own genomes among the atlas's organisms."""

from typing import Any

import pandas as pd

from metaphylo import memory
from metaphylo.analyses.neighbours import nearest as search
from metaphylo.api.arguments import Method, Organisms, ids_of, recipe_of
from metaphylo.api.results import Result, result
from metaphylo.model.dataset import Dataset
from metaphylo.sources.atlas.with_atlas import own_ids

ADDED_NEIGHBOURS = 3


def neighbours(
    dataset: Dataset,
    organism: str,
    *,
    top: int = 5,
    method: Method = search.DEFAULT_METHOD,
    **settings: Any,
) -> Result[pd.DataFrame]:
    """An organism's nearest in the atlas, nearest first, with name, distance and lineage.

    >>> metaphylo.neighbours(metaphylo.load(), "bsu", top=1)["name"].iloc[0].split()[0]
    'Bacillus'
    """
    found = neighbours_of_all(dataset.select([organism]), top, recipe_of(method, **settings))
    return found.holding(found.value.droplevel("query"))


def neighbours_of_all(
    dataset: Dataset, top: int, method: Method = search.DEFAULT_METHOD
) -> Result[pd.DataFrame]:
    """`neighbours` for every organism, which is the table's ``query``."""
    recipe = recipe_of(method)

    def table() -> pd.DataFrame:
        found = search.nearest(dataset, dataset.ids, recipe, top)
        rows = [(id_, *each.row) for id_ in dataset.ids for each in found[id_]]
        columns = ["query", *search.COLUMNS]
        return pd.DataFrame(rows, columns=columns).set_index(columns[:2])

    key = ("neighbours", dataset.digest, recipe, top)
    return result(memory.results.remember(key, table), dataset, recipe)


def with_neighbours(
    dataset: Dataset, top: int = ADDED_NEIGHBOURS, organisms: Organisms | None = None
) -> Result[Dataset]:
    """Your ``organisms``, by default all, with each one's ``top`` nearest in the atlas by Jaccard.

    >>> own = metaphylo.from_enzymes(pd.DataFrame({"organism": ["a"], "ec": ["4.2.1.2"]}))
    >>> len(metaphylo.with_neighbours(own))
    4
    """
    own = own_ids(dataset) if organisms is None else ids_of(dataset, organisms)
    whole, ids = search.with_neighbours(dataset, own, top)
    return Result(whole.select(ids))
