"""The organisms whose metabolic neighbours disagree most with their taxonomy."""

import numpy as np
import pandas as pd

from metaphylo.analyses.modules import definitions
from metaphylo.analyses.modules.characters import Characters
from metaphylo.analyses.modules.comparable import comparable_characters
from metaphylo.analyses.modules.completeness import NEARLY_COMPLETE
from metaphylo.analyses.phylogeny import inference
from metaphylo.analyses.phylogeny.reference import reference_with_splits
from metaphylo.methods.recipe import Recipe
from metaphylo.model.arrays import Ints
from metaphylo.model.dataset import Dataset

NEIGHBOURS = 3
MODULES = 3
LEAST_DIFFERENCE = 0.5
COLUMNS = ["organism", "name", "taxon", "strangers", "nearest", "modules"]


def misfits(dataset: Dataset, recipe: Recipe, most: int = 25) -> pd.DataFrame:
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
    modules = comparable_characters(dataset, "modules") if dataset.has_reactions else None
    table = []
    for count, row, node, relatives, strangers in sorted(found, key=lambda each: each[:2])[:most]:
        nearest = strangers[np.argsort(matrix[row, strangers], kind="stable")[:NEIGHBOURS]]
        organism = dataset.organisms[row]
        table.append(
            (
                organism.id,
                organism.name,
                reference.labels[reference.parents[node]],
                -count,
                "; ".join(dataset.organisms[other].name for other in nearest),
                _pull(modules, row, nearest, relatives) if modules else "",
            )
        )
    return pd.DataFrame(table, columns=COLUMNS)


def _pull(modules: Characters, row: int, nearest: Ints, relatives: Ints) -> str:
    """The modules in which it sides with those neighbours against its relatives."""
    own = modules.values[row]
    theirs, usual = (modules.values[rows].mean(axis=0) for rows in (nearest, relatives))
    contrast = (np.abs(own - usual) - np.abs(own - theirs)).round(4)
    telling = np.flatnonzero(
        (contrast >= LEAST_DIFFERENCE) & (np.fmax(own, usual) >= NEARLY_COMPLETE)
    )
    sizes = [definitions.modules()[modules.ids[column]].fewest_kos for column in telling]
    strongest = telling[np.argsort(-contrast[telling] * sizes, kind="stable")[:MODULES]]
    return "; ".join(
        f"{'has' if own[column] > usual[column] else 'lacks'} {modules.names[column]}"
        for column in strongest
    )
