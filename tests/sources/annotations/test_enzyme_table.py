import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from metaphylo.errors import InputError
from metaphylo.sources.annotations import genomes
from tests.sources.samples import ENZYMES, imported, reactions_of


@pytest.mark.parametrize(
    "table",
    [
        ENZYMES,
        gzip.compress(ENZYMES.encode(), mtime=0),  # the clock would change the test's id
        "\ufeff" + ENZYMES.replace("\n", "\r\n"),
        ENZYMES.replace("\n", "\r"),
        ENZYMES + ENZYMES,
        "Enzymes by organism\n\n" + ENZYMES + "\t\n# end, at last\n",
        "genome,EC number\nb,EC:2.2.2.2\na,ec:1.1.1.1\na,EC 2.2.2.2\na,NA\n",
        'Organism;ECs\n"a";"1.1.1.1; 2.2.2.2"\n b ; 2.2.2.2 ;;\n',
        "organism,ec\na,1.1.1.1,2.2.2.2\nb,2.2.2.2\n",
        "organism   ec\na   1.1.1.1 2.2.2.2\nb   2.2.2.2",
        '#EC\tnote\tOrganism\n1.1.1.1|2.2.2.2\t"so" called\ta\n2.2.2.2\t"two\nlines"\tb\n',
        "id,organism,ec,count\n1,a,1.1.1.1,2\n2,a,2.2.2.2,1\n3,b,1.1.1.1,0E+00\n4,b,2.2.2.2,10\n",
        "genome,organism,ec\na,E. coli,1.1.1.1 2.2.2.2\nb,E. coli,2.2.2.2\n",
        "| organism | ec |\n|---|---|\n| a | 1.1.1.1, 2.2.2.2 |\n| b | 2.2.2.2 |\n",
    ],
)
def test_a_table_reads_alike_however_it_is_saved(table):
    assert reactions_of(imported(table).dataset) == {"a": {"R90001", "R90002"}, "b": {"R90002"}}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("", ": the file is empty"),
        ("organism\tec\n\n", ", line 1: no rows below the header"),
        ("Dear all\n", ", line 1: not recognised; .* headed 'organism' and 'ec'"),
        ("bin\tec\tBin\na\t1.1.1.1\tb\n", ", line 1: two columns are headed 'bin'"),
        (ENZYMES + "\nc\t1.1.", ", line 5: '1.1.' is not an EC number"),
        (ENZYMES + "\t1.1.1.1\n", ", line 4: the genome is missing"),
        (ENZYMES + "b\t1.1.1.1\nA.\t1.1.1.1\n", ", line 5: is 'A.' the 'a' of line 2"),
        (ENZYMES + "c 1.1.1.1\n", ", line 4: the row does not use the header's separator"),
        (ENZYMES + 'c\t"1.1.1.1\nd\t2.2.2.2\n', ", line 4: a quote is never closed"),
        (ENZYMES + "c\a\t1.1.1.1\n", ", line 4: the genome .* has control characters"),
        (ENZYMES + f'c\t"{"1.1.1.1 " * 20_000}"', ", line 4: a cell in quotes is longer than"),
        (ENZYMES.encode() + b"\xe9\t1.1.1.1\n", ", line 4: not UTF-8"),
        (ENZYMES.encode("utf-16"), ", line 1: not UTF-8"),
        ("ec,organism\n1.1.1.1,2.2.2.2,a\n", ", line 2: 3 cells in a table of 2"),
        (b"PK\x03\x04", ": a zip archive or a workbook"),
        ("organism\tec\na\t7.7.7.7\n", ": a: left out: none of its .*no organism is left"),
    ],
    ids=lambda value: value[-20:] if isinstance(value, str) else "bytes",
)
def test_a_bad_table_is_refused_with_its_line(table, message):
    with pytest.raises(InputError, match=rf"^table\.tsv{message}"):
        imported(table)


def test_ids_stay_text():
    ids = ["001", "1", "1e3", "NA", "na", "nan", "null", "true"]
    table = "organism,ec\n" + "".join(f"{id_},1.1.1.1\n" for id_ in ids)
    assert list(imported(table).dataset.ids) == ids


def test_an_organism_where_nothing_maps_is_left_out_and_reported():
    result = imported("organism,ec\na,1.1.1.1 7.7.7.7 1.1.1.n2\nb,3.3.3.-\nc,\n")
    assert result.dataset.ids == ("a",)
    a, b, c = (report for report in result.reports if report.organism)
    assert (a.read, a.mapped, a.unmapped, a.problem) == (3, 1, ("1.1.1.n2", "7.7.7.7"), "")
    assert str(a) == "table.tsv: a: 1 of 3 EC numbers name a reaction"
    assert "none of its EC numbers (3.3.3.-)" in b.problem
    assert str(c) == "table.tsv: c: left out: it has no EC numbers"


def test_too_many_organisms_are_refused(monkeypatch):
    monkeypatch.setattr(genomes, "MAX_ORGANISMS", 1)
    with pytest.raises(InputError, match="line 3: more than 1 genomes"):
        imported()


@given(st.integers(0, len(ENZYMES)), st.text('\t\n\r",;| #.1a\0é', max_size=8))
def test_damage_gives_organisms_with_reactions_or_one_line(place, inserted):
    try:
        dataset = imported(ENZYMES[:place] + inserted + ENZYMES[place:]).dataset
    except InputError as error:
        assert str(error).startswith("table.tsv") and str(error).isprintable()
    else:
        assert all(reactions_of(dataset).values())
