"""The Trees tab: one tree with its tracks, or two face to face, and the ways to look at them."""

from functools import partial
from typing import Any

import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api import choosing
from metaphylo.api.arguments import Recipe
from metaphylo.api.figures import REFERENCE
from metaphylo.api.labels import reference_title
from metaphylo.api.reporting import reported
from metaphylo.api.tables import kinds_in
from metaphylo.api.trees import DROPPED_SHARE
from pages.parts.compare import clade, downloads
from pages.parts.frame import link, own_tables, selection, show, tree_menus, tree_view, widgets

_REPLICATES = {"0": "None", "20": "20", "100": "100", "500": "500"}
_LENGTHS = {"auto": "Where they help", "on": "On", "off": "Off"}
_NOTHING = "none"


def tab(dataset: Dataset, recipes: list[Recipe]) -> None:
    _show_uploads(dataset)
    known: dict[str, Any] = {recipe.method.name: recipe for recipe in recipes}
    titles = {recipe.method.name: recipe.method.title for recipe in recipes}
    if title := reference_title(dataset):
        known[REFERENCE], titles[REFERENCE] = REFERENCE, title
    with st.container(horizontal=True, vertical_alignment="bottom", key="tree-menus"):
        left = widgets.choice("left", "Tree", titles)
        second = {**titles, _NOTHING: "Nothing"}
        right = widgets.choice("right", "Against", second, list(second)[1])
        looks = tree_menus.colour(dataset)
        words = widgets.text("find", "Find", placeholder="Name, code or taxon")

    buttons = st.container(horizontal=True, vertical_alignment="center")
    with buttons:
        with st.popover("View", icon=":material/visibility:"):
            looks |= tree_menus.layout(right == _NOTHING)
            lengths = widgets.segments("lengths", "Branch lengths", _LENGTHS)
            unrooted = "None: the midpoint, or your tree's own root"
            outgroup = selection.some_of(dataset, "root", "Outgroup", placeholder=unrooted)
        if right == _NOTHING:
            looks |= tree_menus.tracks(dataset)
        elif not dataset.is_plain:
            st.button(
                "Add a heatmap",
                icon=":material/grid_on:",
                help="Shows the left tree alone, beside what differs most.",
                on_click=link.put,
                kwargs={"right": _NOTHING, "heatmap": next(iter(kinds_in(dataset)))},
            )
        with st.popover("Support", icon=":material/verified:"):
            replicates = int(widgets.segments("support", "Jackknife replicates", _REPLICATES))
            st.caption(
                f"Each replicate builds the tree again without a random {DROPPED_SHARE:.0%} of the "
                "pathways or genes. A branch's support is the share of replicates that have it."
            )
        own_tables.uploads(dataset)

    chosen, found = selection.ids_setting(dataset, "clade"), choosing.found_by(dataset, words)
    if len(outgroup) == len(dataset):
        show.warnings(["The outgroup holds every organism, so the root stays where it was."])
    draw: partial[Any] = partial(
        metaphylo.figure,
        dataset,
        method=known[left],
        against=known.get(right),
        support=replicates,
        outgroup=outgroup if len(outgroup) < len(dataset) else (),
        lengths=None if lengths == "auto" else lengths == "on",
        only=selection.ids_setting(dataset, "only"),
        highlight=found,
        **looks,
    )
    figure, said = reported(draw, clade=chosen, width=tree_view.width())
    is_cut = bool(draw.keywords["only"]) and len(figure.trees[0].tips) < len(dataset)

    with buttons:
        downloads.menu(draw, {titles[n]: known[n] for n in (left, right) if n in known}, is_cut)
        if is_cut:
            st.button("Show the whole tree", on_click=link.drop, args=["only"], type="tertiary")
        if outgroup:
            st.button("Remove the outgroup", on_click=link.drop, args=["root"], type="tertiary")
        if words.strip():
            st.caption(f"{len(found):,} found", width="content")

    def select(panel: int, node: int) -> None:
        link.put(clade=selection.join_ids(sorted(figure.trees[panel].tips_below(node))))

    tree_view.show(figure, "trees", select)
    facing = f"{said.answer} A line joins the two places of each organism." * (right in known)
    show.notes([facing, "Click a branch point to see what sets its clade apart."])
    show.report(said)
    if len(chosen) == len(dataset):
        st.bottom.markdown(
            "This is the whole selection. Click a clade to compare it with the rest."
        )
    elif chosen:
        clade.section(dataset, chosen)


def _show_uploads(dataset: Dataset) -> None:
    """A tree or a table that has just been uploaded comes into view."""
    if own_tables.is_new("newick"):
        link.put(right="reference")
        if link.address().get("left") == "reference":
            link.put(right=_NOTHING)
    if own_tables.is_new("metadata") and dataset.metadata:
        link.put(colour=f"column:{next(iter(dataset.metadata))}")
