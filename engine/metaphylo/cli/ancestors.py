"""The commands that reconstruct ancestors."""

from typing import Annotated, Any

import typer

from metaphylo.cli import figure_flags, options
from metaphylo.cli.command import on_selection
from metaphylo.cli.formats import TABLE
from metaphylo.cli.options import flag

_NODE = "a node's name, or a,b for the last common ancestor of two organisms"
Tree = Annotated[
    str,
    flag("auto (yours, else the taxonomy), taxonomy, or a method.", "NAME", "--tree", "--method"),
]
Outgroup = Annotated[str, flag("Root the tree on these organisms.", "IDS")]


@on_selection([*TABLE, "nexus", "newick", *figure_flags.PICTURES, "zip"])
def ancestors(
    dataset: Any,
    format_: str,
    table: Annotated[
        str, flag("events, branches, states, repeated or unchanged.", "NAME")
    ] = "events",
    of: Annotated[str, flag("reactions, kos, enzymes or modules.", "KIND")] = "reactions",
    tree: Tree = "auto",
    outgroup: Outgroup = "",
    node: Annotated[str | None, flag(f"Only this node: {_NODE}.", "NAME")] = None,
    character: Annotated[str, flag("Only these reactions, KOs or modules.", "IDS")] = "",
    least: Annotated[
        float | None,
        flag("The probability from which an event counts. Default: 0.5; 0.8 for repeated.", "P"),
    ] = None,
    shape: figure_flags.Shape = "rectangular",
    collapse: figure_flags.Collapse = "auto",
    labels: figure_flags.Labels = True,
    lengths: Annotated[bool, flag("Figures: draw branch lengths.")] = False,
    colour: options.Colour = "auto",
    heatmap: figure_flags.Heatmap = None,
    top: figure_flags.Top = 30,
    tracks: figure_flags.Tracks = "",
    **settings: Any,
) -> Any:
    """Reconstruct what was gained and lost on each branch of a tree."""
    settings |= {"of": of, "tree": tree, "outgroup": outgroup, "node": node, "character": character}
    if format_ in TABLE:
        from metaphylo.api.ancestors import ancestors

        return ancestors(dataset, table, least=least, **settings)
    from metaphylo.api.ancestors_figure import ancestors_figure

    settings |= {"shape": shape, "collapse": collapse, "labels": labels, "colour": colour}
    settings |= {"heatmap": heatmap, "top": top, "tracks": tracks, "lengths": lengths}
    return ancestors_figure(dataset, format=format_, **settings)


@on_selection(["metaphylo"])
def with_ancestor(
    dataset: Any,
    node: Annotated[str, typer.Argument(help=f"The ancestor: {_NODE}.", metavar="NODE")],
    tree: Tree = "auto",
    outgroup: Outgroup = "",
    **settings: Any,
) -> Any:
    """Write a dataset of the selection and one of its ancestors."""
    from metaphylo.api.ancestors import with_ancestor
    from metaphylo.model import dataset_file

    both = with_ancestor(dataset, node, tree=tree, outgroup=outgroup, **settings)
    return both.holding(dataset_file.to_bytes(both.value))


COMMANDS = ancestors, with_ancestor
