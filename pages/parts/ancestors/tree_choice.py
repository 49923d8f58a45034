"""The menu for the tree that a question is asked on, and its root."""

from typing import Any

import streamlit as st

from metaphylo import Dataset
from metaphylo.api.arguments import METHODS
from metaphylo.api.backbone import AUTO, TAXONOMY
from pages.parts.frame import selection, widgets


def menu(dataset: Dataset) -> dict[str, Any]:
    """Gives a job's arguments ``tree`` and ``outgroup``."""
    trees = {AUTO: "Your tree" if dataset.reference else "Your tree if given, else the taxonomy"}
    trees[TAXONOMY] = "The taxonomy"
    trees |= {name: f"Built from metabolism by {each.title}" for name, each in METHODS.items()}
    with st.popover("Tree and root", icon=":material/account_tree:"):
        tree = widgets.choice("tree", "Tree", trees)
        outgroup = selection.some_of(
            dataset, "outgroup", "Outgroup", placeholder="None: keep the tree's root"
        )
    return {"tree": tree, "outgroup": outgroup}
