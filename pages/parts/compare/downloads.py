"""The Download menu of the Trees tab."""

from dataclasses import replace
from functools import partial

import streamlit as st

from metaphylo.figures.exports import FORMATS, Exports
from pages.parts.frame import show, widgets

_TREE_FILES = {"newick": "Newick", "nexus": "Nexus", "phyloxml": "PhyloXML", "itol": "iTOL colours"}


def menu(exports: Exports) -> None:
    with st.popover("Download", icon=":material/download:"):
        with st.container(horizontal=True):
            show.download("Figure (SVG)", "trees.svg", partial(exports.write, "svg"))
            show.download("Report (HTML)", "trees.html", partial(exports.write, "html"))
        named = widgets.switch("names", "Full names in tree files, in place of ids", False)
        exports = replace(exports, full_names=named)
        sides = {subject.title: side for side, subject in enumerate(exports.subjects)}
        for title, side in sides.items():
            st.markdown(f"**{title}**" + (": the whole tree" if exports.only else ""))
            with st.container(horizontal=True):
                for format_, label in _TREE_FILES.items():
                    name = title.lower().replace(" ", "-") + FORMATS[format_]
                    show.download(label, name, partial(exports.write, format_, side))
