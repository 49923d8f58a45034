"""The commands that score trees, and say what lies behind them."""

from typing import Annotated, Any

import typer

from metaphylo.cli import options
from metaphylo.cli.command import on_selection
from metaphylo.cli.formats import TABLE
from metaphylo.cli.options import flag

Organism = Annotated[str, typer.Argument(help="An organism of the selection.", metavar="ID")]


@on_selection(TABLE)
def compare(dataset: Any, method: options.Methods = None, **settings: Any) -> Any:
    """Score the methods' trees against the taxonomy, or against your tree."""
    from metaphylo.api import comparison

    return comparison.compare(dataset, options.listed(method), **settings)


@on_selection(TABLE)
def named_taxa(dataset: Any, method: options.Methods = None, **settings: Any) -> Any:
    """List the named taxa that each method's tree keeps whole."""
    from metaphylo.api import comparison

    return comparison.named_taxa(dataset, options.listed(method), **settings)


@on_selection(TABLE)
def signature(
    dataset: Any,
    clade: Annotated[str, typer.Argument(help="a,b,c or @FILE.", metavar="CLADE")],
    of: Annotated[str, flag("reactions or modules.", "NAME")] = "reactions",
) -> Any:
    """List what is enriched or depleted in a clade."""
    from metaphylo.api import comparison

    return comparison.signature(dataset, clade, of)


@on_selection(TABLE)
def explain(
    dataset: Any,
    first: Organism,
    second: Organism,
    method: options.UsualMethod = None,
    of: Annotated[
        str, flag("distance for its parts, or modules for those that only one completes.", "NAME")
    ] = "distance",
    **settings: Any,
) -> Any:
    """List what sets two organisms apart."""
    from metaphylo.api import pairs

    return pairs.explain(dataset, first, second, method, of=of, **settings)


@on_selection(TABLE)
def misfits(
    dataset: Any,
    method: options.UsualMethod = None,
    top: Annotated[int, flag("How many to list.", "N")] = 25,
    **settings: Any,
) -> Any:
    """List the organisms that metabolism puts farthest from their relatives."""
    from metaphylo.api import comparison

    return comparison.misfits(dataset, method, top, **settings)


@on_selection(TABLE)
def pathway_curve(
    dataset: Any,
    method: options.Method = "mmal",
    orders: Annotated[int, flag("Random orders of the pathways.", "N")] = 10,
    **settings: Any,
) -> Any:
    """Score trees that are built on more and more pathways."""
    from metaphylo.api import comparison

    return comparison.pathway_curve(dataset, method, orders, **settings)


COMMANDS = compare, named_taxa, signature, explain, misfits, pathway_curve
