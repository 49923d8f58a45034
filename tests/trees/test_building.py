import tracemalloc
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
import skbio
from hypothesis import given
from scipy.spatial.distance import squareform

from metaphylo import jobs
from metaphylo.errors import InputError
from metaphylo.model.distances import Distances
from metaphylo.trees import bme, kitsch, nj
from metaphylo.trees.building import BUILDERS, RankedDistances, available_builders, build
from metaphylo.trees.formats import write_tree
from metaphylo.trees.rooting import at_midpoint
from metaphylo.trees.tree import Tree
from tests.conftest import missing
from tests.trees import plain
from tests.trees.plain import parsed, random_distances, random_tree, seeds


@pytest.fixture(params=BUILDERS)
def builder(request):
    if request.param not in available_builders():
        missing("PHYLIP")
    return request.param


def distances_along(tree):
    return Distances(tuple(sorted(tree.tips)), squareform([*plain.path_lengths(tree).values()]))


def balanced_length(tree, distances):
    """Pauplin's formula."""
    hops = dict(nx.shortest_path_length(plain.graph(tree).to_undirected()))
    return sum(
        2.0 ** (1 - hops[x][y]) * distances.matrix[i, j]
        for (i, x), (j, y) in combinations(enumerate(distances.ids), 2)
    )


@pytest.mark.parametrize("size", [3, 4, 5, 9, 40, 150])
@pytest.mark.parametrize("seed", range(3))
def test_nj_equals_scikit_bio(seed, size):
    distances = random_distances(seed, size)
    expected = parsed(str(skbio.tree.nj(skbio.DistanceMatrix(distances.matrix, distances.ids))))
    tree = build(distances)
    assert tree.splits == expected.splits
    ours, theirs = (
        {each.split(node): length for node, length in enumerate(each.lengths)}
        for each in (tree, expected)
    )
    assert ours == pytest.approx(theirs)


