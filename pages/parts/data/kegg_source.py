"""Downloading organisms from KEGG on the Data page. Only a click contacts KEGG."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

import streamlit as st

import metaphylo
from metaphylo import Dataset, InputError
from metaphylo.api import choosing, kegg
from metaphylo.api.labels import some
from metaphylo.api.reporting import reported
from pages.parts.data import name_list
from pages.parts.frame import selection, show, widgets
from pages.parts.server import hosting

HOSTED_AT_ONCE = 50
HOSTED_IN_CACHE = 2000
MOST_LOOKED_UP = 200
_WAYS = {"name": "By name", "taxon": "By taxon", "list": "From a list", "kept": "Downloaded"}
_TERMS = f"{kegg.TERMS} [KEGG's terms]({kegg.TERMS_URL})"
_OFF = (
    "Downloads from KEGG are off on this server, because a public service needs a licence from "
    "KEGG. To download organisms, run metaphylo on your own computer."
)


def download(whole: Dataset, chosen: Dataset) -> None:
    if not _allowed():
        st.info(_OFF, icon=":material/cloud_off:")
        return
    _last_failure()
    if kegg.directory_cost().requests:
        st.markdown(
            "KEGG has about 12,000 organisms, among them animals, plants and fungi. Get its list "
            "to search them. Whatever you download is kept, and then works offline."
        )
        _get_directory("", "primary")
        return
    listed = kegg.directory()
    way = widgets.segments("kegg_way", f"Choose from KEGG's {len(listed):,} organisms", _WAYS)
    codes = {"name": _by_name, "taxon": _by_taxon, "list": _from_list, "kept": _kept}[way](listed)
    if codes:
        _offer(codes, whole, chosen)
    else:
        st.caption(_TERMS)


def complete_preset(whole: Dataset, preset: choosing.Preset) -> None:
    """All its organisms come from KEGG, so that they are compared on all their reactions."""
    if whole.position.keys() >= set(preset.ids):
        return
    if not _allowed():
        st.caption(_OFF)
        return
    _last_failure()
    cost = kegg.fetch_cost(preset.ids)
    with st.container(horizontal=True, vertical_alignment="center"):
        clicked = st.button(
            f"Get all {len(preset.ids)} from KEGG", icon=":material/cloud_download:"
        )
        st.caption(f"{_cost_sentence(cost)} {_TERMS}")
    if clicked:
        _fetch(preset.ids, whole)


def offer_missing(words: Sequence[str], whole: Dataset, chosen: Dataset) -> None:
    """What KEGG has for the names or codes that the data lacks."""
    if not words or not _allowed():
        return
    _last_failure()
    if kegg.directory_cost().requests:
        _get_directory("Not here? KEGG has about 12,000 organisms.", "secondary")
        return
    listed = kegg.directory()
    best = choosing.likeliest(listed, words[:MOST_LOOKED_UP])
    if codes := sorted(set(best) - set(whole.ids)):
        show.info(f"KEGG has {some(selection.titles(listed.select(codes)).values())}")
        _offer(codes, whole, chosen)


def _allowed() -> bool:
    return not hosting.is_hosted() or os.environ.get("METAPHYLO_KEGG_DOWNLOADS") == "1"


def _get_directory(lead_in: str, kind: Literal["primary", "secondary"]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        clicked = st.button("Get KEGG's list", type=kind, icon=":material/cloud_download:")
        st.caption(f"{lead_in} {_cost_sentence(kegg.directory_cost())} {_TERMS}")
    if clicked:
        with _downloading():
            kegg.directory()
        st.rerun()


def _by_name(listed: Dataset) -> list[str]:
    return widgets.several(
        "kegg",
        "KEGG organisms",
        selection.titles(listed),
        placeholder="Homo sapiens, zebrafish, eco …",
        filter_mode="contains",
    )


def _by_taxon(listed: Dataset) -> list[str]:
    titles = {name: f"{name} ({size:,})" for name, size in choosing.taxa(listed).items()}
    left, right = st.columns([2, 1])
    with left:
        name = widgets.choice(
            "kegg_taxon", "KEGG taxon", titles, "Mammalia", filter_mode="contains"
        )
    with right:
        count = widgets.number(
            "kegg_count",
            "At most",
            1,
            len(listed),
            min(20, len(listed)),
            st.number_input,
            help="Fewer than all are spread evenly over the taxon's branches.",
        )
    return _tabled(listed, kegg.codes(taxon=name, count=count))


def _from_list(listed: Dataset) -> list[str]:
    text = st.text_area(
        "KEGG codes or full names", placeholder="hsa, mmu, dre, or one a line", max_chars=1_000_000
    )
    if st.session_state.get("kegg list", [None])[0] != (text, listed.digest):
        st.session_state["kegg list"] = (
            (text, listed.digest),
            reported(choosing.read_list, listed, text),
        )
    _, (found, said) = st.session_state["kegg list"]
    name_list.outcome(found, said, "kegg")
    return name_list.ids(found)


def _kept(listed: Dataset) -> list[str]:
    codes = _tabled(listed, kegg.downloaded())
    st.caption(
        f"In the cache: {show.plain(kegg.cache_summary())} It changes only when it is refreshed."
    )
    if not hosting.is_hosted():
        with st.container(horizontal=True, vertical_alignment="center"):
            clicked = st.button("Refresh from KEGG", icon=":material/refresh:")
            st.caption(
                f"{_cost_sentence(kegg.fetch_cost(refresh=True))} Your current download stays "
                "in use until the new one has finished, and your selection does not change."
            )
        if clicked:
            with _downloading():
                show.result(kegg.refresh_kegg)
            return kegg.downloaded()
    return codes


def _tabled(listed: Dataset, codes: list[str]) -> list[str]:
    if codes:
        show.table(
            kegg.listing(listed.select(codes)).sort_values(["lineage", "name"]),
            max_height=250,
            column_order=["name", "organism", "downloaded", "lineage"],
            column_config={
                "name": "Organism",
                "organism": "Code",
                "downloaded": "Downloaded",
                "lineage": "Lineage",
            },
        )
    return codes


def _offer(codes: list[str], whole: Dataset, chosen: Dataset) -> None:
    cost = kegg.fetch_cost(codes)
    held = sorted(set(codes) & set(kegg.downloaded()))
    use, add = ("Download and use", "Download and add") if cost.requests else ("Use", "Add")
    these = f"these {len(codes):,}" if len(codes) > 1 else "only this"
    # After a failure, the downloaded ones are offered for what the visitor was trying to do.
    was_adding = st.session_state.get("kegg adding", False)
    with st.container(horizontal=True):
        using = st.button(f"{use} {these}", key="use kegg", type="primary")
        adding = st.button(f"{add} to the selection", key="add kegg")
        offline = 0 < len(held) < len(codes) and st.button(
            f"{'Add' if was_adding else 'Use'} the {len(held):,} already downloaded",
            key="use kept",
            type="tertiary",
        )
    st.caption(f"{_cost_sentence(cost)} {_TERMS}")
    if using or adding or offline:
        st.session_state["kegg adding"] = adding = was_adding if offline else adding
        _fetch(held if offline else codes, whole, chosen.ids if adding else ())


def _cost_sentence(cost: kegg.Cost) -> str:
    if not cost.requests:
        return "Already downloaded."
    once = " Most are for the reference maps, which are needed once." if cost.estimated else ""
    return f"**{str(cost).capitalize()}.**{once}"


def _fetch(codes: Sequence[str], whole: Dataset, selected: Sequence[str] = ()) -> None:
    if refusal := _hosted_refusal(codes):
        st.error(refusal, icon=":material/error:")
        return
    with _downloading():
        fetched = reported(metaphylo.fetch, codes, into=whole)[1].details
    selection.amend(fetched.dataset, [*fetched.ids, *selected])
    if not fetched.problems:
        st.rerun()
    _problems(fetched.problems)


def _hosted_refusal(codes: Sequence[str]) -> str:
    if not hosting.is_hosted():
        return ""
    way_out = "or run metaphylo on your own computer."
    if len(codes) > HOSTED_AT_ONCE:
        return (
            f"This server takes {HOSTED_AT_ONCE} KEGG organisms at a time. Choose fewer, {way_out}"
        )
    held = set(kegg.downloaded())
    if len(held.union(codes)) > max(HOSTED_IN_CACHE, len(held)):
        return f"This server's KEGG cache is full. Choose downloaded organisms, {way_out}"
    return ""


@st.dialog("Downloaded, with warnings", on_dismiss="rerun")
def _problems(sentences: Sequence[str]) -> None:
    show.warnings(sentences)
    if st.button("Go on", type="primary"):
        st.rerun()


def _last_failure() -> None:
    if failure := st.session_state.pop("kegg failure", None):
        show.error(failure)


@contextmanager
def _downloading() -> Iterator[None]:
    """Not the page's own bar: waiting for KEGG must not take the server's turn for long jobs."""
    place = st.empty()
    with place.container(horizontal=True, vertical_alignment="center"):
        bar = st.empty()
        # Any click runs the page again, which ends this run at its next report.
        st.button("Stop", icon=":material/close:", help="What is downloaded so far is kept.")
    share = 0.0

    def report(label: str, done: int, total: int) -> None:
        nonlocal share
        if label != kegg.WAITING:
            share, label = done / total, f"{label}: {done:,} of {total:,}"
        bar.progress(share, label)

    try:
        with metaphylo.running(progress=report):
            yield
    except InputError as error:
        # The page runs again, so that its estimate counts what arrived before the failure.
        st.session_state["kegg failure"] = str(error)
        st.rerun()
    finally:
        place.empty()
