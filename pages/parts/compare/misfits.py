"""The Misfits tab: organisms that metabolism puts far from their relatives."""

import pandas as pd
import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api.arguments import Recipe
from metaphylo.api.labels import title_of
from metaphylo.api.reporting import counted
from pages.parts.frame import evidence, recipes, show


def tab(dataset: Dataset, available: list[Recipe]) -> None:
    recipe = recipes.one_of(available, "by")
    table = show.result(metaphylo.misfits, dataset, recipe, module_share=evidence.share())
    if table.empty:
        st.markdown("No organism lies nearer to an outsider than to its nearest relative.")
        return
    shared = table["functions"].where(table["functions"] != "", table["modules"])
    for row, traits in zip(table.itertuples(), shared, strict=True):
        closer = counted(row.strangers, "unrelated organism is", "unrelated organisms are")
        like = f" Unlike its relatives, it {show.plain(traits)}." * bool(traits)
        st.markdown(
            f"**{show.plain(row.name)}** ({show.plain(row.taxon)})  \n{closer} closer to it than "
            f"its nearest relative. Closest: {show.plain(row.nearest)}.{like}"
        )
    st.caption(
        "The differences named are those that it shares with the unrelated organisms. Reduced "
        "genomes mostly share what they lack."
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
