"""The graph that the reader already has (G1)."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from metaphylo.accelerate import inner_kernel
from metaphylo.methods.rdl.balls import FEW, Searches, searches_of
from metaphylo.methods.rdl.reach import UNREACHABLE, Reach, reach_of
from metaphylo.model.arrays import Ints

NODE = np.dtype(
    [
        (field, np.int32)
        for field in (
            "label",
            # Places in `Given.links`. Neighbours begin with the children.
            "parents",
            "parents_end",
            "neighbours",
            "children_end",
            "neighbours_end",
            # Places in breadth-first order: its own, and those of its component.
            "place",
            "component",
            "component_end",
            # Whether any graph to be described has it, so that it can be a template.
            "usable",
            # Its row of `Searches.balls`, or −1, and how far its ball has been grown.
            "ball",
            "radius",
        )
    ]
)
MOST_TABULATED = 8_192
"""The hops between so many nodes take 64 MB."""
BUSY = 4
"""With this many parents to price for each node, it pays to tabulate all hops."""


class Given(NamedTuple):
    """Nodes are numbered from 0, in the order of their labels."""

    nodes: NDArray[Any]
    links: Ints
    reach: Reach
    searches: Searches
    """Stands in for ``reach`` where that is empty."""


@inner_kernel
def given_of(edges: Ints, number: Ints, to_price: int) -> Given:
    """Prepare to price so many parents. Fills ``number`` with the node of each label, or −1."""
    for label in range(len(number)):
        number[label] = 0
    for edge in range(len(edges)):
        number[edges[edge, 0]] = number[edges[edge, 1]] = 1
    count = 0
    for label in range(len(number)):
        is_node = number[label]
        count += is_node
        number[label] = is_node * count - 1
    nodes = np.zeros(count, NODE)
    links = np.empty(3 * len(edges) + FEW, np.uint32)

    for edge in range(len(edges)):
        source, target = number[edges[edge, 0]], number[edges[edge, 1]]
        links[edge] = source
        nodes[source]["label"], nodes[target]["label"] = edges[edge, 0], edges[edge, 1]
        nodes[source]["children_end"] += 1
        nodes[target]["parents_end"] += 1
    parent_place, neighbour_place = 0, len(edges)
    for index in range(count):
        node = nodes[index]
        parents, children = node["parents_end"], node["children_end"]
        node["parents"], node["parents_end"] = parent_place, parent_place + parents
        node["neighbours"] = node["children_end"] = neighbour_place
        node["component"] = node["ball"] = -1
        parent_place += parents
        neighbour_place += parents + children
    for edge in range(len(edges)):
        node = nodes[links[edge]]
        links[node["children_end"]] = number[edges[edge, 1]]
        node["children_end"] += 1
    child_of = np.zeros(count, np.int32)
    for index in range(count):
        node = nodes[index]
        end = node["children_end"]
        for place in range(node["neighbours"], end):
            child_of[links[place]] = index + 1
        for place in range(node["parents"], node["parents_end"]):
            links[end] = links[place]
            end += child_of[links[place]] != index + 1
        node["neighbours_end"] = end

    order, tail, depth = np.empty(count, np.int32), 0, 0
    for root in range(count):
        if nodes[root]["component"] >= 0:
            continue
        nodes[root]["component"] = first = head = rim = tail
        order[tail], level = root, -1
        tail += 1
        while head < tail:
            if head == rim:
                level, rim = level + 1, tail
            node = nodes[order[head]]
            node["place"] = head
            head += 1
            for link in range(node["neighbours"], node["neighbours_end"]):
                if nodes[links[link]]["component"] < 0:
                    nodes[links[link]]["component"], order[tail] = first, links[link]
                    tail += 1
        for place in range(first, tail):
            nodes[order[place]]["component_end"] = tail
        depth = max(depth, level)

    fits = count <= MOST_TABULATED and 2 * depth + 1 < UNREACHABLE
    tabulated = count if fits and to_price >= BUSY * count else 0
    reach = reach_of(nodes, links, order[:tabulated], 2 * depth)
    return Given(nodes, links, reach, searches_of(nodes, links, count - tabulated))
