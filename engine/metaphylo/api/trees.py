"""Distances and trees."""

from typing import TYPE_CHECKING, Any

import numpy as np

from metaphylo.analyses.phylogeny import inference, source_bias
from metaphylo.analyses.phylogeny.annotated_tree import AnnotatedTree
from metaphylo.analyses.phylogeny.reference import reference_of
from metaphylo.api.arguments import Method, Organisms, ids_of, recipe_of
from metaphylo.api.results import Result, result
from metaphylo.errors import InputError
from metaphylo.methods.recipe import default_method
from metaphylo.model.dataset import Dataset
from metaphylo.model.distances import Distances
from metaphylo.trees.building import build
from metaphylo.trees.rooting import at_midpoint

if TYPE_CHECKING:
    import pandas as pd


def distances(dataset: Dataset, method: Method | None = None, **settings: Any) -> Result[Distances]:
    """The square matrix, with ids on both axes.

    The default method is ``"weighted"``, or ``"rdl"`` for plain networks.
    Wherever a method is named, ``settings`` are ``builder``, ``seed`` and the method's options.

    >>> matrix = metaphylo.distances(metaphylo.load(organisms="eco,stm,mja"), "rdl")
    >>> matrix["eco"].sort_values().index.tolist()
    ['eco', 'stm', 'mja']
    """
    recipe = recipe_of(method or default_method(dataset), **settings)
    found = inference.distances(dataset, recipe)
    return result(found, dataset, recipe).noting(found.notes)


def tree(
    dataset: Dataset,
    method: Method | None = None,
    *,
    support: int = 0,
    outgroup: Organisms = (),
    **settings: Any,
) -> Result[AnnotatedTree]:
    """A method's tree, rooted on the ``outgroup`` or else at its midpoint.

    With ``support`` jackknife replicates, each clade has a ``confidence`` from 0 to 1.

    >>> tree = metaphylo.tree(metaphylo.load(organisms="eco,stm,bsu,mja"), outgroup="mja")
    >>> "mja" in [clade.name for clade in tree.root]
    True
    """
    recipe, root = (
        recipe_of(method or default_method(dataset), **settings),
        ids_of(dataset, outgroup),
    )
    built = AnnotatedTree.inferred(dataset, recipe, support).rooted(root)
    return result(built, dataset, recipe).noting(
        [*inference.notes(dataset, recipe), *built.notes],
        [source_bias.warning(dataset, inference.tree(dataset, recipe))],
    )


def build_tree(matrix: "pd.DataFrame", builder: str = "nj") -> Result[AnnotatedTree]:
    """A tree from any distance matrix with the same ids on both axes.

    >>> matrix = pd.DataFrame([[0, 1, 4], [1, 0, 4], [4, 4, 0]], list("abc"), list("abc"))
    >>> metaphylo.build_tree(matrix).distance("a", "c")
    4.0
    """
    if not matrix.index.is_unique or sorted(matrix.index) != sorted(matrix.columns):
        raise InputError("A distance matrix needs each id once as a row and once as a column")
    values = matrix[matrix.index].to_numpy(float)
    if not np.allclose(values, values.T) or not np.isfinite(values).all():
        raise InputError("A distance matrix must be symmetric and have no missing values")
    given = Distances(tuple(map(str, matrix.index)), (values + values.T) / 2)
    return Result(AnnotatedTree(at_midpoint(build(given, builder)), "Your matrix"))


def taxonomy(dataset: Dataset) -> Result[AnnotatedTree | None]:
    """The reference tree, or None if fewer than three of the organisms are in it.

    >>> taxonomy = metaphylo.taxonomy(metaphylo.load(organisms="eco,stm,bsu"))
    >>> taxonomy.common_ancestor("eco", "stm").name
    'Enterobacteriaceae'
    """
    return Result(AnnotatedTree.reference(dataset) if reference_of(dataset) else None)
