"""Clades that are held together mainly by what their members lack."""

import numpy as np

from metaphylo import memory
from metaphylo.model.arrays import Bools, Floats
from metaphylo.model.dataset import Dataset
from metaphylo.model.mixing import comparable
from metaphylo.trees.tree import Tree

CONTRAST = 0.6
"""A reaction sets a clade apart when its shares inside and outside differ by this much."""
LOSSES_PER_GAIN = 5
REDUCED_SIZE = 0.5


def held_by_loss(dataset: Dataset, tree: Tree) -> frozenset[int]:
    """The splits that cut off small networks with far more shared losses than gains."""
    key = ("by loss", dataset.digest, tree.splits, frozenset(tree.tips))
    return memory.results.remember(key, lambda: _held_by_loss(dataset, tree))


def _held_by_loss(dataset: Dataset, tree: Tree) -> frozenset[int]:
    seen = comparable(dataset)
    if not seen.catalogue.reactions.items:
        return frozenset()
    present = seen.has(seen.catalogue.reactions)[[seen.position[id_] for id_ in tree.tips]]
    present = present[:, present.any(axis=0)]
    running = np.zeros((len(present) + 1, present.shape[1]), np.min_scalar_type(len(present)))
    np.cumsum(present, axis=0, out=running[1:])
    marked = set()
    for split, node in tree.split_nodes.items():
        start, stop = tree.spans[node]
        count, share = running[stop] - running[start], (stop - start) / len(present)
        below, rest = count / (stop - start), (running[-1] - count) / (len(present) - stop + start)
        if is_by_loss(below, rest, share) or is_by_loss(rest, below, 1 - share):
            marked.add(split)
    return frozenset(marked)


def is_sharp(contrast: Floats) -> Bools:
    return np.abs(contrast) >= CONTRAST - 1e-9


def is_by_loss(inside: Floats, outside: Floats, share: float) -> bool:
    """Given each reaction's share inside and outside a clade, and the clade's of all."""
    if share > 0.5 or inside.sum() > REDUCED_SIZE * outside.sum():
        return False
    contrast = (inside - outside)[is_sharp(inside - outside)]
    return bool((contrast < 0).sum() > LOSSES_PER_GAIN * (contrast > 0).sum())
