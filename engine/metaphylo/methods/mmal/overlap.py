"""Step 5: the largest connected part that two organisms share in a module."""

import numpy as np

from metaphylo.accelerate import inlined_kernel, kernel, lowest_bit, popcount
from metaphylo.methods.mmal.module_graphs import ModuleGraphs
from metaphylo.model.arrays import Floats, Ints

SLOTS_PER_GRAPH = 16
MOST_SLOTS = 1 << 14
_PARENT, _EDGES = 0, 1
_SIZE, _MODULE, _WORDS = range(3)
"""Where a row of the memo has a largest part's size, and the common edges that it was found in."""


@kernel
def add_scores(
    graphs: ModuleGraphs, graph_of: Ints, start: int, all_modules: bool, sums: Floats
) -> None:
    """Add to each row of ``sums`` an organism's scores against all up to itself, from ``start``."""
    node_counts, edge_counts, _, starts, _, nodes = graphs
    modules, count = node_counts.shape
    widest, slots = 0, 1
    for module in range(modules):
        widest = max(widest, starts[module + 1] - starts[module])
    # Many pairs have the same edges in common, most of all among many organisms.
    while slots < min(SLOTS_PER_GRAPH * count, MOST_SLOTS):
        slots *= 2
    memo, parts = np.zeros((slots, _WORDS + widest), np.int64), np.zeros((nodes, 2), np.int64)
    fullest, is_done = np.zeros(count, np.int64), np.zeros(count, np.int64)
    scores, spread = np.zeros(count), np.zeros(sums.shape[1])

    for last in range(start + len(sums) - 1, start - 1, -1):
        graph = graph_of[last]
        if is_done[graph]:
            continue
        is_done[graph], others = 1, 0
        for organism in range(last + 1):
            others = max(others, graph_of[organism] + 1)
        # The most nodes in the high bits; of equals, the first module.
        for module in range(modules):
            for other in range(others):
                rank = (node_counts[module, graph] + node_counts[module, other] << 32) - module
                fullest[other] = max(fullest[other], rank) if module else rank
        for other in range(others):
            first, common = 0 if all_modules else -fullest[other] & 0xFFFFFFFF, 0
            for module in range(first, modules if all_modules else first + 1):
                common += _largest_common(graphs, module, graph, other, memo, parts)
            scores[other] = common / max(edge_counts[graph], edge_counts[other], 1)
        for organism in range(last + 1):
            spread[organism] = scores[np.uint64(graph_of[organism])]
        for row in range(last + 1 - start):
            for organism in range(start + row + 1 if graph_of[start + row] == graph else 0):
                sums[row, organism] += spread[organism]


@inlined_kernel
def _largest_common(
    graphs: ModuleGraphs, module: int, one: int, other: int, memo: Ints, parts: Ints
) -> int:
    """The most edges in one connected part of those that both graphs have."""
    first, end = graphs.starts[np.uint64(module)], graphs.starts[np.uint64(module + 1)]

    def common(place: int) -> int:
        words = graphs.words
        return words[np.uint64(one), np.uint64(place)] & words[np.uint64(other), np.uint64(place)]

    count, code = 0, module
    for place in range(first, end):
        count += popcount(np.uint64(common(place)))
        code = (code ^ common(place) ^ common(place) >> 32) * 0x2545F4914F6CDD1D
    if count < 2:
        return count
    slot = np.uint64(code >> 48 & len(memo) - 1)
    differs = memo[slot, _MODULE] ^ module
    for place in range(first, end):
        cell = np.uint64(_WORDS + place - first)
        differs |= memo[slot, cell] ^ common(place)
        memo[slot, cell] = common(place)
    if differs:
        memo[slot, _MODULE] = module
        memo[slot, _SIZE] = _connect(graphs.edges[64 * first : 64 * end], memo[slot], parts)
    return memo[slot, _SIZE]


@inlined_kernel
def _connect(edges: Ints, chosen: Ints, parts: Ints) -> int:
    """Join a memo row's edges in the union-find ``parts``; return the most in one part."""
    for node in range(len(parts)):
        parts[node, _PARENT], parts[node, _EDGES] = node, 0
    most = 0
    for place in range(len(edges) >> 6):
        word = chosen[_WORDS + place]
        while word:
            edge = np.uint64(64 * place + lowest_bit(word))
            word &= word - 1
            one, other = _root(parts, edges[edge, 0]), _root(parts, edges[edge, 1])
            size = parts[one, _EDGES] + (one != other) * parts[other, _EDGES] + 1
            root = min(one, other)
            parts[max(one, other), _PARENT], parts[root, _EDGES] = root, size
            most = max(most, size)
    return most


@inlined_kernel
def _root(parts: Ints, node: int) -> np.uint64:
    while parts[np.uint64(node), _PARENT] != node:
        node = parts[np.uint64(node), _PARENT]
    return np.uint64(node)
