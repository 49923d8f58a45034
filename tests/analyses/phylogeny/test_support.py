import networkx as nx
import numpy as np
import pytest

import metaphylo
from metaphylo import jobs, memory
from metaphylo.analyses.phylogeny import inference
from metaphylo.analyses.phylogeny.support import jackknife_masks, support
from metaphylo.methods.recipe import Recipe
from metaphylo.methods.registry import METHODS
from tests.builders import dataset_of, random_dataset


@pytest.mark.parametrize("method", METHODS)
def test_support_equals_trees_built_without_those_pathways(method):
    dataset, recipe = random_dataset(7, organisms=9, pathways=8), Recipe.of(method, seed=2)
    trees = []
    for mask in jackknife_masks(dataset, 2, 6):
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
    assert [mask.sum() for mask in jackknife_masks(dataset, 0, 2)] == [63, 63]
