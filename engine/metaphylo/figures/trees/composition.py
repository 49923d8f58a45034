"""From annotated trees to the panels of their figure."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from metaphylo.analyses.comparison.agreement import Verdict
from metaphylo.analyses.phylogeny.annotated_tree import AnnotatedTree
from metaphylo.figures.trees.circular import circular
from metaphylo.figures.trees.rectangular import rectangular, tanglegram
from metaphylo.figures.trees.scene import AGREEMENT_KEYS, Panel, Scene, compared
from metaphylo.figures.trees.untangle import ladderised, untangled
from metaphylo.trees.scores import shared_splits
from metaphylo.trees.tree import Tree

SHAPES = {"rectangular": rectangular, "circular": circular}


def panels(
    subjects: Sequence[AnnotatedTree],
    only: Sequence[str] = (),
    selected: Sequence[str] = (),
) -> list[Panel]:
    """One or two trees, cut down to ``only`` if given, with the clade ``selected`` marked.

    Whatever is cut away, a branch's marks are those that it has in the whole tree.
    """
    cut = [each.tree.pruned(only) if only else each.tree for each in subjects]
    turned = untangled(*cut) if cut[1:] else [ladderised(cut[0])]
    others = [each.tree for each in reversed(subjects)] if cut[1:] else [None]
    return [_panel(*each, set(selected)) for each in zip(turned, subjects, others, strict=True)]


def drawing(shown: Sequence[Panel], scene: Scene, shape: str = "rectangular") -> str:
    return tanglegram(shown[0], shown[1], scene) if shown[1:] else SHAPES[shape](shown[0], scene)


def agreement(subjects: Sequence[AnnotatedTree], shown: Sequence[Panel]) -> str:
    """How far two trees agree, as far as they are shown."""
    first, second = (subject.tree for subject in subjects)
    if len(first.node_of.keys() & second.tips) < 4:
        return "The trees have too few organisms in common to compare."
    if len((left := shown[0]).tree.tips) == len(first.tips):
        return f"The trees share {shared_splits(first, second):.0%} of their splits."
    keys = [key for node in range(1, len(left.tree.parents)) if (key := left.branch(node))]
    shared = keys.count(AGREEMENT_KEYS[Verdict.SHARED])
    return f"The right tree has {shared} of the {len(keys)} splits shown on the left."


def _panel(tree: Tree, subject: AnnotatedTree, other: Tree | None, selected: set[str]) -> Panel:
    whole = tree if len(tree.tips) == len(subject.tree.tips) else subject.tree
    judged = Panel(whole, subject.title, subject.lengths)
    judged = compared(judged, other) if other else judged

    @cache
    def original(node: int) -> int:
        return node if whole is tree else whole.ancestor(tree.tips_below(node))

    def reduced(node: int) -> bool:
        # A split has two sides, and the mark belongs to the smaller.
        smaller = node >= 0 and 2 * len(whole.tips_below(node)) <= len(whole.tips)
        return smaller and whole.split(node) in subject.by_loss

    node = tree.ancestor(selected) if selected and selected <= tree.node_of.keys() else None
    method = subject.recipe.method if subject.recipe else None
    return replace(
        judged,
        trusted=method.trusted_support if method else None,
        trust_legend=method.support_legend if method else "",
        tree=tree,
        branch=cache(lambda node: judged.branch(original(node))),
        support=lambda node: subject.support.get(whole.split(original(node))),
        given_support=lambda node: whole.support_of(original(node)),
        by_loss=lambda n: reduced(original(n)) and not reduced(whole.parents[original(n)]),
        selected=node if node is not None and len(tree.tips_below(node)) == len(selected) else None,
    )
