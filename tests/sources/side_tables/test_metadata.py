from dataclasses import replace

import pytest

from metaphylo.api.datasets import with_metadata
from metaphylo.api.reporting import reported
from metaphylo.errors import InputError
from metaphylo.io.files import File
from metaphylo.model.dataset import Organism
from tests.builders import random_dataset

ORGANISMS = Organism("eco", "Escherichia coli", "test"), Organism("nan", "Nostoc azollae", "test")
DATASET = replace(random_dataset(0, organisms=2), organisms=ORGANISMS)


def read(text):
    return with_metadata(DATASET, File.of("table", text.encode())).metadata


@pytest.mark.parametrize(
    "text",
    [
        "id\thabitat\tpH\neco\tgut\t6.5\nnan\tfern\t\nother\tsea\t8",
        "\ufeffMy organisms;;\r\n\r\nid;habitat;pH\r\nECO;gut;6,5\r\n;;\r\nnan;fern;NA\r\n",
        'habitat,pH,Name\n"gut", 6.5,Escherichia_coli\nfern,,nostoc azollae\n',
        "Organism,,Values\nid,habitat,pH\neco,gut,6.5\nnan,fern,\n",
        "# id\thabitat\tpH\neco\tgut\t6.5\nnan\tfern\tNA\n",
        '"habitat" "pH"\n"other" "sea" 8\n"eco" "gut" 6.5\n"nan" "fern" NA\n',
        ",habitat,pH\neco,gut,6.5\nnan,fern,\n",
    ],
)
def test_tables_as_people_save_them(text):
    assert read(text) == {"habitat": {"eco": "gut", "nan": "fern"}, "pH": {"eco": "6.5"}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,habitat\nbsu,soil", "needs a column of organism ids"),
        ("eco,gut\nnan,fern", "line 1: needs a header"),
        ("id,habitat\neco,gut\neco,soil", "line 3: 'eco' has two values"),
        ("id,habitat\neco,gut,warm\nnan,fern", "line 2: 3 cells in a table of 2"),
        ("id,a,a\neco,1,2", "headed .a., and differ in line 2"),
    ],
)
def test_what_is_ambiguous_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_signs_and_none_are_values():
    assert read("id,motile,host\neco,+,none\nnan,-,-\n") == {
        "motile": {"eco": "+", "nan": "-"},
        "host": {"eco": "none"},
    }


def test_unknown_rows_and_organisms_without_a_row_are_named():
    _, said = reported(
        with_metadata, DATASET, File.of("t", b"id,pH\neco,6\nNostoc azolae,7\nx,8\n")
    )
    assert said.warnings == (
        "t: 1 of 3 rows match an organism. Left out: 'Nostoc azolae' (did you mean nan (Nostoc "
        "azollae)?), 'x'",
        "t: has no row for 1 of the 2 organisms: nan",
    )


def test_the_same_column_twice_counts_once():
    assert read("id,pH,pH\neco,6,6\nnan,7,7\n") == {"pH": {"eco": "6", "nan": "7"}}


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("genome,motile", "{id},{value}"),
        ('"","genome","motile"', '"{row}",{id},{value}'),
        ('"genome" "motile"', '"{row}" {id} {value}'),
        ("Unnamed: 0,Isolat,motile", "{row},{id},{value}"),
        ("site,genome,motile", "north,{id},{value}"),
        ("rank,genome,motile", "{row},{id},{value}"),
    ],
)
def test_ids_that_are_numbers_are_not_mistaken_for_row_numbers(header, row):
    values = {"3": "0", "4": "1", "1": "0", "5": "1", "2": "1"}
    organisms = tuple(Organism(id_, id_, "test") for id_ in sorted(values))
    dataset = replace(random_dataset(0, organisms=5), organisms=organisms)
    rows = [row.format(row=n, id=i, value=values[i]) for n, i in enumerate(values, 1)]
    table = File.of("table", "\n".join([header, *rows]).encode())
    assert with_metadata(dataset, table).metadata["motile"] == values


def test_a_row_without_values_still_matches():
    found, said = reported(with_metadata, DATASET, File.of("t", b"id,pH\neco,\nnan,7\n"))
    assert (found.metadata, said.warnings) == ({"pH": {"nan": "7"}}, ())
