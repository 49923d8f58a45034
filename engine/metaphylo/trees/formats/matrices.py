"""Distance matrices as TSV and in PHYLIP's format."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count

from metaphylo.errors import one_of
from metaphylo.io.text import spreadsheet_safe
from metaphylo.model.distances import Distances

MATRIX_FORMATS = ("tsv", "csv", "phylip")

_NAME_WIDTH = 10


def write_matrix(distances: Distances, format: str) -> str:
    return "".join(matrix_lines(distances, format))


def matrix_lines(distances: Distances, format: str) -> Iterator[str]:
    """The square matrix, to ten significant digits in TSV and ten decimals for PHYLIP."""
    size = len(distances.ids)
    if separator := {"tsv": "\t", "csv": ","}.get(one_of(MATRIX_FORMATS, format, "matrix format")):
        names = [_cell(id_, separator) for id_ in distances.ids]
        header, numbers = separator.join(["organism", *names]), f"{separator}%.10g" * size
    else:
        names = [name.ljust(_NAME_WIDTH) for name in phylip_names(distances.ids)]
        header, numbers = f"{size:5}", " %.10f" * size
    yield f"{header}\n"
    for name, row in zip(names, distances.matrix, strict=True):
        yield f"{name}{numbers % tuple(row.tolist())}\n"


def phylip_names(ids: Sequence[str]) -> list[str]:
    """Distinct names of ten ASCII characters at most, without those that PHYLIP forbids.

    Ids that would become the same end in ``~`` and a number, counted in the order given.
    """
    names = [re.sub(r"[^A-Za-z0-9._|+-]", "_", id_)[:_NAME_WIDTH] for id_ in ids]
    uses = Counter(names)
    suffixes = (f"~{number}" for number in count(1))
    for row, name in enumerate(names):
        if uses[name] > 1 and name != ids[row]:
            suffix = next(suffixes)
            names[row] = name[: _NAME_WIDTH - len(suffix)] + suffix
    return names


def _cell(id_: str, separator: str) -> str:
    text = spreadsheet_safe(id_)
    return '"' + text.replace('"', '""') + '"' if '"' in text or separator in text else text
