"""Guessing the descent that a tree leaves open.

A taxonomy may list fifty species side by side. Taken as unrelated, the close relatives among them
would pass for fifty pieces of evidence.
"""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from metaphylo.model.arrays import Floats
from metaphylo.trees.tree import Tree


def resolved(tree: Tree, profiles: Floats) -> Tree:
    """With the children of each many-way node joined by average linkage on their mean profiles.

    ``profiles`` has a row for each tip. No tip moves nearer to the root or farther from it.
    """
    parents, lengths, labels = list(tree.parents), list(tree.lengths), list(tree.labels)
    for node, children in enumerate(tree.children):
        if len(children) < 3:
            continue
        spans = [slice(*tree.spans[child]) for child in children]
        means = np.array([profiles[span].mean(axis=0, dtype=np.float64) for span in spans])
        products = means @ means.T
        apart = products.diagonal()[:, None] + products.diagonal() - 2 * products
        # Rounded, so that ties are broken alike on every machine.
        joins = linkage(squareform(np.abs(apart).round(6), checks=False), "average")
        room = min(lengths[child] for child in children)
        depths = room * (1 - (joins[:, 2] + 1) / (joins[-1, 2] + 1))
        members = [*children, *range(len(parents), len(parents) + len(joins) - 1), node]
        parents += [node] * (len(joins) - 1)
        lengths += depths[:-1].tolist()
        labels += [""] * (len(joins) - 1)
        for joined, pair, depth in zip(members[len(children) :], joins, depths, strict=True):
            for member in (members[int(place)] for place in pair[:2]):
                parents[member] = joined
                lengths[member] -= depth
    return Tree.of(parents, lengths, labels)
