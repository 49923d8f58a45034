"""Whole columns of a table, with each distinct cell kept once."""

from array import array
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from operator import itemgetter
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from metaphylo.io.files import HEAD_BYTES
from metaphylo.io.lines import is_remark
from metaphylo.io.tables import PADDING, TOTALS, Records, Table

Codes = NDArray[np.integer[Any]]
Key = TypeVar("Key", bound=Hashable)


class Numbering(dict[Key, int]):
    """Gives each new key the next number."""

    def __missing__(self, key: Key) -> int:
        self[key] = number = len(self)
        return number


@dataclass(frozen=True, eq=False)
class Column:
    values: list[str]
    """Distinct, in the order of their first rows."""
    codes: Codes
    """Each row's place among the values."""

    @classmethod
    def of(cls, cells: Iterable[str]) -> "Column":
        numbering: Numbering[str] = Numbering()
        codes = np.fromiter(map(numbering.__getitem__, cells), np.int32)
        return cls(list(numbering), codes)

    @classmethod
    def blank(cls, rows: int) -> "Column":
        return cls([""], np.zeros(rows, np.int8))

    def __len__(self) -> int:
        return len(self.codes)

    def __iter__(self) -> Iterator[str]:
        return map(self.values.__getitem__, self.codes.tolist())

    def cell(self, row: int) -> str:
        return self.values[int(self.codes[row])]

    def mapped(self, change: Callable[[str], str]) -> "Column":
        if (values := list(map(change, self.values))) == self.values:
            return self
        return Column.of(values).at(self.codes)

    def at(self, rows: NDArray[Any]) -> "Column":
        return Column(self.values, self.codes[rows])

    def each(self, function: Callable[[str], Any], dtype: type = bool) -> NDArray[Any]:
        """The function's result for each row."""
        return np.array(list(map(function, self.values)), dtype)[self.codes]

    def first_row(self, value: str) -> int:
        return int(np.argmax(self.codes == self.values.index(value)))

    def first_rows(self) -> Codes:
        """Of each value."""
        rows = np.zeros(len(self.values), np.int64)
        rows[self.codes[::-1]] = np.arange(len(self))[::-1]
        return rows


def combinations(*columns: Column) -> int:
    """How many distinct rows these columns have."""
    keys = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        keys = keys * len(column.values) + column.codes
    return len(np.unique(keys))


class Lists:
    """For each value of a column, the numbers of the items that it lists."""

    def __init__(self, lists: Sequence[Sequence[Key]], numbering: Numbering[Key]) -> None:
        self.sizes = np.fromiter(map(len, lists), np.int64)
        self.ends = np.cumsum(self.sizes)
        self.items = np.fromiter(map(numbering.__getitem__, chain.from_iterable(lists)), np.int32)

    def spread(self, codes: Codes) -> tuple[Codes, Codes]:
        """For each item of these cells, its cell's place and its number."""
        sizes = self.sizes[codes]
        places = np.repeat(np.arange(len(codes)), sizes)
        shifts = self.ends[codes] - np.cumsum(sizes)
        return places, self.items[shifts[places] + np.arange(len(places))]


def read_columns(
    table: Table, places: Iterable[int], rows: Records, stray_quotes: bool = False
) -> dict[int, Column]:
    """The stripped cells of the table's ``rows``."""
    places = sorted(set(places))
    is_large = len(table.file.content) > HEAD_BYTES
    columns = (is_large and _of_regular(table, places, stray_quotes)) or _of_rows(places, rows)
    return {place: columns[place].mapped(lambda cell: cell.strip(PADDING)) for place in places}


def _of_rows(places: Sequence[int], rows: Records) -> dict[int, Column]:
    found: dict[int, tuple[Numbering[str], array[int]]]
    found = {place: (Numbering(), array("i")) for place in places}
    while chunk := [cells for _, cells in islice(rows, 256)]:
        for place, (numbering, codes) in found.items():
            codes.extend(map(numbering.__getitem__, map(itemgetter(place), chunk)))
    return {
        p: Column(list(own), np.frombuffer(codes, np.intc)) for p, (own, codes) in found.items()
    }


def _of_regular(table: Table, places: Sequence[int], stray_quotes: bool) -> dict[int, Column]:
    """Several times as fast, but nothing unless each line is a comment or a full row of values."""
    import pyarrow as pa
    from pyarrow import csv

    content = table.file.content
    has_quotes = not (stray_quotes and table.separator == "\t") and b'"' in content
    if table.separator not in "\t,;" or has_quotes:
        return {}
    wanted = {str(place): pa.dictionary(pa.int32(), pa.string()) for place in {0, *places}}
    try:
        read = csv.read_csv(
            pa.BufferReader(content),
            csv.ReadOptions(
                use_threads=False,
                block_size=16 << 20,
                skip_rows=table.skipped,
                column_names=list(map(str, range(len(table.header)))),
            ),
            csv.ParseOptions(
                delimiter=table.separator,
                quote_char=False,
                invalid_row_handler=lambda row: "skip" if row.text[:2] in ("##", "# ") else "error",
            ),
            csv.ConvertOptions(include_columns=list(wanted), column_types=wanted),
        )
    except pa.ArrowInvalid:
        return {}
    coded = {int(name): read[name].combine_chunks() for name in wanted}
    columns = {p: Column(c.dictionary.to_pylist(), c.indices.to_numpy()) for p, c in coded.items()}
    no_values = {*TOTALS, table.header[0]}
    is_odd = any(c in no_values or is_remark([c]) for c in columns[0].values)
    titles = {place: table.header[place] for place in places if table.header[place]}
    is_odd |= any(title in columns[place].values for place, title in titles.items())
    return {} if is_odd or not read.num_rows else columns
