import pytest
from hypothesis import given
from hypothesis import strategies as st

from metaphylo.analyses.selection import choosing
from metaphylo.api import datasets
from metaphylo.errors import InputError
from metaphylo.model.dataset import Organism
from metaphylo.model.matching import Matcher
from metaphylo.sources import atlas

OWN = ["bin.1", "bin.11", "GCF_000005845.2_ASM584v2", "007", "Ars. A. floccissimus(ARAF)"]


def matcher(ids=OWN, **more):
    return Matcher([Organism(id_, id_, "") for id_ in ids], **more)


@pytest.mark.parametrize(
    ("name", "id_"),
    [
        ("BIN_1", "bin.1"),
        ("bins/bin.11.fa.gz", "bin.11"),
        ("RS_GCF_000005845.2", OWN[2]),
        ("GCF_000005845.2_ASM584v2_genomic.fna", OWN[2]),
        ("X007", "007"),
        ("Ars._A._floccissimus_ARAF", OWN[4]),
        ("bin.1.1", None),
        ("7", None),
        ("GCF_000005845.1", None),
    ],
)
def test_spellings_of_ids(name, id_):
    assert matcher().match([name]).ids.get(name) == id_


@pytest.mark.parametrize(
    ("name", "id_"),
    [
        ("E. coli", "eco"),
        ("E.coli K-12", "eco"),
        ("Escherichia_coli", "eco"),
        ("Bacillus subtilis 168", "bsu"),
        ("helicobacter pylori", "hpy"),
        ("M. tuberculosis", "mtu"),
        ("Salmonella enterica", "stm"),
        ("Chlamydia trachomatis D/UW-3/CX", "ctr"),
        ("Nostoc sp. PCC 7120", "ana"),
        ("human", "hsa"),
    ],
)
def test_names_in_the_atlas(name, id_):
    assert Matcher.of(atlas.load()).one(name) == id_
    assert choosing.search(atlas.load(), name)[0].id == id_


def test_a_species_is_its_strain_in_the_selection_else_the_reference_and_that_is_said():
    selected = Matcher.of(atlas.load(), ["ece", "bsu"]).match(["E. coli"])
    assert selected.ids == {"E. coli": "ece"} and "is ece" in selected.chosen_strains
    (note,) = datasets.load(organisms="E. coli").notes
    assert "'E. coli' is eco (Escherichia coli" in note


def test_a_species_without_a_usual_strain_is_not_guessed():
    twins = Matcher([Organism(id_, f"Vibrio alpha {id_}", "") for id_ in ("M1", "M2")])
    with pytest.raises(InputError, match=r"it fits 2 organisms: M1 .*M2"):
        twins.one("V. alpha")


def test_all_unknown_names_are_listed_at_once_with_suggestions():
    typos = "eco\nBacillus subtilus\nxq1, xq2\nEscherchia coli"
    with pytest.raises(InputError, match=r"subtilus' \(did you mean bsu.*xq1.*xq2.*mean eco"):
        datasets.load(organisms=typos)
    assert choosing.of_list(Matcher.of(atlas.load()), typos).ids == {"eco": "eco"}


@pytest.mark.parametrize("pair", [("lake", "bin.1"), ("bin.1.fa", "lake")])
def test_a_rename_may_be_written_either_way_round(pair):
    assert matcher(renames=[pair]).one("Lake") == "bin.1"


def test_only_a_column_of_distinct_texts_holds_names():
    metadata = {
        "strain": {"bin.1": "A1", "bin.11": "B2"},
        "site": {"bin.1": "lake", "bin.11": "sea", "007": "sea"},
        "size": {"bin.1": "5", "bin.11": "6"},
    }
    assert matcher(metadata=metadata).match(["B2", "lake", "5"]).ids == {"B2": "bin.11"}


@given(st.sets(st.text("aAbx1._ ", min_size=1, max_size=4), min_size=1, max_size=8), st.data())
def test_exact_ids_always_win_and_no_organism_is_given_twice(ids, data):
    names = data.draw(st.lists(st.text("aAbx1._ ", min_size=1, max_size=4), max_size=8))
    found = matcher(sorted(ids)).match(names)
    assert all(found.ids[name] == name for name in ids.intersection(names))
    assert len(set(found.ids.values())) == len(found.ids)
    assert found.ids == matcher(sorted(ids)[::-1]).match(names[::-1]).ids
