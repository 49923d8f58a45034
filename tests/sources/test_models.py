import json
from dataclasses import replace

import numpy as np
import pytest

from metaphylo.analyses.phylogeny import inference, source_bias
from metaphylo.errors import InputError
from metaphylo.io.files import File
from metaphylo.methods.recipe import Recipe
from metaphylo.methods.registry import METHODS
from metaphylo.model import dataset_file
from metaphylo.model.dataset import Dataset
from metaphylo.model.mixing import comparable
from metaphylo.sources import atlas, models
from metaphylo.sources.atlas.calibration import calibrated

HEXOKINASE = {"HEX1": "glc__D_c atp_c > g6p_c adp_c h_c"}


def read(text, name="model.xml"):
    file = File.of(name, text.encode())
    assert models.recognises(file)
    return models.read(file)[0]


def as_json(equations, name="model.json", **more):
    """From {id: "a_c b_c > d_c"}; ``more`` adds fields by reaction."""
    reactions = []
    for id_, equation in equations.items():
        left, right = (side.split() for side in equation.split(">"))
        amounts = dict.fromkeys(left, -1) | dict.fromkeys(right, 1)
        reactions.append({"id": id_, "metabolites": amounts, **more.get(id_, {})})
    ids = sorted({id_ for each in reactions for id_ in each["metabolites"]})
    metabolites = [{"id": id_, "compartment": id_.rpartition("_")[2]} for id_ in ids]
    return read(json.dumps({"metabolites": metabolites, "reactions": reactions}), name)


def dataset_of(*found):
    return models.dataset_from_models(found, atlas.load().catalogue)


def steps_of(dataset, row=0):
    return [dataset.catalogue.steps[step] for step in np.flatnonzero(dataset.has_step()[row])]


def reactions_of(dataset, row=0):
    return {id_ for step in steps_of(dataset, row) for id_ in step.reactions}


@pytest.mark.parametrize(
    ("name", "namespace", "reactions", "species"),
    [
        ("e_coli_core.xml", "bigg", 95, 72),
        ("iJO1366.xml.gz", "bigg", 2583, 1805),
        ("mini.json", "bigg", 18, 23),
        ("mini_fbc1.xml", "bigg", 18, 26),
        ("iPS189_v4.xml", "bigg", 351, 346),
        ("iSO783.xml.gz", "bigg", 870, 713),
        ("gapseq_ecore.xml.gz", "seed", 636, 596),
        ("metacyc_GCA_003437055.sbml.gz", "metacyc", 674, 909),
    ],
)
def test_real_files(shared_data, name, namespace, reactions, species):
    (model,) = models.read(File.read(shared_data / "models/formats" / name))
    assert (model.namespace, model.reactions, model.species) == (namespace, reactions, species)
    dataset, (report,) = dataset_of(model)
    assert report.mapped > 0.4 * len(model.conversions)
    assert "R00658" in reactions_of(dataset)  # enolase


def test_three_formats_give_one_organism(shared_data):
    names = "mini.json", "mini_fbc1.xml", "mini_fbc2.xml"
    folder = shared_data / "models/formats"
    dataset, _ = dataset_of(*(models.read(File.read(folder / name))[0] for name in names))
    assert steps_of(dataset, 0) == steps_of(dataset, 1) == steps_of(dataset, 2)
    assert {each.genes["R00200"] for each in dataset.organisms} == {("b1676", "b1854")}


@pytest.mark.parametrize(
    ("name", "message"),
    [("invalid0.xml", "'fake', which does not exist"), ("invalid1.xml", "which is not declared")],
)
def test_real_defects(shared_data, name, message):
    with pytest.raises(InputError, match=rf"{name}, line \d+: .*{message}"):
        models.read(File.read(shared_data / "models/formats" / name))


def test_only_conversions_stay():
    left_out = {
        "EX_glc": "glc__D_e >",
        "uniport": "glc__D_e > glc__D_c",
        "abc": "glc__D_e atp_c h2o_c > glc__D_c adp_c pi_c h_c",
        "pts": "glc__D_e pep_c > g6p_c pyr_c",
        "synthase": "adp_c pi_c h_e > atp_c h2o_c h_c",
        "Biomass_core": "g6p_c pyr_c > adp_c",
        "ATPM": "atp_c h2o_c > adp_c pi_c h_c",
    }
    respiration = {"NADH16": "nadh_c q8_c h_c > nad_c q8h2_c h_e"}
    model = as_json(HEXOKINASE | left_out | respiration)
    assert [each.id for each in model.conversions] == ["bigg:HEX1", "bigg:NADH16"]


