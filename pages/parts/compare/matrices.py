"""The Distances tab: a matrix in tree order, and one method against another."""

import math

import streamlit as st

from metaphylo.analyses.phylogeny import inference
from metaphylo.figures.distances import MOST_CELLS, heatmap, scatter
from metaphylo.figures.trees import ladderised
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from metaphylo.trees.formats import write_matrix
from pages.parts.frame import recipes, show


def tab(dataset: Dataset, available: list[Recipe]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        recipe = recipes.one_of(available, "by")
        distances, name = inference.distances(dataset, recipe), recipe.method.name
        show.download("Matrix (TSV)", f"{name}.tsv", lambda: write_matrix(distances, "tsv"))
        show.download("Matrix (PHYLIP)", f"{name}.phy", lambda: write_matrix(distances, "phylip"))
    show.chart(
        heatmap(dataset, distances, ladderised(inference.tree(dataset, recipe))),
        "Organisms stand in the order of this method's tree, so a bright block is a tight clade."
        + (" Evenly spaced ones are shown." if len(dataset) > MOST_CELLS else ""),
    )
    if others := [other for other in available if other != recipe]:
        st.header("Against another method", anchor=False)
        pair = [recipe, recipes.one_of(others, "versus")]
        titled = [(each.method.title, inference.distances(dataset, each)) for each in pair]
        figure, correlation = scatter(dataset, titled)
        show.chart(
            figure,
            "A point is a pair of organisms; among many, a random sample is drawn."
            + ("" if math.isnan(correlation) else f" The rank correlation is {correlation:.2f}."),
        )
