"""The dashboard's entry and front page: a finished comparison."""

import streamlit as st

from metaphylo.figures.trees import Scene, composition
from pages.parts.frame import frame, recipes, scoreboard, tree_view

with frame.page("Home"):
    st.title("Evolutionary trees from metabolism")
    st.markdown(
        "Related organisms run similar chemistry. metaphylo compares their metabolic networks, "
        "builds a tree by each of several methods, and checks the trees against the NCBI taxonomy."
    )
    dataset, settings = recipes.header()
    result = recipes.compared(dataset, list(settings.values()))
    scoreboard.headline(dataset, result)

    subjects = [composition.Subject.inferred(dataset, recipe) for recipe in result.recipes[:2]]
    scene = Scene.of(dataset, tree_view.width())
    tree_view.show(composition.drawing(composition.panels(dataset, subjects), scene), "trees")
    if len(subjects) == 2:
        st.caption(
            "Two methods' trees, face to face. A line joins the two places of each organism, so "
            "crossing lines and dashed branches show where the methods disagree."
        )

    with st.container(horizontal=True):
        frame.link_to("Data", "Choose other organisms", ":material/biotech:")
        frame.link_to("Compare", "Explore and explain the trees", ":material/account_tree:")
