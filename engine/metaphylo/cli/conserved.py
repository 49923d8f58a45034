"""The commands that find conserved nodes and regions, and MMAL's modules."""

from pathlib import Path
from typing import Annotated, Any

import typer

from metaphylo.cli.command import on_selection
from metaphylo.cli.figure_flags import PICTURES
from metaphylo.cli.formats import TABLE
from metaphylo.cli.options import flag
from metaphylo.errors import one_of

TABLES = ("nodes", "regions", "edges", "pathways")


@on_selection([*TABLE, "graphml", *PICTURES])
def conserved(
    dataset: Any,
    format_: str,
    radius: Annotated[
        int | None,
        flag("Compare this many steps around each node. Default: 3, and 1 in dense networks.", "D"),
    ] = None,
    threshold: Annotated[
        float | None,
        flag("A node is conserved up to this score (0: identical). Default: 0.9.", "C"),
    ] = None,
    share: Annotated[
        float | None, flag("In place of a threshold: keep under this share of all nodes.", "P")
    ] = None,
    pairs: Annotated[
        int | None,
        flag("In how many pairs of organisms a node must be conserved. Default: half.", "K"),
    ] = None,
    homologs: Annotated[
        Path | None,
        flag("Pairs two species' proteins: BLAST tabular, or two ids and a score.", "FILE"),
    ] = None,
    table: Annotated[str, flag(", ".join(TABLES), "NAME")] = "nodes",
    region: Annotated[
        int | None, flag("The region of a figure (default: 1) or GraphML.", "N")
    ] = None,
    pathway: Annotated[
        str | None, flag("Of a large region: this KEGG map. Default: its fullest.", "MAP")
    ] = None,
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
    if format_ == "graphml":
        return found.holding(found.value.graphml(region, pathway))
    return found.holding(found.value.picture(format_, region, pathway))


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
