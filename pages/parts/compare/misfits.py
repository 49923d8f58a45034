"""The Misfits tab: organisms that metabolism puts far from their relatives."""

from typing import Any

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
    st.markdown("\n\n".join(map(_paragraph, table.itertuples(), shared)))
    if (shared != "").any():
        st.caption(
            "The differences named are those that it shares with the unrelated organisms. Reduced "
            "genomes mostly share what they lack."
        )
        _steps(dataset, table[shared != ""])
    show.download("Misfits", "misfits.tsv", lambda: table)


def _paragraph(row: Any, shared: str) -> str:
    taxon = f" ({show.plain(row.taxon)})" * bool(row.taxon)
    closer = counted(row.strangers, "unrelated organism is", "unrelated organisms are")
    unlike = f" Unlike its relatives, it {show.plain(shared)}." * bool(shared)
    return (
        f"**{show.plain(row.name)}**{taxon}  \n{closer} closer to it than its nearest relative. "
        f"Closest: {show.plain(row.nearest)}.{unlike}"
    )


def _steps(dataset: Dataset, table: pd.DataFrame) -> None:
    with st.expander("Steps and genes"):
        choices = {
            (organism, id_): f"{row['name']}: {title_of(dataset, id_)}"
            for organism, row in table.iterrows()
            for id_ in row["ids"].split()
        }
        chosen = st.selectbox("Of", list(choices), format_func=choices.__getitem__)
        evidence.show(dataset, chosen[1], [str(chosen[0])])
