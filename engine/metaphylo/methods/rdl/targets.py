"""The graphs to be described (G2), as the variants that they hold.

A variant is a node together with its parents. Organisms share most of theirs, so what a variant
costs given one graph is worked out once for all the graphs that have it.
"""

from typing import NamedTuple

import numpy as np

from metaphylo.accelerate import inlined_kernel, kernel, kernel_part, lowest_bit
from metaphylo.methods.rdl.bits import plain, wide
from metaphylo.methods.rdl.holders import Holders, holders_of
from metaphylo.model.arrays import Ints


class Targets(NamedTuple):
    labels: Ints
    """The node of each variant."""
    parents: Ints
    parent_starts: Ints
    """``parents[parent_starts[i] : parent_starts[i + 1]]`` are those of variant i, rising."""
    holders: Holders
    carriers: Ints
    """Labels × graphs, 64 to a word; see `has`."""
    in_any: Ints
    """Whether any of the graphs has a label, as one row of such bits."""
    sizes: Ints
    """n2 of each graph."""
    plain_bits: Ints
    """plain(v): a row for each number of parents, and a column for each bit of `carriers`."""
    lengths: Ints
    """DL(G2) = Σ plain(v), for each graph."""

    def in_order(self) -> "Targets":
        """With like variants side by side, whose loops the processor can then predict."""
        borders, starts, words = self.holders
        order = np.lexsort((self.labels, np.diff(starts), np.diff(self.parent_starts)))
        parents, parent_starts = _reordered(self.parents, self.parent_starts, order)
        holders = Holders(*_reordered(borders, starts, order), words[order])
        return Targets(self.labels[order], parents, parent_starts, holders, *self[4:])


def _reordered(values: Ints, starts: Ints, order: Ints) -> tuple[Ints, Ints]:
    """Lists that lie end to end, in another order."""
    sizes = np.diff(starts)[order]
    moved = np.append(0, sizes.cumsum())
    return values[np.repeat(starts[order] - moved[:-1], sizes) + np.arange(len(values))], moved


@inlined_kernel
def has(bits: Ints, row: int, column: int) -> bool:
    return (bits[np.uint64(row), np.uint64(column >> 6)] >> (column & 63)) & 1 != 0


@kernel_part
def _labels_of(edges: Ints, label_count: int) -> Ints:
    """A graph's nodes, 64 to a word."""
    words = np.zeros(label_count // 64 + 1, np.int64)
    for edge in range(len(edges)):
        for side in range(2):
            words[np.uint64(edges[edge, side] >> 6)] |= 1 << (edges[edge, side] & 63)
    return words


@kernel
def targets_of(edges: Ints, edge_starts: Ints, label_count: int, logs: Ints) -> Targets:
    """From edges and their starts as `CompoundGraphs` keeps them."""
    graphs = len(edge_starts) - 1
    most = min(2 * len(edges), graphs * label_count)
    variants = np.empty(most, np.uint32)
    starts = np.zeros(graphs + 1, np.int64)
    labels = np.empty(most, np.int32)
    parents = np.empty(len(edges), np.int32)
    parent_starts = np.empty(most + 1, np.int64)
    parent_starts[0] = 0
    carriers = np.zeros((label_count, graphs // 64 + 1), np.int64)
    in_any = np.zeros((1, label_count // 64 + 1), np.int64)
    sizes, lengths = np.empty(graphs, np.int64), np.zeros(graphs, np.int64)

    # A hash table with chains, which hold 1 + a variant and end in 0.
    buckets = 1
    while buckets < most // 16:
        buckets *= 2
    chain_head = np.zeros(buckets, np.int32)
    chain_next = np.empty(most, np.int32)
    nodes = np.empty(label_count, np.int32)
    known = most_parents = 0
    for graph in range(graphs):
        edge, end = edge_starts[graph], edge_starts[graph + 1]
        count = wide(0)
        for place, word in enumerate(_labels_of(edges[edge:end], label_count)):
            in_any[0, place] |= word
            while word:
                nodes[count] = 64 * place + lowest_bit(word)
                count += 1
                word &= word - 1
        sizes[graph], starts[graph + 1] = count, starts[graph] + count

        for node in range(count):
            label, first = nodes[node], edge
            code = label * 0x9E3779B1
            while edge < end and edges[edge, 1] == label:
                code = (code + edges[edge, 0] + 1) * 0x9E3779B1
                edge += 1
            degree = edge - first
            most_parents = max(most_parents, degree)
            carriers[label, graph >> 6] |= 1 << (graph & 63)
            bucket = (code >> 16) & (buckets - 1)
            variant = chain_head[bucket] - 1
            while variant >= 0:
                at = parent_starts[variant]
                if labels[variant] == label and parent_starts[variant + 1] - at == degree:
                    equal = 0
                    while equal < degree and parents[at + equal] == edges[first + equal, 0]:
                        equal += 1
                    if equal == degree:
                        break
                variant = chain_next[variant] - 1
            if variant < 0:
                variant, at = known, parent_starts[known]
                known += 1
                labels[variant] = label
                for each in range(degree):
                    parents[at + each] = edges[first + each, 0]
                parent_starts[known] = at + degree
                chain_next[variant] = chain_head[bucket]
                chain_head[bucket] = known
            variants[starts[graph] + node] = variant
            lengths[graph] += plain(logs, degree, count)

    plain_bits = np.zeros((most_parents + 1, 64 * carriers.shape[1]), np.int64)
    for degree in range(len(plain_bits)):
        for graph in range(graphs):
            plain_bits[degree, graph] = plain(logs, min(degree, sizes[graph]), sizes[graph])
    return Targets(
        labels[:known],
        parents[: parent_starts[known]],
        parent_starts[: known + 1],
        holders_of(variants, starts, known),
        carriers,
        in_any,
        sizes,
        plain_bits,
        lengths,
    )
