"""Which branches of one tree another tree has too."""

from enum import Enum
from functools import cached_property

from metaphylo.trees.tree import Tree


class Verdict(Enum):
    SHARED = "shared"
    CONFLICT = "conflict"
    OPEN = "open"
    """The other tree lacks the split but does not contradict it, as a taxonomy often does."""


class Agreement:
    """Judges a tree's branches on the organisms that both trees have."""

    def __init__(self, tree: Tree, other: Tree) -> None:
        common = sorted(tree.node_of.keys() & other.node_of.keys())
        self._all = (1 << len(common)) - 1
        self._clades = [0] * len(tree.parents)
        for bit, id_ in enumerate(common):
            self._clades[tree.node_of[id_]] = 1 << bit
        for node in range(len(tree.parents) - 1, 0, -1):
            self._clades[tree.parents[node]] |= self._clades[node]
        self._other, self._common = other, common

    @cached_property
    def _theirs(self) -> frozenset[int]:
        return self._other.pruned(self._common).splits

    def verdict(self, node: int) -> Verdict | None:
        """Of the branch above a node; None where it cuts off a single organism."""
        clade = self._clades[node]
        if min(clade.bit_count(), (clade ^ self._all).bit_count()) < 2:
            return None
        split = clade ^ self._all if clade & 1 else clade
        if split in self._theirs:
            return Verdict.SHARED
        # Both masks leave out the first organism, so compatible ones nest or are disjoint.
        if all(split & theirs in (0, split, theirs) for theirs in self._theirs):
            return Verdict.OPEN
        return Verdict.CONFLICT
