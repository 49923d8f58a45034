"""The commands that place one's own genomes among the atlas's organisms."""

from typing import Annotated, Any

import typer

from metaphylo.cli.command import on_selection
from metaphylo.cli.formats import TABLE
from metaphylo.cli.options import flag


@on_selection(TABLE)
def neighbours(
    dataset: Any,
    organism: Annotated[str, typer.Argument(help="An organism of the dataset.", metavar="ID")],
    top: Annotated[int, flag("How many to list.", "N")] = 5,
    method: Annotated[str, flag("jaccard or rdl.", "NAME")] = "jaccard",
    **settings: Any,
) -> Any:
    """List an organism's nearest in the atlas, and how far their lineage can be trusted."""
    from metaphylo.api import neighbours

    return neighbours.neighbours(dataset, organism, top=top, method=method, **settings)


@on_selection([*TABLE, "metaphylo"])
def lineages(dataset: Any, format_: str) -> Any:
    """Predict a lineage for each genome that has none: as a table, or saved in the dataset."""
    from metaphylo.api import neighbours
    from metaphylo.model.dataset_file import to_bytes

    if format_ in TABLE:
        return neighbours.predicted_lineages(dataset)
    marked = neighbours.with_predicted_lineages(dataset)
    return marked.holding(to_bytes(marked.value))


COMMANDS = neighbours, lineages
