"""DL(G2 | G1): the bits to describe a graph G2 to a reader who has G1, in the paper's three stages.

G1 and G2 have n1 and n2 nodes, and share the set S of n12 nodes. pa1(v) and pa2(v) are v's parents
in each. bits.py defines ``enc`` and ``plain``. With a node u of G1 as its template, v costs

    from(v, u) = edit(v, u) + enc(|pa2(v) − S|, n2 − n12)

where templates.py defines ``edit``, and the second term names the parents that G1 lacks.
Each stage adds its bits for all G2 at once. It works out a variant's edit only once, and counts
the variants whose bits depend only on their number of parents.
"""

from typing import NamedTuple

import numpy as np

from metaphylo.accelerate import borrowing_kernel, kernel, kernel_part
from metaphylo.methods.rdl.bits import BIT, NEVER, enc, log, wide
from metaphylo.methods.rdl.given import Given, given_of
from metaphylo.methods.rdl.holders import tally
from metaphylo.methods.rdl.overlap import Overlap, overlap_of, split_parents
from metaphylo.methods.rdl.targets import Targets
from metaphylo.methods.rdl.templates import ANCHORS, edit_bits, first_listed, search
from metaphylo.model.arrays import Ints


class Description(NamedTuple):
    lengths: Ints
    """DL(G2 | G1) for each target G2."""
    variant_bits: Ints
    """Each variant's bits in stage 2 or 3, if there is one target."""


@kernel
def describe(
    edges: Ints, targets: Targets, label_count: int, logs: Ints, search_templates: bool
) -> Description:
    """Describe every target, given the graph with these edges."""
    number = np.empty(label_count, np.int32)
    given = given_of(edges, number, len(targets.labels))
    overlap = overlap_of(given, number, targets, logs, search_templates)
    lengths, own = np.zeros(len(targets.sizes), np.int64), np.zeros(len(targets.labels), np.int64)
    bits = Description(lengths, own)
    stage1(given, targets, overlap, logs, bits)
    stage2(given, targets, overlap, logs, bits)
    stage3(given, targets, overlap, logs, bits)
    return bits


@kernel_part
def stage1(given: Given, targets: Targets, overlap: Overlap, logs: Ints, bits: Description) -> None:
    """Name the nodes of G1 that G2 lacks: enc(n1 − n12, n1)."""
    n1 = len(given.nodes)
    for graph, n2 in enumerate(targets.sizes):
        n12 = n2 - overlap.new[graph]
        bits.lengths[graph] += enc(logs, n1 - n12, n1)


@borrowing_kernel
def stage2(given: Given, targets: Targets, overlap: Overlap, logs: Ints, bits: Description) -> None:
    """Describe each shared node as its own template: Σ v in S: from(v, v)."""
    number, new, _, _, _, scratch, tallies = overlap
    # Row 0 sums the edits, and row k counts the nodes with k parents that G1 lacks.
    for variant, label in enumerate(targets.labels):
        if number[label] >= 0:
            anchors, foreign = split_parents(targets, variant, number, scratch)
            edit = edit_bits(given, logs, wide(number[label]), scratch, anchors, wide(NEVER))
            if edit:
                tally(targets.holders, variant, edit, tallies[0])
            if foreign:
                tally(targets.holders, variant, wide(1), tallies[foreign])
            if len(bits.lengths) == 1:
                bits.variant_bits[variant] = edit + enc(logs, foreign, new[0])
    for foreign in range(len(tallies)):
        total = 0
        for graph in range(len(bits.lengths)):
            total, tallies[foreign, graph] = total + tallies[foreign, graph], 0
            if total:
                bits.lengths[graph] += total * (enc(logs, foreign, new[graph]) if foreign else 1)


@borrowing_kernel
def stage3(given: Given, targets: Targets, overlap: Overlap, logs: Ints, bits: Description) -> None:
    """Describe each new node plainly or from its best template, with one bit to say which:

    Σ v in G2 − S: 1 + min(plain(v), log n1 + min u in S: from(v, u))
    """
    number, new, usable, unanchored, shortlists, scratch, tallies = overlap
    n1, carriers, (runs, run_starts) = len(given.nodes), targets.carriers, targets.holders

    def codes(parents: int, foreign: int, graph: int) -> tuple[int, int]:
        """plain(v), and the other code but for its edit."""
        rest = log(logs, n1) + (enc(logs, foreign, new[graph]) if foreign else 0)
        return targets.plain_bits[np.uint64(parents), graph], rest

    for variant, label in enumerate(targets.labels):
        if number[label] >= 0:
            continue
        anchors, foreign = split_parents(targets, variant, number, scratch)
        if not anchors and len(bits.lengths) > 1:
            tally(targets.holders, variant, wide(1), tallies[foreign])
            continue
        shortlists[n1, 0]["bits"], shortlists[n1, 0]["label"] = 0, -1
        shortlist, own = shortlists[scratch[ANCHORS, 0] if anchors == 1 else n1], 0
        for run in range(run_starts[variant], run_starts[variant + 1]):
            for graph in range(np.uint64(runs[run, 0]), np.uint64(runs[run, 1])):
                (plain, rest), edit = codes(anchors + foreign, foreign, graph), unanchored[graph]
                if anchors and len(usable):
                    edit, certain = first_listed(shortlist, carriers, wide(graph))
                    if not certain and rest + edit < plain:
                        among = carriers, wide(graph), plain - rest, shortlist
                        edit = search(given, logs, usable, scratch, anchors, *among)
                own = BIT + min(plain, rest + edit)
                bits.lengths[graph] += own
        bits.variant_bits[variant] = own

    for foreign in range(len(tallies)):
        count = 0
        for graph in range(len(bits.lengths)):
            if count := count + tallies[foreign, graph]:
                plain, rest = codes(foreign, foreign, graph)
                bits.lengths[graph] += count * (BIT + min(plain, rest + unanchored[graph]))
