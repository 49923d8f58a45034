"""Which networks are compared, and at which d, c and k."""

import math

import numpy as np
import streamlit as st

from metaphylo.analyses.conserved import regions
from metaphylo.analyses.conserved.networks import MOST_NETWORKS, Networks
from metaphylo.analyses.conserved.regions import Conservation, TooManyTies
from metaphylo.api import conserved
from metaphylo.api.results import Result
from metaphylo.errors import InputError
from metaphylo.model.dataset import Dataset
from metaphylo.model.homologs import Homologs
from metaphylo.sources.side_tables.homologs import read_homologs
from pages.parts.frame import link, selection, show, widgets

ALL_AT_FIRST = 30
"""A larger selection opens on a pair, so that the page answers at once."""
MOST_ORGANISMS = 100
"""The scores of more would not stay in memory while the sliders move."""
LARGEST_RADIUS = 20
LARGEST_THRESHOLD = 3.0
LARGEST_SHARE = 0.5
MODEL_ORGANISMS = ("eco", "hsa", "bsu", "sce")


def compared(dataset: Dataset) -> tuple[Dataset, Homologs | None]:
    homologs = None
    if not dataset.has_reactions:
        homologs = widgets.upload(
            "homologs",
            "Table of homologs",
            read_homologs,
            help="Pairs the proteins of two species. BLAST or DIAMOND tabular output, or three "
            "columns of two ids and a score, in either order of species.",
        )
    else:
        st.caption(
            "Finds compounds whose surroundings in the network are alike in different organisms. "
            "It works on protein networks too: upload two on the Data page, with a table of "
            "homologs."
        )
    if len(dataset) > 2:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            scopes = {"all": f"All {len(dataset):,}", "pair": "A pair"}
            default = "all" if len(dataset) <= ALL_AT_FIRST else "pair"
            if homologs or widgets.segments("among", "Compare", scopes, default=default) == "pair":
                dataset = dataset.select(pair(dataset))
    if len(dataset) > MOST_ORGANISMS:
        raise InputError(
            f"This page compares at most {MOST_ORGANISMS} organisms at once. Take a pair or select "
            f"fewer; the command 'metaphylo conserved' takes up to {MOST_NETWORKS}."
        )
    return dataset, homologs


def pair(dataset: Dataset) -> tuple[str, str]:
    """Two menus of organisms, unless there are only two."""
    if len(dataset) == 2:
        return dataset.ids[0], dataset.ids[1]
    titles = selection.titles(dataset)
    chosen = []
    with st.container(horizontal=True):
        for name, label in ("one", "One organism"), ("other", "The other"):
            familiar = next((id_ for id_ in MODEL_ORGANISMS if id_ in titles), None)
            chosen.append(widgets.choice(name, label, dict(titles), familiar))
            del titles[chosen[-1]]
    return chosen[0], chosen[1]


def conservation(dataset: Dataset, homologs: Homologs | None) -> Result[Conservation] | None:
    """The sliders, and what they find. None where the share allows no threshold."""
    compared = conserved.networks(dataset, homologs)
    radius = widgets.number(
        "d",
        "Radius around each node, in steps",
        1,
        LARGEST_RADIUS,
        regions.default_radius(compared),
        help="How far around each node the networks are compared.",
    )
    strictness, k = st.container(), _k(compared)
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
                "p", "Share of all nodes to keep", 0.01, LARGEST_SHARE, regions.SHARE, step=0.01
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
                regions.THRESHOLD,
                step=0.01,
                help=meaning,
            )
    try:
        result = conserved.conserved(
            dataset, radius=radius, threshold=threshold, pairs=k, share=share, homologs=homologs
        )
    except TooManyTies as ties:
        show.warnings([f"{ties}."])
        with st.container(horizontal=True):
            if ties.radius and ties.radius <= LARGEST_RADIUS:
                _offer(f"Use radius {ties.radius}", d=str(ties.radius))
            if ties.share <= LARGEST_SHARE:
                _offer(f"Keep {ties.share:.0%} of the nodes", p=str(ties.share))
        return None
    found = show.result(result).about.value
    if len(found.ranked) and not len(found.nodes) and not from_p:
        looser = math.ceil(100 * np.quantile(found.scores[found.ranked], 0.1)) / 100
        if looser <= LARGEST_THRESHOLD:
            _offer(f"Keep the best tenth: threshold {looser:g}", c=str(looser))
    return result.value.about


def _offer(label: str, **settings: str) -> None:
    st.button(label, on_click=link.put, kwargs=settings)


def _k(compared: Networks) -> int:
    if compared.pairs == 1:
        return 1
    # A k that suited another number of organisms means something else now.
    if link.read("k_of", str(compared.pairs), int) != compared.pairs:
        link.put(k=str(regions.default_k(compared)), k_of=str(compared.pairs))
    return widgets.number(
        "k",
        f"Conserved in how many of the {compared.pairs:,} pairs",
        1,
        compared.pairs,
        regions.default_k(compared),
        help="Organisms are compared two by two. A node must pass in at least this many pairs.",
    )
