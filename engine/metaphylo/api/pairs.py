"""What sets two organisms apart."""

from typing import Any

import pandas as pd

from metaphylo import memory
from metaphylo.analyses.comparison.breakdown import breakdown, module_differences
from metaphylo.api.arguments import Method, id_of, recipe_of
from metaphylo.api.results import Result, result
from metaphylo.errors import one_of
from metaphylo.methods.recipe import default_method
from metaphylo.model.dataset import Dataset


def explain(
    dataset: Dataset,
    first: str,
    second: str,
    method: Method | None = None,
    *,
    of: str = "distance",
    **settings: Any,
) -> Result[pd.DataFrame]:
    """The pathways, compounds, reactions or KOs that two organisms' distance is made of.

    With ``of="modules"``, the KEGG modules that are complete in only one of the two.

    >>> pair = metaphylo.load(organisms="eco,mja")
    >>> metaphylo.explain(pair, "eco", "mja", "rdl").attrs["unit"]
    'compound'
    >>> metaphylo.explain(pair, "eco", "mja", of="modules").loc["M00567", "only_in"]
    'mja'
    """
    recipe = recipe_of(method or default_method(dataset), **settings)
    first, second = id_of(dataset, first), id_of(dataset, second)
    if one_of(["distance", "modules"], of, "kind of explanation") == "modules":
        found = result(module_differences(dataset, first, second), dataset.select([first, second]))
    else:
        key = "breakdown", dataset.digest, recipe, first, second
        table = memory.results.remember(key, lambda: breakdown(dataset, recipe, first, second))
        found = result(table, dataset, recipe)
    return found.noting([found.value.attrs["reading"]])
