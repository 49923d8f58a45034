"""The Trees tab: one tree with its tracks, or two face to face, and the ways to look at them."""

from dataclasses import replace

import streamlit as st

from metaphylo.analyses.comparison.agreement import Verdict
from metaphylo.analyses.phylogeny.reference import reference_of, reference_title
from metaphylo.analyses.phylogeny.support import DROPPED_SHARE
from metaphylo.analyses.selection import choosing as ways
from metaphylo.api import figures
from metaphylo.figures.trees.scene import AGREEMENT_KEYS
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from metaphylo.trees.scores import shared_splits
from pages.parts.compare import clade, downloads
from pages.parts.frame import link, own_tables, selection, show, tree_menus, tree_view, widgets

_REPLICATES = {"0": "None", "20": "20", "100": "100", "500": "500"}
_LENGTHS = {"auto": "Where they help", "on": "On", "off": "Off"}
_NOTHING = "none"


def tab(dataset: Dataset, recipes: list[Recipe]) -> None:
    _show_uploads(dataset)
    known: dict[str, figures.Shown] = {recipe.method.name: recipe for recipe in recipes}
    titles = {recipe.method.name: recipe.method.title for recipe in recipes}
    if reference_of(dataset):
        known["reference"], titles["reference"] = figures.REFERENCE, reference_title(dataset)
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
        elif dataset.has_reactions:
            st.button(
                "Add a heatmap",
                icon=":material/grid_on:",
                help="Shows the left tree alone, beside the modules that differ most.",
                on_click=link.put,
                kwargs={"right": _NOTHING, "heatmap": "modules"},
            )
        with st.popover("Support", icon=":material/verified:"):
            replicates = int(widgets.segments("support", "Jackknife replicates", _REPLICATES))
            st.caption(
                f"Each replicate builds the tree again without a random {DROPPED_SHARE:.0%} of the "
                "pathways. A branch's support is the share of replicates that have it."
            )
        own_tables.uploads(dataset)

    chosen, found = selection.ids_setting(dataset, "clade"), _found(dataset, words)
    if len(outgroup) == len(dataset):
        show.warnings(["The outgroup holds every organism, so the root stays where it was."])
    drawn = figures.figure(
        dataset,
        known[left],
        known.get(right),
        support=replicates,
        outgroup=outgroup if len(outgroup) < len(dataset) else (),
        lengths=None if lengths == "auto" else lengths == "on",
        only=selection.ids_setting(dataset, "only"),
        highlight=found,
        width=tree_view.width(),
        **looks,
    )
    figure = replace(drawn.value, selected=chosen)

    with buttons:
        downloads.menu(drawn.value)
        if figure.only:
            st.button("Show the whole tree", on_click=link.drop, args=["only"], type="tertiary")
        if outgroup:
            st.button("Remove the outgroup", on_click=link.drop, args=["root"], type="tertiary")
        if words.strip():
            st.caption(f"{len(found):,} found", width="content")

    def select(panel: int, node: int) -> None:
        link.put(clade=selection.join_ids(sorted(figure.panels[panel].tree.tips_below(node))))

    tree_view.show(figure.drawing(), "trees", select)
    show.notes([_agreement(figure), "Click a branch point to see the metabolism behind it."])
    show.result(drawn)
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


def _found(dataset: Dataset, words: str) -> frozenset[str]:
    if not words.strip():
        return frozenset()
    return frozenset(o.id for o in ways.search(dataset, words) + ways.in_taxon(dataset, words))


def _agreement(figure: figures.TreeFigure) -> str:
    if len(figure.panels) == 1:
        return ""
    first, second = (subject.tree for subject in figure.about.value)
    lines = "A line joins the two places of each organism."
    if len(first.node_of.keys() & second.tips) < 4:
        return "The trees have too few organisms in common to compare."
    if not figure.only:
        return f"The trees share {shared_splits(first, second):.0%} of their splits. {lines}"
    left = figure.panels[0]
    keys = [key for node in range(1, len(left.tree.parents)) if (key := left.branch(node))]
    shared = keys.count(AGREEMENT_KEYS[Verdict.SHARED])
    return f"The right tree has {shared} of the {len(keys)} splits shown on the left. {lines}"
