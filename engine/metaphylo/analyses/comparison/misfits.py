"""The organisms whose metabolic neighbours disagree most with their taxonomy."""

from collections import Counter

import numpy as np
import pandas as pd

from metaphylo.analyses.phylogeny import inference
from metaphylo.analyses.phylogeny.reference import reference_with_splits
from metaphylo.analyses.selection.inventory import FEWEST_TO_NAME, specific_pathway
from metaphylo.methods.recipe import Recipe
from metaphylo.model.arrays import Bools, Ints
from metaphylo.model.dataset import Dataset
from metaphylo.model.mixing import comparable

NEIGHBOURS = 3
PATHWAYS = 3
COLUMNS = ["organism", "name", "taxon", "strangers", "nearest", "pathways"]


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
    seen = comparable(dataset)
    present = seen.has(seen.catalogue.reactions)
    pathway_of, table = specific_pathway(dataset.catalogue), []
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
                _pull(seen, pathway_of, present, row, nearest, relatives),
            )
        )
    return pd.DataFrame(table, columns=COLUMNS)


def _pull(
    dataset: Dataset,
    pathway_of: dict[str, str],
    present: Bools,
    row: int,
    nearest: Ints,
    relatives: Ints,
) -> str:
    """The pathways in whose own reactions it sides with those neighbours against its relatives."""
    catalogue = dataset.catalogue
    lean = present[nearest].mean(axis=0) - present[relatives].mean(axis=0)
    pulls: Counter[tuple[str, str]] = Counter()
    for reaction, has, towards in zip(catalogue.reactions.items, present[row], lean, strict=True):
        if towards and reaction in pathway_of:
            pulls[pathway_of[reaction], "more" if has else "less"] += towards if has else -towards
    ranked: dict[str, str] = {}
    for (id_, way), pull in pulls.most_common():
        if pull >= FEWEST_TO_NAME:
            ranked.setdefault(id_, f"{catalogue.pathway_names.get(id_, id_)} ({way})")
    return "; ".join(list(ranked.values())[:PATHWAYS])
