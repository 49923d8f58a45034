"""The networks to compare, on common labels."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import comb

import numpy as np

from metaphylo import memory
from metaphylo.analyses.conserved.balls import Adjacency
from metaphylo.errors import InputError, some
from metaphylo.model.arrays import Bools, Floats, Ints
from metaphylo.model.dataset import Dataset
from metaphylo.model.homologs import Homologs, HomologTables
from metaphylo.model.mixing import comparable
from metaphylo.model.views import CompoundGraphs
from metaphylo.store import content_key

MOST_NETWORKS = 300
EXAMPLES = 3
FEW_SHARED = 0.1


@dataclass(frozen=True, eq=False)
class Networks:
    dataset: Dataset
    """With mixed sources already reconciled."""
    view: CompoundGraphs
    names: tuple[str, ...]
    """Of the view's nodes."""
    note: str = ""
    is_paired: bool = False
    """Whether homologs made the nodes one. The note is then no warning."""

    @property
    def pairs(self) -> int:
        return comb(len(self.view.ids), 2)

    @property
    def is_metabolic(self) -> bool:
        return self.dataset.has_reactions

    @cached_property
    def digest(self) -> str:
        """Of all that scores depend on."""
        return content_key(self.view.edges, self.view.starts, len(self.view.nodes))

    @cached_property
    def position(self) -> dict[str, int]:
        return {node: index for index, node in enumerate(self.view.nodes)}

    @cached_property
    def adjacency(self) -> Adjacency:
        return Adjacency.of(self.view)

    @cached_property
    def has_node(self) -> Bools:
        """Networks × the view's nodes."""
        return self.adjacency.degrees() > 0

    @cached_property
    def holders(self) -> Ints:
        """How many networks have each node."""
        return self.has_node.sum(axis=0)

    @cached_property
    def edges(self) -> Ints:
        """The (source, target) rows of any network, sorted."""
        return np.column_stack(np.divmod(self._edge_codes[0], len(self.view.nodes)))

    @cached_property
    def has_edge(self) -> Bools:
        """Networks × `edges`."""
        has = np.zeros((len(self.view.ids), len(self.edges)), dtype=bool)
        has[np.repeat(np.arange(len(has)), np.diff(self.view.starts)), self._edge_codes[1]] = True
        return has

    @cached_property
    def shares_an_edge(self) -> Bools:
        """For each node, whether two networks have one of its edges."""
        ends = self.edges[self.has_edge.sum(axis=0) > 1]
        return np.bincount(ends.ravel(), minlength=len(self.view.nodes)) > 0

    @cached_property
    def is_undirected(self) -> bool:
        """Whether these are plain networks in which every edge runs both ways."""
        parents, parent_starts, children, child_starts = self.adjacency
        mirrored = np.array_equal(parents, children) and np.array_equal(parent_starts, child_starts)
        return mirrored and not self.is_metabolic

    @cached_property
    def degrees(self) -> Floats:
        """Each node's neighbours, whatever the direction: the mean of the networks that have it."""
        total = np.zeros(len(self.view.nodes))
        for row in range(len(self.view.ids)):
            low, high = np.sort(self.view.graph(row).astype(np.int64), axis=1).T
            ends = np.concatenate(np.divmod(np.unique(low * len(total) + high), len(total)))
            total += np.bincount(ends, minlength=len(total))
        return total / np.maximum(self.holders, 1)

    def holders_of(self, edge: int) -> list[str]:
        """The networks that have a row of `edges`."""
        return [self.view.ids[row] for row in np.flatnonzero(self.has_edge[:, edge])]

    def edges_among(self, nodes: Ints) -> Ints:
        """The rows of `edges` with both ends among these nodes."""
        inside = np.zeros(len(self.view.nodes), dtype=bool)
        inside[nodes] = True
        return np.flatnonzero(inside[self.edges].all(axis=1))

    def title(self, node: int) -> str:
        """A node's name, and its id where that says more."""
        name, id_ = self.names[node], self.view.nodes[node]
        return name if name == id_ or not self.is_metabolic else f"{name} ({id_})"

    @cached_property
    def _edge_codes(self) -> tuple[Ints, Ints]:
        source, target = self.view.edges.astype(np.int64).T
        return np.unique(source * len(self.view.nodes) + target, return_inverse=True)


