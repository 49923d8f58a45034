"""The command that starts the dashboard."""

import gc
import os
import runpy
import sys
from pathlib import Path
from typing import Annotated

import typer

from metaphylo.cli import options


def serve(
    context: typer.Context,
    data: options.Data = None,
    hosted: Annotated[
        bool, options.flag("Serve others: job limits on, KEGG downloads off.", None, "--hosted")
    ] = False,
) -> None:
    """Open the dashboard. Other flags go to Streamlit, such as --server.port 8600."""
    from metaphylo.store import checkout

    os.environ["METAPHYLO_PERSONAL"] = "" if hosted else "1"
    if data:
        from metaphylo.api.datasets import load

        load(data)
        os.environ["METAPHYLO_DATA"] = str(data.resolve())
    folder = checkout() or Path(__file__).parents[2] / "metaphylo_dashboard"
    gc.set_threshold(2000)  # as usual again: unlike a command, a server must free its cycles
    # In this process, so that signals and the exit code are Streamlit's on every system.
    sys.argv = ["streamlit", "run", str(folder / "app.py"), *context.args]
    runpy.run_module("streamlit", run_name="__main__")
