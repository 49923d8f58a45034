import copy
import io
import random
from math import comb

import networkx as nx
import numpy as np
import pytest

from metaphylo import from_graphs
from metaphylo.analyses.conserved import balls, pathways, reports
from metaphylo.analyses.conserved.neighbourhood import neighbourhood
from metaphylo.analyses.conserved.networks import networks_of
from metaphylo.analyses.conserved.regions import TooManyTies, conserve
from metaphylo.errors import InputError
from metaphylo.model.catalogue import Step
from metaphylo.sources import atlas
from tests.analyses.conserved import oracle
from tests.builders import dataset_of

THYMIDINE_PATH = ["C00214", "C00364", "C00363", "C00459"]


def relatives(seed, count, nodes=22):
    """Graphs that each lose and gain a few of one ancestor's edges."""
    rng = random.Random(seed)

    def edges(many):
        return [tuple(f"n{end:02}" for end in rng.sample(range(nodes), 2)) for _ in range(many)]

    ancestor = edges(nodes + 2)
    return [
        nx.DiGraph([edge for edge in ancestor if rng.random() < 0.88] + edges(rng.randrange(3)))
        for _ in range(count)
    ]


def networks(graphs):
    return networks_of(from_graphs({f"g{row}": graph for row, graph in enumerate(graphs)}))


def labelled(found, edges):
    nodes = found.networks.view.nodes
    return frozenset((nodes[a], nodes[b]) for a, b in found.networks.edges[edges])


@pytest.mark.parametrize(
    ("seed", "count", "radius"), [(0, 2, 1), (1, 2, 3), (2, 2, 20), (3, 3, 2), (4, 5, 1), (5, 4, 3)]
)
def test_scores_and_regions_equal_the_oracle(seed, count, radius):
    graphs, threshold = relatives(seed, count), 0.6123
    compared = networks(graphs)
    values = {node: oracle.pair_values(graphs, node, radius) for node in compared.view.nodes}
    for k in range(1, comb(count, 2) + 1):
        found = conserve(compared, radius, threshold, k)
        applicable = {node: sum(s <= threshold for s, _ in own) for node, own in values.items()}
        assert found.pairs.tolist() == list(applicable.values())
        for own, score, bits in zip(values.values(), found.scores, found.bits, strict=True):
            assert score == pytest.approx(own[k - 1][0] if len(own) >= k else np.inf)
            if len(own) >= k:
                assert bits == pytest.approx(np.mean([saved for _, saved in own[:k]]), abs=1e-5)
        conserved = {node for node, pairs in applicable.items() if pairs >= k}
        assert {compared.view.nodes[node] for node in found.nodes} == conserved
        assert {labelled(found, r.edges) for r in found.regions} == oracle.regions(
            graphs, conserved, k
        )
        saved = [region.bits for region in found.regions]
        assert saved == sorted(saved, reverse=True)


def test_the_order_of_networks_changes_nothing():
    graphs = relatives(6, 5)
    forth, back = (
        reports.node_table(conserve(networks(each), 2)) for each in (graphs, graphs[::-1])
    )
    assert len(forth) > 3
    assert forth.equals(back)


def test_moving_c_or_k_computes_no_score(monkeypatch):
    compared = networks(relatives(7, 4))
    assert conserve(compared, 2).k == 3
    monkeypatch.setattr(balls, "score_balls", None)
    assert len(conserve(compared, 2, 0.2, 5).nodes) < len(conserve(compared, 2, 1.5, 1).nodes)
    with pytest.raises(TypeError):
        conserve(compared, 3)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"radius": 0}, "radius must lie"),
        ({"k": 4}, "between 1 and 3"),
        ({"threshold": float("nan")}, "threshold must be"),
        ({"share": 5}, "share must be"),
        ({"share": 0.1, "threshold": 1}, "not both"),
    ],
)
def test_settings_out_of_range(settings, message):
    with pytest.raises(InputError, match=message):
        conserve(networks(relatives(0, 3)), **settings)


def test_networks_without_a_common_label_show_examples():
    with pytest.raises(InputError, match="no label in common: g0 has a, b; g1 has x, y"):
        networks([nx.Graph(["ab"]), nx.Graph(["xy"])])


def test_equal_networks_allow_no_threshold_at_any_radius():
    with pytest.raises(TooManyTies, match=r"No larger radius allows one$") as raised:
        conserve(networks(relatives(0, 1) * 2), share=0.05)
    assert raised.value.radius is None


def test_neighbourhoods_are_the_balls_and_degrees_ignore_direction():
    graphs = relatives(8, 3)
    found = conserve(networks(graphs), 2)
    labels = np.array(found.networks.view.nodes)
    for centre, label in enumerate(labels):
        around = neighbourhood(found, centre, "g2", "g0")
        for graph, hops in zip((graphs[2], graphs[0]), around.hops, strict=True):
            assert set(labels[hops >= 0]) == set(
                oracle.ball(graph, label, 2) if label in graph else ()
            )
        degrees = [graph.to_undirected().degree(label) for graph in graphs if label in graph]
        assert found.networks.degrees[centre] == pytest.approx(np.mean(degrees))


