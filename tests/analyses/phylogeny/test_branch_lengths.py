from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from metaphylo.analyses.phylogeny import branch_lengths, gene_content, polytomies
from metaphylo.analyses.phylogeny.backbone import backbone
from metaphylo.analyses.phylogeny.balanced_lengths import balanced_lengths
from metaphylo.analyses.phylogeny.gene_content import GeneContent
from metaphylo.methods import weighted
from metaphylo.methods.weighted.containment import one_way
from metaphylo.model.views import CharacterSets
from metaphylo.sources import atlas
from metaphylo.trees.formats import write_tree
from metaphylo.trees.tree import Tree
from tests.builders import ko_dataset
from tests.trees.plain import depths, graph, random_tree


def evolved(tree, seed=0, characters=600):
    rng = np.random.default_rng(seed)
    has = [rng.random(characters) < 0.5]
    for parent in tree.parents[1:]:
        has.append(has[parent] ^ (rng.random(characters) < 0.03))
    kos = np.array([f"K{number:05}" for number in range(1, characters + 1)])
    return ko_dataset({id_: kos[has[node]].tolist() for id_, node in tree.node_of.items()})


def star(ids):
    return Tree.of([-1, *[0] * len(ids)], [0] * (len(ids) + 1), ["", *ids])


def clades(tree):
    return {frozenset(tree.tips_below(node)) for node in range(len(tree.parents))}


def test_distances_are_those_of_weighted():
    dataset = evolved(random_tree(0, 20))
    content = GeneContent.of(dataset)
    rows = [content.row_of[id_] for id_ in dataset.ids]
    expected = weighted.distances(CharacterSets.of(dataset), 0).matrix
    assert content.distances(rows, rows) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_balanced_lengths_match_a_sum_over_all_pairs(seed):
    tree = random_tree(seed, 9, widest=2)
    content = GeneContent.of(evolved(tree, seed))
    links = graph(tree).to_undirected()
    links.add_edge(*(ends := tuple(links[0])))
    links.remove_node(0)

    def tips(node, away):
        further = [each for each in links[node] if each != away]
        found = {tip: share / 2 for each in further for tip, share in tips(each, node).items()}
        return found or {node: 1}

    def lacking(own, other):
        has = {id_: content.present[row] for id_, row in content.row_of.items()}
        return sum(
            own[a] * other[b] * (content.weights @ (has[a] & ~has[b])) / (content.weights @ has[a])
            for a, b in product(own, other)
        )

    def square(a, b):
        return (one_way(lacking(a, b), 1) + one_way(lacking(b, a), 1)) ** 2

    def halves(node, away):
        return [tips(each, node) for each in links[node] if each != away] or [{node: 1}] * 2

    found = balanced_lengths(tree, content)
    for node, parent in enumerate(tree.parents[1:], 1):
        lower = node if tree.children[node] else tree.labels[node]
        upper = parent or next(end for end in ends if end != lower)
        below, above = halves(lower, upper), halves(upper, lower)
        across = sum(square(a, b) for a, b in product(below, above)) / 4
        expected = across - (square(*below) + square(*above)) / 2
        assert found[node] == pytest.approx(expected / (1 if parent else 2), abs=1e-9)


@pytest.mark.parametrize(("most", "recovered"), [(256, 0.9), (12, 0.5)])
def test_a_polytomy_is_resolved_into_the_true_clades(monkeypatch, most, recovered):
    monkeypatch.setattr(polytomies, "MOST_CHILDREN", most)
    true = random_tree(1, 40, widest=2)
    found, places = polytomies.resolved(star(true.tips), GeneContent.of(evolved(true)))
    assert {len(below) for below in found.children} == {0, 2}
    assert [found.labels[place] for place in places] == ["", *true.tips]
    assert len(found.splits & true.splits) >= recovered * len(true.splits)


def test_no_matrix_grows_with_the_tree_and_identical_genomes_stay_unresolved(monkeypatch):
    monkeypatch.setattr(polytomies, "MOST_CHILDREN", 8)
    monkeypatch.setattr(gene_content, "MOST_TO_LEARN_FROM", 10)
    widths, distances = [], GeneContent.distances
    monkeypatch.setattr(
        GeneContent, "distances", lambda *given: widths.append(len(given[2])) or distances(*given)
    )
    dataset = ko_dataset({f"g{number}": ["K00001", "K00002"] for number in range(200)})
    found = branch_lengths.from_gene_content(star(dataset.ids), dataset)
    assert max(widths) <= 32
    assert len(found.resolved.children[0]) == 200
    assert found.lengths[1:] == pytest.approx(1)


def test_the_taxonomy_keeps_its_clades_and_gets_lengths_from_gene_content():
    found = backbone(atlas.load().select(["eco", "ece", "ecc", "stm", "bsu", "syn", "mja"]))
    length = dict(zip(found.names, found.lengths, strict=True))
    assert max(length["eco"], length["ece"]) < length["bsu"] < length["mja"]
    assert clades(found.tree) < clades(found.resolved)
    assert max(map(len, found.tree.children)) > 2


@pytest.mark.parametrize("seed", range(6))
def test_lengths_are_positive_and_scaled_and_ids_play_no_part(seed):
    tree = random_tree(seed)
    dataset = evolved(tree, seed)
    estimated = branch_lengths.from_gene_content(tree, dataset)
    own = branch_lengths.model_lengths(tree)
    for lengths, resolved in ((own, replace(tree, lengths=tuple(own))), estimated):
        assert min(*lengths[1:], *resolved.lengths[1:]) > 0
        reach = depths(replace(tree, lengths=tuple(lengths)))
        assert sum(reach.values()) / len(reach) == pytest.approx(1)
        assert depths(resolved) == pytest.approx(reach)
    other = dict(zip(dataset.ids, reversed(dataset.ids), strict=True))
    kos, has = np.array(dataset.families["kos"].ids), dataset.families["kos"].has()
    renamed = ko_dataset(
        {other[id_]: kos[has[row]].tolist() for id_, row in dataset.position.items()}
    )
    relabelled = replace(tree, labels=tuple(other.get(label, "") for label in tree.labels))
    again = branch_lengths.from_gene_content(relabelled, renamed)
    assert again.lengths == pytest.approx(estimated.lengths)


@pytest.mark.parametrize(
    ("widest", "lengths", "is_kept"), [(2, [1, 2], True), (2, [4], False), (5, [1, 2], False)]
)
def test_equal_lengths_or_many_polytomies_leave_relatedness_to_gene_content(
    widest, lengths, is_kept
):
    tree = random_tree(0, 14, widest, lengths)
    found = backbone(replace(evolved(tree), reference="[&R] " + write_tree(tree, "newick")))
    assert len(set(found.lengths[1:])) == len(lengths)
    assert (found.resolved.lengths == tuple(found.lengths)) == is_kept
