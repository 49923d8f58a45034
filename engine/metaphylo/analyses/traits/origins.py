"""How often a trait arose and was lost, by parsimony."""

from typing import NamedTuple

import numpy as np

from metaphylo.model.arrays import Bools, Floats
from metaphylo.trees.tree import Tree

_CLEAR_CUT = 0.8
"""The share of a number's variance that two levels explain. For a bell curve it is 0.64."""


class Origins(NamedTuple):
    gains: int
    """A trait that the root has counts once."""
    losses: int

    @property
    def repeated(self) -> bool:
        """Only a change that happened twice can be told from all else that its clade shares."""
        return max(self) > 1


def origins(tree: Tree, has: Bools) -> Origins:
    """In the history with the fewest changes; of several, in the one with the fewest losses.

    Any children of a node may be one clade that the tree does not resolve, so they change together.
    """
    # Costs are whole numbers that hold both counts: changes * base + losses.
    base = len(tree.parents)
    change, never = (base, base + 1), base * base  # from absent, and from present
    costs = {
        node: (never, 0) if y else (0, never) for node, y in zip(tree.tip_nodes, has, strict=True)
    }
    for node in reversed(range(base)):
        if below := [costs.pop(child) for child in tree.children[node]]:
            freely = sum(map(min, below))
            absent, present = (
                min(sum(each[state] for each in below), freely + change[state]) for state in (0, 1)
            )
            costs[node] = absent, present
    cost, at_root = min((cost, state) for state, cost in enumerate(costs[0]))
    changes, losses = divmod(cost, base)
    return Origins(changes - losses + at_root, losses)


def single_step(tree: Tree, values: Floats) -> Bools | None:
    """The high tips, if a number is in the main high or low, and that has a single origin."""
    ordered, count = np.sort(values - values.mean()), len(values)
    low = np.arange(1, count)
    explained = ordered.cumsum()[:-1] ** 2 * count / (low * (count - low)) / (ordered @ ordered)
    high = values - values.mean() > ordered[explained.argmax()]
    # A few outliers are no level, and the test's ranks have already tamed them.
    is_step = explained.max() >= _CLEAR_CUT and 2 < high.sum() < count - 2
    return high if is_step and not origins(tree, high).repeated else None
