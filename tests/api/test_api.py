import networkx as nx
import pandas as pd
import pytest
from skbio import DistanceMatrix
from skbio.stats.ordination import pcoa

import metaphylo


def test_networkx_graphs_in():
    graphs = {"A": "ab bc cd de ef ce gh", "B": "ab bc cd ad ex cx xy ge"}
    dataset = metaphylo.from_graphs(
        {k: nx.DiGraph(map(tuple, v.split())) for k, v in graphs.items()}
    )
    assert metaphylo.distances(dataset).loc["A", "B"] == pytest.approx(1.294780, abs=1e-6)
    with pytest.raises(metaphylo.InputError, match="plain networks"):
        metaphylo.distances(dataset, "jaccard")


def test_graphs_out_and_in_again_keep_their_distances():
    dataset = metaphylo.load(organisms=["eco", "bsu", "mja"])
    graphs = {id_: metaphylo.compound_graph(dataset, id_) for id_ in dataset.ids}
    assert graphs["eco"].number_of_edges() == metaphylo.info(dataset).loc["eco", "edges"]
    again = metaphylo.distances(metaphylo.from_graphs(graphs))
    pd.testing.assert_frame_equal(again, metaphylo.distances(dataset, "rdl"))


def test_a_matrix_becomes_the_same_tree_and_score():
    dataset = metaphylo.load(preset="green-14")
    matrix = metaphylo.distances(dataset, "jaccard")
    matrix.iloc[0, 0] = 0  # the caller's copy is the caller's to change
    tree = metaphylo.build_tree(matrix.iloc[::-1])
    assert metaphylo.score(tree, metaphylo.tree(dataset, "jaccard"))["robinson_foulds"] == 0
    recovery = metaphylo.score(tree, metaphylo.taxonomy(dataset))["clade_recovery"]
    assert recovery == metaphylo.compare(dataset, "jaccard").loc["jaccard", "clade_recovery"]


def test_a_table_of_enzymes_in_and_a_file_out(tmp_path):
    table = pd.DataFrame(
        {"organism": ["nan", "nan", "001"], "ec": ["1.1.1.1", "4.2.1.2", "4.2.1.2"]}
    )
    metaphylo.save(metaphylo.from_enzymes(table), tmp_path / "own")
    reactions = metaphylo.info(metaphylo.load(tmp_path / "own"))["reactions"]
    assert 0 < reactions["001"] < reactions["nan"]


def test_a_preset_warns_of_whom_it_lacks():
    with pytest.warns(UserWarning, match="mmu, rno"):
        assert len(metaphylo.load(preset="alberich-8")) == 6


def test_a_count_alone_is_spread_over_everything():
    domains = {organism.lineage[0].name for organism in metaphylo.load(count=20).organisms}
    assert (len(metaphylo.load(count=20)), len(domains)) == (20, 3)
    assert len(metaphylo.load(preset="familiar", count=5)) == 5


@pytest.mark.parametrize(
    "job",
    [
        lambda data: metaphylo.pathway_curve(data, orders=0),
        lambda data: metaphylo.misfits(data, top=0),
        lambda data: metaphylo.select(data, count=-1),
    ],
)
def test_a_count_under_one_is_refused(job):
    with pytest.raises(metaphylo.InputError, match="1 or more"):
        job(metaphylo.load(preset="green-14"))


def test_builder_and_seed_are_taken_wherever_a_method_is_named():
    dataset = metaphylo.load(organisms="eco,bsu,mja")
    assert metaphylo.distances(dataset, builder="upgma").attrs["builder"] == "upgma"
    assert metaphylo.neighbours(dataset, "eco", seed=4, builder="nj").attrs["seed"] == 4


def test_a_star_import_gives_the_whole_api():
    names = {}
    exec("from metaphylo import *", names)
    assert {"load", "tree", "conserved", "InputError", "Dataset", "running"} <= names.keys()


@pytest.mark.parametrize("organisms", [3, 28, 260])
def test_an_ordination_is_scikit_bios(organisms):
    dataset = metaphylo.load(count=organisms)
    matrix, ours = metaphylo.distances(dataset, "jaccard"), metaphylo.ordination(dataset, "jaccard")
    theirs = pcoa(DistanceMatrix(matrix.to_numpy(), matrix.index), dimensions=2)
    assert abs(ours[["pcoa1", "pcoa2"]].to_numpy()) == pytest.approx(abs(theirs.samples), abs=1e-7)
    assert ours.attrs["explained"] == pytest.approx(list(theirs.proportion_explained), abs=0.02)


def test_identical_organisms_lie_at_the_origin():
    same = metaphylo.from_graphs(dict.fromkeys("abc", nx.path_graph(5)))
    assert metaphylo.ordination(same)[["pcoa1", "pcoa2"]].eq(0).all(axis=None)
    assert "nan" not in metaphylo.ordination_figure(same)
