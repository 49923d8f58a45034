"""What changed again and again, beside what never did."""

import streamlit as st

from metaphylo.api.ancestors import CONFIDENT
from pages.parts.ancestors import listing
from pages.parts.ancestors.traced import Traced
from pages.parts.frame import frame


def section(traced: Traced, of: str) -> None:
    repeated, unchanged = (
        traced.table(name, of).reset_index() for name in ("repeated", "unchanged")
    )
    left, right = st.columns([3, 2], gap="medium")
    with left:
        st.subheader(f"Gained or lost repeatedly: {len(repeated):,}", anchor=False)
        columns = {
            "name": listing.name(),
            "gains": "Gains",
            "losses": "Losses",
            "organisms": "Organisms",
        }
        if repeated["patchy"].any():
            about = "Often missing where close relatives have it, so its gaps say little."
            columns["patchy"] = st.column_config.CheckboxColumn("Patchy", help=about)
        listing.characters(repeated, of, columns, "repeated")
        st.caption(
            f"Gained, or lost, on two or more branches, each with a probability of "
            f"{CONFIDENT:.0%} or more. Repeated gains suggest horizontal transfer or "
            "convergence. Tick a row to see its history on the tree above."
        )
    with right:
        st.subheader(f"Never changed: {len(unchanged):,}", anchor=False)
        listing.characters(unchanged, of, {"name": listing.name()}, "unchanged")
        top = "the clade's ancestor" if traced.clade else "the root"
        st.caption(f"Present from {top} down to every organism, allowing for gaps in drafts.")
        if traced.dataset.has_reactions:
            frame.link_to(
                "Conserved regions", "See the conserved regions of the networks", ":material/hub:"
            )