def test_an_unmapped_reaction_is_one_across_compartments_and_has_no_currency():
    backwards = {"lower_bound": float("-inf"), "upper_bound": 0, "gene_reaction_rule": "(a or b)"}
    first = as_json(HEXOKINASE | {"NEW": "foo_c adp_c > pyr_c atp_c"}, "a.json", NEW=backwards)
    second = as_json(HEXOKINASE | {"NEWm": "pyr_m atp_m > foo_m adp_m"}, "b.json")
    dataset, reports = dataset_of(first, second)
    assert steps_of(dataset, 0) == steps_of(dataset, 1)
    (own,) = [step for step in steps_of(dataset) if step.reactions == ("bigg:NEW",)]
    assert own.edges() == [("C00022", "bigg:foo")]
    assert dataset.organisms[0].genes["bigg:NEW"] == ("a", "b")
    assert reports[0].unmapped == ("NEW",)
    assert dataset_of(second, first)[0].digest == dataset.digest
    assert dataset_file.from_bytes(dataset_file.to_bytes(dataset), "d").digest == dataset.digest


def test_one_id_for_two_equations_is_two_reactions():
    first = as_json(HEXOKINASE | {"R1": "pyr_c > foo_c"}, "a.json")
    second = as_json(HEXOKINASE | {"R1": "pyr_c > bar_c"}, "b.json")
    dataset, _ = dataset_of(first, second)
    assert len(reactions_of(dataset, 0) ^ reactions_of(dataset, 1)) == 2


def test_annotations_map_unknown_ids_and_nothing_mapped_is_no_organism():
    linked = {"annotation": {"kegg.reaction": "R00658"}}
    known = as_json({"r1": "s1_c > s2_c"}, "known.json", r1=linked)
    dataset, reports = dataset_of(known, as_json({"r1": "s3_c > s4_c"}, "unknown.json"))
    assert (dataset.ids, reactions_of(dataset)) == (("known",), {"R00658"})
    assert "left out: none of its reactions (r1)" in reports[1].problem


def test_a_filled_gap_counts_only_among_models_of_one_source():
    equations = HEXOKINASE | {"ENO": "2pg_c > pep_c h2o_c", "TPI": "dhap_c > g3p_c"}
    rule = {"gene_reaction_rule": "g"}
    dataset, _ = dataset_of(as_json(equations, HEX1=rule, TPI=rule))
    mixed = comparable(Dataset.merged([dataset, atlas.load().select(["eco"])]))
    assert "R00658" in reactions_of(comparable(dataset))
    assert "R00658" in reactions_of(mixed, mixed.row("eco"))
    assert "R00658" not in reactions_of(mixed, mixed.row("model"))
    assert "R01015" in reactions_of(mixed, mixed.row("model"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<!DOCTYPE sbml [<!ENTITY a "b">]><sbml>&a;</sbml>', "entities are never read"),
        ('<!DOCTYPE sbml SYSTEM "sbml.dtd"><sbml/>', "entities are never read"),
        ("<sbml>" + "<a>" * 1000, "nested more than"),
        ('<sbml a="' + "x" * (7 << 20), "longer than 4 MB"),
        ("\n<sbml>\n<model>", "line 3: the file is cut short"),
        ('<sbml level="1"/>', "level 1"),
        ("<sbml><model/></sbml>", "no reactions"),
        ('<sbml><reaction id="a"/><reaction id="a"/></sbml>', "two reactions have the id"),
        ('{"reactions": [],\n"metabolites": [', "line 2: broken JSON"),
        ('{"reactions": [], "x": ' + "[" * 100_000, "nested too deeply"),
        ('{"reactions": [{"id": "a"}], "metabolites": []}', "not a COBRA model"),
        ('{"reactions": [{"id": "a", "metabolites": {"x": 1}}], "metabolites": []}', "'x'"),
    ],
    ids=lambda value: value[:30],
)
def test_a_defect_is_named(text, message):
    with pytest.raises(InputError, match=f"model.xml.*{message}"):
        read(text)


def test_two_tools_models_give_trees_and_find_each_other(shared_data):
    dataset, _ = dataset_of(
        *(
            replace(model, organism=f"{path.parent.name} {model.organism}")
            for path in shared_data.glob("models/gapseq-eval/*/*.gz")
            for model in models.read(File.read(path))
        )
    )
    dataset = calibrated(dataset)
    for tool, size in ("carveme", 25), ("modelseed", 26):
        own = dataset.select(id_ for id_ in dataset.ids if id_.startswith(tool))
        for method in METHODS:
            assert len(inference.tree(own, Recipe.of(method)).tips) == size
    jaccard = Recipe.of("jaccard")
    nearest = (inference.distances(dataset, jaccard).matrix + np.eye(51)).argmin(axis=1)
    stems = [id_.split()[1] for id_ in dataset.ids]
    assert sum(stems[nearest[a]] == stems[a] and nearest[nearest[a]] == a for a in range(25)) >= 18
    assert source_bias.warning(dataset, inference.tree(dataset, jaccard)) is None
