import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import metaphylo
from metaphylo import memory
from metaphylo.analyses.traits import predictors
from metaphylo.api.reporting import listening, reported
from metaphylo.model import dataset_file
from metaphylo.model.taxonomy import name_at
from metaphylo.trees.formats import read_newick


@pytest.fixture(scope="module")
def yeasts(shared_data, tmp_path_factory):
    folder, path = shared_data / "yeasts", tmp_path_factory.mktemp("yeasts") / "yeasts"
    metaphylo.save(metaphylo.import_files(folder / "reactions.tsv.gz"), path)
    return "--data", path, "--metadata", folder / "traits.tsv", "--reference", folder / "tree.nwk"


@pytest.fixture(scope="module")
def example():
    return metaphylo.load(preset="traits")


def report_on(dataset, trait):
    return reported(metaphylo.traits, dataset, trait)[1]


def with_trait(dataset, value_of):
    cells = {each.id: str(value_of(each)) for each in dataset.organisms}
    return replace(dataset, metadata={"x": cells})


@pytest.mark.parametrize(
    ("trait", "reaction", "left_out"),
    [("Galactose", "R01092", "24 with 'v'"), ("methanol", "R00608", "53 with 'n'")],
)
def test_the_yeasts_known_enzymes_come_first(cli, yeasts, trait, reaction, left_out):
    printed = cli("traits", *yeasts, "--trait", trait)
    table = pd.read_csv(io.StringIO(printed.out), sep="\t")
    assert list(table)[:6] == ["id", "name", "group", "effect", "p", "q"]
    assert table["id"][0] == reaction
    assert table["p"][0] <= 0.05 < table["p"][40]
    assert table["effect"][0] > 0.5
    assert (table["effect_low"] <= table["effect"]).all()
    assert (table["effect"] <= table["effect_high"]).all()
    assert table[["effect_low", "effect_high"]].abs().max().max() <= 1
    assert printed.err.startswith(f"{table['group'][table['q'] <= 0.05].nunique()} finding")
    assert table["q"].is_monotonic_increasing
    assert table["p"].is_monotonic_increasing
    assert left_out in printed.err
    assert "independent origins" in printed.err or "losses" in printed.err


def test_equal_seeds_give_equal_bytes_on_any_threads(cli, yeasts):
    def printed(*flags):
        memory.clear()
        return cli("traits", *yeasts, "--trait", "Mol % G+C (Ave.)", *flags).out

    assert printed("--threads", 1) == printed("--threads", 2) != printed("--seed", 1)


@pytest.mark.parametrize(
    ("trait", "of", "expected"),
    [("Nitrogen fixer", "modules", "M00175"), ("Phototroph", "reactions", "R06282")],
)
def test_the_example_finds_known_biology_and_says_who_labelled_it(example, trait, of, expected):
    table = metaphylo.traits(example, trait, of=of)
    assert 60 <= len(example) <= 100
    assert table.loc[expected, "p"] <= 0.05
    assert table.loc[expected, "effect"] > 0
    assert any("model-labelled" in note for note in table.attrs["notes"])


def test_groups_are_patterns_and_counts_are_counts(example):
    found = report_on(example, "Phototroph").details
    values = pd.DataFrame(found.characters.values.T, found.table.index, found.dataset.ids)
    assert found.table["group"].nunique() == len(values.drop_duplicates()) < len(values)
    assert values.groupby(found.table["group"]).nunique().max().max() == 1
    having = [id_ for id_, value in found.trait.values.items() if value]
    assert found.table["present_with"].tolist() == values[having].sum(axis=1).tolist()


def test_a_single_origin_claims_nothing(example):
    archaea = with_trait(example, lambda each: name_at(each.lineage, "domain") == "Archaea")
    with pytest.warns(UserWarning, match="descent and trait cannot be told apart"):
        table = metaphylo.traits(archaea, "x")
    assert set(table["p"]) == set(table["q"]) == {1}
    figure, said = reported(metaphylo.trait_figure, archaea, "x")
    assert "Group" not in figure
    assert said.answer == "0 findings at q ≤ 0.05."
    assert not any("model-labelled" in note for note in table.attrs["notes"])


def test_a_trait_of_drafts_does_not_find_every_gene(example):
    generator = np.random.default_rng(0)
    complete = generator.uniform(0.3, 1, len(example))
    has_step = example.has_step()
    drafts = example.with_steps(
        has_step & (generator.random(has_step.shape) < complete[:, None] ** 2)
    )
    noisy = dict(zip(example.ids, complete + generator.normal(0, 0.05, len(example)), strict=True))
    drafts = with_trait(drafts, lambda each: noisy[each.id] < 0.6)
    untold = report_on(drafts, "x")
    assert untold.details.significant == 0
    assert any("allows for" in note for note in untold.notes)
    told = (
        replace(o, completeness=float(c))
        for o, c in zip(drafts.organisms, complete**2, strict=True)
    )
    assert report_on(replace(drafts, organisms=tuple(told)), "x").details.significant == 0


