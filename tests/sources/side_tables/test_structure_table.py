import pytest

from metaphylo.errors import InputError
from metaphylo.importing.importer import import_inputs
from metaphylo.model.structures import fingerprints
from metaphylo.sources import atlas
from tests.sources.samples import file, imported


def test_the_table_decides_for_its_compounds_and_the_atlas_for_the_rest():
    table = file("KEGG ID,SMILES\ncpd:c00022,CCN\nC00024,C(\nC00036,\nC99999,CC\n", "s.csv")
    result = import_inputs([file("organism,ec\na,1.1.1.1\n")], structures=table)
    prints = result.dataset.catalogue.fingerprints
    assert prints["C00022"] == fingerprints({"": "CCN"})[""]
    assert {"C00024", "C00036"} <= atlas.fingerprints().keys()
    assert prints.keys().isdisjoint({"C00024", "C00036", "C99999"})
    assert prints["C00026"] == atlas.fingerprints()["C00026"]
    problems = [str(report) for report in result.reports if report.problem and report.read]
    assert problems == ["s.csv: the SMILES of C00024 cannot be read"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("glucose,CC\n", ": has no valid SMILES for any compound in use, such as C90001"),
        ("C90001,CC\nC90001,CO\n", ", line 3: 'C90001' has another structure above"),
        ("C90001," + "C" * 10_001, ", line 2: a SMILES of more than 10,000"),
    ],
    ids=["no match", "two structures", "too long"],
)
def test_a_bad_table_is_refused(rows, message):
    with pytest.raises(InputError, match=rf"^structures\.tsv{message}"):
        imported(structures="compound,smiles\n" + rows)
