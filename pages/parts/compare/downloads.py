"""The Download menu of the Trees tab."""

from dataclasses import replace
from functools import partial

import streamlit as st

from metaphylo.api.figures import FORMATS, TreeFigure
from pages.parts.frame import link, show, tree_menus, widgets

_TREE_FILES = {"newick": "Newick", "nexus": "Nexus", "phyloxml": "PhyloXML", "itol": "iTOL colours"}


def menu(figure: TreeFigure) -> None:
    figure = replace(figure, names=link.address().get("names") == "on")
    with tree_menus.downloads(figure, "trees"):
        show.download("Report (HTML)", "trees.html", partial(figure.for_print().write, "html"))
        widgets.switch("names", "Full names in tree files, in place of ids", False)
        sides = {subject.title: side for side, subject in enumerate(figure.about.value)}
        for title, side in sides.items():
            st.markdown(f"**{title}**" + (": the whole tree" if figure.only else ""))
            with st.container(horizontal=True):
                for format_, label in _TREE_FILES.items():
                    name = title.lower().replace(" ", "-") + FORMATS[format_]
                    show.download(label, name, partial(figure.write, format_, side))
