"""The command line. Commands import the engine when they run, so that ``--help`` is quick."""

import gc
import sys

import typer

from metaphylo.cli import (
    ancestors,
    comparison,
    conserved,
    dashboard,
    datasets,
    importing,
    kegg,
    modules,
    neighbours,
    robustness,
    traits,
    trees,
)
from metaphylo.cli.overwriting import refuse_overwrite
from metaphylo.errors import InputError
from metaphylo.version import __version__

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
app.command("app", context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(
    dashboard.serve
)
for module in (
    *(importing, kegg, datasets, modules, neighbours, trees, comparison),
    *(ancestors, traits, robustness, conserved),
):
    for command in module.COMMANDS:
        name = command.__name__.strip("_").replace("_", "-")
        app.command(name, short_help=command.__doc__)(refuse_overwrite(command))


@app.callback(invoke_without_command=True)
def _overview(
    context: typer.Context,
    version: bool = typer.Option(False, "--version", help="Print the version."),
) -> None:
    """Evolutionary trees from metabolic networks."""
    if version or not context.invoked_subcommand:
        typer.echo(__version__ if version else context.get_help())
        raise typer.Exit


def main(arguments: list[str] | None = None) -> int:
    """Bad input gives exit code 2 and one line."""
    # Imports and datasets make many lasting objects, which the collector would keep visiting.
    gc.set_threshold(100_000)
    try:
        return app(arguments, prog_name="metaphylo", standalone_mode=False) or 0
    except (InputError, typer.TyperException) as error:
        message = str(error) if isinstance(error, InputError) else error.format_message()
        print("error:", *message.split(), file=sys.stderr)
        return 2
