"""From a selection and a recipe to distances, a tree and its scores, each computed once."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import replace

import numpy as np

from metaphylo import jobs, memory
from metaphylo.analyses.phylogeny.overlap import why_too_little_is_shared
from metaphylo.analyses.phylogeny.reference import reference_of
from metaphylo.errors import InputError
from metaphylo.methods.recipe import Recipe
from metaphylo.model.arrays import Floats
from metaphylo.model.dataset import Dataset
from metaphylo.model.distances import Distances
from metaphylo.model.mixing import comparable
from metaphylo.model.views import CompoundGraphs
from metaphylo.store import content_key
from metaphylo.trees.building import build, require_buildable
from metaphylo.trees.rooting import at_midpoint
from metaphylo.trees.scores import Scores, score
from metaphylo.trees.tree import Tree
from metaphylo.version import __version__

COPIES = 2.25
"""The matrix, a tree builder's copy, and what a method holds beside them."""
NEGLIGIBLE_BYTES = 1 << 20
"""Asking the system for its free memory takes longer than so small a tree."""


def distances(dataset: Dataset, recipe: Recipe) -> Distances:
    return memory.results.remember(
        ("distances", *_key(dataset, recipe)), lambda: _distances(dataset, recipe)
    )


def notes(dataset: Dataset, recipe: Recipe) -> tuple[str, ...]:
    """What the method says of its result. Kept apart: a large matrix is not kept at all."""
    kept = memory.results.get(("notes", *_key(dataset, recipe)))
    return distances(dataset, recipe).notes if kept is None else kept


def tree(dataset: Dataset, recipe: Recipe) -> Tree:
    """The method's tree, rooted at its midpoint."""
    require_three(dataset)
    require_buildable(len(dataset), recipe.builder)
    if why := _too_little_shared(dataset, recipe):
        raise InputError(why)
    return memory.results.remember(
        ("tree", *_key(dataset, recipe), recipe.builder),
        lambda: at_midpoint(build(distances(dataset, recipe), recipe.builder)),
    )


def scores(dataset: Dataset, recipe: Recipe) -> Scores:
    return memory.results.remember(
        ("scores", dataset.digest, recipe),
        lambda: score(tree(dataset, recipe), reference_of(dataset), recipe.seed),
    )


def provenance(dataset: Dataset, recipe: Recipe) -> dict[str, object]:
    """How a result was made."""
    return {
        "metaphylo": __version__,
        "dataset": dataset.digest,
        "method": recipe.method.name,
        **dict(recipe.options),
        "builder": recipe.builder,
        "seed": recipe.seed,
    }


def require_three(dataset: Dataset) -> None:
    if len(dataset) < 3:
        raise InputError(f"A tree needs at least three organisms; the selection has {len(dataset)}")


def require_memory(organisms: int, recipe: Recipe) -> None:
    number_bytes = 4 if organisms > recipe.method.single_precision_above else 8
    # SciPy's UPGMA takes two more half matrices, in double precision.
    pair_bytes = COPIES * number_bytes + 8 * (recipe.builder == "upgma")
    needed = pair_bytes * organisms**2
    if needed > NEGLIGIBLE_BYTES and needed > (free := jobs.free_memory()):
        raise InputError(
            f"{recipe.method.title} needs about {needed / 2**30:,.1f} GB of memory for "
            f"{organisms:,} organisms, and {free / 2**30:,.1f} GB are free: select fewer than "
            f"{math.sqrt(free / pair_bytes):,.0f}, or allow more memory"
        )


def _key(dataset: Dataset, recipe: Recipe) -> tuple[Hashable, ...]:
    """All that distances depend on."""
    seed = recipe.seed if recipe.method.seeded else 0
    return dataset.digest, recipe.method.name, recipe.options, seed


def _distances(dataset: Dataset, recipe: Recipe) -> Distances:
    if len(dataset) < 2:
        raise InputError(f"Distances need at least two organisms; the selection has {len(dataset)}")
    require_memory(len(dataset), recipe)
    # Pairs are remembered by their steps, which tell nothing of homologs or gene families.
    follows_steps = dataset.has_reactions or (dataset.is_plain and not dataset.homologs)
    if recipe.method.pairwise and follows_steps:
        result = Distances(dataset.ids, _reusing_pairs(comparable(dataset), recipe))
    else:
        result = recipe.distances(recipe.view(dataset))
    result = replace(result, notes=(*result.notes, *_notes_on_nodes(dataset, recipe)))
    result.matrix.flags.writeable = False
    memory.results.put(("notes", *_key(dataset, recipe)), result.notes)
    return result


def _too_little_shared(dataset: Dataset, recipe: Recipe) -> str:
    if not dataset.is_plain or recipe.method.view_type is not CompoundGraphs:
        return ""
    return memory.results.remember(
        ("too little shared", dataset.digest),
        lambda: why_too_little_is_shared(recipe.view(dataset)),
    )


def _notes_on_nodes(dataset: Dataset, recipe: Recipe) -> Iterator[str]:
    if dataset.homologs and dataset.homologs.pairs_among(dataset.ids):
        yield f"Proteins that are each other's best hit in {dataset.homologs.name} are one node."
    if why := _too_little_shared(dataset, recipe):
        yield f"{why}."


def _reusing_pairs(dataset: Dataset, recipe: Recipe) -> Floats:
    """Take the pairs that the last matrix has, and compute only those of the new organisms."""
    view = recipe.view(dataset)
    networks = [content_key(row) for row in np.packbits(dataset.has_step(), axis=1)]
    key = ("last pairs", dataset.catalogue.digest, recipe.method.name, recipe.options)
    known, last = memory.results.get(key) or (dict[str, int](), np.empty((0, 0)))
    new = [row for row, network in enumerate(networks) if network not in known]
    # A whole matrix shares work between its rows, so it wins once many of them are new.
    if len(new) > len(networks) // 4:
        matrix = recipe.distances(view).matrix
    else:
        places = [known.get(network, 0) for network in networks]
        matrix = last[np.ix_(places, places)]
        if new:
            matrix[new] = recipe.between(view, new)
            matrix[:, new] = matrix[new].T
        np.fill_diagonal(matrix, 0)
    memory.results.put(key, ({network: row for row, network in enumerate(networks)}, matrix))
    return matrix
