"""The Distances tab: a matrix in tree order, its ordination, and one method against another."""

from functools import partial
from typing import Any

import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api import charts
from metaphylo.api.arguments import Recipe
from metaphylo.api.reporting import reported
from metaphylo.api.writing import MATRIX
from pages.parts.frame import recipes, show, tree_menus, tree_view


def tab(dataset: Dataset, available: list[Recipe]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        recipe = recipes.one_of(available, "by")
        (found, said), name = reported(metaphylo.distances, dataset, recipe), recipe.method.name
        show.download("Matrix (TSV)", f"{name}.tsv", partial(MATRIX.write, found, "tsv"))
        show.download("Matrix (PHYLIP)", f"{name}.phy", partial(MATRIX.write, found, "phylip"))
    show.chart(*charts.distance_heatmap(dataset, recipe))
    show.report(said)
    _ordination(dataset, recipe)
    if others := [other for other in available if other != recipe]:
        st.header("Against another method", anchor=False)
        show.chart(
            *charts.distance_scatter(dataset, [recipe, recipes.one_of(others, "versus", "rdl")])
        )


def _ordination(dataset: Dataset, recipe: Recipe) -> None:
    st.header("Ordination", anchor=False)
    with st.container(width=300):
        colour = tree_menus.colour(dataset)
    draw: partial[Any] = partial(metaphylo.ordination_figure, dataset, recipe, **colour)
    tree_view.show(draw(width=tree_view.width()), "ordination")
    st.caption(
        "A map of the same distances (PCoA): organisms with similar metabolism lie close together. "
        "Point at a dot for its name."
    )
    points = show.result(metaphylo.ordination, dataset, recipe)
    with st.container(horizontal=True):
        tree_menus.pictures("Ordination", "ordination", draw)
        show.download("Coordinates (TSV)", "ordination.tsv", lambda: points)
