"""A trial is one method on one replicate of errors at one rate. Each is computed once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from metaphylo import jobs, memory
from metaphylo.analyses.phylogeny import inference
from metaphylo.analyses.phylogeny.reference import reference_of
from metaphylo.analyses.robustness.kinds import NEW_SEED, check_applies, perturbed_view
from metaphylo.analyses.robustness.rogue_taxa import branches_crossed
from metaphylo.errors import InputError
from metaphylo.methods.recipe import MAX_SEED, Recipe, applicable
from metaphylo.model.arrays import Bools, Floats
from metaphylo.model.dataset import Dataset
from metaphylo.trees import scores
from metaphylo.trees.rooting import at_midpoint
from metaphylo.trees.tree import Tree

RATES = (0.0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5)
REPLICATES = 10
MOST_REPLICATES = 10_000
MOST_SIDE_BY_SIDE = 300
"""With more organisms, trials take turns: tiles stay short, and memory holds one matrix."""


class Trial(NamedTuple):
    recipe: Recipe
    kind: str
    rate: float
    replicate: int
    """From 1."""


@dataclass(frozen=True, eq=False)
class Outcome:
    """A trial's tree against the error-free one and the reference, or why there is no tree."""

    trial: Trial
    shared_splits: float | None = None
    cousin_similarity: float | None = None
    clade_recovery: float | None = None
    survived: Bools | None = None
    """For each of the error-free tree's splits, in sorted order."""
    crossed: Floats | None = None
    """`branches_crossed`."""
    problem: str | None = None


def applicable_to(
    dataset: Dataset, recipes: Sequence[Recipe], kind: str
) -> tuple[list[Recipe], list[str]]:
    """The methods that feel this kind and give a tree, of which there must be one; and why not."""

    def check(recipe: Recipe) -> None:
        if kind != NEW_SEED:
            check_applies(dataset, recipe, kind)
        elif not recipe.method.seeded:
            raise InputError(f"Nothing in {recipe.method.title} depends on the seed")
        inference.tree(dataset, recipe)

    if len(dataset) < 4:
        raise InputError(
            f"A tree has splits to lose from four organisms up; the selection has {len(dataset)}"
        )
    passed, problems = applicable(recipes, check)
    return list(passed), problems


def numbered(replicates: int) -> range:
    if not 1 <= replicates <= MOST_REPLICATES:
        raise InputError(f"Replicates are numbered from 1 to {MOST_REPLICATES:,}, not {replicates}")
    return range(1, replicates + 1)


def planned(
    recipes: Sequence[Recipe], kind: str, rates: Sequence[float], replicates: int
) -> list[Trial]:
    """Replicate after replicate, so that the first to finish already span the curve."""
    return [
        Trial(recipe, kind, rate, replicate)
        for recipe in recipes
        for replicate in numbered(replicates)
        for rate in rates
    ]


def tree(dataset: Dataset, trial: Trial) -> Tree:
    """The trial's tree, rooted at its midpoint."""
    return memory.results.remember(("trial", dataset.digest, trial), lambda: _tree(dataset, trial))


def finished(dataset: Dataset, trials: Iterable[Trial]) -> dict[Trial, Outcome]:
    """Those that need no more work."""
    return {
        each: known for each in trials if (known := memory.replicates.get((dataset.digest, each)))
    }


def outcomes(dataset: Dataset, trials: Sequence[Trial]) -> Iterator[Outcome]:
    """The finished ones, then the others as they finish."""
    known = finished(dataset, trials)
    yield from known.values()
    waiting = [trial for trial in trials if trial not in known]
    if len(dataset) <= MOST_SIDE_BY_SIDE:
        yield from jobs.run(outcome, dataset, waiting, "Replicates")
    else:
        yield from (outcome(dataset, trial) for trial in waiting)


def outcome(dataset: Dataset, trial: Trial) -> Outcome:
    return memory.replicates.remember((dataset.digest, trial), lambda: _outcome(dataset, trial))


def _tree(dataset: Dataset, trial: Trial) -> Tree:
    recipe, kind, rate, replicate = trial
    if kind == NEW_SEED:
        reseeded = replace(recipe, seed=(recipe.seed + replicate) % (MAX_SEED + 1))
        return at_midpoint(reseeded.tree(recipe.view(dataset)))
    if not rate:
        return inference.tree(dataset, recipe)
    return at_midpoint(recipe.tree(perturbed_view(dataset, recipe, kind, rate, replicate)))


def _outcome(dataset: Dataset, trial: Trial) -> Outcome:
    original, reference = inference.tree(dataset, trial.recipe), reference_of(dataset)
    try:
        perturbed = memory.results.get(("trial", dataset.digest, trial)) or _tree(dataset, trial)
    except InputError as error:  # the errors emptied a network, or left no pathway in common
        return Outcome(trial, problem=str(error))
    return Outcome(
        trial,
        scores.shared_splits(perturbed, original),
        scores.cousin_similarity(perturbed, original),
        scores.clade_recovery(perturbed, reference) if reference else None,
        np.array([split in perturbed.splits for split in sorted(original.splits)], dtype=bool),
        branches_crossed(original, perturbed),
    )
