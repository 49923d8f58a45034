from dataclasses import replace

import pytest

from metaphylo.analyses.comparison.breakdown import breakdown
from metaphylo.analyses.comparison.misfits import misfits
from metaphylo.analyses.comparison.signatures import signature
from metaphylo.analyses.phylogeny import inference
from metaphylo.analyses.phylogeny.losses import held_by_loss
from metaphylo.analyses.selection.presets import DEFAULT
from metaphylo.errors import InputError
from metaphylo.methods.recipe import Recipe
from metaphylo.model.catalogue import Step
from metaphylo.sources import atlas
from tests.builders import dataset_of

REDUCED = ["buc", "mge", "mpn", "tpa"]


@pytest.fixture(params=["atlas", "kegg2018"])
def mixed(request):
    whole = atlas.load() if request.param == "atlas" else request.getfixturevalue("kegg2018")
    return whole.select([*DEFAULT.ids, *REDUCED, "tel", "mth"])


def gained(dataset, ids):
    pathways = signature(dataset, ids).pathways
    return pathways[pathways["change"] == "gained"]["name"].tolist()


def test_cyanobacteria_have_pigments_and_methanogens_methane(mixed):
    assert set(gained(mixed, ["ana", "syn", "tel"])[:3]) >= {
        "Carotenoid biosynthesis",
        "Porphyrin and chlorophyll metabolism",
    }
    assert gained(mixed, ["mja", "mac", "mth"])[0] == "Methane metabolism"


def test_reduced_genomes_are_marked_and_free_living_clades_are_not(mixed):
    assert signature(mixed, REDUCED).by_loss
    tree = inference.tree(mixed, Recipe.of("jaccard"))
    marked = held_by_loss(mixed, tree)
    assert tree.split_of(["mge", "mpn", "tpa"]) in marked
    for clade in (
        ["eco", "stm"],
        ["ana", "syn", "tel"],
        ["mja", "mac", "mth", "afu", "pfu", "sso"],
    ):
        assert tree.split_of(clade) in tree.splits - marked


def test_buchnera_is_a_misfit_for_what_it_lacks(mixed):
    first = misfits(mixed, Recipe.of("rdl")).iloc[0]
    assert first["organism"] == "buc"
    assert first["pathways"].count("(less)") == 3


def test_losses_that_drafts_could_explain_and_genes():
    one, two = (
        Step.of(reactions=[r], substrates="a", products="b", reversible=False) for r in "12"
    )
    plain = dataset_of({"a": [one], "b": [one], "c": [two], "d": [two]})

    def reactions(completeness):
        facts = {"completeness": completeness, "genes": {"1": ("g7",)}}
        drafts = replace(plain, organisms=tuple(replace(o, **facts) for o in plain.organisms))
        return signature(drafts, "ab").reactions.set_index("change")

    assert reactions(0.7).loc["lost", "incomplete"]  # 0.3 × 0.3 is above 5%
    assert not reactions(0.8).loc["lost", "incomplete"]
    assert not reactions(None).loc["lost", "incomplete"]
    assert reactions(0.7).loc["gained", "genes"] == "a: g7, b: g7"
    with pytest.raises(InputError, match="inside and outside"):
        signature(plain, "abcd")


def test_the_parts_of_a_distance_add_up_to_it(mixed):
    def parts(method):
        recipe = Recipe.of(method)
        distance = inference.distances(mixed, recipe).matrix[mixed.row("eco"), mixed.row("mja")]
        return breakdown(mixed, recipe, "eco", "mja"), pytest.approx(distance)

    by_pathway, distance = parts("mmal")
    assert 1 - by_pathway.table["value"].mean() == distance
    by_reaction, distance = parts("jaccard")
    assert by_reaction.table["value"].sum() == distance
    by_compound, _ = parts("rdl")
    assert set(by_compound.table["only_in"]) == {"", "eco", "mja"}
    weights, _ = parts("weighted")
    assert set(weights.table["id"]) == set(by_reaction.table["id"])
    assert weights.table["value"].nunique() > 5
