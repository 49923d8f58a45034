"""What MMAL reads: for each pathway, a graph of reactions in each organism."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from metaphylo.errors import InputError, some
from metaphylo.model.arrays import Bools, Ints
from metaphylo.model.catalogue import Catalogue, Step, once_a_catalogue
from metaphylo.model.dataset import Dataset
from metaphylo.model.views import require_networks, require_reactions
from metaphylo.store import content_key


class Node(NamedTuple):
    """A reaction in one pathway, with all its steps there united."""

    enzymes: frozenset[str]
    substrates: frozenset[str]
    products: frozenset[str]
    reversible: bool


@dataclass(frozen=True, eq=False)
class Pathway:
    """A pathway of the catalogue. Its nodes are numbered in the order of their ids."""

    id: str
    reactions: tuple[str, ...]
    reaction_steps: tuple[tuple[Step, ...], ...]
    """The steps of each reaction."""
    fingerprints: Mapping[str, bytes]

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        return tuple(
            Node(
                frozenset(enzyme for step in steps for enzyme in step.enzymes),
                frozenset(compound for step in steps for compound in step.substrates),
                frozenset(compound for step in steps for compound in step.products),
                any(step.reversible for step in steps),
            )
            for steps in self.reaction_steps
        )

    @cached_property
    def compounds(self) -> tuple[str, ...]:
        return tuple(sorted({c for node in self.nodes for c in node.substrates | node.products}))

    @cached_property
    def edges(self) -> Ints:
        """Sorted rows of (source, target)."""
        consumers: dict[str, list[int]] = {}
        for target, node in enumerate(self.nodes):
            for compound in node.substrates:
                consumers.setdefault(compound, []).append(target)
        edges = {
            (source, target)
            for source, node in enumerate(self.nodes)
            for compound in node.products
            for target in consumers.get(compound, ())
            if source != target
        }
        edges |= {(v, u) for u, v in edges if self.nodes[u].reversible and self.nodes[v].reversible}
        return np.array(sorted(edges), dtype=np.int32).reshape(-1, 2)

    @cached_property
    def digest(self) -> str:
        structures = [self.fingerprints.get(compound) for compound in self.compounds]
        return content_key(self.reactions, self.reaction_steps, structures)


@dataclass(frozen=True, eq=False)
class ReactionGraphs:
    """One pathway in every organism."""

    pathway: Pathway
    present: Bools
    """Organisms × the pathway's reactions."""
    rewired: Ints | None = None
    """All edges, where they are not the catalogue's own. Set by `with_edges`."""

    @property
    def holders(self) -> Bools:
        """Which organisms have a reaction of this pathway."""
        return np.asarray(self.present.any(axis=1))

    def edges(self) -> Ints:
        """Sorted rows of (organism, source, target)."""
        if self.rewired is not None:
            return self.rewired
        source, target = self.pathway.edges.T
        organism, edge = np.nonzero(self.present[:, source] & self.present[:, target])
        return np.column_stack([organism.astype(np.int32), source[edge], target[edge]])

    def with_edges(self, edges: Ints) -> "ReactionGraphs":
        """The same nodes with these (organism, source, target) rows; drops loops and repeats."""
        organism, source, target = edges[edges[:, 1] != edges[:, 2]].T
        if not (self.present[organism, source] & self.present[organism, target]).all():
            raise ValueError("An edge must join two reactions that its organism has")
        shape = (*self.present.shape, self.present.shape[1])
        distinct = np.unique(np.ravel_multi_index((organism, source, target), shape))
        rows = np.column_stack(np.unravel_index(distinct, shape))
        return replace(self, rewired=rows.astype(np.int32))


@dataclass(frozen=True, eq=False)
class PathwayGraphs:
    ids: tuple[str, ...]
    pathways: Mapping[str, ReactionGraphs]
    """By map number, in order: those in which some organism has a reaction."""

    @classmethod
    def of(cls, dataset: Dataset) -> "PathwayGraphs":
        require_reactions(dataset)
        catalogue = dataset.catalogue
        present = dataset.has(catalogue.pathway_reactions)
        present.flags.writeable = False
        if outside := [dataset.ids[row] for row in np.flatnonzero(~present.any(axis=1))]:
            require_networks(dataset.ids, dataset.count(catalogue.reactions))
            raise InputError(
                f"No reaction of {some(outside)} lies in a pathway, and MMAL compares pathways: "
                "choose another method, or leave it out of the selection"
            )
        pathways = {
            pathway.id: ReactionGraphs(pathway, present[:, columns])
            for pathway, columns in _pathways(catalogue)
            if present[:, columns].any()
        }
        return cls(dataset.ids, pathways)


@once_a_catalogue
def _pathways(catalogue: Catalogue) -> list[tuple[Pathway, slice]]:
    """Each pathway, and where its nodes are in `Catalogue.pathway_reactions`."""
    index = catalogue.pathway_reactions
    steps = [catalogue.steps[step] for step in index.steps.tolist()]
    starts = index.starts.tolist()
    pathways = []
    for id_, group in groupby(range(len(index.items)), key=lambda node: index.items[node][0]):
        nodes = list(group)
        reactions = tuple(index.items[node][1] for node in nodes)
        reaction_steps = tuple(tuple(steps[starts[node] : starts[node + 1]]) for node in nodes)
        pathway = Pathway(id_, reactions, reaction_steps, catalogue.fingerprints)
        pathways.append((pathway, slice(nodes[0], nodes[-1] + 1)))
    return pathways
