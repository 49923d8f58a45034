"""How do the methods' trees differ, from each other and from NCBI, and why?"""

import streamlit as st

from pages.parts.compare import curve, matrices, misfits, pair, scores_tab, trees
from pages.parts.frame import frame, link, recipes, scoreboard, show, widgets

TABS = {
    "trees": ("Trees", trees.tab),
    "scores": ("Scores", scores_tab.tab),
    "misfits": ("Misfits", misfits.tab),
    "pair": ("Two organisms", pair.tab),
    "distances": ("Distances", matrices.tab),
    "pathways": ("Pathways needed", curve.tab),
}

with frame.page("Compare"):
    st.title("Compare", anchor=False)
    dataset, settings = recipes.header()
    address = link.address()
    shown = None if address.get("tab", "trees") != "trees" else map(address.get, ("left", "right"))
    with scoreboard.headline(dataset, settings, shown) as methods:
        titles = {key: title for key, (title, _) in TABS.items()}
        if not dataset.has_reactions:
            del titles["pathways"]
        name, tab = widgets.tabs("tab", titles)
        with tab, show.messages():
            TABS[name][1](dataset, list(methods.values()))
