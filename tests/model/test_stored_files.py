"""Files of format version 1, spelled out here so that no change to the writers can hide a break."""

import io
import json
import zipfile
from pathlib import Path

import pytest

import metaphylo
from metaphylo.errors import InputError
from metaphylo.model import analysis_file, dataset_file


def zipped(kind, members, version=1):
    content = io.BytesIO()
    manifest = {"format": f"metaphylo {kind}", "version": version}
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in {"manifest.json": manifest, **members}.items():
            archive.writestr(name, member if isinstance(member, bytes) else json.dumps(member))
    return content.getvalue()


ORGANISM = {"name": "A a", "source": "s", "lineage": [["Bacteria", "domain"]], "completeness": 0.9}
DATASET = {
    "contents.json": {
        "steps": [
            ["00010", ["R1"], ["1.1.1.1"], ["x"], ["y"], True, ["K00001"]],
            ["00010", ["R2"], [], ["y"], ["z"], False, []],
        ],
        "pathway_names": {"00010": "Glycolysis"},
        "reaction_names": {"R1": "first"},
        "compound_names": {"x": "ex"},
        "fingerprinted": ["x"],
        "organisms": [{"id": id_, "genes": {"R1": ["g1"]}, **ORGANISM} for id_ in "ab"],
        "sources": [{"name": "s", "reportable": ["R1", "R2"], "steps": [0, 1]}],
        "provenance": {"files": "a.tsv"},
        "reference": "(a,b);",
    },
    "steps.bits": bytes([0b11000000, 0b01000000]),
    "fingerprints.bits": bytes(range(256)),
}
ANALYSIS = {
    "analysis.json": {"page": "Compare", "settings": {"data": "~0a"}, "attachments": ["~0a"]},
    "attachments/0": zipped("dataset", DATASET),
}


def test_version_1_opens_whole():
    analysis = analysis_file.from_bytes(zipped("analysis", ANALYSIS), "old", 1 << 20)
    assert (analysis.page, analysis.settings) == ("Compare", {"data": "~0a"})
    dataset = dataset_file.from_bytes(analysis.attachments["~0a"], "old")
    assert metaphylo.distances(dataset, "jaccard").loc["a", "b"] == 0.5
    again = zipfile.ZipFile(io.BytesIO(dataset_file.to_bytes(dataset)))
    assert json.loads(again.read("contents.json")) == DATASET["contents.json"] | {
        "sources": [each | {"biased": None} for each in DATASET["contents.json"]["sources"]],
        "id_lists": {},
        "gene_starts": [],
        "metadata": [],
        "homologs": [],
        "functions": [],
    }
    assert again.read("fingerprints.bits") == DATASET["fingerprints.bits"]


def test_version_1_keeps_the_digest_that_links_hold():
    dataset = dataset_file.from_bytes(zipped("dataset", DATASET), "old")
    # As metaphylo 0.1.0 computes it.
    assert dataset.digest == "32df535e018b25b394383a0ba525466355bd0ac36c5347e46f5fab167d52ff45"
    assert (
        not dataset.families["kos"].annotated.any()
        and not dataset.families["enzymes"].annotated.any()
    )


def test_a_newer_version_is_refused():
    with pytest.raises(InputError, match="newer metaphylo"):
        analysis_file.from_bytes(zipped("analysis", ANALYSIS, 2), "new", 1 << 20)


def test_only_an_equal_catalogue_is_shared():
    likely = dataset_file.from_bytes(zipped("dataset", DATASET), "").catalogue
    renamed = {**DATASET["contents.json"], "compound_names": {"x": "other"}}
    same, other = (
        dataset_file.from_bytes(zipped("dataset", members), "", likely=likely).catalogue
        for members in (DATASET, DATASET | {"contents.json": renamed})
    )
    assert same is likely
    assert other.compound_names == {"x": "other"}


def test_version_2_opens_whole_and_keeps_its_digest():
    path = Path(__file__).parents[1] / "stored" / "version-2.metaphylo"
    dataset = dataset_file.load(path)
    # As metaphylo 0.2.0 computes it.
    assert dataset.digest == "c4766868738a13a958ef7770bc328029eb0d8053be52f19d6e4ec537b24167ce"
    assert dataset.metadata == {"habitat": {"a": "gut", "b": "soil", "c": "gut"}}
    assert (dataset.reference, dataset.homologs) == ("((a,b),c);", None)
    assert [each.completeness for each in dataset.organisms] == [0.9, 0.8, 0.99]
    assert dataset.genes_of("a").by_id["K99999"] == ("a_3",)
    assert dataset_file.from_bytes(dataset_file.to_bytes(dataset), "new").digest == dataset.digest
