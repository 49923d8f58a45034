import pytest

from metaphylo.errors import InputError
from metaphylo.io.files import File
from metaphylo.sources.side_tables.homologs import read_homologs


def hits(text):
    return list(read_homologs(File.of("hits.tsv", text.encode())).hits)


@pytest.mark.parametrize(
    "text",
    [
        "a\tx\t0.5\nb\ty\t2\na\tx\t0.1\n",
        "\ufeffFly against yeast 2024\r\n\r\nfly;yeast;Score\r\na;x;0,5\r\n;;\r\nb;y;2\r\n",
        "score\t7227\t4932\n0.5\ta\tx\n2\tb\ty\n",
        "a  x  0.5\nb  y  2",
        '"",query,subject,bit score\n0,a,x,0.5\n1,b,y,2\n',
        "# BLASTP 2.15\n# Fields: query id, subject id, evalue, bit score\n# 2 hits found\n"
        "a\tx\t1e-20\t0.5\nb\ty\t0.0\t2\nc\tz\t1e-10\t9\n",
    ],
)
def test_scores_as_people_save_them(text):
    assert hits(text) == [("a", "x", 0.5), ("b", "y", 2)]


def test_blast_ranks_by_bit_score_below_the_e_value_limit():
    rows = [("x", "0.0", " 500"), ("x", "1e-30", "80"), ("y", "e-100", "300"), ("z", "2e-9", "60")]
    text = "".join(f"a\t{s}\t50.0\t1\t2\t3\t4\t5\t6\t7\t{e}\t{bits}\n" for s, e, bits in rows)
    assert hits(text) == [("a", "x", 500), ("a", "y", 300)]


@pytest.mark.parametrize("header", ["", "fly,yeast,E-value\n"])
def test_a_third_column_of_e_values_ranks_the_smallest_first(header):
    assert hits(f"{header}a,x,1e-50\na,y,1e-20\na,z,0.01\n") == [
        ("a", "x", -1e-50),
        ("a", "y", -1e-20),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("f\ty\tsim\na\tx\t#DIV/0!\nb\ty\t1\n", "line 2: the score '#DIV/0!' is not"),
        ("f\ty\tsim\na\tx\t\nb\ty\t1\n", "line 2: the score '' is not a number"),
        ("a\tx\t1,250\n", "decimal comma or one for thousands"),
        ("", "found no hits"),
        ("a\tx\nb\ty\n", "found no hits"),
        ("a\tx\t1\nb\ty\tgood\n", "line 2: the score 'good' is not a number"),
        ("a\tx\tNA\nb\ty\t1\n", "line 1: the score 'NA' is not a number"),
        ("a\tx\t1\nb\ty\n", "line 2: the score '' is not a number"),
        ("a\tx\t1\n\ty\t1\n", "line 2: the query is missing"),
        ("a\tx\t1e-20\t55\n", "no header that says which is the score"),
        ("q\ts\tevalue\na\tx\t0.1\n", "no hit has an E-value under"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(InputError, match=message):
        hits(text)


def test_real_tables(shared_data):
    folder = shared_data / "interactions"
    scores = read_homologs(File.read(folder / "yeast-fly" / "fly-bakers.tsv.gz")).hits
    assert [len({hit[side] for hit in scores}) for side in (0, 1)] == [1190, 1508]
    assert len(scores) == 8358
    blast = File.read(folder / "formats" / "blastp-outfmt6.tsv")
    rows = [line.split() for line in blast.text().splitlines()]
    strong = {(row[0], row[1]) for row in rows if float(row[10]) < 1e-10}
    assert {hit[:2] for hit in read_homologs(blast).hits} == strong