def pairs_among(holders: Ints) -> Ints:
    return holders * (holders - 1) // 2


def networks_of(dataset: Dataset, homologs: Homologs | None = None) -> Networks:
    """Nodes are one where their labels are equal or, with ``homologs``, where they are paired.

    Without a table, two networks are paired by the dataset's own, if it has one for them.
    """
    if len(dataset) < 2:
        raise InputError(
            f"Conserved regions need at least two organisms; the selection has {len(dataset)}"
        )
    if len(dataset) > MOST_NETWORKS:
        raise InputError(
            f"Conserved regions are found in at most {MOST_NETWORKS} organisms, and the selection "
            f"has {len(dataset):,}: choose fewer"
        )
    if dataset.homologs and not homologs:
        homologs = dataset.homologs.between(dataset.ids)
    names = content_key(dataset.catalogue.compound_names)
    key = ("networks", dataset.digest, names, homologs and homologs.digest)
    return memory.results.remember(key, lambda: _networks(comparable(dataset), homologs))


def _networks(dataset: Dataset, homologs: Homologs | None) -> Networks:
    view = CompoundGraphs.of(replace(dataset, homologs=None))
    names = dataset.catalogue.compound_names
    if homologs:
        return _paired(dataset, view, homologs)
    networks = Networks(dataset, view, tuple(names.get(node, node) for node in view.nodes))
    shared = np.count_nonzero(networks.holders > 1)
    hint = _unused_homologs(dataset)
    if not shared:
        sides = "; ".join(
            f"{id_} has {some(view.labels(row), EXAMPLES)}"
            for row, id_ in enumerate(view.ids[:EXAMPLES])
        )
        raise InputError(
            f"The networks have no label in common: {sides}. "
            + (
                hint
                or "Give them the same kind of id, or pair their proteins with a table of homologs"
            )
        )
    if not networks.is_metabolic and shared < FEW_SHARED * networks.has_node.sum(axis=1).min():
        note = (
            f"Only {shared:,} of the {np.count_nonzero(networks.holders):,} labels are in more "
            "than one network. Proteins of different species need a table of homologs."
        )
        return replace(networks, note=f"{note} {hint}." if hint else note)
    return (
        replace(networks, note=f"Nodes are one where their labels are. {hint}.")
        if hint
        else networks
    )


def _unused_homologs(dataset: Dataset) -> str:
    own = dataset.homologs.pairs_among(dataset.ids) if dataset.homologs else []
    pairs = [f"{a} with {b}" for a, b in own]
    return f"Your homologs pair {some(pairs)}: choose two networks to use them" if pairs else ""


def _paired(dataset: Dataset, view: CompoundGraphs, homologs: Homologs) -> Networks:
    if dataset.has_reactions:
        raise InputError(
            f"{homologs.name}: homologs pair proteins, and these are metabolic networks, whose "
            "compounds have common ids: leave the table out"
        )
    if len(view.ids) != 2:
        raise InputError(
            f"{homologs.name}: homologs pair the proteins of two networks, and the selection has "
            f"{len(view.ids)}: choose two"
        )
    first, second = view.ids
    table = replace(homologs, networks=homologs.networks or ((first, second),))
    groups = view.groups(HomologTables((table,)))
    known = dataset.catalogue.compound_names
    names = tuple(" / ".join(known.get(label, label) for _, label in group) for group in groups)
    pairs = sum(len(group) > 1 for group in groups)
    note = f"{pairs:,} pairs of proteins are each other's best hit, and count as one node."
    return Networks(dataset, view.merged(groups), names, note, is_paired=True)
