"""The MMAL paper's curve: a tree's score against the number of pathways that it is built on."""

import numpy as np
import pandas as pd

from metaphylo import jobs, memory
from metaphylo.analyses.phylogeny.reference import reference_with_splits
from metaphylo.analyses.phylogeny.support import tree_on_steps
from metaphylo.errors import InputError
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from metaphylo.model.mixing import comparable
from metaphylo.trees.rooting import at_midpoint
from metaphylo.trees.scores import clade_recovery, cousin_similarity
from metaphylo.trees.tree import Tree

CURVE_POINTS = 10


def pathway_order(dataset: Dataset, seed: int, order: int) -> list[str]:
    """A random order of the pathways that all organisms have, and then of the others."""
    seen = comparable(dataset)
    index = seen.catalogue.pathway_reactions
    if not index.items:
        raise InputError("These networks have no pathways")
    pathways, starts = np.unique([pathway for pathway, _ in index.items], return_index=True)
    bits = np.bitwise_or.reduceat(seen.item_bits(index), starts, axis=0)
    holders = np.bitwise_count(bits).sum(axis=1)
    shuffled = np.random.default_rng([seed, order]).permutation(np.flatnonzero(holders))
    return pathways[shuffled[np.argsort(holders[shuffled] < len(seen), kind="stable")]].tolist()


def tree_on_pathways(dataset: Dataset, recipe: Recipe, pathways: list[str]) -> Tree | None:
    """None where these pathways leave too little for a tree."""
    seen, wanted = comparable(dataset), set(pathways)
    mask = np.array([step.pathway in wanted for step in seen.catalogue.steps])
    tree = tree_on_steps(recipe, seen, mask)
    return tree and at_midpoint(tree)


def pathway_curve(dataset: Dataset, recipe: Recipe, orders: int) -> pd.DataFrame:
    """A row for each random order and number of pathways."""
    reference = reference_with_splits(dataset)

    def point(_: None, tile: tuple[int, list[str]]) -> tuple[object, ...] | None:
        order, pathways = tile
        if (tree := tree_on_pathways(dataset, recipe, pathways)) is None:
            return None
        scores = clade_recovery(tree, reference), cousin_similarity(tree, reference)
        return recipe.method.name, order, len(pathways), *scores

    def compute() -> pd.DataFrame:
        ordered = [pathway_order(dataset, recipe.seed, order) for order in range(orders)]
        total = len(ordered[0])
        counts = sorted({round(root**2) for root in np.linspace(1, total**0.5, CURVE_POINTS)})
        tiles = [(order, ordered[order][:count]) for order in range(orders) for count in counts]
        rows = jobs.run(point, None, tiles, f"{recipe.method.title} on more and more pathways")
        columns = ["method", "order", "pathways", "clade_recovery", "cousin_similarity"]
        return pd.DataFrame(filter(None, rows), columns=columns)

    return memory.results.remember(("pathway curve", dataset.digest, recipe, orders), compute)
