"""Small made-up files in layouts that are easily misread. They lie in cases/."""

import re
from pathlib import Path

import pytest

from metaphylo.analyses.phylogeny.reference import reference_of, reference_title
from metaphylo.api import datasets
from metaphylo.api.importing import import_files
from metaphylo.api.reporting import reported
from metaphylo.figures.colouring import by_column
from metaphylo.figures.names import short_names
from metaphylo.model import dataset_file

CASES = Path(__file__).parent / "cases"
KOS = ["K00844", "K01810", "K00850", "K01624", "K01803", "K00134", "K00927", "K01689", "K00873"]
A_B_C = {"magA": set(KOS[:3]), "magB": set(KOS[2:6]), "magC": set(KOS[4:])}


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    """Imports with the command, and gives the dataset and what was said."""
    monkeypatch.chdir(CASES)

    def run(*arguments):
        said = cli("import", *arguments, "-o", tmp_path / "out").err
        return dataset_file.load(tmp_path / "out"), said

    return run


def kos_of(dataset):
    return {
        id_: {ko for ko, has in zip(dataset.families["kos"].ids, row, strict=True) if has}
        for id_, row in zip(dataset.ids, dataset.families["kos"].has(), strict=True)
    }


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("metabolic-blank-counts/in", A_B_C),
        ("metabolic-blank-counts/in/magB.result.txt", {"magB": A_B_C["magB"]}),
        ("long-table-zeros/ko_long.csv", A_B_C),
        ("kofam-renamed-header/magA.tsv", {"magA": A_B_C["magA"]}),
        ("anvio-hits/metabolism_hits.txt", A_B_C),
        ("genome-column-unknown/mag_id.tsv", A_B_C),
        ("genome-column-unknown/kofam_joined.tsv", A_B_C),
        ("microbeannotator-twice/in", {"magA": set(KOS)}),
        ("anvio-functions/magA-functions.txt", {"magA": set(KOS)}),
        ("dram-summary/carbon_utilization.tsv", A_B_C),
    ],
)
def test_genomes_get_their_own_kos(run, path, expected):
    assert kos_of(run(path)[0]) == expected


def test_kos_headed_missing_are_not_present(run):
    dataset, said = run("missing-kos-read-as-present/summary.tsv")
    assert kos_of(dataset) == {"summary": {"K00058", "K00873", "K01756", "K01803", "K01939"}}
    assert re.search("not used: .*'missing_ko'", said)


@pytest.mark.parametrize(
    ("path", "sizes"),
    [
        ("pangenome-gene-cells/clusters_ko.csv", {"strainA": 40, "strainB": 20, "strainC": 30}),
        ("matrix-and-parts-twice/run", {"s1": 40, "s2": 20, "s3": 30}),
        ("module-rows-as-genes/modules.tsv", {"binA": 27, "binB": 22}),
    ],
)
def test_each_genome_comes_once_with_its_own_kos(run, path, sizes):
    assert {id_: len(kos) for id_, kos in kos_of(run(path)[0]).items()} == sizes


def test_rows_of_modules_give_neither_genes_nor_copies(run):
    genes = run("module-rows-as-genes/modules.tsv")[0].genes_of("binA")
    assert (genes.by_id, genes.copies("K01803")) == ({}, 1)


def test_zeros_count_for_nothing_also_without_a_header(run):
    dataset, said = run("long-table-zeros/ko_long_no_header.tsv")
    lists = kos_of(dataset).values()
    assert (list(map(len, lists)), len(set().union(*lists))) == ([12, 12, 12], 36)
    assert "KOs from column 2, genomes from column 1, presence from column 3" in said


def test_drams_summary_keeps_cazymes_and_copy_numbers(run):
    dataset, _ = run("dram-summary/carbon_utilization.tsv")
    assert dataset.families["cazy"].ids == ("GH13",)
    assert dataset.genes_of("magC").copies("K00873") == 3


@pytest.mark.parametrize(("name", "genomes"), [("congeners.txt", 3), ("bins.txt", 4)])
def test_the_suggested_split_parts_all_genomes_and_a_coarser_one_is_noticed(run, name, genomes):
    path = f"split-hint-merges/{name}"
    rule = re.search(r"the split (\d) parts", run(path)[1])[1]
    dataset, said = run(path, "--split", rule)
    assert len(dataset) == genomes and "doubled" not in said
    assert "single-copy genes are still doubled" in run(path, "--split", "1")[1]


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("gapseq-reactions-table/magA-all-Reactions.tbl", "import the SBML model"),
        ("misleading-refusals/hmmsearch.txt", "raw HMMER output"),
    ],
)
def test_a_refusal_says_what_the_file_is(cli, tmp_path, path, message):
    assert message in cli("import", CASES / path, "-o", tmp_path / "out", code=2).err


