"""Cells that are split all at once must give what each gives alone."""

from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from metaphylo.io import lists
from metaphylo.io.columns import Column
from metaphylo.sources.annotations import ids
from metaphylo.sources.profiles import IdKind

WORDS = ["K00001", "ko:K00002", "k00003", "1.1.1.1", "GH13", "K123", "-", "", "é", "x y"]
PARTS = st.lists(st.sampled_from([*WORDS, *",,,, ;|"]), max_size=7)
CELLS = st.lists(PARTS.map("".join), max_size=6, unique=True)


@settings(max_examples=50)
@given(CELLS, st.sampled_from(["", "K0"]), st.sampled_from([1, 1 << 20]))
def test_words(cells, containing, at_once):
    with patch.object(lists, "_BYTES_AT_ONCE", at_once):
        words = lists.words_in(Column.of(cells), ",", containing, until=":")
    kept = ([word for word in cell.split(",") if containing in word] for cell in cells)
    expected = [tuple(word.partition(":")[0] for word in own) for own in kept]
    assert list(words) == expected
    assert list(words.read(tuple)) == [tuple("".join(own)) for own in expected]


@given(CELLS)
def test_the_ids_of_a_column_are_those_of_its_cells(cells):
    listed, refused = ids.in_column(IdKind.ORTHOLOG, Column.of(cells))
    alone = {cell: ids.in_cell(IdKind.ORTHOLOG, cell) for cell in cells}
    assert list(listed) == [own or () for own in alone.values()]
    assert refused == [cell for cell, own in alone.items() if own is None]
