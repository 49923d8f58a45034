"""The Trees tab: one tree, or two face to face, and the ways to look at them."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from metaphylo.analyses.phylogeny.reference import reference_of, reference_title, users_tree
from metaphylo.analyses.phylogeny.support import DROPPED_SHARE
from metaphylo.analyses.selection import choosing as ways
from metaphylo.figures.colouring import Colouring, by_column, by_rank, telling_rank
from metaphylo.figures.exports import Exports
from metaphylo.figures.trees import Scene, composition
from metaphylo.figures.trees.composition import Subject
from metaphylo.figures.trees.scene import AUTO, NONE
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from metaphylo.model.taxonomy import RANKS
from metaphylo.sources.side_tables.metadata import read_metadata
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
    own, columns = _own_files(dataset, buttons.popover("Your files", icon=":material/upload:"))

    titles = {recipe.method.name: recipe.method.title for recipe in recipes}
    if reference_of(dataset):
        titles["reference"] = reference_title(dataset)
    if own:
        titles["newick"] = own.title
    with menus:
        names = [widgets.choice("left", "Tree", titles)]
        second = {**titles, "none": "Nothing"}
        names.append(widgets.choice("right", "Against", second, list(second)[1]))
        colouring = _colouring(dataset, columns)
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

    def subject(name: str) -> Subject:
        if recipe := next((each for each in recipes if each.method.name == name), None):
            return Subject.inferred(dataset, recipe, replicates)
        return own if own and name == "newick" else Subject.reference(dataset)

    subjects = [subject(name) for name in names if name != "none"]
    with show.messages():
        subjects = [each.rooted(outgroup) for each in subjects]
    if lengths != "auto":
        subjects = [replace(each, lengths=lengths == "on") for each in subjects]
    only, chosen = selection.ids_setting(dataset, "only"), selection.ids_setting(dataset, "clade")
    if any(len(each.tree.node_of.keys() & only) < 2 for each in subjects):
        only = []
    found = _found(dataset, words)
    scene = Scene(
        {o.id: o for o in dataset.organisms}, colouring, collapse, found, tree_view.width()
    )
    panels = composition.panels(dataset, subjects, only, chosen)

    with buttons:
        downloads.menu(Exports(dataset, subjects, scene, shape, False, only))
        if only:
            st.button("Show the whole tree", on_click=link.drop, args=["only"], type="tertiary")
        if outgroup:
            st.button("Root at the midpoint", on_click=link.drop, args=["root"], type="tertiary")
        if words.strip():
            st.caption(f"{len(found):,} found", width="content")

    def select(panel: int, node: int) -> None:
        link.put(clade=selection.join_ids(sorted(panels[panel].tree.tips_below(node))))

    tree_view.show(composition.drawing(panels, scene, shape), "trees", select)
    show.notes([_how_to_read(subjects), *dict.fromkeys(r for s in subjects for r in s.remarks)])
    if chosen:
        clade.section(dataset, chosen)


def _own_files(dataset: Dataset, place: Any) -> tuple[Subject | None, dict[str, dict[str, str]]]:
    """The visitor's tree and columns. They are matched on each run: the selection may change."""
    read_tree = partial(users_tree, dataset)
    read_table = partial(read_metadata, organisms=dataset.organisms)
    with place:
        tree = widgets.upload("newick", "Newick tree", lambda file: file, read_tree)
        table = widgets.upload("metadata", "Table of metadata", lambda file: file, read_table)
        st.caption("Tips and rows are matched by organism id or name.")
    own, columns = None, {}
    with show.messages():
        own = Subject(read_tree(tree), "Your tree") if tree else None
    with show.messages():
        columns = read_table(table) if table else {}
    return own, columns


def _colouring(dataset: Dataset, columns: dict[str, dict[str, str]]) -> Colouring:
    options = {AUTO: "A rank that suits", **_RANK_TITLES}
    options |= {f"column:{title}": title for title in columns}
    key = widgets.choice("colour", "Colour by", options)
    if key in (AUTO, *RANKS):
        return by_rank(dataset.organisms, telling_rank(dataset.organisms) if key == AUTO else key)
    return by_column(options[key], columns[options[key]])


def _found(dataset: Dataset, words: str) -> frozenset[str]:
    if not words.strip():
        return frozenset()
    return frozenset(o.id for o in ways.search(dataset, words) + ways.in_taxon(dataset, words))


def _how_to_read(subjects: list[Subject]) -> str:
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
