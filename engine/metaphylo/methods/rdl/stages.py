"""DL(G2 | G1): the bits to describe a graph G2 to a reader who has G1, in the paper's three stages.

G1 and G2 have n1 and n2 nodes, and share the set S of n12 nodes. pa1(v) and pa2(v) are v's parents
in each. bits.py defines ``enc`` and ``plain``. With a node u of G1 as its template, v costs

    from(v, u) = edit(v, u) + enc(|pa2(v) − S|, n2 − n12)

where templates.py defines ``edit``, and the second term names the parents that G1 lacks.
Each stage adds its bits for all G2 at once, so that a variant's edit is worked out only once.
"""

from typing import NamedTuple

import numpy as np

from metaphylo.accelerate import kernel, kernel_part, popcount
from metaphylo.methods.rdl.bits import BIT, NEVER, enc, log, wide
from metaphylo.methods.rdl.given import Given, given_of
from metaphylo.methods.rdl.targets import Targets, has, labels_of
from metaphylo.methods.rdl.templates import (
    ANCHORS,
    SHORTLIST,
    TEMPLATE,
    edit_bits,
    search,
    usable_templates,
)
from metaphylo.model.arrays import Ints


class Description(NamedTuple):
    lengths: Ints
    """DL(G2 | G1) for each target G2."""
    variant_bits: Ints
    """Each variant's bits in stage 2 or 3, if there is one target."""


class Overlap(NamedTuple):
    """How the targets lie on G1."""

    number: Ints
    """G1's node for each label, or −1."""
    n12: Ints
    foreign_bits: Ints
    """enc(k, n2 − n12), with a row for each k and a column for each G2."""


@kernel
def describe(
    edges: Ints, targets: Targets, label_count: int, logs: Ints, search_templates: bool
) -> Description:
    """Describe every target, given the graph with these edges."""
    number = np.empty(label_count, np.int32)
    given = given_of(edges, number, len(targets.labels))
    overlap = _overlap(labels_of(edges, label_count), number, targets, logs)
    scratch = np.zeros((4, len(given.nodes) + 1), np.int32)
    bits = Description(
        np.zeros(len(targets.sizes), np.int64), np.zeros(len(targets.labels), np.int64)
    )
    stage1(given, overlap, logs, bits)
    stage2(given, targets, overlap, logs, scratch, bits)
    stage3(given, targets, overlap, logs, scratch, search_templates, bits)
    return bits


@kernel_part
def stage1(given: Given, overlap: Overlap, logs: Ints, bits: Description) -> None:
    """Name the nodes of G1 that G2 lacks: enc(n1 − n12, n1)."""
    n1 = len(given.nodes)
    for graph, n12 in enumerate(overlap.n12):
        bits.lengths[graph] += enc(logs, n1 - n12, n1)


@kernel_part
def stage2(
    given: Given, targets: Targets, overlap: Overlap, logs: Ints, scratch: Ints, bits: Description
) -> None:
    """Describe each shared node as its own template: Σ v in S: from(v, v)."""
    for variant, label in enumerate(targets.labels):
        node = wide(overlap.number[label])
        if node < 0:
            continue
        anchors, foreign = _split_parents(targets, variant, overlap.number, scratch)
        edit = edit_bits(given, logs, node, scratch, anchors, wide(NEVER))
        if edit or foreign:  # most nodes have the parents that they have in G1, and cost nothing
            for place in range(targets.holder_starts[variant], targets.holder_starts[variant + 1]):
                graph = targets.holders[np.uint64(place)]
                bits.lengths[graph] += edit + overlap.foreign_bits[np.uint64(foreign), graph]
            bits.variant_bits[variant] = edit + overlap.foreign_bits[foreign, 0]


