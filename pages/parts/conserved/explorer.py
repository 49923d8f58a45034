"""The ranked regions, and the neighbourhood of the chosen node. The region follows the node."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from metaphylo.analyses.conserved import parts, pathways, reports
from metaphylo.analyses.conserved.neighbourhood import Neighbourhood, neighbourhood
from metaphylo.analyses.conserved.parts import Part
from metaphylo.analyses.conserved.regions import Conservation, Region
from metaphylo.api.figures import picture
from metaphylo.api.results import Result
from metaphylo.errors import some
from metaphylo.figures.conserved.graphs import neighbourhood_figure, node_tip, region_figure
from metaphylo.figures.svg import PRINT_WIDTH
from pages.parts.conserved import controls, maps
from pages.parts.frame import link, show, tree_menus, tree_view, widgets

LONGEST_MENU = 6000
MOST_LINKS = 6


def section(about: Result[Conservation]) -> None:
    found, networks = about.value, about.value.networks
    best = [_opening_node(found, found.regions[0])] if found.regions else found.ranked[:1].tolist()
    first = int(best[0] if len(best) else networks.holders.argmax())
    node = link.read("node", "", lambda id_: _present(found, id_) if id_ else first)

    def choose(_panel: int, clicked: int) -> None:
        if 0 <= clicked < len(networks.view.nodes):
            link.put(node=networks.view.nodes[clicked])

    menus = st.container(horizontal=True)
    _menus(found, node, menus)
    if number := found.region_of[node]:
        with menus:
            part = _part(found, found.region(number), node)
        _region(about, part, node, choose)
    else:
        st.info(show.plain(_why_in_no_region(found, node)), icon=":material/info:")

    st.subheader(f"Around {show.plain(networks.names[node])}", anchor=False)
    show.notes(f"{line}." for line in node_tip(found, node)[1:])
    around = neighbourhood(found, node, *controls.pair(networks.dataset))
    if (around.hops < 0).all():
        st.info("Neither of these two organisms has it.", icon=":material/info:")
        return
    st.markdown(_pair_score(found, around))
    tree_view.show(neighbourhood_figure(found, around, tree_view.width()), "neighbourhood", choose)
    st.caption(
        f"Its surroundings up to {found.radius} steps away, with each node in the same place on "
        "both sides. Colour marks what only one organism has. Click a node to move there."
    )
    with st.container(horizontal=True):
        _pictures(
            about, "Surroundings", "surroundings", partial(neighbourhood_figure, found, around)
        )


def _opening_node(found: Conservation, region: Region) -> int:
    """The best node of the pathway that a region opens on."""
    return int(parts.part_of(found, region).nodes[0])


def _part(found: Conservation, region: Region, node: int) -> Part:
    """A menu of a large region's pathways. The one that is shown always holds the node."""
    listed, networks = parts.pathway_nodes(found, region), found.networks
    wanted = link.read("part", "", str)
    part = parts.part_of(found, region, wanted if node in listed.get(wanted, ()) else None, node)

    def chosen() -> None:
        if (pathway := st.session_state["part menu"]) in listed:
            start = node if node in listed[pathway] else listed[pathway][0]
            link.put(part=pathway, node=networks.view.nodes[start])

    if listed:
        names = networks.dataset.catalogue.pathway_names
        st.session_state["part menu"] = part.pathway or None
        st.selectbox(
            "Pathway within the region",
            list(listed),
            format_func=lambda id_: f"{names.get(id_, id_)} ({len(listed[id_])})",
            key="part menu",
            on_change=chosen,
            placeholder="None holds this compound",
        )
    return part


def _region(
    about: Result[Conservation], part: Part, node: int, choose: Callable[[int, int], None]
) -> None:
    found = about.value
    draw = partial(region_figure, found, part, chosen=node)
    tree_view.show(draw(tree_view.width()), "region", choose)
    st.caption(
        "Conserved nodes, joined by the edges that the organisms share. Point at an edge for "
        + ("its reactions, enzymes and organisms" if found.networks.is_metabolic else "who has it")
        + "; click a node to see its surroundings below."
    )
    _pathways(found, part)
    name = "-".join(filter(None, ["region", str(part.region.number), part.pathway]))
    with st.container(horizontal=True):
        _pictures(about, "Region", name, draw)
        show.download("Region (GraphML)", f"{name}.graphml", partial(reports.graphml, found, part))


def _pictures(about: Result[Any], label: str, name: str, draw: Callable[[float], str]) -> None:
    tree_menus.pictures(
        label, name, lambda format_: picture(about.holding(draw(PRINT_WIDTH)), format_)
    )


def _pair_score(found: Conservation, around: Neighbourhood) -> str:
    if around.score is None:
        return "Only one of these two organisms has it, so this pair has no score."
    verdict = "conserved" if around.score <= found.threshold else "not conserved"
    sentence = f"**In these two organisms it scores {around.score:.3f}: {verdict}.**"
    if found.networks.pairs == 1 or np.isinf(overall := found.scores[around.centre]):
        return sentence
    return f"{sentence} Its best {found.k:,} pairs of organisms score {overall:.3f} or less."


def _present(found: Conservation, id_: str) -> int:
    node = found.networks.position[id_]
    if not found.networks.holders[node]:
        raise LookupError(id_)
    return node


def _menus(found: Conservation, node: int, place: Any) -> None:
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

    def region_chosen() -> None:
        node = networks.position.get(st.session_state["region menu"])
        if node is not None and (number := found.region_of[node]):
            link.put(node=ids[_opening_node(found, found.region(number))], part="")

    with place:
        st.selectbox(
            "Region",
            list(regions),
            format_func=regions.__getitem__,
            key="region menu",
            on_change=region_chosen,
            help="Regions are ranked by bits saved: how much structure the organisms share there.",
            placeholder="Choose a region" if regions else "None",
        )
        st.selectbox(
            f"Search for a {'compound' if networks.is_metabolic else 'node'}",
            shortest_first := sorted(titles, key=lambda id_: len(titles[id_])),
            shortest_first.index(ids[node]),
            format_func=titles.__getitem__,
            filter_mode="contains",
            **widgets.tied("node", ids[node]),
        )


def _title(found: Conservation, region: Region) -> str:
    names = found.networks.dataset.catalogue.pathway_names
    held = [names.get(id_, id_) for id_ in pathways.region_pathways(found, region)]
    about = some(held, 1) or f"Around {found.networks.names[region.nodes[0]]}"
    return f"{region.number}. {about}: {len(region.nodes):,} nodes"


def _pathways(found: Conservation, part: Part) -> None:
    held = list(pathways.region_pathways(found, part.region).items())
    held.sort(key=lambda item: item[0] != part.pathway)
    links = [
        f"{maps.markdown(found.networks, pathway, edges)} ({len(edges)})"
        for pathway, edges in held[:MOST_LINKS]
    ]
    if links:
        more = f", and {len(held) - MOST_LINKS} more" if held[MOST_LINKS:] else ""
        st.markdown(f"See the region's edges on KEGG's maps: {', '.join(links)}{more}.")


def _why_in_no_region(found: Conservation, node: int) -> str:
    networks, score = found.networks, found.scores[node]
    if np.isinf(score):
        why = f"only {networks.holders[node]} of the {len(networks.view.ids)} organisms have it"
    elif score > found.threshold:
        why = f"its score, {score:.3f}, is above the threshold"
    else:
        why = "it is conserved, but shares no edge with another conserved node"
    return f"{networks.names[node]} is in no region: {why}."
