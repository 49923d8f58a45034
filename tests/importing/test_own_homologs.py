"""A table of homologs belongs to its dataset."""

import io
import zipfile

import pandas as pd
import pytest

import metaphylo
from metaphylo.api.importing import Visit
from metaphylo.errors import InputError
from metaphylo.model import dataset_file
from metaphylo.model.dataset import Dataset
from metaphylo.model.unused import without_unused
from tests.builders import upload_report

BLAST = "\t50\t9\t0\t0\t1\t9\t1\t9\t1e-20\t50\n"


def ring(letter):
    return "".join(f"{letter}{n} {letter}{(n + 1) % 6}\n" for n in range(6))


def hits(a, b, rest="\t0.5\n"):
    return "".join(f"{a.format(n)}\t{b.format(n)}{rest}" for n in range(6))


def imported(files, earlier=None):
    return upload_report(files, Visit(earlier=earlier)).details


def nodes(dataset):
    return set(metaphylo.conserved(dataset, radius=1).scores.index)


PAIR = {"fly.edges": ring("F"), "yeast.edges": ring("Y")}
PAIRED = {f"F{n}|Y{n}" for n in range(6)}


@pytest.mark.parametrize("rest", ["\t0.5\n", BLAST])
@pytest.mark.parametrize("spelling", ["{}", "sp|{}|NAME_X"])
def test_hits_are_kept_with_their_networks_or_after_them(rest, spelling):
    table = {"hits.tsv": hits(spelling.format("Y{}"), spelling.format("F{}"), rest)}
    together, after = imported(PAIR | table), imported(table, imported(PAIR).dataset)
    for found in together, after:
        assert not found.failures
        assert found.dataset.homologs.networks == [("fly", "yeast")]
        assert nodes(found.dataset) == PAIRED
    assert together.dataset.digest == after.dataset.digest != imported(PAIR).dataset.digest


def test_a_named_table_is_saved_and_one_that_pairs_nothing_is_refused(tmp_path):
    for name, text in (PAIR | {"h": hits("F{}", "Y{}"), "other": hits("A{}", "B{}")}).items():
        (tmp_path / name).write_text(text)
    networks = [tmp_path / name for name in PAIR]
    dataset = metaphylo.import_files(*networks, homologs=tmp_path / "h")
    metaphylo.save(dataset, tmp_path / "saved")
    opened = metaphylo.load(tmp_path / "saved")
    assert (opened.digest, nodes(opened)) == (dataset.digest, PAIRED)
    with pytest.raises(InputError, match="match neither network"):
        metaphylo.import_files(*networks, homologs=tmp_path / "other")


def test_each_pair_of_networks_has_its_own_table_and_others_have_none():
    first = imported(PAIR | {"h.tsv": hits("F{}", "Y{}")}).dataset
    more = {"man.edges": ring("M"), "rat.edges": ring("R"), "g.tsv": hits("M{}", "R{}")}
    twins = imported({"one.edges": ring("X"), "two.edges": ring("X")}).dataset
    whole = Dataset.merged([first, imported(more).dataset, twins])
    assert nodes(whole.select(["fly", "yeast"])) == PAIRED
    assert nodes(whole.select(["man", "rat"])) == {f"M{n}|R{n}" for n in range(6)}
    assert whole.select(["one", "two"]).homologs is None
    assert nodes(whole.select(["one", "two"])) == {f"X{n}" for n in range(6)}
    with pytest.raises(InputError, match="Your homologs pair fly with yeast: choose two"):
        nodes(whole.select(["fly", "yeast", "man"]))


def test_a_shared_selection_pairs_the_same_proteins_and_names_no_others():
    table = hits("F{}", "Y{}") + "F0\tSECRET\t0.9\n"
    whole = imported(PAIR | {"man.edges": ring("M"), "h.tsv": table, "g.tsv": hits("F{}", "M{}")})
    selection = whole.dataset.select(["fly", "yeast"])
    content = dataset_file.to_bytes(without_unused(selection))
    text = zipfile.ZipFile(io.BytesIO(content)).read("contents.json").decode()
    assert not any(word in text for word in ('"SECRET"', '"M1"', '"man"', "g.tsv"))
    received = dataset_file.from_bytes(content, "sent")
    assert nodes(received) == PAIRED - {"F0|Y0"}
    pd.testing.assert_frame_equal(
        *(metaphylo.conserved(each, radius=1).scores for each in (selection, received))
    )
