"""What the API's functions share: keywords in, warnings and provenance out."""

import warnings
from collections.abc import Iterable, Sequence
from os import PathLike

import pandas as pd

from metaphylo.analyses.phylogeny.inference import provenance
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset

Where = str | PathLike[str]
Methods = str | Sequence[str] | None


def recipes_of(
    methods: Methods, builder: str | None = None, seed: int = 0, **options: object
) -> list[Recipe]:
    return Recipe.several(methods, options, builder, seed)


def recipe_of(method: str, builder: str | None = None, seed: int = 0, **options: object) -> Recipe:
    return Recipe.of(method, options, builder, seed)


def by_methods(table: pd.DataFrame, dataset: Dataset, recipes: Iterable[Recipe]) -> pd.DataFrame:
    """The table, with how each method's rows were made in its ``attrs``."""
    table.attrs = {recipe.method.name: provenance(dataset, recipe) for recipe in recipes}
    return table


def warn(sentences: Iterable[str | None]) -> None:
    for sentence in filter(None, sentences):
        warnings.warn(sentence, stacklevel=3)
