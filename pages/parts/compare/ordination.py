"""The ordination on the Distances tab."""

from functools import partial
from typing import Any

import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api.arguments import Recipe
from pages.parts.frame import show, tree_menus, tree_view


def section(dataset: Dataset, recipe: Recipe) -> None:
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
