"""Two simple models of how a network changes. Time is the replacements that each node has had."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from metaphylo.accelerate import kernel
from metaphylo.analyses.robustness.kinds import reactions_of
from metaphylo.analyses.robustness.links import by_direction, mirrored, replaced, rewired
from metaphylo.analyses.robustness.random_generator import chosen, how_many, subkey
from metaphylo.methods.recipe import Recipe
from metaphylo.model.arrays import Bools, Ints
from metaphylo.model.dataset import Dataset, Organism
from metaphylo.model.mixing import comparable
from metaphylo.model.pathway_graphs import PathwayGraphs, ReactionGraphs
from metaphylo.model.views import CharacterSets, CompoundGraphs, ReactionSets, require_reactions

GRAPH, REACTIONS = "graph", "reactions"
MODELS = {GRAPH: "Nodes and edges at random", REACTIONS: "Reactions gained and lost"}
LONGEST_STEP = 0.05
SPARE_NODES = 2
"""For each of a compound graph's nodes, the new ones that can turn up."""


@dataclass(frozen=True)
class Evolution:
    """A model for one ancestor and one method. No state is ever changed in place."""

    ancestor: Any
    step: Callable[[Any, float, int], Any]
    """From a state, the share of it to replace and a key."""
    view: Callable[[tuple[str, ...], Sequence[Any]], Any]
    """What the method reads of some states, given sorted ids for them."""

    @classmethod
    def of(cls, dataset: Dataset, recipe: Recipe, model: str, ancestor: str) -> "Evolution":
        row = dataset.row(ancestor)
        if model == REACTIONS:
            return _of_reactions(dataset, recipe, row)
        view = recipe.view(reactions_of(dataset).dataset if dataset.has_reactions else dataset)
        graphs, as_view = _AS_GRAPHS[type(view)](view, row)
        if dataset.is_plain:
            graphs = [_undirected_if_it_is(graph) for graph in graphs]
        return cls(graphs, _step_graphs, as_view)

    def after(self, state: Any, time: float, key: int) -> Any:
        steps = math.ceil(time / LONGEST_STEP)
        for step in range(steps):
            state = self.step(state, time / steps, subkey(key, step))
        return state


def _of_reactions(dataset: Dataset, recipe: Recipe, row: int) -> Evolution:
    """Reactions of the ancestor's pathways come and go: all methods get the same organisms."""
    require_reactions(comparable(dataset))
    reactions = reactions_of(dataset)
    ancestor = reactions.dataset.has_step()[row].copy()

    def step(own: Bools, share: float, key: int) -> Bools:
        return reactions.with_errors(own[None], share, np.array([key]), True, ancestor[None])[0]

    def view(ids: tuple[str, ...], states: Sequence[Bools]) -> Any:
        organisms = [Organism(id_, id_, "simulated") for id_ in ids]
        return recipe.view(Dataset.of(reactions.dataset.catalogue, organisms, np.array(states), []))

    return Evolution(ancestor, step, view)


class _Graph(NamedTuple):
    present: Bools
    """Of all the nodes that it could have."""
    edges: Ints
    undirected: bool = False
    """Then ``edges`` has each once."""

    @property
    def arrows(self) -> Ints:
        return mirrored(self.edges) if self.undirected else self.edges


_State = list[_Graph]
_AsView = Callable[[tuple[str, ...], Sequence[_State]], Any]


def _undirected_if_it_is(graph: _Graph) -> _Graph:
    one_way, undirected = by_direction(graph.edges)
    return graph if len(one_way) else _Graph(graph.present, undirected, True)


def _step_graphs(graphs: _State, share: float, key: int) -> _State:
    return [
        _Graph(*_step(*each, share, subkey(key, place)), each.undirected)
        for place, each in enumerate(graphs)
    ]


@kernel
def _step(
    present: Bools, edges: Ints, undirected: bool, share: float, key: int
) -> tuple[Bools, Ints]:
    """The RDL paper's model: as many nodes come as go, and as many edges."""
    own, others = np.flatnonzero(present), np.flatnonzero(~present)
    count = min(how_many(share, len(own), subkey(key, 0)), len(others))
    present = present.copy()
    for place in chosen(count, len(own), subkey(key, 1)):
        present[own[place]] = False
    for place in chosen(count, len(others), subkey(key, 2)):
        present[others[place]] = True
    nodes = np.flatnonzero(present)
    dangling = np.flatnonzero(~(present[edges[:, 0]] & present[edges[:, 1]]))
    edges = replaced(edges, dangling, nodes, subkey(key, 3), undirected)
    return present, rewired(edges, nodes, share, subkey(key, 4), undirected)


def _compounds(view: CompoundGraphs, row: int) -> tuple[_State, _AsView]:
    own, edges = np.unique(view.graph(row), return_inverse=True)
    present = np.arange((1 + SPARE_NODES) * len(own)) < len(own)
    labels = [str(node) for node in range(len(present))]

    def as_view(ids: tuple[str, ...], states: Sequence[_State]) -> CompoundGraphs:
        return CompoundGraphs.from_edges(ids, labels, [graph.arrows for [graph] in states])

    return [_Graph(present, edges.reshape(-1, 2))], as_view


def _reaction_set(view: ReactionSets | CharacterSets, row: int) -> tuple[_State, _AsView]:
    def as_view(ids: tuple[str, ...], states: Sequence[_State]) -> Any:
        present = np.array([graph.present for [graph] in states])
        return replace(view, ids=ids, present=present, copies=None)

    return [_Graph(view.present[row].copy(), np.empty((0, 2), dtype=np.int64))], as_view


def _pathways(view: PathwayGraphs, row: int) -> tuple[_State, _AsView]:
    own = [graphs for graphs in view.pathways.values() if graphs.holders[row]]

    def as_view(ids: tuple[str, ...], states: Sequence[_State]) -> PathwayGraphs:
        pathways = {}
        for old, graphs in zip(own, zip(*states, strict=True), strict=True):
            owners = np.repeat(np.arange(len(ids)), [len(graph.edges) for graph in graphs])
            rows = np.column_stack([owners, np.concatenate([graph.edges for graph in graphs])])
            new = ReactionGraphs(old.pathway, np.array([graph.present for graph in graphs]))
            pathways[old.pathway.id] = new.with_edges(rows)
        return PathwayGraphs(ids, pathways)

    return [
        _Graph(graphs.present[row].copy(), rows[rows[:, 0] == row, 1:].astype(np.int64, order="C"))
        for graphs in own
        for rows in [graphs.edges()]
    ], as_view


_AS_GRAPHS: dict[type, Callable[[Any, int], tuple[_State, _AsView]]] = {
    CompoundGraphs: _compounds,
    ReactionSets: _reaction_set,
    CharacterSets: _reaction_set,
    PathwayGraphs: _pathways,
}
