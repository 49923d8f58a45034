"""The RDL paper's second check, distance against time, and evolution along a known tree."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from metaphylo import jobs, memory
from metaphylo.analyses.robustness.evolution import MODELS, Evolution
from metaphylo.analyses.robustness.random_generator import key_of
from metaphylo.analyses.robustness.summary import ranking
from metaphylo.analyses.robustness.trials import numbered
from metaphylo.errors import InputError, one_of
from metaphylo.methods.recipe import Recipe, applicable
from metaphylo.methods.registry import METHODS
from metaphylo.model.dataset import Dataset
from metaphylo.trees.scores import clade_recovery
from metaphylo.trees.tree import Tree

TIMES = tuple(step / 40 for step in range(13))
DEPTHS = (0.003, 0.01, 0.03, 0.1, 0.3, 1.0)
TIPS = 16


@dataclass(frozen=True, eq=False)
class Simulation:
    """Descendants of one organism of a selection, under one model."""

    dataset: Dataset
    model: str
    ancestor: str
    evolutions: dict[Recipe, Evolution]
    problems: list[str]
    """Why other methods take no part."""

    @classmethod
    def of(
        cls, dataset: Dataset, recipes: Sequence[Recipe], model: str, ancestor: str | None = None
    ) -> "Simulation":
        model = one_of(MODELS, model, "model")
        id_ = dataset.organism(ancestor or typical_organism(dataset)).id
        evolutions = applicable(recipes, lambda recipe: Evolution.of(dataset, recipe, model, id_))
        return cls(dataset, model, id_, *evolutions)

    def drift(self, replicates: int) -> pd.DataFrame:
        """The distance from the ancestor to one line of descendants, at each of `TIMES`."""
        tiles = [(recipe, number) for recipe in self.evolutions for number in numbered(replicates)]
        lines = jobs.run(_drift, self, tiles, "Simulating time")
        rows = [
            (recipe.method.name, self.model, time, replicate, distance)
            for (recipe, replicate), line in zip(tiles, lines, strict=True)
            for time, distance in zip(TIMES, line, strict=True)
        ]
        return pd.DataFrame(rows, columns=["method", "model", "time", "replicate", "distance"])

    def recovery(self, replicates: int) -> pd.DataFrame:
        """The share of a known tree's splits that each method finds, at each of `DEPTHS`."""
        tiles = [
            (recipe, depth, replicate)
            for recipe in self.evolutions
            for depth in DEPTHS
            for replicate in numbered(replicates)
        ]
        shares = jobs.run(_recovery, self, tiles, "Simulating trees")
        rows = [
            (recipe.method.name, self.model, depth, replicate, share)
            for (recipe, depth, replicate), share in zip(tiles, shares, strict=True)
        ]
        return pd.DataFrame(rows, columns=["method", "model", "depth", "replicate", "recovered"])


def typical_organism(dataset: Dataset) -> str:
    """The one with the median number of steps."""
    if not len(dataset):
        raise InputError("A simulation needs an ancestor, and no organism is selected")
    sizes = dataset.has_step().sum(axis=1)
    return dataset.ids[np.argsort(sizes, kind="stable")[len(sizes) // 2]]


def straightness(drift: pd.DataFrame) -> dict[str, float]:
    """For each method, R² of a straight line through its mean distance against time."""
    means = drift.groupby(["method", "time"], sort=False)["distance"].mean().reset_index()
    return {
        str(method): rows["time"].corr(rows["distance"]) ** 2
        for method, rows in means.groupby("method", sort=False)
        if rows["distance"].nunique() > 1
    }


def drift_verdicts(drift: pd.DataFrame) -> list[str]:
    """Which method follows time most closely, and why one does not start at 0."""
    sentences = []
    if len(fits := straightness(drift)) > 1:
        leaders, scores = ranking(pd.Series(fits), ".3f")
        sentences.append(f"At growing in step with time, {leaders} best. R² of a line: {scores}.")
    start = drift.loc[(drift["method"] == "mmal") & (drift["time"] == 0), "distance"]
    if len(start) and start.mean() > 0:
        sentences.append(
            f"{METHODS['mmal'].title} starts at {start.mean():.2f}, not 0, because it scores only "
            "the largest connected part of each pathway's largest module, so even identical "
            "organisms get only part of the full score."
        )
    return sentences


def recovery_verdicts(recovery: pd.DataFrame) -> list[str]:
    means = recovery.groupby("method", sort=False)["recovered"].mean()
    leaders, scores = ranking(means, ".0%")
    best = f"At finding the true tree, {leaders} best. " * (len(means) > 1)
    return [f"{best}True splits found, averaged over all depths: {scores}."]


def known_tree(seed: int, replicate: int) -> Tree:
    """A Yule tree of depth 1, with each branch then stretched by 0.5 to 1.5: there is no clock."""
    rng = np.random.default_rng([seed, replicate])
    parents, lengths, tips = [-1], np.zeros(2 * TIPS - 1), [0]
    depth = 0.0
    while len(tips) < TIPS:
        parents += [tips.pop(rng.integers(len(tips)))] * 2
        tips += [len(parents) - 2, len(parents) - 1]
        wait = rng.exponential(1 / len(tips))
        lengths[tips] += wait
        depth += wait
    lengths *= rng.uniform(0.5, 1.5, len(lengths)) / depth
    # Shuffled, so that a tie which falls by id cannot favour the true tree.
    names = dict(zip(rng.permutation(tips).tolist(), _ids(TIPS), strict=True))
    return Tree.of(parents, lengths.tolist(), [names.get(n, "") for n in range(len(parents))])


def _ids(count: int) -> tuple[str, ...]:
    return tuple(f"descendant {number:02}" for number in range(count))


def _drift(simulation: Simulation, tile: tuple[Recipe, int]) -> list[float]:
    recipe, replicate = tile
    evolution = simulation.evolutions[recipe]

    def distances() -> list[float]:
        states = [evolution.ancestor]  # and at time 0 its twin, which need not be at distance 0
        for step, passed in enumerate(np.diff(TIMES, prepend=0)):
            states.append(evolution.after(states[-1], passed, key_of(recipe.seed, replicate, step)))
        return recipe.distances(evolution.view(_ids(len(states)), states)).matrix[0, 1:].tolist()

    return memory.replicates.remember(_key(simulation, tile), distances)


def _recovery(simulation: Simulation, tile: tuple[Recipe, float, int]) -> float:
    recipe, depth, replicate = tile
    evolution = simulation.evolutions[recipe]

    def recovered() -> float:
        true = known_tree(recipe.seed, replicate)
        states = [evolution.ancestor]
        for node, parent in list(enumerate(true.parents))[1:]:
            key = key_of(recipe.seed, replicate, "branch", node)
            states.append(evolution.after(states[parent], depth * true.lengths[node], key))
        ids = _ids(TIPS)
        try:
            found = recipe.tree(evolution.view(ids, [states[true.node_of[id_]] for id_ in ids]))
        except InputError:  # the descendants have drifted too far apart for this method
            return 0.0
        return clade_recovery(found, true) or 0.0

    return memory.replicates.remember(_key(simulation, tile), recovered)


def _key(simulation: Simulation, tile: tuple[object, ...]) -> tuple[object, ...]:
    return "simulated", simulation.dataset.digest, simulation.model, simulation.ancestor, *tile
