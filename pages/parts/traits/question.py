"""Which organisms and which trait: the visitor's, or else the example."""

from functools import cache
from typing import Any

import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api.tables import kinds_in
from metaphylo.api.traits import PRESET, trait_titles
from pages.parts.ancestors import tree_choice
from pages.parts.frame import options, own_tables, selection, widgets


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
    with st.container(horizontal=True, vertical_alignment="bottom"):
        trait = widgets.choice("trait", "Trait", trait_titles(dataset), width=340)
        of = options.control(
            metaphylo.traits, "of", "Test it against", "trait_of", kinds_in(dataset)
        )
        # The visitor's outgroup is not among the example's organisms.
        tree = {} if dataset is _example() else tree_choice.menu(dataset)
    return {"trait": trait, **of, **tree}


@cache
def _example() -> Dataset:
    return metaphylo.load(preset=PRESET)
