"""Keeping to a clade, naming it in files, finding by name, and keeping what may be bias."""

import io
from dataclasses import replace

import pytest
from Bio import Phylo

import metaphylo
from metaphylo import InputError, ancestors, ancestors_figure
from metaphylo.analyses.ancestors.quality import UNIVERSAL_KOS
from metaphylo.api.reporting import reported
from metaphylo.model.dataset import Dataset
from metaphylo.sources import atlas
from metaphylo.trees.formats import write_tree
from tests.builders import ko_dataset, random_dataset
from tests.trees.plain import ladder

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
TREE = "(((o00:1,o01:1)Pair:1,(o02:1,o03:1)Node7:1):1,((o04:1,o05:1):1,(o06:1,o07:1):1):1);"
EIGHT = replace(random_dataset(3), reference=TREE)
GALK, COMMON = "K00849", [f"K0{number}" for number in range(1000, 1040)]


def balanced(ids):
    if len(ids) == 1:
        return ids[0]
    return f"({balanced(ids[: len(ids) // 2])}:1,{balanced(ids[len(ids) // 2 :])}:1)"


@pytest.fixture(scope="module")
def large():
    """256 genomes, of which eight pairs have lost galactokinase."""
    ids = [f"g{number:03}" for number in range(256)]
    kos = {id_: COMMON + [GALK] * (number % 32 > 1) for number, id_ in enumerate(ids)}
    for number, own in enumerate(kos.values()):
        own += [f"K1{number // 4:04}", f"K2{number // 2:04}"]
    return replace(ko_dataset(kos), reference=balanced(ids) + ";")


def test_no_event_hides_in_a_collapsed_clade(large):
    events = ancestors(large, of="kos", character=GALK, least=0.2)
    drawn = ancestors_figure(large, of="kos", character=GALK)
    assert len(events) >= 8
    assert all(f">loss {p:.0%}<" in drawn for p in events["probability"])
    assert drawn.count(">loss ") == len(events)


def test_a_marked_clade_is_not_hidden(large):
    assert "g101" not in ancestors_figure(large, of="kos")
    assert "g101" in ancestors_figure(large, of="kos", clade="g101")


def test_a_symbol_or_a_word_finds_a_character(large):
    for text in ("galK", "galactokinase", "k00849"):
        assert ancestors(large, "characters", of="kos", character=text).index.tolist() == [GALK]
    assert "R01092" in ancestors(large, "characters", of="reactions", character="galK").index
    _, said = reported(ancestors, large, of="kos", character="galK,nifH")
    assert any("nifH" in each for each in said.warnings)
    with pytest.raises(InputError, match="nifH"):
        ancestors(large, character="nifH")


def test_all_tables_and_files_keep_within_a_clade():
    inside = {"o00", "o01", "o02", "o03"}
    nodes = {*inside, "Pair", "Node7", "N1"}
    for table in ("branches", "states"):
        assert set(ancestors(EIGHT, table, within="o00,o03").index) == nodes
    whole = ancestors(EIGHT, least=0.1)
    assert ancestors(EIGHT, least=0.1, within="N1").equals(whole[whole.index.isin(nodes)])
    holders = ancestors(EIGHT, "characters", within="N1")["organisms"]
    assert holders.equals(metaphylo.table(EIGHT).loc[list(inside), holders.index].sum())
    for format_ in ("newick", "nexus"):
        text = ancestors_figure(EIGHT, within="N1", format=format_)
        assert {
            tip.name for tip in Phylo.read(io.StringIO(text), format_).get_terminals()
        } == inside
    with pytest.raises(InputError, match="not both"):
        ancestors(EIGHT, node="N1", within="N1")


