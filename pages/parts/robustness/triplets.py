"""How often each method's distances break the triangle inequality."""

import pandas as pd
import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api.arguments import METHODS, Recipe
from metaphylo.api.curves import percent
from metaphylo.api.labels import short_names
from metaphylo.api.reporting import reported
from pages.parts.frame import show


def section(dataset: Dataset, recipes: list[Recipe]) -> None:
    st.markdown(
        "With a true distance, the way from one organism to another is never shorter by way of a "
        "third. The RDL paper found 363 exceptions among 2,257,280 triplets, mostly with very "
        "incomplete networks."
    )
    table, said = reported(metaphylo.triangle_inequality, dataset, recipes)
    found = {recipe.method.title: each for recipe, each in said.details.items()}
    with st.container(horizontal=True, key="scoreboard"):
        for title, each in found.items():
            share = percent(float(f"{each.broken / each.triplets:.3g}"))
            count = f"{each.broken:,} of {each.triplets:,}"
            label = f"**{title}**: triplets with a shortcut"
            st.metric(label, share, count, delta_color="off", delta_arrow="off", border=True)
    show.report(said)

    worst = metaphylo.triangle_inequality(dataset, recipes, worst=True)
    if len(worst):
        st.header("The worst triplets", anchor=False)
        number = st.column_config.NumberColumn(format="%.4f")
        names = short_names(dataset.organisms)
        shown = {
            "Method": worst["method"].map(lambda name: METHODS[name].title),
            "From": worst["first"].map(names),
            "To": worst["second"].map(names),
            "Direct": worst["direct"],
            "By way of": worst["via"].map(names),
            "Detour": worst["detour"],
        }
        show.table(
            pd.DataFrame(shown),
            column_config={"Direct": number, "Detour": number},
            height="content",
        )
        st.caption(
            "For each method, the pairs whose shortest detour saves most, the worst first. Such "
            "a pair is further apart than the other distances allow."
        )
        show.download("These triplets (TSV)", "worst-triplets.tsv", lambda: worst)
    else:
        st.caption("Among these organisms, no method's distances break the triangle inequality.")
    show.download("Counts by method (TSV)", "triangle-inequality.tsv", lambda: table)
