"""Balanced minimum evolution (Desper and Gascuel, 2002) by nearest-neighbour interchanges.

The balanced distance between two subtrees is a mean over pairs of tips, in which a tip's weight
halves with each branch from its subtree's root. A branch's length, and the gain of an interchange
across it, follow from the distances between the four subtrees around it. One pass over the matrix
gives those for all branches, with no table of subtrees. Then all interchanges that gain and do not
touch are made together.
"""

from typing import NamedTuple

import numpy as np

from metaphylo import jobs
from metaphylo.accelerate import inner_kernel, kernel
from metaphylo.model.arrays import Floats, Ints

TOLERANCE = 1e-12
"""A gain below this share of the largest distance is rounding."""
LEVELS = 64
"""So many branches away, a tip's weight is below rounding too."""
TILE = 1024
SIBLING, UNCLE, ABOVE = range(3)
"""From a node's subtree: to its sibling's, its parent's sibling's, and all above its parent."""


class _Tree(NamedTuple):
    """Binary, and hanging from tip 0, whose one child is listed twice. Tips are numbered first."""

    parents: Ints
    children: Ints


def interchange(matrix: Floats, parents: Ints) -> tuple[Ints, Floats]:
    """Each node's parent and branch length, once no interchange shortens the tree.

    Trees have four or more tips, numbered first, and a three-way root.
    """
    tree, least = _hung_from_first_tip(parents), TOLERANCE * float(matrix.max())
    lengths, gains, movers = _survey(matrix, tree)
    while count := int((gains > least).sum()):
        best_first = np.argsort(-gains, kind="stable")
        while True:
            changed = _Tree(tree.parents.copy(), tree.children.copy())
            _swap(changed, best_first[:count], movers)
            survey = _survey(matrix, changed)
            # Interchanges that each gain can lose together. The best alone cannot.
            if count == 1 or survey[0].sum() < lengths.sum() - least:
                break
            count //= 2
        tree, (lengths, gains, movers) = changed, survey
    parents, top = tree.parents, tree.children[0, 0]
    parents[0], parents[top], lengths[0] = top, -1, lengths[top]
    return parents, lengths


