"""The Misfits tab: organisms that metabolism puts far from their relatives."""

import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api.arguments import Recipe
from pages.parts.frame import recipes, show


def tab(dataset: Dataset, available: list[Recipe]) -> None:
    recipe = recipes.one_of(available, "by")
    table = show.result(metaphylo.misfits, dataset, recipe)
    if table.empty:
        st.markdown("No organism lies nearer to an outsider than to its nearest relative.")
        return
    st.table(
        {
            "Organism": [f"**{show.plain(name)}**" for name in table["name"]],
            "Its relatives here": table["taxon"].map(show.plain).tolist(),
            "Unrelated organisms that are closer than its nearest relative": table[
                "strangers"
            ].tolist(),
            "The closest of those": table["nearest"].map(show.plain).tolist(),
            "What it shares with them": table["modules"].map(show.plain).tolist(),
        },
        border="horizontal",
    )
    st.caption(
        "The last column lists KEGG modules that the organism has or lacks, like those unrelated "
        "organisms and unlike its relatives. Reduced genomes mostly share what they lack."
    )
    show.download("Misfits", "misfits.tsv", lambda: table)
