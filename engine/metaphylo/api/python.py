"""The jobs for Python programs: pandas, NetworkX and Biopython out, and warnings as warnings."""

import warnings
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec

import pandas as pd

from metaphylo.analyses.phylogeny.annotated_tree import AnnotatedTree
from metaphylo.api import ancestors as history
from metaphylo.api import ancestors_figure as painting
from metaphylo.api import (
    cache,
    comparison,
    datasets,
    figures,
    importing,
    kegg,
    pairs,
    traits_figure,
    trees,
)
from metaphylo.api import conserved as conservation
from metaphylo.api import modules as functions
from metaphylo.api import neighbours as placing
from metaphylo.api import robustness as errors
from metaphylo.api import traits as association
from metaphylo.api.conserved import Conserved
from metaphylo.api.results import Result
from metaphylo.errors import InputError
from metaphylo.jobs import running
from metaphylo.model.dataset import Dataset
from metaphylo.model.distances import Distances
from metaphylo.trees.formats import to_biopython

P = ParamSpec("P")


def _public(job: Callable[P, Any], plain: Callable[[Any], Any] = lambda v: v) -> Callable[P, Any]:
    @wraps(job)
    def called(*arguments: P.args, **keywords: P.kwargs) -> Any:
        result = job(*arguments, **keywords)
        if not isinstance(result, Result):
            return result
        for sentence in result.warnings:
            warnings.warn(sentence, stacklevel=2)
        return _marked(plain(result.value), result)

    return called


def _marked(value: Any, result: Result[Any]) -> Any:
    """Tables carry the notes and provenance in ``attrs``, and trees in ``provenance``."""
    made = result.provenance
    by_method = {str(each["method"]): each for each in made} if isinstance(made, list) else made
    facts = {**by_method, "notes": (*result.warnings, *result.notes)}
    if isinstance(value, AnnotatedTree):
        tree = to_biopython(value.tree, support=value.support)
        tree.provenance = facts
        return tree
    if isinstance(value, Distances):
        value = pd.DataFrame(value.matrix, index=value.ids, columns=value.ids, copy=False)
    if isinstance(value, pd.DataFrame):
        value = value.copy()  # the engine remembers the original
        value.attrs |= facts
    return value


load = _public(datasets.load)
select = _public(datasets.select)
with_metadata = _public(datasets.with_metadata)
with_reference = _public(datasets.with_reference)
save = _public(datasets.save)
info = _public(datasets.info)
compound_graph = _public(datasets.compound_graph)
import_files = _public(importing.import_files, lambda imported: imported.dataset)
from_enzymes = _public(importing.from_enzymes, lambda imported: imported.dataset)
from_graphs = _public(importing.from_graphs)
fetch = _public(kegg.fetch, lambda fetched: fetched.dataset)
fetch_cost = _public(kegg.fetch_cost)
search_kegg = _public(kegg.search_kegg)
refresh_kegg = _public(kegg.refresh_kegg)
cache_info = _public(cache.cache_info)
clear_cache = _public(cache.clear_cache)

distances = _public(trees.distances)
tree = _public(trees.tree)
build_tree = _public(trees.build_tree)
taxonomy = _public(trees.taxonomy)
figure = _public(figures.figure, lambda drawn: drawn.write())

compare = _public(comparison.compare)
score = _public(comparison.score)
named_taxa = _public(comparison.named_taxa)
signature = _public(comparison.signature)
explain = _public(pairs.explain)
misfits = _public(comparison.misfits)
pathway_curve = _public(comparison.pathway_curve)
ordination = _public(comparison.ordination)
ordination_figure = _public(figures.ordination_figure)

table = _public(functions.table)
modules = _public(functions.modules)
module_steps = _public(functions.module_steps)

neighbours = _public(placing.neighbours)
with_neighbours = _public(placing.with_neighbours)
predicted_lineages = _public(placing.predicted_lineages)
with_predicted_lineages = _public(placing.with_predicted_lineages)

ancestors = _public(history.ancestors)
ancestors_figure = _public(painting.ancestors_figure)
with_ancestor = _public(history.with_ancestor)
traits = _public(association.traits)
trait_figure = _public(traits_figure.trait_figure, lambda drawn: drawn.write())

robustness = _public(errors.robustness)
perturbed_tree = _public(errors.perturbed_tree)
split_survival = _public(errors.split_survival)
moving_organisms = _public(errors.moving_organisms)
triangle_inequality = _public(errors.triangle_inequality)
simulated_drift = _public(errors.simulated_drift)
simulated_recovery = _public(errors.simulated_recovery)

conserved = _public(conservation.conserved)
align_pathway = _public(conservation.align_pathway)

__all__ = ["Conserved", "Dataset", "InputError", "running"]
__all__ += [name for name, job in dict(globals()).items() if hasattr(job, "__wrapped__")]
__all__ = sorted(set(__all__))
