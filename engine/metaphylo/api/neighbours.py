"""Placing one's own genomes among the atlas's organisms."""

from dataclasses import replace
from typing import Any

import pandas as pd

from metaphylo import memory
from metaphylo.analyses.neighbours import lineages
from metaphylo.analyses.neighbours import nearest as search
from metaphylo.api.arguments import Method, Organisms, ids_of, recipe_of
from metaphylo.api.results import Result, result
from metaphylo.errors import some
from metaphylo.model.dataset import Dataset
from metaphylo.model.taxonomy import lineage_text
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

    ``trusted_rank`` says down to which rank that lineage is predicted to be the organism's own.

    >>> metaphylo.neighbours(metaphylo.load(), "bsu", top=1)["name"].iloc[0].split()[0]
    'Bacillus'
    """
    own = dataset.select([organism])
    found = neighbours_of_all(own, top, recipe_of(method, **settings))
    [(id_, prediction)] = _predicted(own).items()
    if prediction.lineage:
        note = (
            f"The nearest organism's lineage can be trusted down to the {prediction.rank}: {id_} "
            f"is predicted to belong to {prediction.lineage[-1].name}."
        )
    else:
        note = (
            f"No atlas organism is near enough to {id_} for its lineage to be trusted at any rank."
        )
    return found.holding(found.value.droplevel("query")).noting([note])


def neighbours_of_all(
    dataset: Dataset, top: int, method: Method = search.DEFAULT_METHOD
) -> Result[pd.DataFrame]:
    """`neighbours` for every organism, which is the table's ``query``."""
    recipe = recipe_of(method)

    def table() -> pd.DataFrame:
        found = search.nearest(dataset, dataset.ids, recipe, top)
        rows = [
            (id_, *each.row, prediction.rank_shared_with(each.organism))
            for id_, prediction in sorted(_predicted(dataset).items())
            for each in found[id_]
        ]
        columns = ["query", *search.COLUMNS, "trusted_rank"]
        return pd.DataFrame(rows, columns=columns).set_index(columns[:2])

    key = ("neighbours", dataset.digest, recipe, top)
    return result(memory.results.remember(key, table), dataset, recipe)


def predicted_lineages(dataset: Dataset) -> Result[pd.DataFrame]:
    """For each genome with no lineage, the trusted part of its nearest atlas organism's.

    >>> own = metaphylo.from_enzymes(pd.DataFrame({"organism": ["a"], "ec": ["4.2.1.2"]}))
    >>> metaphylo.predicted_lineages(own).loc["a", "predicted_lineage"]
    ''
    """
    found = _of_unplaced(dataset)
    rows = [
        (
            id_,
            each.rank,
            lineage_text(each.lineage),
            *(each.nearest.row[:3] if each.nearest else ("", "", None)),
        )
        for id_, each in sorted(found.value.items())
    ]
    columns = ["organism", "rank", "predicted_lineage", "nearest", "nearest_name", "distance"]
    return found.holding(pd.DataFrame(rows, columns=columns).set_index("organism"))


def with_predicted_lineages(dataset: Dataset) -> Result[Dataset]:
    """The dataset with its `predicted_lineages`. They label organisms; no score uses them.

    >>> own = metaphylo.from_enzymes(pd.DataFrame({"organism": ["a"], "ec": ["4.2.1.2"]}))
    >>> metaphylo.with_predicted_lineages(own).organism("a").lineage
    ()
    """
    found = _of_unplaced(dataset)
    organisms = tuple(
        replace(each, predicted_lineage=found.value[each.id].lineage)
        if each.id in found.value
        else each
        for each in dataset.organisms
    )
    return found.holding(replace(dataset, organisms=organisms))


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


def _predicted(dataset: Dataset) -> dict[str, lineages.Prediction]:
    key = ("predicted lineages", dataset.digest)
    return memory.results.remember(key, lambda: lineages.predicted(dataset, dataset.ids))


def _of_unplaced(dataset: Dataset) -> Result[dict[str, lineages.Prediction]]:
    ids = [each.id for each in dataset.organisms if not each.lineage and not each.ancestor]
    if not ids:
        return Result({}, ("Every organism has a lineage already.",))
    unplaced = dataset.select(ids)
    found = _predicted(unplaced)
    notes = ["Predicted lineages come from metabolism alone. Trees are never scored against them."]
    if far := [id_ for id_ in ids if not found[id_].lineage]:
        notes.append(f"No atlas organism is near enough to predict a lineage for {some(far)}.")
    return Result(found, tuple(notes), provenance=result(None, unplaced).provenance)
