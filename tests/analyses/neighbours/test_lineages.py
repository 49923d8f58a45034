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


@pytest.mark.parametrize("damage", ["whole", "70 to 100%"])
def test_the_rank_is_right_for_organisms_whose_genus_is_left_out(damage):
    others = half(calibrating=False)
    found = [
        (lineages.predict(without(distances, organism, "genus"), *genome), organism)
        for organism, distances, *genome in damaged(others.select(others.ids[::3]), damage)
    ]
    assert np.mean([set(p.lineage) <= set(o.lineage) for p, o in found]) >= 0.95
    # Saying nothing would always be right.
    assert np.mean([p.rank not in ("", "domain") for p, _ in found]) > 0.4


@pytest.mark.parametrize("damage", ["30 to 50%", "50 to 70%"])
def test_a_draft_is_right_and_no_deeper_than_whole_even_if_its_table_is_low(damage):
    others = half(calibrating=False)
    others, right, deeper, placed = others.select(others.ids[::8]), [], [], []
    for whole, draft in zip(damaged(others, "whole"), damaged(others, damage), strict=True):
        organism, distances, size, table = draft
        distances = without(distances, organism, "genus")
        told, untold = (lineages.predict(distances, size, c).lineage for c in (table - 0.1, None))
        assert len(told) <= len(untold)
        true = lineages.predict(without(whole[1], organism, "genus"), *whole[2:]).lineage
        right.append(set(told) <= set(organism.lineage))
        deeper.append(len(told) > len(true))
        placed.append(bool(told))
    assert np.mean(right) >= 0.95
    assert np.mean(deeper) <= 0.02
    assert np.mean(placed) > 0.4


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
    assert any("Plasmodium" in each.name for each in eukaryotes.organisms)
    assert not [id_ for id_, each in found.items() if each.lineage]
