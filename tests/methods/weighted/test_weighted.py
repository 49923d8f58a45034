from dataclasses import replace

import numpy as np
import pytest

from metaphylo import jobs
from metaphylo.analyses.phylogeny import inference
from metaphylo.methods import weighted
from metaphylo.methods.recipe import Recipe
from metaphylo.methods.weighted import containment, redundancy, stability
from metaphylo.model.dataset import Dataset, Organism
from metaphylo.model.views import ReactionSets
from metaphylo.trees.rooting import at_midpoint
from tests.builders import random_dataset
from tests.methods.weighted import oracle

RECIPE = Recipe.of("weighted")


def view_of(present):
    present = np.asarray(present, dtype=bool)
    ids = tuple(f"o{row:03}" for row in range(len(present)))
    return ReactionSets(ids, tuple(f"R{n:04}" for n in range(present.shape[1])), present)


def evolved(seed, organisms, reactions=150):
    """Each organism is a changed copy of an earlier one. Reactions change at their own rates."""
    rng = np.random.default_rng(seed)
    rates, rows = rng.uniform(0, 0.5, reactions) ** 2, [rng.random(reactions) < 0.5]
    while len(rows) < organisms:
        rows.append(rows[rng.integers(len(rows))] ^ (rng.random(reactions) < rates))
    return np.array(rows)


def renamed(tree, names):
    return replace(tree, labels=tuple(names.get(label, "") for label in tree.labels))


@pytest.mark.parametrize(("seed", "organisms"), [(0, 9), (1, 20), (2, 35)])
def test_equals_the_oracle(seed, organisms):
    present = evolved(seed, organisms)
    present = present[np.argsort(weighted.distances(view_of(present), 0).ranks)]
    weights = weighted.reaction_weights(view_of(present))
    assert weights == pytest.approx(oracle.reaction_weights(present), rel=1e-3)
    expected = oracle.matrix([set(np.flatnonzero(row)) for row in present], weights)
    assert weighted.distances(view_of(present), 0).matrix == pytest.approx(expected, abs=1e-4)


def test_a_few_organisms_weigh_all_reactions_alike():
    # All seven patterns that could split four organisms occur; only their counts tell the tree.
    splits = [[1, 1, 0, 0]] * 9 + [[1, 0, 1, 0], [1, 0, 0, 1], *np.eye(4).tolist()]
    view = view_of(np.transpose([*splits, [1, 1, 1, 1], [0, 0, 0, 0]]))
    assert weighted.reaction_weights(view).tolist() == [1] * 16 + [0]
    assert RECIPE.tree(view).has_split(view.ids[:2])


def test_a_reaction_that_marks_a_clade_outweighs_a_scattered_one():
    present = np.vstack([evolved(4, 20), evolved(5, 20)])
    marker, scattered = np.arange(40) < 20, np.arange(40) % 2 == 0
    weights = weighted.reaction_weights(view_of(np.column_stack([present, marker, scattered])))
    assert weights[-2] > 3 * weights[-1]


def test_copies_of_a_reaction_add_little_weight():
    present = evolved(6, 80)
    once = weighted.reaction_weights(view_of(present))[0]
    copies = weighted.reaction_weights(view_of(np.hstack([present, present[:, [0] * 9]])))
    assert 10 * copies[0] == pytest.approx(once * 10 ** (8 / 80), rel=0.02)


@pytest.mark.parametrize("organisms", [2, 3, 12])
def test_identical_disjoint_and_empty_organisms(organisms):
    def matrix(present):
        return weighted.distances(view_of(present), 0).matrix

    assert not matrix(np.ones((organisms, 5))).any()
    assert not matrix(np.zeros((organisms, 5))).any()
    assert matrix(np.eye(organisms)) == pytest.approx(1 - np.eye(organisms))
    assert matrix(np.eye(organisms)[:, 1:])[0, 1:] == pytest.approx(0.5)


def test_neither_threads_nor_tiles_nor_order_change_the_distances(monkeypatch):
    present = evolved(7, 300)
    matrix = weighted.distances(view_of(present), 0).matrix
    assert (matrix == matrix.T).all()
    assert not matrix.diagonal().any()
    rng = np.random.default_rng(0)
    rows, columns = rng.permutation(300), rng.permutation(150)
    with jobs.running(threads=1):
        shuffled = weighted.distances(view_of(present[rows][:, columns]), 1).matrix
    assert shuffled.tobytes() == matrix[np.ix_(rows, rows)].tobytes()
    for module in (containment, redundancy, stability):
        monkeypatch.setattr(module, "ROWS_PER_TILE", 37)
    assert weighted.distances(view_of(present), 0).matrix == pytest.approx(matrix)


@pytest.mark.parametrize("seed", range(10))
def test_ties_fall_by_content(seed):
    rng = np.random.default_rng(seed)
    present = np.unique(rng.random((7 + 2 * seed, 12)) < 0.5, axis=0)
    view, rows = view_of(present), rng.permutation(len(present))
    scrambled = view_of(present[rows][:, rng.permutation(12)])
    names = {view.ids[new]: view.ids[old] for new, old in enumerate(rows)}
    assert renamed(RECIPE.tree(scrambled), names) == RECIPE.tree(view)


def test_the_same_tree_with_ids_scrambled_and_lineages_removed(kegg2018, shared_data):
    listed = shared_data / "kegg-2018" / "samples" / "random-200-1.txt"
    sample, rng = kegg2018.select(listed.read_text().split()), np.random.default_rng(0)
    codes = [f"x{number}" for number in rng.permutation(len(sample))]
    organisms = [Organism(c, "", o.source) for c, o in zip(codes, sample.organisms, strict=True)]
    bare = Dataset.of(sample.catalogue, organisms, sample.has_step(), sample.sources.values())
    names, expected = dict(zip(codes, sample.ids, strict=True)), inference.tree(sample, RECIPE)
    assert renamed(inference.tree(bare, RECIPE), names).splits == expected.splits

    view = RECIPE.view(bare)
    view = replace(view, present=view.present[:, rng.permutation(len(view.reactions))])
    assert renamed(RECIPE.tree(view), names) == RECIPE.tree(RECIPE.view(sample))


def test_a_recipe_and_inference_give_one_tree():
    dataset = random_dataset(8, organisms=40)
    assert at_midpoint(RECIPE.tree(RECIPE.view(dataset))) == inference.tree(dataset, RECIPE)


def test_beats_jaccard_on_real_organisms(kegg2018, shared_data):
    files = sorted((shared_data / "kegg-2018" / "samples").glob("random-200-*"))
    samples = [kegg2018.select(file.read_text().split()) for file in files]
    ours, jaccard = (
        np.mean([inference.scores(sample, recipe).clade_recovery for sample in samples])
        for recipe in (RECIPE, Recipe.of("jaccard"))
    )
    assert ours >= jaccard + 0.10
