"""The command that starts the dashboard."""

import os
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

    environment = {**os.environ, "METAPHYLO_PERSONAL": "" if hosted else "1"}
    if data:
        from metaphylo.api.datasets import load

        load(data)
        environment["METAPHYLO_DATA"] = str(data.resolve())
    folder = checkout() or Path(__file__).parents[2] / "metaphylo_dashboard"
    command = [sys.executable, "-m", "streamlit", "run", str(folder / "app.py")]
    os.execve(sys.executable, [*command, *context.args], environment)
