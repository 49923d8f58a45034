"""The Data page's ways to choose organisms."""

from collections.abc import Sequence

import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api import choosing
from metaphylo.api.reporting import reported
from pages.parts.data import kegg_source, name_list
from pages.parts.frame import selection, show, widgets

MOST_HITS = 200


def preset(whole: Dataset, chosen: Dataset) -> None:
    titles = {name: f"{each.title}: {name}" for name, each in choosing.PRESETS.items()}
    name = widgets.choice("preset", "Preset", titles, help="Most are the two papers' sets.")
    selected, said = reported(metaphylo.select, whole, preset=name)
    show.report(said)
    _offer(selected.ids, chosen, "preset")
    if said.warnings:
        kegg_source.complete_preset(whole, choosing.PRESETS[name])


def search(whole: Dataset, chosen: Dataset) -> None:
    text = st.text_input("Name or code", placeholder="Bacillus subtilis, E. coli, mja …")
    if not text.strip():
        return
    found, said = reported(choosing.search, whole, text)
    kegg_source.offer_missing([text.strip()], whole, chosen)
    if found.empty:
        show.info(" ".join(said.notes))
        return
    show.report(said)
    shown = found.head(MOST_HITS).set_axis(["Name", "Code", "Lineage"], axis="columns")
    event = show.table(shown, key=f"hits {text}", on_select="rerun", max_height=250)
    more = f" The first {MOST_HITS} are shown." if len(found) > MOST_HITS else ""
    st.caption(f"{len(found):,} found.{more} Tick the ones that you want.")
    rows = event.selection.rows or ([0] if len(found) == 1 else [])
    _offer(list(shown["Code"].iloc[rows]), chosen, "search")


def taxon(whole: Dataset, chosen: Dataset) -> None:
    sizes = choosing.taxa(whole)
    left, right = st.columns([2, 1])
    name = left.selectbox(
        "Taxon",
        list(sizes),
        index=None,
        format_func=lambda name: f"{name} ({sizes[name]:,})",
        placeholder="Type a domain, phylum, family, genus …",
        filter_mode="contains",
    )
    if name:
        # No upper limit: the box would keep a larger number to itself, and the old one be used.
        count = right.number_input(
            f"How many of the {sizes[name]:,}",
            1,
            value=min(sizes[name], 30),
            help="Fewer than all are spread evenly over the taxon's branches.",
        )
        _offer(metaphylo.select(whole, taxon=name, count=count).ids, chosen, "taxon")


def pasted(whole: Dataset, chosen: Dataset) -> None:
    with st.form("paste", border=False):
        text = st.text_area(
            "Codes or names",
            placeholder="eco, Bacillus subtilis, M. tuberculosis, or one a line",
            max_chars=1_000_000,
        )
        with st.container(horizontal=True):
            replace = st.form_submit_button("Use these", type="primary")
            add = st.form_submit_button("Add to the selection")
    if (replace or add) and text.strip():
        st.session_state["pasted"] = read = reported(choosing.read_list, whole, text, chosen.ids)
        if ids := name_list.ids(read[0]):
            _select(ids, chosen, add)
    found, said = st.session_state.get("pasted", ([], None))
    # The list may have been read in another dataset.
    if not found or not all(id_ in whole.position for e in found for id_ in e.choices):
        return

    def swap(old: str, new: str) -> None:
        unwanted = {old} - set(name_list.ids(found))
        selection.choose({*chosen.ids, new} - unwanted)

    name_list.outcome(found, said, "pasted", swap)
    kegg_source.offer_missing([each.written for each in found if not each.id], whole, chosen)


def _offer(ids: Sequence[str], chosen: Dataset, key: str) -> None:
    """No callbacks: their ids would be those from before a number typed just now."""
    with st.container(horizontal=True):
        use = st.button(
            f"Use these {len(ids):,}" if len(ids) > 1 else "Use only this",
            key=f"use {key}",
            type="secondary" if key == "search" else "primary",
            disabled=not ids,
        )
        add = st.button(
            "Add to the selection",
            key=f"add {key}",
            type="primary" if key == "search" else "secondary",
            disabled=not ids,
        )
    if ids and (use or add):
        _select(ids, chosen, add)


def _select(ids: Sequence[str], chosen: Dataset, add: bool) -> None:
    selection.choose([*ids, *(chosen.ids if add else ())])
    st.rerun()
