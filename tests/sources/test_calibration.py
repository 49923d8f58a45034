from dataclasses import replace

import numpy as np
import pytest

import metaphylo
from benchmarks.modules_accuracy import beside_own_kind, species_of
from metaphylo.analyses.phylogeny import inference
from metaphylo.methods.recipe import Recipe
from metaphylo.model.catalogue import Step
from metaphylo.model.dataset import Dataset
from metaphylo.model.families import Families
from metaphylo.model.mixing import comparable, mixing_note
from metaphylo.sources import atlas
from metaphylo.sources.atlas.calibration import calibrated
from metaphylo.sources.atlas.with_atlas import with_atlas
from tests.builders import dataset_of

ENOLASE, OXIDASE = "R00658", "R00081"


def members(taxon, count=20):
    ids = [o.id for o in atlas.load().organisms if any(t.name == taxon for t in o.lineage)]
    return ids[:: len(ids) // count][:count]


def as_tool(name, ids, missed=(), added=(), completeness=1):
    """Atlas organisms as a tool with habits would report them."""
    part = atlas.load().select(ids)
    index, has_step = part.catalogue.reactions, part.has_step()
    lost = np.random.default_rng(0).random((len(part), len(index.items))) > completeness
    for row, own in zip(has_step, lost, strict=True):
        row[index.steps[np.repeat(own, np.diff(index.starts))]] = False
    has_step[:, index.steps_with(missed)] = False
    has_step[:, index.steps_with(added)] = True
    organisms = [replace(each, id=name + each.id, source=name) for each in part.organisms]
    source = replace(atlas.load().sources["atlas"], name=name)
    return Dataset.of(part.catalogue, organisms, has_step, [source])


def test_habits_are_left_out_only_where_sources_mix():
    whole = with_atlas(as_tool("x", ids := members("Bacteria"), [ENOLASE], [OXIDASE]))
    assert whole.sources["x"].biased == {ENOLASE, OXIDASE}
    mixed = whole.select([f"x{ids[0]}", ids[0]])
    assert inference.distances(mixed, Recipe.of("jaccard")).matrix[0, 1] == 0
    assert "Another 2 are left out" in mixing_note(mixed)
    assert OXIDASE in comparable(whole.select([f"x{ids[0]}"])).catalogue.reactions.items


def test_few_organisms_and_strains_of_one_species_show_no_habits():
    for ids in members("Bacteria", 4), members("Salmonella"):
        assert not calibrated(as_tool("x", ids, [ENOLASE])).sources["x"].biased


def test_plain_networks_have_no_habits():
    edges = {f"n{n}": [Step.of(substrates="a", products=str(n), reversible=True)] for n in range(6)}
    assert not calibrated(dataset_of(edges)).sources["test"].biased


def test_what_draft_genomes_lack_is_no_habit():
    drafts = as_tool("x", members("Bacteria"), [ENOLASE], completeness=0.75)
    biased = calibrated(drafts).sources["x"].biased
    assert ENOLASE in biased
    assert len(biased) < 40  # of about 900 reactions in each


def test_different_clades_of_two_tools_keep_their_differences():
    parts = [as_tool("x", members("Bacillota")), as_tool("y", members("Pseudomonadota"))]
    assert not any(each.biased for each in calibrated(Dataset.merged(parts)).sources.values())


def test_methods_read_kos_of_mixed_sources_only_without_their_habits():
    def with_kos(name, ids, kos):
        return replace(
            as_tool(name, ids),
            families={"kos": Families.of(kos, np.ones((len(ids), len(kos)), bool))},
        )

    ids = members("Bacteria")
    both = Dataset.merged([with_kos("x", ids, ["K1", "K2"]), with_kos("y", ids, ["K1"])])
    assert not comparable(both).families["kos"].annotated.any()
    assert comparable(calibrated(both)).families["kos"].ids == ("K1",)


@pytest.mark.parametrize("taxon", ["Viridiplantae", "Apicomplexa", "Eukaryota"])
def test_eukaryotes_differ_from_bacteria_by_no_habit(kegg2018, taxon):
    ids = [o.id for o in kegg2018.organisms if any(t.name == taxon for t in o.lineage)]
    chosen = kegg2018.select(ids[:: len(ids) // 10])
    sources = {name: replace(source, biased=None) for name, source in chosen.sources.items()}
    assert not any(s.biased for s in calibrated(replace(chosen, sources=sources)).sources.values())


@pytest.mark.parametrize(("tool", "least"), [("carveme", 20), ("modelseed", 18)])
def test_real_models_sit_beside_their_own_kind(shared_data, tool, least):
    folder = shared_data / "models/gapseq-eval"
    own = calibrated(metaphylo.import_files(folder / tool))
    assert len(beside_own_kind(own, species_of(folder), "weighted")) >= least
