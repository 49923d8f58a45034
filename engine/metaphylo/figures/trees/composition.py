"""From annotated trees to the panels of their figure."""

from collections.abc import Sequence
from dataclasses import replace

from metaphylo.analyses.phylogeny.annotated_tree import AnnotatedTree
from metaphylo.figures.trees.circular import circular
from metaphylo.figures.trees.rectangular import rectangular, tanglegram
from metaphylo.figures.trees.scene import Panel, Scene, face_to_face
from metaphylo.figures.trees.untangle import ladderised

SHAPES = {"rectangular": rectangular, "circular": circular}


def panels(
    subjects: Sequence[AnnotatedTree],
    only: Sequence[str] = (),
    selected: Sequence[str] = (),
) -> list[Panel]:
    """One or two trees, cut down to ``only`` if given, with the clade ``selected`` marked."""
    plain = [
        Panel(each.tree.pruned(only) if only else each.tree, each.title, each.lengths)
        for each in subjects
    ]
    turned = (
        face_to_face(*plain) if plain[1:] else [replace(plain[0], tree=ladderised(plain[0].tree))]
    )
    return [_annotated(*pair, set(selected)) for pair in zip(turned, subjects, strict=True)]


def drawing(shown: Sequence[Panel], scene: Scene, shape: str = "rectangular") -> str:
    return tanglegram(shown[0], shown[1], scene) if shown[1:] else SHAPES[shape](shown[0], scene)


def _annotated(panel: Panel, subject: AnnotatedTree, selected: set[str]) -> Panel:
    tree = panel.tree
    whole = len(tree.tips) == len(subject.tree.tips)

    def split(node: int) -> int:
        return tree.split(node) if whole else subject.tree.split_of(tree.tips_below(node))

    def reduced(node: int) -> bool:
        # A split has two sides, and the mark belongs to the smaller.
        smaller = 2 * len(tree.tips_below(node)) <= len(subject.tree.tips)
        return node >= 0 and smaller and split(node) in subject.by_loss

    node = tree.ancestor(selected) if selected and selected <= tree.node_of.keys() else None
    return replace(
        panel,
        support=lambda node: subject.support.get(split(node)),
        by_loss=lambda node: reduced(node) and not reduced(tree.parents[node]),
        selected=node if node is not None and len(tree.tips_below(node)) == len(selected) else None,
    )
