"""What lies behind a tree, and its picture."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from metaphylo.analyses.comparison import breakdown, signatures
from metaphylo.analyses.comparison import pathway_curve as curves
from metaphylo.analyses.comparison.misfits import misfits as ranked_misfits
from metaphylo.analyses.selection import inventory
from metaphylo.api.common import recipe_of
from metaphylo.figures.exports import Exports
from metaphylo.figures.trees import Scene
from metaphylo.figures.trees.composition import subjects_of
from metaphylo.model.dataset import Dataset


def signature(dataset: Dataset, clade: Iterable[str]) -> pd.DataFrame:
    """The reactions that set these organisms apart from the dataset's others."""
    return signatures.signature(dataset, clade).reactions.set_index("reaction")


def explain(
    dataset: Dataset, first: str, second: str, method: str = "rdl", **settings: Any
) -> pd.DataFrame:
    """The pathways, compounds or reactions that a distance is made of. See its ``attrs``."""
    parts = breakdown.breakdown(dataset, recipe_of(method, **settings), first, second)
    table = parts.table.set_index("id")
    table.attrs = {"unit": parts.unit, "value": parts.measure, "reading": parts.reading}
    return table


def misfits(dataset: Dataset, method: str = "rdl", top: int = 25, **settings: Any) -> pd.DataFrame:
    """The organisms whose metabolic neighbours disagree most with their taxonomy."""
    return ranked_misfits(dataset, recipe_of(method, **settings), top).set_index("organism")


def pathway_coverage(dataset: Dataset) -> pd.DataFrame:
    """Organisms × KEGG maps: the share of each map's specific reactions that an organism has."""
    return inventory.pathway_coverage(dataset)


def pathway_curve(
    dataset: Dataset, method: str = "mmal", orders: int = 10, **settings: Any
) -> pd.DataFrame:
    """The scores of trees on more and more pathways, for each random order."""
    return curves.pathway_curve(dataset, recipe_of(method, **settings), orders).copy()


def figure(
    dataset: Dataset,
    method: str = "rdl",
    against: str | None = None,
    *,
    support: int = 0,
    builder: str | None = None,
    seed: int = 0,
    **options: object,
) -> str:
    """The SVG of a method's tree, alone or facing another method's or the ``"reference"``."""
    subjects = subjects_of(dataset, [method, against], options, builder, seed, support)
    return Exports(dataset, subjects, Scene.of(dataset), "rectangular", False).write("svg")
