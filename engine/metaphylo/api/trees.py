"""Distances, trees and their scores."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from metaphylo.analyses.comparison import scoring
from metaphylo.analyses.phylogeny import inference
from metaphylo.analyses.phylogeny.reference import reference_of, with_reference
from metaphylo.analyses.phylogeny.support import support as jackknife
from metaphylo.api.common import Methods, by_methods, warn
from metaphylo.errors import InputError
from metaphylo.io.files import File
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from metaphylo.model.distances import Distances
from metaphylo.trees import scores
from metaphylo.trees.building import build
from metaphylo.trees.formats import from_biopython, to_biopython, write_tree
from metaphylo.trees.rooting import at_midpoint


def distances(
    dataset: Dataset, method: str = "rdl", *, seed: int = 0, **options: object
) -> pd.DataFrame:
    """The square matrix, with ids on both axes. ``attrs`` says how it was made."""
    recipe = Recipe.of(method, options, seed=seed)
    result = inference.distances(dataset, recipe)
    frame = pd.DataFrame(result.matrix, index=result.ids, columns=result.ids, copy=True)
    frame.attrs = {**inference.provenance(dataset, recipe), "notes": result.notes}
    return frame


def tree(
    dataset: Dataset,
    method: str = "rdl",
    *,
    support: int = 0,
    builder: str | None = None,
    seed: int = 0,
    **options: object,
) -> Any:
    """A ``Bio.Phylo`` tree rooted at its midpoint. ``provenance`` says how it was made.

    With ``support`` jackknife replicates, each clade has a ``confidence`` from 0 to 1.
    """
    recipe = Recipe.of(method, options, builder, seed)
    shares = jackknife(dataset, recipe, support).shares if support else None
    result = to_biopython(inference.tree(dataset, recipe), support=shares)
    result.provenance = inference.provenance(dataset, recipe)
    return result


def build_tree(matrix: pd.DataFrame, builder: str = "nj") -> Any:
    """A ``Bio.Phylo`` tree from any distance matrix with the same ids on both axes."""
    if not matrix.index.is_unique or sorted(matrix.index) != sorted(matrix.columns):
        raise InputError("A distance matrix needs each id once as a row and once as a column")
    values = matrix[matrix.index].to_numpy(float)
    if not np.allclose(values, values.T) or not np.isfinite(values).all():
        raise InputError("A distance matrix must be symmetric and have no missing values")
    ids = tuple(map(str, matrix.index))
    return to_biopython(at_midpoint(build(Distances(ids, (values + values.T) / 2), builder)))


def taxonomy(dataset: Dataset) -> Any:
    """The reference as a ``Bio.Phylo`` tree, or None if fewer than three organisms are in it."""
    reference = reference_of(dataset)
    return to_biopython(reference) if reference else None


def compare(
    dataset: Dataset,
    methods: Methods = None,
    *,
    reference: Any = None,
    builder: str | None = None,
    seed: int = 0,
    **options: object,
) -> pd.DataFrame:
    """Each method's scores against the taxonomy, or against a ``Bio.Phylo`` tree of yours."""
    if reference is not None:
        newick = write_tree(from_biopython(reference), "newick")
        dataset = with_reference(dataset, File.of("the reference", newick.encode()))
    recipes = Recipe.several(methods, options, builder, seed)
    result = scoring.compare(dataset, recipes)
    warn([result.bias, *result.problems])
    return by_methods(result.table.set_index("method"), dataset, result.recipes)


def score(tree: Any, reference: Any, *, seed: int = 0) -> pd.Series:
    """The scores of one ``Bio.Phylo`` tree against another, on the tips that both have."""
    result = scores.score(from_biopython(tree), from_biopython(reference), seed)
    return pd.Series(asdict(result), dtype=float)
