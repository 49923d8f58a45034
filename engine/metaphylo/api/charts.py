"""Plotly charts of jobs' results, for pages."""

import math
from typing import Any

from metaphylo.analyses.comparison.pathway_curve import pathway_order, tree_on_pathways
from metaphylo.analyses.conserved.reports import degree_correlation
from metaphylo.analyses.phylogeny import inference
from metaphylo.analyses.phylogeny.annotated_tree import AnnotatedTree
from metaphylo.api.arguments import Recipe
from metaphylo.api.conserved import Conserved
from metaphylo.errors import some
from metaphylo.figures import distances
from metaphylo.figures.conserved import charts
from metaphylo.figures.conserved.charts import enrichment_chart as enrichment_chart
from metaphylo.figures.distances import breakdown_chart as breakdown_chart
from metaphylo.figures.robustness import drift_chart as drift_chart
from metaphylo.figures.robustness import recovery_chart as recovery_chart
from metaphylo.figures.score_charts import pathway_curve_chart as pathway_curve_chart
from metaphylo.figures.score_charts import rank_chart as rank_chart
from metaphylo.figures.score_charts import score_chart as score_chart
from metaphylo.figures.trees import ladderised
from metaphylo.model.dataset import Dataset

Captioned = tuple[Any, str]
"""A chart, and how to read it."""


def distance_heatmap(dataset: Dataset, recipe: Recipe) -> Captioned:
    order = ladderised(inference.tree(dataset, recipe))
    return (
        distances.heatmap(dataset, inference.distances(dataset, recipe), order),
        "Organisms stand in the order of this method's tree, so a bright block is a tight clade."
        + " Evenly spaced ones are shown." * (len(dataset) > distances.MOST_CELLS),
    )


def distance_scatter(dataset: Dataset, recipes: list[Recipe]) -> Captioned:
    titled = [(each.method.title, inference.distances(dataset, each)) for each in recipes]
    figure, correlation = distances.scatter(dataset, titled)
    return (
        figure,
        "A point is a pair of organisms; among many, a random sample is drawn."
        + ("" if math.isnan(correlation) else f" The rank correlation is {correlation:.2f}."),
    )


def tree_of_point(
    dataset: Dataset, recipe: Recipe, order: int, count: int
) -> tuple[AnnotatedTree, str]:
    """The tree behind one row of `pathway_curve`, and the names of its pathways."""
    pathways = pathway_order(dataset, recipe.seed, order)[:count]
    tree = tree_on_pathways(dataset, recipe, pathways)
    assert tree is not None  # it has a score
    title = f"{recipe.method.title} on {count} pathway{'s' * (count != 1)}"
    names = some((dataset.catalogue.pathway_names.get(id_, id_) for id_ in pathways), 8)
    return AnnotatedTree(tree, title, recipe.method.shows_lengths), names


def conservation_histogram(conserved: Conserved) -> Captioned:
    found = conserved.found
    if found.tested:
        alone = (found.tested.counts[found.ranked] == 0).sum()
        return (
            charts.partner_histogram(found.tested.counts, found.is_conserved),
            "A partner is shared if the two homologs interact with homologs of each other. Sharing "
            f"a few means more for a protein that has few. Not drawn: {alone:,} that share none.",
        )
    return (
        charts.score_histogram(conserved.found),
        "A node's score says how much its surroundings differ between organisms: 0 if they are "
        "identical. Nodes left of the dashed line count as conserved, if they share an edge.",
    )


def degree_chart(conserved: Conserved) -> Captioned:
    rho = degree_correlation(conserved.found)
    return (
        charts.degree_chart(conserved.found),
        "Each dot is a node. If the median falls to the right, well-connected nodes are the better "
        "conserved ones, as Chor and Tuller found."
        + ("" if rho is None else f" Spearman's correlation is {rho:.2f}."),
    )
