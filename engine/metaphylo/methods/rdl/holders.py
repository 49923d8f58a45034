"""Which graphs have each variant, as runs of consecutive graphs.

Relatives share most variants. With them side by side the runs are long, and to add a number for
all graphs of a run takes two steps, however long it is.
"""

from typing import NamedTuple

import numpy as np

from metaphylo.accelerate import inlined_kernel, kernel, kernel_part, popcount
from metaphylo.model.arrays import Ints

SKETCH_WORDS = 16


class Holders(NamedTuple):
    runs: Ints
    """Rows of a first graph and the one after the last."""
    starts: Ints
    """``runs[starts[i] : starts[i + 1]]`` are those of variant i."""


@kernel_part
def holders_of(variants: Ints, graph_starts: Ints, count: int) -> Holders:
    """From each graph's list of variants."""
    places, next_graph = np.zeros(count + 2, np.int64), np.zeros(count, np.int64)
    for graph in range(len(graph_starts) - 1):
        for place in range(graph_starts[graph], graph_starts[graph + 1]):
            variant = variants[place]
            places[variant + 2] += graph == 0 or next_graph[variant] != graph
            next_graph[variant] = graph + 1
    for variant in range(count):
        places[variant + 2] += places[variant + 1]
        next_graph[variant] = -1
    runs = np.empty((places[-1], 2), np.uint32)
    for graph in range(len(graph_starts) - 1):
        for place in range(graph_starts[graph], graph_starts[graph + 1]):
            variant = variants[place]
            if next_graph[variant] != graph:
                runs[places[variant + 1], 0] = graph
                places[variant + 1] += 1
            runs[places[variant + 1] - 1, 1] = next_graph[variant] = graph + 1
    return Holders(runs, places[:-1])


@inlined_kernel
def tally(holders: Holders, variant: int, amount: int, steps: Ints) -> None:
    """Add an amount for each graph that has the variant, as steps from one graph to the next."""
    for run in range(np.uint64(holders.starts[variant]), np.uint64(holders.starts[variant + 1])):
        steps[holders.runs[run, 0]] += amount
        steps[holders.runs[run, 1]] -= amount


@inlined_kernel
def settle(steps: Ints) -> None:
    """Turn the steps of a `tally` into each graph's total."""
    for graph in range(len(steps) - 1):
        steps[graph + 1] += steps[graph]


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
