"""The organisms whose metabolic neighbours disagree most with their taxonomy."""

import re

import numpy as np
import pandas as pd

from metaphylo.analyses.modules.characters import DEFINED, Characters, kinds_of
from metaphylo.analyses.modules.comparable import comparable_characters
from metaphylo.analyses.modules.completeness import SHARE
from metaphylo.analyses.modules.definitions import definition
from metaphylo.analyses.modules.steps import ESTIMATE
from metaphylo.analyses.modules.telling import WAYS_OF_LIFE
from metaphylo.analyses.phylogeny import inference
from metaphylo.analyses.phylogeny.reference import reference_with_splits
from metaphylo.methods.recipe import Recipe
from metaphylo.model.arrays import Ints
from metaphylo.model.dataset import Dataset

NEIGHBOURS = 3
MODULES = 3
LEAST_DIFFERENCE = 0.5
COLUMNS = ["organism", "name", "taxon", "strangers", "nearest", *DEFINED, "ids"]


def misfits(dataset: Dataset, recipe: Recipe, most: int = 25, share: float = SHARE) -> pd.DataFrame:
    """Ranked by ``strangers``: how many outsiders lie nearer than the nearest relative.

    An organism's relatives are the others of the smallest reference group that it shares with any.
    """
    reference = reference_with_splits(dataset)
    matrix = inference.distances(dataset, recipe).matrix
    rows = np.array([dataset.position[id_] for id_ in reference.tips])
    found = []
    for row, node in zip(rows.tolist(), reference.tip_nodes, strict=True):
        start, stop = reference.spans[reference.parents[node]]
        relatives = np.setdiff1d(rows[start:stop], [row])
        outsiders = np.sort(np.concatenate([rows[:start], rows[stop:]]))
        strangers = outsiders[matrix[row, outsiders] < matrix[row, relatives].min()]
        if len(strangers):
            found.append((-len(strangers), row, node, relatives, strangers))
    kinds = [of for of in DEFINED if of in kinds_of(dataset)]
    held = {of: comparable_characters(dataset, of, share) for of in kinds}
    table = []
    for count, row, node, relatives, strangers in sorted(found, key=lambda each: each[:2])[:most]:
        nearest = strangers[np.argsort(matrix[row, strangers], kind="stable")[:NEIGHBOURS]]
        organism = dataset.organisms[row]
        shared = {of: _shared(dataset, held[of], row, nearest, relatives) for of in held}
        table.append(
            (
                organism.id,
                organism.name,
                reference.labels[reference.parents[node]],
                -count,
                "; ".join(dataset.organisms[other].name for other in nearest),
                *(_text(held[of], row, shared[of]) if of in held else "" for of in DEFINED),
                " ".join(held[of].ids[column] for of in held for column in shared[of]),
            )
        )
    return pd.DataFrame(table, columns=COLUMNS)


def _shared(
    dataset: Dataset, found: Characters, row: int, nearest: Ints, relatives: Ints
) -> list[int]:
    """What it has or lacks like those neighbours, and unlike its relatives."""
    own = found.values[row]
    theirs, usual = (found.values[rows].mean(axis=0) for rows in (nearest, relatives))
    contrast = (np.abs(own - usual) - np.abs(own - theirs)).round(4)
    # To lack one variant of a module is no loss in an organism that has another.
    stems = [_stem(name) for name in found.names]
    had = {stem for stem, value in zip(stems, own, strict=True) if value == 1}
    telling = [
        column
        for column in np.flatnonzero(contrast >= LEAST_DIFFERENCE).tolist()
        if own[column] or stems[column] not in had
    ]
    telling.sort(
        key=lambda column: (
            found.ids[column] not in WAYS_OF_LIFE,
            -contrast[column] * definition(dataset, found.ids[column]).fewest_kos,
        )
    )
    return telling[:MODULES]


def _text(found: Characters, row: int, columns: list[int]) -> str:
    said = [f"{'has' if found.values[row, c] else 'lacks'} {found.names[c]}" for c in columns]
    return "; ".join(said) + ESTIMATE * bool(said and found.estimated[row])


def _stem(name: str) -> str:
    """All types of cytochrome c oxidase share theirs."""
    return re.split(r",| of the | \(", name)[0]
