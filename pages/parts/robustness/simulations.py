"""Simulated evolution: distance against time, and the recovery of a known tree."""

import streamlit as st

from metaphylo.analyses.robustness import evolution, simulation
from metaphylo.api import robustness
from metaphylo.figures.robustness import drift_chart, recovery_chart
from metaphylo.methods.recipe import Recipe
from metaphylo.methods.registry import METHODS
from metaphylo.model.dataset import Dataset
from pages.parts.frame import selection, show, widgets
from pages.parts.robustness.errors import replicates_setting

_MODELS = {
    evolution.GRAPH: "The RDL paper's model: nodes and edges come and go at equal rates in "
    "whatever a method reads. Methods that read edges see more change than the others.",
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
    drift = show.result(robustness.simulated_drift(dataset, recipes, **settings))

    left, right = st.columns(2)
    with left:
        st.subheader("Does distance grow in step with time?", anchor=False)
        fits = [f"{METHODS[m].title} {r:.2f}" for m, r in simulation.straightness(drift).items()]
        show.chart(
            drift_chart(drift),
            "Tree builders add distances along branches, so the straighter a line, the better. "
            "Each method has its own scale; bands hold the middle 80% of the replicates. "
            f"R² of a straight line: {', '.join(fits)}.",
        )
        show.download("Distances (TSV)", "simulated-drift.tsv", lambda: drift)
    with right:
        st.subheader("Is a known tree recovered?", anchor=False)
        recovery = robustness.simulated_recovery(dataset, recipes, **settings).value
        means = recovery.groupby("method", sort=False)["recovered"].mean()
        shares = [f"{METHODS[str(method)].title} {mean:.0%}" for method, mean in means.items()]
        show.chart(
            recovery_chart(recovery),
            f"{simulation.TIPS} descendants evolve along a random tree. On the left too little has "
            "changed to mark every branch; on the right later changes hide earlier ones. "
            f"Splits found over all depths: {', '.join(shares)}.",
        )
        show.download("Recovery (TSV)", "simulated-recovery.tsv", lambda: recovery)