def test_files_give_a_clades_title_and_size(large):
    branches = ancestors(EIGHT, "branches")[["title", "organisms"]]
    assert branches.loc["Pair"].tolist() == ["Pair", 2]
    assert branches.loc["Node7"].tolist() == ["Organism o02 and Organism o03", 2]
    events = ancestors(EIGHT, least=0.1)
    assert events[["title", "organisms"]].equals(branches.loc[events.index])
    assert 'title="Pair",organisms=2' in ancestors_figure(EIGHT, format="nexus")
    repeated = ancestors(large, "repeated", of="kos", least=0.2)
    assert "g032 and g033 (2)" in repeated.loc[GALK, "lost_in"]


def test_tips_are_listed_unless_the_tree_is_a_long_ladder(large):
    assert (ancestors(large, "branches", of="kos")["tips"] != "").all()
    tree = ladder(400)
    deep = ko_dataset(dict.fromkeys(tree.tips, COMMON))
    deep = replace(deep, reference=write_tree(tree, "newick"))
    branches, said = reported(ancestors, deep, "branches", of="kos")
    assert branches["tips"].str.count("t").sum() <= 100 * 400
    assert (branches["tips"] != "").tolist() == (branches["organisms"] < 281).tolist()
    assert any("under 281 organisms" in note for note in said.notes)
    alone = ancestors(deep, "branches", of="kos", node=branches["organisms"].idxmax())
    assert alone["tips"].iloc[0].count("t") == 399


def test_annotation_bias_is_kept_marked_and_listed():
    chlorophyll = "R06282"
    genes = list(atlas.reaction_orthologs()[chlorophyll])
    own = ko_dataset({f"g{n}": COMMON + genes * (n < 2) for n in range(6)})
    own = replace(
        own, sources={"KOs": replace(own.sources["KOs"], biased=frozenset([chlorophyll]))}
    )
    mixed = Dataset.merged([own, atlas.load().select(["eco"])])
    mixed = replace(mixed, reference="(eco:3,((g0:1,g1:1):1,((g2:1,g3:1):1,(g4:1,g5:1):1):1):1);")
    events, said = reported(ancestors, mixed, least=0.01)
    assert set(events["id"][events["annotation_bias"]]) == {chlorophyll}
    assert ancestors(mixed, "biased")["organisms"].to_dict() == {chlorophyll: 2}
    assert "left out, as one source" not in " ".join(said.sentences)
    assert "marked as possible annotation bias" in " ".join(said.notes)
    assert ancestors(mixed.select(own.ids), "biased").empty
    assert "annotation_bias" in ancestors(mixed, "unchanged")


def test_the_fitted_quality_of_genomes_is_a_table_and_drafts_are_named():
    genes = [f"K1{number:04}" for number in range(300)] + list(UNIVERSAL_KOS)
    dataset = ko_dataset({id_: genes[:: 1 + (id_ == "o02")] for id_ in EIGHT.ids})
    dataset = replace(dataset, reference=TREE)
    genomes, said = reported(ancestors, dataset, "genomes", of="kos", within="Node7")
    assert genomes["fitted_completeness"].to_dict() == pytest.approx({"o02": 50, "o03": 100}, abs=9)
    assert any("weak evidence of losses: o02" in each for each in said.notes)


def test_the_share_that_a_module_needs_is_an_option():
    dataset = metaphylo.load(organisms="eco,stm,bsu,mja,pae")
    usual, strict = (
        ancestors(dataset, "characters", of="modules", **more) for more in ({}, {"module_share": 1})
    )
    assert usual["organisms"].sum() > strict["organisms"].sum()


def test_too_many_states_are_refused_before_the_fit(monkeypatch):
    dataset = metaphylo.load(organisms="eco,stm,bsu,mja")
    monkeypatch.setattr("metaphylo.analyses.ancestors.tables.MOST_STATES", 3000)
    assert len(metaphylo.ancestors(dataset, "states", node="eco,stm")) == 1
    monkeypatch.setattr("metaphylo.api.ancestors.reconstructed", None)
    with pytest.raises(metaphylo.InputError, match="more than 3,000 cells"):
        metaphylo.ancestors(dataset, "states")
