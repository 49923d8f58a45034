"""What a tree's nodes are called outside metaphylo."""

import re
from collections import Counter
from collections.abc import Mapping

from metaphylo.io.text import one_line
from metaphylo.trees.tree import Tree

Names = Mapping[str, str]
"""What to call each organism id."""
Support = Mapping[int, float]
"""A share from 0 to 1 for each split."""


def tip_labels(tree: Tree, names: Names | None = None) -> dict[str, str]:
    """What tree files call each organism. Tips that would share a name get their ids added."""
    wanted = {id_: _safe((names or {}).get(id_, "")) or _plain(id_) for id_ in sorted(tree.tips)}
    uses = Counter(wanted.values())
    taken = set(uses)
    for id_, name in wanted.items():
        if uses[name] > 1:
            while name in taken:
                name = f"{name} ({_plain(id_)})"
            taken.add(name)
            wanted[id_] = name
    return wanted


def node_names(tree: Tree, names: Names | None) -> list[str]:
    tips = tip_labels(tree, names)
    nodes = zip(tree.labels, tree.children, strict=True)
    return [_safe(label) if below else tips[label] for label, below in nodes]


def node_support(tree: Tree, support: Support | None) -> dict[int, str]:
    """Of the branch above each inner node that has one: the jackknife's, or else the tree's own."""
    if not support:
        return {node: text for node, text in enumerate(tree.support) if text}
    return {
        node: f"{support[tree.split(node)]:.4g}"
        for node, below in enumerate(tree.children)
        if below and tree.split(node) in support
    }


def _safe(name: str) -> str:
    """R's ape loses a name with an apostrophe; in Nexus, also one with brackets or a semicolon."""
    name = re.sub(r"(?<!\S)'", "‘", _plain(name))
    return name.translate(str.maketrans("'[];", "’(),"))


def _plain(label: str) -> str:
    # Readers disagree on whether a backslash escapes the quote after it, and Biopython drops a
    # straight quote at the start of a name.
    label = one_line(label).replace("\\", "/")
    return "‘" + label[1:].replace("'", "’", 1) if label.startswith("'") else label
