"""The commands that give distances and trees."""

from typing import Annotated, Any

from metaphylo.cli import options
from metaphylo.cli.command import on_selection
from metaphylo.cli.formats import TABLE, TREE
from metaphylo.cli.options import flag


@on_selection([*TABLE, "phylip"])
def distances(dataset: Any, method: options.Method = "rdl", **settings: Any) -> Any:
    """Write a method's distance matrix."""
    from metaphylo.api import trees

    return trees.distances(dataset, method, **settings)


@on_selection([*TREE, "itol", "svg", "html"])
def tree(
    dataset: Any,
    format_: str,
    method: options.Method = "rdl",
    support: Annotated[int, flag("Jackknife replicates for support values.", "N")] = 0,
    outgroup: Annotated[str, flag("Root on these organisms, not at the midpoint.", "IDS")] = "",
    names: Annotated[bool, flag("Full names as tips, in place of ids.", None, "--names")] = False,
    against: Annotated[
        str | None, flag("Figures: face another method's tree, or 'reference'.", "NAME")
    ] = None,
    shape: Annotated[str, flag("Figures: rectangular or circular.", "NAME")] = "rectangular",
    colour: options.Colour = "auto",
    metadata: options.Metadata = None,
    collapse: Annotated[str, flag("Figures: auto, none or a rank.", "RANK")] = "auto",
    lengths: Annotated[bool | None, flag("Figures: draw branch lengths.", None)] = None,
    only: Annotated[str, flag("Figures: show only these organisms.", "IDS")] = "",
    highlight: Annotated[str, flag("Figures: mark these organisms.", "IDS")] = "",
    **settings: Any,
) -> Any:
    """Write a method's tree, as a tree file or a figure."""
    from metaphylo.api import figures

    drawn = figures.figure(
        dataset,
        method,
        against,
        support=support,
        outgroup=outgroup,
        colour=colour,
        metadata=metadata,
        shape=shape,
        collapse=collapse,
        lengths=lengths,
        only=only,
        highlight=highlight,
        names=names,
        **settings,
    )
    return drawn.holding(drawn.value.write(format_))


@on_selection([*TABLE, "svg"])
def ordination(
    dataset: Any,
    format_: str,
    method: options.Method = "rdl",
    colour: options.Colour = "auto",
    metadata: options.Metadata = None,
    **settings: Any,
) -> Any:
    """Place the organisms on two axes that keep their distances (PCoA)."""
    from metaphylo.api import comparison, figures

    if format_ in TABLE:
        return comparison.ordination(dataset, method, **settings)
    return figures.ordination_figure(dataset, method, colour=colour, metadata=metadata, **settings)


COMMANDS = distances, tree, ordination
