"""The Trees tab: one tree, or two face to face, and the ways to look at them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from metaphylo.analyses.phylogeny.annotated_tree import AnnotatedTree
from metaphylo.analyses.phylogeny.reference import reference_of, reference_title
from metaphylo.analyses.phylogeny.support import DROPPED_SHARE
from metaphylo.analyses.selection import choosing as ways
from metaphylo.api import figures
from metaphylo.figures.trees import composition
from metaphylo.figures.trees.scene import AUTO, NONE
from metaphylo.io.files import File
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from metaphylo.model.taxonomy import RANKS
from metaphylo.sources.side_tables.metadata import read_metadata
from metaphylo.trees.formats import users_tree
from metaphylo.trees.scores import shared_splits
from pages.parts.compare import clade, downloads
from pages.parts.frame import link, selection, show, tree_view, widgets

_REPLICATES = {"0": "None", "20": "20", "100": "100", "500": "500"}
_LENGTHS = {"auto": "Where they help", "on": "On", "off": "Off"}
_COLLAPSE = {AUTO: "To what can be read", NONE: "Nothing"}
_RANK_TITLES = {rank: rank.capitalize() for rank in RANKS}


def tab(dataset: Dataset, recipes: list[Recipe]) -> None:
    menus = st.container(horizontal=True, vertical_alignment="bottom", key="tree-menus")
    buttons = st.container(horizontal=True, vertical_alignment="center")
    view = buttons.popover("View", icon=":material/visibility:")
    with buttons.popover("Support", icon=":material/verified:"):
        replicates = int(widgets.segments("support", "Jackknife replicates", _REPLICATES))
        st.caption(f"Each rebuilds the tree without a random {DROPPED_SHARE:.0%} of the pathways.")
    own = _own_files(dataset, buttons.popover("Your files", icon=":material/upload:"))

    titles = {recipe.method.name: recipe.method.title for recipe in recipes}
    if reference_of(dataset):
        titles["reference"] = reference_title(dataset)
    if own:
        titles["newick"] = own.title
    with menus:
        names = [widgets.choice("left", "Tree", titles)]
        second = {**titles, "none": "Nothing"}
        names.append(widgets.choice("right", "Against", second, list(second)[1]))
        colours = colouring(dataset)
        words = widgets.text("find", "Find", placeholder="Name, code or taxon")
    with view:
        shape = "rectangular"
        if names[1] == "none":
            shape = widgets.segments(
                "shape", "Shape", {s: s.capitalize() for s in composition.SHAPES}
            )
        lengths = widgets.segments("lengths", "Branch lengths", _LENGTHS)
        collapse = widgets.choice("collapse", "Collapse", _COLLAPSE | _RANK_TITLES)
        outgroup = selection.some_of(dataset, "root", "Outgroup", placeholder="None: the midpoint")

    known: dict[str, figures.Shown] = {recipe.method.name: recipe for recipe in recipes}
    known |= {"reference": figures.REFERENCE, "newick": own or ""}
    chosen, found = selection.ids_setting(dataset, "clade"), _found(dataset, words)
    if len(outgroup) == len(dataset):
        show.warnings(["The outgroup holds every organism, so the root stays at the midpoint."])
    drawn = figures.figure(
        dataset,
        known[names[0]],
        known.get(names[1]),
        support=replicates,
        outgroup=outgroup if len(outgroup) < len(dataset) else (),
        shape=shape,
        collapse=collapse,
        lengths=None if lengths == "auto" else lengths == "on",
        only=selection.ids_setting(dataset, "only"),
        highlight=found,
        width=tree_view.width(),
        **colours,
    )
    figure = replace(drawn.value, selected=chosen)

    with buttons:
        downloads.menu(drawn.value)
        if figure.only:
            st.button("Show the whole tree", on_click=link.drop, args=["only"], type="tertiary")
        if outgroup:
            st.button("Root at the midpoint", on_click=link.drop, args=["root"], type="tertiary")
        if words.strip():
            st.caption(f"{len(found):,} found", width="content")

    def select(panel: int, node: int) -> None:
        link.put(clade=selection.join_ids(sorted(figure.panels[panel].tree.tips_below(node))))

    tree_view.show(figure.drawing(), "trees", select)
    show.notes([_how_to_read(figure.about.value)])
    show.result(drawn)
    if chosen:
        clade.section(dataset, chosen)


def _own_files(dataset: Dataset, place: Any) -> AnnotatedTree | None:
    """The visitor's tree. It is matched on each run: the selection may change."""
    read_tree = partial(users_tree, dataset)
    read_table = partial(read_metadata, organisms=dataset.organisms)
    with place:
        tree = widgets.upload("newick", "Newick tree", lambda file: file, read_tree)
        widgets.upload("metadata", "Table of metadata", lambda file: file, read_table)
        st.caption("Tips and rows are matched by organism id or name.")
    with show.messages():
        return AnnotatedTree(read_tree(tree), "Your tree") if tree else None
    return None


def colouring(dataset: Dataset) -> dict[str, Any]:
    """A menu of ranks and of the visitor's columns. Gives the arguments of a figure."""
    table = link.attachment("metadata", partial(File.of, "Table of metadata"))
    options = {AUTO: "A rank that suits", **_RANK_TITLES}
    with show.messages():
        columns = read_metadata(table, dataset.organisms) if table else {}
        options |= {f"column:{title}": title for title in columns}
    key = widgets.choice("colour", "Colour by", options)
    return {"colour": options[key], "metadata": table} if ":" in key else {"colour": key}


def _found(dataset: Dataset, words: str) -> frozenset[str]:
    if not words.strip():
        return frozenset()
    return frozenset(o.id for o in ways.search(dataset, words) + ways.in_taxon(dataset, words))


def _how_to_read(subjects: Sequence[AnnotatedTree]) -> str:
    click = "Click a branch point to see the metabolism behind it."
    if len(subjects) == 1:
        return click
    first, second = (subject.tree for subject in subjects)
    if len(first.node_of.keys() & second.tips) < 4:
        return f"The trees have too few organisms in common to compare. {click}"
    return (
        f"The trees share {shared_splits(first, second):.0%} of their splits. A line joins the two "
        f"places of each organism. {click}"
    )
