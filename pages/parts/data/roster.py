"""The selected organisms on the Data page: how large and how complete each network is."""

import math

import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api import choosing
from metaphylo.api.labels import some
from metaphylo.api.tables import kinds_in
from pages.parts.frame import selection, show, widgets

USUAL_COMPLETENESS = 70


def organisms(chosen: Dataset) -> None:
    summary = show.result(metaphylo.info, chosen).reset_index()
    sparse = summary[summary["compounds"] < choosing.SPARSE_COMPOUNDS]
    has_networks = chosen.has_reactions or chosen.is_plain
    if has_networks and len(sparse):
        show.warnings(
            [
                f"Too sparse to trust, with under {choosing.SPARSE_COMPOUNDS} compounds: "
                f"{some(sparse['name'])}. Their place in a tree means little."
            ]
        )
        _remove(f"Remove the {len(sparse):,} too sparse", chosen, set(sparse["organism"]))
    shares = [organism.completeness for organism in chosen.organisms]
    estimated = ["completeness"] if any(share is not None for share in shares) else []
    if estimated:
        _filter_by_completeness(chosen)
        percents = [math.nan if share is None else round(100 * share, 4) for share in shares]
        summary = summary.assign(completeness=percents)
    rows = summary.sort_values(["lineage", "name"])
    if "predicted_lineage" in rows:
        only_predicted = (rows["lineage"] == "") & (rows["predicted_lineage"] != "")
        rows.loc[only_predicted, "lineage"] = "predicted: " + rows["predicted_lineage"]
    size = st.column_config.ProgressColumn
    sizes = {"reactions": "Reactions", "compounds": "Compounds"} if has_networks else {}
    sizes |= {
        kind: title for kind, title in kinds_in(chosen).items() if kind in chosen.vocabularies
    }
    event = show.table(
        rows,
        key=f"roster {chosen.digest}",
        on_select="rerun",
        column_order=[
            "name",
            "organism",
            *sizes,
            *estimated,
            "source",
            "lineage",
        ],
        column_config={
            "name": "Organism",
            "organism": "Code",
            **{
                name: size(title, format="%d", max_value=int(rows[name].max()) or 1)
                for name, title in sizes.items()
            },
            "completeness": size("Completeness", format="%.0f%%", min_value=0, max_value=100),
            "source": "Source",
            "lineage": "Lineage",
        },
    )
    with st.container(horizontal=True):
        _remove("Remove the ticked", chosen, set(rows["organism"].iloc[event.selection.rows]))
        _remove("Clear the selection", chosen, set(chosen.ids))
        show.download("Table", "organisms.tsv", lambda: summary)


def _filter_by_completeness(chosen: Dataset) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        least = widgets.number(
            "least_complete",
            "Least completeness",
            0,
            100,
            USUAL_COMPLETENESS,
            format="%d%%",
            width=280,
            help="A draft genome lacks reactions that its organism has, which pulls it towards "
            "small genomes in a tree. Organisms without an estimate stay.",
        )
        below = choosing.below(chosen.organisms, least)
        # No callback: it would remove those from before the slider's last move.
        label = f"Remove the {len(below):,} below {least}%" if below else f"None is below {least}%"
        if st.button(label, key="remove incomplete", disabled=not below):
            selection.choose(set(chosen.ids) - set(below))
            st.rerun()


def _remove(label: str, chosen: Dataset, unwanted: set[str]) -> None:
    st.button(
        label, disabled=not unwanted, on_click=selection.choose, args=[set(chosen.ids) - unwanted]
    )
