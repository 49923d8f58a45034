"""The flags that several commands share, and what they mean."""

from pathlib import Path
from typing import Annotated

import typer

from metaphylo.analyses.selection.presets import PRESETS
from metaphylo.methods.registry import METHODS


def flag(help_: str, metavar: str | None = None, *names: str) -> typer.models.OptionInfo:
    return typer.Option(*names, help=help_, metavar=metavar)


_OWN_OPTIONS = "; ".join(
    f"{name}: {', '.join(option.name for option in method.options)}"
    for name, method in METHODS.items()
    if method.options
)
Data = Annotated[Path | None, flag("A dataset file. Default: the atlas.", "FILE")]
Organisms = Annotated[str | None, flag("Ids or names: a,b,c or @FILE. Default: all.", "IDS")]
Preset = Annotated[str | None, flag(", ".join(PRESETS), "NAME")]
Taxon = Annotated[str | None, flag("Add the organisms of this taxon.", "NAME")]
Count = Annotated[int | None, flag("Only so many, spread over the taxon.", "N")]
Colour = Annotated[str, flag("Figures: a rank, or a column of the metadata.", "NAME")]
Metadata = Annotated[Path | None, flag("A table of your own, with a row an organism.", "FILE")]
Rename = Annotated[Path | None, flag("Two columns: a name in your files, and its id.", "FILE")]
Method = Annotated[str, flag(", ".join(METHODS), "NAME")]
UsualMethod = Annotated[
    str | None, flag(f"{', '.join(METHODS)}. Default: weighted, or rdl for plain networks.", "NAME")
]
Methods = Annotated[list[str] | None, flag("Repeat it or use commas. Default: all.", "NAME")]
Options = Annotated[list[str] | None, flag(f"A method's own. {_OWN_OPTIONS}", "NAME=VALUE")]
Builder = Annotated[str | None, flag("nj, upgma, bme or kitsch. Default: the method's.", "NAME")]
Reference = Annotated[Path | None, flag("A Newick tree in place of the taxonomy.", "FILE")]
Seed = Annotated[int, flag("Equal seeds give equal results.", "N")]
Threads = Annotated[int | None, flag("Default: all cores.", "N")]
Scheduler = Annotated[str | None, flag("Run on the Dask cluster at this address.", "ADDRESS")]
Output = Annotated[Path | None, flag("Default: standard output.", "FILE", "-o", "--output")]


def listed(values: list[str] | None) -> list[str]:
    return [part for value in values or () for part in value.split(",")]
