"""A tree as three flat tuples. Nothing here recurses, so a tree may be as deep as it is wide."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from metaphylo.errors import InputError, some


@dataclass(frozen=True)
class Tree:
    """Nodes are numbered in preorder: the root is 0, and a node comes before all below it.

    Jackknife support is kept beside a tree, keyed by `split`.
    """

    parents: tuple[int, ...]
    """-1 for the root."""
    lengths: tuple[float, ...]
    """Of the branch above each node. All 0 in a taxonomy."""
    labels: tuple[str, ...]
    """A tip's organism id; an inner node's taxon name, or nothing."""
    support: tuple[str, ...] = ()
    """Of the branch above each node, as a user's file has it: "0.98", "98" or "87.5/98".

    Empty for a tree without any.
    """

    @classmethod
    def of(
        cls,
        parents: Sequence[int],
        lengths: Sequence[float],
        labels: Sequence[str],
        support: Sequence[str] = (),
    ) -> "Tree":
        """From nodes in any order. Siblings keep theirs."""
        return cls._walked(parents.index(-1), _children(parents), lengths, labels, support)

    @classmethod
    def _walked(
        cls,
        root: int,
        children: Sequence[Sequence[int]],
        lengths: Sequence[float],
        labels: Sequence[str],
        support: Sequence[str],
    ) -> "Tree":
        order: list[int] = []
        parents = []
        stack = [(root, -1)]
        while stack:
            node, parent = stack.pop()
            stack += [(child, len(order)) for child in reversed(children[node])]
            order.append(node)
            parents.append(parent)
        kept = ("", *(support[n] if children[n] else "" for n in order[1:])) if support else ()
        return cls(
            tuple(parents),
            (0.0, *(float(lengths[node]) for node in order[1:])),
            tuple(labels[node] for node in order),
            kept if any(kept) else (),
        )

    def __repr__(self) -> str:
        return f"<Tree of {len(self.tips):,} tips>"

    @cached_property
    def has_lengths(self) -> bool:
        return any(self.lengths)

    @property
    def is_rooted(self) -> bool:
        """False for a many-way root with lengths, which is how an unrooted tree is written."""
        return len(self.children[0]) == 2 or not self.has_lengths

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        return tuple(map(tuple, _children(self.parents)))

    @cached_property
    def tip_nodes(self) -> tuple[int, ...]:
        """The node of each of `tips`."""
        return tuple(node for node, below in enumerate(self.children) if not below)

    @cached_property
    def tips(self) -> tuple[str, ...]:
        """Organism ids in drawing order."""
        return tuple(self.labels[node] for node in self.tip_nodes)

    @cached_property
    def node_of(self) -> dict[str, int]:
        """Each organism's node."""
        return dict(zip(self.tips, self.tip_nodes, strict=True))

    @cached_property
    def spans(self) -> tuple[tuple[int, int], ...]:
        """For each node, the start and stop of its part of `tips`."""
        spans = [(0, 0)] * len(self.parents)
        for place, node in enumerate(self.tip_nodes):
            spans[node] = place, place + 1
        for node in reversed(range(len(spans))):
            if below := self.children[node]:
                spans[node] = spans[below[0]][0], spans[below[-1]][1]
        return tuple(spans)

    def support_of(self, node: int) -> str:
        return self.support[node] if self.support else ""

    def tips_below(self, node: int) -> tuple[str, ...]:
        return self.tips[slice(*self.spans[node])]

    def subtree(self, node: int) -> range:
        """A node and all below it."""
        return range(node, self.tip_nodes[self.spans[node][1] - 1] + 1)

    def nodes(self, ids: Iterable[str]) -> list[int]:
        """The nodes of one or more organisms, in order."""
        wanted = set(ids)
        if unknown := wanted - self.node_of.keys():
            raise InputError(f"The tree has no organism {some(sorted(unknown))}")
        if not wanted:
            raise InputError("Name at least one organism of the tree")
        return sorted(self.node_of[id_] for id_ in wanted)

    def ancestor(self, ids: Iterable[str]) -> int:
        """The last common ancestor."""
        nodes = self.nodes(ids)
        node = nodes[-1]
        while node > nodes[0]:
            node = self.parents[node]
        return node

    @cached_property
    def clades(self) -> tuple[int, ...]:
        """For each node, a mask whose bit i says that the i-th of the sorted ids is below it."""
        masks = [0] * len(self.parents)
        for bit, id_ in enumerate(sorted(self.tips)):
            masks[self.node_of[id_]] = 1 << bit
        for node in range(len(masks) - 1, 0, -1):
            masks[self.parents[node]] |= masks[node]
        return tuple(masks)

    def split(self, node: int) -> int:
        """The branch above a node, whatever the root: the mask of the side without the first id."""
        clade = self.clades[node]
        return clade ^ self.clades[0] if clade & 1 else clade

    @cached_property
    def split_nodes(self) -> dict[int, int]:
        """A node for each split with at least two tips on either side."""
        return {
            self.split(node): node
            for node, (start, stop) in enumerate(self.spans)
            if 2 <= stop - start <= len(self.tips) - 2
        }

    @cached_property
    def splits(self) -> frozenset[int]:
        """The non-trivial splits. Comparable between trees with the same tips."""
        return frozenset(self.split_nodes)

    def split_of(self, ids: Iterable[str]) -> int:
        """The split between these organisms and the rest, whether the tree has it or not."""
        mask = sum(self.clades[node] for node in self.nodes(ids))
        return mask ^ self.clades[0] if mask & 1 else mask

    def has_split(self, ids: Iterable[str]) -> bool:
        return self.split_of(ids) in self.splits

    def pruned(self, ids: Iterable[str]) -> "Tree":
        """Only these organisms, of which the tree must have at least one.

        A node left with one child gives way to that child, whose branch takes up its length.
        It takes the higher support: whatever had either branch has the joined one.
        """
        wanted = self.node_of.keys() & set(ids)
        if len(wanted) == len(self.tips) and all(len(below) != 1 for below in self.children):
            return self
        stand_in = {node: node for node in self.nodes(wanted)}
        lengths, support = list(self.lengths), list(self.support)
        children: list[Sequence[int]] = [()] * len(lengths)
        for node in reversed(range(len(lengths))):
            kept = [stand_in[child] for child in self.children[node] if child in stand_in]
            if len(kept) == 1:
                stand_in[node] = kept[0]
                lengths[kept[0]] += lengths[node]
                if support:
                    support[kept[0]] = max(support[kept[0]], support[node], key=_strength)
            elif kept:
                stand_in[node], children[node] = node, kept
        return self._walked(stand_in[0], children, lengths, self.labels, support)

    def reordered(self, children: Sequence[Sequence[int]]) -> "Tree":
        """The same tree, given each node's children in a new order. Nodes get new numbers."""
        return self._walked(0, children, self.lengths, self.labels, self.support)


def support_numbers(support: str) -> list[float]:
    """One for each test. IQ-TREE writes the bootstrap last: SH-aLRT/UFBoot."""
    return [float(part) for part in support.split("/") if part]


def _strength(support: str) -> list[float]:
    return support_numbers(support)[::-1]


def _children(parents: Sequence[int]) -> list[list[int]]:
    children: list[list[int]] = [[] for _ in parents]
    for node, parent in enumerate(parents):
        if parent >= 0:
            children[parent].append(node)
    return children
