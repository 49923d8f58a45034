"""What the distance between two organisms is made of."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from metaphylo.errors import InputError
from metaphylo.methods import mmal, rdl
from metaphylo.methods.recipe import Recipe
from metaphylo.model.catalogue import Catalogue
from metaphylo.model.dataset import Dataset


@dataclass(frozen=True)
class Breakdown:
    unit: str
    """What a row is: a pathway, a compound or a reaction."""
    measure: str
    table: pd.DataFrame
    """``id name value only_in``, from what parts the two most."""
    reading: str


def breakdown(dataset: Dataset, recipe: Recipe, first: str, second: str) -> Breakdown:
    a, b = dataset.row(first), dataset.row(second)
    if a == b:
        raise InputError("Choose two different organisms")
    explain = {"mmal": _by_pathway, "rdl": _by_compound}.get(recipe.method.name, _by_reaction)
    return explain(recipe.view(dataset), recipe, dataset.catalogue, a, b)


def _by_pathway(view: Any, recipe: Recipe, catalogue: Catalogue, a: int, b: int) -> Breakdown:
    rows = [
        (each.pathway, each.pair(a, b), _holder(view, a, b, view.pathways[each.pathway].holders))
        for each in mmal.pathway_scores(view, recipe.seed, **dict(recipe.options))
    ]
    return Breakdown(
        "pathway",
        "Score",
        _table(rows, catalogue.pathway_names, ascending=True),
        "A pathway scores the share of its links that the two have in common within a module. "
        "The distance is 1 minus the mean score, so short bars push the two apart.",
    )


def _by_compound(view: Any, recipe: Recipe, catalogue: Catalogue, a: int, b: int) -> Breakdown:
    parts = rdl.explain(view, a, b, stage3=bool(dict(recipe.options)["stage3"]))
    bits: dict[str, float] = {}
    only_in = {}
    directions = parts.a_given_b, parts.b_given_a
    for direction in directions:
        for each in direction.compounds:
            bits[each.compound] = bits.get(each.compound, 0) + each.bits
            only_in[each.compound] = direction.described if each.stage == 3 else ""
    rows = [(id_, value, only_in[id_]) for id_, value in bits.items() if value]
    sums = " + ".join(f"{each.bits:,.0f} / {each.plain_bits:,.0f}" for each in directions)
    absent = sum(direction.stage1_bits for direction in directions)
    return Breakdown(
        "compound",
        "Bits",
        _table(rows, catalogue.compound_names),
        "The bits needed to say what each compound is made from, to a reader who knows the other "
        f"organism. With {absent:,.0f} bits to list the absent compounds, the distance is {sums}.",
    )


def _by_reaction(view: Any, recipe: Recipe, catalogue: Catalogue, a: int, b: int) -> Breakdown:
    weigh = getattr(recipe.method.module, "reaction_weights", None)
    weights = weigh(view) if weigh else np.ones(len(view.reactions))
    first, second = view.present[a], view.present[b]
    total = weights[first | second].sum()
    rows = [
        (
            view.reactions[column],
            weights[column] / total,
            _holder(view, a, b, view.present[:, column]),
        )
        for column in np.flatnonzero(first != second)
    ]
    return Breakdown(
        "reaction",
        "Share of the pair's reactions" + (", by weight" if weigh else ""),
        _table(rows, catalogue.reaction_names),
        f"They share {(first & second).sum():,} reactions; these are the {len(rows):,} that only "
        "one of them has. "
        + ("Those that near neighbours agree on weigh most." if weigh else "Each counts the same."),
    )


def _holder(view: Any, a: int, b: int, has: Any) -> str:
    return "" if has[a] == has[b] else view.ids[a if has[a] else b]


def _table(rows: list[Any], names: Any, ascending: bool = False) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=["id", "value", "only_in"])
    table.insert(1, "name", [names.get(id_, id_) for id_ in table["id"]])
    return table.sort_values(["value", "id"], ascending=[ascending, True], ignore_index=True)
