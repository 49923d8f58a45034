"""Traits as laboratories write them."""

import pytest

from metaphylo.analyses.traits.trait import read_trait


def read(cells, asked="x"):
    ids = [f"g{number:02}" for number in range(len(cells))]
    return read_trait({"x": dict(zip(ids, cells, strict=True))}, ids, asked)


@pytest.mark.parametrize(
    "word",
    ["not collected", "Not Applicable", "not provided", "<NA>", "missing: control sample", ""],
)
def test_terms_for_missing_are_no_class(word):
    trait = read(["soil", "host"] * 6 + [word] * 4, "x=host")
    assert (len(trait.values), sum(trait.values.values())) == (12, 6)
    assert list(trait.left_out) == [word]


def test_plinks_code_is_missing_but_a_real_minus_nine_is_not():
    trait = read(["1"] * 6 + ["2"] * 8 + ["-9"] * 2)
    assert (trait.classes, len(trait.values), list(trait.left_out)) == (("1", "2"), 14, ["-9"])
    assert -9 in read([*map(str, range(12)), "-9"]).values.values()
    assert -9 in read([*map(str, range(-3, 9)), "-9", "-9"]).values.values()
    assert -999 not in read([*map(str, range(12)), "-999"]).values.values()


def test_bounds_are_numbers():
    trait = read(["<=0.25"] * 4 + ["0.5", "1", "8", "16", "≥32", ">=32"] * 2)
    assert sorted(set(trait.values.values())) == [0.25, 0.5, 1, 8, 16, 32]
    assert "'<=0.25' as 0.25" in trait.notes[0]


def test_a_strict_bound_ranks_beyond_its_number():
    assert read(["32", ">32"] * 8).classes == ("32", ">32")
    series = read(["<1", "1", "2", "16", "32", ">32"] * 3)
    assert series.bounds == {"<1": 0.5, ">32": 64}
    assert read(["1", "2", ">2", "4"] * 4).bounds == {">2": 3}
