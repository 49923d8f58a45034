"""Trees under errors, and the RDL paper's checks. Each table's ``attrs`` says how it was made."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from metaphylo.analyses.phylogeny import inference
from metaphylo.analyses.robustness import reports, trials
from metaphylo.analyses.robustness.evolution import GRAPH
from metaphylo.analyses.robustness.kinds import REACTIONS, kind_named, rate_of
from metaphylo.analyses.robustness.reports import Experiment, Report
from metaphylo.analyses.robustness.simulation import Simulation
from metaphylo.analyses.robustness.trials import RATES, REPLICATES
from metaphylo.api.common import Methods, by_methods, recipe_of, recipes_of, warn
from metaphylo.model.dataset import Dataset
from metaphylo.trees.formats import to_biopython


def robustness(
    dataset: Dataset,
    methods: Methods = None,
    *,
    kind: str = REACTIONS,
    rates: float | Iterable[float] = RATES,
    replicates: int = REPLICATES,
    **settings: Any,
) -> pd.DataFrame:
    """Each replicate's scores. ``settings`` are ``builder``, ``seed`` and the methods' options."""
    listed = rates if isinstance(rates, Iterable) and not isinstance(rates, str) else [rates]
    experiment = Experiment.run(dataset, recipes_of(methods, **settings), kind, listed, replicates)
    return _table(dataset, experiment.replicates())


def perturbed_tree(
    dataset: Dataset,
    method: str = "rdl",
    *,
    rate: float,
    kind: str = REACTIONS,
    replicate: int = 1,
    **settings: Any,
) -> Any:
    """The ``Bio.Phylo`` tree behind one row of `robustness`."""
    recipe = recipe_of(method, **settings)
    trial = trials.Trial(recipe, kind_named(kind), rate_of(rate), trials.numbered(replicate)[-1])
    trials.applicable_to(dataset, [recipe], trial.kind)
    result = to_biopython(trials.tree(dataset, trial))
    errors = {"kind": trial.kind, "rate": trial.rate, "replicate": replicate}
    result.provenance = inference.provenance(dataset, recipe) | errors
    return result


def split_survival(
    dataset: Dataset,
    methods: Methods = None,
    *,
    rate: float,
    kind: str = REACTIONS,
    replicates: int = REPLICATES,
    **settings: Any,
) -> pd.DataFrame:
    """For each split of the error-free tree, the share of replicates that keep it."""
    experiment = Experiment.run(dataset, recipes_of(methods, **settings), kind, [rate], replicates)
    return _table(dataset, experiment.splits())


def moving_organisms(
    dataset: Dataset,
    methods: Methods = None,
    *,
    rate: float,
    kind: str = REACTIONS,
    replicates: int = REPLICATES,
    **settings: Any,
) -> pd.DataFrame:
    """The organisms, ranked by the mean number of branches that the errors move them across."""
    experiment = Experiment.run(dataset, recipes_of(methods, **settings), kind, [rate], replicates)
    return _table(dataset, experiment.organisms())


def triangle_inequality(dataset: Dataset, methods: Methods = None, **settings: Any) -> pd.DataFrame:
    """For each method, the share of triplets that break it, and the worst."""
    return _table(dataset, reports.triplets(dataset, recipes_of(methods, **settings)))


def simulated_drift(
    dataset: Dataset,
    methods: Methods = None,
    *,
    model: str = GRAPH,
    ancestor: str | None = None,
    replicates: int = REPLICATES,
    **settings: Any,
) -> pd.DataFrame:
    """The distance from an organism to its simulated descendants, against time."""
    simulation = Simulation.of(dataset, recipes_of(methods, **settings), model, ancestor)
    return _table(dataset, reports.drift(simulation, replicates))


def simulated_recovery(
    dataset: Dataset,
    methods: Methods = None,
    *,
    model: str = GRAPH,
    ancestor: str | None = None,
    replicates: int = REPLICATES,
    **settings: Any,
) -> pd.DataFrame:
    """The share of a known tree's splits that each method finds, against the tree's depth."""
    simulation = Simulation.of(dataset, recipes_of(methods, **settings), model, ancestor)
    return _table(dataset, reports.recovery(simulation, replicates))


def _table(dataset: Dataset, report: Report) -> pd.DataFrame:
    warn(report.problems)
    return by_methods(report.table, dataset, report.recipes)
