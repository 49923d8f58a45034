import io
import zipfile
from dataclasses import replace

import networkx as nx
import pandas as pd
import pytest

import metaphylo
from metaphylo import memory
from metaphylo.model import dataset_file
from metaphylo.model.catalogue import Step
from metaphylo.model.mixing import mixing_note
from metaphylo.model.unused import DOWNLOADED_ON, without_unused
from tests.builders import dataset_of


def sent(selection):
    """As a colleague gets it, and all the text in that file."""
    content = dataset_file.to_bytes(without_unused(selection))
    text = zipfile.ZipFile(io.BytesIO(content)).read("contents.json").decode()
    return dataset_file.from_bytes(content, "sent"), text


def assert_same(selection, received, *analyses):
    for analysis in analyses:
        ours = analysis(selection)
        memory.clear()
        pd.testing.assert_frame_equal(ours, analysis(received))


def test_other_networks_leave_no_edge(tmp_path):
    for number in range(5):
        graph = nx.relabel_nodes(nx.gnm_random_graph(30, 60, seed=number), lambda n: f"P{n}")
        graph.add_edges_from([("P1", "Psecret")] * (number == 4))
        nx.write_edgelist(graph, tmp_path / f"net{number}.edges", data=False)
    selection = metaphylo.import_files(tmp_path).select(f"net{number}" for number in range(4))
    assert "Psecret" in selection.catalogue.all_compounds
    received, text = sent(selection)
    assert "Psecret" not in text
    assert "net4" not in text
    assert received.bits.any(axis=1).all()
    assert_same(
        selection,
        received,
        lambda data: metaphylo.robustness(data, "rdl", kind="links", rates=0.2, replicates=2),
        lambda data: metaphylo.conserved(data, radius=1).scores,
    )


def test_a_reaction_that_the_selection_has_keeps_all_its_drawings():
    def step(id_, reversible=False, pathway=""):
        sides = {"substrates": ["a"], "products": [id_]}
        return Step.of(reactions=[id_], reversible=reversible, pathway=pathway, **sides)

    kept = [step("bigg:A"), step("bigg:A", True), step("R00001"), step("x:B", pathway="00010")]
    dataset = dataset_of({"shown": kept[:1], "hidden": [*kept[1:], step("bigg:SECRET")]})
    received, text = sent(dataset.select(["shown"]))
    assert received.catalogue.steps == tuple(sorted(kept))
    assert "SECRET" not in text


@pytest.mark.parametrize("others", [[], ["eco", "bsu"]], ids=["one source", "mixed"])
def test_real_models_give_a_colleague_the_same_results(shared_data, others):
    files = sorted(shared_data.glob("models/gapseq-eval/*/*"))[:6]
    whole = metaphylo.import_files(*files, with_atlas=True)
    own = [o.id for o in whole.organisms if o.source.endswith("models")]
    selection = whole.select(own[:4] + others)
    received, text = sent(selection)
    assert len(received.catalogue.steps) < len(selection.catalogue.steps)
    assert own[5] not in text
    assert mixing_note(received) == mixing_note(selection)
    assert_same(
        selection,
        received,
        lambda data: metaphylo.distances(data, "weighted"),
        lambda data: metaphylo.distances(data, "rdl"),
        lambda data: metaphylo.robustness(data, ["rdl", "jaccard"], rates=0.3, replicates=2),
        lambda data: metaphylo.simulated_drift(data, "jaccard", replicates=1),
        lambda data: metaphylo.simulated_drift(data, "jaccard", model="reactions", replicates=1),
    )


def test_a_share_names_no_unselected_download():
    days = {f"{DOWNLOADED_ON}2027-01-01": "eco hsa", f"{DOWNLOADED_ON}2027-01-02": "mmu"}
    shared = without_unused(replace(metaphylo.load(organisms="eco,bsu"), provenance=days))
    assert shared.provenance == {f"{DOWNLOADED_ON}2027-01-01": "eco"}
