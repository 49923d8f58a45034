"""A table for a person at a terminal. Files and pipes get every digit, and whole cells."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from metaphylo.api.writing import one_line

LONGEST_CELL = 48


def aligned_lines(table: Any) -> Iterator[str]:
    """Text to the left, and numbers, with three significant digits, to the right."""
    has_labels = table.index.name or table.index.dtype.kind not in "iu"
    table = table.reset_index(drop=not has_labels, allow_duplicates=True)
    columns = []
    for place, (name, values) in enumerate(table.items(), 1):
        cells = [one_line(str(name)), *map(_text, values.tolist())]
        if place < table.shape[1]:
            cells = [c if len(c) <= LONGEST_CELL else f"{c[: LONGEST_CELL - 1]}…" for c in cells]
        width, pad = max(map(len, cells)), str.rjust if values.dtype.kind in "iuf" else str.ljust
        columns.append([pad(cell, width) for cell in cells])
    return ("  ".join(row).rstrip() + "\n" for row in zip(*columns, strict=True))


def _text(value: object) -> str:
    if not isinstance(value, float):
        return "" if value is None else one_line(str(value))
    if np.isnan(value):
        return ""
    return f"{float(f'{value:.3g}'):g}"
