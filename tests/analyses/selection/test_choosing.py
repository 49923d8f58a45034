import pytest

from metaphylo.analyses.selection import choosing
from metaphylo.api.arguments import ids_of
from metaphylo.errors import InputError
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


def test_search_finds_codes_first_and_short_genus_names():
    assert choosing.search(atlas.load(), "ECO")[0].id == "eco"
    assert "eco" in [o.id for o in choosing.search(atlas.load(), "E. coli k-12")]


def test_a_taxon_is_taken_whole_or_spread():
    whole = atlas.load()
    archaea = choosing.of_taxon(whole, "archaea")
    assert len(archaea) == choosing.taxon_sizes(whole)["Archaea"] > 200
    few = whole.select(choosing.of_taxon(whole, "Enterobacterales", 6))
    assert len({name_at(o.lineage, "family") for o in few.organisms}) == 6
