"""The commands that give distances and trees."""

from typing import Annotated, Any

from metaphylo.cli import figure_flags, options
from metaphylo.cli.command import on_selection
from metaphylo.cli.figure_flags import PICTURES
from metaphylo.cli.formats import TABLE, TREE
from metaphylo.cli.options import flag

Shown = Annotated[
    str | None,
    flag("A method, or 'reference'. Default: weighted, or rdl for plain networks.", "NAME"),
]


@on_selection([*TABLE, "phylip"])
def distances(dataset: Any, method: options.UsualMethod = None, **settings: Any) -> Any:
    """Write a method's distance matrix."""
    from metaphylo.api import trees

    return trees.distances(dataset, method, **settings)


@on_selection([*TREE, *PICTURES, "html", "itol", "zip"])
def tree(
    dataset: Any,
    format_: str,
    method: Shown = None,
    support: Annotated[int, flag("Jackknife replicates for support values.", "N")] = 0,
    outgroup: Annotated[str, flag("Root on these organisms, not at the midpoint.", "IDS")] = "",
    names: Annotated[bool, flag("Full names as tips, in place of ids.", None, "--names")] = False,
    against: Annotated[
        str | None, flag("Figures: face another method's tree, or 'reference'.", "NAME")
    ] = None,
    shape: figure_flags.Shape = "rectangular",
    colour: options.Colour = "auto",
    heatmap: figure_flags.Heatmap = None,
    top: figure_flags.Top = 30,
    tracks: figure_flags.Tracks = "",
    collapse: figure_flags.Collapse = "auto",
    labels: figure_flags.Labels = True,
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
        heatmap=heatmap,
        top=top,
        tracks=tracks,
        labels=labels,
        shape=shape,
        collapse=collapse,
        lengths=lengths,
        only=only,
        highlight=highlight,
        names=names,
        format=format_,
        **settings,
    )
    return drawn.holding(drawn.value.write())


@on_selection([*TABLE, *PICTURES])
def ordination(
    dataset: Any,
    format_: str,
    method: options.UsualMethod = None,
    colour: options.Colour = "auto",
    **settings: Any,
) -> Any:
    """Place the organisms on two axes that keep their distances (PCoA)."""
    from metaphylo.api import comparison, figures

    if format_ in TABLE:
        return comparison.ordination(dataset, method, **settings)
    return figures.ordination_figure(dataset, method, colour=colour, format=format_, **settings)


COMMANDS = distances, tree, ordination
