"""Moving the root. Splits and the distances between tips stay as they are."""

import re
from bisect import bisect_left
from collections.abc import Iterable

from metaphylo.errors import InputError
from metaphylo.trees.tree import Tree

# A midpoint this close to a node, as a share of the longest path, is on it but for rounding.
_ON_NODE = 1e-12
_ROOT_MARK = re.compile(r"\[&([RU])\]", re.IGNORECASE)
_NODE_NUMBER = re.compile(r"(n|node|anc|ancestor|inner|internal)[ _]?\d+", re.IGNORECASE)


def is_clade_name(label: str) -> bool:
    """False for a serial number such as ``Node12``, which holds wherever the root is."""
    return bool(label) and not _NODE_NUMBER.fullmatch(label)


def has_root(tree: Tree, text: str) -> bool:
    """Whether the root of a whole tree, read from this text, is meant as one."""
    if tree.has_lengths and (mark := _ROOT_MARK.search(text)):
        return mark[1] in "Rr"
    return tree.is_rooted or is_clade_name(tree.labels[0])


def at_midpoint(tree: Tree) -> Tree:
    """Rooted halfway along the longest path. A tree without lengths keeps its root."""
    if not tree.has_lengths:
        return tree
    height = [0.0] * len(tree.parents)
    deepest = list(range(len(height)))
    longest, start = 0.0, 0
    for node in range(len(height) - 1, 0, -1):
        parent, reach = tree.parents[node], height[node] + tree.lengths[node]
        first = deepest[parent] == parent
        further = deepest[node] if first or reach > height[parent] else deepest[parent]
        if not first and reach + height[parent] > longest:
            longest, start = reach + height[parent], further
        height[parent], deepest[parent] = max(reach, height[parent]), further
    if not longest:
        return tree
    # The midpoint lies above the deeper end of the path.
    node, left, slack = start, longest / 2, longest * _ON_NODE
    while left > tree.lengths[node] + slack:
        node, left = tree.parents[node], left - tree.lengths[node]
    if left >= tree.lengths[node] - slack:
        return _at_node(tree, tree.parents[node])
    return _on_branch(tree, node, left)


def at_outgroup(tree: Tree, ids: Iterable[str]) -> Tree:
    """Rooted in the middle of the branch that cuts off the outgroup.

    Where no branch cuts off just those organisms, the one that takes fewest others with them.
    """
    tree = tree.pruned(tree.tips)
    own = tree.nodes(ids)
    if len(own) == len(tree.tips):
        raise InputError("The outgroup cannot be the whole tree")

    def cut_off(node: int) -> tuple[int, bool]:
        """How many tips the branch parts from the whole outgroup, and whether they lie below it."""
        below, size = tree.subtree(node), tree.spans[node][1] - tree.spans[node][0]
        inside = bisect_left(own, below.stop) - bisect_left(own, below.start)
        return (
            (len(tree.tips) - size if inside == len(own) else 0, False) if inside else (size, True)
        )

    def last_id(node: int) -> str:
        """Of those tips. It decides a tie, so that the order of the tree's file does not."""
        (start, stop), tips = tree.spans[node], tree.tips
        return max(tips[start:stop] if cuts[node][1] else tips[:start] + tips[stop:])

    cuts = {node: cut_off(node) for node in range(1, len(tree.parents))}
    most = max(size for size, _ in cuts.values())
    best = max((node for node, (size, _) in cuts.items() if size == most), key=last_id)
    # The two branches below a two-way root are one.
    basal = tree.children[0]
    nodes = basal if len(basal) == 2 and best in basal else (best,)
    half = sum(tree.lengths[node] for node in nodes) / 2
    return _on_branch(tree, max(nodes, key=tree.lengths.__getitem__), half)


def _on_branch(tree: Tree, node: int, above: float) -> Tree:
    """Rooted this far above a node."""
    parents = [*tree.parents, tree.parents[node]]
    lengths = [*tree.lengths, tree.lengths[node] - above]
    parents[node], lengths[node] = len(tree.parents), above
    support = [*tree.support, *tree.support[node : node + 1]]
    return _turned(parents, lengths, [*tree.labels, ""], support, parents[node], tree.tips)


def _at_node(tree: Tree, node: int) -> Tree:
    return _turned(
        [*tree.parents], [*tree.lengths], [*tree.labels], [*tree.support], node, tree.tips
    )


def _turned(
    parents: list[int],
    lengths: list[float],
    labels: list[str],
    support: list[str],
    root: int,
    tips: Iterable[str],
) -> Tree:
    """Reverse the path to the old root. Taxa on it are no longer clades, and lose their names."""
    support = support or [""] * len(parents)
    node, branch = root, (-1, 0.0, "")
    while node >= 0:
        above, turned = parents[node], (node, lengths[node], support[node])
        parents[node], lengths[node], support[node] = branch
        if is_clade_name(labels[node]):
            labels[node] = ""
        node, branch = above, turned
    return Tree.of(parents, lengths, labels, support).pruned(tips)
