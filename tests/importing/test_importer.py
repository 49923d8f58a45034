import csv
import gzip
import random

import pytest

from metaphylo.api.importing import import_files
from metaphylo.errors import InputError
from metaphylo.importing.importer import import_inputs
from metaphylo.io.archives import members_at
from metaphylo.model import dataset_file
from metaphylo.model.mixing import comparable
from metaphylo.model.taxonomy import name_at
from metaphylo.sources import atlas, kgml
from tests.builders import import_report
from tests.sources.samples import ENZYMES, REFERENCE, chain, file, kgml_text, reactions_of

OWN_MAP = kgml_text("xyz", chain("xyz:1", "xyz:2", "xyz:3"))


@pytest.fixture
def folder(tmp_path):
    files = {
        "deep/er/xyz00010.xml.gz": gzip.compress(OWN_MAP.encode()),
        "deep/xyz01100.xml": kgml_text("xyz", [("xyz:9", "R99999", "C1", "C2")], "01100").encode(),
        "reference.txt": REFERENCE.content,
        "enzymes": ENZYMES.encode(),
        "lineages.csv": b"organism,genus\na,Gg\nb,Gg\nxyz,Hh\n",
        "README.md": b"Our genomes\n",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    return tmp_path


def test_a_folder_of_everything(folder):
    result = import_report(folder).details
    dataset = result.dataset
    assert reactions_of(dataset) == {
        "a": {"R90001", "R90002"},
        "b": {"R90002"},
        "xyz": {"R90001", "R90002", "R90003"},
    }
    assert name_at(dataset.organism("xyz").lineage, "genus") == "Hh"
    assert dataset.organism("xyz").genes["R90002"] == ("xyz:2",)
    assert [r.file for r in result.reports if r.is_skipped] == [str(folder / "README.md")]
    assert dataset.provenance == {
        "files": "enzymes, xyz00010.xml.gz, xyz01100.xml",
        "maps": "reference.txt",
        "taxonomy": "lineages.csv",
        "lineages": "Your",
    }
    # No EC number can report the step whose only number is partial.
    assert reactions_of(comparable(dataset))["xyz"] == {"R90001", "R90002"}
    alone = comparable(dataset.select(["xyz"])).catalogue.steps
    assert [step.enzymes for step in alone] == [("1.1.1.1",), ("2.2.2.2",), ("3.3.3.-",)]


def test_the_order_of_files_changes_nothing(folder):
    expected, files = (
        import_report(folder).details,
        [member.read() for member in members_at([folder])],
    )
    for seed in range(5):
        random.Random(seed).shuffle(files)
        result = import_inputs(files)
        assert dataset_file.to_bytes(result.dataset) == dataset_file.to_bytes(expected.dataset)
        assert result.reports == expected.reports


@pytest.mark.parametrize("content", ["", "<html>403 Forbidden</html>", OWN_MAP[:-30]])
def test_a_failed_download_in_a_folder_is_a_failure(folder, content):
    (folder / "deep" / "xyz00020.xml").write_text(content)
    result = import_report(folder).details
    assert [report.file for report in result.failures] == [str(folder / "deep/xyz00020.xml")]
    assert result.dataset.ids == ("a", "b", "xyz")


@pytest.mark.parametrize(
    ("files", "ids"),
    [
        ({"one": ENZYMES, "two": "organism,ec\nb,1.1.1.1\n"}, ("a", "b.one", "b.two")),
        ({"one": OWN_MAP, "two": "organism,ec\nxyz,1.1.1.1\n"}, ("xyz", "xyz.two")),
        ({"x/a.ec": "1.1.1.1", "y/a.ec": "2.2.2.2"}, ("a.x", "a.y")),
        ({"x/1/a.ec": "1.1.1.1", "y/1/a.ec": "2.2.2.2", "a.x": "1.1.1.1"}, ("a.2", "a.x", "a.y")),
        ({"a.ec": "1.1.1.1", "a.txt": "2.2.2.2"}, ("a.ec", "a.txt")),
    ],
)
def test_two_files_with_one_id_are_both_kept(files, ids):
    result = import_inputs([file(text, name) for name, text in files.items()], maps=[REFERENCE])
    assert result.dataset.ids == ids
    assert sum("gave the same id" in report.problem for report in result.reports) == 1


def test_two_versions_of_a_map_are_both_named():
    with pytest.raises(InputError, match=r"^two: .* in one; "):
        import_inputs([file(OWN_MAP, "one"), file(kgml_text("xyz", chain("xyz:1")), "two")])


def test_a_copy_of_a_map_is_no_conflict():
    assert import_inputs([file(OWN_MAP, "one"), file(OWN_MAP, "two")]).dataset.ids == ("xyz",)


def test_maps_without_reactions_make_no_organism():
    empty = file(kgml_text("abc", []), "abc.xml")
    result = import_inputs([empty, file(OWN_MAP)])
    assert result.dataset.ids == ("xyz",)
    assert [report.organism for report in result.failures] == ["abc"]
    with pytest.raises(InputError, match=r"^abc\.xml: abc: .*no organism is left"):
        import_inputs([empty])


def test_reference_maps_and_organisms_maps_are_not_mistaken():
    with pytest.raises(InputError, match=r"^ec00010\.xml: no organism's network"):
        import_inputs([REFERENCE])
    with pytest.raises(InputError, match=r"^xyz\.xml: not a reference map"):
        import_inputs([file(ENZYMES)], maps=[file(OWN_MAP, "xyz.xml")])


def test_an_argument_wins_over_a_table_among_the_files(folder):
    result = import_inputs(members_at([folder]), taxonomy=file("organism,genus\na,Ii\n", "given"))
    assert name_at(result.dataset.organism("a").lineage, "genus") == "Ii"
    assert f"{folder}/lineages.csv: skipped: given is used instead" in map(str, result.reports)


def test_ko_maps_take_ec_numbers_from_the_atlas():
    maps = [file(kgml_text("ko", chain("ko:K00001", "ko:K00016")))]
    dataset = import_inputs([file("organism,ec\na,1.1.1.27\n")], maps=maps).dataset
    assert reactions_of(dataset) == {"a": {"R90002"}}


def test_kgml_takes_what_it_lacks_from_the_atlas():
    text = kgml_text("eco", [("eco:b1612", "rn:R01082", "cpd:C00149", "cpd:C00122")], "00020")
    dataset = import_inputs([file(text)]).dataset
    assert "4.2.1.2" in dataset.catalogue.steps[0].enzymes
    assert dataset.catalogue.fingerprints.keys() == {"C00122", "C00149"}
    assert dataset.catalogue.compound_names["C00122"] == atlas.compound_names()["C00122"]
    assert name_at(dataset.organism("eco").lineage, "genus") == "Escherichia"


def test_an_id_shared_with_the_atlas_keeps_both_organisms():
    dataset = import_inputs([file("organism,ec\neco,4.2.1.2\n")], with_atlas=True).dataset
    assert len(dataset) == len(atlas.load()) + 1
    assert dataset.organism("eco").lineage == ()
    reactions = reactions_of(dataset.select(["eco", "eco.atlas"]))
    assert "R01082" in reactions["eco"] and len(reactions["eco"]) < 10
    assert reactions["eco.atlas"] == reactions_of(atlas.load().select(["eco"]))["eco"]


def test_kegg_2018_graph_sizes(kegg2018):
    catalogue = kegg2018.catalogue
    counts = [
        kegg2018.count(i) for i in (catalogue.reactions, catalogue.compounds, catalogue.edges)
    ]
    expected = {
        "hsa": [1773, 1608, 2179],
        "mmu": [1737, 1580, 2159],
        "eco": [1240, 1176, 1732],
        "ypk": [1100, 1088, 1552],
        "mja": [452, 504, 658],
        "mge": [188, 230, 280],
    }
    assert {id_: [count[kegg2018.row(id_)] for count in counts] for id_ in expected} == expected


def test_kegg_2018_catalogue(kegg2018, shared_data):
    maps = (kgml.parse(member.read()) for member in members_at([shared_data / "kegg-2018/maps/ec"]))
    drawn = [step for each in maps if not each.is_overview for step in each.steps]
    assert len(drawn) == 6424
    assert set(kegg2018.catalogue.steps) == set(drawn)
    assert len(kegg2018.catalogue.reactions.items) == 5243
    assert len(kegg2018.catalogue.pathway_names) == 157


def test_kegg_2018_names_and_lineages(kegg2018, shared_data):
    with (shared_data / "kegg-2018/taxonomy.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert {
        each.id: (each.name, ";".join(taxon.name for taxon in each.lineage))
        for each in kegg2018.organisms
    } == {row["organism"]: (" ".join(row["name"].split()), row["lineage"]) for row in rows}


def test_keggs_own_maps_of_human_and_mouse(shared_data):
    maps = shared_data / "kegg-2018/maps"
    dataset = import_files(maps / "mmu", maps / "hsa")
    assert dataset.ids == ("hsa", "mmu")
    assert dataset.count(dataset.catalogue.reactions).tolist() == [1777, 1722]


def test_enzymes_on_the_atlas_lie_nearest_their_own_species(shared_data):
    ids = ["bsu", "eco", "mja", "mtu", "syn"]
    with gzip.open(shared_data / "kegg-2018/enzymes.tsv.gz", "rt") as table:
        rows = [f"my-{row}" for row in table if row.partition("\t")[0] in ids]
    dataset = import_inputs([file("organism\tec\n" + "".join(rows))], with_atlas=True).dataset
    has = reactions_of(comparable(dataset.select(ids + [f"my-{id_}" for id_ in ids])))
    for id_ in ids:
        own = has[f"my-{id_}"]
        likeness = {k: len(own & v) / len(own | v) for k, v in has.items() if v is not own}
        assert max(likeness, key=likeness.get) == id_


@pytest.mark.parametrize(
    ("header", "end"), [("", ""), ("", ",checked"), (",".join(["", *map(str, range(80))]), ",,")]
)
def test_a_line_for_each_genome_may_run_over_any_number_of_columns(header, end):
    kos = {name: [f"K{n:05}" for n in range(1, size)] for name, size in (("a", 79), ("b", 60))}
    text = "\n".join([header, *(",".join([name, *own]) + end for name, own in kos.items())])
    dataset = import_inputs([file(text)]).dataset
    assert (dataset.ids, dataset.families["kos"].sizes().tolist()) == (("a", "b"), [78, 59])


def test_pfams_by_name_are_not_absent_where_others_go_by_accession():
    named = "#query\tseed_ortholog\tKEGG_ko\tPFAMs\ng1\t1.a\tko:K00873\tPK\n"
    numbered = "genome\tko\tpfam\nb\tK00873\tPF00224\nc\tK00844\tPF00349\n"
    found = import_inputs([file(named, "a.tsv"), file(numbered)])
    pfams = found.dataset.families["pfams"]
    assert (pfams.ids, pfams.annotated.tolist()) == (("PF00224", "PF00349"), [False, True, True])
    assert any("left out the Pfam families of 1 (a)" in each.problem for each in found.reports)


def test_a_line_without_its_genomes_name_does_not_make_one_genome_of_all():
    kos = " ".join(f"K{n:05}" for n in range(1, 30))
    with pytest.raises(InputError, match="line 3: other lines start with a genome's name"):
        import_inputs([file(f"a\t{kos}\nb\t{kos}\n{kos}\n")])
