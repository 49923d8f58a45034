"""Placing one's own genomes among the atlas's organisms."""

from dataclasses import replace
from typing import Annotated, Any

import pandas as pd

from metaphylo import memory
from metaphylo.analyses.neighbours import lineages
from metaphylo.analyses.neighbours import nearest as search
from metaphylo.api import reporting
from metaphylo.api.arguments import SETTINGS, Data, Organisms, Recipe, ids_of, recipe_of
from metaphylo.api.job import job
from metaphylo.api.options import Option
from metaphylo.api.writing import DATASET
from metaphylo.errors import some
from metaphylo.model.dataset import Dataset
from metaphylo.model.taxonomy import lineage_text
from metaphylo.sources.atlas.with_atlas import own_ids


@job(SETTINGS)
def neighbours(
    dataset: Data,
    organism: Annotated[
        str | None, Option("An id or name. Default: each in turn.", "ID", is_argument=True)
    ] = None,
    *,
    top: Annotated[int, Option("How many to list.", least=1)] = 5,
    method: Annotated[str | Recipe, Option("jaccard or rdl.", "NAME")] = search.DEFAULT_METHOD,
    **settings: Any,
) -> pd.DataFrame:
    """An organism's nearest in the atlas, nearest first, with name, distance and lineage.

    ``trusted_rank`` says down to which rank that lineage is predicted to be the organism's own.

    >>> metaphylo.neighbours(metaphylo.load(), "bsu", top=1)["name"].iloc[0].split()[0]
    'Bacillus'
    """
    own = dataset if organism is None else dataset.select([organism])
    recipe = recipe_of(method, **settings)
    key = ("neighbours", own.digest, recipe, top)
    table = memory.results.remember(key, lambda: _nearest(own, recipe, top))
    reporting.compared(own, recipe)
    if organism is None:
        reporting.answer(f"The nearest in the atlas to each of {len(own):,} organisms.")
        return table
    [(id_, prediction)] = _predicted(own).items()
    reporting.answer(
        f"The nearest organism's lineage can be trusted down to the {prediction.rank}: {id_} is "
        f"predicted to belong to {prediction.lineage[-1].name}."
        if prediction.lineage
        else f"No atlas organism is near enough to {id_} for its lineage to be trusted at any rank."
    )
    return table.droplevel("query")


@job()
def predicted_lineages(dataset: Data) -> pd.DataFrame:
    """For each genome with no lineage, the trusted part of its nearest atlas organism's.

    >>> own = metaphylo.from_enzymes(pd.DataFrame({"organism": ["a"], "ec": ["4.2.1.2"]}))
    >>> metaphylo.predicted_lineages(own).loc["a", "predicted_lineage"]
    ''
    """
    rows = [
        (
            id_,
            each.rank,
            lineage_text(each.lineage),
            *(each.nearest.row[:3] if each.nearest else ("", "", None)),
        )
        for id_, each in sorted(_of_unplaced(dataset).items())
    ]
    columns = ["organism", "rank", "predicted_lineage", "nearest", "nearest_name", "distance"]
    return pd.DataFrame(rows, columns=columns).set_index("organism")


@job(writer=DATASET)
def with_predicted_lineages(dataset: Data) -> Dataset:
    """The dataset with its `predicted_lineages`. They label organisms; no score uses them.

    >>> own = metaphylo.from_enzymes(pd.DataFrame({"organism": ["a"], "ec": ["4.2.1.2"]}))
    >>> metaphylo.with_predicted_lineages(own).organism("a").lineage
    ()
    """
    found = _of_unplaced(dataset)
    organisms = tuple(
        replace(each, predicted_lineage=found[each.id].lineage) if each.id in found else each
        for each in dataset.organisms
    )
    return replace(dataset, organisms=organisms)


@job(writer=DATASET)
def with_neighbours(
    dataset: Data,
    top: Annotated[int, Option("How many to add for each.", least=1)] = 3,
    organisms: Annotated[Organisms | None, Option("Default: all your own.", "IDS")] = None,
) -> Dataset:
    """Your organisms with each one's nearest in the atlas, by Jaccard.

    >>> own = metaphylo.from_enzymes(pd.DataFrame({"organism": ["a"], "ec": ["4.2.1.2"]}))
    >>> len(metaphylo.with_neighbours(own))
    4
    """
    own = own_ids(dataset) if organisms is None else ids_of(dataset, organisms)
    whole, ids = search.with_neighbours(dataset, own, top)
    return whole.select(ids)


def _nearest(dataset: Dataset, recipe: Recipe, top: int) -> pd.DataFrame:
    found = search.nearest(dataset, dataset.ids, recipe, top)
    rows = [
        (id_, *each.row, prediction.rank_shared_with(each.organism))
        for id_, prediction in sorted(_predicted(dataset).items())
        for each in found[id_]
    ]
    columns = ["query", *search.COLUMNS, "trusted_rank"]
    return pd.DataFrame(rows, columns=columns).set_index(columns[:2])


def _predicted(dataset: Dataset) -> dict[str, lineages.Prediction]:
    key = ("predicted lineages", dataset.digest)
    return memory.results.remember(key, lambda: lineages.predicted(dataset, dataset.ids))


def _of_unplaced(dataset: Dataset) -> dict[str, lineages.Prediction]:
    ids = [each.id for each in dataset.organisms if not each.lineage and not each.ancestor]
    if not ids:
        reporting.answer("Every organism has a lineage already.")
        return {}
    found = _predicted(unplaced := dataset.select(ids))
    far = [id_ for id_ in ids if not found[id_].lineage]
    reporting.answer(f"{len(ids) - len(far):,} of the {len(ids):,} without a lineage get one.")
    reporting.record(unplaced)
    reporting.note(
        "Predicted lineages come from metabolism alone. Trees are never scored against them.",
        f"No atlas organism is near enough to predict a lineage for {some(far)}." * bool(far),
    )
    return found
