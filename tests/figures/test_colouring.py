import csv
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from metaphylo.figures import palette
from metaphylo.figures.colouring import by_column, by_rank
from metaphylo.model.taxonomy import Taxon
from metaphylo.sources import atlas


def column(*values):
    return by_column("x", {str(place): str(value) for place, value in enumerate(values)})


def test_a_count_that_is_mostly_zero_gives_zero_a_colour_of_its_own():
    rows = csv.DictReader(Path(__file__).with_name("numbers.csv").read_text().splitlines())
    colouring = by_column("AMR genes", {row["id"]: row["AMR genes"] for row in rows})
    assert len(colouring.legend) == 5
    assert colouring.groups["pae"] == "0"
    assert colouring.colour("pae") not in map(colouring.colour, ["eco", "stm", "vch"])


@pytest.mark.parametrize(
    ("values", "legend"),
    [
        (range(10), ["0 to 1", "2 to 3", "4 to 5", "6 to 7", "8 to 9"]),
        ([">95", 95, 60, 7.5], ["7.5", "60", "95", ">95"]),
        ([1641481, 4641652, 1995], ["1995", "1,641,481", "4,641,652"]),
        ([0.12341, 0.12342], ["0.12341", "0.12342"]),
        ([3, "trace", "n.d.", 10, 2], ["2", "3", "10", "trace"]),
        ([0, "n", 1, "v"], ["1", "0", "v"]),
        (["y", "n", "n", "?"], ["y", "n"]),
        ([37.8, "n", 41], ["37.8", "41"]),
        (["+", "-", "ND"], ["+", "-"]),
        (["n", "s", "e", "w"], ["e", "n", "s", "w"]),
        (["gut", "Gut", "soil", 7], ["gut", "7", "soil"]),
        ([0, "v", 1, 0], ["1", "0", "v"]),
    ],
)
def test_legends(values, legend):
    assert list(column(*values).legend) == legend


@given(st.lists(st.integers(-3, 3) | st.floats(-1e9, 1e9), min_size=1, max_size=40))
def test_colours_follow_the_order_of_numbers(numbers):
    assume(set(numbers) != {0, 1})  # those are no and yes
    colouring = column(*sorted(numbers))
    places = [palette.ORDERED.index(colouring.colour(str(n))) for n in range(len(numbers))]
    assert places == sorted(places)
    assert len(set(places)) == min(len(set(numbers)), len(palette.ORDERED))


def test_missing_values_differ_from_small_groups():
    colouring = column(*"abcdefghijkl", "")
    *_, other, missing = colouring.entries(map(str, range(13)))
    assert (other[0], missing[0]) == ("Other", "No value")
    assert other[1] == colouring.colour("11") != colouring.colour("12") == missing[1]


@pytest.mark.parametrize("spelling", ["Firmicutes_A", "Bacillota_B", "Firmicutes"])
def test_a_phylum_that_gtdb_splits_has_one_colour_beside_ncbis(spelling):
    bsu, sau = (atlas.load().organism(id_) for id_ in ("bsu", "sau"))
    own = replace(sau, lineage=(Taxon("Bacteria", "domain"), Taxon(spelling, "phylum")))
    assert by_rank([bsu, own], "phylum").groups == {"bsu": "Bacillota", "sau": "Bacillota"}


def test_a_predicted_lineage_gives_a_colour_and_is_called_predicted():
    bsu, sau = (atlas.load().organism(id_) for id_ in ("bsu", "sau"))
    colouring = by_rank([bsu, replace(sau, lineage=(), predicted_lineage=sau.lineage)], "phylum")
    assert (colouring.title, colouring.groups["sau"]) == ("Phylum (predicted for 1)", "Bacillota")


def test_a_class_called_unknown_takes_no_bright_colour():
    colouring = by_column("mode", {"a": "Unknown", "b": "Unknown", "c": "vertical"})
    assert (colouring.colour("a"), colouring.colour("c")) == (palette.PALE, palette.CATEGORIES[0])
