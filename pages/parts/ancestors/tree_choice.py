"""The menu for the tree that a question is asked on, and its root."""

from typing import Any

import streamlit as st

from metaphylo import Dataset
from metaphylo.api.arguments import METHODS
from metaphylo.api.backbone import AUTO, TAXONOMY, tips_without_data
from pages.parts.frame import link, selection, widgets


def menu(dataset: Dataset) -> dict[str, Any]:
    """Gives a job's arguments ``tree`` and ``outgroup``."""
    trees = {AUTO: "Your tree" if dataset.reference else "Your tree if given, else the taxonomy"}
    trees[TAXONOMY] = "The taxonomy"
    trees |= {name: f"Built from metabolism by {each.title}" for name, each in METHODS.items()}
    with st.popover("Tree and root", icon=":material/account_tree:"):
        tree = widgets.choice("tree", "Tree", trees)
        outgroup = _outgroup(dataset, tips_without_data(dataset) if tree == AUTO else [])
    return {"tree": tree, "outgroup": outgroup}


def _outgroup(dataset: Dataset, outsiders: list[str]) -> list[str]:
    options = selection.titles(dataset) | {tip: f"{tip} (only in your tree)" for tip in outsiders}

    def parse(text: str) -> list[str]:
        return [i if i in options else dataset.organism(i).id for i in selection.split_ids(text)]

    ids = link.read("outgroup", "", parse)
    st.multiselect(
        "Outgroup",
        list(options),
        ids,
        options.__getitem__,
        placeholder="None: keep the tree's root",
        **widgets.tied("outgroup", ids, selection.join_ids, options),
    )
    return ids
