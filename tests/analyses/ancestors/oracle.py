"""The chain's posteriors by listing every assignment of states to the nodes."""

from itertools import product

import numpy as np
from scipy.linalg import expm


def transition(rate, share, length, gain_factor=1, loss_factor=1):
    gain, loss = rate * share * gain_factor, rate * (1 - share) * loss_factor
    return expm(np.array([[-gain, gain], [loss, -loss]]) * length)


def enumerated(tree, matrices, at_root, seen, if_has, if_lacks):
    """The likelihood, and each node's chance of presence, gain and loss.

    Unknown is None. A tip shows the character with one chance if it has it, and another if not.
    """
    total, sums = 0, np.zeros((3, len(tree.parents)))
    for has in product((0, 1), repeat=len(tree.parents)):
        chance = at_root if has[0] else 1 - at_root
        for node in range(1, len(has)):
            chance *= matrices[node][has[tree.parents[node]], has[node]]
        for node, shown, *shares in zip(tree.tip_nodes, seen, if_lacks, if_has, strict=True):
            if shown is not None:
                chance *= shares[has[node]] if shown else 1 - shares[has[node]]
        above = np.array([has[max(parent, 0)] for parent in tree.parents])
        total += chance
        sums += chance * np.array([has, has > above, has < above])
    return total, *(sums / total)
