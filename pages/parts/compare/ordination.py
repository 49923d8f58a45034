"""The ordination on the Distances tab."""

from functools import partial

import streamlit as st

from metaphylo.api import comparison, figures
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from pages.parts.frame import show, tree_menus, tree_view


def section(dataset: Dataset, recipe: Recipe) -> None:
    st.header("Ordination", anchor=False)
    with st.container(width=300):
        draw = partial(figures.ordination_figure, dataset, recipe, **tree_menus.colour(dataset))
    tree_view.show(str(draw(width=tree_view.width()).value), "ordination")
    st.caption(
        "A map of the same distances (PCoA): organisms with similar metabolism lie close together. "
        "Point at a dot for its name."
    )
    points = comparison.ordination(dataset, recipe).value
    with st.container(horizontal=True):
        tree_menus.pictures("Ordination", "ordination", lambda format_: draw(format=format_).value)
        show.download("Coordinates (TSV)", "ordination.tsv", lambda: points)
