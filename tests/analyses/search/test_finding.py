from dataclasses import replace

import pytest

import metaphylo
from metaphylo.analyses.search import find
from metaphylo.model.families import Families
from metaphylo.sources import atlas
from tests.builders import ko_dataset

NIF, GALK, URE_A, MCR_A = ["K02588", "K02586", "K02591"], "K00849", "K01430", "K00399"


@pytest.fixture(scope="module")
def own():
    genomes = ko_dataset({"a": [*NIF, GALK, URE_A, "K03553"], "b": [MCR_A, GALK, "K00844"]})
    cazy = Families.from_lists([["GH1", "GH5_2"], ["GH10"]])
    clusters = Families.from_lists([["tetR,C", "nifH_2"], ["group_7"]])
    named = replace(cazy, names={"GH10": "endo-xylanase"})
    return replace(genomes, families={**genomes.families, "cazy": named, "families": clusters})


@pytest.mark.parametrize(
    ("text", "kind", "ids"),
    [
        ("nifH", "kos", NIF[:1]),
        ("NIFH", "kos", NIF[:1]),
        ("nifHDK", "kos", NIF),
        ("nifH recA", "kos", [NIF[0], "K03553"]),
        ("GAL1", "kos", [GALK]),
        ("gal1", "reactions", ["R01092"]),
        ("ko:k00849; K00399", "kos", [GALK, MCR_A]),
        ("EC 2.7.1.6", "kos", [GALK]),
        ("2.7.1.-", "enzymes", ["2.7.1.1", "2.7.1.6"]),
        ("2.7", "kos", ["K00844", GALK]),
        ("R01092", "kos", [GALK]),
        ("galactokinase", "kos", [GALK]),
        ("methanogenesis", "kos", [MCR_A]),
        ("M00175", "kos", NIF),
        ("gh1", "cazy", ["GH1"]),
        ("GH5", "cazy", ["GH5_2"]),
        ("xylan", "cazy", ["GH10"]),
        ("tetR,C", "families", ["tetR,C"]),
        ("nifH", "families", ["nifH_2"]),
    ],
)
def test_any_name_finds_the_ids_of_the_wanted_kind(own, text, kind, ids):
    found = find(own, text, [kind])
    assert (found.ids(kind), found.misses) == (ids, ())


def test_a_gene_brings_its_reactions_and_modules_unless_asked_not_to(own):
    found = find(own, "nifH")
    assert found.matches[0][:3] == (
        "kos",
        NIF[0],
        "nifH: part of Nitrogen fixation, nitrogen => ammonia",
    )
    assert "M00175" in found.ids("modules") and "R05185" in found.ids("reactions")
    assert [match.id for match in find(own, "nifH", members=False).matches] == NIF[:1]
    assert [match.id for match in find(own, GALK).matches] == [GALK]


def test_words_match_from_their_beginning():
    names = [match.name for match in find(atlas.load(), "xylan", members=False).matches]
    assert not any("scorbate" in name for name in names)
    assert "M00529" in find(atlas.load(), "denitrifier", ["modules"]).ids("modules")
    assert "M00175" in find(atlas.load(), "nitrogen fixer", ["modules"]).ids("modules")
    assert "M00596" in find(atlas.load(), "sulphate", ["modules"]).ids("modules")
    assert "M00175" in find(atlas.load(), "nitrogenase", ["modules"]).ids("modules")
    assert find(atlas.load(), "vitamin B12").ids("functions") == ["cobalamin"]
    assert find(atlas.load(), "flagellin").ids("functions")[0] == "flagellum"
    assert find(atlas.load(), "β-galactosidase").matches[0].name.startswith("beta-galactosidase")
    assert find(atlas.load(), "1,3-propanediol").matches[0].name.startswith("1,3-propanediol")


def test_on_the_atlas_a_gene_finds_its_reaction():
    assert find(atlas.load(), "nifH", members=False).ids("reactions")[0] == "R05185"
    assert "R00148" in find(atlas.load(), "amoA").ids("reactions")
    with pytest.warns(UserWarning, match="The atlas has no KOs.*galK.* reaction is R01092"):
        assert metaphylo.search(atlas.load(), GALK).index[0] == "R01092"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("K00849", "The atlas has no KOs, and none of these organisms has a reaction.*R01092"),
        ("recA", "The atlas has no KOs, and nothing .* stands for 'recA', which is K03553"),
        ("R05185", r"None of these organisms has R05185 \(nitrogenase\)"),
        ("COG0001", "The atlas has no COGs"),
        ("luciferase", "'luciferase' names .* show no such enzyme"),
        ("M99999", "There is no module M99999"),
        ("zzz (", r"Nothing is called 'zzz \('"),
        (" , ", "Give something to search for"),
    ],
)
def test_a_search_that_finds_nothing_says_why(text, why):
    with pytest.raises(metaphylo.InputError, match=why):
        metaphylo.search(atlas.load().select(["mge"]), text, "reactions" * (text == GALK) or None)
