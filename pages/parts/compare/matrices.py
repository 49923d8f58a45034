"""The Distances tab: a matrix in tree order, its ordination, and one method against another."""

from functools import partial

import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api import charts
from metaphylo.api.arguments import Recipe
from metaphylo.api.reporting import reported
from metaphylo.api.writing import MATRIX
from pages.parts.compare import ordination
from pages.parts.frame import recipes, show


def tab(dataset: Dataset, available: list[Recipe]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        recipe = recipes.one_of(available, "by")
        (found, said), name = reported(metaphylo.distances, dataset, recipe), recipe.method.name
        show.download("Matrix (TSV)", f"{name}.tsv", partial(MATRIX.write, found, "tsv"))
        show.download("Matrix (PHYLIP)", f"{name}.phy", partial(MATRIX.write, found, "phylip"))
    show.chart(*charts.distance_heatmap(dataset, recipe))
    show.report(said)
    ordination.section(dataset, recipe)
    if others := [other for other in available if other != recipe]:
        st.header("Against another method", anchor=False)
        show.chart(
            *charts.distance_scatter(dataset, [recipe, recipes.one_of(others, "versus", "rdl")])
        )
