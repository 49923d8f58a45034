from dataclasses import replace

import numpy as np
import pytest

import metaphylo
from benchmarks.calibrate_ranks import damaged, half, without
from metaphylo.analyses.neighbours import lineages
from metaphylo.model.taxonomy import name_at


def unplaced(ids):
    """Atlas organisms as a user's own genomes with no lineage."""
    dataset = metaphylo.load(organisms=ids)
    own = (replace(each, id=f"my_{each.id}", lineage=()) for each in dataset.organisms)
    return replace(dataset, organisms=tuple(own))


def test_the_halves_share_no_family():
    one, other = ({name_at(o.lineage, "family") for o in half(h).organisms} for h in (True, False))
    assert min(len(one), len(other)) > 100
    assert not one & other


@pytest.mark.parametrize("damage", ["whole", "draft"])
def test_the_rank_is_right_for_organisms_whose_genus_is_left_out(damage):
    others = half(calibrating=False)
    found = [
        (lineages.predict(without(distances, organism, "genus"), *genome), organism)
        for organism, distances, *genome in damaged(others.select(others.ids[::3]), damage)
    ]
    assert np.mean([set(p.lineage) <= set(o.lineage) for p, o in found]) >= 0.95
    # Saying nothing would always be right.
    assert np.mean([p.rank not in ("", "domain") for p, _ in found]) > 0.4


def test_known_completeness_lets_a_draft_be_placed_deeper():
    others = half(calibrating=False)
    drafts = list(damaged(others.select(others.ids[::10]), "draft"))
    told = sum(len(lineages.predict(row, size, part).lineage) for _, row, size, part in drafts)
    untold = sum(len(lineages.predict(row, size, None).lineage) for _, row, size, _ in drafts)
    assert told > untold


def test_neighbours_says_how_far_each_lineage_is_trusted():
    table = metaphylo.neighbours(unplaced("bsu"), "my_bsu", top=6000)
    assert table["trusted_rank"].iloc[0] in ("family", "genus")
    assert table.loc["eco", "trusted_rank"] == "domain"
    assert any("predicted to belong to Bacill" in note for note in table.attrs["notes"])


def test_predicted_lineages_are_marked_and_are_no_reference(cli, tmp_path):
    own = unplaced("bsu,eco,mja,stm")
    metaphylo.save(own, tmp_path / "own.metaphylo")
    assert "Methanococc" in cli("lineages", "--data", tmp_path / "own.metaphylo").out
    cli("lineages", "--data", tmp_path / "own.metaphylo", "-o", tmp_path / "placed.metaphylo")
    placed = metaphylo.load(tmp_path / "placed.metaphylo")
    assert name_at(placed.organism("my_eco").predicted_lineage, "order") == "Enterobacterales"
    assert not any(each.lineage for each in placed.organisms)
    assert metaphylo.taxonomy(placed) is None


def test_a_given_lineage_is_never_replaced():
    dataset = metaphylo.load(organisms="eco,bsu")
    assert metaphylo.predicted_lineages(dataset).empty
    assert metaphylo.with_predicted_lineages(dataset).organisms == dataset.organisms


def test_eukaryotes_are_not_taken_for_bacteria(kegg2018):
    eukaryotes = metaphylo.select(kegg2018, taxon="Eukaryota")
    found = lineages.predicted(eukaryotes, eukaryotes.ids)
    assert np.mean([bool(each.lineage) for each in found.values()]) <= 0.05
