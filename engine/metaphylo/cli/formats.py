"""Which format a command writes, and its result in that format."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from metaphylo.errors import InputError, one_of

Formats = Sequence[str]
TABLE = ("tsv", "csv")
TREE = ("newick", "nexus", "phyloxml")
_ENDINGS = {
    "tsv": ".tsv",
    "csv": ".csv",
    "phylip": ".phy .phylip",
    "newick": ".nwk .newick",
    "nexus": ".nex .nexus .nxs",
    "phyloxml": ".xml .phyloxml",
    "itol": "itol.txt .itol",
    "svg": ".svg",
    "html": ".html .htm",
    "graphml": ".graphml",
    "pdf": ".pdf",
    "png": ".png",
    "jpeg": ".jpg .jpeg",
    "tiff": ".tif .tiff",
    "eps": ".eps",
    "gif": ".gif",
    "json": ".json",
    "xlsx": ".xlsx .xls",
    "zip": ".zip",
    "metaphylo": ".metaphylo",
}


def format_of(given: str | None, output: Path | None, formats: Formats) -> str:
    """The one that is asked for, else the one that the file's ending names, else the first."""
    if given is not None:
        return one_of(formats, given, "format")
    name = output.name.lower() if output else ""
    named = next((k for k, endings in _ENDINGS.items() if name.endswith((*endings.split(),))), None)
    if named and named not in formats and named != "phyloxml":  # any XML may end so
        raise InputError(f"{output}: this command cannot write {named}, only {', '.join(formats)}")
    return named if named and named in formats else formats[0]


def written(value: Any, format_: str) -> str | bytes | Iterator[str]:
    """A matrix comes line by line: as text it would take several times its memory."""
    from metaphylo.io.text import to_text
    from metaphylo.model.distances import Distances
    from metaphylo.trees.formats.matrices import matrix_lines

    if isinstance(value, str | bytes):
        return value
    return matrix_lines(value, format_) if isinstance(value, Distances) else to_text(value, format_)
