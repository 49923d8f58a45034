"""The dashboard's entry and front page: a finished comparison, and where to go from it."""

import streamlit as st

import metaphylo
from pages.parts.frame import frame, link, recipes, scoreboard, tree_view

QUESTIONS = {
    "Compare": "Where do the methods' trees differ from the taxonomy, and why?",
    "Gains and losses": "What could the ancestors do, and what changed on each branch?",
    "Traits": "Which metabolism goes with a host, a habitat or a phenotype?",
    "Robustness": "How much of a tree survives errors in the annotations?",
    "Conserved regions": "Which parts of metabolic or protein networks did evolution keep?",
    "Methods": "What exactly is computed, and do the papers' results hold?",
}

with frame.page("Home"):
    st.title("Evolutionary trees from metabolism", anchor=False)
    st.markdown(
        "Related organisms run similar chemistry. metaphylo builds trees from their metabolic "
        "networks, checks them against the taxonomy, and shows the metabolism behind each branch."
    )
    with st.container(horizontal=True):
        own = st.button("Start with your own genomes", icon=":material/upload:", type="primary")
        if st.button("Choose other organisms", icon=":material/biotech:") or own:
            way = {"way": "upload" if own else "preset"}
            st.switch_page(frame.PAGES["Data"], query_params=link.address() | way)

    dataset, settings = recipes.header()
    with scoreboard.headline(dataset, settings, shown=[None, None]) as methods:
        shown = list(methods.values())[:2]
        trees = metaphylo.figure(dataset, *shown, width=tree_view.width())
        tree_view.show(trees, "trees")
        if len(shown) == 2:
            st.caption(
                "Two methods' trees, face to face. A line joins the two places of each organism, "
                "so crossing lines and dashed branches show where the methods disagree."
            )

        st.header("What you can ask", anchor=False)
        with st.container(horizontal=True, key="questions"):
            for title, question in QUESTIONS.items():
                with st.container(border=True, gap=None, height="stretch"):
                    frame.link_to(title, f"**{title}**", ":material/arrow_forward:")
                    st.caption(question)
