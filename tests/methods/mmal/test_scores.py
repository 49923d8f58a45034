from dataclasses import replace

import numpy as np
import pytest

from metaphylo import jobs
from metaphylo.analyses.phylogeny import inference
from metaphylo.errors import InputError
from metaphylo.methods import mmal
from metaphylo.methods.mmal.pathway_scores import TILE_ROWS
from metaphylo.methods.recipe import Recipe
from metaphylo.methods.registry import METHODS
from metaphylo.model.dataset import Dataset
from metaphylo.model.pathway_graphs import PathwayGraphs
from metaphylo.trees.scores import shared_splits
from tests.builders import dataset_of, random_dataset
from tests.methods.mmal import oracle
from tests.methods.mmal.oracle import only

OPTIONS = [
    {},
    {"all_modules": True},
    {"share": 1},
    {"share": 0.75, "all_modules": True},
    {"enzyme_weight": 0.1, "input_weight": 0.7, "output_weight": 0.2},
]


def without(dataset, lacking):
    """The dataset after each organism has lost the pathways in {row: pathways}."""
    has_step = dataset.has_step()
    for row, pathways in lacking.items():
        has_step[row] &= [step.pathway not in pathways for step in dataset.catalogue.steps]
    return dataset.with_steps(has_step)


def patchy_dataset(seed):
    dataset = random_dataset(seed)
    has_step = dataset.has_step()
    has_step[5] = has_step[1]
    return without(
        dataset.with_steps(has_step), {0: ["00001"], 2: ["00001", "00003"], 7: ["00001"]}
    )


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("seed", range(3))
def test_generated_distances_equal_the_oracle(seed, options):
    dataset = patchy_dataset(seed)
    found = mmal.distances(PathwayGraphs.of(dataset), seed, **options)
    assert found.ids == dataset.ids
    assert found.matrix == pytest.approx(oracle.distances(dataset, seed, **options), abs=1e-14)


@pytest.fixture(scope="module")
def real(kegg2018):
    dataset = kegg2018.select(["afu", "eco", "hsa", "mge", "mja", "mpn"])
    pathways = ["00010", "00020", "00030", "00061", "00240", "00290", "00670", "00790"]
    return dataset, {pathway: oracle.reaction_graphs(dataset, pathway) for pathway in pathways}


@pytest.mark.parametrize("options", OPTIONS)
def test_real_distances_equal_the_oracle(real, options):
    dataset, graphs = real
    found = mmal.distances(only(PathwayGraphs.of(dataset), graphs), 0, **options)
    expected = oracle.distances(dataset, 0, graphs_by_pathway=graphs, **options)
    assert found.matrix == pytest.approx(expected, abs=1e-14)


def test_more_organisms_than_a_word_or_a_tile_holds_equal_the_oracle():
    dataset = random_dataset(2, organisms=TILE_ROWS + 5, pathways=1, reactions=24)
    view = PathwayGraphs.of(dataset)
    assert len(mmal.pathway_scores(view, 0)[0].graphs.edge_counts) > 64
    assert mmal.distances(view, 0).matrix == pytest.approx(oracle.distances(dataset, 0), abs=1e-14)


@pytest.mark.parametrize("all_modules", [False, True])
@pytest.mark.parametrize("is_large", [False, True])
def test_rewired_graphs_equal_the_oracle(all_modules, is_large):
    dataset = random_dataset(0, 6, pathways=1, reactions=60) if is_large else patchy_dataset(0)
    rng = np.random.default_rng(0)
    view = PathwayGraphs.of(dataset)
    options = {"all_modules": all_modules, "share": 0.5}
    before = mmal.distances(view, 0, **options).matrix
    rewired, expected = {}, {}
    for pathway, graphs in view.pathways.items():
        possible = np.argwhere(graphs.present[:, :, None] & graphs.present[:, None, :])
        edges = possible[rng.random(len(possible)) < 0.4]
        rewired[pathway] = graphs.with_edges(edges)
        expected[pathway] = oracle.reaction_graphs(dataset, pathway)
        names = np.array(graphs.pathway.reactions)
        for row, graph in enumerate(expected[pathway].values()):
            graph.clear_edges()
            graph.add_edges_from(names[[u, v]] for own, u, v in edges if own == row and u != v)
    found = mmal.distances(replace(view, pathways=rewired), 0, **options).matrix
    if is_large:  # a module's edges take several words
        [scores] = mmal.pathway_scores(replace(view, pathways=rewired), 0)
        assert np.diff(scores.graphs.starts).max() > 1
    assert found == pytest.approx(
        oracle.distances(dataset, 0, graphs_by_pathway=expected, **options), abs=1e-14
    )
    assert mmal.distances(view, 0, **options).matrix.tobytes() == before.tobytes()


