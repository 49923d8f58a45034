"""What changed again and again, beside what never did."""

from typing import Any

import pandas as pd
import streamlit as st

from metaphylo import memory
from metaphylo.analyses.ancestors import tables
from metaphylo.analyses.ancestors.history import History
from pages.parts.ancestors import search, summary
from pages.parts.frame import frame, kegg_links, show


def section(history: History) -> None:
    repeated, unchanged = memory.results.remember(
        ("recurring", history.backbone.key, history.of),
        lambda: (tables.repeated(history).reset_index(), tables.unchanged(history).reset_index()),
    )
    left, right = st.columns([3, 2], gap="medium")
    with left:
        st.subheader(f"Again and again: {len(repeated):,}", anchor=False)
        columns = {"gains": "Gains", "losses": "Losses", "organisms": "Organisms"}
        _table(repeated, "repeated", columns)
        st.caption(
            f"Gained, or lost, on two or more branches, each with a probability of "
            f"{tables.CONFIDENT:.0%} or more. Repeated gains suggest horizontal transfer or "
            "convergence, though patchy annotation looks the same. Tick a row to paint its history "
            "on the tree above."
        )
    with right:
        st.subheader(f"Never changed: {len(unchanged):,}", anchor=False)
        _table(unchanged, "unchanged", {})
        st.caption("Present from the root down to every organism, allowing for gaps in drafts.")
        frame.link_to(
            "Conserved regions", "See the conserved regions of the networks", ":material/hub:"
        )


def _table(rows: pd.DataFrame, key: str, own: dict[str, Any]) -> None:
    def ticked() -> None:
        for row in st.session_state[key]["selection"]["rows"]:
            search.paint(rows["id"].iloc[row])

    if rows.empty:
        return
    columns = {"name": st.column_config.TextColumn("Name", width=220), **own}
    columns["id"] = kegg_links.column()
    shown = rows.assign(
        id=rows["id"].map(kegg_links.url), part_of=rows["id"].map(summary.module_names)
    )
    if shown["part_of"].any():
        columns["part_of"] = "Part of"
    show.table(
        shown[list(columns)],
        column_config=columns,
        max_height=353,
        key=key,
        on_select=ticked,
        selection_mode="single-row",
    )
