"""Which networks are compared, and at which d, c and k."""

import math

import streamlit as st

import metaphylo
from metaphylo import Conserved, Dataset, InputError
from metaphylo.api.conserved import (
    MOST_NETWORKS,
    TooManyTies,
    best_tenth,
    plain_edges,
    usual_settings,
)
from pages.parts.frame import link, options, own_tables, selection, show, widgets

ALL_AT_FIRST = 30
"""A larger selection opens on a pair, so that the page answers at once."""
MOST_ORGANISMS = 100
"""The scores of more would not stay in memory while the sliders move."""
LARGEST_RADIUS = 20
LARGEST_THRESHOLD = 3.0
LARGEST_SHARE = 0.5
LARGEST_Q = 0.25
RULES = {"partners": "Shared partners", "score": "The paper's score"}
MODEL_ORGANISMS = ("eco", "hsa", "bsu", "sce")


def compared(dataset: Dataset) -> Dataset:
    if dataset.is_plain:
        own_tables.uploads(dataset)
    elif dataset.has_reactions:
        st.caption(
            "Finds compounds whose surroundings in the network are alike in different organisms. "
            "It works on protein networks too: upload two on the Data page, with a table of "
            "homologs."
        )
    if len(dataset) > 2:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            scopes = {"all": f"All {len(dataset):,}", "pair": "A pair"}
            default = "all" if len(dataset) <= ALL_AT_FIRST and not _paired(dataset) else "pair"
            if widgets.segments("among", "Compare", scopes, default=default) == "pair":
                dataset = dataset.select(pair(dataset))
    if len(dataset) > MOST_ORGANISMS:
        raise InputError(
            f"This page compares at most {MOST_ORGANISMS} organisms at once. Take a pair or select "
            f"fewer; the command 'metaphylo conserved' takes up to {MOST_NETWORKS}."
        )
    return dataset


def _paired(dataset: Dataset) -> tuple[str, ...]:
    """Two of the networks whose proteins the homologs pair, if there are such."""
    pairs = dataset.homologs.pairs_among(dataset.ids) if dataset.homologs else []
    return pairs[0] if pairs else ()


def pair(dataset: Dataset) -> tuple[str, str]:
    """Two menus of organisms, unless there are only two."""
    if len(dataset) == 2:
        return dataset.ids[0], dataset.ids[1]
    titles = selection.titles(dataset)
    chosen = []
    with st.container(horizontal=True):
        for name, label in ("one", "One organism"), ("other", "The other"):
            familiar = next(
                (id_ for id_ in (*_paired(dataset), *MODEL_ORGANISMS) if id_ in titles), None
            )
            chosen.append(widgets.choice(name, label, dict(titles), familiar))
            del titles[chosen[-1]]
    return chosen[0], chosen[1]


def conservation(dataset: Dataset) -> Conserved | None:
    """The sliders, and what they find. None where the share allows no threshold."""
    usual = usual_settings(dataset)
    rule = usual["by"]
    if rule == "partners":
        # Links of 0.1 and 0.2 have a radius without "d_of", and knew only the score.
        former = "score" if link.has("d") and not link.has("d_of") else rule
        rule = widgets.segments("kept_by", "Judge homologs by", RULES, default=former)
    _renew("d", usual["radius"], plain_edges(dataset))
    radius = widgets.number(
        "d",
        "Radius around each node, in steps",
        1,
        LARGEST_RADIUS,
        usual["radius"],
        help="How far around each node the networks are compared.",
    )
    if rule == "partners":
        label = "False discovery rate (q)"
        level = options.control(
            metaphylo.conserved, "false_discoveries", label, "kept_q", most=LARGEST_Q, step=0.01
        )
        return show.result(metaphylo.conserved, dataset, radius=radius, **level)
    strictness, k = st.container(), _k(math.comb(len(dataset), 2), usual["pairs"])
    threshold = share = None
    from_p = widgets.switch(
        "from_p",
        "Keep a fixed share of the nodes",
        False,
        help="Sets the threshold for you, so that only the best-conserved nodes pass.",
    )
    with strictness:
        if from_p:
            share = widgets.number(
                "p", "Share of all nodes to keep", 0.01, LARGEST_SHARE, usual["share"], step=0.01
            )
        else:
            meaning = (
                "Nodes up to this score count as conserved. At 0, only identical surroundings do."
            )
            threshold = widgets.number(
                "c",
                "Conserved up to this score",
                0.0,
                LARGEST_THRESHOLD,
                usual["threshold"],
                step=0.01,
                help=meaning,
            )
    try:
        found = show.result(
            metaphylo.conserved, dataset, radius=radius, threshold=threshold, pairs=k, share=share
        )
    except TooManyTies as ties:
        show.warnings([f"{ties}."])
        with st.container(horizontal=True):
            if ties.radius and ties.radius <= LARGEST_RADIUS:
                _offer(f"Use radius {ties.radius}", d=str(ties.radius))
            if ties.share <= LARGEST_SHARE:
                _offer(f"Keep {ties.share:.0%} of the nodes", p=str(ties.share))
        return None
    looser = None if from_p or len(found.found.nodes) else best_tenth(found)
    if looser is not None and looser <= LARGEST_THRESHOLD:
        _offer(f"Keep the best tenth: threshold {looser:g}", c=str(looser))
    return found


def _offer(label: str, **settings: str) -> None:
    st.button(label, on_click=link.put, kwargs=settings)


def _renew(setting: str, usual: int, size: int) -> None:
    """A value that suited data of another size means something else now, or takes minutes."""
    if link.read(f"{setting}_of", str(size), int) != size:
        link.put(**{setting: str(usual), f"{setting}_of": str(size)})


def _k(pairs: int, usual: int) -> int:
    if pairs == 1:
        return 1
    _renew("k", usual, pairs)
    return widgets.number(
        "k",
        f"Conserved in how many of the {pairs:,} pairs",
        1,
        pairs,
        usual,
        help="Organisms are compared two by two. A node must pass in at least this many pairs.",
    )