def test_tiles_and_threads_give_equal_bytes():
    view = PathwayGraphs.of(random_dataset(1, organisms=2 * TILE_ROWS + 9, reactions=9))
    expected = mmal.distances(view, 0, share=0.5).matrix
    assert np.array_equal(expected, expected.T)
    for threads in (1, 2):
        with jobs.running(threads=threads, resumable=True):
            assert mmal.distances(view, 0, share=0.5).matrix.tobytes() == expected.tobytes()


def test_the_order_of_organisms_does_not_matter():
    dataset = random_dataset(3)
    steps = dataset.catalogue.steps
    own = [[steps[step] for step in np.flatnonzero(row)] for row in dataset.has_step()]
    pairs = list(zip(dataset.ids, own, strict=True))
    backwards = dataset_of(dict(pairs[::-1]), catalogue=dataset.catalogue)
    one, other = (mmal.distances(PathwayGraphs.of(each), 0) for each in (dataset, backwards))
    assert one.matrix.tobytes() == other.matrix.tobytes()


@pytest.mark.parametrize(
    ("share", "note"),
    [
        (1.0, "MMAL used 2 of 4 pathways: those common to all 8 organisms."),
        (0.875, "MMAL used 3 of 4 pathways: those common to at least 87.5% of the 8 organisms."),
    ],
)
def test_the_note_counts_the_pathways(share, note):
    assert mmal.distances(PathwayGraphs.of(patchy_dataset(0)), 0, share=share).notes == (note,)


def test_no_common_pathway_names_the_fewest_organisms_to_leave_out():
    lacking = {1: ["00001"], 2: ["00001"], 3: ["00002"], 4: ["00002"], 5: ["00002"]}
    view = PathwayGraphs.of(without(random_dataset(0, pathways=2), lacking))
    with pytest.raises(InputError, match=r"00001, is missing from o01, o02\. .* share=0\.5 "):
        mmal.distances(view, 0, share=1)


def test_the_offered_share_works():
    pathways = {"00001", "00002", "00003"}
    lacking = {row: pathways - {kept} for row, kept in enumerate(sorted(pathways))}
    view = PathwayGraphs.of(without(random_dataset(0, organisms=3, pathways=3), lacking))
    with pytest.raises(InputError, match=r"share=0\.333 "):
        mmal.distances(view, 0, share=0.5)
    assert np.array_equal(mmal.distances(view, 0, share=0.333).matrix, 1 - np.eye(3))


@pytest.fixture(scope="module")
def hundred(kegg2018, shared_data):
    listed = (shared_data / "kegg-2018" / "samples" / "random-200-1.txt").read_text().split()
    return kegg2018.select(listed[::2])


def test_renaming_organisms_changes_no_split(hundred):
    codes = [f"x{number}" for number in np.random.default_rng(0).permutation(len(hundred))]
    organisms = [
        replace(each, id=code) for each, code in zip(hundred.organisms, codes, strict=True)
    ]
    other = Dataset.of(hundred.catalogue, organisms, hundred.has_step(), hundred.sources.values())
    tree, names = (
        inference.tree(other, Recipe.of("mmal")),
        dict(zip(codes, hundred.ids, strict=True)),
    )
    tree = replace(tree, labels=tuple(names.get(label, "") for label in tree.labels))
    assert tree.splits == inference.tree(hundred, Recipe.of("mmal")).splits


@pytest.mark.parametrize("method", METHODS)
def test_one_reduced_genome_leaves_most_splits(kegg2018, hundred, method):
    joined, recipe = kegg2018.select([*hundred.ids, "ndl"]), Recipe.of(method)
    assert shared_splits(inference.tree(hundred, recipe), inference.tree(joined, recipe)) >= 0.75
