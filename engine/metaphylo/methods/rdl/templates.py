"""Describe a node's parents as an edit of the parents of a template: a node u of the given graph.

In stage 2 a node is its own template. Stage 3 searches for the best one. Both need only the
*anchors*, the parents that the given graph has; the others cost the same whatever the template.

    edit(v, u) = enc(|pa1(u) − pa2(v)|, |pa1(u)|) + moved(v, u)

The first term drops parents. The second names M, the anchors that are not parents of u:

    0                                          if M is empty
    enc(|M|, n1)                               if u cannot reach some node of M
    log(r + 1) + enc(|M|, nodes within r of u) otherwise, where r is the most hops from u to M
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from metaphylo.accelerate import borrowing_kernel, inlined_kernel, inner_kernel, kernel_part
from metaphylo.methods.rdl.balls import Searches, ball_bits
from metaphylo.methods.rdl.bits import enc, wide, within_ball
from metaphylo.methods.rdl.given import Given
from metaphylo.methods.rdl.reach import PARENT, UNREACHABLE, Reach, ball_size, code_of
from metaphylo.methods.rdl.targets import has
from metaphylo.model.arrays import Ints

TEMPLATE = np.dtype([("bits", np.int64), ("label", np.int64)])
SHORTLIST = 8
ANCHORS, MOVED, QUEUE, QUEUED, TRIED = range(5)
"""The rows of a ``scratch`` array, each longer than the given graph has nodes.

