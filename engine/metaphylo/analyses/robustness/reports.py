"""The tables that the command and the API give, each with the sentences that go with it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import pandas as pd

from metaphylo.analyses.phylogeny import inference
from metaphylo.analyses.robustness import summary, trials, triangles
from metaphylo.analyses.robustness.kinds import kind_named
from metaphylo.analyses.robustness.simulation import Simulation
from metaphylo.analyses.robustness.trials import NEW_SEED, Outcome
from metaphylo.methods.recipe import Recipe, applicable
from metaphylo.model.dataset import Dataset


class Report(NamedTuple):
    table: pd.DataFrame
    recipes: list[Recipe]
    """Those that took part."""
    problems: list[str]


class Experiment(NamedTuple):
    """The outcomes of some methods at some rates of one kind of error."""

    dataset: Dataset
    recipes: list[Recipe]
    outcomes: list[Outcome]
    problems: list[str]

    @classmethod
    def run(
        cls,
        dataset: Dataset,
        recipes: Sequence[Recipe],
        kind: str,
        rates: Iterable[object],
        replicates: int,
    ) -> "Experiment":
        kind = NEW_SEED if kind.strip().lower() == NEW_SEED else kind_named(kind)
        plan = trials.planned(recipes, kind, [0] if kind == NEW_SEED else rates, replicates)
        recipes, problems = trials.applicable_to(dataset, recipes, kind)
        plan = [trial for trial in plan if trial.recipe in recipes]
        done = {each.trial: each for each in trials.outcomes(dataset, plan)}
        outcomes = [done[trial] for trial in plan]
        return cls(dataset, recipes, outcomes, problems + summary.failures(outcomes))

    def replicates(self) -> Report:
        return Report(summary.replicate_table(self.outcomes), self.recipes, self.problems)

    def splits(self) -> Report:
        return self._by_setting(
            lambda own: summary.split_table(inference.tree(self.dataset, own[0].trial.recipe), own)
        )

    def organisms(self) -> Report:
        return self._by_setting(lambda own: summary.organism_table(self.dataset, own))

    def _by_setting(self, table_of: Callable[[list[Outcome]], pd.DataFrame]) -> Report:
        groups = defaultdict(list)
        for each in self.outcomes:
            groups[each.trial.recipe.method.name, each.trial.kind, each.trial.rate].append(each)
        tables = {setting: table_of(own) for setting, own in groups.items()}
        table = pd.concat(tables, names=summary.SETTINGS).reset_index(summary.SETTINGS)
        return Report(table.reset_index(drop=True), self.recipes, self.problems)


def triplets(dataset: Dataset, recipes: Sequence[Recipe]) -> Report:
    recipes, problems = applicable(recipes, lambda recipe: triangles.of(dataset, recipe))
    return Report(triangles.table(dataset, recipes), recipes, problems)


def drift(simulation: Simulation, replicates: int) -> Report:
    return Report(simulation.drift(replicates), list(simulation.evolutions), simulation.problems)


def recovery(simulation: Simulation, replicates: int) -> Report:
    return Report(simulation.recovery(replicates), list(simulation.evolutions), simulation.problems)
