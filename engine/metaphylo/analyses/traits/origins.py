"""How often a trait of two classes arose and was lost, by parsimony."""

from typing import NamedTuple

from metaphylo.model.arrays import Bools
from metaphylo.trees.tree import Tree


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
