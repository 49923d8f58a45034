"""Tables as text that a spreadsheet opens without running any of it."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

_BREAKS = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029\ud800-\udfff\ufffe\uffff]+")


def one_line(text: str) -> str:
    """With a space for each run of tabs, line breaks and other characters that XML forbids."""
    return _BREAKS.sub(" ", text).strip()


def spreadsheet_safe(text: str) -> str:
    """One cell's text. A leading apostrophe keeps a would-be formula text."""
    text = one_line(text)
    return f"'{text}" if text.lstrip('"').startswith(("=", "+", "-", "@")) else text


def to_text(frame: "pd.DataFrame", format_: str = "tsv") -> str:
    """TSV or CSV, with the index if it has a name. Missing values are empty."""

    def safe(cell: object) -> object:
        return spreadsheet_safe(cell) if isinstance(cell, str) else cell

    import pandas as pd

    frame = frame.reset_index(drop=not frame.index.name, allow_duplicates=True)
    cells = frame.copy(deep=False)
    for place, dtype in enumerate(frame.dtypes):
        if dtype.kind == "O":
            cells.isetitem(place, pd.Series([*map(safe, frame.iloc[:, place])], dtype=object))
    separator = "," if format_ == "csv" else "\t"
    return cells.rename(columns=safe).to_csv(sep=separator, index=False, lineterminator="\n")
