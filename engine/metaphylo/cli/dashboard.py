"""The command that starts the dashboard."""

import gc
import os
import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

import metaphylo
from metaphylo.api.serving import checkout
from metaphylo.cli.commands import Command


def command(_: Command) -> Callable[..., None]:
    return serve


def serve(
    context: typer.Context,
    data: Annotated[
        Path | None, typer.Option(help="A dataset in place of the atlas.", metavar="FILE")
    ] = None,
    hosted: Annotated[
        bool, typer.Option("--hosted", help="Serve others: job limits on, KEGG downloads off.")
    ] = False,
) -> None:
    os.environ["METAPHYLO_PERSONAL"] = "" if hosted else "1"
    if data:
        metaphylo.load(data)
        os.environ["METAPHYLO_DATA"] = str(data.resolve())
    folder = checkout() or Path(__file__).parents[2] / "metaphylo_dashboard"
    gc.set_threshold(2000)  # as usual again: unlike a command, a server must free its cycles
    # In this process, so that signals and the exit code are Streamlit's on every system.
    sys.argv = ["streamlit", "run", str(folder / "app.py"), *context.args]
    runpy.run_module("streamlit", run_name="__main__")
