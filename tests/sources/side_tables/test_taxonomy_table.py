import pytest

from metaphylo.errors import InputError
from metaphylo.model.taxonomy import Taxon
from tests.sources.samples import imported


def first(table):
    return imported(taxonomy=table).dataset.organisms[0]


@pytest.mark.parametrize(
    "table",
    [
        "organism\tlineage\na\tBacteria;Bacillaceae;Bacillus\n",
        "organism;lineage\nA;cellular organisms; Bacteria; Bacillaceae; Bacillus;\n",
        'organism,lineage\na,"Bacteria, Bacillaceae, Bacillus"\n',
        "user_genome,classification\na,d__Bacteria;p__;f__Bacillaceae;g__Bacillus;s__\n",
        "a\td__Bacteria;p__;f__Bacillaceae;g__Bacillus;s__\nb\tUnclassified\n",
        "a;d__Bacteria;p__;f__Bacillaceae;g__Bacillus\n",
        "a\td__Bacteria\tp__\tf__Bacillaceae\tg__Bacillus\n",
        "Genome ID\tGTDB classification\na\td__Bacteria;f__Bacillaceae;g__Bacillus\n",
        "Feature ID\tTaxon\tConfidence\na\td__Bacteria; f__Bacillaceae; g__Bacillus\t0.9\n",
        "Genus,Phylum,Family,Superkingdom,ID\nBacillus,NA,Bacillaceae,Bacteria,a\n",
    ],
)
def test_a_lineage_reads_alike_however_it_is_given(table):
    assert first(table).lineage == (
        ("Bacteria", "domain"),
        ("Bacillaceae", "family"),
        ("Bacillus", "genus"),
    )


def test_rank_columns_label_the_lineage_and_never_change_it():
    organism = first("organism,lineage,phylum,class,genus\na,Aa;Aa;Bb,Aa,Aa,Cc\n")
    assert organism.lineage == (Taxon("Aa", "phylum"), Taxon("Aa", "class"), Taxon("Bb"))


def test_a_rank_known_by_name_must_fit_its_place():
    lineage = first("organism,lineage\na,Drosophilidae;Drosophila;Drosophila\n").lineage
    assert [taxon.rank for taxon in lineage] == ["family", "genus", ""]


def test_the_name_falls_back_on_the_species_then_the_id():
    tables = "id,name,species\na,Nn,Ss t\n", "id,name,species\na,,Ss t\n", "id,genus\na,Ss\n"
    assert [first(table).name for table in tables] == ["Nn", "Ss t", "a"]


def test_organisms_without_a_row_are_kept_and_reported():
    result = imported(taxonomy="organism,genus\na,Gg\n")
    assert result.dataset.organism("b").lineage == ()
    assert "taxonomy.tsv: has no row for b" in map(str, result.reports)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("organism,genus\nx,Gg\n", ": lists none of the organisms; it has x, and they are a, b"),
        ("organism,genus\na,Gg\na,Hh\n", ", line 3: 'a' has another name or lineage above"),
        ("organism,lineage\na," + "Gg;" * 101, ", line 2: a lineage of more than 100"),
        ("a\t7\td__Bacteria;p__Bacillota\n", ", line 1: not recognised"),
        ("organism,ec\na,1.1.1.1\n", ", line 1: not recognised; .*'lineage'"),
    ],
)
def test_a_bad_table_is_refused(table, message):
    with pytest.raises(InputError, match=rf"^taxonomy\.tsv{message}"):
        first(table)


def test_a_homonym_above_does_not_take_the_ranks_below():
    lineage = "Eukaryota;Chordata;Craniata;Vertebrata;Mammalia;Primates;Hominidae;Newgenus"
    ranked = {t.rank: t.name for t in first(f"organism\tlineage\na\t{lineage}\n").lineage if t.rank}
    assert ranked == {
        "domain": "Eukaryota",
        "phylum": "Chordata",
        "class": "Mammalia",
        "order": "Primates",
        "family": "Hominidae",
    }
