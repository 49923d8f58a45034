"""How alike two trees are. Every score compares them on the tips that both have."""

from dataclasses import dataclass

import numpy as np

from metaphylo.model.arrays import Ints
from metaphylo.trees.cousins import near_ancestors, shared_cousins
from metaphylo.trees.rooting import at_midpoint
from metaphylo.trees.tree import Tree

SCORES = ("clade_recovery", "cousin_similarity", "robinson_foulds", "shuffled")
SHUFFLES = 200


@dataclass(frozen=True)
class Scores:
    """A tree against a reference. Where the reference has no split there are no scores."""

    clade_recovery: float | None = None
    cousin_similarity: float | None = None
    robinson_foulds: float | None = None
    robinson_foulds_floor: float | None = None
    shuffled: float | None = None
    scored: int = 0
    """The tips that both trees have."""
    pruned: int = 0
    """The tree's tips that the reference lacks."""


def score(tree: Tree, reference: Tree | None, seed: int = 0) -> Scores:
    """All scores, with the tree rooted at its midpoint and the reference as it is."""
    scored = len(tree.node_of.keys() & reference.tips) if reference else 0
    pruned = len(tree.tips) - scored
    if reference and scored:
        tree, reference = _on_common_tips(tree, reference)
        if reference.splits:
            return Scores(
                clade_recovery(tree, reference),
                cousin_similarity(at_midpoint(tree), reference),
                robinson_foulds(tree, reference),
                robinson_foulds_floor(tree, reference),
                shuffled(tree, reference, seed),
                scored,
                pruned,
            )
    return Scores(scored=scored, pruned=pruned)


def clade_recovery(tree: Tree, reference: Tree) -> float | None:
    """The share of the reference's non-trivial splits that the tree has."""
    found, wanted = _splits(tree, reference)
    return len(found & wanted) / len(wanted) if wanted else None


def shared_splits(a: Tree, b: Tree) -> float:
    """The splits in both, as a share of those of the better resolved. Two stars give 1."""
    ours, theirs = _splits(a, b)
    return len(ours & theirs) / max(len(ours), len(theirs)) if ours or theirs else 1.0


def robinson_foulds(tree: Tree, reference: Tree) -> float | None:
    """The splits in only one of the trees, over the splits of one plus those of the other."""
    found, wanted = _splits(tree, reference)
    return len(found ^ wanted) / (len(found) + len(wanted)) if wanted else None


def robinson_foulds_floor(tree: Tree, reference: Tree) -> float | None:
    """The least distance that a tree with as many splits could have."""
    found, wanted = map(len, _splits(tree, reference))
    return abs(found - wanted) / (found + wanted) if wanted else None


def cousin_similarity(a: Tree, b: Tree) -> float:
    """The Jaccard index of the trees' (pair, degree) items up to degree 2, rooted as given."""
    ours, theirs = map(near_ancestors, _on_common_tips(a, b))
    both = shared_cousins(ours, theirs)
    either = shared_cousins(ours, ours) + shared_cousins(theirs, theirs) - both
    return both / either if either else 1.0


def shuffled(tree: Tree, reference: Tree, seed: int = 0) -> float | None:
    """The mean clade recovery with the tree's tips permuted: what chance alone gives."""
    tree, reference = _on_common_tips(tree, reference)
    if not reference.splits:
        return None
    rng = np.random.default_rng(seed)
    tokens = rng.integers(0, 1 << 63, len(tree.tips))
    wanted = _split_hashes(reference, tokens[None])
    found = _split_hashes(tree, rng.permuted(np.tile(tokens, (SHUFFLES, 1)), axis=1))
    ordered = np.sort(found, axis=None)
    hits = ordered.searchsorted(wanted, "right") - ordered.searchsorted(wanted, "left")
    return int(hits.sum()) / (SHUFFLES * len(reference.splits))


def _split_hashes(tree: Tree, tokens: Ints) -> Ints:
    """For each row of random tip tokens, each split as the smaller XOR of one side's tokens."""
    spans = [tree.spans[node] for node in tree.split_nodes.values()]
    starts, stops = np.array(spans, dtype=np.int64).reshape(-1, 2).T
    running = np.bitwise_xor.accumulate(np.pad(tokens, ((0, 0), (1, 0))), axis=1)
    inside = running[:, starts] ^ running[:, stops]
    return np.minimum(inside, inside ^ running[:, -1:])


def _splits(a: Tree, b: Tree) -> tuple[frozenset[int], frozenset[int]]:
    a, b = _on_common_tips(a, b)
    return a.splits, b.splits


def _on_common_tips(a: Tree, b: Tree) -> tuple[Tree, Tree]:
    return a.pruned(b.tips), b.pruned(a.tips)
