"""Tables that no known tool wrote are read by their content, or the user is asked."""

import pytest

from metaphylo.api.importing import import_files
from metaphylo.errors import InputError
from metaphylo.sources.reports import Report
from tests.sources.annotations.test_readers import parsed, profiles

KOS = [f"K{n:05}" for n in range(1, 31)]


def table(header, rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in [header.split(), *rows] if row)


def sizes(text, columns=""):
    return {name: len(each.ids) for name, each in profiles(text, columns=columns).items()}


BY_SITE = [
    (name, f"g{name}{n}", ko) for name in "ab" for n, ko in enumerate(KOS[: 9 + ord(name) % 2])
]
HITS = [(f"g{n}", ko, 100, 90 + n) for n, ko in enumerate(KOS)]
UNCLEAR = {
    "species after the ids": (
        table("", [(gene, ko, f"Vibrio {name}") for name, gene, ko in BY_SITE]),
        "column 3 repeats",
        "genome=3",
        {"Vibrio a": 10, "Vibrio b": 9},
    ),
    "pass and fail": (
        table("bin KO status", [("a", ko, ["pass", "fail"][ko > "K00004"]) for ko in KOS]),
        "'status' has",
        "count=status",
        {"a": 4},
    ),
    "unknown heading": (
        table("Isolat gene KO", BY_SITE),
        "'Isolat' repeats",
        "genome=Isolat",
        {"a": 10, "b": 9},
    ),
    "no header": (table("", BY_SITE), "column 1 repeats", "genome=1", {"a": 10, "b": 9}),
    "contigs": (table("node gene KO", BY_SITE), "'node' repeats", "ignore=node", {"bin.34": 10}),
    "added to a tool's": (
        table("query seed_ortholog KEGG_ko Probe", [(g, "1.a", ko, n) for n, g, ko in BY_SITE]),
        "'Probe' repeats",
        "genome=probe",
        {"a": 10, "b": 9},
    ),
    "bins of several samples": (
        table("sample bin KO", [(name, "bin1", ko) for name, _, ko in BY_SITE]),
        "'sample' may part",
        "genome=sample,genome=bin",
        {"a.bin1": 10, "b.bin1": 9},
    ),
    "zeros": (
        table("genome KO Anzahl", [("a", ko, n % 3) for n, ko in enumerate(KOS)]),
        "'Anzahl' has zeros",
        "count=Anzahl",
        {"a": 20},
    ),
    "blanks": (
        table("gene KO ok", [(f"g{n}", ko, "x" * (n % 2)) for n, ko in enumerate(KOS)]),
        "'ok' has zeros, blanks",
        "count=ok",
        {"bin.34": 15},
    ),
    "a checklist with genes": (
        table("KO genes", [(ko, f"g{n}" * (n < 4)) for n, ko in enumerate(KOS)]),
        "'genes' has blanks",
        "count=genes",
        {"bin.34": 4},
    ),
    "thresholds": (
        table("gene KO cutoff score", HITS),
        "'cutoff' has thresholds",
        "threshold=cutoff,score=score",
        {"bin.34": 20},
    ),
    "row numbers as a genome": (
        table("KO nr a b", [(ko, n + 1, n % 2, 1) for n, ko in enumerate(KOS)]),
        "'nr' only numbers",
        "ignore=nr",
        {"a": 15, "b": 30},
    ),
    "scores as a genome": (
        table("KO fit a", [(ko, 1.5 + n, n % 2) for n, ko in enumerate(KOS)]),
        "'fit' may hold scores",
        "ignore=fit",
        {"a": 15},
    ),
    "a genome that numbers the rows": (
        table("sample KO", list(enumerate(KOS))),
        "'sample' .* only numbers",
        "ignore=sample",
        {"bin.34": 30},
    ),
    "a long table that looks wide": (
        table(
            "KO Isolat Anzahl",
            [(ko, name, int(name == "a" or ko < "K00005")) for name in "ab" for ko in KOS],
        ),
        "'Anzahl' may not be a genome",
        "genome=Isolat,count=Anzahl",
        {"a": 30, "b": 4},
    ),
}


@pytest.mark.parametrize(("text", "question", "answer", "expected"), UNCLEAR.values(), ids=UNCLEAR)
def test_a_doubtful_column_is_named_and_the_user_settles_it(text, question, answer, expected):
    with pytest.raises(InputError, match=f"--columns.*{question}"):
        profiles(text)
    assert sizes(text, answer) == expected


@pytest.mark.parametrize(
    "text",
    [
        table("contig gene KO", BY_SITE[:10] + [("b", "x", ko) for ko in KOS[:10]]),
        table(
            "gene KO Kategorie",
            [(f"g{n}{ko}", ko, "ab"[ko < "K00005"]) for n in (1, 2) for ko in KOS[:10]],
        ),
        table("Locus Treffer evalue", [(f"g{n}", ko, n % 2) for n, ko in enumerate(KOS[:10])]),
        table("gene KO cutoff score", HITS[20:]),
        table("gene KO", [(n + 1, f"g{n}", ko) for n, ko in enumerate(KOS[:10])]),
    ],
    ids=["contigs", "a class of the KO", "unknown headings", "all pass", "R's row names"],
)
def test_harmless_columns_raise_no_question(text):
    assert sizes(text) == {"bin.34": 10}


def test_the_report_names_each_column():
    (report,) = parsed(table("bin gene KO evalue note", [("a", "g", "K00001", 0, "x")])).reports
    assert isinstance(report, Report) and report.remark == (
        "read KOs from column 'KO', genomes from column 'bin', genes from column 'gene'; "
        "columns not used: 'evalue', 'note'"
    )


def test_columns_may_be_given_for_one_file_and_must_exist(tmp_path):
    (path := tmp_path / "a.tsv").write_text(table("Isolat gene KO", BY_SITE))
    for columns in "a.tsv:genome=Isolat", {"genome": 1}:
        assert import_files(path, columns=columns).value.dataset.ids == ("a", "b")
    for columns, message in ("genome=Isolate", "column 'Isolate'"), ("bin=1", "Unknown role"):
        with pytest.raises(InputError, match=message):
            import_files(path, columns=columns)


def test_a_header_of_many_long_names_is_read_whole():
    names = [f"TARA_OCEANS_SAMEA{n:07}_METAG_a_long_name_bin.{n}" for n in range(6000)]
    rows = [(ko, *(int(n % 3 >= row) for n in range(6000))) for row, ko in enumerate(KOS[:3])]
    assert sizes(table("KO " + " ".join(names), rows)) == {
        s: n % 3 + 1 for n, s in enumerate(names)
    }
