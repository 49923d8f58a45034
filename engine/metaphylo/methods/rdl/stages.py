"""DL(G2 | G1): the bits to describe a graph G2 to a reader who has G1, in the paper's three stages.

G1 and G2 have n1 and n2 nodes, and share the set S of n12 nodes. pa1(v) and pa2(v) are v's parents
in each. bits.py defines ``enc`` and ``plain``. With a node u of G1 as its template, v costs

    from(v, u) = edit(v, u) + enc(|pa2(v) − S|, n2 − n12)

where templates.py defines ``edit``, and the second term names the parents that G1 lacks.
Each stage adds its bits for all G2 at once. overlap.py works out a variant's edit only once, and
counts the variants whose bits depend only on their number of parents.
"""

from typing import NamedTuple

import numpy as np

from metaphylo.accelerate import borrowing_kernel, inlined_kernel, kernel, lowest_bit
from metaphylo.methods.rdl.bits import BIT, NEVER, enc, log, wide
from metaphylo.methods.rdl.given import Given, given_of
from metaphylo.methods.rdl.overlap import (
    ANCHORED,
    EDITS,
    SHARED,
    UNANCHORED,
    Overlap,
    lay_over,
    overlap_of,
    split_parents,
)
from metaphylo.methods.rdl.targets import Targets, has
from metaphylo.methods.rdl.templates import ANCHORS, search, usable_templates
from metaphylo.model.arrays import Ints


class Description(NamedTuple):
    lengths: Ints
    """DL(G2 | G1), with a row for each G1 and a column for each G2."""
    variant_bits: Ints
    """Each variant's bits in stage 2 or 3, if there is one G1 and one G2."""


@kernel
def describe(
    edges: Ints, starts: Ints, rows: Ints, targets: Targets, logs: Ints, search_templates: bool
) -> Description:
    """Describe every target, given each of these graphs. It is quickest if relatives follow."""
    lengths = np.zeros((len(rows), targets.plain_bits.shape[1]), np.int64)
    overlap = overlap_of(targets)
    for place in range(len(rows)):
        own = edges[starts[rows[place]] : starts[rows[place] + 1]]
        given = given_of(own, overlap.number, len(targets.parents))
        usable = usable_templates(given.nodes, targets.in_any)
        lay_over(given, targets, overlap, logs)
        stage1(len(given.nodes), targets, overlap, logs, lengths[place])
        stage2(overlap, logs, lengths[place])
        usable = usable[: len(usable) * search_templates]
        stage3_unanchored(given, usable, targets, overlap, logs, lengths[place])
        stage3_anchored(given, usable, targets, overlap, logs, lengths[place])

    bits = overlap.anchored_bits
    for variant in range(len(bits)):
        if overlap.kinds[variant] != ANCHORED:
            bits[variant] = overlap.edits[variant] + overlap.prices[overlap.kinds[variant]]
    return Description(lengths[:, : len(targets.sizes)], bits)


@borrowing_kernel
def stage1(n1: int, targets: Targets, overlap: Overlap, logs: Ints, lengths: Ints) -> None:
    """Name the nodes of G1 that G2 lacks: enc(n1 − n12, n1)."""
    for graph in range(len(overlap.new)):
        n12 = targets.sizes[graph] - overlap.new[graph]
        lengths[graph] += enc(logs, n1 - n12, n1)


@borrowing_kernel
def stage2(overlap: Overlap, logs: Ints, lengths: Ints) -> None:
    """Describe each shared node as its own template: Σ v in S: from(v, v)."""
    steps, edits = overlap.steps, 0
    for graph in range(len(overlap.new)):
        edits += steps[EDITS, graph]
        lengths[graph] += edits
    for kind in range(SHARED + 2, len(steps), 2):
        foreign, count, price = (kind - SHARED) // 2, 0, 0
        for graph in range(len(overlap.new) if overlap.members[kind] else 0):
            count += steps[kind, graph]
            price = overlap.naming[foreign, graph]
            lengths[graph] += count * price
        overlap.prices[kind] = price


