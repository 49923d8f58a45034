"""The painted tree, its menus and its downloads."""

import re
from functools import partial
from typing import Any

import streamlit as st

from metaphylo.api.backbone import Backbone
from metaphylo.api.reporting import reported
from pages.parts.ancestors import node as node_panel
from pages.parts.ancestors import summary
from pages.parts.ancestors.traced import Traced
from pages.parts.frame import link, show, tree_menus, tree_view, widgets

_TABLES = {
    "events": "Events",
    "branches": "Branches",
    "states": "States of all nodes",
    "repeated": "Gained or lost repeatedly",
    "unchanged": "Never changed",
    "genomes": "Completeness and contamination",
}
_TREES = {
    "nexus": ("Annotated, for FigTree and ggtree", "nex"),
    "newick": ("Newick with all nodes named", "nwk"),
}


def menus(backbone: Backbone) -> dict[str, Any]:
    with st.popover("View", icon=":material/visibility:"):
        look = tree_menus.layout() | tree_menus.colour(backbone.dataset)
        if backbone.tree.has_lengths:
            look["lengths"] = widgets.switch(
                "scaled", "Branch lengths", False, help="The model uses them either way."
            )
    return look | tree_menus.tracks(backbone.dataset)


def tree(traced: Traced, draw: partial[Any], selected: int | None, place: str, above: Any) -> None:
    """``draw`` is `ancestors_figure` with all that the page has chosen. Warnings go ``above``."""
    backbone = traced.backbone
    marked = () if selected is None else backbone.tree.tips_below(selected)
    figure, said = reported(draw, clade=marked, width=tree_view.width(place))
    with above:
        show.warnings_of(said)

    def select(about: str, drawn: int) -> None:
        node = backbone.tree.ancestor(figure.trees[0].tips_below(drawn))
        is_tip = not backbone.tree.children[node]
        link.put(
            node=summary.node_setting(backbone, node), about=node_panel.EVENTS if is_tip else about
        )

    tree_view.show(
        figure,
        "history",
        lambda _, node: select(node_panel.STATE, node),
        place,
        on_branch=partial(select, node_panel.EVENTS),
    )
    how = (
        "Each pie shows the probability that the ancestor or organism had it."
        if "character" in draw.keywords
        else "Numbers are the expected gains (+) and losses (−) on each branch."
    )
    st.caption(f"{how} Click a branch for its events, or a branch point for that ancestor.")
    show.report(said)


def downloads(
    traced: Traced, draw: partial[Any], plain: partial[Any], asked: dict[str, Any]
) -> None:
    """``plain`` is ``draw`` without the settings of the view."""
    stem = _file_stem(traced, **asked)
    with tree_menus.downloads(draw, stem):
        st.markdown("**Tables**")
        for name, title in _TABLES.items():
            show.download(title, f"{stem}-{name}.tsv", partial(traced.table, name, **asked))
        st.markdown("**Tree**")
        for format_, (title, ending) in _TREES.items():
            show.download(title, f"{stem}.{ending}", partial(plain, format=format_))


def _file_stem(traced: Traced, of: str, character: str = "") -> str:
    """As in ancestors-galactokinase-R01092-in-Saccharomyces."""
    what = [of]
    if character:
        name = traced.table("characters", of, character=character)["name"].iloc[0]
        what = [*dict.fromkeys([name[:40], character[:40]])]
    where = ["in", traced.title(traced.clade)[:40]] if traced.clade else []
    return re.sub(r"[^\w.]+", "-", " ".join(["ancestors", *what, *where])).strip("-.")
