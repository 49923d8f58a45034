"""The painted tree, its menus and its downloads."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from metaphylo.analyses.ancestors import tables
from metaphylo.analyses.ancestors.history import History
from metaphylo.analyses.phylogeny.backbone import Backbone
from metaphylo.api import ancestors_figure
from metaphylo.api.figures import TreeFigure
from metaphylo.api.results import Result
from metaphylo.figures.ancestors import node_in, tree_file
from pages.parts.ancestors import node as node_panel
from pages.parts.ancestors import summary
from pages.parts.frame import link, show, tree_menus, tree_view, widgets

_TABLES = {
    "events": "Events",
    "branches": "Branches",
    "states": "States of all nodes",
    "repeated": "Again and again",
    "unchanged": "Never changed",
}


def menus(backbone: Backbone) -> dict[str, Any]:
    with st.popover("View", icon=":material/visibility:"):
        look = tree_menus.layout() | tree_menus.colour(backbone.dataset)
        if backbone.tree.has_lengths:
            look["lengths"] = widgets.switch(
                "scaled", "Branch lengths", False, help="The model uses them either way."
            )
    return look | tree_menus.tracks(backbone.dataset)


def tree(
    found: Result[History], clade: int, selected: int | None, place: str, look: dict[str, Any]
) -> TreeFigure:
    """Shows it, and gives the figure for downloading."""
    backbone = found.value.backbone
    figure = ancestors_figure.painted(found, clade, width=tree_view.width(place), **look).value
    marked = replace(
        figure, selected=() if selected is None else backbone.tree.tips_below(selected)
    )

    def select(about: str, drawn: int) -> None:
        node = node_in(backbone, marked.panels[0].tree, drawn)
        is_tip = not backbone.tree.children[node]
        link.put(
            node=summary.node_setting(backbone.tree, node),
            about=node_panel.EVENTS if is_tip else about,
        )

    tree_view.show(
        marked.drawing(),
        "history",
        lambda _, node: select(node_panel.STATE, node),
        place,
        on_branch=partial(select, node_panel.EVENTS),
    )
    how = (
        "Numbers are the expected gains (+) and losses (−) on each branch."
        if found.value.ids[1:]
        else "Each pie shows the probability that the ancestor or organism had it."
    )
    st.caption(f"{how} Click a branch for its events, or a branch point for that ancestor.")
    return figure


def downloads(figure: TreeFigure, history: History) -> None:
    stem = f"ancestors-{history.of if history.ids[1:] else 'one'}"
    with tree_menus.downloads(figure, stem):
        st.markdown("**Tables**")
        for name, title in _TABLES.items():
            show.download(title, f"{stem}-{name}.tsv", partial(_table, name, history))
        st.markdown("**Tree**")
        show.download(
            "Annotated, for FigTree and ggtree", f"{stem}.nex", partial(tree_file, history, "nexus")
        )
        show.download(
            "Newick with all nodes named", f"{stem}.nwk", partial(tree_file, history, "newick")
        )


def _table(name: str, history: History) -> pd.DataFrame:
    return getattr(tables, name)(history).reset_index()
