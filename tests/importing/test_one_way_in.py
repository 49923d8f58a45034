"""Trees and tables reach a dataset in one way, whenever and wherever they are dropped."""

from itertools import permutations

import pytest

import metaphylo
from metaphylo.analyses.phylogeny.reference import own_reference
from metaphylo.api import own_tables
from metaphylo.api.importing import NothingImported, Visit
from metaphylo.sources import atlas
from metaphylo.sources.atlas.with_atlas import with_atlas
from tests.builders import upload_report
from tests.importing.test_own_homologs import PAIR, PAIRED, hits, nodes, ring
from tests.sources.samples import reactions_of

CHECKM = "Name\tCompleteness\tContamination\tCompleteness_Model_Used\n" + "".join(
    f"my{id_}\t{percent}\t1\tGeneral\n" for id_, percent in (("eco", 60), ("bsu", 70), ("mja", 99))
)
LINEAGES = "organism\tlineage\nmyeco\tBacteria;Pseudomonadota;Gammaproteobacteria;Escherichia\n"


def dropped(files, earlier=None, purpose="describe", selected=()):
    return upload_report(files, Visit(purpose if earlier else "new", earlier, selected)).details


def genomes(*codes):
    has = reactions_of(atlas.load().select(codes))
    return {f"my{code}.txt": "\n".join(sorted(has[code])) for code in codes}


@pytest.fixture(scope="module")
def own():
    return dropped(genomes("eco", "bsu", "mja")).dataset


def test_checkms_table_counts_alike_with_the_genomes_later_and_on_other_pages(own):
    together = dropped(genomes("eco", "bsu", "mja") | {"q.tsv": CHECKM}).dataset
    assert [each.completeness for each in together.organisms] == [0.7, 0.6, 0.99]
    for purpose in "add", "describe":
        later = dropped({"q.tsv": CHECKM}, with_atlas(own), purpose, own.ids).dataset
        assert (later.organisms, later.metadata) == (together.organisms, {})


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_real_tree_matches_the_same_tips_by_every_way_and_in_any_order(shared_data, tmp_path):
    folder = shared_data / "arsenophonus"
    tree, table = folder / "tree.nwk", folder / "annotation_table.txt"
    bare = metaphylo.import_files(folder / "ko_hits-MATRIX.txt")
    metaphylo.save(bare, tmp_path / "bare")
    ways = [
        metaphylo.import_files(folder / "ko_hits-MATRIX.txt", tree, table),
        metaphylo.load(tmp_path / "bare", reference=tree, metadata=table),
        metaphylo.with_metadata(metaphylo.with_reference(bare, tree), table),
        metaphylo.with_reference(metaphylo.with_metadata(bare, table), tree),
        dropped({path.name: path.read_bytes() for path in (tree, table)}, bare).dataset,
    ]
    for first, second in permutations([tree, table]):
        half = dropped({first.name: first.read_bytes()}, bare).dataset
        ways.append(dropped({second.name: second.read_bytes()}, half).dataset)
    trees = [own_reference(each) for each in ways]
    assert [len(each.tips) for each in trees] == [38] * len(ways)
    assert all(each.splits == trees[0].splits for each in trees)


def test_tips_that_match_nothing_wait_for_later_genomes(own):
    files = {
        "t.nwk": "((K12,mybsu),(mymja,mysau));",
        "m.csv": "genome,strain\nmyeco,K12\nmybsu,W168\nmymja,JAL\n",
    }
    described = dropped(files, own).dataset
    assert len(own_reference(described).tips) == 3
    assert len(own_reference(dropped(genomes("sau"), described, "add").dataset).tips) == 4


def test_a_genome_uploaded_again_keeps_what_was_said_of_it(own):
    tables = {"l.tsv": LINEAGES, "q.tsv": CHECKM, "m.csv": "genome,site\nmyeco,gut\nmybsu,soil\n"}
    before = dropped(tables | {"t.nwk": "(myeco,(mybsu,mymja));"}, own).dataset
    corrected = {"myeco.txt": genomes("stm")["mystm.txt"]}
    after = dropped(corrected, before, "add").dataset
    assert before.organism("myeco").lineage
    assert (after.organisms, after.metadata) == (before.organisms, before.metadata)
    assert after.reference == before.reference
    assert reactions_of(after)["myeco"] == set(corrected["myeco.txt"].split())
    assert not dropped(corrected, before, "new").dataset.organism("myeco").lineage


def test_a_failed_annotation_does_not_replace_its_namesake(own):
    after = dropped(genomes("sau") | {"myeco.txt": "K00016"}, own, "add")
    assert after.new_ids == ("mysau",)
    assert reactions_of(after.dataset)["myeco"] == reactions_of(own)["myeco"]


def test_a_table_for_added_genomes_leaves_the_others_their_values(own):
    before = dropped({"m.csv": "genome,site\nmyeco,gut\nmybsu,soil\n"}, own).dataset
    after = dropped(genomes("sau") | {"n.csv": "genome,site\nmysau,skin\n"}, before, "add")
    assert after.dataset.metadata == {"site": {"myeco": "gut", "mybsu": "soil", "mysau": "skin"}}
    assert after.new_ids == ("mysau",)


@pytest.mark.parametrize("more", ["", ",site"])
def test_metadata_on_atlas_organisms_leaves_their_lineages(more):
    table = f"organism,phylum{more}\neco,Mine{more}1\nbsu,Yours{more}2\nsau,Yours{more}3\n"
    found = dropped({"m.csv": table}, atlas.load(), selected=["eco", "bsu", "mja"]).dataset
    assert found.organisms == atlas.load().select(["eco", "bsu", "mja", "sau"]).organisms
    assert found.metadata["phylum"].keys() == {"eco", "bsu", "sau"}


def test_a_network_is_no_metadata_though_some_nodes_look_like_codes():
    edges = "eco\tftz9\nbsu\twg9\n" + ring("F").replace(" ", "\t")
    assert dropped({"fly.tsv": edges}, atlas.load(), "new", ["eco"]).new_ids == ("fly",)


def test_the_box_for_tables_takes_no_genome_and_names_a_tables_fault(own):
    with pytest.raises(NothingImported, match="Genomes and networks are added on Data"):
        dropped(genomes("sau"), own)
    with pytest.raises(NothingImported, match="line 4: 'myeco' has two values of 'site'"):
        dropped({"m.csv": "genome,site\nmyeco,gut\nmybsu,soil\nmyeco,skin\n"}, own)
    with pytest.raises(NothingImported, match="match neither network"):
        dropped({"h.tsv": hits("A{}", "B{}")}, dropped(PAIR).dataset)


def test_an_old_table_of_homologs_blocks_no_new_networks():
    old = dropped(PAIR | {"h.tsv": hits("F{}", "Y{}")}).dataset
    replaced = dropped(dict.fromkeys(PAIR, ring("X")), old, "add").dataset
    assert nodes(replaced) == {f"X{n}" for n in range(6)}
    one_again = dropped({"fly.edges": ring("F") + "F0 F3\n"}, old, "add").dataset
    assert nodes(one_again) == PAIRED


def test_each_table_can_be_removed(own):
    tables = {"q.tsv": CHECKM, "m.csv": "genome,site\nmyeco,gut\nmybsu,soil\n"}
    dataset = dropped(tables | {"t.nwk": "(myeco,(mybsu,mymja));"}, own).dataset
    assert list(own_tables.tables_of(dataset)) == ["tree", "metadata", "completeness"]
    for table in own_tables.tables_of(dataset):
        dataset = own_tables.without_table(dataset, table, own.ids)
    assert dataset.digest == own.digest
