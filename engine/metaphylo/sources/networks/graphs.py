"""Plain labelled networks as a dataset."""

from collections.abc import Iterable, Mapping

import numpy as np

from metaphylo.errors import InputError
from metaphylo.model.catalogue import Catalogue, Step
from metaphylo.model.dataset import Dataset, Organism, Source

SOURCE = "network"
MAX_CELLS = 1_000_000_000
"""Networks times the distinct edges of all of them."""

Edge = tuple[str, str, bool]
"""Source, target, and whether it also runs back."""


def edge(source: str, target: str, both: bool) -> Edge:
    """In the one spelling that equal edges share."""
    return (target, source, both) if both and target < source else (source, target, both)


def dataset_from_graphs(
    graphs: Mapping[str, Iterable[Edge]], node_names: Mapping[str, str] | None = None
) -> Dataset:
    """From each network's edges. Equal labels are one node."""
    own_edges = [{edge(a, b, both) for a, b, both in edges if a != b} for edges in graphs.values()]
    all_edges = sorted(set().union(*own_edges))  # which is the order of their steps too
    if len(graphs) * len(all_edges) > MAX_CELLS:
        raise InputError(
            f"{len(graphs):,} networks with {len(all_edges):,} different edges are too many for "
            f"one dataset: the product of the two may be {MAX_CELLS:,}"
        )
    place = {each: column for column, each in enumerate(all_edges)}
    has_step = np.zeros((len(graphs), len(all_edges)), dtype=bool)
    for row, own in enumerate(own_edges):
        has_step[row, [place[each] for each in own]] = True
    side = {node: (node,) for each in all_edges for node in each[:2]}
    steps = tuple(Step("", (), (), side[a], side[b], both) for a, b, both in all_edges)
    catalogue = Catalogue(steps, compound_names=dict(sorted((node_names or {}).items())))
    organisms = [Organism(id_, id_, SOURCE) for id_ in graphs]
    source = Source(SOURCE, frozenset(), frozenset(steps))
    return Dataset.of(catalogue, organisms, has_step, [source])