@given(seeds)
def test_nj_equals_scikit_bio_on_distances_that_are_no_metric(seed):
    matrix = squareform(np.random.default_rng(seed).random(30 * 29 // 2) ** 3)
    ids = tuple(map(str, range(30)))
    expected = parsed(str(skbio.tree.nj(skbio.DistanceMatrix(matrix, ids))))
    tree = build(Distances(ids, matrix))
    assert tree.splits == expected.splits
    assert min(tree.lengths) >= 0


@given(seeds)
def test_additive_distances_give_their_tree_back_despite_ties(seed):
    true = random_tree(seed)
    for name in ("nj", "bme"):
        tree = build(distances_along(true), name)
        assert plain.path_lengths(tree) == pytest.approx(plain.path_lengths(true))


def test_clocklike_distances_give_their_tree_back(builder):
    true = parsed("((('a (1)':1,b_long_identifier:1):2,c:3):1,(d:2.5,e:2.5):1.5);")
    tree = build(distances_along(true), builder)
    assert plain.path_lengths(tree) == pytest.approx(plain.path_lengths(true))
    assert plain.clades(at_midpoint(tree)) == plain.clades(true)


def test_upgma_weighs_clusters_by_their_size():
    tree = build(Distances(tuple("abcd"), squareform([1.0, 2, 6, 2, 6, 12])), "upgma")
    assert plain.depths(tree) == pytest.approx(dict.fromkeys("abcd", 4))


def test_bme_shortens_the_nj_tree():
    distances = random_distances(0, 40)
    tree = build(distances, "bme")
    assert balanced_length(tree, distances) < balanced_length(build(distances), distances)
    assert sum(tree.lengths) == pytest.approx(balanced_length(tree, distances))


@pytest.mark.parametrize("size", [4, 5, 12, 60, 300])
def test_scikit_bio_finds_no_interchange_after_bme_and_the_same_lengths(size):
    distances = random_distances(1, size)
    tree = build(distances, "bme")
    start = skbio.TreeNode.read([write_tree(tree, "newick")])
    matrix = skbio.DistanceMatrix(distances.matrix, distances.ids)
    expected = parsed(str(skbio.tree.nni(start, matrix, balanced=True, neg_as_zero=True)))
    ours, theirs = (
        {each.split(node): length for node, length in enumerate(each.lengths)}
        for each in (tree, expected)
    )
    assert ours == pytest.approx(theirs)


def test_tiles_and_threads_change_no_bme_tree(monkeypatch):
    distances = random_distances(2, 150)
    whole = build(distances, "bme")
    monkeypatch.setattr(bme, "TILE", 37)
    tiled = build(distances, "bme")
    assert tiled.parents == whole.parents
    assert tiled.lengths == pytest.approx(whole.lengths)
    with jobs.running(threads=1):
        assert build(distances, "bme") == tiled


def test_bme_gives_back_a_ladder_deeper_than_its_weights_reach():
    steps = np.arange(3 * bme.LEVELS)
    matrix = np.abs(steps[:, None] - steps) + 2.0 * (steps[:, None] != steps)
    tree = build(Distances(tuple(f"{step:03}" for step in steps), matrix), "bme")
    assert list(plain.path_lengths(tree).values()) == pytest.approx(squareform(matrix))


@given(seeds)
def test_bme_ends_at_a_local_optimum_from_any_start(seed):
    distances, unrelated = random_distances(seed, 25), random_distances(seed + 1, 25)
    start, _ = nj.join_neighbours(unrelated.matrix.copy())
    parents, lengths = bme.interchange(distances.matrix, start)
    tree = Tree.of(parents.tolist(), lengths.tolist(), [*distances.ids, *[""] * 23])
    assert sum(tree.lengths) == pytest.approx(balanced_length(tree, distances))
    matrix = skbio.DistanceMatrix(distances.matrix, distances.ids)
    better = skbio.tree.nni(
        skbio.TreeNode.read([write_tree(tree, "newick")]), matrix, balanced=True
    )
    assert parsed(str(better)).splits == tree.splits


def test_single_precision_gives_the_same_tree_in_half_the_memory():
    distances = random_distances(3, 600)
    single = Distances(distances.ids, distances.matrix.astype(np.float32))
    assert build(single, "bme").splits == build(distances, "bme").splits
    tracemalloc.start()
    build(single, "bme")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < distances.matrix.nbytes


def test_ranks_decide_ties_where_distances_carry_them():
    matrix = squareform(np.random.default_rng(0).integers(0, 3, 66).astype(float))
    ids, ranks = tuple("abcdefghijkl"), tuple(range(12))
    tree = build(RankedDistances(ids[::-1], matrix, ranks=ranks), "bme")
    swapped = dict(zip(ids, ids[::-1], strict=True))
    renamed = Tree(tree.parents, tree.lengths, tuple(swapped.get(x, x) for x in tree.labels))
    assert renamed == build(Distances(ids, matrix), "bme")


def test_order_decides_no_tie_and_the_input_is_untouched(builder):
    matrix = squareform(np.random.default_rng(0).integers(0, 3, 66).astype(float))
    matrix.flags.writeable = False
    ids = tuple("abcdefghijkl")
    backwards = Distances(ids[::-1], matrix[::-1, ::-1])
    assert build(Distances(ids, matrix), builder) == build(backwards, builder)


@pytest.mark.parametrize("size", [3, 4, 6])
def test_identical_organisms(builder, size):
    tree = build(Distances(tuple("abcdef"[:size]), np.zeros((size, size))), builder)
    assert sorted(tree.tips) == list("abcdef"[:size])
    assert not tree.has_lengths


@pytest.mark.parametrize(
    ("distances", "name", "message"),
    [
        (random_distances(0, 2), "nj", "at least three organisms, not 2"),
        (random_distances(0, 4), "fitch", "Unknown tree builder 'fitch'"),
        (Distances(tuple("abc"), squareform([1, np.nan, 1])), "nj", "finite"),
    ],
)
def test_refusals(distances, name, message):
    with pytest.raises(InputError, match=message):
        build(distances, name)


def test_kitsch_missing(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "kitsch" not in available_builders()
    with pytest.raises(InputError, match="PHYLIP, which is not installed"):
        build(random_distances(0, 4), "kitsch")


@pytest.mark.parametrize("builder", ["kitsch"], indirect=True)
def test_kitsch_limits(builder, monkeypatch):
    with pytest.raises(InputError, match=f"at most {kitsch.MAX_TIPS} organisms"):
        build(random_distances(0, kitsch.MAX_TIPS + 1), builder)
    monkeypatch.setattr(kitsch, "TIMEOUT_SECONDS", 0.05)
    with pytest.raises(InputError, match="did not finish"):
        build(random_distances(0, kitsch.MAX_TIPS), builder)
