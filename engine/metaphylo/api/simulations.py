"""The RDL paper's checks of a distance: the triangle inequality, and simulated evolution."""

from typing import Annotated, Any

import pandas as pd

from metaphylo.analyses.robustness import simulation, triangles
from metaphylo.analyses.robustness.evolution import GRAPH
from metaphylo.analyses.robustness.evolution import MODELS as MODELS
from metaphylo.analyses.robustness.simulation import TIPS as TIPS
from metaphylo.analyses.robustness.simulation import Simulation
from metaphylo.analyses.robustness.simulation import typical_organism as typical_organism
from metaphylo.analyses.robustness.trials import REPLICATES
from metaphylo.api import reporting
from metaphylo.api.arguments import SETTINGS, Data, Methods, recipes_of
from metaphylo.api.job import job
from metaphylo.api.options import Option, options_of
from metaphylo.api.robustness import Replicates
from metaphylo.methods.recipe import applicable
from metaphylo.model.dataset import Dataset


@job(SETTINGS)
def triangle_inequality(
    dataset: Data,
    methods: Methods = None,
    *,
    worst: Annotated[bool, Option("Triangles: list each method's ten worst triplets.")] = False,
    **settings: Any,
) -> pd.DataFrame:
    """For each method, the share of triplets that break it, and the worst.

    >>> metaphylo.triangle_inequality(metaphylo.load(preset="green-14"), "jaccard")["broken"].item()
    0
    """
    recipes = recipes_of(methods, **settings)
    found, problems = applicable(recipes, lambda recipe: triangles.of(dataset, recipe))
    counts = ", ".join(f"{recipe.method.title} {each.broken:,}" for recipe, each in found.items())
    reporting.answer(f"Triplets that break the triangle inequality: {counts}.", found)
    reporting.compared(dataset, list(found))
    reporting.warn(*problems)
    return triangles.worst_table(found) if worst else triangles.table(found)


def _simulation(
    dataset: Dataset,
    methods: Methods,
    model: Annotated[str, Option("Simulations: what changes.", "MODEL", MODELS)] = GRAPH,
    ancestor: Annotated[str | None, Option("Simulations. Default: of median size.", "ID")] = None,
    **settings: Any,
) -> Simulation:
    found = Simulation.of(dataset, recipes_of(methods, **settings), model, ancestor)
    reporting.compared(dataset, list(found.evolutions))
    reporting.warn(*found.problems)
    reporting.note(f"The simulated organisms descend from {found.ancestor}.")
    return found


@job(options_of(_simulation), SETTINGS)
def simulated_drift(
    dataset: Data, methods: Methods = None, *, replicates: Replicates = REPLICATES, **options: Any
) -> pd.DataFrame:
    """The distance from an ancestor to its simulated descendants, against time.

    >>> drift = metaphylo.simulated_drift(metaphylo.load(organisms="eco"), "jaccard", replicates=1)
    >>> drift["distance"].is_monotonic_increasing
    True
    """
    table = _simulation(dataset, methods, **options).drift(replicates)
    reporting.answer(" ".join(simulation.drift_verdicts(table)))
    return table


@job(options_of(_simulation), SETTINGS)
def simulated_recovery(
    dataset: Data, methods: Methods = None, *, replicates: Replicates = REPLICATES, **options: Any
) -> pd.DataFrame:
    """The share of a known tree's splits that each method finds, against the tree's depth.

    >>> data = metaphylo.load(organisms="eco")
    >>> bool(metaphylo.simulated_recovery(data, "jaccard", replicates=1)["recovered"].max() > 0.8)
    True
    """
    table = _simulation(dataset, methods, **options).recovery(replicates)
    reporting.answer(" ".join(simulation.recovery_verdicts(table)))
    return table
