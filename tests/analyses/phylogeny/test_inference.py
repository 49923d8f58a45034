from dataclasses import replace

import numpy as np
import pytest

from metaphylo import jobs, memory
from metaphylo.analyses.phylogeny import inference
from metaphylo.analyses.phylogeny.reference import own_reference, reference_of
from metaphylo.analyses.selection.presets import PRESETS
from metaphylo.api import comparison
from metaphylo.api.reporting import reported
from metaphylo.errors import InputError
from metaphylo.methods import rdl
from metaphylo.methods.recipe import Recipe
from metaphylo.methods.registry import METHODS
from tests.builders import random_dataset

NOT_FOUND = {"cpe lin", "hin nme"}


@pytest.mark.parametrize("preset", [p for p in PRESETS.values() if p.groups], ids=lambda p: p.name)
def test_the_papers_groups(kegg2018, preset):
    as_published = Recipe.of(preset.method, METHODS[preset.method].published)
    tree = inference.tree(kegg2018.select(preset.ids), as_published)
    missed = {group for group in preset.groups if not tree.has_split(group.split())}
    assert missed == NOT_FOUND & set(preset.groups)


@pytest.mark.parametrize(
    ("method", "low", "high"), [("mmal", 0.30, 1), ("jaccard", 0.471, 0.491), ("rdl", 0.469, 0.489)]
)
def test_clade_recovery_on_the_six_samples(kegg2018, shared_data, method, low, high):
    files = sorted((shared_data / "kegg-2018" / "samples").glob("random-200-*"))
    samples = [kegg2018.select(file.read_text().split()) for file in files]
    assert len(samples) == 6
    scores = [inference.scores(sample, Recipe.of(method)).clade_recovery for sample in samples]
    assert low <= np.mean(scores) <= high


@pytest.mark.parametrize("method", METHODS)
def test_threads_change_no_byte(method):
    dataset, recipe = random_dataset(3, organisms=150), Recipe.of(method)
    with jobs.running(threads=1):
        alone = recipe.distances(recipe.view(dataset)).matrix
    assert alone.tobytes() == recipe.distances(recipe.view(dataset)).matrix.tobytes()


def test_one_more_organism_computes_only_its_own_pairs(monkeypatch):
    whole, recipe = random_dataset(4, organisms=30), Recipe.of("rdl")
    expected = recipe.distances(recipe.view(whole)).matrix
    memory.clear()
    inference.distances(whole.select(set(whole.ids) - {"o07"}), recipe)
    asked, between = [], rdl.between
    monkeypatch.setattr(rdl, "distances", None)
    monkeypatch.setattr(
        rdl, "between", lambda v, rows, **o: asked.append(rows) or between(v, rows, **o)
    )
    assert inference.distances(whole, recipe).matrix.tobytes() == expected.tobytes()
    assert asked == [[7]]


def test_a_selection_too_large_for_memory_is_refused_with_an_estimate():
    with pytest.raises(InputError, match=r"RDL needs about [\d.,]+ GB .* 1,000,000 organisms"):
        inference.require_memory(1_000_000, Recipe.of("rdl"))


def test_a_catalogue_fits_a_laptop_in_single_precision(monkeypatch):
    monkeypatch.setattr(jobs, "free_memory", lambda: 8 << 30)
    inference.require_memory(25_000, Recipe.of("weighted"))
    for recipe in Recipe.of("rdl"), Recipe.of("weighted", builder="upgma"):
        with pytest.raises(InputError, match=r"8\.0 GB are free"):
            inference.require_memory(25_000, recipe)


def test_without_lineages_there_is_no_score():
    dataset = random_dataset(5)
    bare = replace(dataset, organisms=tuple(replace(o, lineage=()) for o in dataset.organisms))
    table, said = reported(comparison.compare, bare)
    assert table["clade_recovery"].isna().all()
    assert "no score" in said.notes[-1]


def test_options_go_to_the_methods_that_have_them():
    mmal, rdl_ = Recipe.several(["mmal", "RDL"], {"share": "0.5", "stage3": "no"})
    assert (dict(mmal.options)["share"], rdl_.options) == (0.5, (("stage3", False),))
    for options, message in [
        ({"shares": 1}, "no option 'shares'"),
        ({"share": "nan"}, "0.05 to 1"),
    ]:
        with pytest.raises(InputError, match=message):
            Recipe.several(None, options)


def test_a_reference_of_other_organisms_gives_way_to_the_taxonomy():
    dataset = replace(random_dataset(6), reference="((o00,o01),o02,o03);")
    assert len(reference_of(dataset).tips) == 4
    others = dataset.select(dataset.ids[2:])
    assert (own_reference(others), len(reference_of(others).tips)) == (None, 6)
