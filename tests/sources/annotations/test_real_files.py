"""The counts were made from the files by other means, and stand in their README."""

import csv

import pytest

from metaphylo.errors import InputError
from metaphylo.model.taxonomy import name_at
from tests.builders import import_report


@pytest.fixture
def read(shared_data):
    folder = shared_data / "annotations" / "formats"
    return lambda name, split="": import_report(folder / name, split=split).details


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("emapper-1.0.3.annotations", ["7 genes, 7 EC numbers", "of 7 KOs"]),
        ("emapper-2.0.6.annotations", ["7 genes, 7 EC numbers", "of 7 KOs"]),
        ("emapper-2.1.7.annotations", ["52 genes, 26 EC numbers", "of 59 KOs"]),
        ("kofam-detail-bins.txt", ["of 1,221 KOs", "621 EC numbers", "the split 2"]),
        ("kofam-detail-mixed.txt", ["of 1 KOs"]),
        ("kofam-detail-tsv-starred.tsv", ["of 3 KOs", "3 EC numbers"]),
        ("kofam-mapper.txt", ["7 genes", "of 2 KOs"]),
        ("user_ko.txt", ["of 237 KOs"]),
        ("koala-multi-genome.txt", ["of 2,160 KOs", "the split 1"]),
        ("dram-kegg_id-multi.tsv.gz", ["of 932 KOs", "of 681 KOs"]),
        ("dram-ko_id.tsv", ["23 genes", "of 5 KOs"]),
        ("dram2.tsv.gz", ["of 581 KOs"]),
        ("prokka.tsv", ["of 616 EC numbers"]),
        ("bakta.tsv.gz", ["of 578 KOs", "332 EC numbers"]),
    ],
)
def test_counts(read, name, counts):
    reported = "\n".join(map(str, read(name).reports))
    assert [count for count in counts if count not in reported] == []


def test_unstarred_hits_give_no_organism(read):
    with pytest.raises(InputError, match="none of its 7 hits has the"):
        read("kofam-detail-tsv-unstarred.tsv")


def test_several_genomes_in_one_file(read):
    def sizes(*arguments):
        return {
            report.organism: report.read for report in read(*arguments).reports if report.organism
        }

    koala = {"NORP47": 692, "NORP96": 1168, "NORP100": 1427, "NORP101": 520}
    assert sizes("koala-multi-genome.txt", "_") == koala
    assert sizes("kofam-detail-bins.txt", "2").keys() == {
        f"Bin_{n}" for n in (1, 2, 10, 12, 56, 113)
    }
    rows, columns = sizes("picrust2-KO_predicted.tsv.gz"), sizes("enrichm-ko-by-genome.tsv.gz")
    assert (len(rows), rows["04f716b8f78b0e3fd75f4f79c6d933a6"]) == (43, 781)
    assert (len(columns), columns["GCF_000980075.1_protein"]) == (10, 1328)


def test_dram_gives_lineage_and_completeness(read):
    (organism,) = read("dram2.tsv.gz").dataset.organisms
    assert (name_at(organism.lineage, "phylum"), organism.completeness) == (
        "Halobacteriota",
        0.9491,
    )


def test_ten_whole_genomes(shared_data):
    folder = shared_data / "annotations" / "emapper-10"
    result = import_report(folder).details
    reports = {report.organism: report for report in result.reports}
    assert not any(report.problem for report in result.reports)
    with (folder / "organisms.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            stem, name, genes, kos, enzymes, _ = row.values()
            contents = f"{int(genes):,} genes, {int(enzymes):,} EC numbers"
            assert reports[stem].contents.startswith(contents) and reports[stem].read == int(kos)
            assert result.dataset.organism(stem).name == name
