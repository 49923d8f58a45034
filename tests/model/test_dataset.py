import io
import json
import weakref
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from metaphylo.errors import InputError
from metaphylo.model import dataset_file
from metaphylo.model.catalogue import Step, once_a_catalogue
from metaphylo.model.dataset import Dataset
from metaphylo.model.mixing import comparable, mixing_note
from metaphylo.model.views import CompoundGraphs, ReactionSets
from tests.builders import dataset_of, random_dataset


def step(reaction, substrate, product, reversible=False):
    return Step.of(
        reactions=reaction.split(), substrates=substrate, products=product, reversible=reversible
    )


def edges_of(view, row):
    return {(view.nodes[a], view.nodes[b]) for a, b in view.graph(row)}


@given(st.integers(0, 99), st.sets(st.integers(0, 18), min_size=1))
def test_views_of_a_selection_equal_plain_sets(seed, rows):
    whole = random_dataset(seed, organisms=19)
    chosen = whole.select(whole.ids[row] for row in rows)
    graphs, sets = CompoundGraphs.of(chosen), ReactionSets.of(chosen)
    for place, row in enumerate(sorted(rows)):
        steps = [
            s for s, has in zip(whole.catalogue.steps, whole.has_step()[row], strict=True) if has
        ]
        forward = {(a, b) for s in steps for a in s.substrates for b in s.products}
        back = {(b, a) for s in steps if s.reversible for a in s.substrates for b in s.products}
        assert edges_of(graphs, place) == {(a, b) for a, b in forward | back if a != b}
        reactions = {r for s in steps for r in s.reactions}
        assert set(np.array(sets.reactions)[sets.present[place]]) == reactions


def test_the_order_of_organisms_leaves_no_trace():
    steps = {"b": [step("R1", "a", "b")], "a": [step("R2", "b", "c")]}
    turned = dict(reversed(steps.items()))
    assert dataset_file.to_bytes(dataset_of(steps)) == dataset_file.to_bytes(dataset_of(turned))


def test_an_unknown_organism_gets_close_matches(kegg2018):
    assert kegg2018.organism("ECO").id == "eco"
    with pytest.raises(InputError, match=r"Unknown organism 'ecoli'; did you mean .*ecol"):
        kegg2018.select(["ecoli"])
    with pytest.raises(InputError, match=r"did you mean .*Escherichia coli"):
        kegg2018.select(["Escherichia colli"])


@pytest.mark.parametrize("view", [CompoundGraphs, ReactionSets])
def test_an_empty_network_is_named(view):
    with pytest.raises(InputError, match="network of hollow is empty"):
        view.of(dataset_of({"full": [step("R1", "a", "b")], "hollow": []}))


@pytest.fixture
def two_sources():
    first = {"a": [step("R1 R9", "x", "y"), step("R2", "y", "z")], "b": [step("R3", "z", "w")]}
    second = {"c": [step("R1", "p", "q")], "d": [step("R2", "q", "r"), step("R4", "r", "s")]}
    return Dataset.merged([dataset_of(first, "first"), dataset_of(second, "second")])


def test_mixed_sources_meet_on_common_reactions_in_one_drawing(two_sources):
    mixed = two_sources.select("acd")
    seen = comparable(mixed)
    graphs = CompoundGraphs.of(seen)
    assert seen.catalogue.reactions.items == ("R1", "R2")
    assert [edges_of(graphs, row) for row in range(3)] == [
        {("x", "y"), ("y", "z")},
        {("x", "y")},
        {("y", "z")},
    ]
    assert "on the 2 reactions" in mixing_note(mixed)
    assert comparable(seen) is seen


def test_one_source_is_untouched_by_the_others_in_its_file(two_sources):
    seen = comparable(two_sources.select("cd"))
    assert seen.catalogue.reactions.items == ("R1", "R2", "R4")
    assert edges_of(CompoundGraphs.of(seen), 0) == {("p", "q")}
    assert mixing_note(two_sources.select("cd")) is None


def test_sources_with_nothing_in_common_are_refused():
    apart = [dataset_of({name: [step(name, "a", "b")]}, name) for name in ("R1", "R2")]
    with pytest.raises(InputError, match="no reaction in common"):
        comparable(Dataset.merged(apart))


def test_a_dataset_file_opens_whole(two_sources, tmp_path):
    for dataset in (two_sources, random_dataset(1)):
        dataset_file.save(dataset, tmp_path / "d")
        opened = dataset_file.load(tmp_path / "d")
        assert opened.digest == dataset.digest
        assert opened.organisms == dataset.organisms


def test_a_file_cut_anywhere_gets_a_message():
    content = dataset_file.to_bytes(random_dataset(2))
    for length in range(0, len(content), 97):
        with pytest.raises(InputError, match="cut: not a metaphylo dataset, or a damaged"):
            dataset_file.from_bytes(content[:length], "cut")


def test_a_newer_or_oversized_file_says_so():
    newer = io.BytesIO()
    with zipfile.ZipFile(newer, "w") as archive:
        archive.writestr("manifest.json", json.dumps({"format": "metaphylo dataset", "version": 4}))
    with pytest.raises(InputError, match="written by a newer metaphylo"):
        dataset_file.from_bytes(newer.getvalue(), "new")
    with pytest.raises(InputError, match="unpacks to more than"):
        dataset_file.from_bytes(dataset_file.to_bytes(random_dataset(2)), "large", 1000)


def test_what_is_derived_from_a_catalogue_goes_with_it():
    derive = once_a_catalogue(lambda catalogue: {len(catalogue.steps)})
    catalogue = random_dataset(0).catalogue
    derived = weakref.ref(derive(catalogue))
    assert derived() is derive(catalogue)
    del catalogue
    assert derived() is None
