"""Tables as text that a spreadsheet opens without running any of it."""

import csv
import io
import re
from functools import cache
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

    once = cache(spreadsheet_safe)

    def safe(cell: object) -> object:
        return once(cell) if isinstance(cell, str) else cell

    import pandas as pd

    separator = "," if format_ == "csv" else "\t"
    if frame.index.name and [dtype.kind for dtype in set(frame.dtypes)] == ["f"]:
        # Large tables of shares have few distinct values. Writing each once is many times as fast.
        codes, values = pd.factorize(frame.to_numpy().ravel())
        words = pd.Series([*values.astype(str).tolist(), ""], dtype=object).to_numpy()
        writer = csv.writer(text := io.StringIO(), delimiter=separator, lineterminator="\n")
        writer.writerow(map(safe, [frame.index.name, *frame.columns]))
        for name, row in zip(frame.index, codes.reshape(frame.shape), strict=True):
            writer.writerow([safe(name), *words[row].tolist()])
        return text.getvalue()

    frame = frame.reset_index(drop=not frame.index.name, allow_duplicates=True)
    cells = frame.copy(deep=False)
    for place, dtype in enumerate(frame.dtypes):
        if dtype.kind == "O":
            texts = map(safe, frame.iloc[:, place].tolist())
            cells.isetitem(place, pd.Series([*texts], dtype=object))
    return cells.rename(columns=safe).to_csv(sep=separator, index=False, lineterminator="\n")
