"""The command that tests trees against errors, and distances against the RDL paper's checks."""

from typing import Annotated, Any

from metaphylo.cli import options
from metaphylo.cli.command import on_selection
from metaphylo.cli.formats import TABLE, TREE
from metaphylo.cli.options import flag
from metaphylo.errors import one_of

_ERRORS, _SIMULATION = ("kind", "rates", "replicates"), ("model", "ancestor", "replicates")
REPORTS = {
    "replicates": ("robustness", _ERRORS),
    "splits": ("split_survival", _ERRORS),
    "organisms": ("moving_organisms", _ERRORS),
    "triangles": ("triangle_inequality", ()),
    "drift": ("simulated_drift", _SIMULATION),
    "recovery": ("simulated_recovery", _SIMULATION),
}
"""Each report's job, and the flags that it reads."""

Kind = Annotated[
    str | None,
    flag("reactions, links, incomplete or seed. Default: reactions; for networks, links.", "NAME"),
]
Rates = Annotated[str | None, flag("From 0 to 1, with commas. Default: eight up to 0.5.", "RATES")]
Model = Annotated[str | None, flag("Of drift and recovery: graph (default) or reactions.", "NAME")]
Ancestor = Annotated[str | None, flag("Of drift and recovery. Default: of median size.", "ID")]


@on_selection(TABLE)
def robustness(
    dataset: Any,
    method: options.Methods = None,
    kind: Kind = None,
    rates: Rates = None,
    replicates: Annotated[int | None, flag("At each rate. Default: 10.", "N")] = None,
    report: Annotated[str, flag(", ".join(REPORTS), "NAME")] = "replicates",
    model: Model = None,
    ancestor: Ancestor = None,
    **settings: Any,
) -> Any:
    """Put errors into the data, and score each tree against the error-free one."""
    from metaphylo.analyses.robustness import evolution, kinds, trials
    from metaphylo.api import robustness

    job, read = REPORTS[one_of(REPORTS, report, "report")]
    checked = {
        "kind": None if kind is None else kinds.kind_for(dataset, kind),
        "rates": None if rates is None else kinds.rates_of(rates),
        "replicates": None if replicates is None else len(trials.numbered(replicates)),
        "model": None if model is None else one_of(evolution.MODELS, model, "model"),
        "ancestor": ancestor and dataset.organism(ancestor).id,
    }
    given = {name: value for name, value in checked.items() if value is not None}
    settings |= {name: value for name, value in given.items() if name in read}
    if job in ("split_survival", "moving_organisms"):
        settings["rate"] = settings.pop("rates", trials.RATES)
    unused = (f"The report {report} does not use --{name}." for name in given if name not in read)
    found = getattr(robustness, job)(dataset, options.listed(method), **settings)
    return found.noting(warnings=unused)


@on_selection(TREE)
def perturbed_tree(
    dataset: Any,
    format_: str,
    rate: Annotated[float, flag("From 0 to 1.", "SHARE")],
    method: options.Method = "rdl",
    kind: Kind = None,
    replicate: Annotated[int, flag("Which one.", "N")] = 1,
    **settings: Any,
) -> Any:
    """Write the tree of one replicate of errors."""
    from metaphylo.api import robustness
    from metaphylo.trees.formats import write_tree

    settings |= {"rate": rate, "kind": kind, "replicate": replicate}
    found = robustness.perturbed_tree(dataset, method, **settings)
    return found.holding(write_tree(found.value.tree, format_))


COMMANDS = robustness, perturbed_tree
