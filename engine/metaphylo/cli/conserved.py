"""The commands that find conserved nodes and regions, and MMAL's modules."""

from pathlib import Path
from typing import Annotated, Any

import typer

from metaphylo.cli.command import on_selection
from metaphylo.cli.formats import TABLE
from metaphylo.cli.options import flag
from metaphylo.errors import one_of

TABLES = ("nodes", "regions", "edges", "pathways")


@on_selection([*TABLE, "graphml", "svg"])
def conserved(
    dataset: Any,
    format_: str,
    radius: Annotated[
        int | None, flag("The hops around a node. Default: 3, and 1 in dense networks.", "D")
    ] = None,
    threshold: Annotated[float | None, flag("c: the highest score. Default: 0.9.", "C")] = None,
    share: Annotated[
        float | None, flag("p: choose c so that fewer than this share of nodes pass.", "P")
    ] = None,
    pairs: Annotated[int | None, flag("k: in how many pairs. Default: half.", "K")] = None,
    homologs: Annotated[
        Path | None, flag("BLAST tabular output, or two ids and a score.", "FILE")
    ] = None,
    table: Annotated[str, flag(", ".join(TABLES), "NAME")] = "nodes",
    region: Annotated[int, flag("For svg: which region.", "N")] = 1,
) -> Any:
    """List the nodes whose neighbourhoods evolution kept, and their regions."""
    from metaphylo.api import conserved

    table = one_of(TABLES, table, "table")
    found = conserved.conserved(
        dataset, radius=radius, threshold=threshold, pairs=pairs, share=share, homologs=homologs
    )
    found = found.noting([found.value.about.value.summary()])
    if format_ in TABLE:
        return found.holding(getattr(found.value, table))
    return found.holding(found.value.svg(region) if format_ == "svg" else found.value.graphml())


@on_selection(TABLE)
def align_pathway(
    dataset: Any,
    pathway: Annotated[str, typer.Argument(help="A KEGG map, such as 00020.", metavar="MAP")],
    **settings: Any,
) -> Any:
    """Write MMAL's alignment of one pathway."""
    from metaphylo.api import conserved

    return conserved.align_pathway(dataset, pathway, **settings)


COMMANDS = conserved, align_pathway
