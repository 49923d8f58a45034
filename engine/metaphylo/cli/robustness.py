"""The command that tests trees against errors, and distances against the RDL paper's checks."""

from typing import Annotated

from metaphylo.cli import options
from metaphylo.cli.options import flag
from metaphylo.cli.terminal import emit, note, record, working
from metaphylo.errors import one_of

REPORTS = ["replicates", "splits", "organisms", "triangles", "drift", "recovery"]

Kind = Annotated[str, flag("reactions, links, incomplete, or seed for a new seed alone.", "NAME")]
Rates = Annotated[str | None, flag("From 0 to 1, with commas. Default: eight up to 0.5.", "RATES")]
Model = Annotated[str, flag("Of drift and recovery: graph or reactions.", "NAME")]
Ancestor = Annotated[str | None, flag("Of drift and recovery. Default: of median size.", "ID")]


def robustness(
    data: options.Data = None,
    organisms: options.Organisms = None,
    preset: options.Preset = None,
    method: options.Methods = None,
    kind: Kind = "reactions",
    rates: Rates = None,
    replicates: Annotated[int, flag("At each rate.", "N")] = 10,
    report: Annotated[str, flag(", ".join(REPORTS), "NAME")] = "replicates",
    model: Model = "graph",
    ancestor: Ancestor = None,
    option: options.Options = None,
    builder: options.Builder = None,
    reference: options.Reference = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    output: options.Output = None,
) -> None:
    """Put errors into the data, and score each tree against the error-free one."""
    from metaphylo.analyses.robustness import reports, summary, trials
    from metaphylo.analyses.robustness.simulation import Simulation
    from metaphylo.io.text import to_tsv
    from metaphylo.methods.recipe import Recipe

    report = one_of(REPORTS, report, "report")
    recipes = Recipe.several(options.listed(method), options.named_values(option), builder, seed)
    dataset = options.selected(data, organisms, preset, reference)
    with working(output, threads):
        if report == "triangles":
            result = reports.triplets(dataset, recipes)
        elif report in ("drift", "recovery"):
            simulation = Simulation.of(dataset, recipes, model, ancestor)
            note(f"The simulated organisms descend from {simulation.ancestor}.")
            result = getattr(reports, report)(simulation, replicates)
        else:
            asked = trials.RATES if rates is None else rates.replace(",", " ").split()
            experiment = reports.Experiment.run(dataset, recipes, kind, asked, replicates)
            result = getattr(experiment, report)()
            note(*summary.verdicts(experiment.replicates().table).values())
    emit(to_tsv(result.table), output)
    note(*result.problems)
    record(dataset, result.recipes)
