from dataclasses import replace

import pytest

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


def modules(dataset, ids, change):
    found = signature(dataset, ids, "modules").table
    return " ".join(found[found["change"] == change]["name"])


def test_methanogens_are_told_by_methanogenesis_and_parasites_by_what_they_cannot_make(mixed):
    assert "Methanogenesis" in modules(mixed, ["mja", "mac", "mth"], "enriched")
    assert "Histidine biosynthesis" in modules(mixed, ["mge", "mpn", "tpa"], "depleted")
    assert "biosynthesis" not in modules(mixed, ["mge", "mpn", "tpa"], "enriched")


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


def test_losses_that_drafts_could_explain_and_genes():
    one, two = (
        Step.of(reactions=[r], substrates="a", products="b", reversible=False) for r in "12"
    )
    plain = dataset_of({"a": [one], "b": [one], "c": [two], "d": [two]})

    def reactions(completeness):
        facts = {"completeness": completeness, "genes": {"1": ("g7",)}}
        drafts = replace(plain, organisms=tuple(replace(o, **facts) for o in plain.organisms))
        return signature(drafts, "ab").table.set_index("change")

    assert reactions(0.7).loc["depleted", "incomplete"]  # 0.3 × 0.3 is above 5%
    assert not reactions(0.8).loc["depleted", "incomplete"]
    assert not reactions(None).loc["depleted", "incomplete"]
    assert reactions(0.7).loc["enriched", "genes"] == "a: g7, b: g7"
    with pytest.raises(InputError, match="inside and outside"):
        signature(plain, "abcd")
