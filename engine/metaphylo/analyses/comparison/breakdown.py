"""What the distance between two organisms is made of."""

import pandas as pd

from metaphylo.errors import InputError
from metaphylo.methods.explanation import Part
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset


def breakdown(dataset: Dataset, recipe: Recipe, first: str, second: str) -> pd.DataFrame:
    """``name value only_in`` by id, from what parts the two most. ``attrs`` says how to read it."""
    a, b = dataset.row(first), dataset.row(second)
    if a == b:
        raise InputError("Choose two different organisms")
    explained = recipe.explain_pair(recipe.view(dataset), a, b)
    names = getattr(dataset.catalogue, f"{explained.unit}_names")
    table = pd.DataFrame(explained.parts, columns=Part._fields)
    table.insert(1, "name", [names.get(id_, id_) for id_ in table["id"]])
    table = table.sort_values(["value", "id"], ascending=[explained.small_values_part, True])
    table.attrs = {"unit": explained.unit, "value": explained.measure, "reading": explained.reading}
    return table.set_index("id")
