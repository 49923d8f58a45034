"""What one reader of tables accepts, all do."""

import bz2
import csv
import io
import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st

from metaphylo.importing.importer import import_inputs
from metaphylo.io.cells import decimal_mark, plain_number
from metaphylo.io.tables import Table
from metaphylo.sources.side_tables.homologs import read_homologs
from tests.importing.test_output_folders import workbook
from tests.sources.samples import file, imported, reactions_of


def row_names(text):
    header, *rows = text.splitlines()
    return "\n".join([header, *(f'"{n}"|{row}' for n, row in enumerate(rows, 1)), ""])


def tabbed(text):
    return text.replace("|", "\t").encode()


WAYS = {
    "R": lambda text: tabbed(row_names(text)),
    "after #": lambda text: tabbed(f"# Made on Monday\n# {text}"),
    "European": lambda text: text.replace("|", ";").replace(".5", ",5").encode(),
    "bzip2": lambda text: bz2.compress(tabbed(text)),
    "xz": lambda text: lzma.compress(tabbed(text)),
    "xlsx": lambda text: workbook(sheet=text),
}
READERS = {
    "pairs": (
        "bin|ko|count\na|K00016|1.5\nb|K00873|1\nb|K00016|0\n",
        lambda c: reactions_of(import_inputs([file(c)]).dataset),
    ),
    "counts": (
        "ko|a|b\nK00016|1.5|0\nK00873|0|1\n",
        lambda c: reactions_of(import_inputs([file(c)]).dataset),
    ),
    "taxonomy": ("bin|genus\na|Gg\nb|Hh\n", lambda c: imported(taxonomy=c).dataset.organisms),
    "completeness": (
        "bin|completeness\na|90.5\nb|7\n",
        lambda c: imported(completeness=c).dataset.organisms,
    ),
    "metadata": ("bin|pH\na|6.5\nb|7\n", lambda c: imported(metadata=c).dataset.metadata),
    "homologs": ("fly|yeast|sim\nf1|y1|0.5\nf2|y2|2\n", lambda c: read_homologs(file(c)).hits),
    "edges": (
        "from|to|score\nx|y|0.5\ny|z|2\n",
        lambda c: import_inputs([file(c)]).dataset.catalogue.steps,
    ),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("reader", READERS)
def test_every_reader_takes_every_way_of_saving(reader, way):
    text, read = READERS[reader]
    assert read(WAYS[way](text)) == read(tabbed(text))


@pytest.mark.parametrize(
    ("cells", "separator", "plain"),
    [
        (["1.250,5", "1.250"], ";", ["1250.5", "1250"]),
        (["1,250", "0,5"], "\t", ["1.250", "0.5"]),
        (["1,250", "4,641,652"], "\t", ["1250", "4641652"]),
        (["1.250", "1 000.5"], ";", ["1.250", "1000.5"]),
        (["1,250"], "\t", None),
    ],
)
def test_a_column_tells_its_decimal_mark(cells, separator, plain):
    mark = decimal_mark(cells, separator)
    assert ([plain_number(cell, mark) for cell in cells] if mark else None) == plain


@given(
    st.lists(st.lists(st.text('ab ,;"\t', max_size=4), min_size=3, max_size=3), min_size=1),
    st.sampled_from("\t,;"),
)
def test_rows_are_those_that_the_csv_module_wrote(rows, separator):
    rows = [[f"x{cell}x" for cell in row] for row in rows]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["one", "two", "three"], *rows])
    table = next(t for t in Table.readings(file(text.getvalue())) if t.separator == separator)
    assert [cells for _, cells in table.under(table.sample[0]).rows()] == rows
