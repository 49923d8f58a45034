from dataclasses import replace

import numpy as np
import pytest

from metaphylo.analyses.comparison.breakdown import BASELINE, breakdown, module_differences
from metaphylo.analyses.phylogeny import inference
from metaphylo.methods.recipe import Recipe
from metaphylo.model.families import Families
from metaphylo.sources import atlas
from tests.builders import random_dataset


@pytest.mark.parametrize("method", ["mmal", "jaccard", "weighted"])
@pytest.mark.parametrize("organisms", [3, 20])
def test_the_parts_add_up_to_the_distance(method, organisms):
    dataset, recipe = random_dataset(organisms, organisms=organisms), Recipe.of(method)
    matrix = inference.distances(dataset, recipe).matrix
    for a, b in (0, 1), (2, 0):
        parts = breakdown(dataset, recipe, dataset.ids[a], dataset.ids[b])
        assert parts["value"].sum() == pytest.approx(matrix[a, b], abs=1e-9)
        assert (parts["value"] > 0).all()


def test_mmal_blames_no_pathway_in_which_the_two_are_identical():
    dataset, recipe = atlas.load().select(["eco", "stm", "bsu", "mja", "syn"]), Recipe.of("mmal")
    parts, pathways = breakdown(dataset, recipe, "eco", "stm"), recipe.view(dataset).pathways
    assert parts.index[-1] == BASELINE
    assert len(parts) > 10
    for id_ in parts.index[:-1]:
        assert (
            np.diff(pathways[id_].present[[dataset.row("eco"), dataset.row("stm")]], axis=0)
        ).any()


def test_weighted_explains_in_the_kos_that_it_reads():
    kos = Families.from_lists([["K00370", "K00001"], ["K00001", "K99999"]])
    dataset = replace(random_dataset(0, organisms=2), families={"kos": kos})
    parts = breakdown(dataset, Recipe.of("weighted"), "o00", "o01")
    assert parts.attrs["unit"] == "KO"
    assert parts["only_in"].to_dict() == {"K00370": "o00", "K99999": "o01"}


def test_modules_tell_a_methanogen_from_a_denitrifier():
    table = module_differences(atlas.load(), "pae", "mja")
    assert table.loc["M00567", ["only_in", "first", "second"]].tolist() == ["mja", 0, 1]
    assert table.loc["M00529", ["only_in", "first", "second"]].tolist() == ["pae", 1, 0]
    assert (table[["first", "second"]].max(axis=1) >= 0.75).all()
    table = module_differences(atlas.load(), "pae", "mja", "functions")
    assert table.loc["methanogenesis", "only_in"] == "mja"
    assert table.loc["methanogenesis", "evidence"].endswith("(key); estimated from reactions")
