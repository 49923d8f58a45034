"""Each method's similarity to the reference, as a row of figures."""

import streamlit as st

from metaphylo.analyses.comparison.scoring import Comparison
from metaphylo.analyses.phylogeny.reference import own_reference
from metaphylo.methods.registry import METHODS
from metaphylo.model.dataset import Dataset
from pages.parts.frame import show


def headline(dataset: Dataset, result: Comparison) -> None:
    show.warnings([result.bias])
    whose = "reference" if own_reference(dataset) else "NCBI"
    with st.container(horizontal=True, key="scoreboard"):
        for row in result.table.dropna().to_dict("records"):
            method = METHODS[row["method"]]
            st.metric(
                f"**{method.title}**: {whose} clades found",
                f"{row['clade_recovery']:.0%}",
                help=f"{method.summary} Shuffled tips would give {row['shuffled']:.0%}.",
                border=True,
            )
    show.notes(result.notes)
