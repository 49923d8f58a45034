from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from metaphylo.analyses.selection import choosing
from metaphylo.api import datasets
from metaphylo.api.reporting import reported
from metaphylo.errors import InputError
from metaphylo.importing.importer import import_inputs
from metaphylo.io.archives import members_at
from metaphylo.model.dataset import Organism
from metaphylo.model.matching import Matcher
from metaphylo.model.matching.spellings import species_of
from metaphylo.sources import atlas
from tests.sources.samples import reactions_of

OWN = ["bin.1", "bin.11", "GCF_000005845.2_ASM584v2", "007", "Ars. A. floccissimus(ARAF)"]


def sentences_on(organisms):
    return reported(datasets.load, organisms=organisms)[1].sentences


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
    (note,) = sentences_on("E. coli")
    assert "'E. coli' is eco (Escherichia coli" in note


def test_every_species_with_several_strains_gets_one_and_that_is_said():
    whole = atlas.load()
    counts = Counter(species for each in whole.organisms for species in species_of(each))
    several = [species for species, count in counts.items() if count > 1]
    matches = Matcher.of(whole).match(several, distinct=False)
    assert len(several) > 400 and not matches.unmatched
    assert all(name in species_of(whole.organism(id_)) for name, id_ in matches.ids.items())
    (note,) = sentences_on("Bacillus thuringiensis")
    assert "'Bacillus thuringiensis' is bt" in note


@pytest.mark.parametrize(
    "species", ["Bacillus thuringiensis", "Brucella suis", "Serratia fonticola"]
)
def test_the_typical_strain_differs_least_from_the_others(species):
    whole = atlas.load()
    own = reactions_of(whole.select(each.id for each in Matcher.of(whole).fitting(species)))
    differences = {id_: sum(len(has ^ other) for other in own.values()) for id_, has in own.items()}
    assert differences[Matcher.of(whole).one(species)] == min(differences.values())


def test_organisms_of_no_known_species_have_no_typical_one():
    unnamed = Matcher([Organism(id_, "Vibrio sp.", "") for id_ in ("M1", "M2")])
    with pytest.raises(InputError, match=r"it fits 2 organisms: M1 .*M2"):
        unnamed.one("Vibrio sp.")


def test_a_name_in_the_metadata_goes_before_a_typical_strain():
    strains = [Organism(id_, f"Vibrio alpha {id_}", "") for id_ in ("M1", "M2")]
    assert Matcher(strains).one("V. alpha") == "M1"
    assert Matcher(strains, metadata={"tip": {"M2": "V. alpha"}}).one("V. alpha") == "M2"


def test_an_initial_that_fits_several_genera_is_not_guessed():
    with pytest.raises(InputError, match=r"write out the genus.*Moraxella bovis, Mycoplasmopsis"):
        datasets.load(organisms="M. bovis")
    among = Matcher.of(atlas.load(), ["mboi", "eco"])
    assert among.match(["M. bovis"]).ids == {"M. bovis": "mboi"}  # the tip of a tree of these
    assert not choosing.of_list(among, "M. bovis").ids


def test_common_names_and_codes_are_told_apart():
    (note,) = sentences_on("rat,cow,eco,human")
    assert "'rat' is Riemerella" in note and "'cow' is Caldi" in note and "eco" not in note
    assert "such as Rattus norvegicus" in note
    with pytest.raises(InputError, match="that is Mus musculus, which these data lack"):
        datasets.load(organisms="mouse")
    assert not matcher(["rat", "cow"]).match(["rat", "Cow"]).codes


@pytest.mark.parametrize("together", [True, False])
def test_a_row_reaches_both_models_of_an_accession(shared_data, tmp_path, together):
    folder = shared_data / "models" / "gapseq-eval"
    table = folder / "organisms.tsv"
    models = members_at(sorted(folder.glob("*/GCF_000008[35]45_1.xml.gz")))
    if together:
        dataset = import_inputs([*models, *members_at([table])]).dataset
    else:
        dataset = import_inputs(members_at([table]), earlier=import_inputs(models).dataset).dataset
    assert [each.lineage[0].name for each in dataset.organisms] == ["Bacteria"] * 4
    assert len({each.name for each in dataset.organisms}) == 2
    assert dataset.metadata["assembly"].keys() == set(dataset.ids)


def test_a_model_keeps_a_row_of_its_own():
    first, second = (f"GCF_000005845.2.{tool}" for tool in ("carveme", "gapseq"))
    both = matcher([first, second])
    assert both.match_rows([first]).names == {first: first}
    assert both.match_rows(["GCF_000005845.2", first]).names == {
        first: first,
        second: "GCF_000005845.2",
    }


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