def test_the_table_for_scoary_is_the_matrix_that_was_imported(run, cli, tmp_path):
    run("table-for-scoary/kos.tsv")
    written = cli("table", "--data", tmp_path / "out", "--of", "kos", "--transpose").out
    given = (CASES / "table-for-scoary/kos.tsv").read_text().replace("ko", "id", 1)
    assert written.splitlines() == given.splitlines()


def test_prokkas_default_names_give_way_to_the_folders(run):
    folder = "prokka-default-names"
    dataset, said = run(f"{folder}/in", f"{folder}/quality_report.tsv", f"{folder}/ref.nwk")
    assert {o.id: o.completeness for o in dataset.organisms} == dict.fromkeys(A_B_C, 0.9)
    assert "3 of 3 tips match" in said


def test_gtdbs_lineages_are_called_so(run):
    dataset, _ = run("gtdb-labelled-ncbi", "--with-atlas")
    own = [f"mag{n}" for n in range(1, 7)]
    titles = [reference_title(dataset.select(ids)) for ids in (own, [*own, "eco"], ["eco"])]
    assert titles == ["GTDB taxonomy", "GTDB and NCBI taxonomy", "NCBI taxonomy"]


@pytest.mark.parametrize("ending", ["xz", "bz2"])
def test_other_compressions(run, ending):
    plain = kos_of(run("metadata/ko_counts.tsv")[0])
    assert kos_of(run(f"misleading-refusals/ko.tsv.{ending}")[0]) == plain


def test_ncbis_column_names(run):
    folder = "misleading-refusals"
    dataset, _ = run(f"{folder}/ko.tsv", "--taxonomy", f"{folder}/ncbi_names.tsv")
    assert dataset.organism("GCF_000000101.1").name == "Betus secundus"


@pytest.mark.parametrize("flag", [["--metadata"], []])
@pytest.mark.parametrize(
    ("name", "column", "values"),
    [
        ("r_write_table.tsv", "ph", {"soil_bin.2": "5.5", "MAG-03": "8.1"}),
        ("file_names.csv", "habitat", {"soil_bin.2": "soil", "MAG-03": "sea"}),
        (
            "thousands_points.csv",
            "depth_m",
            {"soil_bin.2": "0.25", "Lake bin one": "12.5", "MAG-03": "1250.5"},
        ),
    ],
)
def test_metadata(run, flag, name, column, values):
    assert run("metadata/ko_counts.tsv", *flag, f"metadata/{name}")[0].metadata[column] == values


@pytest.mark.parametrize("tree", ["gtdb.tree", "files.tree"])
def test_tips_with_prefixes_and_endings(run, tree):
    paths = (f"tree-tips-unmatched/{name}" for name in ("ko.tsv", "taxonomy.tsv", tree))
    dataset, said = run(*paths)
    assert sorted(reference_of(dataset).tips) == list(dataset.ids)
    assert "6 of 6 tips match" in said and "6 of 6 rows match" in said


def test_the_names_that_figures_print():
    folder = CASES / "species-names"
    found, said = reported(
        datasets.load,
        preset="familiar",
        reference=folder / "tree.nwk",
        metadata=folder / "habitats.csv",
    )
    assert len(reference_of(found).tips) == len(found.metadata["Habitat"]) == 28
    assert not said.warnings
    names = list(short_names(found.organisms).values())
    assert datasets.load(organisms=names).ids == found.ids


def test_a_count_that_is_mostly_zero_gives_zero_a_colour_of_its_own():
    dataset = datasets.load(preset="familiar", metadata=CASES / "species-names/numbers.csv")
    counts = dataset.metadata["AMR genes"]
    colouring = by_column("AMR genes", counts)
    zero, others = (
        {colouring.colour(i) for i in counts if (counts[i] == "0") is z} for z in (True, False)
    )
    assert len(zero) == 1 and zero.isdisjoint(others)


def test_arsenophonus_matches_on_all_tips(shared_data, tmp_path):
    folder, names = shared_data / "arsenophonus", tmp_path / "names.csv"
    names.write_text("ON,ONit\n")
    paths = (folder / name for name in ("ko_hits-MATRIX.txt", "tree.nwk", "annotation_table.txt"))
    dataset = import_files(*paths, rename=names)
    assert len(reference_of(dataset).tips) == len(dataset.metadata["mode"]) == 39
    assert dataset.metadata["strain"]["Arsenophonus triatominarum"] == "aTi2015"
