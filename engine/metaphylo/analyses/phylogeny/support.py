"""Jackknife support: how often a split comes back when part of the data is dropped."""

from dataclasses import dataclass, replace

import numpy as np

from metaphylo import jobs, memory
from metaphylo.analyses.phylogeny import inference
from metaphylo.errors import InputError
from metaphylo.methods.recipe import Recipe
from metaphylo.model.arrays import Bools, Ints
from metaphylo.model.dataset import Dataset
from metaphylo.model.families import plural
from metaphylo.model.mixing import comparable
from metaphylo.model.views import CharacterSets, without_lists
from metaphylo.store import content_key
from metaphylo.trees.tree import Tree

DROPPED_SHARE = 0.37
MOST_REPLICATES = 10_000


@dataclass(frozen=True)
class Support:
    shares: dict[int, float]
    """For each split of the tree, the share of replicates that have it."""
    replicates: int
    failed: int
    """Replicates that left too little for a tree. They support no split."""
    unit: str

    @property
    def note(self) -> str:
        lost = f" {self.failed} left too little for a tree and support nothing." * bool(self.failed)
        return (
            f"Support is the share of {self.replicates} trees that have the branch, each built "
            f"without a random {DROPPED_SHARE:.0%} of the {plural(self.unit)} (jackknife).{lost}"
        )


@dataclass(frozen=True, eq=False)
class Jackknife:
    """Drops the gene families that a method reads, or else pathways.

    Outside pathways, reactions or edges drop singly.
    """

    recipe: Recipe
    data: Dataset | CharacterSets
    unit: str
    unit_of: Ints
    """Of each step or character; -1 for a step that no organism has."""
    is_pathway: Bools

    @classmethod
    def of(cls, dataset: Dataset, recipe: Recipe) -> "Jackknife":
        if view := recipe.listed_view(dataset):
            count = len(view.characters)
            return cls(recipe, view, view.kind, np.arange(count), np.zeros(count, bool))
        seen = without_lists(comparable(dataset))
        used = np.flatnonzero(seen.bits.any(axis=1))
        steps = [seen.catalogue.steps[row] for row in used.tolist()]
        units = [step.pathway or step.reactions or step for step in steps]
        number = {unit: place for place, unit in enumerate(dict.fromkeys(units))}
        unit_of = np.full(len(seen.bits), -1)
        unit_of[used] = [number[unit] for unit in units]
        is_pathway = np.array([isinstance(unit, str) for unit in number])
        name = "pathway" if is_pathway.any() else "reaction" if seen.has_reactions else "link"
        return cls(recipe, seen, name, unit_of, is_pathway)

    def kept(self, replicate: int) -> Bools:
        """The steps or characters of one replicate."""
        generator = np.random.default_rng([self.recipe.seed, replicate])
        kept = np.ones(len(self.is_pathway), dtype=bool)
        for kind in (np.flatnonzero(self.is_pathway), np.flatnonzero(~self.is_pathway)):
            kept[generator.permutation(kind)[: round(DROPPED_SHARE * len(kind))]] = False
        return np.append(kept, False)[self.unit_of]

    def tree(self, replicate: int) -> Tree | None:
        kept = self.kept(replicate)
        if isinstance(self.data, Dataset):
            return tree_on_steps(self.recipe, self.data, kept)
        return self.recipe.tree(replace(self.data, present=self.data.present & kept))


def support(dataset: Dataset, recipe: Recipe, replicates: int) -> Support:
    if not 1 <= replicates <= MOST_REPLICATES:
        raise InputError(f"Support takes 1 to {MOST_REPLICATES:,} replicates, not {replicates}")

    def key() -> str:
        return content_key("jackknife", inference.provenance(dataset, recipe))

    def compute() -> Support:
        splits = sorted(inference.tree(dataset, recipe).splits)
        jackknife, label = Jackknife.of(dataset, recipe), f"Jackknife of {recipe.method.title}"
        counts = np.zeros(len(splits) + 1, int)
        for marks in jobs.run(_marks, (jackknife, splits), range(replicates), label, key):
            counts += marks
        shares = dict(zip(splits, (counts[:-1] / replicates).tolist(), strict=True))
        return Support(shares, replicates, int(counts[-1]), jackknife.unit)

    return memory.results.remember(("support", dataset.digest, recipe, replicates), compute)


def _marks(shared: tuple[Jackknife, list[int]], replicate: int) -> Bools:
    """Whether the replicate has each split, and then whether it failed."""
    jackknife, splits = shared
    tree = jackknife.tree(replicate)
    found = _resolved(tree) if tree else ()
    return np.array([*(split in found for split in splits), tree is None])


def _resolved(tree: Tree) -> set[int]:
    """The splits with a length. The others are ties, which a builder breaks the same way always."""
    return {tree.split(node) for node, length in enumerate(tree.lengths) if length}


def tree_on_steps(recipe: Recipe, dataset: Dataset, steps: Bools) -> Tree | None:
    """The tree of a `comparable` dataset with only these steps; None where too little is left."""
    cut = replace(without_lists(dataset), bits=dataset.bits * steps[:, None])
    try:
        return recipe.tree(recipe.view(cut))
    except InputError:
        return None
