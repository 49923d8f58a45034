"""Tables and trees as studies, R and pandas leave them."""

import pytest

from metaphylo.importing.importer import import_inputs
from metaphylo.model.taxonomy import Taxon
from metaphylo.trees.formats.reading import read_newick
from tests.sources.samples import file


def test_taxon_ids_are_no_lineage_and_ranks_stand_in_any_order():
    labels = (
        "Refseq accession,NCBI taxonomy,Species,Phylum,Oder,Kingdom,genes\n"
        "GCF_1,186497,Aus bus,Bota,Aales,Archaea,few\nGCF_2,12,Cus dus,Cota,Cales,Bacteria,many\n"
    )
    kos = "genome,K00016,K00873\nGCF_1,1.0,\nGCF_2,1.0,2.0\n"
    dataset = import_inputs([file(kos, "kos.csv"), file(labels, "labels.csv")]).dataset
    assert dataset.organism("GCF_1").lineage == (
        Taxon("Archaea", "domain"),
        Taxon("Bota", "phylum"),
        Taxon("Aales", "order"),
        Taxon("Aus bus", "species"),
    )
    assert dataset.metadata["NCBI taxonomy"] == {"GCF_1": "186497", "GCF_2": "12"}


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("((a:1,b:2):0.95:3,(c:1,d:1):0.5:2);", "((a:1,b:2)0.95:3,(c:1,d:1)0.5:2);"),
        ("((a:NaN,b:NA):3,(c:nan,d:1):2):NaN;", "((a,b):3,(c,d:1):2);"),
        ("((a:1,NA:2)NA:3,(c:1,d:1)90:2)NaN;", "((a:1,NA:2):3,(c:1,d:1)90:2);"),
    ],
)
def test_missing_values_and_support_after_a_colon(text, plain):
    found, wanted = read_newick(text, "t"), read_newick(plain, "t")
    for part in "parents", "lengths", "labels", "support":
        assert list(getattr(found, part)) == list(getattr(wanted, part))
