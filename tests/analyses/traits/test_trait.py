import pytest

from metaphylo.analyses.traits import trait
from metaphylo.errors import InputError


def read(cells, asked="Trait"):
    """Five organisms have each of the cells."""
    column = {f"{n}.{copy}": cell for n, cell in enumerate(cells) for copy in range(5)}
    found = trait.read_trait({"Trait": column}, list(column), asked)
    return [found.values.get(f"{n}.0") for n in range(len(cells))]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1", "0", "v", "n", ""], [1, 0, None, None, None]),
        (["1.0", "0", "1", "NA", "0/1"], [1, 0, 1, None, None]),
        (["Y", "n", "N", "V"], [1, 0, 0, None]),
        (["Yes", "no ", "TRUE", "1", "unknown", "weak"], [1, 0, 1, 1, None, None]),
        (["+", "-", "−", "+/-", "n.d.", "?"], [1, 0, 0, None, None, None]),
        (["H", "h", "V", "-"], [0, 0, 1, None]),
        (["none", "none", "insect", "Variable"], [0, 0, 1, None]),
        (["37.8", "40", "-2e1", "n", "> 45 %"], [37.8, 40, -20, None, 45]),
        (["37,8", "1,250", "3"], [37.8, 1.25, 3]),
        (["1,250", "12,000.5", "3"], [1250, 12000.5, 3]),
        (["30", "37"], [0, 1]),
        (["0", "1", "2"], [0, 1, 2]),
    ],
)
def test_values_as_people_type_them(cells, values):
    assert read(cells) == values


def test_one_class_against_the_rest():
    assert read(["soil", "Gut", "sea", "NA"], "trait = gut") == [0, 1, 0, None]
    assert read(["1", "0", "v", "n"], "Trait=0") == [0, 1, None, None]
    assert read(["yes", "no", "weak"], "Trait=yes") == [1, 0, 0]


@pytest.mark.parametrize(
    ("cells", "asked", "words"),
    [
        (["1"] * 9 + ["v"], "x", "is '1' in all 9 organisms"),
        (["NA"] * 10, "x", "has no value"),
        ([f"Isolated from site {n}" for n in range(20)], "x", "free text"),
        (["1"] * 4 + ["0"] * 20, "x", "is '1' in only 4"),
        (["a"] * 20 + ["b"] * 4, "x", "is 'b' in only 4"),
        (["3"] * 20 + ["4", "5"], "x", "2 differ"),
        (list("aabc") * 5, "x", "3 classes.*as in 'x=a'"),
        (list("abc") * 5, "x=d", "no class 'd'"),
        (list("ab") * 5, "y", "no column 'y'; it has 'x'"),
    ],
)
def test_what_is_no_trait_is_refused_with_the_reason(cells, asked, words):
    column = {str(n): cell for n, cell in enumerate(cells)}
    with pytest.raises(InputError, match=words):
        trait.read_trait({"x": column}, list(column), asked)


def test_the_menu_has_what_can_be_tested():
    ids = list(map(str, range(12)))
    columns = {"a=b": "10" * 6, "site": "aaaaabbbbbcd", "same": "x" * 12}
    metadata = {title: dict(zip(ids, cells, strict=True)) for title, cells in columns.items()}
    expected = {"a=b": ["a=b"], "site": ["site=a", "site=b"], "same": []}
    assert trait.testable(metadata, ids) == expected
