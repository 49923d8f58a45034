import pytest

from metaphylo.errors import InputError
from metaphylo.io.files import File
from metaphylo.model.dataset import Organism
from metaphylo.sources.side_tables.metadata import read_metadata

ORGANISMS = [Organism("eco", "Escherichia coli", ""), Organism("nan", "Nostoc azollae", "")]


def read(text):
    return read_metadata(File.of("table", text.encode()), ORGANISMS)


@pytest.mark.parametrize(
    "text",
    [
        "id\thabitat\tpH\neco\tgut\t6.5\nnan\tfern\t\nother\tsea\t8",
        "\ufeffMy organisms;;\r\n\r\nid;habitat;pH\r\nECO;gut;6,5\r\n;;\r\nnan;fern;NA\r\n",
        'habitat,pH,Name\n"gut", 6.5,Escherichia_coli\nfern,,nostoc azollae\n',
        "Organism,,Values\nid,habitat,pH\neco,gut,6.5\nnan,fern,\n",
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
        ("id,a,a\neco,1,2", "same heading"),
    ],
)
def test_what_is_ambiguous_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read(text)
