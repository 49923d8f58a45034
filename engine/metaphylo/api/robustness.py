"""Trees under errors."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Annotated, Any

import pandas as pd

from metaphylo.analyses.phylogeny import inference
from metaphylo.analyses.robustness import kinds, summary, trials
from metaphylo.analyses.robustness.trials import RATES, REPLICATES, Outcome, Trial
from metaphylo.api import reporting
from metaphylo.api.arguments import SETTINGS, Data, Method, Methods, recipe_of, recipes_of
from metaphylo.api.job import job
from metaphylo.api.options import Option, options_of
from metaphylo.api.pictures import PRINT_WIDTH, Figure, Format, Width, figure_job, picture
from metaphylo.api.writing import TREE
from metaphylo.errors import InputError
from metaphylo.figures import robustness_trees
from metaphylo.figures.trees import Panel, Scene
from metaphylo.model.dataset import Dataset
from metaphylo.trees.formats import to_biopython

if TYPE_CHECKING:
    from Bio.Phylo.BaseTree import Tree

NARROWEST_FOR_COUNT = 600
ErrorKind = Annotated[
    str | None,
    Option(
        "reactions, links, incomplete or seed. Default: reactions; for networks, links.",
        "KIND",
        check=kinds.kind_named,
    ),
]
Rates = Annotated[
    float | str | Iterable[float | str],
    Option(
        "From 0 to 1, with commas. Default: eight up to 0.5.",
        "RATES",
        flags=("--rates",),
        check=kinds.rates_of,
    ),
]
Replicates = Annotated[int, Option("At each rate.", least=1, most=trials.MOST_REPLICATES)]


@job(SETTINGS)
def robustness(
    dataset: Data,
    methods: Methods = None,
    *,
    kind: ErrorKind = None,
    rates: Rates = RATES,
    replicates: Replicates = REPLICATES,
    **settings: Any,
) -> pd.DataFrame:
    """Each replicate's scores against the error-free tree.

    >>> data = metaphylo.load(preset="green-14")
    >>> metaphylo.robustness(data, "jaccard", rates=0, replicates=2)["shared_splits"].tolist()
    [1.0, 1.0]
    """
    plan = planned(dataset, methods, kind, rates, replicates, **settings)
    done = {each.trial: each for each in trials.outcomes(dataset, plan)}
    table = summary.replicate_table(done.values())
    verdicts = [summary.steadiest(dataset, table), *summary.verdicts(dataset, table).values()]
    first, *rest = *filter(None, verdicts), ""
    reporting.answer(first or f"{len(table):,} trees.", [done[trial] for trial in plan])
    reporting.warn(*summary.failures(done.values()))
    reporting.note(*rest)
    return table


_TRIALS = options_of(robustness, "kind", "replicates") | SETTINGS


@job(_TRIALS)
def split_survival(
    dataset: Data, methods: Methods = None, *, rate: Rates = RATES, **trial: Any
) -> pd.DataFrame:
    """For each split of the error-free tree, the share of replicates that keep it.

    >>> data = metaphylo.load(preset="green-14")
    >>> len(metaphylo.split_survival(data, "jaccard", rate=0.1, kind="incomplete", replicates=3))
    11
    """
    robustness(dataset, methods, rates=rate, **trial)
    return _by_setting(
        lambda own: summary.split_table(inference.tree(dataset, own[0].trial.recipe), own)
    )


@job(_TRIALS)
def moving_organisms(
    dataset: Data, methods: Methods = None, *, rate: Rates = RATES, **trial: Any
) -> pd.DataFrame:
    """The organisms, ranked by the mean number of branches that the errors move them across.

    >>> moved = metaphylo.moving_organisms(metaphylo.load(preset="green-14"), "jaccard", rate=0.3)
    >>> moved["branches_crossed"].is_monotonic_decreasing
    True
    """
    robustness(dataset, methods, rates=rate, **trial)
    return _by_setting(lambda own: summary.organism_table(dataset, own))


@figure_job(options_of(split_survival))
def survival_figure(
    dataset: Data,
    methods: Methods = None,
    *,
    format: Format = "svg",
    width: Width = PRINT_WIDTH,
    **trial: Any,
) -> Figure | bytes:
    """One method's error-free tree, coloured by `split_survival` at one rate.

    >>> data = metaphylo.load(preset="green-14")
    >>> "Survives" in metaphylo.survival_figure(data, "jaccard", rate=0.1)
    True
    """
    _, said = reporting.reported(split_survival, dataset, methods, **trial)
    outcomes: list[Outcome] = said.details
    if len({each.trial[:3] for each in outcomes}) > 1:
        raise InputError("A figure shows one method at one rate of errors: choose them")
    first, original = outcomes[0].trial, _original(dataset, outcomes[0].trial)
    reporting.listener.get().add(
        reporting.Report(warnings=said.warnings, provenance=said.provenance)
    )
    reporting.note(_described(dataset, first), f"{len(outcomes)} replicates.")
    shares = summary.survival(original.tree, outcomes)
    return picture(robustness_trees.by_survival(original, shares, Scene.of(dataset, width)), format)


@job(SETTINGS, writer=TREE)
def perturbed_tree(
    dataset: Data,
    method: Method = "rdl",
    *,
    rate: Annotated[float, Option("From 0 to 1.", "SHARE")],
    kind: ErrorKind = None,
    replicate: Annotated[int, Option("Which one.", least=1)] = 1,
    **settings: Any,
) -> "Tree":
    """The tree behind one row of `robustness`.

    >>> metaphylo.perturbed_tree(metaphylo.load(preset="green-14"), rate=0.1).count_terminals()
    14
    """
    recipe = recipe_of(method, **settings)
    trial = planned(dataset, [recipe], kind, rate, replicate)[-1]
    found, splits = trials.tree(dataset, trial), inference.tree(dataset, recipe).splits
    reporting.compared(dataset, recipe, kind=trial.kind, rate=trial.rate, replicate=replicate)
    reporting.answer(f"{len(splits & found.splits):,} of {len(splits):,} splits kept.", trial)
    return to_biopython(found)


@figure_job(options_of(perturbed_tree))
def perturbed_figure(
    dataset: Data,
    method: Method = "rdl",
    *,
    format: Format = "svg",
    width: Width = PRINT_WIDTH,
    **errors: Any,
) -> Figure | bytes:
    """The error-free tree, facing a `perturbed_tree`.

    >>> "splits kept" in metaphylo.perturbed_figure(metaphylo.load(preset="green-14"), rate=0.1)
    True
    """
    perturbed_tree(dataset, method, **errors)
    said = reporting.listener.get()
    trial: Trial = said.details
    title = f"With {kinds.percent(trial.rate)} errors"
    title += f": {said.answer.rstrip('.')}" * (width >= NARROWEST_FOR_COUNT)
    reporting.note(_described(dataset, trial))
    pair = _original(dataset, trial), trials.tree(dataset, trial)
    return picture(
        robustness_trees.before_and_after(*pair, title, Scene.of(dataset, width)), format
    )


def planned(
    dataset: Dataset,
    methods: Methods,
    kind: str | None,
    rates: Rates,
    replicates: int,
    **settings: Any,
) -> list[Trial]:
    """The trials of the methods that feel this kind of error. Says why others take no part."""
    kind, recipes = kinds.kind_for(dataset, kind), recipes_of(methods, **settings)
    listed = [0] if kind == kinds.NEW_SEED else kinds.rates_of(rates)
    plan = trials.planned(recipes, kind, listed, replicates)
    recipes, problems = trials.applicable_to(dataset, recipes, kind)
    reporting.compared(dataset, recipes)
    reporting.warn(*problems)
    return [each for each in plan if each.recipe in recipes]


def _by_setting(table_of: Callable[[list[Outcome]], pd.DataFrame]) -> pd.DataFrame:
    """Of the outcomes that `robustness` has just reported."""
    groups = defaultdict(list)
    for each in reporting.listener.get().details:
        groups[each.trial.recipe.method.name, each.trial.kind, each.trial.rate].append(each)
    tables = {setting: table_of(own) for setting, own in groups.items()}
    table = pd.concat(tables, names=summary.SETTINGS).reset_index(summary.SETTINGS)
    return table.reset_index(drop=True)


def _original(dataset: Dataset, trial: Trial) -> Panel:
    """Without lengths: the splits that break are the short branches, too short to see."""
    title = f"{trial.recipe.method.title} without errors"
    return Panel(inference.tree(dataset, trial.recipe), title, lengths=False)


def _described(dataset: Dataset, trial: Trial) -> str:
    errors = kinds.title(dataset, trial.kind).lower() if trial.kind in kinds.KINDS else "a new seed"
    return f"{trial.recipe.method.title}, with {errors} at a rate of {kinds.percent(trial.rate)}."
