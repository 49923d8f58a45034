"""The ranked regions, and the neighbourhood of the chosen node. The region follows the node."""

import numpy as np
import streamlit as st

from metaphylo.analyses.conserved import pathways
from metaphylo.analyses.conserved.neighbourhood import neighbourhood
from metaphylo.analyses.conserved.regions import Conservation, Region
from metaphylo.figures.conserved.graphs import neighbourhood_figure, node_tip, region_figure
from pages.parts.conserved import controls, maps
from pages.parts.frame import link, show, tree_view, widgets

LONGEST_MENU = 6000
MOST_LINKS = 6


def section(found: Conservation) -> None:
    networks = found.networks
    best = found.regions[0].nodes if found.regions else found.ranked
    first = int(best[0] if len(best) else networks.holders.argmax())
    node = link.read("node", "", lambda id_: _present(found, id_) if id_ else first)

    def choose(_panel: int, clicked: int) -> None:
        if 0 <= clicked < len(networks.view.nodes):
            link.put(node=networks.view.nodes[clicked])

    _menus(found, node)
    if number := found.region_of[node]:
        region = found.region(number)
        figure = region_figure(found, region, tree_view.width(), node)
        tree_view.show(figure, "region", choose)
        st.caption(
            "Conserved nodes, joined by the edges that the organisms share. Point at an edge for "
            + ("its reactions, enzymes and organisms" if networks.is_metabolic else "who has it")
            + "; click a node to see its neighbourhood below."
        )
        _pathways(found, region)
        show.download("Region as SVG", f"region-{number}.svg", lambda: figure)
    else:
        st.info(show.plain(_why_in_no_region(found, node)), icon=":material/info:")

    st.subheader(f"Around {show.plain(networks.names[node])}", anchor=False)
    show.notes(f"{line}." for line in node_tip(found, node)[1:])
    around = neighbourhood(found, node, *controls.pair(networks.dataset))
    if (around.hops < 0).all():
        st.info("Neither of these two organisms has it.", icon=":material/info:")
        return
    sides = neighbourhood_figure(found, around, tree_view.width())
    tree_view.show(sides, "neighbourhood", choose)
    st.caption(
        "The two neighbourhoods whose likeness is the score, with each node in the same place. "
        "Colour marks what only one of them holds. Click a node to move there."
    )
    show.download("Neighbourhood as SVG", "neighbourhood.svg", lambda: sides)


def _present(found: Conservation, id_: str) -> int:
    node = found.networks.position[id_]
    if not found.networks.holders[node]:
        raise LookupError(id_)
    return node


def _menus(found: Conservation, node: int) -> None:
    networks = found.networks
    ids = networks.view.nodes
    # Options are ids, so that a click that arrives late cannot mean another node.
    regions = {ids[region.nodes[0]]: _title(found, region) for region in found.regions}
    number = found.region_of[node]
    nodes = np.flatnonzero(networks.holders)
    if len(nodes) > LONGEST_MENU:
        nodes = np.union1d(np.flatnonzero(networks.holders > 1), [node])
    titles = {ids[each]: networks.title(each) for each in nodes.tolist()}

    st.session_state["region menu"] = list(regions)[number - 1] if number else None
    with st.container(horizontal=True):
        st.selectbox(
            "Region, by bits saved",
            list(regions),
            format_func=regions.__getitem__,
            key="region menu",
            on_change=lambda: link.put(node=st.session_state["region menu"] or ""),
            placeholder="Choose a region" if regions else "None",
        )
        st.selectbox(
            f"Search for a {'compound' if networks.is_metabolic else 'node'}",
            sorted(titles, key=lambda id_: len(titles[id_])),
            format_func=titles.__getitem__,
            filter_mode="contains",
            **widgets.tied("node", ids[node]),
        )


def _title(found: Conservation, region: Region) -> str:
    names = found.networks.dataset.catalogue.pathway_names
    held = [names.get(id_, id_) for id_ in pathways.region_pathways(found, region)]
    about = f"Around {found.networks.names[region.nodes[0]]}"
    if held:
        about += f", {held[0]}" if len(held) == 1 else f", in {len(held)} pathways"
    return f"{region.number}. {about}: {len(region.nodes):,} nodes, {region.bits:,.0f} bits"


def _pathways(found: Conservation, region: Region) -> None:
    held = list(pathways.region_pathways(found, region).items())
    links = [
        f"{maps.markdown(found.networks, pathway, edges)} ({len(edges)})"
        for pathway, edges in held[:MOST_LINKS]
    ]
    if links:
        more = f", and {len(held) - MOST_LINKS} more" if held[MOST_LINKS:] else ""
        st.markdown(f"Its edges by pathway, coloured on the KEGG map: {', '.join(links)}{more}.")


def _why_in_no_region(found: Conservation, node: int) -> str:
    networks, score = found.networks, found.scores[node]
    if np.isinf(score):
        why = f"only {networks.holders[node]} of the {len(networks.view.ids)} organisms have it"
    elif score > found.threshold:
        why = f"its score, {score:.3f}, is above c"
    else:
        why = "it is conserved, but shares no edge with another conserved node"
    return f"{networks.names[node]} is in no region: {why}."
