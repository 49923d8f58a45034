"""Each method's similarity to the reference, as a row of figures."""

import re
import threading

import streamlit as st

from metaphylo.analyses.phylogeny.reference import own_reference
from metaphylo.api import comparison
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from pages.parts.frame import link, show

_has_built = threading.Event()


def headline(dataset: Dataset, recipes: dict[str, Recipe]) -> dict[str, Recipe]:
    """Gives the methods that have a tree, and shows why the others have none."""
    waiting = "Building the trees…"
    if not _has_built.is_set():
        waiting += " The first run after installing also compiles the methods: about half a minute."
    with st.spinner(waiting):
        scores = comparison.compare(dataset, list(recipes.values()))
    _has_built.set()
    whose = "reference" if own_reference(dataset) else "NCBI"
    with st.container(horizontal=True, key="scoreboard"):
        for name, row in scores.value.dropna().iterrows():
            method = recipes[name].method
            st.metric(
                f"**{method.title}**: {whose} clades found",
                f"{row['clade_recovery']:.0%}",
                help=f"{method.summary} Shuffled tips would give {row['shuffled']:.0%}.",
                border=True,
            )
    show.result(scores)
    if offer := re.search(r"share=([\d.]+) to use", " ".join(scores.warnings)):
        st.button("Let MMAL use rarer pathways", on_click=link.put, kwargs={"mmal.share": offer[1]})
    return {name: recipes[name] for name in scores.value.index}
