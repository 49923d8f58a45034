"""The commands that describe and save a selection, and place it in the atlas."""

from typing import Annotated, Any

import typer

from metaphylo.cli.command import on_selection
from metaphylo.cli.formats import TABLE
from metaphylo.cli.options import flag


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


@on_selection(TABLE)
def coverage(dataset: Any) -> Any:
    """List each organism's share of each pathway."""
    from metaphylo.api import datasets

    return datasets.pathway_coverage(dataset)


@on_selection(TABLE)
def neighbours(
    dataset: Any,
    organism: Annotated[str, typer.Argument(help="An organism of the dataset.", metavar="ID")],
    top: Annotated[int, flag("How many to list.", "N")] = 5,
    method: Annotated[str, flag("jaccard or rdl.", "NAME")] = "jaccard",
    **settings: Any,
) -> Any:
    """List an organism's nearest neighbours in the atlas."""
    from metaphylo.api import neighbours

    return neighbours.neighbours(dataset, organism, top=top, method=method, **settings)


COMMANDS = select, info, coverage, neighbours