QUEUED and TRIED hold the last search that did so with each node. TRIED ends in a count of searches.
"""


@inner_kernel
def usable_templates(nodes: NDArray[Any], in_any: Ints) -> Ints:
    """The nodes that some described graph has too, those with fewest parents first."""
    places = np.zeros(len(nodes) + 1, np.int64)
    for node in nodes:
        node["usable"] = has(in_any, wide(0), wide(node["label"]))
        places[node["parents_end"] - node["parents"] + 1] += node["usable"]
    for degree in range(len(nodes)):
        places[degree + 1] += places[degree]
    usable = np.empty(places[len(nodes)], np.int64)
    for index in range(len(nodes)):
        if nodes[index]["usable"]:
            degree = nodes[index]["parents_end"] - nodes[index]["parents"]
            usable[places[degree]] = index
            places[degree] += 1
    return usable


@kernel_part
def edit_bits(
    given: Given, logs: Ints, template: int, scratch: Ints, anchors: int, limit: int
) -> int:
    """The bits to drop the template's other parents and to name the anchors that it lacks.

    The result is exact if it is below ``limit``.
    """
    if len(given.reach.sizes):
        return _tabulated_edit(given.nodes, given.reach, logs, template, scratch, anchors, limit)
    return _searched_edit(given.searches, logs, template, scratch, anchors, limit)


@borrowing_kernel
def _tabulated_edit(
    nodes: NDArray[Any],
    reach: Reach,
    logs: Ints,
    template: int,
    scratch: Ints,
    anchors: int,
    limit: int,
) -> int:
    node, kept, farthest = nodes[np.uint64(template)], 0, 0
    for index in range(anchors):
        code = code_of(reach, node, nodes[np.uint32(scratch[ANCHORS, np.uint64(index)])])
        kept += code == PARENT
        farthest = max(farthest, code)
    degree, moved = node["parents_end"] - node["parents"], anchors - kept
    dropped = enc(logs, degree - kept, degree)
    if moved == 0 or dropped >= limit:
        return dropped
    if farthest == UNREACHABLE:
        return dropped + enc(logs, moved, len(nodes))
    return dropped + within_ball(logs, moved, farthest - 1, ball_size(reach, node, farthest - 1))


@borrowing_kernel
def _searched_edit(
    searches: Searches, logs: Ints, template: int, scratch: Ints, anchors: int, limit: int
) -> int:
    nodes, links = searches.nodes, searches.links
    node = nodes[template]
    place, end = wide(node["parents"]), node["parents_end"]
    degree = end - place
    moved, reachable = wide(0), True
    for index in range(anchors):
        anchor = scratch[ANCHORS, index]
        while place < end and links[place] < anchor:
            place += 1
        if place == end or links[place] != anchor:
            scratch[MOVED, moved] = anchor
            moved += 1
            reachable &= nodes[anchor]["component"] == node["component"]
    dropped = enc(logs, degree - (anchors - moved), degree)
    if moved == 0 or dropped >= limit:
        return dropped
    if not reachable:
        return dropped + enc(logs, moved, len(nodes))
    left = limit - dropped
    return dropped + ball_bits(searches, logs, template, scratch[MOVED], moved, moved, left)


@kernel_part
def search(
    given: Given,
    logs: Ints,
    usable: Ints,
    scratch: Ints,
    anchors: int,
    carriers: Ints,
    graph: int,
    limit: int,
    shortlist: NDArray[Any],
) -> int:
    """The least `edit_bits` over the templates that the described graph has, or else ``limit``.

    ``shortlist`` receives the best usable templates, in order, up to the one found. For any other
    graph with these anchors, the first of them that it has is its best. The list ends in a label
    of −1, with bits that no template off the list can beat.
    """
    nodes, links, reach, searches = given
    scratch[TRIED, -1] += 1
    turn = scratch[TRIED, -1]
    best, listed = limit, wide(0)

    def consider(template: int, best: int, listed: int) -> tuple[int, int]:
        if scratch[TRIED, template] != turn and nodes[template]["usable"]:
            scratch[TRIED, template] = turn
            bits = edit_bits(given, logs, template, scratch, anchors, best)
            if bits < best:
                label = wide(nodes[template]["label"])
                rank = _insert(shortlist, listed, bits, label)
                if has(carriers, label, graph):
                    best, listed = bits, rank
                listed = min(listed + 1, SHORTLIST)
        return best, listed

    # Only an anchor's children have a parent worth keeping. Those of the loneliest anchor, the
    # pivot, tend to have the smallest balls, which then cut the other searches short.
    first = _loneliest(given, scratch, anchors)
    pivot = nodes[scratch[ANCHORS, first]]
    together = True
    for index in range(anchors):
        anchor = nodes[scratch[ANCHORS, (first + index) % anchors]]
        together &= anchor["component"] == pivot["component"]
        for place in range(anchor["neighbours"], anchor["children_end"]):
            best, listed = consider(wide(links[place]), best, listed)

    # Any other template names all anchors, in a ball if it can reach them. That ball holds the
    # pivot, and the smallest that does so only grows along a shortest path away from it.
    # So the search spreads from there, and ends wherever that ball alone costs too much. Among
    # hubs it would spread everywhere: it stops once trying all usable templates is less work.
    head, tail, budget = 0, int(together), len(usable)
    scratch[QUEUE, 0], scratch[QUEUED, scratch[ANCHORS, first]] = scratch[ANCHORS, first], turn
    while head < tail and budget >= 0:
        template = wide(scratch[QUEUE, head])
        head += 1
        if len(reach.sizes):
            radius = abs(code_of(reach, nodes[template], pivot) - 1)  # a PARENT is one hop away
            ball = within_ball(logs, anchors, radius, ball_size(reach, nodes[template], radius))
        else:
            ball = ball_bits(searches, logs, template, scratch[QUEUE], wide(1), anchors, best)
        if ball < best:
            best, listed = consider(template, best, listed)
            if within_ball(logs, anchors, wide(1), wide(2)) >= best:
                break
            for place in range(nodes[template]["neighbours"], nodes[template]["neighbours_end"]):
                other = links[place]
                if scratch[QUEUED, other] != turn:
                    scratch[QUEUED, other], scratch[QUEUE, tail] = turn, other
                    tail += 1
                    budget -= nodes[other]["neighbours_end"] - nodes[other]["neighbours"]

    # The rest drop all their parents and, if the spread was complete, cannot reach every anchor.
    least = enc(logs, anchors, len(nodes) if budget >= 0 else anchors)
    for template in usable:
        degree = nodes[template]["parents_end"] - nodes[template]["parents"]
        if least + enc(logs, degree, degree) >= best:
            break
        if budget < 0 or not together or nodes[template]["component"] != pivot["component"]:
            best, listed = consider(template, best, listed)

    shortlist[listed]["bits"] = best if listed < SHORTLIST else shortlist[listed - 1]["bits"]
    shortlist[listed]["label"] = -1
    return best


@inlined_kernel
def _loneliest(given: Given, scratch: Ints, anchors: int) -> int:
    """Which anchor has the fewest paths of two hops."""
    nodes, links = given.nodes, given.links
    loneliest, fewest = 0, len(links)
    for index in range(anchors if anchors > 1 else 0):
        anchor, paths = nodes[scratch[ANCHORS, index]], 0
        for place in range(anchor["neighbours"], anchor["neighbours_end"]):
            paths += nodes[links[place]]["neighbours_end"] - nodes[links[place]]["neighbours"]
        if paths < fewest:
            loneliest, fewest = index, paths
    return loneliest


@inlined_kernel
def _insert(shortlist: NDArray[Any], listed: int, bits: int, label: int) -> int:
    """Put a template in its place among the first ``listed``, and return that place."""
    rank = listed
    while rank and shortlist[rank - 1]["bits"] > bits:
        shortlist[rank] = shortlist[rank - 1]
        rank -= 1
    shortlist[rank]["bits"], shortlist[rank]["label"] = bits, label
    return rank
