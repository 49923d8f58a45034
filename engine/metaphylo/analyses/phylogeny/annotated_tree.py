"""A tree with what is known of its splits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from metaphylo.analyses.phylogeny import inference
from metaphylo.analyses.phylogeny.reference import reference_title, required_reference
from metaphylo.analyses.phylogeny.support import support as jackknife
from metaphylo.errors import some
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from metaphylo.trees.rooting import at_outgroup
from metaphylo.trees.tree import Tree


@dataclass(frozen=True)
class AnnotatedTree:
    tree: Tree
    title: str
    lengths: bool = True
    """Whether its branch lengths are worth drawing."""
    recipe: Recipe | None = None
    notes: tuple[str, ...] = ()
    """On the support and the root."""
    support: Mapping[int, float] = field(default_factory=dict)
    by_loss: frozenset[int] = frozenset()
    """The splits that `losses.held_by_loss` marks."""
    warnings: tuple[str, ...] = ()
    """On an outgroup that the tree lacks."""

    @classmethod
    def inferred(cls, dataset: Dataset, recipe: Recipe, replicates: int = 0) -> "AnnotatedTree":
        support = jackknife(dataset, recipe, replicates) if replicates else None
        method = recipe.method
        plain = cls(inference.tree(dataset, recipe), method.title, method.shows_lengths, recipe)
        return replace(plain, notes=(support.note,), support=support.shares) if support else plain

    @classmethod
    def reference(cls, dataset: Dataset) -> "AnnotatedTree":
        return cls(required_reference(dataset), reference_title(dataset))

    def rooted(self, outgroup: Sequence[str]) -> "AnnotatedTree":
        """On as much of the outgroup as the tree has, with a note if others had to come along."""
        own = {id_ for id_ in outgroup if id_ in self.tree.node_of}
        if lacking := sorted(set(outgroup) - own):
            outcome = "it is rooted on the rest of the outgroup" if own else "its root is unchanged"
            warning = f"{self.title} lacks the outgroup {some(lacking)}, so {outcome}."
            return replace(self.rooted(sorted(own)), warnings=(warning,))
        if not own:
            return self
        tree = at_outgroup(self.tree, own)
        side = next(ids for ids in map(tree.tips_below, tree.children[0]) if own <= set(ids))
        if others := sorted(set(side) - own):
            note = (
                f"{self.title}: no branch cuts off just the outgroup, so the root also sets "
                f"apart {some(others)}."
            )
            return replace(self, tree=tree, notes=(*self.notes, note))
        return replace(self, tree=tree)
