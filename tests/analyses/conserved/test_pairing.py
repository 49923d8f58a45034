import random

import networkx as nx
import pytest

from metaphylo import conserved, from_graphs
from metaphylo.errors import InputError
from metaphylo.io.files import File
from metaphylo.model.pairing import reciprocal_best_hits
from metaphylo.sources.side_tables.homologs import read_homologs
from tests.methods.rdl.oracle import rdl

NETWORKS = {"fly": ["f1", "f2", "f3"], "yeast": ["y1", "y2", "y3"]}


def paired(rows, networks=NETWORKS):
    text = "\n".join(row.strip().replace(" ", "\t") for row in rows.split(","))
    return reciprocal_best_hits(read_homologs(File.of("hits", text.encode())), networks)


@pytest.mark.parametrize("seed", range(8))
def test_best_hits_equal_the_definition_in_any_order_of_rows_and_species(seed):
    rng = random.Random(seed)
    flies, yeasts = ([f"{letter}{n}" for n in range(9)] for letter in "fy")
    score = {(f, y): rng.randint(1, 5) for f in flies for y in yeasts if rng.random() < 0.4}
    ranked = sorted(score, key=lambda pair: (-score[pair], pair))
    best = {id_: next(p for p in ranked if id_ in p) for pair in score for id_ in pair}
    expected = sorted(p for p in score if best[p[0]] == best[p[1]] and not {"f8", "y8"} & set(p))
    rows = [" ".join([*rng.sample(pair, 2), str(value)]) for pair, value in score.items()]
    rng.shuffle(rows)
    assert paired(",".join(rows), {"fly": flies[:8], "yeast": yeasts[:8]}) == expected


def test_all_against_all_and_decorated_ids():
    assert paired("f1 f1 99, f1 f2 90, f1 f9 80, f1 y1 50, y1 y1 99") == [("f1", "y1")]
    assert paired("sp|F1|NAME_DROME uniprotkb:y2 5") == [("f1", "y2")]


def test_ids_that_both_networks_use():
    numbered = {"a": ["1", "2", "3"], "b": ["1", "2", "4"]}
    assert paired("1 2 9, 3 4 9", numbered) == [("1", "2"), ("3", "4")]
    assert paired("2 1 9, 4 3 9", numbered) == [("1", "2"), ("3", "4")]
    with pytest.raises(InputError, match="which column is which network"):
        paired("1 2 9", numbered)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("p q 1", "match neither network. The table pairs p with q; fly has f1, f2, f3; yeast has"),
        ("f1 q 1", "none of its ids is in yeast"),
        ("f1 q 9, f1 y1 1", "no two proteins"),
    ],
)
def test_a_table_that_pairs_nothing_says_why(rows, cause):
    with pytest.raises(InputError, match=cause):
        paired(rows)


def test_only_paired_proteins_are_one_node(tmp_path):
    fly = nx.Graph([("f1", "f2"), ("f2", "same"), ("f1", "same")])
    yeast = nx.Graph([("y1", "y2"), ("y2", "same")])
    (table := tmp_path / "hits").write_text("y1\tf1\t9\ny2\tf2\t9\n")
    found = conserved(from_graphs({"fly": fly, "yeast": yeast}), threshold=9, homologs=table)
    renamed = nx.relabel_nodes(yeast, {"y1": "f1", "y2": "f2", "same": "other"})
    score = rdl(fly.to_directed(), renamed.to_directed())
    assert found.scores["score"].to_dict() == pytest.approx({"f1|y1": score, "f2|y2": score})
    assert found.scores["shared_partners"].tolist() == [1, 1]
    assert (found.scores["bits"] <= 0).all() and found.nodes.empty
