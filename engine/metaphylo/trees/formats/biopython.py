"""To and from Biopython's trees."""

from typing import Any

from metaphylo.trees.formats.labels import Names, Support, node_names, node_support
from metaphylo.trees.formats.reading import checked_tree
from metaphylo.trees.tree import Tree, support_numbers


def to_biopython(tree: Tree, names: Names | None = None, support: Support | None = None) -> Any:
    """A ``Bio.Phylo`` tree, with support as its clades' confidence."""
    from Bio.Phylo import BaseTree

    confidence = {n: support_numbers(text)[-1] for n, text in node_support(tree, support).items()}
    clades = [
        BaseTree.Clade(
            tree.lengths[node] if node and tree.has_lengths else None,
            name or None,
            confidence=confidence.get(node),
        )
        for node, name in enumerate(node_names(tree, names))
    ]
    for clade, below in zip(clades, tree.children, strict=True):
        clade.clades = [clades[child] for child in below]
    return BaseTree.Tree(clades[0], rooted=tree.is_rooted)


def from_biopython(tree: Any) -> Tree:
    """From a ``Bio.Phylo`` tree or clade."""
    clades, parents = [tree.root], [-1]
    for node, clade in enumerate(clades):  # grows as it goes
        clades += clade.clades
        parents += [node] * len(clade.clades)
    lengths = [clade.branch_length or 0.0 for clade in clades]
    support = ["" if each.confidence is None else f"{float(each.confidence):g}" for each in clades]
    names = [clade.name or "" for clade in clades]
    return checked_tree(parents, lengths, names, "Biopython tree", support)