def test_a_number_that_is_high_in_one_clade_has_that_step_set_aside(example):
    noise = np.random.default_rng(0).normal
    high = with_trait(example, lambda o: noise(8 * (name_at(o.lineage, "domain") == "Archaea")))
    said = report_on(high, "x")
    assert said.details.significant == 0
    assert "single origin" in said.warnings[0]
    assert set(said.details.table["effect_unit"]) == {"x"}


def test_a_covariate_takes_away_what_it_explains(example):
    light = example.metadata["Phototroph"]
    flipped = {id_: {"yes": "no", "no": "yes"}.get(light[id_], "") for id_ in example.ids[::30]}
    habitat = {
        id_: "sun" if text == "yes" else "ab"[len(id_) + ord(id_[1]) & 1]
        for id_, text in light.items()
    }
    del habitat[example.ids[1]]
    dataset = replace(example, metadata={"x": {**light, **flipped}, "habitat": habitat, "y": light})
    assert metaphylo.traits(dataset, "x").loc["R06282", "q"] <= 0.05
    table, said = reported(metaphylo.traits, dataset, "x", covariates="Habitat")
    assert table.loc["R06282", "q"] > 0.05
    assert f"no value for them: {example.ids[1]}" in said.warnings[0]
    assert (
        "exactly" in reported(metaphylo.traits, dataset, "y", covariates="habitat")[1].warnings[0]
    )
    for covariates, words in ("x", "is the trait"), ("habitat,depth", "depth"):
        with pytest.raises(metaphylo.InputError, match=words):
            metaphylo.traits(dataset, "x", covariates=covariates)


def test_genome_size_is_allowed_for_where_it_follows_the_trait(example):
    sizes = example.count(example.catalogue.reactions)
    noisy = sizes * np.random.default_rng(0).lognormal(0, 0.1, len(sizes))
    dataset = with_trait(example, lambda each: noisy[example.position[each.id]])
    said = report_on(dataset, "x")
    assert "The test allows for genome size." in said.notes
    assert said.details.significant == 0
    assert (metaphylo.traits(dataset, "x", genome_size=False)["q"] <= 0.05).sum() > 20


def test_life_without_oxygen_has_many_findings(shared_data):
    dataset = reported(metaphylo.import_files, shared_data / "oxygen")[0]
    table = metaphylo.traits(dataset, "physiology=Anaerobe", of="kos")
    assert (table["q"] <= 0.05).sum() >= 80
    assert table.loc["K02257", "p"] <= 0.05  # heme o synthase
    assert table.loc["K02257", "effect_high"] < 0


def test_a_pangenome_needs_only_its_trait(shared_data):
    folder = shared_data / "pangenome"
    with listening():
        genes = metaphylo.import_files(folder / "gene_presence_absence.csv.gz")
        dataset = metaphylo.with_metadata(genes, folder / "traits.csv")
        table = metaphylo.traits(dataset, "Tetracycline_resistance")
    assert list(table.index[table["q"] <= 0.05]) == ["TetRCG"]


def test_an_unknown_value_is_that_of_the_nearest_relatives():
    tree = read_newick("(((a,b),c),(d,e));", "tree")
    values = np.array([[np.nan, 1, 0, 0, 0], [np.nan, np.nan, np.nan, 1, 0]]).T
    assert predictors.filled(tree, values).T.tolist() == [[1, 1, 0, 0, 0], [0.5, 0.5, 0.5, 1, 0]]


def test_identical_organisms_and_no_metadata_are_refused(example):
    alike = example.with_steps(np.tile(example.has_step()[0], (len(example), 1)))
    with pytest.raises(metaphylo.InputError, match="nothing to test"):
        metaphylo.traits(alike, "Phototroph")
    with pytest.raises(metaphylo.InputError, match="no metadata"):
        metaphylo.traits(replace(example, metadata={}), "Phototroph")


def test_names_stay_text_in_the_table(cli, example, tmp_path):
    names = dict.fromkeys(example.catalogue.reaction_names, "=1+1")
    renamed = replace(example, catalogue=replace(example.catalogue, reaction_names=names))
    memory.clear()
    dataset_file.save(renamed, tmp_path / "data")
    lines = cli("traits", "--data", tmp_path / "data", "--trait", "Phototroph").out.splitlines()
    assert lines[1].split("\t")[1] == "'=1+1"