def _hung_from_first_tip(parents: Ints) -> _Tree:
    above = parents.astype(np.int64)
    node, parent = 0, -1
    while node >= 0:
        above[node], parent, node = parent, node, above[node]
    by_parent = np.argsort(above, kind="stable")
    children = np.full((len(above), 2), -1, np.int64)
    children[0], children[len(above) // 2 + 1 :] = by_parent[1], by_parent[2:].reshape(-1, 2)
    return _Tree(above, children)


def _survey(matrix: Floats, tree: _Tree) -> tuple[Floats, Floats, Ints]:
    tiles = jobs.spans(len(matrix), TILE)
    if len(tiles) == 1:  # quicker than a thread could be woken
        return _branches(tree, _tile((matrix, tree), tiles[0]))
    shares = jobs.run(_tile, (matrix, tree), tiles, "Refining the tree")
    return _branches(tree, sum(shares, np.zeros((len(tree.parents), 3))))


def _tile(shared: tuple[Floats, _Tree], tips: range) -> Floats:
    matrix, tree = shared
    return _shares(matrix, tree, tips.start, _to_siblings(matrix, tree, tips.start, tips.stop))


@kernel
def _to_siblings(matrix: Floats, tree: _Tree, start: int, stop: int) -> Floats:
    """From each of these tips to its sibling's subtree, its parent's sibling's, and so on."""
    upward, height = _children_first(tree)
    width = stop - start
    found, levels = np.empty((width, LEVELS)), np.zeros(width, np.int64)
    # A stack of subtrees: their distances to the tips, and where their own tips begin in `met`.
    stack, firsts = np.empty((height + 1, width)), np.zeros(height + 1, np.int64)
    met, count, top = np.empty(width, np.int64), 0, -1
    for node in upward:
        if node < len(matrix):
            top += 1
            firsts[top] = count
            for column in range(width):
                stack[top, column] = matrix[node, np.uint64(start + column)]
            if start <= node < stop:
                met[count] = node - start
                count += 1
            continue
        top -= 1
        for place in range(firsts[top], count):
            column = met[place]
            if levels[column] < LEVELS:
                found[column, levels[column]] = stack[top + (place < firsts[top + 1]), column]
                levels[column] += 1
        for column in range(width):
            stack[top, column] = (stack[top, column] + stack[top + 1, column]) / 2
    return found


@inner_kernel
def _children_first(tree: _Tree) -> tuple[Ints, int]:
    """The nodes below tip 0, each just after its subtree, and the most subtrees open at once."""
    upward, pending = np.empty(len(tree.parents) - 1, np.int64), tree.parents.copy()
    pending[0], size, height = tree.children[0, 0], 1, 1
    for place in range(len(upward) - 1, -1, -1):
        size -= 1
        node = upward[place] = pending[size]
        if tree.children[node, 0] >= 0:
            pending[size], pending[size + 1] = tree.children[node, 0], tree.children[node, 1]
            size += 2
            height = max(height, size)
    return upward, height


@kernel
def _shares(matrix: Floats, tree: _Tree, start: int, to_siblings: Floats) -> Floats:
    """What some tips add to the SIBLING, UNCLE and ABOVE distances of the nodes above them."""
    around, path = np.zeros((len(tree.parents), 3)), np.empty(LEVELS, np.int64)
    for tip in range(max(start, 1), start + len(to_siblings)):
        node, levels, weight = tip, 0, 1.0
        while tree.parents[node] and levels < LEVELS:
            path[levels] = node
            node, levels, weight = tree.parents[node], levels + 1, weight / 2
        above = uncle = np.float64(matrix[0, tip])
        for level in range(levels - 1, -1, -1):
            node, weight, sibling = path[level], 2 * weight, to_siblings[tip - start, level]
            around[node, SIBLING] += weight * sibling
            around[node, UNCLE] += weight * uncle
            around[node, ABOVE] += weight * above
            above, uncle = (above + sibling) / 2, sibling
    return around


@kernel
def _branches(tree: _Tree, around: Floats) -> tuple[Floats, Floats, Ints]:
    """Above each node: the length, the best interchange's gain, and the child that it moves up."""
    parents, children = tree
    lengths, gains = np.zeros(len(parents)), np.zeros(len(parents))
    movers = np.zeros(len(parents), np.int64)
    for node in range(1, len(parents)):
        a, b = children[node, 0], children[node, 1]
        if parents[node] == 0:
            lengths[node] = (around[a, ABOVE] + around[b, ABOVE] - around[a, SIBLING]) / 2
            continue
        c_up = around[_sibling(tree, node), ABOVE]
        if a < 0:
            lengths[node] = (around[node, SIBLING] + around[node, ABOVE] - c_up) / 2
            continue
        ac, bc = around[a, UNCLE], around[b, UNCLE]
        a_up, b_up = 2 * around[a, ABOVE] - ac, 2 * around[b, ABOVE] - bc
        now, a_moved, b_moved = around[a, SIBLING] + c_up, bc + a_up, ac + b_up
        lengths[node] = (a_moved + b_moved) / 4 - now / 2
        gains[node] = (now - min(a_moved, b_moved)) / 4
        movers[node] = a if a_moved <= b_moved else b
    return lengths, gains, movers


@kernel
def _swap(tree: _Tree, nodes: Ints, movers: Ints) -> None:
    """Interchange across the branch above each node, unless it touches an earlier one."""
    parents, children = tree
    touched = np.zeros(len(parents), np.int64)
    for node in nodes:
        parent, child = parents[node], movers[node]
        if not touched[node] and not touched[parent]:
            touched[node] = touched[parent] = 1
            sibling = _sibling(tree, node)
            children[node, int(children[node, 1] == child)] = sibling
            children[parent, int(children[parent, 1] == sibling)] = child
            parents[sibling], parents[child] = node, parent


@inner_kernel
def _sibling(tree: _Tree, node: int) -> int:
    parent = tree.parents[node]
    return tree.children[parent, 0] + tree.children[parent, 1] - node
