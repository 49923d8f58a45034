"""The Misfits tab: organisms that metabolism puts far from their relatives."""

import pandas as pd
import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api.arguments import Recipe
from metaphylo.api.labels import title_of
from pages.parts.frame import evidence, recipes, show


def tab(dataset: Dataset, available: list[Recipe]) -> None:
    recipe = recipes.one_of(available, "by")
    table = show.result(metaphylo.misfits, dataset, recipe, module_share=evidence.share())
    if table.empty:
        st.markdown("No organism lies nearer to an outsider than to its nearest relative.")
        return
    shared = table["functions"].where(table["functions"] != "", table["modules"])
    st.table(
        {
            "Organism": [f"**{show.plain(name)}**" for name in table["name"]],
            "Its relatives here": table["taxon"].map(show.plain).tolist(),
            "Unrelated organisms that are closer than its nearest relative": table[
                "strangers"
            ].tolist(),
            "The closest of those": table["nearest"].map(show.plain).tolist(),
            "What it shares with them": shared.map(show.plain).tolist(),
        },
        border="horizontal",
    )
    st.caption(
        "The last column lists what the organism has or lacks, like those unrelated "
        "organisms and unlike its relatives. Reduced genomes mostly share what they lack."
    )
    if (shared != "").any():
        _steps(dataset, table[shared != ""])
    show.download("Misfits", "misfits.tsv", lambda: table)


def _steps(dataset: Dataset, table: pd.DataFrame) -> None:
    with st.expander("Steps and genes"):
        choices = {
            (organism, id_): f"{row['name']}: {title_of(dataset, id_)}"
            for organism, row in table.iterrows()
            for id_ in row["ids"].split()
        }
        chosen = st.selectbox("Of", list(choices), format_func=choices.__getitem__)
        evidence.show(dataset, chosen[1], [str(chosen[0])])
