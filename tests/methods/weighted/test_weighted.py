import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import metaphylo
from metaphylo import jobs
from metaphylo.analyses.phylogeny import inference
from metaphylo.methods import weighted
from metaphylo.methods.recipe import Recipe
from metaphylo.methods.weighted import containment, prior, redundancy, stability
from metaphylo.methods.weighted.patterns import Patterns
from metaphylo.model.dataset import Dataset, Organism
from metaphylo.model.families import Families
from metaphylo.model.views import CharacterSets
from metaphylo.trees.formats import read_newick
from metaphylo.trees.rooting import at_midpoint
from metaphylo.trees.scores import clade_recovery
from tests.builders import family_dataset, random_dataset
from tests.methods.weighted import oracle
from tools.atlas_builder import prior as prior_builder

RECIPE = Recipe.of("weighted")


def view_of(present, characters=None):
    present = np.asarray(present, dtype=bool)
    ids = tuple(f"o{row:03}" for row in range(len(present)))
    return CharacterSets(ids, characters or tuple(map(str, range(present.shape[1]))), present)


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
    view = view_of(present, (*list(prior.table())[::50][:100], *map(str, range(50))))
    view = replace(view, present=present[np.argsort(weighted.distances(view, 0).ranks)])
    weights = weighted.character_weights(view)
    wanted = oracle.character_weights(view.present, prior.prior_of(view.characters))
    step = 1 / weights.sum()  # weights are rounded up to whole numbers
    assert weights * step == pytest.approx(wanted / wanted.sum(), rel=2e-3, abs=step)
    expected = oracle.matrix([set(np.flatnonzero(row)) for row in view.present], weights)
    assert weighted.distances(view, 0).matrix == pytest.approx(expected, abs=1e-9)


def counted(counts):
    rows = {
        f"o{n:03}": {f"f{c:03}": int(k) for c, k in enumerate(row) if k}
        for n, row in enumerate(counts)
    }
    return family_dataset(rows)


@pytest.mark.parametrize(("seed", "organisms"), [(3, 8), (4, 24)])
def test_copy_numbers_equal_the_oracle(seed, organisms):
    counts = evolved(seed, organisms, 60) * np.random.default_rng(seed).geometric(
        0.3, (organisms, 60)
    )
    counts = counts[np.argsort(inference.distances(counted(counts), RECIPE).ranks)]
    present = oracle.with_copies(counts)
    weights = oracle.character_weights(present, np.ones(present.shape[1]))
    expected = oracle.matrix([set(np.flatnonzero(row)) for row in present], weights)
    assert inference.distances(counted(counts), RECIPE).matrix == pytest.approx(expected, abs=1e-3)


def test_copy_numbers_count_only_where_all_are_real():
    real = counted([[1, 1], [1, 5], [1, 1]])
    assert metaphylo.distances(real).iloc[0].gt(0).tolist() == [False, True, False]
    parts = metaphylo.explain(real, "o000", "o001")
    assert parts["name"].tolist() == ["f001 (2 or more copies)", "f001 (4 or more copies)"]
    assert parts["value"].sum() == pytest.approx(metaphylo.distances(real).iloc[0, 1])
    partly = replace(real.families["families"], counted=np.array([True, True, False]))
    assert not metaphylo.distances(replace(real, families={"families": partly})).any(axis=None)
    view = CharacterSets.of(real)
    dropped = replace(view, present=view.present & [True, False])  # as the jackknife does
    assert not weighted.distances(dropped, 0).matrix.any()


def test_the_prior_is_what_the_atlas_teaches():
    assert prior_builder.table() == pytest.approx(prior.table(), rel=0.02)
    # Archaeal and bacterial lipids are inherited; beta-galactosidase comes and goes.
    assert min(prior.prior_of(["K17104", "2.5.1.41"])) > 10 * max(prior.prior_of(["K01190"]))


def test_the_richest_shared_characters_are_read():
    dataset = random_dataset(0, organisms=3)
    kos = Families.from_lists([["K00001"], ["K00001", "K99999"], ["K00002"]])
    enzymes = Families.from_lists([["1.1.1.1", "1.1.1.-"], ["1.1.1.1"], ["2.7.1.1"]])
    gappy = Families.from_lists([["K00001"], [], ["K00002"]])
    partial = Families.from_lists([["1.1.1.-"], ["1.1.1.1"], ["2.7.1.1"]])
    for lists, said in [
        ({"kos": kos, "enzymes": enzymes}, "3 KOs"),
        ({"kos": gappy, "enzymes": enzymes}, "2 EC numbers"),
        ({"kos": gappy, "enzymes": partial}, "reactions"),
    ]:
        assert f" {said}, " in inference.notes(replace(dataset, families=lists), RECIPE)[0]