@kernel_part
def stage3(
    given: Given,
    targets: Targets,
    overlap: Overlap,
    logs: Ints,
    scratch: Ints,
    search_templates: bool,
    bits: Description,
) -> None:
    """Describe each new node plainly or from its best template, with one bit to say which:

    Σ v in G2 − S: 1 + min(plain(v), log n1 + min u in S: from(v, u))
    """
    n1, holders, carriers, lengths = len(given.nodes), targets.holders, targets.carriers, bits[0]
    usable = usable_templates(given, targets.in_any)[: n1 * search_templates]
    unanchored = _unanchored_edits(given, targets, logs, usable)
    # Variants with one and the same anchor share that node's shortlist. The others take the last.
    shortlists = np.empty((n1 + 1, SHORTLIST + 1), TEMPLATE)
    for row in range(n1):
        shortlists[row, 0]["bits"], shortlists[row, 0]["label"] = 0, -1

    for variant, label in enumerate(targets.labels):
        if overlap.number[label] >= 0:
            continue
        anchors, foreign = _split_parents(targets, variant, overlap.number, scratch)
        plain, foreign_bits = targets.plain_bits[anchors + foreign], overlap.foreign_bits[foreign]
        shortlists[n1, 0]["bits"], shortlists[n1, 0]["label"] = 0, -1
        shortlist = shortlists[scratch[ANCHORS, 0] if anchors == 1 else n1]
        template_name, own = log(logs, n1), 0
        for place in range(targets.holder_starts[variant], targets.holder_starts[variant + 1]):
            graph = holders[np.uint64(place)]
            fixed = template_name + foreign_bits[graph]
            edit = unanchored[graph]
            if anchors and search_templates:
                rank = np.uint64(0)
                while shortlist[rank]["label"] >= 0 and not has(
                    carriers, shortlist[rank]["label"], wide(graph)
                ):
                    rank += np.uint64(1)
                edit, limit = shortlist[rank]["bits"], plain[graph] - fixed
                if shortlist[rank]["label"] < 0 and edit < limit:
                    edit = search(
                        given,
                        logs,
                        usable,
                        scratch,
                        anchors,
                        carriers,
                        wide(graph),
                        limit,
                        shortlist,
                    )
            own = BIT + min(plain[graph], fixed + edit)
            lengths[graph] += own
        bits.variant_bits[variant] = own


@kernel_part
def _overlap(given_labels: Ints, number: Ints, targets: Targets, logs: Ints) -> Overlap:
    n12 = np.zeros(len(targets.sizes), np.int64)
    foreign_bits = np.empty(targets.plain_bits.shape, np.int64)
    for graph in range(len(n12)):
        shared = 0
        for word in range(len(given_labels)):
            shared += popcount(np.uint64(given_labels[word] & targets.present[graph, word]))
        n12[graph] = shared
    for k in range(len(foreign_bits)):
        for graph in range(len(n12)):
            foreign_bits[k, graph] = enc(logs, k, max(k, targets.sizes[graph] - n12[graph]))
    return Overlap(number, n12, foreign_bits)


@kernel_part
def _split_parents(targets: Targets, variant: int, number: Ints, scratch: Ints) -> tuple[int, int]:
    """Count the parents that G1 has, which become the ANCHORS in ``scratch``, and the others."""
    first, end = targets.parent_starts[variant], targets.parent_starts[variant + 1]
    anchors = wide(0)
    for place in range(first, end):
        anchor = number[targets.parents[place]]
        scratch[ANCHORS, anchors] = anchor
        anchors += anchor >= 0
    return anchors, end - first - anchors


@kernel_part
def _unanchored_edits(given: Given, targets: Targets, logs: Ints, usable: Ints) -> Ints:
    """Each G2's best edit for a node with no parent in G1: the template with fewest to drop."""
    edits = np.empty(len(targets.sizes), np.int64)
    for graph in range(len(edits)):
        edits[graph] = NEVER
        for template in usable:
            if has(targets.carriers, wide(given.nodes[template]["label"]), graph):
                parents = given.nodes[template]["parents_end"] - given.nodes[template]["parents"]
                edits[graph] = enc(logs, parents, parents)
                break
    return edits
