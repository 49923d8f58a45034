"""The ranked regions, and the neighbourhood of the chosen node. The region follows the node."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from metaphylo import Conserved, Dataset
from metaphylo.api.pictures import PRINT_WIDTH
from metaphylo.api.places import Place, is_node, opening_node, region_titles
from metaphylo.api.reporting import counted
from pages.parts.conserved import controls, maps
from pages.parts.frame import link, show, tree_menus, tree_view, widgets

MOST_LINKS = 6


def follow_former_link(dataset: Dataset) -> None:
    """Links and analysis files of 0.1 and 0.2 call the centre ``node``, now an ancestor's name."""
    if not link.has("centre") and is_node(dataset, former := link.text_of("node")):
        link.put(centre=former)
        link.drop("node")


def section(found: Conserved) -> None:
    networks, pathway = found.found.networks, link.read("part", "", str)
    place = link.read("centre", "", lambda id_: Place.of(found, id_, pathway))

    def choose(_panel: int, clicked: int) -> None:
        if 0 <= clicked < len(networks.view.nodes):
            link.put(centre=networks.view.nodes[clicked])

    names = networks.dataset.catalogue.pathway_names
    with st.container(horizontal=True):
        _menus(found, place, "compound" if networks.is_metabolic else "node")
        if place.region and place.pathways:
            _pathway_menu(place, names)
    if place.region:
        _region(place, choose, networks.is_metabolic, names)
    else:
        show.info(place.why_in_no_region())

    st.subheader(f"Around {show.plain(place.name)}", anchor=False)
    show.notes(place.facts)
    pair = controls.pair(networks.dataset)
    if not (around := place.surroundings(pair, tree_view.width())):
        show.info("Neither of these two organisms has it.")
        return
    st.markdown(f"**{around.provenance['answer']}**")
    tree_view.show(around, "neighbourhood", choose)
    st.caption(
        f"Its surroundings up to {counted(found.found.radius, 'step')} away, with each node in the "
        "same place on both sides. Colours show what only one organism has here, and whether the "
        "other has it further away. Click a node to move there."
    )
    with st.container(horizontal=True):
        _pictures("Surroundings", "surroundings", lambda width: place.surroundings(pair, width))


def _menus(found: Conserved, place: Place, thing: str) -> None:
    regions, titles = region_titles(found), place.node_titles()
    st.session_state["region menu"] = list(regions)[place.region - 1] if place.region else None

    def region_chosen() -> None:
        if (best := st.session_state["region menu"]) in regions:
            link.put(centre=opening_node(found, list(regions).index(best) + 1), part="")

    st.selectbox(
        "Region",
        list(regions),
        format_func=regions.__getitem__,
        key="region menu",
        on_change=region_chosen,
        help="Regions are ranked by how much structure the organisms share there.",
        placeholder="Choose a region" if regions else "None",
    )
    st.selectbox(
        f"Search for a {thing}",
        list(titles),
        list(titles).index(place.id),
        format_func=titles.__getitem__,
        filter_mode="contains",
        **widgets.tied("centre", place.id),
    )


def _pathway_menu(place: Place, names: Mapping[str, str]) -> None:
    """Of a large region. The pathway that is shown always holds the node."""
    listed = place.pathways

    def chosen() -> None:
        if (pathway := st.session_state["part menu"]) in listed:
            link.put(part=pathway, centre=listed[pathway][0])

    st.session_state["part menu"] = place.part.pathway or None
    st.selectbox(
        "Pathway within the region",
        list(listed),
        format_func=lambda id_: f"{names.get(id_, id_)} ({len(listed[id_])})",
        key="part menu",
        on_change=chosen,
        placeholder="None holds this compound",
    )


def _region(
    place: Place, choose: Callable[[int, int], None], is_metabolic: bool, names: Mapping[str, str]
) -> None:
    tree_view.show(place.region_figure(tree_view.width()), "region", choose)
    st.caption(
        "Conserved nodes"
        + " and their shared partners" * bool(place.conserved.found.tested)
        + ", joined by the edges that the organisms share. Point at an edge for "
        + ("its reactions, enzymes and organisms" if is_metabolic else "who has it")
        + "; click a node to see its surroundings below."
    )
    links = [
        f"{maps.markdown(pathway, names.get(pathway, pathway), ids)} ({edges})"
        for pathway, (edges, ids) in place.maps().items()
    ]
    if links:
        more = f", and {len(links) - MOST_LINKS} more" * (len(links) > MOST_LINKS)
        st.markdown(
            f"See the region's edges on KEGG's maps: {', '.join(links[:MOST_LINKS])}{more}."
        )
    name, pathway = f"region-{place.region}", place.part.pathway
    part = "-".join(filter(None, [name, pathway]))
    graphml = partial(place.conserved.graphml, place.region)
    with st.container(horizontal=True):
        if place.is_drawn_whole:
            _pictures("Region", name, place.region_figure)
        else:
            _pictures("Part shown", f"part-of-{part}", place.region_figure)
        show.download("Region (GraphML)", f"{name}.graphml", graphml)
        if pathway:
            show.download("Pathway in it (GraphML)", f"{part}.graphml", partial(graphml, pathway))


def _pictures(label: str, name: str, draw: Callable[[int], Any]) -> None:
    tree_menus.pictures(label, name, lambda format: draw(PRINT_WIDTH).as_format(format))
