"""How the graphs to be described lie on the given one, and the room that the stages work in."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from metaphylo.accelerate import inlined_kernel, kernel_part
from metaphylo.methods.rdl.bits import NEVER, enc, wide
from metaphylo.methods.rdl.given import Given
from metaphylo.methods.rdl.holders import settle, tally
from metaphylo.methods.rdl.targets import Targets, has
from metaphylo.methods.rdl.templates import ANCHORS, SHORTLIST, TEMPLATE, usable_templates
from metaphylo.model.arrays import Ints


class Overlap(NamedTuple):
    number: Ints
    """G1's node for each label, or −1."""
    new: Ints
    """n2 − n12 for each G2."""
    usable: Ints
    """The nodes of G1 that stage 3 may take as templates."""
    unanchored: Ints
    """Each G2's best edit for a node with no parent in G1."""
    shortlists: NDArray[Any]
    """One for each node of G1 as the only anchor, and a last one for any other anchors."""
    scratch: Ints
    tallies: Ints
    """Room for a `tally` for each number of parents."""


@kernel_part
def overlap_of(
    given: Given, number: Ints, targets: Targets, logs: Ints, search_templates: bool
) -> Overlap:
    n1, graphs = len(given.nodes), len(targets.sizes)
    new = np.zeros(graphs + 1, np.int64)
    for variant, label in enumerate(targets.labels):
        if number[label] < 0:
            tally(targets.holders, variant, wide(1), new)
    settle(new)

    usable = usable_templates(given, targets.in_any)[: n1 * search_templates]
    unanchored = np.empty(graphs, np.int64)
    for graph in range(graphs):
        unanchored[graph] = NEVER
        for template in usable:  # the first that G2 has, since it has fewest parents to drop
            node = given.nodes[template]
            if has(targets.carriers, wide(node["label"]), graph):
                parents = node["parents_end"] - node["parents"]
                unanchored[graph] = enc(logs, parents, parents)
                break

    shortlists = np.empty((n1 + 1, SHORTLIST + 1), TEMPLATE)
    for row in range(n1):
        shortlists[row, 0]["bits"], shortlists[row, 0]["label"] = 0, -1
    scratch = np.zeros((4, n1 + 1), np.int32)
    tallies = np.zeros((len(targets.plain_bits), graphs + 1), np.int64)
    return Overlap(number, new, usable, unanchored, shortlists, scratch, tallies)


@inlined_kernel
def split_parents(targets: Targets, variant: int, number: Ints, scratch: Ints) -> tuple[int, int]:
    """Count the parents that G1 has, which become the ANCHORS in ``scratch``, and the others."""
    first, end = targets.parent_starts[variant], targets.parent_starts[variant + 1]
    anchors = wide(0)
    for place in range(np.uint64(first), np.uint64(end)):
        anchor = number[np.uint32(targets.parents[place])]
        scratch[ANCHORS, np.uint64(anchors)] = anchor
        anchors += anchor >= 0
    return anchors, end - first - anchors
