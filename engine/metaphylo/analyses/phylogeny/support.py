"""Jackknife support: how often a split comes back when part of the data is dropped."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from metaphylo import jobs, memory
from metaphylo.analyses.phylogeny import inference
from metaphylo.errors import InputError
from metaphylo.methods.recipe import Recipe
from metaphylo.model.arrays import Bools
from metaphylo.model.dataset import Dataset
from metaphylo.model.mixing import comparable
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

    @property
    def note(self) -> str:
        lost = f"; {self.failed} left too little for a tree and support nothing" * bool(self.failed)
        return (
            f"Support is the share of {self.replicates} jackknife replicates, each without "
            f"{DROPPED_SHARE:.0%} of the pathways{lost}."
        )


def support(dataset: Dataset, recipe: Recipe, replicates: int) -> Support:
    if not 1 <= replicates <= MOST_REPLICATES:
        raise InputError(f"Support takes 1 to {MOST_REPLICATES:,} replicates, not {replicates}")

    def compute() -> Support:
        splits = inference.tree(dataset, recipe).splits
        seen = comparable(dataset)
        counts: Counter[int] = Counter()
        failed = 0
        masks = jackknife_masks(seen, recipe.seed, replicates)
        label = f"Jackknife of {recipe.method.title}"
        for tree in jobs.run(partial(tree_on_steps, recipe), seen, masks, label):
            counts.update(_resolved(tree) & splits if tree else ())
            failed += tree is None
        return Support({split: counts[split] / replicates for split in splits}, replicates, failed)

    return memory.results.remember(("support", dataset.digest, recipe, replicates), compute)


def jackknife_masks(dataset: Dataset, seed: int, replicates: int) -> list[Bools]:
    """The steps that each replicate keeps. Outside pathways, reactions or edges drop singly."""
    used = np.count_nonzero(dataset.bits, axis=1) > 0
    steps = [step for step, has in zip(dataset.catalogue.steps, used, strict=True) if has]
    units = [step.pathway or step.reactions or step for step in steps]
    number = {unit: place for place, unit in enumerate(dict.fromkeys(units))}
    unit_of = np.array([number[unit] for unit in units])
    is_pathway = np.array([isinstance(unit, str) for unit in number])
    masks = []
    for replicate in range(replicates):
        generator = np.random.default_rng([seed, replicate])
        kept = np.ones(len(number), dtype=bool)
        for kind in (np.flatnonzero(is_pathway), np.flatnonzero(~is_pathway)):
            kept[generator.permutation(kind)[: round(DROPPED_SHARE * len(kind))]] = False
        mask = used.copy()
        mask[used] = kept[unit_of]
        masks.append(mask)
    return masks


def _resolved(tree: Tree) -> set[int]:
    """The splits with a length. The others are ties, which a builder breaks the same way always."""
    return {tree.split(node) for node, length in enumerate(tree.lengths) if length}


def tree_on_steps(recipe: Recipe, dataset: Dataset, steps: Bools) -> Tree | None:
    """The tree of a `comparable` dataset with only these steps; None where too little is left."""
    try:
        return recipe.tree(recipe.view(replace(dataset, bits=dataset.bits * steps[:, None])))
    except InputError:
        return None