def test_a_cut_neighbourhood_shows_both_sides():
    stars = [nx.star_graph(["hub", "both", *(f"{x}{n}" for n in range(9))]) for x in "ab"]
    found = conserve(networks(stars), 1)
    nearest = neighbourhood(found, found.networks.position["hub"], "g0", "g1").nearest(6)
    labels = [found.networks.view.nodes[node] for node in nearest]
    assert labels == ["hub", "a0", "b0", "both", "a1", "b1"]


def chain(pathway, letter, length):
    return [
        Step.of(
            pathway=pathway,
            reactions=[f"R{letter}{i}"],
            enzymes=[f"1.1.{ord(letter)}.{i}"],
            substrates=[f"{letter}{i}"],
            products=[f"{letter}{i + 1}"],
            reversible=False,
        )
        for i in range(length)
    ]


def test_pathways_against_chance_and_the_graphml_file():
    kept, changed = chain("00001", "a", 4), chain("00002", "b", 4)
    turned = [s._replace(substrates=s.products, products=s.substrates) for s in changed]
    found = conserve(networks_of(dataset_of({"x": kept + changed, "y": kept + turned})), 1, 0)
    table = pathways.enrichment(found).set_index("pathway")
    assert table[["nodes", "conserved", "expected"]].to_numpy().tolist() == [
        [5, 5, 2.5],
        [5, 0, 2.5],
    ]
    # One chain of two is conserved, which is no surprise.
    assert table["p"].tolist() == pytest.approx([6 / 11, 1])
    assert list(pathways.region_pathways(found, found.region(1))) == ["00001"]

    graph = nx.read_graphml(io.BytesIO(reports.graphml(found)))
    assert nx.shortest_path(graph, "a0", "a4") == sorted(graph)
    assert graph.edges["a0", "a1"] == {
        "region": 1,
        "organisms": "x, y",
        "reactions": "Ra0",
        "enzymes": "1.1.97.0",
        "pathways": "00001",
    }


@pytest.mark.parametrize("threshold", [0, 0.9, 3])
def test_p_and_q_equal_their_definitions(threshold):
    found = conserve(networks_of(atlas.load().select(["eco", "bsu"])), 3, threshold)
    table = pathways.enrichment(found)
    graph, scored, kept = nx.Graph(found.networks.edges.tolist()), set(found.ranked), found.nodes
    orders = (
        [centre, *(node for _, node in nx.bfs_edges(graph, centre, sort_neighbors=sorted))]
        for centre in scored
    )
    patches = [np.isin([node for node in order if node in scored], kept) for order in orders]
    p = [
        np.mean([True, *(each[:size].sum() >= hits for each in patches if len(each) >= size)])
        for size, hits in zip(table["nodes"], table["conserved"], strict=True)
    ]
    scaled = [value * len(p) / rank for rank, value in enumerate(p, 1)]
    assert len(table) > 30
    assert table["p"].tolist() == pytest.approx(p, rel=1e-9)
    assert table["q"].tolist() == pytest.approx([min(scaled[i:]) for i in range(len(p))])


def test_conservation_that_ignores_pathways_finds_none():
    """It comes in patches all the same, which a hypergeometric test takes for findings."""
    found = conserve(networks_of(atlas.load().select(["eco", "bsu"])))
    graph, generator = nx.Graph(found.networks.edges.tolist()), np.random.default_rng(0)
    shares = []
    for _ in range(10):
        centres = generator.choice(found.ranked, 12).tolist()
        near = nx.multi_source_dijkstra_path_length(graph, centres, 3)
        patchy = copy.copy(found)
        vars(patchy)["nodes"] = np.intersect1d(list(near), found.ranked)
        shares.append((pathways.enrichment(patchy)["p"] <= 0.05).mean())
    assert np.mean(shares) <= 0.05


def test_human_against_yersinia(kegg2018):
    compared = networks_of(kegg2018.select(["hsa", "ypk"]))
    path = [compared.position[node] for node in THYMIDINE_PATH]
    found = conserve(compared)
    assert (len(compared.has_node.any(axis=0).nonzero()[0]), len(found.ranked)) == (1923, 773)
    assert (len(found.nodes), len(conserve(compared, 3, 0.7).nodes)) == (392, 270)
    assert found.scores[path].round(4).tolist() == [0.8542, 0.7480, 0.4335, 0.4335]
    assert len(set(found.region_of[path]) - {0}) == 1
    # The citrate cycle, but not photosynthetic carbon fixation, whose map shares reactions.
    assert pathways.held_pathways(found) & {"00020", "00710"} == {"00020"}
    assert conserve(compared, 20).scores[path].round(4).tolist() == [0.8814, 0.88, 0.8779, 0.8779]

    with pytest.raises(TooManyTies, match="110 of all 1,923 score 0") as raised:
        conserve(compared, share=0.05)
    # 104 nodes lie in small parts that the two networks have alike, and so score 0 at any radius.
    assert (raised.value.radius, raised.value.share) == (None, 0.06)
    with pytest.raises(TooManyTies, match="Radius 3 allows one"):
        conserve(compared, 1, share=0.06)
    for share in 0.06, 0.2:
        strict = conserve(compared, share=share)
        next_score = strict.scores[strict.scores > strict.threshold].min()
        assert len(strict.nodes) < share * 1923 <= (strict.scores <= next_score).sum()
