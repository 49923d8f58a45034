"""What methods read: for each organism a set of reactions or other characters, or a graph.

A view holds no name or lineage, and errors can be put into one without touching its dataset.
The reaction graphs that MMAL reads are in `pathway_graphs`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from metaphylo import jobs
from metaphylo.errors import InputError, some
from metaphylo.model.arrays import Bools, Ints
from metaphylo.model.catalogue import Catalogue, once_a_catalogue
from metaphylo.model.copies import Copies
from metaphylo.model.dataset import Dataset
from metaphylo.model.families import OF_REACTIONS, UNITS, VOCABULARIES, Families
from metaphylo.model.homolog_groups import Group, homolog_groups, node_id
from metaphylo.model.homologs import HomologTables

NO_NETWORKS = (
    "These organisms have gene families but no reactions, so they have no metabolic networks for "
    "MMAL, RDL, conserved regions or the atlas's neighbours. Weighted and Jaccard apply to them"
)


def require_reactions(dataset: Dataset) -> None:
    if dataset.vocabularies and not dataset.has_reactions:
        raise InputError(NO_NETWORKS)
    if not dataset.catalogue.reactions.items:
        raise InputError(
            "These are plain networks, without reactions or pathways: only RDL and conserved "
            "regions apply to them"
        )


def require_networks(ids: Sequence[str], sizes: ArrayLike) -> None:
    if empty := [ids[row] for row in np.flatnonzero(np.equal(sizes, 0)).tolist()]:
        raise InputError(f"The network of {some(empty)} is empty: leave it out of the selection")


@dataclass(frozen=True, eq=False)
class CharacterSets:
    """The richest characters that all organisms have: KOs, else EC numbers, else reactions.

    Organisms without reactions are compared on their other gene families.
    """

    ids: tuple[str, ...]
    characters: tuple[str, ...]
    present: Bools
    """Organisms × characters."""
    kind: str = "reaction"
    """What one character is called."""
    copies: Copies | None = None
    """Only where every organism's copy numbers are real."""

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        if listed := cls.of_lists(dataset):
            return listed
        require_reactions(dataset)
        index = dataset.catalogue.reactions
        present = dataset.has(index)
        require_networks(dataset.ids, present.any(axis=1))
        return cls(dataset.ids, index.items, present)

    @classmethod
    def of_lists(cls, dataset: Dataset) -> Self | None:
        """None where the characters are reactions."""
        for name in dataset.vocabularies:
            families = dataset.families[name]
            if name == "enzymes":
                families = families.only(np.array(["-" not in ec for ec in families.ids], bool))
            if dataset.has_reactions:
                is_usable = name in OF_REACTIONS and _all_have(families)
            else:
                is_usable = bool(families.annotated.all())
            if is_usable:
                copies = families.copies if families.counted.all() else None
                return cls(dataset.ids, families.ids, families.has(), UNITS[name], copies)
        if dataset.vocabularies and not dataset.has_reactions:
            name = dataset.vocabularies[0]
            lacking = some(compress(dataset.ids, ~dataset.families[name].annotated))
            raise InputError(
                "No kind of gene family is known for all of these organisms. "
                f"Leave out those without {VOCABULARIES[name]}: {lacking}"
            )
        return None


class ReactionSets(CharacterSets):
    """Reactions, even where KOs are known. Gene families stand in only where there are none."""

    @classmethod
    def of_lists(cls, dataset: Dataset) -> Self | None:
        return None if dataset.has_reactions else super().of_lists(dataset)

    @property
    def reactions(self) -> tuple[str, ...]:
        return self.characters


def _all_have(families: Families) -> bool:
    holders = np.bitwise_count(np.bitwise_or.reduce(families.bits, axis=0)).sum()
    return bool(holders == len(families.annotated))


def without_lists(dataset: Dataset) -> Dataset:
    """For work that changes steps, which gene families would hide from `CharacterSets`."""
    return replace(dataset, families={})


@dataclass(frozen=True, eq=False)
class CompoundGraphs:
    """Directed graphs over shared node labels. A graph's nodes are the ends of its edges."""

    ids: tuple[str, ...]
    nodes: tuple[str, ...]
    edges: Ints
    """int32 rows of (source, target): graph after graph, each by target and then by source."""
    starts: Ints
    """int64; ``edges[starts[i] : starts[i + 1]]`` are graph i."""

    @classmethod
    def of(cls, dataset: Dataset) -> "CompoundGraphs":
        if dataset.vocabularies:
            require_reactions(dataset)
        nodes, all_edges, order = _numbered_edges(dataset.catalogue)
        bits = dataset.item_bits(dataset.catalogue.edges)[order]
        graphs = []
        for block in jobs.spans(bits.shape[1], 32):  # never unpack all organisms at once
            has_edge = np.unpackbits(bits[:, block].T, axis=0).view(bool)
            graphs += [all_edges.compress(row, axis=0) for row in has_edge]
        view = cls._joined(dataset.ids, nodes, graphs[: len(dataset)])
        require_networks(view.ids, np.diff(view.starts))
        if (homologs := dataset.homologs) and homologs.pairs_among(view.ids):
            return view.merged(view.groups(homologs))
        return view

    @classmethod
    def from_edges(
        cls, ids: Sequence[str], nodes: Sequence[str], graphs: Sequence[Ints]
    ) -> "CompoundGraphs":
        """From each graph's (source, target) rows in any order; drops loops and repeats."""
        tidy = []
        for edges in graphs:
            source, target = edges[edges[:, 0] != edges[:, 1]].astype(np.int64).T
            target, source = np.divmod(np.unique(target * len(nodes) + source), len(nodes))
            tidy.append(np.column_stack([source, target]).astype(np.int32))
        return cls._joined(ids, nodes, tidy)

    @classmethod
    def _joined(
        cls, ids: Sequence[str], nodes: Sequence[str], graphs: Sequence[Ints]
    ) -> "CompoundGraphs":
        starts = np.cumsum([0, *map(len, graphs)], dtype=np.int64)
        return cls(tuple(ids), tuple(nodes), np.concatenate(graphs), starts)

    def graph(self, row: int) -> Ints:
        return self.edges[self.starts[row] : self.starts[row + 1]]

    def labels(self, row: int) -> list[str]:
        return [self.nodes[node] for node in np.unique(self.graph(row)).tolist()]

    def groups(self, homologs: HomologTables) -> list[Group]:
        return homolog_groups(homologs, {id_: self.labels(row) for row, id_ in enumerate(self.ids)})

    def merged(self, groups: Sequence[Group]) -> "CompoundGraphs":
        """With one node for each of the `groups`, in their order."""
        number = {protein: node for node, group in enumerate(groups) for protein in group}
        graphs = []
        for row, id_ in enumerate(self.ids):
            own, edges = np.unique(self.graph(row), return_inverse=True)
            nodes = np.array([number[id_, self.nodes[node]] for node in own.tolist()])
            graphs.append(nodes[edges].reshape(-1, 2))
        return self.from_edges(self.ids, [node_id(group) for group in groups], graphs)


@once_a_catalogue
def _numbered_edges(catalogue: Catalogue) -> tuple[tuple[str, ...], Ints, Ints]:
    """All nodes; all edges as numbers, by target; and where each is in `Catalogue.edges`."""
    nodes = sorted({end for edge in catalogue.edges.items for end in edge})
    number = {node: index for index, node in enumerate(nodes)}
    pairs = [(number[source], number[target]) for source, target in catalogue.edges.items]
    edges = np.array(pairs, dtype=np.int32).reshape(-1, 2)
    order = np.lexsort(edges.T)
    return tuple(nodes), edges[order], order
