"""How often each method's distances break the triangle inequality."""

import pandas as pd
import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api.arguments import Recipe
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

    names = short_names(dataset.organisms)
    rows = [
        (title, names[b.first], names[b.second], b.direct, names[b.via], b.detour)
        for title, each in found.items()
        for b in each.worst
    ]
    if rows:
        st.header("The worst triplets", anchor=False)
        number = st.column_config.NumberColumn(format="%.4f")
        show.table(
            pd.DataFrame(rows, columns=["Method", "From", "To", "Direct", "By way of", "Detour"]),
            column_config={"Direct": number, "Detour": number},
            height="content",
        )
        st.caption(
            "For each method, the pairs whose shortest detour saves most, the worst first. Such "
            "a pair is further apart than the other distances allow."
        )
    else:
        st.caption("Among these organisms, no method's distances break the triangle inequality.")
    show.download("Triplets (TSV)", "triangle-inequality.tsv", lambda: table)
