"""Trees under errors, and the RDL paper's checks of a distance."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from metaphylo.analyses.phylogeny import inference
from metaphylo.analyses.phylogeny.annotated_tree import AnnotatedTree
from metaphylo.analyses.robustness import kinds, summary, trials, triangles
from metaphylo.analyses.robustness.evolution import GRAPH
from metaphylo.analyses.robustness.kinds import NEW_SEED
from metaphylo.analyses.robustness.simulation import Simulation, drift_verdicts, recovery_verdicts
from metaphylo.analyses.robustness.trials import RATES, REPLICATES, Outcome, Trial
from metaphylo.api.arguments import Method, Methods, recipe_of, recipes_of
from metaphylo.api.results import Result, result
from metaphylo.methods.recipe import Recipe, applicable
from metaphylo.model.dataset import Dataset

Rates = float | str | Iterable[float | str]


@dataclass(frozen=True)
class Experiment:
    """Some methods at some rates of one kind of error. A page draws it while it runs."""

    dataset: Dataset
    recipes: list[Recipe]
    plan: list[Trial]
    problems: list[str]
    """Why other methods take no part."""

    @classmethod
    def of(
        cls,
        dataset: Dataset,
        methods: Methods = None,
        *,
        kind: str | None = None,
        rates: Rates = RATES,
        replicates: int = REPLICATES,
        **settings: Any,
    ) -> "Experiment":
        kind, recipes = kinds.kind_for(dataset, kind), recipes_of(methods, **settings)
        rates = [0] if kind == NEW_SEED else kinds.rates_of(rates)
        plan = trials.planned(recipes, kind, rates, replicates)
        recipes, problems = trials.applicable_to(dataset, recipes, kind)
        return cls(dataset, recipes, [each for each in plan if each.recipe in recipes], problems)

    def outcomes(self) -> Iterator[Outcome]:
        return trials.outcomes(self.dataset, self.plan)

    def replicates(self, outcomes: Iterable[Outcome] | None = None) -> Result[pd.DataFrame]:
        """Of the ``outcomes`` that are there so far, or else of all."""
        done = list(self.outcomes() if outcomes is None else outcomes)
        table = summary.replicate_table(done)
        return self._result(table, done).noting(
            [summary.steadiest(table), *summary.verdicts(table).values()]
        )

    def by_setting(self, table_of: Callable[[list[Outcome]], pd.DataFrame]) -> Result[pd.DataFrame]:
        done = {each.trial: each for each in self.outcomes()}
        groups = defaultdict(list)
        for trial in self.plan:
            groups[trial.recipe.method.name, trial.kind, trial.rate].append(done[trial])
        tables = {setting: table_of(own) for setting, own in groups.items()}
        table = pd.concat(tables, names=summary.SETTINGS).reset_index(summary.SETTINGS)
        return self._result(table.reset_index(drop=True), list(done.values()))

    def _result(self, table: pd.DataFrame, outcomes: Sequence[Outcome]) -> Result[pd.DataFrame]:
        problems = self.problems + summary.failures(outcomes)
        return result(table, self.dataset, self.recipes).noting(warnings=problems)


def robustness(
    dataset: Dataset,
    methods: Methods = None,
    *,
    kind: str | None = None,
    rates: Rates = RATES,
    replicates: int = REPLICATES,
    **settings: Any,
) -> Result[pd.DataFrame]:
    """Each replicate's scores against the error-free tree.

    The ``kind`` of error is by default ``reactions``, and ``links`` for plain networks.

    >>> data = metaphylo.load(preset="green-14")
    >>> metaphylo.robustness(data, "jaccard", rates=0, replicates=2)["shared_splits"].tolist()
    [1.0, 1.0]
    """
    settings |= {"kind": kind, "rates": rates, "replicates": replicates}
    return Experiment.of(dataset, methods, **settings).replicates()


def perturbed_tree(
    dataset: Dataset,
    method: Method = "rdl",
    *,
    rate: float,
    kind: str | None = None,
    replicate: int = 1,
    **settings: Any,
) -> Result[AnnotatedTree]:
    """The tree behind one row of `robustness`.

    >>> metaphylo.perturbed_tree(metaphylo.load(preset="green-14"), rate=0.1).count_terminals()
    14
    """
    recipe = recipe_of(method, **settings)
    trial = Experiment.of(dataset, [recipe], kind=kind, rates=rate, replicates=replicate).plan[-1]
    title = f"{recipe.method.title} with {kinds.percent(trial.rate)} errors"
    tree = AnnotatedTree(trials.tree(dataset, trial), title)
    return result(tree, dataset, recipe, kind=trial.kind, rate=trial.rate, replicate=replicate)


def split_survival(
    dataset: Dataset, methods: Methods = None, *, rate: Rates, **settings: Any
) -> Result[pd.DataFrame]:
    """For each split of the error-free tree, the share of replicates that keep it.

    >>> data = metaphylo.load(preset="green-14")
    >>> len(metaphylo.split_survival(data, "jaccard", rate=0.1, kind="incomplete", replicates=3))
    11
    """
    return Experiment.of(dataset, methods, rates=rate, **settings).by_setting(
        lambda own: summary.split_table(inference.tree(dataset, own[0].trial.recipe), own)
    )


def moving_organisms(
    dataset: Dataset, methods: Methods = None, *, rate: Rates, **settings: Any
) -> Result[pd.DataFrame]:
    """The organisms, ranked by the mean number of branches that the errors move them across.

    >>> moved = metaphylo.moving_organisms(metaphylo.load(preset="green-14"), "jaccard", rate=0.3)
    >>> moved["branches_crossed"].is_monotonic_decreasing
    True
    """
    experiment = Experiment.of(dataset, methods, rates=rate, **settings)
    return experiment.by_setting(lambda own: summary.organism_table(dataset, own))


def triangle_inequality(
    dataset: Dataset, methods: Methods = None, **settings: Any
) -> Result[pd.DataFrame]:
    """For each method, the share of triplets that break it, and the worst.

    >>> metaphylo.triangle_inequality(metaphylo.load(preset="green-14"), "jaccard")["broken"].item()
    0
    """
    recipes = recipes_of(methods, **settings)
    found, problems = applicable(recipes, lambda recipe: triangles.of(dataset, recipe))
    return result(triangles.table(found), dataset, list(found)).noting(warnings=problems)


def simulated_drift(
    dataset: Dataset, methods: Methods = None, **settings: Any
) -> Result[pd.DataFrame]:
    """The distance from an ``ancestor`` to its descendants under a ``model``, against time.

    >>> drift = metaphylo.simulated_drift(metaphylo.load(organisms="eco"), "jaccard", replicates=1)
    >>> drift["distance"].is_monotonic_increasing
    True
    """
    found = _simulated(Simulation.drift, dataset, methods, **settings)
    return found.noting(drift_verdicts(found.value))


def simulated_recovery(
    dataset: Dataset, methods: Methods = None, **settings: Any
) -> Result[pd.DataFrame]:
    """The share of a known tree's splits that each method finds, against the tree's depth.

    >>> data = metaphylo.load(organisms="eco")
    >>> bool(metaphylo.simulated_recovery(data, "jaccard", replicates=1)["recovered"].max() > 0.8)
    True
    """
    found = _simulated(Simulation.recovery, dataset, methods, **settings)
    return found.noting(recovery_verdicts(found.value))


def _simulated(
    table_of: Callable[[Simulation, int], pd.DataFrame],
    dataset: Dataset,
    methods: Methods,
    model: str = GRAPH,
    ancestor: str | None = None,
    replicates: int = REPLICATES,
    **settings: Any,
) -> Result[pd.DataFrame]:
    simulation = Simulation.of(dataset, recipes_of(methods, **settings), model, ancestor)
    return result(table_of(simulation, replicates), dataset, list(simulation.evolutions)).noting(
        [f"The simulated organisms descend from {simulation.ancestor}."], simulation.problems
    )
