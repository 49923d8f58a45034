"""Simulated evolution: distance against time, and the recovery of a known tree."""

from dataclasses import replace

import streamlit as st

from metaphylo.analyses.robustness import evolution, simulation
from metaphylo.api import robustness
from metaphylo.figures.robustness import drift_chart, recovery_chart
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from pages.parts.frame import selection, show, widgets
from pages.parts.robustness.errors import replicates_setting

_MODELS = {
    evolution.GRAPH: "The RDL paper's model: a network's nodes and links are replaced at random. "
    "MMAL and RDL read links, so they see more change than the other methods.",
    evolution.REACTIONS: "Reactions of the ancestor's pathways are gained and lost at equal rates, "
    "with their compounds and links. All methods get the same organisms.",
}


def section(dataset: Dataset, recipes: list[Recipe]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model = widgets.segments("model", "What changes", evolution.MODELS)
        organisms, usual = selection.titles(dataset), simulation.typical_organism(dataset)
        ancestor = widgets.choice("ancestor", "Ancestor", organisms, usual, width=360)
        replicates = replicates_setting()
    settings = {"model": model, "ancestor": ancestor, "replicates": replicates}
    show.notes([_MODELS[model]])
    drift = robustness.simulated_drift(dataset, recipes, **settings)
    show.result(replace(drift, notes=()))
    left, right = st.columns(2)
    with left:
        st.subheader("Does distance grow in step with time?", anchor=False)
        st.markdown(" ".join(simulation.drift_verdicts(drift.value)))
        show.chart(
            drift_chart(drift.value),
            "Tree builders add distances along branches, so the straighter a line, the better. "
            "Each method has its own scale. Bands hold the middle 80% of the replicates.",
        )
        show.download("Distances (TSV)", f"simulated-drift-{model}.tsv", lambda: drift.value)
    with right:
        st.subheader("Is a known tree recovered?", anchor=False)
        recovery = robustness.simulated_recovery(dataset, recipes, **settings).value
        st.markdown(" ".join(simulation.recovery_verdicts(recovery)))
        show.chart(
            recovery_chart(recovery),
            f"{simulation.TIPS} descendants evolve along a random tree. On the left, too little "
            "has changed to mark every branch. On the right, later changes hide earlier ones.",
        )
        show.download("Recovery (TSV)", f"simulated-recovery-{model}.tsv", lambda: recovery)
