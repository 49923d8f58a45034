"""What two organisms have in one module, edge by edge."""

from dataclasses import dataclass

import numpy as np

from metaphylo.methods.mmal.alignment import Alignment
from metaphylo.methods.mmal.module_graphs import module_graphs

Edge = tuple[int, int]


@dataclass(frozen=True)
class ModuleComparison:
    """A module in two organisms. Nodes are indexes into `Alignment.nodes`."""

    module: int
    first: tuple[Edge, ...]
    second: tuple[Edge, ...]
    largest_common: tuple[Edge, ...]


def compare_module(
    alignment: Alignment, first: str, second: str, module: int | None = None
) -> ModuleComparison:
    """Two organisms' edges in a module: by default in the one that MMAL scores them on."""
    from scipy.cluster.hierarchy import DisjointSet

    graph_of, graphs = module_graphs(alignment)
    pair = [graph_of[alignment.ids.index(organism)] for organism in (first, second)]
    if module is None:
        module = int(graphs.node_counts[:, pair].sum(axis=1).argmax())
    bits = np.arange(64 * graphs.starts[module], 64 * graphs.starts[module + 1])
    one, other = (
        tuple(map(tuple, graphs.edges[bits[words[bits >> 6] >> (bits & 63) & 1 == 1]].tolist()))
        for words in graphs.words[pair]
    )
    common, joined = sorted(set(one) & set(other)), DisjointSet(range(graphs.nodes))
    for edge in common:
        joined.merge(*edge)
    parts: dict[int, list[Edge]] = {}
    for edge in common:
        parts.setdefault(joined[edge[0]], []).append(edge)
    largest: list[Edge] = max([[], *parts.values()], key=len)
    return ModuleComparison(module, one, other, tuple(largest))
