"""Steps 1 to 4: one pathway aligned across all organisms, and cut into modules."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from metaphylo import memory
from metaphylo.errors import InputError
from metaphylo.methods.mmal.clustering import cluster
from metaphylo.methods.mmal.matching import UNMATCHED, match_greedily, sum_similarities
from metaphylo.methods.mmal.options import Options
from metaphylo.methods.mmal.similarity import UNITS, reaction_similarity
from metaphylo.model.arrays import Bits, Floats, Ints
from metaphylo.model.pathway_graphs import PathwayGraphs, ReactionGraphs
from metaphylo.store import content_key


@dataclass(frozen=True, eq=False)
class Schema:
    """What follows from the organisms' reactions alone, whatever their edges.

    Organisms with equal reactions are one variant. Variants are numbered as they first appear.
    """

    variant: Ints
    """Of each organism."""
    examples: Ints
    """The first organism of each variant."""
    largest: int
    matches: Ints
    """Variants × Gmax's nodes."""
    affinity: Floats
    modules: Ints


@dataclass(frozen=True, eq=False)
class Alignment:
    """Organisms × the nodes of Gmax, the largest of their graphs of one pathway."""

    ids: tuple[str, ...]
    graphs: ReactionGraphs
    layout: Schema

    @property
    def reactions(self) -> tuple[str, ...]:
        """All reactions of the pathway."""
        return self.graphs.pathway.reactions

    @property
    def largest(self) -> str:
        """The organism whose graph is Gmax."""
        return self.ids[self.layout.largest]

    @property
    def nodes(self) -> tuple[str, ...]:
        """Gmax's reactions, in id order."""
        own = np.flatnonzero(self.graphs.present[self.layout.largest])
        return tuple(self.reactions[reaction] for reaction in own)

    @property
    def matches(self) -> Ints:
        """Organisms × nodes: the matched reaction as an index into `reactions`, or -1."""
        return self.layout.matches[self.layout.variant]

    @property
    def affinity(self) -> Floats:
        """H, nodes × nodes."""
        return self.layout.affinity

    @property
    def modules(self) -> Ints:
        """Each node's module, from 0."""
        return self.layout.modules

    def matched(self, organism: str) -> tuple[str | None, ...]:
        """An organism's reaction at each node."""
        row = self.layout.matches[self.layout.variant[self.ids.index(organism)]]
        return tuple(None if match == UNMATCHED else self.reactions[match] for match in row)


def align(view: PathwayGraphs, pathway: str, seed: int, **options: Any) -> Alignment:
    """Align a pathway across the organisms that have it. Takes the fields of `Options`."""
    if pathway not in view.pathways:
        raise InputError(f"None of these organisms has a reaction in pathway {pathway}")
    graphs, weights = view.pathways[pathway], Options(**options).weights
    packed = np.packbits(np.ascontiguousarray(graphs.present), axis=1)
    key = (graphs.pathway.digest, weights, seed, content_key(packed))
    layout = memory.alignments.remember(key, lambda: _lay_out(graphs, packed, weights, seed))
    return Alignment(view.ids, graphs, layout)


def _lay_out(
    graphs: ReactionGraphs, packed: Bits, weights: tuple[float, float, float], seed: int
) -> Schema:
    similarity = memory.alignments.remember(
        (graphs.pathway.digest, weights), lambda: reaction_similarity(graphs.pathway, weights)
    )
    numbers: dict[bytes, int] = {}
    rows = packed.view(f"V{packed.shape[1]}").ravel().tolist()
    variant = np.array([numbers.setdefault(row, len(numbers)) for row in rows])
    examples = np.maximum.accumulate(variant).searchsorted(np.arange(len(numbers)))
    present = np.ascontiguousarray(graphs.present[examples])
    # Of equally large graphs, the one whose reaction ids sort first: no organism's id has a say.
    sizes = present.sum(axis=1)
    largest = max(examples[sizes == sizes.max()].tolist(), key=rows.__getitem__)
    nodes = graphs.present[largest].nonzero()[0]

    matches = np.full((len(present), len(nodes)), UNMATCHED, dtype=np.int32)
    match_greedily(similarity.pairs, present, nodes, matches)
    affinity = _affinity(similarity.units, nodes, matches, np.bincount(variant))
    modules = cluster(affinity, seed)
    for shared in (variant, examples, matches, affinity, modules):
        shared.flags.writeable = False
    return Schema(variant, examples, largest, matches, affinity, modules)


def _affinity(similarity: Ints, nodes: Ints, matches: Ints, copies: Ints) -> Floats:
    """H[a, b] = Σ (S(a, m(b)) + S(b, m(a)) + S(a, m(a)) + S(b, m(b))) / 2 over the organisms."""
    sums = np.zeros((len(nodes), len(nodes)), dtype=np.int64)
    sum_similarities(similarity, nodes, matches, copies, sums)
    sums = sums + sums.diagonal()
    return (sums + sums.T) / (2 * UNITS)
