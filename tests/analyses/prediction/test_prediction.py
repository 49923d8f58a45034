"""Predictions: the tree's part against plain oracles, and the whole on made-up and real traits."""

import io
import itertools
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import metaphylo
from metaphylo.analyses.prediction import clades, models
from metaphylo.api.reporting import reported
from metaphylo.trees.tree import Tree


def random_tree(tips, seed):
    """With polytomies and equal lengths, so that there are ties."""
    random = np.random.default_rng(seed)
    parents = [-1]
    while len(parents) - len(set(parents[1:])) < tips:
        leaves = sorted(set(range(len(parents))) - set(parents))
        parents += [int(random.choice(leaves))] * int(random.integers(2, 4))
    labels = ["" if node in parents else f"t{node}" for node in range(len(parents))]
    return Tree.of(parents, random.integers(1, 3, len(parents)).tolist(), labels)


@pytest.mark.parametrize("seed", range(6))
def test_nearest_values_equal_those_of_all_shortest_paths(seed):
    tree, random = random_tree(25, seed), np.random.default_rng(seed)
    values, is_known = random.random(len(tree.tips)), random.random(len(tree.tips)) < 0.4
    graph = nx.Graph()
    graph.add_weighted_edges_from((n, p, tree.lengths[n]) for n, p in enumerate(tree.parents) if n)
    expected = []
    for tip in tree.tip_nodes:
        away = nx.single_source_dijkstra_path_length(graph, tip)
        distances = np.array([away[node] for node in tree.tip_nodes])[is_known]
        expected.append(values[is_known][distances == distances.min()].mean())
    assert clades.nearest_values(tree, values, is_known) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(4))
def test_folds_hold_whole_clades_and_some_of_each_class(seed):
    tree = random_tree(200, seed)
    groups, classes = (
        clades.clades_of(tree),
        np.random.default_rng(seed).integers(0, 2, len(tree.tips)),
    )
    folds = clades.folds_of(groups, classes)
    for group in np.unique(groups):
        ids = list(itertools.compress(tree.tips, groups == group))
        assert list(tree.tips_below(tree.ancestor(ids))) == ids and len(ids) <= 21
        assert len(set(folds[groups == group])) == 1
    assert set(zip(folds, classes, strict=True)) == set(itertools.product(range(5), (0, 1)))


@pytest.fixture(scope="module")
def bacteria():
    return metaphylo.load(taxon="Bacteria", count=150)


@pytest.fixture(scope="module")
def planted(bacteria):
    """A reaction that half of them have, and no twin of."""
    table = metaphylo.table(bacteria)
    return table[(table.mean() - 0.5).abs().idxmin()]


def test_a_planted_trait_is_predicted_where_it_is_hidden(bacteria, planted):
    found, said = reported(metaphylo.predict, bacteria, planted.iloc[::2].rename("x"))
    hidden = found[found["value"].isna()]
    assert len(hidden) == 75 and (hidden["predicted"] == planted[hidden.index]).mean() > 0.95
    assert said.details.characters.index[0] == planted.name
    assert not said.details.accuracy.caveat


def test_noise_is_called_unpredictable_and_gets_no_sure_probability(bacteria):
    noise = pd.Series(np.random.default_rng(1).integers(0, 2, 150), bacteria.ids)
    found, said = reported(metaphylo.predict, bacteria, noise.iloc[:100])
    assert any("poorly predictable" in each for each in said.warnings)
    assert found["probability"].between(0.15, 0.85).mean() > 0.95


def test_threads_do_not_change_the_models():
    random = np.random.default_rng(0)
    characters = (random.random((200, 300)) < 0.5).astype(np.float32)
    trait = (characters[:, :5].sum(axis=1) > 2).astype(float)

    def weights(_):
        return [line.weights for line in models.fitted(characters, trait, is_class=True)]

    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(weights, range(12)))
    assert (np.array(together) == weights(None)).all()


def test_a_number_gets_an_interval_that_holds(bacteria, planted):
    number = 10 * planted + np.random.default_rng(0).normal(size=150)
    found, said = reported(metaphylo.predict, bacteria, number.iloc[::2].rename("x"))
    hidden = found[found["value"].isna()]
    assert said.details.accuracy.model > 0.8
    assert number[hidden.index].between(hidden["low"], hidden["high"]).mean() > 0.8


def test_archaea_are_unlike_the_bacteria_that_it_was_trained_on(bacteria, planted):
    both = metaphylo.load(organisms=[*bacteria, "mja", "hal", "sso"])
    with pytest.warns(UserWarning) as caught:
        found = metaphylo.predict(both, planted.rename("x"))
    assert set(found.index[found["unlike_training"]]) == {"mja", "hal", "sso"}
    assert any("unlike any" in str(each.message) for each in caught)


def test_predictions_are_no_evidence_for_a_test(cli, tmp_path):
    example = metaphylo.load(preset="traits")
    with pytest.raises(metaphylo.InputError, match="are predictions"):
        metaphylo.traits(example, metaphylo.predict(example, "Phototroph")["predicted"])
    cli("predict", "--preset", "traits", "--trait", "Phototroph", "-o", path := tmp_path / "p.tsv")
    again = cli("traits", "--preset", "traits", "--metadata", path, "--trait", "predicted", code=2)
    assert "are predictions" in again.err


def test_the_command_starts_with_the_accuracy(cli):
    printed = cli("predict", "--preset", "traits", "--trait", "Phototroph")
    assert printed.err.startswith("On clades that it never saw")
    table = pd.read_csv(io.StringIO(printed.out), sep="\t")
    assert list(table)[:4] == ["organism", "value", "predicted", "probability"]
    assert set(table["predicted"]) == {0, 1}
    same = ("traits", "--preset", "traits", "--trait", "Phototroph", "--table", "predictions")
    assert cli(*same).out == printed.out
    assert "Phototroph, predicted" in cli(*same, "--format", "svg").out


@pytest.mark.filterwarnings("ignore")
def test_the_yeasts_sugars_are_predictable_and_their_warmth_is_not(shared_data):
    folder = shared_data / "yeasts"
    yeasts = metaphylo.import_files(
        folder / "kos.tsv.gz", reference=folder / "tree.nwk", metadata=folder / "traits.tsv"
    )
    for sugar, gene in (("Galactose", "K00849"), ("Lactose", "K01190")):
        assert metaphylo.predict(yeasts, sugar, "accuracy", of="kos").iloc[0, 0] >= 0.88
        assert metaphylo.predict(yeasts, sugar, "genes", of="kos").index[0] == gene
    warmth = metaphylo.predict(yeasts, "Growth at 37°C", of="kos")
    assert any("poorly predictable" in note for note in warmth.attrs["notes"])
