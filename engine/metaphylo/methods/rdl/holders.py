"""Which graphs have each variant, as runs of consecutive graphs.

Relatives share most variants. With them side by side the runs are long, and to add a number for
all graphs of a run takes two steps, however long it is.
"""

from typing import NamedTuple

import numpy as np

from metaphylo.accelerate import inlined_kernel, kernel, kernel_part, lowest_bit, popcount
from metaphylo.model.arrays import Ints

SKETCH_WORDS = 16


class Holders(NamedTuple):
    borders: Ints
    """For each run, its first graph and the one after its last."""
    starts: Ints
    """``borders[starts[i] : starts[i + 1]]`` are those of variant i."""
    words: Ints
    """The same as bits: variants × graphs, 64 to a word."""


@kernel_part
def holders_of(variants: Ints, graph_starts: Ints, count: int) -> Holders:
    """From each graph's list of variants."""
    words = np.zeros((count, (len(graph_starts) - 1) // 64 + 1), np.int64)
    for graph in range(len(graph_starts) - 1):
        for place in range(graph_starts[graph], graph_starts[graph + 1]):
            words[variants[place], graph >> 6] |= 1 << (graph & 63)
    borders, starts = np.empty(2 * graph_starts[-1], np.uint32), np.zeros(count + 1, np.int64)
    for variant in range(count):
        found, before = starts[variant], 0
        for place in range(words.shape[1]):
            word = words[variant, place]
            changes, before = word ^ (word << 1 | before), word >> 63 & 1
            while changes:
                borders[found] = 64 * place + lowest_bit(changes)
                found += 1
                changes &= changes - 1
        starts[variant + 1] = found
    return Holders(borders[: starts[count]], starts, words)


@inlined_kernel
def tally(holders: Holders, variant: int, amount: int, steps: Ints) -> None:
    """Add an amount for each graph that has the variant, as steps from one graph to the next."""
    border, end = holders.starts[np.uint64(variant)], holders.starts[np.uint64(variant + 1)]
    while border < end:
        steps[holders.borders[np.uint64(border)]] += amount
        steps[holders.borders[np.uint64(border + 1)]] -= amount
        border += 2


@kernel
def relatives_together(edges: Ints, starts: Ints) -> Ints:
    """An order of the graphs in which each is followed by about the nearest of the rest."""
    count = len(starts) - 1
    order, sketches = np.empty(count, np.int64), np.zeros((count, SKETCH_WORDS), np.int64)
    for graph in range(count):
        order[graph] = graph
        for edge in range(starts[graph], starts[graph + 1]):
            # Each edge flips one bit, so sketches differ where the graphs do.
            code = (edges[edge, 0] * 0x9E3779B1 + edges[edge, 1]) * 0x9E3779B1 >> 20
            sketches[graph, (code >> 6) % SKETCH_WORDS] ^= 1 << (code & 63)
    for place in range(1, count):
        last, nearest, least = sketches[place - 1], place, 64 * SKETCH_WORDS
        for other in range(place, count):
            apart = 0
            for word in range(SKETCH_WORDS):
                apart += popcount(np.uint64(last[word] ^ sketches[other, word]))
            if apart < least:
                nearest, least = other, apart
        order[place], order[nearest] = order[nearest], order[place]
        for word in range(SKETCH_WORDS):
            moved = sketches[nearest, word]
            sketches[nearest, word], sketches[place, word] = sketches[place, word], moved
    return order
