"""From a comparison's trees to the panels of its figure, for the dashboard and the command line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from metaphylo.analyses.phylogeny import inference
from metaphylo.analyses.phylogeny.losses import held_by_loss
from metaphylo.analyses.phylogeny.reference import reference_title, required_reference
from metaphylo.analyses.phylogeny.support import support as jackknife
from metaphylo.errors import some
from metaphylo.figures.trees.circular import circular
from metaphylo.figures.trees.rectangular import rectangular, tanglegram
from metaphylo.figures.trees.scene import Panel, Scene, face_to_face
from metaphylo.figures.trees.untangle import ladderised
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from metaphylo.trees.rooting import at_outgroup
from metaphylo.trees.tree import Tree

SHAPES = {"rectangular": rectangular, "circular": circular}


@dataclass(frozen=True)
class Subject:
    """A tree with what is known of its splits."""

    tree: Tree
    title: str
    lengths: bool = True
    recipe: Recipe | None = None
    notes: tuple[str, ...] = ()
    """What the method says of its distances."""
    remarks: tuple[str, ...] = ()
    """On the support and the root."""
    support: Mapping[int, float] = field(default_factory=dict)

    @classmethod
    def inferred(cls, dataset: Dataset, recipe: Recipe, replicates: int = 0) -> "Subject":
        tree, method = inference.tree(dataset, recipe), recipe.method
        subject = cls(
            tree, method.title, method.shows_lengths, recipe, inference.notes(dataset, recipe)
        )
        if not replicates:
            return subject
        support = jackknife(dataset, recipe, replicates)
        return replace(subject, remarks=(support.note,), support=support.shares)

    @classmethod
    def reference(cls, dataset: Dataset) -> "Subject":
        return cls(required_reference(dataset), reference_title(dataset))

    def rooted(self, outgroup: Sequence[str]) -> "Subject":
        """On as much of the outgroup as the tree has, with a note if others had to come along."""
        own = {id_ for id_ in outgroup if id_ in self.tree.node_of}
        if not own:
            return self
        tree = at_outgroup(self.tree, own)
        side = next(ids for ids in map(tree.tips_below, tree.children[0]) if own <= set(ids))
        if others := sorted(set(side) - own):
            remark = (
                f"{self.title}: no branch cuts off just the outgroup, so the root also sets "
                f"apart {some(others)}."
            )
            return replace(self, tree=tree, remarks=(*self.remarks, remark))
        return replace(self, tree=tree)


def subjects_of(
    dataset: Dataset,
    names: Sequence[str | None],
    options: Mapping[str, object],
    builder: str | None,
    seed: int,
    replicates: int,
) -> list[Subject]:
    """The trees of the named methods, and then the reference if ``"reference"`` is among them."""
    methods = [name for name in names if name and name != "reference"]
    recipes = Recipe.several(methods or ["reference"], options, builder, seed)
    subjects = [Subject.inferred(dataset, recipe, replicates) for recipe in recipes]
    return [*subjects, Subject.reference(dataset)] if "reference" in names else subjects


def panels(
    dataset: Dataset,
    subjects: Sequence[Subject],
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
    return [
        _annotated(dataset, *pair, set(selected)) for pair in zip(turned, subjects, strict=True)
    ]


def drawing(shown: Sequence[Panel], scene: Scene, shape: str = "rectangular") -> str:
    return tanglegram(shown[0], shown[1], scene) if shown[1:] else SHAPES[shape](shown[0], scene)


def _annotated(dataset: Dataset, panel: Panel, subject: Subject, selected: set[str]) -> Panel:
    tree = panel.tree
    losses = held_by_loss(dataset, subject.tree) if subject.recipe else frozenset()
    whole = len(tree.tips) == len(subject.tree.tips)

    def split(node: int) -> int:
        return tree.split(node) if whole else subject.tree.split_of(tree.tips_below(node))

    def reduced(node: int) -> bool:
        # A split has two sides, and the mark belongs to the smaller.
        smaller = 2 * len(tree.tips_below(node)) <= len(subject.tree.tips)
        return node >= 0 and smaller and split(node) in losses

    node = tree.ancestor(selected) if selected and selected <= tree.node_of.keys() else None
    return replace(
        panel,
        support=lambda node: subject.support.get(split(node)),
        by_loss=lambda node: reduced(node) and not reduced(tree.parents[node]),
        selected=node if node is not None and len(tree.tips_below(node)) == len(selected) else None,
    )
