"""The methods' trees of one selection, scored side by side."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import pandas as pd

from metaphylo.analyses.phylogeny import inference, source_bias
from metaphylo.methods.recipe import Recipe, applicable
from metaphylo.model.dataset import Dataset
from metaphylo.trees.scores import SCORES


@dataclass(frozen=True)
class Comparison:
    recipes: list[Recipe]
    """Those that gave a tree."""
    table: pd.DataFrame
    notes: list[str]
    problems: list[str]
    """Why the others gave none."""
    bias: str | None
    """A warning to show before any score, where a tree clusters by source."""


def compare(dataset: Dataset, recipes: Sequence[Recipe]) -> Comparison:
    """A method that does not apply is left out with its reason, unless none applies."""
    inference.require_three(dataset)
    worked, problems = applicable(recipes, lambda recipe: inference.scores(dataset, recipe))
    rows = [{"method": r.method.name, **asdict(inference.scores(dataset, r))} for r in worked]
    notes = [note for recipe in worked for note in inference.notes(dataset, recipe)]
    if rows[0]["clade_recovery"] is None:
        notes.append("The reference makes no split among these organisms, so there is no score.")
    elif pruned := rows[0]["pruned"]:
        notes.append(f"{pruned:,} of the organisms are not in the reference, and are not scored.")
    numbers = [*SCORES, "robinson_foulds_floor"]
    table = pd.DataFrame(rows)[["method", *numbers, "scored", "pruned"]]
    biases = (source_bias.warning(dataset, inference.tree(dataset, recipe)) for recipe in worked)
    bias = next(filter(None, biases), None)
    return Comparison(worked, table.astype(dict.fromkeys(numbers, float)), notes, problems, bias)
