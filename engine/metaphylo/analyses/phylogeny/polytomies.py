"""Many-way nodes: making them where branches have no length, and resolving them by Weighted."""

from collections.abc import Collection
from itertools import chain

import numpy as np

from metaphylo import jobs
from metaphylo.analyses.phylogeny.gene_content import GeneContent
from metaphylo.model.arrays import Floats
from metaphylo.model.distances import Distances
from metaphylo.trees.building import build
from metaphylo.trees.rooting import at_midpoint, at_outgroup
from metaphylo.trees.tree import Tree

REPRESENTATIVES = 8
"""The organisms that stand for a clade."""
MOST_CHILDREN = 256
"""More children than these are first sorted into groups of similar ones."""


def collapsed(tree: Tree, nodes: Collection[int]) -> Tree:
    """Without these inner nodes. Their children hang from their parents."""
    if not nodes:
        return tree
    gone, stand_in = set(nodes), list(range(len(tree.parents)))
    children: list[list[int]] = [[] for _ in stand_in]
    for node, parent in enumerate(tree.parents[1:], 1):
        if node in gone:
            stand_in[node] = stand_in[parent]
        else:
            children[stand_in[parent]].append(node)
    return tree.reordered(children)


def resolved(tree: Tree, content: GeneContent) -> tuple[Tree, list[int]]:
    """A two-way tree with all the clades of this one, and where each of its nodes went."""
    resolver = _Resolver(tree, content)
    many_way = [node for node, below in enumerate(tree.children) if len(below) > 2]
    for done, node in enumerate(many_way, 1):
        resolver.resolve(node)
        jobs.report("Resolving the tree", done, len(many_way))
    parents = resolver.parents
    numbered = Tree.of(parents, [0.0] * len(parents), list(map(str, range(len(parents)))))
    old = list(map(int, numbered.labels))
    labels = tuple(tree.labels[node] if node < len(tree.parents) else "" for node in old)
    places: list[int] = np.argsort(old)[: len(tree.parents)].tolist()
    return Tree(numbered.parents, numbered.lengths, labels), places


class _Resolver:
    """Adds nodes to `parents`. The children of a polytomy are joined by BME."""

    def __init__(self, tree: Tree, content: GeneContent) -> None:
        self.content, self.parents = content, list(tree.parents)
        self.children = [list(below) for below in tree.children]
        self.representatives = {node: [content.row_of[id_]] for id_, node in tree.node_of.items()}
        for node in reversed(range(len(self.parents))):
            if below := self.children[node]:
                below.sort(key=self.representatives.__getitem__)
                self.representatives[node] = self._standing_for(below)

    def resolve(self, top: int) -> None:
        pending = [top]
        while pending:
            node = pending.pop()
            if len(self.children[node]) > MOST_CHILDREN:
                pending += self._group(node)
            if len(self.children[node]) > 2:
                self._join(node)

    def _standing_for(self, nodes: list[int]) -> list[int]:
        return sorted(chain.from_iterable(map(self.representatives.__getitem__, nodes)))[
            :REPRESENTATIVES
        ]

    def _new_node(self, parent: int, children: list[int]) -> int:
        node = len(self.parents)
        self.parents.append(parent)
        self.children.append(children)
        self.representatives[node] = self._standing_for(children)
        for child in children:
            self.parents[child] = node
        return node

    def _group(self, node: int) -> list[int]:
        """Each child joins the nearest of the first children. Gives the groups' new nodes."""
        below = np.array(self.children[node])
        rows = np.array([self.representatives[child][0] for child in below.tolist()])
        seeds = rows[: MOST_CHILDREN // 2]
        nearest = np.concatenate(
            [
                self.content.distances(rows[part], seeds).argmin(axis=1)
                for part in jobs.spans(len(rows), 1024)
            ]
        )
        # Identical genomes all join one seed. Halving such a group bounds the depth.
        groups = [
            part.tolist()
            for group in (below[nearest == seed] for seed in np.unique(nearest))
            for part in np.array_split(group, 1 + (len(group) > len(below) // 2))
        ]
        added = [self._new_node(node, group) for group in groups if group[1:]]
        self.children[node] = [*(group[0] for group in groups if not group[1:]), *added]
        return added

    def _join(self, node: int) -> None:
        below = self.children[node]
        groups = [self.representatives[child] for child in below]
        if node:
            sisters = self.children[self.parents[node]][: REPRESENTATIVES + 1]
            groups.append(self._standing_for([each for each in sisters if each != node]))
        ids = tuple(f"{number:04}" for number in range(len(groups)))
        joined = build(Distances(ids, self._between(groups)), "bme")
        joined = at_outgroup(joined, ids[-1:]).pruned(ids[:-1]) if node else at_midpoint(joined)
        made = {tip: below[int(id_)] for id_, tip in joined.node_of.items()}
        for inner in reversed(range(len(joined.parents))):
            if parts := [made[child] for child in joined.children[inner]]:
                if len(parts) > 2:  # a midpoint that fell on a node
                    parts = [parts[0], self._new_node(node, parts[1:])]
                if inner:
                    made[inner] = self._new_node(node, parts)
                else:
                    self.children[node] = parts

    def _between(self, groups: list[list[int]]) -> Floats:
        """Mean distances between groups of organisms."""
        groups = [group[: max(1, 4 * MOST_CHILDREN // len(groups))] for group in groups]
        rows, sizes = np.concatenate(groups), np.array(list(map(len, groups)))
        starts = np.cumsum(sizes) - sizes
        sums = np.add.reduceat(
            np.add.reduceat(self.content.distances(rows, rows), starts), starts, 1
        )
        means: Floats = (sums + sums.T) / np.outer(sizes, sizes) / 2
        np.fill_diagonal(means, 0)
        return means
