from dataclasses import replace

import numpy as np
import pytest

from metaphylo import memory
from metaphylo.errors import InputError
from metaphylo.methods import mmal
from metaphylo.methods.mmal.options import Options
from metaphylo.methods.mmal.similarity import UNITS, reaction_similarity
from metaphylo.model.catalogue import Step
from metaphylo.model.pathway_graphs import PathwayGraphs
from tests.builders import dataset_of, random_dataset
from tests.methods.mmal import oracle


@pytest.fixture(scope="module")
def three(kegg2018):
    return PathwayGraphs.of(kegg2018.select(["eco", "hsa", "mja"]))


def assert_equals_oracle(dataset, pathway, seed, **options):
    graphs = oracle.reaction_graphs(dataset, pathway)
    weights = Options(**options).weights
    expected = oracle.Alignment(graphs, dataset.catalogue.fingerprints, seed, weights)
    alignment = mmal.align(PathwayGraphs.of(dataset), pathway, seed, **options)
    assert (alignment.largest, list(alignment.nodes)) == (expected.largest, expected.nodes)
    for id_, row in zip(dataset.ids, alignment.matches, strict=True):
        assert alignment.matched(id_) == tuple(map(expected.matchings[id_].get, expected.nodes))
        assert {alignment.reactions[match] for match in row[row >= 0]} == set(graphs[id_])
    assert np.array_equal(alignment.affinity, expected.affinity)
    assert alignment.modules.tolist() == expected.labels

    def named(edges):
        return {(alignment.nodes[u], alignment.nodes[v]) for u, v in edges}

    first, second = dataset.ids[:2]
    scored = mmal.compare_module(alignment, first, second).module
    assert expected.modules()[scored] == expected.fullest_module(first, second)
    for number, module in enumerate(expected.modules()):
        comparison = mmal.compare_module(alignment, first, second, number)
        assert named(comparison.first) == expected.edges(first, module)
        assert named(comparison.second) == expected.edges(second, module)
        parts = expected.common_parts(first, second, module) or [set()]
        assert named(comparison.largest_common) in parts
        assert len(comparison.largest_common) == max(map(len, parts))


@pytest.mark.parametrize("seed", range(12))
def test_generated_pathways_equal_the_oracle(seed):
    dataset = random_dataset(seed, pathways=1, reactions=3 + 3 * seed)
    options = [{}, {"input_weight": 0, "output_weight": 0}, {"enzyme_weight": 0, "input_weight": 1}]
    assert_equals_oracle(dataset, "00001", seed, **options[seed % 3])


@pytest.mark.parametrize("pathway", ["00010", "00020", "00061", "00230", "00860", "00970"])
def test_real_pathways_equal_the_oracle(kegg2018, pathway):
    assert_equals_oracle(kegg2018.select(["bsu", "eco", "hsa", "mge", "mja"]), pathway, 0)


def test_steps_with_partial_enzymes_or_no_compounds_equal_the_oracle():
    enzymes = [["1.1.1.-"], ["1.1.1.-", "2.7.1.1"], ["1.1.1.1"], ["1.11.1.1"], ["-.-.-.-"], []]
    steps = [
        Step.of(
            pathway="00010",
            reactions=[f"R{number}"],
            enzymes=own,
            substrates=["a", "b"][: number % 3],
            products=[],
            reversible=False,
        )
        for number, own in enumerate(enzymes)
    ]
    assert_equals_oracle(dataset_of({"x": steps, "y": steps[1::2]}), "00010", 0)
    assert_equals_oracle(dataset_of({"x": steps[::3], "y": steps[:1]}), "00010", 0)


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [("R01082", "R01900", 0.418841), ("R00342", "R00709", 0.6), ("R00351", "R00351", 0.859677)],
)
def test_similarities_in_the_citrate_cycle(three, one, other, expected):
    pathway = three.pathways["00020"].pathway
    units = reaction_similarity(pathway, Options().weights).units
    found = units[pathway.reactions.index(one), pathway.reactions.index(other)]
    assert found / UNITS == pytest.approx(expected, abs=1e-6)


def test_affinity_in_the_citrate_cycle(three):
    alignment = mmal.align(three, "00020", 0)
    entry = alignment.nodes.index("R01082"), alignment.nodes.index("R01900")
    assert alignment.affinity[entry] == pytest.approx(3.547101, abs=1e-6)
    assert alignment.affinity.sum() == pytest.approx(1241.6245, abs=1e-4)


def test_the_citrate_cycle_as_one_module(three, monkeypatch):
    monkeypatch.setattr(memory, "alignments", memory.Memory(0))
    monkeypatch.setattr(mmal.alignment, "cluster", lambda h, seed: np.zeros(len(h), dtype=int))
    [scores] = mmal.pathway_scores(oracle.only(three, ["00020"]), 0)
    assert scores.pair(0, 1) == 21 / 38


def test_other_structures_are_not_answered_from_memory():
    dataset = random_dataset(0)
    assert_equals_oracle(dataset, "00001", 0)
    catalogue = replace(dataset.catalogue, fingerprints={})
    assert_equals_oracle(replace(dataset, catalogue=catalogue), "00001", 0)


def test_a_pathway_that_nobody_has():
    with pytest.raises(InputError, match="pathway 09999"):
        mmal.align(PathwayGraphs.of(random_dataset(0)), "09999", 0)
