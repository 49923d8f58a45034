"""The commands that describe and save a selection."""

from typing import Any

from metaphylo.cli.command import on_selection
from metaphylo.cli.formats import TABLE


@on_selection(["metaphylo"])
def select(dataset: Any) -> Any:
    """Save the chosen organisms as a dataset."""
    from metaphylo.api.results import result
    from metaphylo.model.dataset_file import to_bytes

    return result(to_bytes(dataset), dataset)


@on_selection(TABLE)
def info(dataset: Any) -> Any:
    """List organisms with the size of their networks and their lineages."""
    from metaphylo.api import datasets

    return datasets.info(dataset)


COMMANDS = select, info
