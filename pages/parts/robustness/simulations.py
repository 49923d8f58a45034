"""Simulated evolution: distance against time, and the recovery of a known tree."""

import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api.arguments import Recipe
from metaphylo.api.charts import drift_chart, recovery_chart
from metaphylo.api.reporting import reported
from metaphylo.api.simulations import MODELS, TIPS, typical_organism
from pages.parts.frame import options, selection, show, widgets
from pages.parts.robustness.errors import replicates_setting

_MODELS = {
    "graph": "The RDL paper's model: a network's nodes and links are replaced at random. "
    "MMAL and RDL read links, so they see more change than the other methods.",
    "reactions": "Reactions of the ancestor's pathways are gained and lost at equal rates, "
    "with their compounds and links. All methods get the same organisms.",
}


def section(dataset: Dataset, recipes: list[Recipe]) -> None:
    models = MODELS if dataset.has_reactions else {"graph": MODELS["graph"]}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        settings = options.control(
            metaphylo.simulated_drift, "model", "What changes", titles=models
        )
        organisms, usual = selection.titles(dataset), typical_organism(dataset)
        settings["ancestor"] = widgets.choice("ancestor", "Ancestor", organisms, usual, width=360)
        settings["replicates"], model = replicates_setting(), settings["model"]
    show.notes([_MODELS[model]])
    drift, said = reported(metaphylo.simulated_drift, dataset, recipes, **settings)
    show.warnings_of(said)
    left, right = st.columns(2)
    with left:
        st.subheader("Does distance grow in step with time?", anchor=False)
        st.markdown(said.answer)
        show.chart(
            drift_chart(drift),
            "Tree builders add distances along branches, so the straighter a line, the better. "
            "Each method has its own scale. Bands hold the middle 80% of the replicates.",
        )
        show.download("Distances (TSV)", f"simulated-drift-{model}.tsv", lambda: drift)
    with right:
        st.subheader("Is a known tree recovered?", anchor=False)
        recovery, said = reported(metaphylo.simulated_recovery, dataset, recipes, **settings)
        st.markdown(said.answer)
        show.chart(
            recovery_chart(recovery),
            f"{TIPS} descendants evolve along a random tree. On the left, too little "
            "has changed to mark every branch. On the right, later changes hide earlier ones.",
        )
        show.download("Recovery (TSV)", f"simulated-recovery-{model}.tsv", lambda: recovery)
