"""The jobs for which another library exists, beside it."""

import importlib.util
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import skbio
from scipy.spatial.distance import pdist

import metaphylo
from benchmarks.harness import Case, Measure, afresh, seconds
from metaphylo.methods.recipe import Recipe
from metaphylo.model.distances import Distances
from metaphylo.trees.building import build

HEADER = ("Job", "Peer", "Peer, s", "metaphylo, s", "Times as fast")


def rows(kegg: Case) -> Iterator[tuple[str, ...]]:
    for size in (200, 1000, 3000):
        yield from _at(replace(kegg, size=size).dataset)


def _at(dataset: metaphylo.Dataset) -> Iterator[tuple[str, ...]]:
    def row(job: str, peer: str, theirs: Measure, ours: Measure) -> tuple[str, ...]:
        times = seconds(theirs.seconds), seconds(ours.seconds)
        return f"{job}, {len(dataset):,}", peer, *times, f"{theirs.seconds / ours.seconds:.1f}"

    recipe = Recipe.of("jaccard")
    present = recipe.view(dataset).present.copy(order="C")
    ours = afresh(lambda: recipe.distances(recipe.view(dataset)))
    if len(dataset) <= 1000:
        yield row("Jaccard matrix", "SciPy", afresh(lambda: pdist(present, "jaccard")), ours)
    distances = recipe.distances(recipe.view(dataset))
    matrix = skbio.DistanceMatrix(distances.matrix, distances.ids)
    ours = afresh(lambda: build(distances))
    yield row("NJ", "scikit-bio", afresh(lambda: skbio.tree.nj(matrix)), ours)
    # RapidNJ's own program and DecentTree are not on PyPI or conda-forge, nor in Debian.
    for peer, name in ("anjl, RapidNJ's search", "rapid_nj"), ("anjl, dynamic", "dynamic_nj"):
        if importlib.util.find_spec("anjl"):
            join = getattr(importlib.import_module("anjl"), name)
            singles = distances.matrix.astype("float32")  # anjl works in single precision
            join(singles[:20, :20].copy())
            yield row("NJ", peer, afresh(partial(join, singles)), ours)
        else:
            yield f"NJ, {len(dataset):,}", peer, "not run", seconds(ours.seconds), ""
    yield row("NJ and balanced NNI", "scikit-bio", *with_interchanges(distances))


def with_interchanges(distances: Distances) -> tuple[Measure, Measure]:
    """NJ and balanced NNI, by scikit-bio and by metaphylo."""
    matrix = skbio.DistanceMatrix(distances.matrix, distances.ids)
    theirs = afresh(lambda: skbio.tree.nni(skbio.tree.nj(matrix), matrix, balanced=True))
    return theirs, afresh(lambda: build(distances, "bme"))
