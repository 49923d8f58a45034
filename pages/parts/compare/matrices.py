"""The Distances tab: a matrix in tree order, its ordination, and one method against another."""

import math

import streamlit as st

from metaphylo.api import trees
from metaphylo.figures.distances import MOST_CELLS, heatmap, scatter
from metaphylo.figures.trees import ladderised
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from metaphylo.trees.formats import write_matrix
from pages.parts.compare import ordination
from pages.parts.frame import recipes, show


def tab(dataset: Dataset, available: list[Recipe]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        recipe = recipes.one_of(available, "by")
        found, name = trees.distances(dataset, recipe), recipe.method.name
        distances = found.value
        show.download("Matrix (TSV)", f"{name}.tsv", lambda: write_matrix(distances, "tsv"))
        show.download("Matrix (PHYLIP)", f"{name}.phy", lambda: write_matrix(distances, "phylip"))
    show.chart(
        heatmap(dataset, distances, ladderised(trees.tree(dataset, recipe).value.tree)),
        "Organisms stand in the order of this method's tree, so a bright block is a tight clade."
        + (" Evenly spaced ones are shown." if len(dataset) > MOST_CELLS else ""),
    )
    show.result(found)
    ordination.section(dataset, recipe)
    if others := [other for other in available if other != recipe]:
        st.header("Against another method", anchor=False)
        pair = [recipe, recipes.one_of(others, "versus")]
        titled = [(each.method.title, trees.distances(dataset, each).value) for each in pair]
        figure, correlation = scatter(dataset, titled)
        show.chart(
            figure,
            "A point is a pair of organisms; among many, a random sample is drawn."
            + ("" if math.isnan(correlation) else f" The rank correlation is {correlation:.2f}."),
        )
