from dataclasses import replace

import pytest

from metaphylo.errors import InputError
from metaphylo.importing.importer import import_inputs
from metaphylo.model import dataset_file
from metaphylo.model.taxonomy import name_at
from tests.sources.samples import file, imported

CHECKM = """[2024-01-01 10:00:00] INFO: Reading HMM info from file.
-----------------------------------------------------------------------
  Bin Id        Marker lineage      # genomes   Completeness   Contamination
-----------------------------------------------------------------------
  a       k__Bacteria (UID203)         5449        98.25            0.00
  b            root (UID1)             5656         0.50            1.20
-----------------------------------------------------------------------
[2024-01-01 10:00:01] INFO: { Current stage: 0:00:01.0 || Total: 0:01:00.0 }
"""


@pytest.mark.parametrize(
    "table",
    [
        CHECKM,
        "Bin Id\tMarker lineage\tCompleteness\na\tk__Bacteria (UID203)\t98.25\nb\troot\t0.5\n",
        "Name\tCompleteness\tContamination\na.fa\t98.25\t1\nB.fna.gz\t0.5\t0\nc\t70\t0\n",
        "Name\tCompleteness_General\tCompleteness_Specific\tCompleteness_Model_Used\n"
        "a\t98.25\t70\tGradient Boost (General Model)\nb\t9\t0.5\tNeural Network (Specific Model)",
        "bin\tcompleteness\tcontamination\tGC\tlineage\na\t98.25\t1\t0.4\tBacilli\nb\t.5\t0\t0.4\troot",
        "genome;Completeness (%)\na;98,25 %\nb;0,5 %\n",
        "genome,completeness\na,0.9825\nb,0.005\n",
    ],
)
def test_completeness_is_a_share(table):
    organisms = imported(completeness=table).dataset.organisms
    assert [(each.completeness, each.lineage) for each in organisms] == [(0.9825, ()), (0.005, ())]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("genome,completeness\na,101\n", ", line 2: '101' is not a completeness"),
        ("genome,completeness,contamination\na,90,-1\n", ", line 2: '-1' is not a contamination"),
        ("genome,completeness\na,90\na,80\n", ", line 3: 'a' has another completeness"),
        ("genome,completeness\nx,90\n", ": lists none of the organisms"),
    ],
)
def test_a_bad_table_is_refused(table, message):
    with pytest.raises(InputError, match=rf"^completeness\.tsv{message}"):
        imported(completeness=table)


def test_tables_find_renamed_organisms_and_may_give_both_facts():
    table = "user_genome,classification,completeness\nbin1,d__Archaea;p__;s__,80\nx,d__Bacteria,\n"
    names = ["bin1/out.txt", "bin2/out.txt", "kofam/x.txt", "koala/x.txt"]
    result = import_inputs([*(file("K00016", name) for name in names), file(table)])
    assert {
        o.id: (name_at(o.lineage, "domain"), o.completeness) for o in result.dataset.organisms
    } == {
        "bin1": ("Archaea", 0.8),
        "bin2": ("", None),
        "x.koala": ("Bacteria", None),
        "x.kofam": ("Bacteria", None),
    }


def test_a_table_alone_describes_earlier_organisms():
    result = import_inputs([file(CHECKM)], earlier=imported().dataset)
    assert not result.new_ids
    assert result.dataset.organism("a").completeness == 0.9825


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (CHECKM, [0, 0.012]),
        ("genome;Completeness (%);Contamination (%)\na;98,2;0,5\nb;100;130\n", [0.005, 1.3]),
        ("genome,checkm_completeness,checkm_contamination\na,0.9,0.05\nb,1,NA\n", [0.05, None]),
    ],
)
def test_contamination_is_a_share_and_is_saved(table, expected):
    dataset = imported(completeness=table).dataset
    saved = dataset_file.from_bytes(dataset_file.to_bytes(dataset), "saved")
    assert [each.contamination for each in saved.organisms] == expected
    clean = tuple(replace(each, contamination=None) for each in dataset.organisms)
    assert replace(dataset, organisms=clean).digest != dataset.digest
