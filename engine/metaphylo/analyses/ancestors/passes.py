"""The passes over the tree for chosen pairs of a pattern and a class, as tiles of a job."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from metaphylo import jobs
from metaphylo.analyses.ancestors import pruning
from metaphylo.analyses.ancestors.parameters import Parameters
from metaphylo.analyses.ancestors.pruning import (
    LANES,
    PRESENT,
    TIPS_IN_WORD,
    Blocks,
    Counts,
    Patterns,
    Singles,
    Topology,
)
from metaphylo.model.arrays import Bits, Floats, Ints
from metaphylo.trees.tree import Tree

Result = TypeVar("Result")
NEGLIGIBLE = 1e-4
"""A class with less weight than this for every pattern of a block is skipped."""
_CELLS_IN_TILE = 1 << 21
_FEWEST_BLOCKS_IN_TILE = 16
_NODES_FOR_CLUSTER = 4000
"""On a smaller tree, a pass is over before a cluster would have its data."""


@dataclass(frozen=True, eq=False)
class Observed:
    topology: Topology
    patterns: Patterns

    @classmethod
    def of(cls, tree: Tree, states: Bits) -> "Observed":
        """``states`` is patterns × tips, of `PRESENT`, `ABSENT` and the like."""
        children = np.array([child for below in tree.children for child in below])
        starts = np.cumsum([0, *map(len, tree.children)])
        topology = Topology(np.array(tree.parents), children, starts, np.array(tree.tip_nodes))
        words = np.zeros((len(states), -(-states.shape[1] // TIPS_IN_WORD)), np.int32)
        for place in range(TIPS_IN_WORD):
            own = states[:, place::TIPS_IN_WORD]
            words[:, : own.shape[1]] |= own.astype(np.int32) << 2 * place
        others = np.maximum(np.count_nonzero(states == PRESENT, axis=1) - 1, 0)
        frequency = others / (states.shape[1] - 1)
        return cls(topology, Patterns(words, frequency.astype(np.float32)))

    @property
    def nodes(self) -> int:
        return len(self.topology.parents)


class Pairs(NamedTuple):
    """Patterns under classes, in the order of the classes, and laid out in blocks."""

    classes: Ints
    patterns: Ints
    lanes: Ints
    """Each pair's place among the lanes of all blocks."""

    @classmethod
    def of(cls, classes: Ints, patterns: Ints) -> "Pairs":
        spare = -np.bincount(classes) % LANES
        return cls(classes, patterns, np.arange(len(classes)) + (spare.cumsum() - spare)[classes])

    def tiles(self, nodes: int, weights: Floats | float = 0) -> list[Blocks]:
        count = self.lanes[-1] // LANES + 1
        patterns, own = np.zeros((count, LANES), int), np.zeros((count, LANES), np.float32)
        patterns.flat[self.lanes], own.flat[self.lanes] = self.patterns, weights
        return _cut(Blocks(self.classes[self.lanes % LANES == 0], patterns, own), nodes)


class Pass(NamedTuple):
    observed: Observed
    parameters: Parameters
    label: str

    def log_likelihoods(self, pairs: Pairs) -> Floats:
        tiles = pairs.tiles(self.observed.nodes)
        return np.concatenate(list(self._run(_log_likelihoods, tiles))).ravel()[pairs.lanes]

    def slopes(self, pairs: Pairs, weights: Floats) -> Floats:
        """As `Parameters.slopes` gives them, when each pair stands for so many characters."""
        return np.asarray(sum(self._run(_slopes, pairs.tiles(self.observed.nodes, weights))))

    def posteriors(self, patterns: Ints, weights: Floats) -> Iterator[tuple[Ints, Singles]]:
        """Some patterns at a time, with their chances of presence and of a gain at each node.

        ``weights`` is all patterns × classes.
        """
        # Patterns of one class go together, so that a block needs few classes.
        order = patterns[np.argsort(weights[patterns].argmax(axis=1), kind="stable")]
        groups, tiles = np.split(order, range(LANES, len(order), LANES)), []
        for group in groups:
            rows = np.resize(group, LANES)
            own = np.where(weights[rows] > NEGLIGIBLE, weights[rows], 0)
            classes = np.flatnonzero(own.any(axis=0))
            shares = np.ascontiguousarray(own.T[classes] / own.sum(axis=1), np.float32)
            tiles.append(Blocks(classes, np.tile(rows, (len(classes), 1)), shares))
        for group, found in zip(groups, self._run(_posteriors, tiles), strict=True):
            yield group, found[:, :, : len(group)]

    def _run(
        self, work: Callable[["Pass", Blocks], Result], tiles: list[Blocks]
    ) -> Iterator[Result]:
        # An empty key lets tiles go to a cluster, but not to disk: a fit would write gigabytes.
        key = str if self.observed.nodes >= _NODES_FOR_CLUSTER else None
        return jobs.run(work, self, tiles, self.label, key)


def _cut(blocks: Blocks, nodes: int) -> list[Blocks]:
    size = max(_CELLS_IN_TILE // (nodes * LANES), _FEWEST_BLOCKS_IN_TILE)
    spans = (slice(start, start + size) for start in range(0, len(blocks.classes), size))
    return [Blocks(blocks.classes[at], blocks.patterns[at], blocks.weights[at]) for at in spans]


def _own_classes(shared: Pass, tile: Blocks) -> tuple[Parameters, Blocks]:
    classes, which = np.unique(tile.classes, return_inverse=True)
    return shared.parameters.of_classes(classes), tile._replace(classes=which)


def _no_counts(parameters: Parameters) -> Counts:
    return Counts(*np.zeros((len(Counts._fields), len(parameters.rate), len(parameters.lengths))))


def _log_likelihoods(shared: Pass, tile: Blocks) -> Floats:
    (own, blocks), observed = _own_classes(shared, tile), shared.observed
    return pruning.log_likelihoods(observed.topology, observed.patterns, own.process(), blocks)


def _slopes(shared: Pass, tile: Blocks) -> Floats:
    (own, blocks), tree = _own_classes(shared, tile), shared.observed.topology
    counts = _no_counts(own)
    pruning.count(tree, shared.observed.patterns, own.process(), blocks, counts)
    totals = np.bincount(blocks.classes, blocks.weights.sum(axis=1, dtype=float))
    return own.slopes(counts, tree.parents, tree.tip_nodes, totals.astype(float))


def _posteriors(shared: Pass, tile: Blocks) -> Singles:
    observed = shared.observed
    found = np.zeros((2, observed.nodes, LANES), np.float32)
    for part in _cut(tile, observed.nodes):
        own, blocks = _own_classes(shared, part)
        process, counts = own.process(), _no_counts(own)
        pruning.add_posteriors(observed.topology, observed.patterns, process, blocks, counts, found)
    return found.clip(0, 1, out=found)
