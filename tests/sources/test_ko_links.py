import pytest

import metaphylo
from benchmarks.modules_accuracy import own_entry_distance
from metaphylo.sources import atlas
from metaphylo.sources.profiles import IdKind, Profile, dataset_from_profiles
from tests.builders import ko_dataset
from tests.sources.samples import reactions_of

pytestmark = pytest.mark.filterwarnings("ignore:The selection mixes")
OXIDASE = "R00081"


def test_coxa_gives_cytochrome_c_oxidase_and_nirk_does_not():
    has = reactions_of(ko_dataset({"coxA": ["K02274"], "nirK": ["K00368"]}))
    assert OXIDASE in has["coxA"] - has["nirK"]
    assert "R00783" in has["nirK"]


def test_marker_genes_give_their_reactions():
    markers = {
        "dsrA": ("K11180", "R00861"),
        "soxB": ("K17224", "R10151"),
        "sqr": ("K17218", "R10152"),
        "hzsA": ("K20934", "R09799"),
        "nuoA": ("K00330", "R11945"),
        "mtrA": ("K00577", "R04347"),
    }
    has = reactions_of(ko_dataset({gene: [ko] for gene, (ko, _) in markers.items()}))
    assert all(reaction in has[gene] for gene, (_, reaction) in markers.items())


@pytest.mark.parametrize(
    ("old", "current"),
    [
        ("1.9.3.1", "7.1.1.9"),
        ("1.6.5.3", "7.1.1.2"),
        ("1.8.99.5", "1.8.1.22"),
        ("1.1.1.158", "1.3.1.98"),
        ("2.1.1.86", "7.2.1.4"),
        ("4.2.1.52", "4.3.3.7"),
        ("1.6.99.3", "1.6.5.9"),
        ("1.6.99.5", "7.1.1.2"),
        ("1.3.3.2", "1.14.19.20"),
        ("1.14.13.165", "1.14.14.47"),
        ("1.2.99.3", "1.2.5.2"),
        ("3.6.1.19", "3.6.1.9"),
        ("4.99.1.1", "4.98.1.1"),
    ],
)
def test_an_old_ec_number_gives_what_the_current_one_does(old, current):
    profiles = [Profile(ec, IdKind.ENZYME, (ec,), "", "") for ec in (old, current)]
    has = reactions_of(dataset_from_profiles(profiles, atlas.load().catalogue, "s")[0])
    assert has[old] == has[current] != set()


def test_only_the_tungstate_transporter_becomes_the_tungstate_transporter():
    old = atlas.old_enzymes()
    assert [number for number, new in old.items() if "7.3.2.6" in new] == ["3.6.3.55"]
    assert old["3.6.3.27"] == ("7.3.2.1",) and old["3.6.3.14"] == ("7.1.2.2",)
    assert old["1.6.5.8"] == ("7.2.1.1",) and old["4.1.1.89"] == ("7.2.4.4",)
    assert "3.2.1.84" not in old and "3.4.26.1" not in old
    helicase = Profile("a", IdKind.ENZYME, ("3.6.4.12", "3.6.3.27", "1.6.99.3"), "", "")
    has = reactions_of(dataset_from_profiles([helicase], atlas.load().catalogue, "s")[0])
    assert has["a"] and has["a"].isdisjoint({"R10531", "R11945"})


def test_a_ko_without_a_reaction_is_kept():
    ribosomal = "K02950"
    assert metaphylo.table(ko_dataset({"a": ["K02274", ribosomal]}), "kos").loc["a", ribosomal] == 1


@pytest.mark.parametrize("code", ["syn", "syf", "reh"])
def test_a_real_ko_list_lies_beside_its_atlas_entry(shared_data, code):
    assert own_entry_distance(shared_data, code) <= 0.06
