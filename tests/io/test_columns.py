"""The fast way to read columns must agree with the rows, or stand back."""

from hypothesis import given
from hypothesis import strategies as st

from metaphylo.errors import InputError
from metaphylo.io import columns
from metaphylo.io.files import File
from metaphylo.io.tables import Table

ODD = ["", "\t\t", "# note", "## a\tb\tc", "Total\t1\t2", "a\tb\tc", "x\ty", 'x\t"y"\tz', "#7\t1\t"]


def read(reader, table):
    return {place: list(column) for place, column in reader(table).items() if place}


def fast(table):
    return columns._of_regular(table, [1, 2], False)


def table_of(lines, end):
    table = Table.of(File.of("t", end.join(["title", "", "a\tb\tc", *lines]).encode()))
    return table.under(table.sample[1], row_names=False)


@given(
    st.lists(st.sampled_from([*ODD, *["g1\tK1\t", "é\t K2\t2"] * 10]), max_size=6),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_both_ways_give_the_same_cells(lines, end):
    table = table_of(["g0\tK0\t0", *lines], end)
    try:
        slow = read(lambda own: columns._of_rows([1, 2], own.rows()), table)
    except InputError:
        slow = {}
    assert read(fast, table) in (slow, {})


def test_a_regular_table_takes_the_fast_way():
    table = table_of(["g0\tK0\t0", "g1\tK0\t", "## 2 queries"], "\r\n")
    assert read(fast, table) == {1: ["K0", "K0"], 2: ["0", ""]}
