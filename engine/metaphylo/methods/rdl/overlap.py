"""How the graphs to be described lie on the given one, and the room that the stages work in.

Most variants cost the same given one graph as given its relative. So the sums over variants pass
from one given graph to the next, and only what has changed is tallied.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from metaphylo.accelerate import borrowing_kernel, inlined_kernel, kernel_part
from metaphylo.methods.rdl.bits import NEVER, enc, wide
from metaphylo.methods.rdl.given import Given
from metaphylo.methods.rdl.holders import tally
from metaphylo.methods.rdl.targets import Targets
from metaphylo.methods.rdl.templates import ANCHORS, SHORTLIST, TEMPLATE, edit_bits
from metaphylo.model.arrays import Ints

SHARED, ANCHORED, UNANCHORED = 0, 1, 3
"""The kinds of variant: a node of G1, a new node with a parent in G1, and one with none.

SHARED and UNANCHORED rise by 2 for each parent that G1 lacks, so new nodes have the odd kinds.
"""
EDITS = SHARED
"""That kind costs nothing but its edit, and needs no count. So its row sums all shared edits."""


class Overlap(NamedTuple):
    number: Ints
    """G1's node for each label, or −1."""
    kinds: Ints
    edits: Ints
    """Of each variant; 0 for a new node."""
    members: Ints
    """How many variants each kind has."""
    steps: Ints
    """Kinds × G2: how many variants of the kind it has, as a `tally`."""
    new: Ints
    """n2 − n12 for each G2."""
    naming: Ints
    """enc(k, n2 − n12), with a row for each number k of parents that G1 lacks."""
    emptied: Ints
    """The least bits in which each G2 can name a template and drop its parents."""
    prices: Ints
    anchored_bits: Ints
    """What each kind, and each ANCHORED variant, cost in the last G2."""
    shortlists: NDArray[Any]
    """One for each node of G1 as the only anchor, and then one for any other anchors."""
    scratch: Ints


@kernel_part
def overlap_of(targets: Targets) -> Overlap:
    """Before the first given graph, every variant is SHARED and free."""
    labels, variants, graphs = len(targets.carriers), len(targets.labels), len(targets.sizes)
    kinds = UNANCHORED + 2 * len(targets.plain_bits)
    return Overlap(
        np.empty(labels, np.int32),
        np.zeros(variants, np.int64),
        np.zeros(variants, np.int64),
        np.zeros(kinds, np.int64),
        np.zeros((kinds, graphs + 1), np.int64),
        np.zeros(graphs, np.int64),
        np.zeros(targets.plain_bits.shape, np.int64),
        np.zeros(graphs, np.int64),
        np.zeros(kinds, np.int64),
        np.zeros(variants, np.int64),
        np.empty((labels + 1, SHORTLIST + 1), TEMPLATE),
        np.zeros((5, labels + 1), np.int64),
    )


@borrowing_kernel
def lay_over(given: Given, targets: Targets, overlap: Overlap, logs: Ints) -> None:
    """Bring kinds, edits and their sums up to date with a new given graph."""
    number, kinds, edits, members, steps, new = overlap[:6]
    scratch, most_foreign = overlap.scratch, 0
    for variant in range(len(kinds)):
        anchors, foreign = split_parents(targets, variant, number, scratch)
        most_foreign = max(most_foreign, foreign)
        node = wide(number[np.uint32(targets.labels[variant])])
        if node >= 0:
            kind = SHARED + 2 * foreign
            edit = edit_bits(given, logs, node, scratch, anchors, wide(NEVER))
        else:
            kind, edit = ANCHORED if anchors else UNANCHORED + 2 * foreign, 0
        if edit != edits[variant]:
            tally(targets.holders, variant, edit - edits[variant], steps[EDITS])
        if kind != kinds[variant]:
            for changed, amount in (kinds[variant], -1), (kind, 1):
                if changed != SHARED:
                    members[changed] += amount
                    tally(targets.holders, variant, amount, steps[changed])
        kinds[variant], edits[variant] = kind, edit

    for graph in range(len(new)):
        new[graph] = 0
    for kind in range(ANCHORED, len(steps), 2):
        for graph in range(len(new) if members[kind] else 0):
            new[graph] += steps[kind, graph]
    total = 0
    for graph in range(len(new)):
        new[graph] = total = total + new[graph]
    for foreign in range(most_foreign + 1):
        for graph in range(len(new)):
            overlap.naming[foreign, graph] = enc(logs, foreign, max(new[graph], foreign))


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