def test_a_large_selection_changes_only_in_rounding_and_redundancy(monkeypatch):
    view = view_of(evolved(9, 200))
    matrix = weighted.distances(view, 0).matrix
    monkeypatch.setattr(containment, "SINGLE_PRECISION_ABOVE", 100)
    single = weighted.distances(view, 0).matrix
    assert single.dtype == np.float32
    assert (single == single.T).all()
    assert single == pytest.approx(matrix, abs=1e-5)
    monkeypatch.setattr(redundancy, "MOST_ORGANISMS", 100)
    assert weighted.distances(view, 0).matrix == pytest.approx(matrix, abs=0.02)


def test_a_few_organisms_weigh_unknown_characters_alike():
    # All seven patterns that could split four organisms occur; only their counts tell the tree.
    splits = [[1, 1, 0, 0]] * 9 + [[1, 0, 1, 0], [1, 0, 0, 1], *np.eye(4).tolist()]
    view = view_of(np.transpose([*splits, [1, 1, 1, 1], [0, 0, 0, 0]]))
    weights = weighted.character_weights(view)
    assert weights / weights[0] == pytest.approx([1] * 16 + [0])
    assert RECIPE.tree(view).has_split(view.ids[:2])


def test_a_reaction_that_marks_a_clade_outweighs_a_scattered_one():
    present = np.vstack([evolved(4, 20), evolved(5, 20)])
    marker, scattered = np.arange(40) < 20, np.arange(40) % 2 == 0
    patterns = Patterns.of(np.column_stack([present, marker, scattered]))
    matrix = containment.distance_matrix(patterns.present, patterns.sizes)
    weights = stability.stability_of(patterns, matrix)[patterns.pattern_of]
    assert weights[-2] > 10 * weights[-1]


def test_copies_of_a_reaction_add_little_weight():
    present = evolved(6, 80)
    once = weighted.character_weights(view_of(present))[0]
    copies = weighted.character_weights(view_of(np.hstack([present, present[:, [0] * 9]])))
    assert 10 * copies[0] == pytest.approx(once * 10 ** (12 / 80), rel=0.02)


@pytest.mark.parametrize("organisms", [2, 3, 14])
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
    rows = rng.permutation(300)
    with jobs.running(threads=1):
        shuffled = weighted.distances(view_of(present[rows]), 1).matrix
    assert shuffled.tobytes() == matrix[np.ix_(rows, rows)].tobytes()
    for module in (containment, redundancy, stability):
        monkeypatch.setattr(module, "ROWS_PER_TILE", 37)
    assert weighted.distances(view_of(present), 0).matrix == pytest.approx(matrix, rel=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_ties_fall_by_content(seed):
    rng = np.random.default_rng(seed)
    present = np.unique(rng.random((7 + 2 * seed, 12)) < 0.5, axis=0)
    view, rows = view_of(present), rng.permutation(len(present))
    scrambled = view_of(present[rows])
    names = {view.ids[new]: view.ids[old] for new, old in enumerate(rows)}
    assert renamed(RECIPE.tree(scrambled), names) == RECIPE.tree(view)


def test_the_same_tree_with_ids_scrambled_and_lineages_removed(kegg2018, shared_data):
    listed = shared_data / "kegg-2018" / "samples" / "random-200-1.txt"
    sample, rng = kegg2018.select(listed.read_text().split()), np.random.default_rng(0)
    codes = [f"x{number}" for number in rng.permutation(len(sample))]
    organisms = [Organism(c, "", o.source) for c, o in zip(codes, sample.organisms, strict=True)]
    bare = Dataset.of(sample.catalogue, organisms, sample.has_step(), sample.sources.values())
    lists = Families.of(
        sample.families["enzymes"].ids, sample.families["enzymes"].has()[np.argsort(codes)]
    )
    bare = replace(bare, families={"enzymes": lists})
    names, expected = dict(zip(codes, sample.ids, strict=True)), inference.tree(sample, RECIPE)
    assert renamed(inference.tree(bare, RECIPE), names).splits == expected.splits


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


def test_riesia_stays_inside_arsenophonus(shared_data):
    folder = shared_data / "arsenophonus"
    counts = pd.read_csv(folder / "ko_hits-MATRIX.txt", sep="\t", index_col=0).iloc[:, 2:]
    tree = RECIPE.tree(CharacterSets(tuple(counts), tuple(counts.index), counts.to_numpy().T > 0))
    others = [name for name in counts if re.search("thracensis|nematophila|Proteus|Provid", name)]
    assert len(others) == 4
    assert tree.has_split(others)
    assert not tree.has_split([*others, *(name for name in counts if "Riesia" in name)])


def test_the_yeasts_kos_give_most_of_their_sequence_tree(shared_data):
    folder = shared_data / "yeasts"
    tree = inference.tree(metaphylo.import_files(folder / "kos.tsv.gz"), RECIPE)
    assert clade_recovery(tree, read_newick((folder / "tree.nwk").read_text(), "yeasts")) >= 0.6
