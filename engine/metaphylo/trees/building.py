"""From distances to a tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from metaphylo import jobs
from metaphylo.errors import InputError, one_of
from metaphylo.model.arrays import Floats, Ints
from metaphylo.model.distances import Distances
from metaphylo.trees import kitsch
from metaphylo.trees.tree import Tree

ROUNDING = 1e-12
"""A branch this much shorter than the longest is left over from subtracting equal distances."""
ROWS_PER_COPY = 16
ROWS_PER_TILE = 64 * ROWS_PER_COPY
BUILDERS = {
    "nj": "Neighbour joining",
    "upgma": "UPGMA",
    "bme": "Balanced minimum evolution",
    "kitsch": "Kitsch (PHYLIP)",
}


@dataclass(frozen=True, eq=False)
class RankedDistances(Distances):
    """Distances whose ties a builder breaks by the organisms' ranks, not by their ids."""

    ranks: tuple[int, ...] = ()


def available_builders() -> dict[str, str]:
    """Those of `BUILDERS` that can run on this computer."""
    return {name: title for name, title in BUILDERS.items() if name != "kitsch" or kitsch.command()}


def require_buildable(organisms: int, builder: str) -> None:
    """Refuse before any distance is computed."""
    if organisms < 3:
        raise InputError(f"A tree needs at least three organisms, not {organisms}")
    if builder == "kitsch":
        kitsch.require_runnable(organisms)


def build(distances: Distances, builder: str = "nj") -> Tree:
    """NJ and BME give a three-way root that means nothing; UPGMA and kitsch give a real one."""
    builder = one_of(BUILDERS, builder, "tree builder")
    require_buildable(len(distances.ids), builder)
    if not np.isfinite(distances.matrix.sum()):
        raise InputError("A tree needs a finite distance between every two organisms")
    # By rank or id, so that ties fall the same way whatever order the organisms came in.
    keys = distances.ranks if isinstance(distances, RankedDistances) else distances.ids
    order = np.array(sorted(range(len(keys)), key=keys.__getitem__))
    ids = tuple(distances.ids[row] for row in order.tolist())
    precision = np.float32 if distances.matrix.dtype == np.float32 else np.float64
    source: Any = distances.matrix.astype(precision, copy=False)
    copy = Distances(ids, _reordered(source, order, np.empty(source.shape, precision)))
    if builder in ("upgma", "kitsch"):
        return _upgma(copy) if builder == "upgma" else kitsch.build(copy)
    from metaphylo.trees import bme, nj

    parents, lengths = nj.join_neighbours(copy.matrix)
    if builder == "bme" and len(ids) > 3:
        parents, lengths = bme.interchange(_reordered(source, order, copy.matrix), parents)
    return _tree(ids, parents, lengths)


def _reordered(matrix: Floats, order: Ints, out: Floats) -> Floats:
    def copy(_: None, rows: range) -> None:
        for first in rows[::ROWS_PER_COPY]:
            band = slice(first, first + ROWS_PER_COPY)
            # The mode "raise" would buffer.
            matrix[order[band]].take(order, axis=1, out=out[band], mode="wrap")

    tiles = jobs.spans(len(order), ROWS_PER_TILE)
    if len(tiles) == 1:  # quicker than a thread could be woken
        copy(None, tiles[0])
    else:
        list(jobs.run(copy, None, tiles, "Ordering distances"))
    return out


def _upgma(distances: Distances) -> Tree:
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    tips = len(distances.ids)
    joins = linkage(squareform(distances.matrix, checks=False), "average")
    parents = np.full(2 * tips - 1, -1)
    parents[joins[:, :2].astype(int)] = np.arange(tips, 2 * tips - 1)[:, None]
    heights = np.concatenate([np.zeros(tips), joins[:, 2] / 2])
    return _tree(distances.ids, parents, heights[parents] - heights)


def _tree(ids: Sequence[str], parents: Ints, lengths: Floats) -> Tree:
    labels = [*ids, *[""] * (len(parents) - len(ids))]
    real = lengths > ROUNDING * lengths.max()
    return Tree.of(parents.tolist(), np.where(real, lengths, 0.0).tolist(), labels)
