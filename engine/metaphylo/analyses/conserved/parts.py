"""The part of a region that one figure can show."""

from dataclasses import dataclass

import numpy as np

from metaphylo.analyses.conserved.pathways import region_pathways
from metaphylo.analyses.conserved.regions import Conservation, Region
from metaphylo.errors import InputError, some
from metaphylo.model.arrays import Ints

MOST_NODES = 40
"""So many names can be read on a page."""


@dataclass(frozen=True, eq=False)
class Part:
    region: Region
    pathway: str
    """Empty unless the region is split by pathway."""
    nodes: Ints
    edges: Ints
    """Between those nodes, shared or not."""
    size: int
    """The nodes that the region has, in the pathway if there is one."""


def pathway_nodes(found: Conservation, region: Region) -> dict[str, Ints]:
    """The region's nodes in each pathway, the fullest first. Nothing for a small region."""
    if len(region.nodes) <= MOST_NODES:
        return {}
    ends = {p: found.networks.edges[edges] for p, edges in region_pathways(found, region).items()}
    nodes = {pathway: region.nodes[np.isin(region.nodes, own)] for pathway, own in ends.items()}
    return dict(sorted(nodes.items(), key=lambda item: -len(item[1])))


def part_of(
    found: Conservation, region: Region, pathway: str | None = None, node: int | None = None
) -> Part:
    """A small region whole. Of a large one, a pathway: by default the fullest with the node.

    If that is still too large, or there is none, the nodes nearest to that node or to the best.
    """
    networks, listed = found.networks, pathway_nodes(found, region)
    if pathway is None:
        pathway = next((id_ for id_, own in listed.items() if node is None or node in own), "")
    elif not listed:
        pathway = ""
    elif pathway and (pathway := pathway.removeprefix("map")) not in listed:
        raise InputError(f"Region {region.number} has no pathway {pathway}, but {some(listed, 12)}")
    nodes = listed[pathway] if pathway else region.nodes
    size = len(nodes)
    if size > MOST_NODES:
        nodes = _nearest(found, nodes, node if node is not None and node in nodes else nodes[0])
    return Part(region, pathway, nodes, networks.edges_among(nodes), size)


def _nearest(found: Conservation, nodes: Ints, start: int) -> Ints:
    """The piece around the start, outwards from there, and then other pieces that fit whole."""
    import networkx as nx

    edges = found.networks.edges_among(nodes)
    graph = nx.Graph(found.networks.edges[edges[found.is_shared[edges]]].tolist())
    taken = list(nx.bfs_tree(graph, int(start)))[:MOST_NODES]
    for piece in sorted(nx.connected_components(graph), key=len, reverse=True):
        if start not in piece and len(taken) + len(piece) <= MOST_NODES:
            taken += sorted(piece)
    return np.array(taken)
