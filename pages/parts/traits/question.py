"""Which organisms and which trait: the visitor's, or else the example."""

from functools import cache
from typing import Any

import streamlit as st

from metaphylo import memory
from metaphylo.analyses.traits import example
from metaphylo.analyses.traits.trait import testable
from metaphylo.api import datasets
from metaphylo.model.dataset import Dataset
from pages.parts.ancestors import tree_choice
from pages.parts.frame import own_tables, selection, widgets

_KINDS = {"reactions": "Reactions", "modules": "Modules", "kos": "KOs", "enzymes": "EC numbers"}


def organisms() -> Dataset:
    chosen = selection.chosen()
    dataset = selection.for_analysis() if chosen.metadata else _example()
    if not chosen.metadata:
        st.markdown(
            f"**An example: {len(dataset)} bacteria and archaea with model-labelled "
            f"traits.** To test traits of your {len(chosen):,} selected organisms, upload a table "
            "with a row for each organism and a column for each trait."
        )
    own_tables.uploads(chosen)
    return dataset


def menus(dataset: Dataset) -> dict[str, Any]:
    """Gives the keyword arguments of the test."""
    kinds = dict(_KINDS)
    if not dataset.kos.listed.any():
        del kinds["kos"]
        if not dataset.enzymes.listed.any():
            del kinds["enzymes"]
    traits = memory.results.remember(("trait menu", dataset.digest), lambda: _traits(dataset))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        trait = widgets.choice("trait", "Trait", traits, width=340)
        of = widgets.segments("trait_of", "Test it against", kinds)
        # The visitor's outgroup is not among the example's organisms.
        tree = {} if dataset is _example() else tree_choice.menu(dataset)
    return {"trait": trait, "of": of, **tree}


def _traits(dataset: Dataset) -> dict[str, str]:
    """Columns that cannot be tested come last; choosing one says why."""
    ways = testable(dataset.metadata, dataset.ids)
    titles = {
        asked: column
        if asked == column
        else f"{column}: {asked[len(column) + 1 :]} against the rest"
        for column, own in ways.items()
        for asked in own
    }
    return titles | {
        column: f"{column} (cannot be tested)" for column, own in ways.items() if not own
    }


@cache
def _example() -> Dataset:
    return datasets.load(preset=example.PRESET).value
