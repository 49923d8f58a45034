"""Cells that say whether a genome has an id, and how often."""

import re
import unicodedata

from metaphylo.io.cells import is_blank, number
from metaphylo.model.copies import MOST_COPIES

_NO = re.compile(r"false|f|no|n|absent|fail(ed)?|missing", re.IGNORECASE)
_YES = re.compile(r"true|t|yes|y|present|pass(ed)?|x|\+|'?\*", re.IGNORECASE)


def copies(cell: str) -> int | None:
    """0 if absent, and None for a cell that is no count. An abundance gives `MOST_COPIES`."""
    text = unicodedata.normalize("NFKC", cell).strip(' "')
    if is_blank(text) or _NO.fullmatch(text):
        return 0
    if _YES.fullmatch(text):
        return 1
    if (value := number(text.rstrip("% "))) is None or value < 0:
        return None
    return min(int(value), MOST_COPIES) if value.is_integer() else MOST_COPIES


class Copies(dict[str, int]):
    """`copies` for the few values that a table repeats. Raises `KeyError` for any other cell."""

    def __missing__(self, cell: str) -> int:
        if (count := copies(cell)) is None:
            raise KeyError(cell)
        if len(self) < 100_000:
            self[cell] = count
        return count
