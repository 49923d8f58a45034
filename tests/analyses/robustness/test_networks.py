"""Trees and errors on plain networks, with and without homologs."""

from dataclasses import replace
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

import metaphylo
from metaphylo.analyses.robustness.evolution import Evolution
from metaphylo.errors import InputError
from metaphylo.methods.recipe import Recipe
from metaphylo.model import dataset_file
from metaphylo.model.homolog_groups import homolog_groups
from metaphylo.model.homologs import Hit, Homologs, HomologTables
from metaphylo.model.unused import without_unused
from tests.analyses.conserved.test_partners import species
from tests.analyses.robustness.test_errors import elements, original, perturbed


def arrows(one_way, undirected):
    graph = nx.gnm_random_graph(300, undirected, seed=1).to_directed()
    graph.add_edges_from(nx.gnm_random_graph(300, one_way, seed=2).edges)
    return metaphylo.from_graphs({"a": graph})


def links(edges):
    return {frozenset(edge) for edge in edges}


@pytest.mark.parametrize(("one_way", "undirected"), [(0, 900), (900, 0), (400, 500)])
def test_wrong_links_move_the_share_that_they_say_and_keep_their_kind(one_way, undirected):
    dataset = arrows(one_way, undirected)
    before = original("rdl", dataset)["a"]
    steps = [perturbed("rdl", "links", rate, dataset=dataset)["a"] for rate in (0, 0.2, 0.5)]
    after = steps[-1]
    assert steps[0] == before
    assert all(before ^ low <= before ^ high for low, high in pairwise(steps))
    assert len(links(before) - links(after)) == pytest.approx(len(links(before)) / 4, rel=0.03)
    assert len(links(after)) == pytest.approx(len(links(before)), rel=0.01)
    assert len(after) == pytest.approx(len(before), rel=0.01)
    if not one_way:
        assert after == {(b, a) for a, b in after}


def test_a_full_undirected_network_has_no_room_for_new_links():
    dataset = metaphylo.from_graphs({"a": nx.complete_graph(5)})
    assert len(links(perturbed("rdl", "links", 1, dataset=dataset)["a"])) == 5


def test_an_undirected_ancestor_has_undirected_descendants():
    evolution = Evolution.of(arrows(0, 900), Recipe.of("rdl"), "graph", "a")
    states = [evolution.ancestor, evolution.after(evolution.ancestor, 0.2, 1)]
    before, after = elements(evolution.view(("a", "b"), states)).values()
    assert before != after == {(b, a) for a, b in after}
    assert len(before) == len(after) == 1800


def relatives():
    """Two pairs of relatives, in each a large and a small screen."""
    graphs = {}
    for seed, names in enumerate(["ab", "cd"]):
        whole = nx.compose(nx.cycle_graph(80), nx.gnm_random_graph(80, 300, seed=seed))
        small = whole.copy()
        small.remove_edges_from([(a, b) for a, b in whole.edges if b - a > 45])
        graphs |= dict(zip(names, [whole, small], strict=True))
    return graphs


def unpaired(graphs):
    return metaphylo.from_graphs(
        {name: nx.relabel_nodes(graph, f"{name}{{}}".format) for name, graph in graphs.items()}
    )


def test_networks_that_share_almost_nothing_get_no_tree(cli, tmp_path):
    dataset = unpaired(relatives())
    for job in metaphylo.tree, metaphylo.robustness, metaphylo.figure:
        with pytest.raises(InputError, match=r"No two of these networks.*table of homologs"):
            job(dataset, "rdl")
    assert any("only follow" in note for note in metaphylo.distances(dataset, "rdl").attrs["notes"])
    metaphylo.save(dataset, tmp_path / "data")
    for command in "tree", "robustness", "compare":
        printed = cli(command, "--data", tmp_path / "data", "--method", "rdl", code=2)
        assert "table of homologs" in printed.err


def test_one_stranger_among_networks_is_named():
    graphs = relatives() | {"stranger": nx.path_graph("xyz")}
    with pytest.raises(InputError, match=r"stranger and the others \(a, b, c, d\)"):
        metaphylo.tree(metaphylo.from_graphs(graphs), "rdl")


def test_with_homologs_results_are_those_of_networks_with_common_labels():
    paired, common = species(relatives(), 80), metaphylo.from_graphs(relatives())
    expected = metaphylo.distances(common, "rdl").to_numpy()
    bare = metaphylo.distances(replace(paired, homologs=None), "rdl").to_numpy()
    assert not np.allclose(bare, expected)
    shared = dataset_file.from_bytes(dataset_file.to_bytes(without_unused(paired)), "sent")
    for dataset in paired, shared:
        assert metaphylo.distances(dataset, "rdl").to_numpy() == pytest.approx(expected)
    splits = metaphylo.split_survival(paired, "rdl", rate=0.1, replicates=3)
    assert splits[["organisms", "survival"]].to_numpy().tolist() == [["a,b", 1.0]]


def test_a_group_of_homologs_has_one_protein_of_each_network():
    def table(first, second, *pairs):
        hits = Homologs.of("hits", [Hit(*pair.split(), 1) for pair in pairs], False)
        return replace(hits, networks=((first, second),))

    tables = [table("a", "b", "a1 b1"), table("b", "c", "b1 c1"), table("a", "c", "a2 c1")]
    networks = {"a": ["a1", "a2", "x"], "b": ["b1", "x"], "c": ["c1"], "d": ["a1"]}
    assert homolog_groups(HomologTables.of(tables), networks) == [
        (("a", "a1"), ("b", "b1"), ("d", "a1")),
        (("a", "a2"), ("c", "c1")),
        (("a", "x"),),
        (("b", "x"),),
    ]
