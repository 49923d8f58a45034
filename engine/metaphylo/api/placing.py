"""Placing one's own genomes among the atlas's organisms."""

import pandas as pd

from metaphylo.analyses.neighbours import nearest as search
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from metaphylo.sources.atlas.with_atlas import own_ids


def neighbours(
    dataset: Dataset,
    organism: str,
    *,
    top: int = 5,
    method: str = search.DEFAULT_METHOD,
    **options: object,
) -> pd.DataFrame:
    """An organism's nearest in the atlas, nearest first, with name, distance and lineage."""
    (found,) = search.nearest(dataset, [organism], Recipe.of(method, options), top).values()
    rows = [each.row for each in found]
    return pd.DataFrame(rows, columns=list(search.COLUMNS)).set_index("organism")


def with_neighbours(dataset: Dataset, top: int = 3) -> Dataset:
    """One's own organisms, together with each one's ``top`` nearest in the atlas by Jaccard."""
    whole, ids = search.with_neighbours(dataset, own_ids(dataset), top)
    return whole.select(ids)
