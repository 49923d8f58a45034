"""Side tables as other programs rewrite them, and under another flag than their own."""

import pytest

import metaphylo
from metaphylo.api.importing import Visit
from metaphylo.api.reporting import reported
from metaphylo.model.dataset import Organism
from metaphylo.model.matching import Matcher
from metaphylo.model.taxonomy import Taxon
from tests.builders import import_report, upload_report

CHECKM2 = "Name\tCompleteness\tContamination\n12\t80.5\t1\n7\t100\t0\n"
CHECKM = """[2024-01-01 10:00:00] INFO: Parsing HMM hits
------------------------------------------------------------------
  Bin Id   Marker lineage         Completeness   Contamination
------------------------------------------------------------------
  12       k__Bacteria (UID203)   80.50          1.00
  7      k__Archaea (UID2)      100.00         0.00
------------------------------------------------------------------
"""
GENOMES = "genome\tko\n12\tK00873 K00844\n7\tK00873 K01810\n100000\tK00844 K01810\n"


@pytest.fixture
def write(tmp_path):
    def write(text, name="table.tsv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def imported(write, *paths, **options):
    return import_report(write(GENOMES, "kos.tsv"), *paths, **options).details.dataset


def test_numbers_as_ids_match_however_they_were_rewritten():
    table = "genome\thabitat\n12.0\tgut\n7.0\tsoil\n1e+05\tsea\n"
    expected = {"habitat": {"12": "gut", "7": "soil", "100000": "sea"}}
    assert upload_report({"k": GENOMES, "t": table}).details.dataset.metadata == expected
    earlier = upload_report({"k": GENOMES}).details.dataset
    added = upload_report({"t": table}, Visit("add", earlier)).details.dataset
    assert (added.ids, added.metadata) == (earlier.ids, expected)


def test_a_number_matches_only_where_one_id_has_that_value():
    matcher = Matcher([Organism(id_, id_, "") for id_ in ("1", "01", "562.1", "120")])
    assert matcher.match(["01", "562.10", "12.0", "1.2e+02"]).ids == {"01": "01", "1.2e+02": "120"}
    assert matcher.match(["1.0"]).ids == {"1.0": "1"}


def test_taxa_that_differ_in_letter_case_are_one(write):
    rows = ["12\tBACTERIA;NOVELIA", "7\tBacteria;Novelia", "100000\tbacteria.;novelia;no rank"]
    dataset = imported(write, taxonomy=write("\n".join(["genome\tlineage", *rows])))
    expected = Taxon("Bacteria", "domain"), Taxon("Novelia")
    assert {each.lineage for each in dataset.organisms} == {expected}


@pytest.mark.parametrize("table", [CHECKM2, CHECKM])
def test_checkms_table_as_metadata_gives_completeness(write, table):
    plain, path = imported(write), write(table)
    for dataset in imported(write, metadata=path), quietly(plain, path):
        estimates = {o.id: (o.completeness, o.contamination) for o in dataset.organisms}
        assert estimates == {"12": (0.805, 0.01), "7": (1, 0), "100000": (None, None)}
    assert imported(write, metadata=path, min_completeness=90).ids == ("100000", "7")


def quietly(dataset, table):
    with pytest.warns(UserWarning, match="has no row for 1"):
        return metaphylo.with_metadata(dataset, table)


def test_metadata_leaves_earlier_estimates_alone(write):
    known = imported(write, completeness=write("genome\tcompleteness\n12\t50\n", "own.tsv"))
    dataset = quietly(known, write(CHECKM2))
    assert [each.completeness for each in dataset.organisms] == [None, 0.5, 1]


def test_a_column_of_words_headed_completeness_stays_metadata(write):
    dataset = imported(write, metadata=write("genome\tcompleteness\n12\thigh\n7\tlow\n"))
    assert dataset.metadata == {"completeness": {"12": "high", "7": "low"}}
    assert {each.completeness for each in dataset.organisms} == {None}


LABELS = """genome,phylum,class,order,oxidases,Enzymes
12,Pa,Ca,Oa,0,1.1.3.15 1.4.3.16
7,Pa,Cb,Ob,3,1.1.3.15
100000,Pb,Cc,Oc,1,1.4.3.16
"""


def test_labels_give_lineages_under_any_flag_though_a_column_holds_ids(write):
    path = write(LABELS, "labels.csv")
    for dataset in imported(write, path), imported(write, metadata=path):
        assert [taxon.name for taxon in dataset.organism("7").lineage] == ["Pa", "Cb", "Ob"]
        assert dataset.metadata["oxidases"]["7"] == "3"
        assert dataset.vocabularies == ("kos",)


def test_a_trait_headed_class_is_no_lineage(write):
    dataset = imported(write, metadata=write("genome,class\n12,resistant\n7,susceptible\n"))
    assert not any(each.lineage for each in dataset.organisms)


def test_words_for_no_taxon_join_no_organisms(write):
    rows = ["12\tUnclassified Bacteria", "7\tUnclassified", "100000\tBacteria;no rank;unknown"]
    dataset = imported(write, taxonomy=write("\n".join(["genome\tclassification", *rows])))
    bacteria = (Taxon("Bacteria", "domain"),)
    assert [each.lineage for each in dataset.organisms] == [bacteria, bacteria, ()]


def test_a_row_without_values_still_matches(write):
    table = write("genome,a,b\n12,1,x\n7,,\n100000,0,y\n")
    dataset, said = reported(metaphylo.with_metadata, imported(write), table)
    assert dataset.metadata["a"] == {"12": "1", "100000": "0"}
    assert said.sentences == ("table.tsv: 3 of 3 rows match an organism",)


def test_metadata_may_use_the_names_that_the_taxonomy_gives(write):
    names = write("genome\tname\n12\tAlpha beta str. X1\n7\tAlpha beta X2\n", "names.tsv")
    table = write("strain\tmotile\nAlpha beta X1\tyes\nA. beta X2\tno\n")
    dataset = imported(write, taxonomy=names, metadata=table)
    assert dataset.metadata == {"motile": {"12": "yes", "7": "no"}}
