import numpy as np
import pytest

from metaphylo.errors import InputError
from metaphylo.model.catalogue import Step
from metaphylo.model.pathway_graphs import PathwayGraphs
from tests.builders import dataset_of, random_dataset
from tests.methods.mmal import oracle


def step(reaction, substrate, product, reversible=False, pathway="00010"):
    return Step.of(
        pathway=pathway,
        reactions=[reaction],
        substrates=[substrate],
        products=[product],
        reversible=reversible,
    )


def named_edges(graphs, row):
    names = graphs.pathway.reactions
    return {(names[u], names[v]) for organism, u, v in graphs.edges() if organism == row}


def assert_equals_oracle(dataset, pathway):
    graphs = PathwayGraphs.of(dataset).pathways[pathway]
    for row, expected in enumerate(oracle.reaction_graphs(dataset, pathway).values()):
        assert set(np.array(graphs.pathway.reactions)[graphs.present[row]]) == set(expected)
        assert named_edges(graphs, row) == set(expected.edges)


@pytest.mark.parametrize("seed", range(5))
def test_generated_graphs_equal_the_oracle(seed):
    assert_equals_oracle(random_dataset(seed), "00002")


@pytest.mark.parametrize("pathway", ["00010", "00061", "00230"])
def test_real_graphs_equal_the_oracle(kegg2018, pathway):
    assert_equals_oracle(kegg2018.select(["eco", "hsa", "mge"]), pathway)


def test_sizes_on_kegg_2018(kegg2018):
    view = PathwayGraphs.of(kegg2018.select(["eco", "hsa", "mja"]))
    citrate_cycle = view.pathways["00020"]
    assert citrate_cycle.present.sum(axis=1).tolist() == [19, 23, 7]
    assert np.bincount(citrate_cycle.edges()[:, 0]).tolist() == [29, 38, 1]
    assert sum(len(named_edges(graphs, 0)) for graphs in view.pathways.values()) == 1754


def test_an_edge_runs_back_only_between_two_reversible_reactions():
    steps = [step("R1", "a", "b", True), step("R2", "b", "c", True), step("R3", "c", "d")]
    graphs = PathwayGraphs.of(dataset_of({"x": steps})).pathways["00010"]
    assert named_edges(graphs, 0) == {("R1", "R2"), ("R2", "R1"), ("R2", "R3")}


def test_drawings_are_united_within_a_pathway_only():
    chain = [step("R1", "a", "b"), step("R2", "c", "d"), step("R3", "e", "f")]
    redrawn = [step("R1", "a", "c"), step("R1", "a", "e", pathway="00020")]
    view = PathwayGraphs.of(dataset_of({"x": chain, "y": redrawn}))
    assert named_edges(view.pathways["00010"], 0) == {("R1", "R2")}
    assert view.pathways["00020"].holders.tolist() == [False, True]


def test_other_edges_leave_the_original_as_it_was():
    steps = [step("R1", "a", "b"), step("R2", "b", "c"), step("R3", "x", "y")]
    graphs = PathwayGraphs.of(dataset_of({"x": steps, "y": steps[:2]})).pathways["00010"]
    rewired = graphs.with_edges(np.array([[1, 1, 0], [0, 2, 0], [0, 2, 0], [0, 1, 1]]))
    assert rewired.edges().tolist() == [[0, 2, 0], [1, 1, 0]]
    assert graphs.edges().tolist() == [[0, 0, 1], [1, 0, 1]]
    assert graphs.with_edges(graphs.edges()[:0]).edges().shape == (0, 3)
    with pytest.raises(ValueError, match="its organism has"):
        graphs.with_edges(np.array([[1, 0, 2]]))


@pytest.mark.parametrize(
    ("own", "message"),
    [([], "network of y is empty"), ([step("R2", "a", "b", pathway="")], "No reaction of y lies")],
)
def test_an_organism_outside_all_pathways_is_named(own, message):
    with pytest.raises(InputError, match=message):
        PathwayGraphs.of(dataset_of({"x": [step("R1", "a", "b")], "y": own}))


def test_plain_networks_are_refused():
    edge = Step.of(substrates=["a"], products=["b"], reversible=False)
    with pytest.raises(InputError, match="plain networks"):
        PathwayGraphs.of(dataset_of({"x": [edge]}))