@borrowing_kernel
def stage3_unanchored(
    given: Given, usable: Ints, targets: Targets, overlap: Overlap, logs: Ints, lengths: Ints
) -> None:
    """Describe each new node plainly or from its best template, with one bit to say which:

    Σ v in G2 − S: 1 + min(plain(v), log n1 + min u in S: from(v, u))

    Here are the nodes with no parent in G1. Their best template has fewest parents to drop.
    """
    steps, emptied = overlap.steps, overlap.emptied
    for graph in range(len(overlap.new)):
        emptied[graph] = NEVER
        for rank in range(len(usable)):
            node = given.nodes[usable[rank]]
            if has(targets.carriers, wide(node["label"]), graph):
                parents = node["parents_end"] - node["parents"]
                emptied[graph] = log(logs, len(given.nodes)) + enc(logs, parents, parents)
                break
    for kind in range(UNANCHORED, len(steps), 2):
        foreign, count, price = (kind - UNANCHORED) // 2, 0, 0
        for graph in range(len(overlap.new) if overlap.members[kind] else 0):
            count += steps[kind, graph]
            edited = emptied[graph] + overlap.naming[foreign, graph]
            price = BIT + min(targets.plain_bits[foreign, graph], edited)
            lengths[graph] += count * price
        overlap.prices[kind] = price


@borrowing_kernel
def stage3_anchored(
    given: Given, usable: Ints, targets: Targets, overlap: Overlap, logs: Ints, lengths: Ints
) -> None:
    """The other new nodes. Each template on a shortlist serves 64 graphs at a time."""
    shortlists, scratch = overlap.shortlists, overlap.scratch
    n1, carriers, holders = len(given.nodes), targets.carriers, targets.holders.words
    log_n1, least = log(logs, n1), 0 if len(usable) else NEVER
    for row in range(n1):
        shortlists[row, 0]["bits"], shortlists[row, 0]["label"] = least, -1

    for variant in range(len(holders)):
        if overlap.kinds[variant] != ANCHORED:
            continue
        anchors, foreign = split_parents(targets, variant, overlap.number, scratch)
        shortlists[n1, 0]["bits"], shortlists[n1, 0]["label"] = least, -1
        shortlist = shortlists[scratch[ANCHORS, 0] if anchors == 1 else n1]
        plain, naming = targets.plain_bits[anchors + foreign], overlap.naming[foreign]
        before = lengths[0]
        for word in range(holders.shape[1]):
            waiting, rank = holders[variant, word], 0
            while waiting:
                label, edit = shortlist[rank]["label"], shortlist[rank]["bits"]
                served, rank = waiting & carriers[label, word] if label >= 0 else waiting, rank + 1
                # Past the list's end the edit is only a bound. Search, unless plain(v) beats that.
                doubtful = waiting if label < 0 else 0
                while doubtful:
                    graph = 64 * word + lowest_bit(doubtful)
                    limit = plain[graph] - log_n1 - naming[graph]
                    if edit < limit:
                        edit = search(
                            given, logs, usable, scratch, anchors, carriers, graph, limit, shortlist
                        )
                        served, rank = doubtful & -doubtful, 0
                        break
                    doubtful &= doubtful - 1
                if served:
                    waiting ^= served
                    _add_shorter(lengths, word, served, plain, naming, log_n1 + edit)
        overlap.anchored_bits[variant] = lengths[0] - before


@inlined_kernel
def _add_shorter(
    lengths: Ints, word: int, served: int, plain: Ints, naming: Ints, rest: int
) -> None:
    """For the graphs of a word that are served. Without a branch, the loop runs as vectors."""
    for bit in range(64):
        graph = np.uint64(64 * word + bit)
        lengths[graph] += (BIT + min(plain[graph], naming[graph] + rest)) & -(served >> bit & 1)
