"""The command line. Only the command that runs imports its job, so that ``--help`` is quick."""

import gc
import pkgutil
import sys
from typing import Any

import typer
import typer.core
import typer.main

from metaphylo import InputError, __version__
from metaphylo.cli.commands import COMMANDS, HEADINGS

_PLAIN: dict[str, Any] = {
    "add_completion": False,
    "rich_markup_mode": None,
    "pretty_exceptions_enable": False,
}


class _Commands(typer.core.TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = dict.fromkeys(COMMANDS, self)  # for "Did you mean …?"

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        return command_named(cmd_name) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        longest = max(map(len, COMMANDS))
        for heading, own in HEADINGS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(longest), own[name].summary) for name in own])


def command_named(name: str) -> Any:
    command, one = COMMANDS[name], typer.Typer(**_PLAIN)
    passes_on = dict.fromkeys(["allow_extra_args", "ignore_unknown_options"], name == "app")
    function = pkgutil.resolve_name(f"metaphylo.cli.{command.maker}")(command)
    one.command(name, help=command.summary, context_settings=passes_on)(function)
    return typer.main.get_command(one)


app = typer.Typer(cls=_Commands, **_PLAIN)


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
