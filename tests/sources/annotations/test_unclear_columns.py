"""Tables that no known tool wrote are read by their content, or the user is asked."""

from itertools import zip_longest

import pytest

from metaphylo.api.importing import import_files
from metaphylo.errors import InputError
from metaphylo.sources.reports import Report
from tests.builders import import_report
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
        assert import_files(path, columns=columns).ids == ("a", "b")
    for columns, message in ("genome=Isolate", "column 'Isolate'"), ("bin=1", "Unknown role"):
        with pytest.raises(InputError, match=message):
            import_files(path, columns=columns)


def test_a_header_of_many_long_names_is_read_whole():
    names = [f"TARA_OCEANS_SAMEA{n:07}_METAG_a_long_name_bin.{n}" for n in range(6000)]
    rows = [(ko, *(int(n % 3 >= row) for n in range(6000))) for row, ko in enumerate(KOS[:3])]
    assert sizes(table("KO " + " ".join(names), rows)) == {
        s: n % 3 + 1 for n, s in enumerate(names)
    }


@pytest.mark.parametrize("names", ["magA magB", "magA magB magC"])
@pytest.mark.parametrize("numbered", [False, True])
def test_lists_side_by_side_are_genomes(names, numbered):
    lists = [KOS[:20], KOS[5:], KOS[3:13]][: len(names.split())]
    rows = [[n + 1] * numbered + [*row] for n, row in enumerate(zip_longest(*lists, fillvalue=""))]
    text = "\t" * numbered + table(names, rows)
    assert sizes(text) == dict(zip(names.split(), map(len, lists), strict=True))


def test_two_columns_of_ids_beside_genes_are_one_genome():
    rows = [(f"g{n}", ko, KOS[n + 10]) for n, ko in enumerate(KOS[:20])]
    assert sizes(table("gene first second", rows)) == {"bin.34": 30}


def test_a_table_with_several_measures_has_a_row_a_gene():
    hits = [(f"p{n}", ko, 0.9 - 0.8 * (n > 6), 0.5, "*" * (n <= 6)) for n, ko in enumerate(KOS)]
    assert sizes(table("name predict_label probability threshold annotate", hits)) == {"bin.34": 7}
    genes = [(2500 + 7 * n, 1, 200 + n, 1e-50, 90 + n, f"KO:{ko}") for n, ko in enumerate(KOS)]
    assert sizes(table("gene_oid start stop evalue bit_score ko_id", genes)) == {"bin.34": 30}


def test_a_column_with_gaps_is_asked_about_only_if_its_names_share_ids():
    def text(ko_of):
        rows = [(f"g{n}", f"K{ko_of(n):05}", ["", "S8", "M23"][n % 3]) for n in range(300)]
        return table("gene KO MEROPS", rows)

    assert sizes(text(lambda n: n + 1)) == {"bin.34": 300}
    with pytest.raises(InputError, match="'MEROPS' repeats"):
        sizes(text(lambda n: n // 3 + 1))


def test_rast_has_its_ec_numbers_in_the_function():
    functions = "Fumarase (EC 4.2.1.2)", "A (EC 1.1.1.1) / B (EC 2.7.1.2)", "hypothetical protein"
    rows = [("c1", f"fig|6.peg.{n}", "c1_1_9", text, "") for n, text in enumerate(functions)]
    [found] = profiles(table("contig_id feature_id location function figfam", rows)).values()
    assert (found.tool, sorted(found.ids)) == ("RAST", ["1.1.1.1", "2.7.1.2", "4.2.1.2"])


LISTS = {"a": KOS[:20], "b": KOS[5:], "c": KOS[3:18]}
MATRIX = [(ko, *(int(ko in own) for own in LISTS.values())) for ko in KOS]
LAYOUTS = {
    "a row each": "".join(f"{name},{','.join(own * 4)}\n" for name, own in LISTS.items()),
    "titles": "".join(
        f"# {name}\n" + table("", rows)
        for name, own in LISTS.items()
        for rows in [[(f"g{n}", ko) for n, ko in enumerate(own)]]
    ),
    "as head joins files": "".join(
        f"==> kos/{name}.txt <==\n" + "\n".join(own) + "\n\n" for name, own in LISTS.items()
    ),
    "genomes listed in a cell": table(
        "KO genomes", [(ko, ", ".join(n for n, own in LISTS.items() if ko in own)) for ko in KOS]
    ),
    "a second header": table("KO a b c", [("phylum", "X", "Y", "Z"), *MATRIX]),
    "a column of sums": table("KO a b c n_genomes", [(*row, sum(row[1:])) for row in MATRIX]),
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_layouts_of_three_genomes(text):
    assert sizes(text) == {name: len(own) for name, own in LISTS.items()}


def test_titles_over_a_genomes_pathways_make_no_genomes():
    text = "# glycolysis\n{}\n# citrate cycle\n{}\n".format(*map("\n".join, (KOS[:16], KOS[14:])))
    assert sizes(text) == {"bin.34": 30}


def test_counts_before_the_ids_are_no_genomes():
    [found] = profiles("".join(f"{1 + n % 2:7} {ko}\n" for n, ko in enumerate(KOS))).values()
    assert (len(found.ids), found.copies) == (30, dict.fromkeys(KOS[1::2], 2))


def test_a_sum_under_any_heading_is_asked_about():
    text = table("KO a b c Summe", [(*row, sum(row[1:])) for row in MATRIX])
    with pytest.raises(InputError, match="'Summe' may be the sum"):
        sizes(text)
    assert sizes(text, "ignore=Summe").keys() == LISTS.keys()


def test_joined_genomes_that_no_split_parts_are_noticed(tmp_path):
    rows = [(f"g{copy}{n}", f"K{n:05}") for copy in range(2) for n in range(1866, 1894)]
    (tmp_path / "joined.txt").write_text(table("", rows))
    assert "may hold several genomes" in " ".join(import_report(tmp_path / "joined.txt").warnings)


def test_names_of_two_parts_stay_whole():
    names = [f"site{site}|bin{number}" for site in range(3) for number in range(3)]
    assert list(sizes(table("genome KO", [(name, ko) for name in names for ko in KOS]))) == names


def test_titles_over_a_genomes_contigs_make_no_genomes():
    markers = [f"K{n:05}" for n in range(1866, 1890)]
    text = "".join(f"# contig{n}\n" + "\n".join([*KOS, *markers[n::3], ""]) for n in range(3))
    assert sizes(text) == {"bin.34": 54}
