"""The part of a region that one figure can show."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from metaphylo.analyses.conserved.pathways import region_pathways
from metaphylo.analyses.conserved.regions import Conservation, Region
from metaphylo.errors import InputError, some
from metaphylo.model.arrays import Ints

MOST_NODES = 40
"""So many names can be read on a page."""
MOST_ASIDE = 8
"""Drawn around a chosen node that lies outside its pathway's largest piece."""


@dataclass(frozen=True, eq=False)
class Part:
    region: Region
    pathway: str
    """Empty unless the region is split by pathway."""
    nodes: Ints
    edges: Ints
    """Between those nodes, shared or not."""
    whole: Ints
    """All nodes that the region has, in the pathway if there is one."""


def pathway_nodes(found: Conservation, region: Region) -> dict[str, Ints]:
    """The region's nodes in each pathway, the fullest first. Nothing for a small region.

    Those of a pathway's largest piece come first.
    """
    if len(region.nodes) <= MOST_NODES:
        return {}
    ends = {p: found.networks.edges[edges] for p, edges in region_pathways(found, region).items()}
    nodes = {
        pathway: np.concatenate(_pieces(found, region.nodes[np.isin(region.nodes, own)])[1])
        for pathway, own in ends.items()
    }
    return dict(sorted(nodes.items(), key=lambda item: -len(item[1])))


def part_of(
    found: Conservation, region: Region, pathway: str | None = None, node: int | None = None
) -> Part:
    """A small region whole. Of a large one, a pathway: by default the fullest with the node.

    If that is still too large, or there is none, as much as fits, the largest piece first.
    """
    networks, listed = found.networks, pathway_nodes(found, region)
    if pathway is None:
        pathway = next((id_ for id_, own in listed.items() if node is None or node in own), "")
    elif not listed:
        pathway = ""
    elif pathway and (pathway := pathway.removeprefix("map")) not in listed:
        raise InputError(f"Region {region.number} has no pathway {pathway}, but {some(listed, 12)}")
    whole = listed[pathway] if pathway else region.nodes
    nodes = whole if len(whole) <= MOST_NODES else _what_fits(found, whole, node)
    return Part(region, pathway, nodes, networks.edges_among(nodes), whole)


def _pieces(found: Conservation, nodes: Ints) -> tuple[Any, list[list[int]]]:
    """The graph of their shared edges, and its pieces: the largest first, each in their order."""
    import networkx as nx

    edges = found.networks.edges_among(nodes)
    graph = nx.Graph(found.networks.edges[edges[found.is_shared[edges]]].tolist())
    rank = {node: place for place, node in enumerate(nodes.tolist())}
    pieces = (sorted(piece, key=rank.__getitem__) for piece in nx.connected_components(graph))
    return graph, sorted(pieces, key=lambda piece: (-len(piece), rank[piece[0]]))


def _what_fits(found: Conservation, nodes: Ints, chosen: int | None) -> Ints:
    """The largest piece, outwards from the chosen node or its best; then others that fit whole."""
    import networkx as nx

    graph, (largest, *others) = _pieces(found, nodes)
    is_aside = chosen in graph and chosen not in largest
    aside = list(nx.bfs_tree(graph, chosen))[:MOST_ASIDE] if is_aside else []
    start = chosen if chosen in largest else largest[0]
    taken = list(nx.bfs_tree(graph, start))[: MOST_NODES - len(aside)] + aside
    for piece in others:
        if chosen not in piece and len(taken) + len(piece) <= MOST_NODES:
            taken += piece
    return np.array(taken)
