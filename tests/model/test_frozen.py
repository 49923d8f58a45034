"""A dataset never changes, and behaves as a Python user expects."""

import copy
import pickle
from dataclasses import replace
from pathlib import Path

import pytest

from metaphylo.model import dataset_file

CHANGES = [
    "d.metadata['x'] = {}",
    "d.metadata['habitat']['a'] = 'sea'",
    "del d.metadata['habitat']",
    "d.metadata.update(x={})",
    "d.metadata['habitat'].pop('a')",
    "m = d.metadata; m |= {'x': {}}",
    "d.provenance['files'] = ''",
    "d.sources.clear()",
    "d.position['z'] = 0",
    "d.organisms[0].name = 'z'",
    "d.organisms[0].genes['R1'] = ()",
    "d.reference = None",
    "d.catalogue.compound_names['x'] = 'z'",
    "d.catalogue.reactions.steps[0] = 1",
    "d.bits[0] = 0",
    "d.families['kos'].bits[0] = 0",
    "d.families['kos'].annotated[0] = False",
    "d.genes.starts[0] = 1",
]


@pytest.fixture
def dataset():
    return dataset_file.load(Path(__file__).parents[1] / "stored" / "version-2.metaphylo")


@pytest.mark.parametrize("change", CHANGES)
def test_no_change_passes_in_silence(dataset, change):
    copies = pickle.loads(pickle.dumps(dataset, 4)), copy.deepcopy(dataset)
    for each in dataset, dataset.select(["a", "b"]), *copies:
        with pytest.raises(
            (TypeError, ValueError, AttributeError), match=r"never|read-only|cannot"
        ):
            exec(change, {"d": each})
    assert {each.digest for each in copies} == {dataset.digest}


def test_it_keeps_no_tie_to_the_mapping_that_it_was_made_from(dataset):
    columns = {"site": {"a": "gut"}}
    made = replace(dataset, metadata=columns)
    columns["site"]["a"] = "sea"
    assert made.metadata == {"site": {"a": "gut"}}


def test_it_is_a_collection_of_ids_with_a_summary(dataset):
    assert (list(dataset), "a" in dataset, "z" in dataset) == (["a", "b", "c"], True, False)
    assert {"ids", "select"} < set(dir(dataset)) and "bits" not in dir(dataset)
    assert all(hasattr(dataset, name) for name in dir(dataset))
    lines = [" ".join(line.split()) for line in repr(dataset).splitlines()]
    assert lines[0] == "Dataset of 3 organisms"
    assert {"Metadata: habitat", "Completeness: for 3 of 3"} < set(lines)
    assert "&lt;b&gt;" in replace(dataset, metadata={"<b>": {"a": "1"}})._repr_html_()
