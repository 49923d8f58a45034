"""Whole columns of a table, with each distinct cell kept once."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from operator import itemgetter
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from metaphylo.io.files import HEAD_BYTES
from metaphylo.io.lines import is_remark
from metaphylo.io.tables import PADDING, TOTALS, Records, Table

if TYPE_CHECKING:
    import pyarrow as pa

Codes = NDArray[np.integer[Any]]
Key = TypeVar("Key", bound=Hashable)


def numbered(keys: Iterable[Key]) -> tuple[list[Key], Codes]:
    """The distinct keys in the order in which they come, and each key's place among them."""
    numbers: dict[Key, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(numbers.__getitem__, keys), np.int32)
    return list(numbers), codes


@dataclass(frozen=True, eq=False)
class Column:
    """Arrow's own conversions to NumPy and from lists import pandas, so they are not used."""

    distinct: "list[str] | pa.Array"
    """In the order of their first rows. Those that Arrow read become strings only on demand."""
    codes: Codes
    """Each row's place among them."""

    @classmethod
    def of(cls, cells: Iterable[str]) -> "Column":
        return cls(*numbered(cells))

    @classmethod
    def of_arrow(cls, coded: "pa.DictionaryArray") -> "Column":
        return cls(coded.dictionary, np.from_dlpack(coded.indices).view(np.int32))

    @classmethod
    def blank(cls, rows: int) -> "Column":
        return cls([""], np.zeros(rows, np.int8))

    @cached_property
    def values(self) -> list[str]:
        return self.distinct if isinstance(self.distinct, list) else self.distinct.to_pylist()

    @property
    def in_arrow(self) -> "pa.Array":
        import pyarrow as pa

        if not isinstance(self.distinct, list):
            return self.distinct
        texts = list(map(str.encode, self.distinct))
        buffers = np.cumsum([0, *map(len, texts)], dtype=np.int64), b"".join(texts)
        return pa.LargeStringArray.from_buffers(len(texts), *map(pa.py_buffer, buffers))

    def __len__(self) -> int:
        return len(self.codes)

    def __iter__(self) -> Iterator[str]:
        return map(self.values.__getitem__, self.codes.tolist())

    def cell(self, row: int) -> str:
        return self.values[int(self.codes[row])]

    def values_at(self, places: Iterable[int]) -> list[str]:
        return [str(self.distinct[place]) for place in places]

    def mapped(self, change: Callable[[str], str]) -> "Column":
        if (values := list(map(change, self.values))) == self.values:
            return self
        return Column.of(values).at(self.codes)

    def stripped(self) -> "Column":
        if not isinstance(self.distinct, list):
            import pyarrow.compute as pc

            if pc.utf8_trim(self.distinct, PADDING).equals(self.distinct):
                return self
        return self.mapped(lambda cell: cell.strip(PADDING))

    def sorted(self) -> "Column":
        if isinstance(self.distinct, list):
            places = sorted(range(len(self.distinct)), key=self.distinct.__getitem__)
            order, distinct = np.array(places, int), list(map(self.distinct.__getitem__, places))
        else:
            import pyarrow.compute as pc

            places = pc.array_sort_indices(self.distinct)
            order, distinct = np.from_dlpack(places), self.distinct.take(places)
        ranks = np.empty(len(order), np.min_scalar_type(-len(order) - 1))
        ranks[order] = np.arange(len(order))
        return Column(distinct, ranks[self.codes])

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


def read_columns(
    table: Table, places: Iterable[int], rows: Records, stray_quotes: bool = False
) -> dict[int, Column]:
    """The stripped cells of the table's ``rows``."""
    places = sorted(set(places))
    is_large = len(table.file.content) > HEAD_BYTES
    columns = (is_large and _of_regular(table, places, stray_quotes)) or _of_rows(places, rows)
    return {place: columns[place].stripped() for place in places}


def _of_rows(places: Sequence[int], rows: Records) -> dict[int, Column]:
    found: dict[int, tuple[dict[str, int], array[int]]]
    found = {place: (defaultdict(count().__next__), array("i")) for place in places}
    while chunk := [cells for _, cells in islice(rows, 256)]:
        for place, (numbering, codes) in found.items():
            codes.extend(map(numbering.__getitem__, map(itemgetter(place), chunk)))
    return {
        p: Column(list(own), np.frombuffer(codes, np.intc)) for p, (own, codes) in found.items()
    }


def _of_regular(table: Table, places: Sequence[int], stray_quotes: bool) -> dict[int, Column]:
    """Several times as fast, but nothing unless each line is a comment or a full row of values."""
    import pyarrow as pa
    import pyarrow.compute as pc
    from pyarrow import csv

    content = table.file.content
    has_quotes = not (stray_quotes and table.separator == "\t") and b'"' in content
    if table.separator not in "\t,;" or has_quotes:
        return {}
    wanted = {str(place): pa.dictionary(pa.int32(), pa.large_string()) for place in {0, *places}}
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
    if not read.num_rows:
        return {}
    coded = {int(name): read[name].combine_chunks() for name in wanted}
    columns = {p: Column.of_arrow(own) for p, own in coded.items()}
    firsts = coded[0].dictionary
    unusual = pc.match_substring_regex(firsts, f"^([^[:alnum:]]|$|{'|'.join(TOTALS)})")
    is_odd = any(c in TOTALS or is_remark([c]) for c in firsts.filter(unusual).to_pylist()) or any(
        pc.starts_with(coded[place].dictionary, title).true_count and title in column.values
        for place, column in columns.items()
        if (title := table.header[place])
    )
    return {} if is_odd else columns
