"""The command that places an organism among the atlas's."""

from typing import Annotated

import typer

from metaphylo.cli import options
from metaphylo.cli.options import flag
from metaphylo.cli.terminal import emit, working


def neighbours(
    organism: Annotated[str, typer.Argument(help="An organism of the dataset.", metavar="ID")],
    data: options.Data = None,
    top: Annotated[int, flag("How many to list.", "N")] = 5,
    method: Annotated[str, flag("jaccard or rdl.", "NAME")] = "jaccard",
    option: options.Options = None,
    threads: options.Threads = None,
    output: options.Output = None,
) -> None:
    """List an organism's nearest neighbours in the atlas."""
    import pandas as pd

    from metaphylo.analyses.neighbours.nearest import COLUMNS, nearest
    from metaphylo.io.text import to_tsv
    from metaphylo.methods.recipe import Recipe

    recipe = Recipe.of(method, options.named_values(option))
    with working(output, threads):
        (found,) = nearest(options.whole_dataset(data), [organism], recipe, top).values()
    emit(to_tsv(pd.DataFrame([each.row for each in found], columns=list(COLUMNS))), output)
