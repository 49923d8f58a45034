"""What the distance between two organisms is made of, and what only one of them can do."""

import numpy as np
import pandas as pd

from metaphylo.analyses.modules.characters import characters
from metaphylo.analyses.modules.comparable import comparable_characters
from metaphylo.analyses.modules.completeness import SHARE
from metaphylo.analyses.modules.definitions import definition
from metaphylo.analyses.modules.readings import Inventory
from metaphylo.analyses.modules.steps import in_one_line
from metaphylo.errors import InputError
from metaphylo.methods.explanation import Part
from metaphylo.methods.recipe import Recipe
from metaphylo.methods.weighted.copy_levels import family_and_level
from metaphylo.model.dataset import Dataset
from metaphylo.model.families import UNITS

BASELINE = "baseline"
"""The id of the last row, where a method puts even identical organisms apart."""


def breakdown(dataset: Dataset, recipe: Recipe, first: str, second: str) -> pd.DataFrame:
    """``name value only_in`` by id, from what parts the two most. ``attrs`` says how to read it."""
    explained = recipe.explain_pair(recipe.view(dataset), *_rows(dataset, first, second))
    table = pd.DataFrame(explained.parts, columns=Part._fields).astype({"value": float})
    table.insert(
        1, "name", _names(dataset.select([first, second]), explained.unit, list(table["id"]))
    )
    table = table.sort_values(["value", "id"], ascending=[False, True]).set_index("id")
    if explained.baseline:
        table.loc[BASELINE] = "Also between identical organisms", explained.baseline, ""
    table.attrs = {"unit": explained.unit, "value": explained.measure, "reading": explained.reading}
    return table


def module_differences(
    dataset: Dataset, first: str, second: str, of: str = "modules", share: float = SHARE
) -> pd.DataFrame:
    """``name class only_in first second evidence`` for those that one has and the other lacks.

    ``first`` and ``second`` are completeness, and ``evidence`` is of the organism that lacks it.
    The widest gaps come first.
    """
    pair = [dataset.ids[row] for row in _rows(dataset, first, second)]
    found = comparable_characters(dataset.select(pair), of, share)
    rows = [found.organisms.index(id_) for id_ in pair]
    both = int((found.values == 1).all(axis=0).sum())
    found = found.only(np.flatnonzero((found.values == 0).any(axis=0)))
    one, other = found.shares[rows].astype(float).round(3)
    in_first = found.values[rows[0]] == 1
    inventories = [Inventory.of(dataset.select([id_])) for id_ in pair]
    table = pd.DataFrame(
        {
            "name": found.names,
            "class": found.classes,
            "only_in": np.where(in_first, *pair),
            "first": one,
            "second": other,
            "evidence": [
                in_one_line(inventories[lacking], definition(dataset, id_))
                for id_, lacking in zip(found.ids, in_first.astype(int).tolist(), strict=True)
            ],
        },
        pd.Index(found.ids, name="id"),
    ).iloc[np.argsort(np.where(in_first, other, one), kind="stable")]
    reading = (
        f"The two share {both:,} {of} and differ in {len(table):,}. An organism has one if it has "
        f"{share:.0%} of its steps, and all its key steps."
    )
    table.attrs = {"unit": of[:-1], "reading": " ".join([reading, *found.notes])}
    return table


def _rows(dataset: Dataset, first: str, second: str) -> tuple[int, int]:
    if dataset.row(first) == dataset.row(second):
        raise InputError("Choose two different organisms")
    return dataset.row(first), dataset.row(second)


def _names(pair: Dataset, unit: str, ids: list[str]) -> list[str]:
    if not (of := next((name for name, own in UNITS.items() if own == unit and ids), None)):
        return [_name(pair, unit, id_) for id_ in ids]
    found = characters(pair, of)
    return [
        found.names[found.position[family]] + f" ({level} or more copies)" * (level > 1)
        for family, level in map(family_and_level, ids)
    ]


def _name(dataset: Dataset, unit: str, id_: str) -> str:
    if unit == "reaction":
        return dataset.catalogue.reaction_title(id_)
    return getattr(dataset.catalogue, f"{unit}_names").get(id_, id_)
