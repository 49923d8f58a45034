"""The Data page's ways to choose organisms."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from metaphylo.analyses.selection import choosing as ways
from metaphylo.analyses.selection.presets import PRESETS
from metaphylo.api import datasets
from metaphylo.api.results import Result
from metaphylo.model.dataset import Dataset
from metaphylo.model.matching import Matcher
from metaphylo.model.taxonomy import lineage_text
from pages.parts.data import kegg_source
from pages.parts.frame import selection, show, widgets

MOST_HITS = 200


def preset(whole: Dataset, chosen: Dataset) -> None:
    titles = {name: f"{each.title}: {name}" for name, each in PRESETS.items()}
    name = widgets.choice("preset", "Preset", titles, help="Most are the two papers' sets.")
    selected = datasets.select(whole, preset=name)
    _offer(show.result(selected).ids, chosen, "preset")
    if selected.warnings:
        kegg_source.complete_preset(whole, PRESETS[name])


def search(whole: Dataset, chosen: Dataset) -> None:
    text = st.text_input("Name or code", placeholder="Bacillus subtilis, E. coli, mja …")
    if not text.strip():
        return
    found = ways.search(whole, text)
    kegg_source.offer_missing([text.strip()], whole, chosen)
    if not found:
        advice = Matcher.of(whole).match([text.strip()]).unknown
        st.info(show.plain(advice))
        return
    shown = found[:MOST_HITS]
    hits = pd.DataFrame(
        [(o.name, o.id, lineage_text(o.lineage)) for o in shown],
        columns=["Name", "Code", "Lineage"],
    )
    event = show.table(hits, key=f"hits {text}", on_select="rerun", max_height=250)
    more = f" The first {MOST_HITS} are shown." if len(found) > MOST_HITS else ""
    st.caption(f"{len(found):,} found.{more} Tick the ones that you want.")
    rows = event.selection.rows or ([0] if len(found) == 1 else [])
    _offer([shown[row].id for row in rows], chosen, "search")


def taxon(whole: Dataset, chosen: Dataset) -> None:
    sizes = selection.taxa(whole)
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
        count = right.number_input(
            f"How many of the {sizes[name]:,}",
            1,
            sizes[name],
            min(sizes[name], 30),
            help="Fewer than all are spread evenly over the taxon's branches.",
        )
        _offer(datasets.select(whole, taxon=name, count=count).value.ids, chosen, "taxon")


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
        matches = ways.of_list(Matcher.of(whole, chosen.ids), text)
        said = matches.notes("names"), matches.warnings("names"), matches.unmatched
        st.session_state["pasted"] = said
        if matches.ids:
            selection.choose([*matches.ids.values(), *(chosen.ids if add else ())])
            st.rerun()
    notes, warnings, unmatched = st.session_state.get("pasted", ((), (), ()))
    show.result(Result(None).noting(notes, warnings))
    kegg_source.offer_missing(unmatched, whole, chosen)


def _offer(ids: Sequence[str], chosen: Dataset, key: str) -> None:
    with st.container(horizontal=True):
        st.button(
            f"Use these {len(ids):,}" if len(ids) > 1 else "Use only this",
            key=f"use {key}",
            type="secondary" if key == "search" else "primary",
            disabled=not ids,
            on_click=selection.choose,
            args=[ids],
        )
        st.button(
            "Add to the selection",
            key=f"add {key}",
            type="primary" if key == "search" else "secondary",
            disabled=not set(ids) - set(chosen.ids),
            on_click=selection.choose,
            args=[[*chosen.ids, *ids]],
        )
