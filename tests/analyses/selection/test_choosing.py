import pytest

from metaphylo.analyses.selection import choosing
from metaphylo.api.arguments import ids_of
from metaphylo.api.choosing import read_list
from metaphylo.api.reporting import reported
from metaphylo.errors import InputError
from metaphylo.model.matching import Matcher
from metaphylo.model.taxonomy import name_at
from metaphylo.sources import atlas


@pytest.mark.parametrize(
    "text",
    [
        "eco,bsu,afu",
        "eco bsu\tafu",
        "organism\r\nECO\r\n\r\nbsu;afu;\r\n",
        '# mine\n"eco", "bsu", Archaeoglobus fulgidus DSM 4304, eco',
    ],
)
def test_lists_as_people_type_them(text):
    assert sorted(ids_of(atlas.load(), text)) == ["afu", "bsu", "eco"]


def test_a_list_names_what_is_unknown():
    with pytest.raises(InputError, match=r"Unknown organism 'Bacillus subtilus'; did you mean bs"):
        ids_of(atlas.load(), "eco\nBacillus subtilus")


@pytest.mark.parametrize(
    "name",
    ["Bos taurus", "Sus scrofa", "sus scrofa", "BOS TAURUS", "Bos\ttaurus", "Bos taurus cow"],
)
def test_a_name_is_never_split_to_make_a_match(name):
    matches = choosing.of_list(Matcher.of(atlas.load()), f"eco\n{name}")
    assert (matches.ids, matches.unmatched) == ({"eco": "eco"}, (name,))


def test_each_name_of_a_list_is_accounted_for():
    text = "eco, human, B. thuringiensis, E. coli, rat, M. bovis, Bacillus subtilus, Bos taurus"
    readings, said = reported(read_list, atlas.load(), text)
    by_name = {each.written: each for each in readings}
    assert {name: each.how.partition(":")[0] for name, each in by_name.items()} == {
        "M. bovis": "Left out",
        "Bacillus subtilus": "Left out",
        "Bos taurus": "Left out",
        "rat": "As a code, not as an animal or a plant",
        "B. thuringiensis": "The typical one of 16 strains",
        "E. coli": f"The reference one of {len(by_name['E. coli'].choices)} strains",
        "eco": "As a code",
        "human": "As a common name",
    }
    assert "bsu" in by_name["Bacillus subtilus"].choices and "mboi" in by_name["M. bovis"].choices
    assert "'rat' is Riemerella" in said.warnings[0]


def test_search_finds_codes_first_and_short_genus_names():
    assert choosing.search(atlas.load(), "ECO")[0].id == "eco"
    assert "eco" in [o.id for o in choosing.search(atlas.load(), "E. coli k-12")]


def test_a_taxon_is_taken_whole_or_spread():
    whole = atlas.load()
    archaea = choosing.of_taxon(whole, "archaea")
    assert len(archaea) == choosing.taxon_sizes(whole)["Archaea"] > 200
    few = whole.select(choosing.of_taxon(whole, "Enterobacterales", 6))
    assert len({name_at(o.lineage, "family") for o in few.organisms}) == 6
