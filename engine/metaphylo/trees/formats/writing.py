"""Trees as Newick, Nexus and PhyloXML. Biopython's writers recurse, and fail on deep trees."""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape

from metaphylo.errors import one_of
from metaphylo.trees.formats.labels import Names, Support, node_names, node_support
from metaphylo.trees.tree import Tree, support_numbers

TREE_FORMATS = {"newick": ".nwk", "nexus": ".nex", "phyloxml": ".xml"}
"""Each format's file extension."""

# An underscore needs quotes too: bare, it stands for a space.
_BARE = re.compile(r"[A-Za-z0-9.]*")


def write_tree(
    tree: Tree,
    format: str,
    *,
    names: Names | None = None,
    support: Support | None = None,
    comments: Sequence[str] = (),
) -> str:
    """The text of a tree file, with ``names`` in place of the ids that it covers.

    In Newick and Nexus, each node's entry of ``comments`` follows its label as it is.
    """
    format = one_of(TREE_FORMATS, format, "tree format")
    labels, shares = node_names(tree, names), node_support(tree, support)
    if format == "phyloxml":
        return _phyloxml(tree, labels, shares, "jackknife" if support else "unknown")
    return (_newick if format == "newick" else _nexus)(tree, labels, shares, comments)


def _tour(tree: Tree) -> Iterator[tuple[int, bool]]:
    """Each node on the way down (True) and on the way back up (False)."""
    path: list[int] = []
    for node, parent in enumerate(tree.parents):
        while path and path[-1] != parent:
            yield path.pop(), False
        path.append(node)
        yield node, True
    for node in reversed(path):
        yield node, False


def _quoted(label: str) -> str:
    return label if _BARE.fullmatch(label) else "'" + label.replace("'", "''") + "'"


def _newick(
    tree: Tree, labels: Sequence[str], support: Mapping[int, str], comments: Sequence[str]
) -> str:
    parts = []
    for node, down in _tour(tree):
        if down:
            parts.append("," * (node != tree.parents[node] + 1) + "(" * bool(tree.children[node]))
        else:
            label = support.get(node) or _quoted(labels[node])
            if node in support and labels[node]:  # as GTDB writes both
                label = _quoted(f"{support[node]}:{labels[node]}")
            label += comments[node] if comments else ""
            length = f":{tree.lengths[node]:.10g}" if node and tree.has_lengths else ""
            parts.append(")" * bool(tree.children[node]) + label + length)
    return "".join(parts) + ";\n"


def _nexus(
    tree: Tree, labels: Sequence[str], support: Mapping[int, str], comments: Sequence[str]
) -> str:
    # Nexus readers often ignore quotes inside the tree itself, so its tips are numbers.
    taxa = [_quoted(labels[node]) for node in tree.tip_nodes]
    numbered = [" ".join(re.split(r"[\s(),:;\[\]]+", label)).strip() for label in labels]
    for number, node in enumerate(tree.tip_nodes, 1):
        numbered[node] = str(number)
    # For the same reason, a node with a name has its support in a comment.
    named = {node: f'[&support="{text}"]' for node, text in support.items() if labels[node]}
    comments = [named.get(n, "") + (comments[n] if comments else "") for n in range(len(labels))]
    support = {node: text for node, text in support.items() if node not in named}
    listed = "\n".join(f"    {taxon}" for taxon in taxa)
    table = ",\n".join(f"    {number} {taxon}" for number, taxon in enumerate(taxa, 1))
    return (
        f"#NEXUS\nBEGIN TAXA;\n  DIMENSIONS NTAX={len(taxa)};\n  TAXLABELS\n{listed}\n  ;\nEND;\n"
        f"BEGIN TREES;\n  TRANSLATE\n{table}\n  ;\n"
        f"  TREE metaphylo = [&{'R' if tree.is_rooted else 'U'}] "
        f"{_newick(tree, numbered, support, comments)}"
        "END;\n"
    )


def _phyloxml(tree: Tree, labels: Sequence[str], support: Mapping[int, str], test: str) -> str:
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<phyloxml xmlns="http://www.phyloxml.org">',
        f'<phylogeny rooted="{str(tree.is_rooted).lower()}">',
    ]
    for node, down in _tour(tree):
        lines.append("<clade>" if down else "</clade>")
        if down and labels[node]:
            lines[-1] += f"<name>{escape(labels[node])}</name>"
        if down and node and tree.has_lengths:
            lines[-1] += f"<branch_length>{tree.lengths[node]:.10g}</branch_length>"
        for number in support_numbers(support.get(node, "")) if down else ():
            lines[-1] += f'<confidence type="{test}">{number:g}</confidence>'
    return "\n".join([*lines, "</phylogeny>", "</phyloxml>", ""])
