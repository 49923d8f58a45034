from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import metaphylo
from metaphylo import jobs, memory
from metaphylo.analyses.phylogeny import inference
from metaphylo.analyses.phylogeny.support import Jackknife, support
from metaphylo.errors import InputError
from metaphylo.methods.recipe import Recipe
from metaphylo.methods.registry import METHODS
from metaphylo.model.families import Families
from tests.builders import dataset_of, random_dataset


@pytest.mark.parametrize("method", METHODS)
def test_support_equals_trees_built_without_those_pathways(method):
    dataset, recipe = random_dataset(7, organisms=9, pathways=8), Recipe.of(method, seed=2)
    trees = []
    for mask in map(Jackknife.of(dataset, recipe).kept, range(6)):
        kept = {
            step.pathway for step, keep in zip(dataset.catalogue.steps, mask, strict=True) if keep
        }
        assert len(kept) == 5  # of 8, less 37%
        in_kept = np.array([step.pathway in kept for step in dataset.catalogue.steps])
        trees.append(inference.tree(dataset.with_steps(dataset.has_step() & in_kept), recipe))
    splits = inference.tree(dataset, recipe).splits
    long = [{t.split(n) for n, length in enumerate(t.lengths) if length > 0} for t in trees]
    expected = {split: sum(split in each for each in long) / 6 for split in splits}
    assert support(dataset, recipe, 6).shares == expected
    memory.clear()
    with jobs.running(threads=1):
        assert support(dataset, recipe, 6).shares == expected


@pytest.mark.parametrize("method", ["jaccard", "rdl", "weighted"])
def test_splits_among_identical_organisms_have_no_support(method):
    steps = random_dataset(7, pathways=8).catalogue.steps
    dataset = dataset_of({**dict.fromkeys("abcde", steps[::2]), "x": steps[::3], "y": steps[::5]})
    shares = support(dataset, Recipe.of(method), 10).shares
    assert shares.pop(inference.tree(dataset, Recipe.of(method)).split_of("abcde")) == 1
    assert set(shares.values()) == {0}


def test_plain_networks_drop_edges():
    dataset = metaphylo.from_graphs({str(n): nx.path_graph(101) for n in range(3)})
    assert [Jackknife.of(dataset, Recipe.of("rdl")).kept(n).sum() for n in range(2)] == [63, 63]


def test_weighted_drops_the_kos_that_it_reads():
    dataset, recipe = random_dataset(7, organisms=9), Recipe.of("weighted")
    ids, has = [f"K{n:05}" for n in range(100)], np.random.default_rng(0).random((9, 100)) < 0.7
    dataset = replace(dataset, families={"kos": Families.of(ids, has)})
    masks = list(map(Jackknife.of(dataset, recipe).kept, range(5)))
    assert {mask.sum() for mask in masks} == {63}
    trees = [
        inference.tree(replace(dataset, families={"kos": dataset.families["kos"].only(m)}), recipe)
        for m in masks
    ]
    found = support(dataset, recipe, 5)
    assert found.shares == {s: sum(s in tree.splits for tree in trees) / 5 for s in found.shares}
    assert "37% of the KOs" in found.note


def test_too_many_replicates_are_refused_before_any_work(monkeypatch):
    monkeypatch.delattr(inference, "tree")
    with pytest.raises(InputError, match="1 to 10,000 replicates"):
        metaphylo.tree(random_dataset(0), support=20_000)
