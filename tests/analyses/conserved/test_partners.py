"""Homologs are judged by the interaction partners that they share."""

import io
from math import comb

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import metaphylo
from metaphylo.errors import InputError
from tests.builders import upload_report

PROTEASOME = {"P23639", "P25451", "P21242", "P40303", "P32379", "P21243", "P23638"}
SM_RING = {"P43321", "P54999", "Q06217", "Q12330", "P40204", "P40018", "Q02260"}
MCM_HELICASE = {"P29469", "P24279", "P30665", "P29496", "P53091", "P38132"}


def species(graphs, paired):
    """A dataset of networks on numbers, of which the first ``paired`` are homologs."""
    files = {
        f"{name}.edges": "".join(f"{name}{a} {name}{b}\n" for a, b in graph.edges)
        for name, graph in graphs.items()
    }
    first, *others = graphs
    hits = (f"{first}{n}\t{other}{n}\t0.5\n" for other in others for n in range(paired))
    return upload_report(files | {"hits.tsv": "".join(hits)}).details.dataset


def screens(seed):
    """Two unrelated screens that both hold one complex."""
    graphs = [nx.gnm_random_graph(120, 300, seed=2 * seed + each) for each in range(2)]
    return {name: nx.compose(g, nx.complete_graph(7)) for name, g in zip("fy", graphs, strict=True)}


def test_p_and_q_equal_their_definitions():
    graphs = screens(0)
    table = metaphylo.conserved(species(graphs, 90)).scores
    paired = {int(id_.partition("|y")[2]) for id_ in table.index}
    for id_, row in table.iterrows():
        node, others = int(id_.partition("|y")[2]), len(paired) - 1
        a, b = (set(graph[node]) & paired for graph in graphs.values())
        ways = sum(
            comb(len(a), k) * comb(others - len(a), len(b) - k)
            for k in range(len(a & b), len(b) + 1)
        )
        assert row["shared_partners"] == len(a & b)
        assert row["p"] == pytest.approx(ways / comb(others, len(b)))
    scaled = table["p"].to_numpy() * len(table) / np.arange(1, len(table) + 1)
    assert table["q"].tolist() == pytest.approx([min(scaled[i:]) for i in range(len(table))])
    assert set(table.index[table["conserved"]]) >= {f"f{n}|y{n}" for n in range(7)}


def test_unrelated_screens_with_hubs_have_no_conserved_protein():
    def screen(seed):
        graph = nx.barabasi_albert_graph(150, 3, seed=seed)
        return nx.relabel_nodes(
            graph, dict(enumerate(np.random.default_rng(seed).permutation(150)))
        )

    results = [species({"f": screen(n), "y": screen(n + 50)}, 150) for n in range(10)]
    assert sum(not metaphylo.conserved(each, radius=1).nodes.empty for each in results) <= 1


def test_the_score_decides_on_request_and_without_homologs():
    dataset = species(screens(1), 90)
    assert "pairs of homologs" in repr(metaphylo.conserved(dataset))
    for settings in {"by": "score"}, {"threshold": 1.9}, {"share": 0.1}:
        assert "nodes in both networks" in repr(metaphylo.conserved(dataset, **settings))
    with pytest.raises(InputError, match="applies to the score"):
        metaphylo.conserved(dataset, by="partners", threshold=1)
    with pytest.raises(InputError, match="with a table of homologs"):
        metaphylo.conserved(metaphylo.load(organisms="eco,bsu"), by="partners")


def test_a_share_is_one_of_the_paired_proteins():
    graph = nx.gnm_random_graph(600, 1200, seed=0)
    graph.add_edges_from(nx.gnm_random_graph(40, 160, seed=1).edges)
    other = graph.copy()
    other.remove_edges_from(list(graph.edges)[::5])
    found = metaphylo.conserved(species({"f": graph, "y": other}, 40), radius=1, share=0.1)
    assert 0 < len(found.nodes) < 4


def test_yeast_and_fly_show_their_complexes(shared_data, cli, tmp_path):
    dataset = metaphylo.import_files(shared_data / "interactions" / "yeast-fly")
    found = metaphylo.conserved(dataset)
    assert (len(found.scores), len(found.nodes)) == (840, 29)
    assert found.scores.loc["P32366|Q9W4P5", "degree"] == (26 + 22) / 2
    assert found.scores["score"].sum() == pytest.approx(2576.300005)  # as in version 0.2.0
    best = found.nodes.nlargest(2, "shared_partners")
    assert {(id_[:6], n) for id_, n in best["shared_partners"].items()} == {
        ("P23639", 7),
        ("P43321", 7),
    }
    assert sorted(found.regions["nodes"], reverse=True)[:5] == [9, 8, 7, 7, 6]

    for number, complex_ in enumerate([PROTEASOME, MCM_HELICASE], 1):
        assert all(protein in found.svg(number) for protein in complex_)
    graphs = [nx.parse_graphml(found.graphml(number)) for number in (1, 2, 3, 4)]
    for complex_ in PROTEASOME, SM_RING, MCM_HELICASE:
        assert any(complex_ <= {id_[:6] for id_ in graph} for graph in graphs)

    metaphylo.save(dataset, tmp_path / "data")
    printed = cli("conserved", "--data", tmp_path / "data", "--table", "regions")
    assert pd.read_table(io.StringIO(printed.out))["members"].tolist() == list(
        found.regions["members"]
    )
    by_share = metaphylo.conserved(dataset, share=0.05).nodes
    assert 0 < len(by_share) < 42 and by_share["shared_partners"].all()
