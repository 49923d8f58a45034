"""Jobs' values as files. Commands and downloads write the same bytes."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from metaphylo.errors import InputError, one_of
from metaphylo.io.text import one_line as one_line
from metaphylo.io.text import spreadsheet_safe as spreadsheet_safe
from metaphylo.io.text import to_text as to_text
from metaphylo.model import dataset_file
from metaphylo.model.distances import Distances
from metaphylo.store import is_stream as is_stream
from metaphylo.store import write_atomically
from metaphylo.trees.formats import MATRIX_FORMATS, TREE_FORMATS, from_biopython, write_tree
from metaphylo.trees.formats.matrices import matrix_lines

if TYPE_CHECKING:
    import pandas as pd

Content = str | bytes | Iterator[str]
"""A large file comes line by line: as one text it would take several times its memory."""
DECIMALS = 4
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


class Writer(NamedTuple):
    formats: Sequence[str]
    write: Callable[..., Any]
    """From the value and a format to `Content` or a table. Its options become flags too."""
    is_the_jobs: bool = False
    """Whether the job takes the ``format``, and gives the file itself."""


def format_of(given: str | None, output: Path | None, formats: Sequence[str]) -> str:
    """The one that is asked for, else the one that the file's ending names, else the first."""
    if given is not None:
        return one_of(formats, given, "format")
    name = output.name.lower() if output else ""
    named = next((k for k, endings in _ENDINGS.items() if name.endswith((*endings.split(),))), None)
    if named and named not in formats and named != "phyloxml":  # any XML may end so
        raise InputError(f"{output}: cannot write {named} here, only {', '.join(formats)}")
    return named if named and named in formats else formats[0]


def pieces(content: Content) -> Iterator[bytes]:
    parts = [content] if isinstance(content, str | bytes) else content
    return (part.encode() if isinstance(part, str) else part for part in parts)


def write_file(content: Content, path: Path) -> None:
    """An old file is replaced only once the new one is whole."""
    write_atomically(path, pieces(content))


def _matrix(table: "pd.DataFrame", format_: str) -> Iterator[str]:
    return matrix_lines(Distances(tuple(table.index), table.to_numpy()), format_)


def _shares(table: "pd.DataFrame", format_: str) -> str:
    """Shares or counts. There are few distinct values, so this is many times pandas's speed."""
    text, values = io.StringIO(), table.to_numpy()
    most = int(np.nanmax(values, initial=1))
    scale = 10**DECIMALS if most == 1 else 1
    writer = csv.writer(text, delimiter="," if format_ == "csv" else "\t", lineterminator="\n")
    writer.writerow(map(spreadsheet_safe, [table.index.name, *table.columns]))
    cells = np.array([*(f"{n / scale:g}" for n in range(most * scale + 1)), ""], dtype=object)
    for name, row in zip(table.index, values, strict=True):
        numbers = np.nan_to_num(np.rint(row.astype(float) * scale), nan=-1).astype(int)
        writer.writerow([spreadsheet_safe(name), *cells[numbers].tolist()])
    return text.getvalue()


TABLE = Writer(("tsv", "csv"), lambda table, _: table)
SHARES = Writer(TABLE.formats, _shares)
MATRIX = Writer(MATRIX_FORMATS, _matrix)
TREE = Writer(tuple(TREE_FORMATS), lambda tree, format_: write_tree(from_biopython(tree), format_))
DATASET = Writer(("metaphylo",), lambda dataset, _: dataset_file.to_bytes(dataset))
