"""What changed again and again, beside what never did."""

from typing import Any

import pandas as pd
import streamlit as st

from metaphylo.api.ancestors import CONFIDENT
from metaphylo.api.labels import part_of
from pages.parts.ancestors import search
from pages.parts.ancestors.traced import Traced
from pages.parts.frame import frame, kegg_links, show


def section(traced: Traced, of: str) -> None:
    repeated, unchanged = (
        traced.table(name, of).reset_index() for name in ("repeated", "unchanged")
    )
    left, right = st.columns([3, 2], gap="medium")
    with left:
        st.subheader(f"Again and again: {len(repeated):,}", anchor=False)
        columns = {"gains": "Gains", "losses": "Losses", "organisms": "Organisms"}
        _table(repeated, "repeated", columns)
        st.caption(
            f"Gained, or lost, on two or more branches, each with a probability of "
            f"{CONFIDENT:.0%} or more. Repeated gains suggest horizontal transfer or "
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
    shown = rows.assign(id=rows["id"].map(kegg_links.url), part_of=rows["id"].map(part_of))
    if shown["part_of"].any() and not rows["id"].str.startswith("M").all():
        columns["part_of"] = "Part of"
    show.table(
        shown[list(columns)],
        column_config=columns,
        max_height=353,
        key=key,
        on_select=ticked,
        selection_mode="single-row",
    )
