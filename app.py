"""The dashboard's entry and front page: a finished comparison."""

import streamlit as st

from metaphylo.api import figures
from pages.parts.frame import frame, recipes, scoreboard, tree_view

with frame.page("Home"):
    st.title("Evolutionary trees from metabolism")
    st.markdown(
        "Related organisms run similar chemistry. metaphylo compares their metabolic networks, "
        "builds a tree by each of several methods, and checks the trees against the NCBI taxonomy."
    )
    dataset, settings = recipes.header()
    methods = scoreboard.headline(dataset, settings)

    shown = list(methods.values())[:2]
    trees = figures.figure(dataset, shown[0], *shown[1:], width=tree_view.width())
    tree_view.show(trees.value.drawing(), "trees")
    if len(shown) == 2:
        st.caption(
            "Two methods' trees, face to face. A line joins the two places of each organism, so "
            "crossing lines and dashed branches show where the methods disagree."
        )

    with st.container(horizontal=True):
        frame.link_to("Data", "Choose other organisms", ":material/biotech:")
        frame.link_to("Compare", "Explore and explain the trees", ":material/account_tree:")
