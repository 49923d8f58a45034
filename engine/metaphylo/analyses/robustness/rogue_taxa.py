"""Which organisms moved between two trees, by the transfer distance (Lemoine and others, 2018)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from metaphylo import jobs
from metaphylo.model.arrays import Floats
from metaphylo.trees.tree import Tree

SPLITS_AT_ONCE = 256


def branches_crossed(original: Tree, other: Tree) -> Floats:
    """For each organism, in id order, how many of the original's branches it has crossed.

    Each broken split is matched to the other tree's split that needs the fewest organisms to
    change sides, and those have crossed it. Equally close splits share the blame.
    """
    tips = len(original.tips)
    broken = _members(sorted(original.splits - other.splits), tips)
    sides = _members(sorted({other.split(node) for node in range(1, len(other.parents))}), tips)
    sides = np.vstack([sides, 1 - sides])
    crossed = np.zeros(tips)
    for span in jobs.spans(len(broken), SPLITS_AT_ONCE):
        block = broken[span.start : span.stop]
        apart = sides.sum(axis=1) - 2 * block @ sides.T  # less a constant in each row
        closest = (apart == apart.min(axis=1, keepdims=True)).astype(np.float32)
        inside = (closest @ sides).astype(float) / closest.sum(axis=1, keepdims=True)
        crossed += np.abs(block - inside).sum(axis=0)
    return crossed


def _members(masks: Sequence[int], tips: int) -> NDArray[np.float32]:
    """Floats, for fast products; sums of 0 and 1 are exact in them in any order."""
    size = (tips + 7) // 8
    packed = np.frombuffer(b"".join(mask.to_bytes(size, "little") for mask in masks), np.uint8)
    bits = np.unpackbits(packed.reshape(-1, size), axis=1, count=tips, bitorder="little")
    return bits.astype(np.float32)
