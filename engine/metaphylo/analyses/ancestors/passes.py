"""The passes over the tree for chosen pairs of a pattern and a class, as tiles of a job."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from metaphylo import jobs
from metaphylo.analyses.ancestors import pruning
from metaphylo.analyses.ancestors.lanes import LANES
from metaphylo.analyses.ancestors.parameters import CLASSES, UNANNOTATED, Parameters
from metaphylo.analyses.ancestors.pruning import (
    PRESENT,
    TIPS_IN_WORD,
    Blocks,
    Counts,
    Patterns,
    Singles,
    Topology,
    Words,
)
from metaphylo.model.arrays import Bits, Floats, Ints
from metaphylo.trees.tree import Tree

Result = TypeVar("Result")
NEGLIGIBLE = 1e-4
"""A class with less weight than this for every pattern of a block is skipped."""
_CELLS_IN_TILE = 1 << 23
_FEWEST_BLOCKS_IN_TILE, _MOST_TILES = 16, 128
"""Each tile carries the parameters, and works out its own transitions."""
_EACH_TIP = np.array([0x55555555], np.int32)
_NODES_FOR_CLUSTER = 4000
"""On a smaller tree, a pass is over before a cluster would have its data."""


def packed(states: Bits) -> Words:
    """From patterns × tips, of `PRESENT`, `ABSENT` and the like."""
    words = np.zeros((len(states), -(-states.shape[1] // TIPS_IN_WORD)), np.int32)
    for place in range(TIPS_IN_WORD):
        own = states[:, place::TIPS_IN_WORD]
        words[:, : own.shape[1]] |= own.astype(np.int32) << 2 * place
    return words


def only(words: Words, state: int) -> Words:
    """1 for each tip that is in this state, and 0 for the others."""
    differs = words ^ _EACH_TIP * np.int32(state)
    return ~(differs | differs >> 1) & _EACH_TIP


@dataclass(frozen=True, eq=False)
class Observed:
    topology: Topology
    patterns: Patterns

    @classmethod
    def of(cls, tree: Tree, words: Words) -> "Observed":
        children = np.array([child for below in tree.children for child in below])
        starts = np.cumsum([0, *map(len, tree.children)])
        tips, inner = np.array(tree.tip_nodes), np.flatnonzero(np.diff(starts))
        places = np.empty(len(tree.parents), int)
        places[tips], places[inner] = ~np.arange(len(tips)), np.arange(len(inner))
        topology = Topology(np.array(tree.parents), children, starts, tips, inner, places)
        holders = np.bitwise_count(only(words, PRESENT)).sum(axis=1, dtype=int)
        frequency = np.maximum(holders - 1, 0) / (len(tips) - 1)
        return cls(topology, Patterns(words, frequency.astype(np.float32)))

    @property
    def nodes(self) -> int:
        return len(self.topology.parents)


Work = Callable[[Observed, Parameters, Blocks], Result]


class Pairs(NamedTuple):
    """Patterns under classes, in the order of the classes, and laid out in blocks."""

    classes: Ints
    patterns: Ints
    lanes: Ints
    """Each pair's place among the lanes of all blocks."""

    @classmethod
    def of(cls, classes: Ints, patterns: Ints) -> "Pairs":
        chains = classes // len(UNANNOTATED)
        spare = -np.bincount(chains) % LANES
        return cls(classes, patterns, np.arange(len(classes)) + (spare.cumsum() - spare)[chains])

    def tiles(self, nodes: int, weights: Floats | float = 0) -> list[Blocks]:
        def laid_out(values: Floats | Ints | float, kind: type) -> np.ndarray:
            cells: np.ndarray = np.zeros((self.lanes[-1] // LANES + 1) * LANES, kind)
            cells[self.lanes] = values
            return cells.reshape(-1, LANES)

        blocks = _blocks(
            laid_out(self.classes, int), laid_out(self.patterns, int), laid_out(weights, np.float32)
        )
        size = max(_CELLS_IN_TILE // (nodes * LANES), _FEWEST_BLOCKS_IN_TILE)
        spans = jobs.spans(len(blocks.chains), max(size, -(-len(blocks.chains) // _MOST_TILES)))
        return [Blocks._make(each[at.start : at.stop] for each in blocks) for at in spans]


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

        Those are nodes × lanes, and lanes may be spare. ``weights`` is all patterns × classes.
        """
        # Patterns of one class go together, so that a block needs few classes.
        order = patterns[np.argsort(weights[patterns].argmax(axis=1), kind="stable")]
        groups, tiles = np.split(order, range(LANES, len(order), LANES)), []
        for group in groups:
            rows = np.resize(group, LANES)
            own = np.where(weights[rows] > NEGLIGIBLE, weights[rows], 0)
            classes = np.flatnonzero(own.any(axis=0))
            shares = np.ascontiguousarray(own.T[classes] / own.sum(axis=1), np.float32)
            tiles.append(_blocks(*np.meshgrid(classes, rows, indexing="ij"), shares))
        return zip(groups, self._run(_posteriors, tiles), strict=True)

    def _run(self, work: Work[Result], tiles: list[Blocks]) -> Iterator[Result]:
        is_large = self.observed.nodes >= _NODES_FOR_CLUSTER
        work_here = partial(_on_own_chains, work, self.parameters)
        return jobs.run(work_here, self.observed, tiles, self.label, on_cluster=is_large)


def _blocks(classes: Ints, patterns: Ints, weights: Singles) -> Blocks:
    """Each is blocks × lanes. A block's first class gives it its chain."""
    misses = np.resize(UNANNOTATED.astype(np.float32), CLASSES)[classes]
    return Blocks(classes[:, 0] // len(UNANNOTATED), patterns, misses, weights)


def _on_own_chains(
    work: Work[Result], parameters: Parameters, observed: Observed, tile: Blocks
) -> Result:
    chains, which = np.unique(tile.chains, return_inverse=True)
    return work(observed, parameters.of_chains(chains), tile._replace(chains=which))


def _log_likelihoods(observed: Observed, own: Parameters, blocks: Blocks) -> Floats:
    return pruning.log_likelihoods(observed.topology, observed.patterns, own.process(), blocks)


def _slopes(observed: Observed, own: Parameters, blocks: Blocks) -> Floats:
    gained, lost = np.zeros((2, len(own.rate), observed.nodes))
    counts = Counts(np.zeros(len(own.rate)), gained, lost, np.zeros((len(own.missed), 4)))
    pruning.count(observed.topology, observed.patterns, own.process(), blocks, counts)
    totals = np.bincount(blocks.chains, blocks.weights.sum(axis=1, dtype=float))
    return own.slopes(counts, observed.topology, totals.astype(float))


def _posteriors(observed: Observed, own: Parameters, blocks: Blocks) -> Singles:
    found = pruning.posteriors(observed.topology, observed.patterns, own.process(), blocks)
    return found.clip(0, 1, out=found)
