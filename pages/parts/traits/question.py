"""Which organisms and which trait: the visitor's, or else the example."""

from functools import cache
from typing import Any
from urllib.parse import quote

import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api.tables import kinds_in
from metaphylo.api.traits import PRESET, trait_titles
from pages.parts.ancestors import tree_choice
from pages.parts.frame import evidence, options, own_tables, selection, widgets


def asked() -> tuple[Dataset, dict[str, Any]]:
    """The organisms, and the arguments that both tabs take."""
    chosen = selection.chosen()
    dataset = selection.for_analysis() if chosen.metadata else _example()
    if not chosen.metadata:
        st.markdown(
            f"**An example: {len(dataset)} bacteria and archaea with model-labelled "
            f"traits.** To test traits of your {len(chosen):,} selected organisms, upload a table "
            "with a row for each organism and a column for each trait."
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        trait = widgets.choice("trait", "Trait", trait_titles(dataset), width=420)
        # The visitor's outgroup is not among the example's organisms.
        tree = tree_choice.menu(dataset) if chosen.metadata else {}
        own_tables.uploads(chosen)
    return dataset, {"trait": trait, **tree, "module_share": evidence.share()}


def kind(dataset: Dataset, label: str, setting: str, default: str | None = None) -> dict[str, Any]:
    """The argument ``of``. With one kind only, there is nothing to choose."""
    if len(kinds := kinds_in(dataset)) < 2:
        return {}
    return options.control(metaphylo.traits, "of", label, setting, kinds, default=default)


def covariates(dataset: Dataset, trait: str) -> dict[str, Any]:
    others = [name for name in dataset.metadata if not f"{trait}=".startswith(f"{name}=")]
    # A link parts its values by commas, which a column's name may hold.
    by_key = {quote(name, " "): name for name in others}
    with st.popover("Allow for", icon=":material/tune:"):
        keys = widgets.several("covariates", "Other columns of your table", by_key)
        titles = {"auto": "Where it follows the trait closely", "on": "Always", "off": "Never"}
        size = widgets.choice("genome_size", "Genome size", titles)
    return {
        "covariates": tuple(by_key[key] for key in keys),
        "genome_size": None if size == "auto" else size == "on",
    }


@cache
def _example() -> Dataset:
    return metaphylo.load(preset=PRESET)
