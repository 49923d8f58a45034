"""Distances and trees."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np

from metaphylo.analyses.phylogeny import inference, source_bias
from metaphylo.analyses.phylogeny.annotated_tree import AnnotatedTree
from metaphylo.analyses.phylogeny.reference import reference_of
from metaphylo.analyses.phylogeny.support import DROPPED_SHARE as DROPPED_SHARE
from metaphylo.api import reporting
from metaphylo.api.arguments import (
    METHODS,
    SETTINGS,
    Data,
    Outgroup,
    Recipe,
    UsualMethod,
    file_of,
    ids_of,
    usual_recipe,
)
from metaphylo.api.job import job
from metaphylo.api.options import Option
from metaphylo.api.writing import MATRIX, TREE
from metaphylo.errors import InputError, some
from metaphylo.model.dataset import Dataset
from metaphylo.model.distances import Distances
from metaphylo.trees.building import build
from metaphylo.trees.formats import from_biopython, match_tips, read_newick, to_biopython
from metaphylo.trees.rooting import at_midpoint

if TYPE_CHECKING:
    import pandas as pd
    from Bio.Phylo.BaseTree import Tree

Support = Annotated[int, Option("Jackknife replicates for support values.", least=0)]
Matrix = Annotated["pd.DataFrame", Option("With the same ids on both axes.", python_only=True)]


@job(SETTINGS, writer=MATRIX)
def distances(dataset: Data, method: UsualMethod = None, **settings: Any) -> "pd.DataFrame":
    """The square matrix, with ids on both axes.

    Wherever a method is named, its own options are keywords too, such as ``stage3=False``.

    >>> matrix = metaphylo.distances(metaphylo.load(organisms="eco,stm,mja"), "rdl")
    >>> matrix["eco"].sort_values().index.tolist()
    ['eco', 'stm', 'mja']
    """
    import pandas as pd

    recipe = usual_recipe(dataset, method, **settings)
    found = inference.distances(dataset, recipe)
    reporting.compared(dataset, recipe)
    reporting.note(*found.notes)
    reporting.answer(f"{recipe.method.title} distances between {len(dataset):,} organisms.")
    return pd.DataFrame(found.matrix, index=found.ids, columns=found.ids, copy=False)


@job(SETTINGS, writer=TREE)
def tree(
    dataset: Data,
    method: UsualMethod = None,
    *,
    support: Support = 0,
    outgroup: Outgroup = (),
    **settings: Any,
) -> "Tree":
    """A method's tree, rooted on the ``outgroup`` or else at its midpoint.

    With ``support``, each clade has a ``confidence`` from 0 to 1.

    >>> tree = metaphylo.tree(metaphylo.load(organisms="eco,stm,bsu,mja"), outgroup="mja")
    >>> "mja" in [clade.name for clade in tree.root]
    True
    """
    recipe = usual_recipe(dataset, method, **settings)
    built = inferred(dataset, recipe, support, ids_of(dataset, outgroup))
    return to_biopython(built.tree, support=built.support)


@job(writer=TREE)
def build_tree(
    matrix: Matrix, builder: Annotated[str, Option("nj, upgma, bme or kitsch.", "NAME")] = "nj"
) -> "Tree":
    """A tree from any distance matrix.

    >>> matrix = pd.DataFrame([[0, 1, 4], [1, 0, 4], [4, 4, 0]], list("abc"), list("abc"))
    >>> metaphylo.build_tree(matrix).distance("a", "c")
    4.0
    """
    return to_biopython(at_midpoint(build(distances_of(matrix), builder)))


@job(writer=TREE)
def taxonomy(dataset: Data) -> "Tree | None":
    """The reference tree, or None if fewer than three of the organisms are in it.

    >>> taxonomy = metaphylo.taxonomy(metaphylo.load(organisms="eco,stm,bsu"))
    >>> taxonomy.common_ancestor("eco", "stm").name
    'Enterobacteriaceae'
    """
    if not reference_of(dataset):
        return None
    reference = AnnotatedTree.reference(dataset)
    return to_biopython(reference.tree, support=reference.support)


def inferred(dataset: Dataset, recipe: Recipe, support: int, root: list[str]) -> AnnotatedTree:
    """A method's tree, with all that must be said of it."""
    built = AnnotatedTree.inferred(dataset, recipe, support).rooted(root)
    reporting.compared(dataset, recipe)
    reporting.note(*inference.notes(dataset, recipe), *built.notes)
    reporting.warn(source_bias.warning(dataset, inference.tree(dataset, recipe)))
    reporting.answer(f"{recipe.method.title}'s tree of {len(dataset):,} organisms.")
    return built


def given_tree(dataset: Dataset, given: Any) -> AnnotatedTree:
    """A program's tree, on the dataset's organisms. One that `tree` gave keeps its method."""
    if hasattr(given, "get_terminals"):
        whole = from_biopython(given)
    else:
        whole = read_newick(file_of(given, "the tree").text(), "The tree")
    matched = match_tips(whole, dataset.organisms)
    if absent := [id_ for id_ in dataset.ids if id_ not in matched.node_of]:
        reporting.warn(f"The tree lacks {len(absent):,} of the organisms: {some(absent)}.")
    plain = AnnotatedTree(matched, "Your tree")
    recipe = recipe_behind(given, dataset)
    if recipe and matched.splits == inference.tree(dataset, recipe).splits:
        method = recipe.method
        return replace(plain, title=method.title, lengths=method.shows_lengths, recipe=recipe)
    return plain


def recipe_behind(result: Any, dataset: Dataset | None = None) -> Recipe | None:
    """How one of our trees or matrices was made, if it is of this dataset."""
    made = getattr(result, "provenance", None) or getattr(result, "attrs", {})
    if made.get("method") not in METHODS or (dataset and made["dataset"] != dataset.digest):
        return None
    options = {each.name: made[each.name] for each in METHODS[made["method"]].options}
    return Recipe.of(made["method"], options, made["builder"], made["seed"])


def distances_of(matrix: Any) -> Distances:
    """From a pandas table, or from scikit-bio's matrix."""
    matrix = matrix.to_data_frame() if hasattr(matrix, "to_data_frame") else matrix
    if not matrix.index.is_unique or sorted(matrix.index) != sorted(matrix.columns):
        raise InputError("A distance matrix needs each id once as a row and once as a column")
    values = matrix[matrix.index].to_numpy(float)
    if not np.allclose(values, values.T) or not np.isfinite(values).all():
        raise InputError("A distance matrix must be symmetric and have no missing values")
    return Distances(tuple(map(str, matrix.index)), (values + values.T) / 2)
