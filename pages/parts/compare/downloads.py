"""The Download menu of the Trees tab."""

from functools import partial
from typing import Any

import streamlit as st

import metaphylo
from pages.parts.frame import link, options, show, tree_menus

_TREE_FILES = {
    "newick": ("Newick", ".nwk"),
    "nexus": ("Nexus", ".nex"),
    "phyloxml": ("PhyloXML", ".xml"),
    "itol": ("iTOL colours", "-itol.txt"),
}


def menu(draw: partial[Any], sides: dict[str, Any], is_cut: bool) -> None:
    """``draw`` is `figure` with all that the page has chosen. ``sides`` are its trees by title."""
    draw = partial(draw, names=link.address().get("names") == "on")
    with tree_menus.downloads(draw, "trees", is_single=draw.keywords["against"] is None):
        show.download("Report (HTML)", "trees.html", partial(draw, format="html"))
        options.control(metaphylo.figure, "names", "Full names in tree files, in place of ids")
        for title, tree in sides.items():
            st.markdown(f"**{title}**" + ": the whole tree" * is_cut)
            with st.container(horizontal=True):
                for format_, (label, ending) in _TREE_FILES.items():
                    alone = partial(draw, method=tree, against=None, format=format_)
                    show.download(label, title.lower().replace(" ", "-") + ending, alone)
