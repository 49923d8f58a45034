"""DL(G2 | G1), in its three stages. docs/methods/rdl.md has the formulas."""

from typing import NamedTuple

import numpy as np

from metaphylo.accelerate import kernel, popcount
from metaphylo.methods.rdl.bits import BIT, NEVER, enc, log, plain, wide
from metaphylo.methods.rdl.given import given_of
from metaphylo.methods.rdl.targets import Targets, has, labels_of, targets_of
from metaphylo.methods.rdl.templates import (
    ANCHORS,
    SHORTLIST,
    TEMPLATE,
    edit_bits,
    search,
    usable_templates,
)
from metaphylo.model.arrays import Ints

# Most variants need one more price once the pair is known, which depends only on how many of their
# parents G1 lacks. With k such parents, it is at SHARED + 2k for a node that G1 has, and at
# ADRIFT + 2k for a new node without anchors. A new node with anchors is priced on its own.
ANCHORED, SHARED, ADRIFT = range(3)


class Description(NamedTuple):
    lengths: Ints
    """DL(G2 | G1) for each target G2."""
    variant_bits: Ints
    """Each variant's bits in stage 2 or 3, if there is one target."""


@kernel
def describe(
    edges: Ints, targets: Targets, label_count: int, logs: Ints, stage3: bool
) -> Description:
    """Describe every target, given the graph with these edges."""
    variants, starts, labels, parents, parent_starts, present, in_any, _ = targets
    number = np.empty(label_count, np.int32)
    given = given_of(edges, number, len(labels))
    given_labels = labels_of(edges, label_count)
    usable = usable_templates(given, in_any)
    n1 = len(given.nodes)
    scratch = np.zeros((4, n1 + 1), np.int32)

    def find_anchors(variant: int) -> int:
        anchors = wide(0)
        for place in range(parent_starts[variant], parent_starts[variant + 1]):
            anchor = number[parents[place]]
            scratch[ANCHORS, anchors] = anchor
            anchors += anchor >= 0
        return anchors

    # All that depends on G1 and the variant alone. Variants with one and the same anchor share
    # that node's shortlist; those with more have their own.
    edits = np.zeros(len(labels), np.int64)
    price_of = np.empty(len(labels), np.uint32)
    foreign = np.empty(len(labels), np.int64)
    shortlist_of = np.empty(len(labels), np.uint32)
    lists, most_foreign = n1, 0
    for variant in range(len(labels)):
        anchors = find_anchors(variant)
        foreign[variant] = parent_starts[variant + 1] - parent_starts[variant] - anchors
        most_foreign = max(most_foreign, foreign[variant])
        node = wide(number[labels[variant]])
        if node >= 0:
            edits[variant] = edit_bits(given, logs, node, scratch, anchors, wide(NEVER))
            price_of[variant] = SHARED + 2 * foreign[variant]
        elif anchors:
            price_of[variant] = ANCHORED
            shortlist_of[variant] = scratch[ANCHORS, 0] if anchors == 1 else lists
            lists += anchors > 1
        else:
            price_of[variant] = ADRIFT + 2 * foreign[variant]
    shortlists = np.empty((lists, SHORTLIST + 1), TEMPLATE)
    for index in range(lists):
        shortlists[index, 0]["bits"], shortlists[index, 0]["label"] = 0, -1

    lengths = np.empty(len(starts) - 1, np.int64)
    variant_bits = np.zeros(len(labels), np.int64)
    prices = np.zeros(ADRIFT + 2 * most_foreign + 1, np.int64)
    anchored = np.empty(label_count + 1, np.uint32)
    for graph in range(len(lengths)):
        n2, n12 = starts[graph + 1] - starts[graph], 0
        for word in range(len(given_labels)):
            n12 += popcount(np.uint64(given_labels[word] & present[graph, word]))
        new = n2 - n12

        # Stage 1: the nodes of G1 that G2 lacks.
        total = enc(logs, n1 - n12, n1)

        # Stage 2, and stage 3 without anchors, where the template with fewest parents is best.
        edit = wide(NEVER)
        for index in range(len(usable) if stage3 else 0):
            if has(present, graph, wide(given.nodes[usable[index]]["label"])):
                edit = edit_bits(given, logs, usable[index], scratch, wide(0), edit)
                break
        for k in range(min(most_foreign, new) + 1):
            prices[SHARED + 2 * k] = enc(logs, k, new)
            fixed, break_even = _new_node_bits(logs, k, k, n1, n2, new)
            prices[ADRIFT + 2 * k] = fixed + min(edit, break_even)
        count = 0
        for place in range(starts[graph], starts[graph + 1]):
            member = variants[np.uint64(place)]
            price = price_of[member]
            total += edits[member] + prices[price]
            anchored[np.uint64(count)] = member
            count += price == ANCHORED

        # Stage 3 with anchors.
        for index in range(count):
            member = anchored[index]
            degree = parent_starts[member + 1] - parent_starts[member]
            fixed, edit = _new_node_bits(logs, degree, foreign[member], n1, n2, new)
            row = shortlist_of[member]
            for rank in range(SHORTLIST + 1 if stage3 else 0):
                listed = shortlists[row, rank]
                if listed["label"] < 0:
                    if listed["bits"] < edit:
                        edit = search(
                            given,
                            logs,
                            usable,
                            scratch,
                            find_anchors(member),
                            present,
                            graph,
                            edit,
                            shortlists[row],
                        )
                    break
                if has(present, graph, listed["label"]):
                    edit = min(edit, listed["bits"])
                    break
            variant_bits[member] = fixed + edit
            total += fixed + edit
        lengths[graph] = total

    for variant in range(len(labels)):
        variant_bits[variant] += edits[variant] + prices[price_of[variant]]
    return Description(lengths, variant_bits)


@kernel
def _new_node_bits(
    logs: Ints, parents: int, foreign: int, n1: int, n2: int, new: int
) -> tuple[int, int]:
    """Stage 3 costs the first number, plus the lesser of the second and the best edit.

    The first is one bit to choose a code, the template's name and the parents that G1 lacks. The
    second is the edit at which the plain code is just as short.
    """
    fixed = BIT + log(logs, n1) + enc(logs, foreign, new)
    return fixed, BIT + plain(logs, parents, n2) - fixed


@kernel
def pair_lengths(
    first: Ints, second: Ints, label_count: int, logs: Ints, stage3: bool
) -> tuple[float, float, float, float]:
    """DL(first), DL(second), DL(first | second) and DL(second | first) in bits, for other kernels.

    A graph is a C-ordered int32 array of one or more (source, target) rows, sorted by target and
    then source, without loops or repeats. Labels are below ``label_count``, and ``logs`` is
    ``log_factorials(label_count)``. Time and memory grow with the edges and the labels.
    """
    bounds = np.zeros(2, np.int64)
    bounds[1] = len(first)
    firsts = targets_of(first, bounds, label_count, logs)
    bounds[1] = len(second)
    seconds = targets_of(second, bounds, label_count, logs)
    return (
        firsts.lengths[0] / BIT,
        seconds.lengths[0] / BIT,
        describe(second, firsts, label_count, logs, stage3).lengths[0] / BIT,
        describe(first, seconds, label_count, logs, stage3).lengths[0] / BIT,
    )
