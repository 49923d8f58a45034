"""The Download menu of the Trees tab."""

from dataclasses import replace
from functools import partial

import streamlit as st

from metaphylo.api.figures import FORMATS, TreeFigure
from pages.parts.frame import show, widgets

_TREE_FILES = {"newick": "Newick", "nexus": "Nexus", "phyloxml": "PhyloXML", "itol": "iTOL colours"}


def menu(figure: TreeFigure) -> None:
    with st.popover("Download", icon=":material/download:"):
        with st.container(horizontal=True):
            show.download("Figure (SVG)", "trees.svg", partial(figure.write, "svg"))
            show.download("Report (HTML)", "trees.html", partial(figure.write, "html"))
        named = widgets.switch("names", "Full names in tree files, in place of ids", False)
        figure = replace(figure, names=named)
        sides = {subject.title: side for side, subject in enumerate(figure.about.value)}
        for title, side in sides.items():
            st.markdown(f"**{title}**" + (": the whole tree" if figure.only else ""))
            with st.container(horizontal=True):
                for format_, label in _TREE_FILES.items():
                    name = title.lower().replace(" ", "-") + FORMATS[format_]
                    show.download(label, name, partial(figure.write, format_, side))
