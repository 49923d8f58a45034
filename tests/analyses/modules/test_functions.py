"""The rule for having a module, the functions, and statements that were once false."""

import itertools
import re
from dataclasses import replace

import numpy as np
import pytest

import metaphylo
from benchmarks import modules_functions as known
from metaphylo.analyses.modules import formulas, grammar
from metaphylo.analyses.modules.characters import characters
from metaphylo.analyses.modules.comparable import comparable_characters
from metaphylo.analyses.modules.definitions import functions, modules
from metaphylo.analyses.modules.readings import vocabulary_of
from metaphylo.api.modules import evidence
from metaphylo.api.reporting import reported
from metaphylo.model.taxonomy import Taxon
from metaphylo.sources import atlas
from tests.builders import ko_dataset

FOREIGN = r"\bCAM\b|C4-|peroxisome|, (?:animals|fungi|eukaryotes),|mitochondria"
CALVIN = [f"K{n:05}" for n in (855, 1601, 927, 134, 1803, 1623, 3841, 615, 1100, 1807, 1783)]


def has(dataset, id_, share=0.75):
    found = characters(dataset, "modules" if id_ in modules() else "functions", share)
    return dict(zip(found.organisms, found.values[:, found.position[id_]].tolist(), strict=True))


@pytest.fixture(scope="module")
def of_atlas():
    return metaphylo.table(atlas.load(), "functions")


@pytest.fixture(scope="module")
def yeasts(shared_data):
    return known.yeasts(shared_data)


def test_three_quarters_count_but_not_without_a_key_step():
    own = ko_dataset(
        {"gaps": CALVIN[:-2], "no_rubisco": [CALVIN[0], *CALVIN[2:]], "few": CALVIN[:6]}
    )
    assert has(own, "M00165") == {"gaps": 1, "no_rubisco": 0, "few": 0}
    assert has(own, "M00165", 1) == {"gaps": 0, "no_rubisco": 0, "few": 0}
    assert has(own, "M00165", 0.5) == {"gaps": 1, "no_rubisco": 0, "few": 1}
    assert metaphylo.table(own, "modules").loc["no_rubisco", "M00165"] > 0.9
    assert (
        "but fails a key step"
        in reported(metaphylo.module_steps, own, "M00165", "no_rubisco")[1].answer
    )


def plainly(formula, present):
    """Every path, as the shares of its steps and whether its conditions hold."""
    if isinstance(formula, str):
        return [([float(formula in present)], True)]
    parts = [plainly(part, present) for part in formula.parts]
    if formula.kind == "alternatives":
        return [path for part in parts for path in part]
    if formula.kind == "key":
        return [(shares, holds and min(shares) == 1) for shares, holds in parts[0]]
    if formula.kind == "without":
        return [([], not any(min(shares) == 1 for shares, _ in parts[0]))]
    joined = [
        ([s for shares, _ in way for s in shares], all(holds for _, holds in way))
        for way in itertools.product(*parts)
    ]
    return joined if formula.kind == "steps" else [([np.mean(s)], holds) for s, holds in joined]


def test_all_functions_equal_a_walk_over_every_path():
    terms = {
        t for each in functions().values() for t in formulas.terms_in(each.formula, barred=True)
    }
    kos, generator = sorted(t for t in terms if t[0] == "K"), np.random.default_rng(0)
    lists = {f"g{n}": [k for k in kos if generator.random() < p] for n, p in enumerate((0.3, 0.6))}
    found = characters(ko_dataset(lists), "functions")
    for id_, function in functions().items():
        for row, own in enumerate(lists.values()):
            paths = plainly(function.formula, set(own))
            expected = any(holds and np.mean(shares) >= 0.75 for shares, holds in paths)
            assert found.values[row, found.position[id_]] == expected, id_


def test_outside_brackets_spaces_are_cut_before_commas():
    regulators, van = ["K18345", "K18344", "K07260", "K18346"], ["K18347", "K15739", "K08641"]
    lists = {"a": regulators, "all": regulators + van, "b": ["K00975", "K00703"]}
    table = metaphylo.table(ko_dataset({k: [*v, "K00001"] for k, v in lists.items()}), "modules")
    assert table.loc[["a", "all"], "M00651"].tolist() == pytest.approx([4 / 7, 1], abs=1e-3)
    assert table.loc["b", "M00854"] == pytest.approx(2 / 3, abs=1e-3)


def test_every_id_is_real_and_every_module_of_energy_has_key_steps():
    real = {
        "kos": {
            *atlas.ko_symbols(),
            *atlas.ko_enzymes(),
            *(k for m in modules().values() for k in m.kos),
        },
        "reactions": atlas.reaction_enzymes().keys() | atlas.reaction_orthologs().keys(),
        "enzymes": atlas.enzyme_names(),
    }
    for function in functions().values():
        assert set(re.findall(r"M\d{5}", function.source)) <= modules().keys()
        for formula in filter(None, (function.formula, function.by_reactions)):
            for term in formulas.terms_in(formula, barred=True):
                assert term in real.get(vocabulary_of(term), [term]), (function.id, term)
                assert vocabulary_of(term) != "families", (function.id, term)
    for module in modules().values():
        assert any(formulas.conditions_in(module.formula)) or "Energy" not in module.category, (
            module.id
        )


def test_what_the_data_cannot_decide_is_unknown(of_atlas):
    assert of_atlas[["flagellum", "endospores"]].isna().all().all()
    # The atlas can report urea carboxylase, but not urease.
    assert of_atlas.loc[["hpy", "bsu"], "urease"].isna().all()
    assert formulas.judgeable_part(grammar.parse("!a b c d"), "bcd", sure=True) is None


@pytest.mark.parametrize(
    ("function", "least"),
    {
        "methanogenesis": 8,
        "nitrogen-fixation": 25,
        "sulfate-reduction": 8,
        "denitrification": 12,
        "phototrophy": 13,
        "calvin-cycle": 5,
    }.items(),
)
def test_cultures_are_found_and_clades_that_lack_it_are_not(shared_data, of_atlas, function, least):
    assert known.recall(shared_data, of_atlas, function).having >= least
    lacking = known.in_clade(atlas.load(), of_atlas, known.CULTURES[function][1].replace(" ", ","))
    assert len(lacking) > 300 and (lacking[function] == 0).all()


def test_the_methanogens_among_a_thousand_archaea(shared_data):
    archaea = known.archaea(shared_data)
    table = metaphylo.table(archaea, "functions")
    for clade in known.METHANOGENS.split():
        assert known.in_clade(archaea, table, clade)["methanogenesis"].mean() >= 0.95
    assert known.in_clade(archaea, table, "Halobacteria")["methanogenesis"].mean() == 0


def test_archaea_that_grow_on_minerals_lack_no_amino_acid(shared_data):
    folder = shared_data / "archaea"
    archaea = metaphylo.import_files(folder / "kos.tsv.gz", taxonomy=folder / "metadata.csv.gz")
    table = metaphylo.table(archaea, "functions")
    by_class = table.groupby([each.lineage[2].name for each in archaea.organisms])
    amino_acids = [id_ for id_, each in functions().items() if each.category == "Amino acids"]
    for autotrophs in "Methanococci", "Methanobacteria", "Nitrososphaeria":
        assert (by_class.get_group(autotrophs)[amino_acids] == 0).mean().max() < 0.15
    shares = by_class.mean()
    assert shares.at["Thermococci", "isoleucine"] < 0.1  # known auxotrophs still lack it
    assert shares.at["Thermococci", "complex-i"] == 0 < shares.at["Halobacteria", "complex-i"]
    assert shares.at["Methanosarcinia", "tca-cycle"] < 0.15 < shares.at["Halobacteria", "tca-cycle"]


def test_the_nuclear_genes_of_a_eukaryote_show_complex_i():
    nuclear = [f"K039{number}" for number in (34, 35, 36, 40, 41, 42, 43)]
    assert has(ko_dataset({"x": nuclear, "y": nuclear[:3]}), "complex-i") == {"x": 1, "y": 0}


def test_galactose_agrees_with_growth_and_is_not_lost_by_an_ancestor_of_most_yeasts(yeasts):
    both = known.growth(yeasts, metaphylo.table(yeasts, "functions"), "galactose")
    assert (both["grows"] == both["has"]).mean() >= 0.9
    growers = both.index[both["grows"] == 1]
    events = metaphylo.ancestors(yeasts, of="modules", character="M00632")
    tips = metaphylo.ancestors(yeasts, "branches", of="modules")["tips"]
    losers = [tips[node].split(",") for node in events.index[events["change"] == "loss"]]
    assert len(losers) > 5 and max(growers.isin(each).sum() for each in losers) < 15


def test_one_gene_that_was_missed_loses_neither_histidine_nor_b12():
    assert has(atlas.load().select(["mtu"]), "histidine") == {"mtu": 1}
    assert has(atlas.load().select(["mtu"]), "M00026") == {"mtu": 1}
    ring = "K02303 K03394 K05934 K05936 K02189 K02188 K05895 K00595 K06042 K02224"
    tail = "K19221 K02232 K02227 K02231 K00768 K02233"  # without cobC, which is seldom recognised
    producer = ko_dataset({"x": [*ring.split(), *tail.split()]})
    assert has(producer, "cobalamin") == has(producer, "M00122") == {"x": 1}


def test_no_plant_is_a_methanogen_or_makes_b12_or_a_bacterial_wall(of_atlas):
    """The plants' pathway databases list key reactions of all three."""
    plants = ["ath", "bdi", "cre", "gmx", "osa", "pop", "sbi", "zma"]
    bacterial = ["methanogenesis", "cobalamin", "peptidoglycan", "lipid-a"]
    assert not (of_atlas.loc[plants, bacterial] == 1).any().any()
    assert of_atlas.loc["stm", bacterial].tolist() == [0, 1, 1, 1]


def test_no_bacterium_has_the_module_of_a_plant_or_an_animal():
    mixed = metaphylo.load(preset="familiar", organisms="sco,sma,ath,hsa")
    found = comparable_characters(mixed, "modules")
    bacteria = [o.lineage[0].name != "Eukaryota" for o in mixed.organisms]
    foreign = [bool(re.search(FOREIGN, name)) for name in found.names]
    assert (found.values == 1).any(axis=0).all()
    assert not (found.values[np.ix_(bacteria, foreign)] == 1).any()
    streptomyces = metaphylo.load(preset="familiar", organisms="sco")
    assert not metaphylo.ancestors(streptomyces, of="modules")["name"].str.contains(FOREIGN).any()
    assert not re.search(FOREIGN, metaphylo.figure(streptomyces, heatmap="modules"))


def test_the_enzymes_of_cam_make_no_cam_plant_even_as_kos():
    own = ko_dataset({"x": ["K01595", "K00024"]})
    placed = replace(own, organisms=(replace(own.organisms[0], lineage=(Taxon("Bacteria"),)),))
    assert np.isnan(has(own, "M00168")["x"]) and has(placed, "M00168") == {"x": 0}


def test_a_trait_is_tested_only_against_modules_that_some_organism_has():
    dataset = metaphylo.load(preset="traits")
    found = metaphylo.traits(dataset, "Phototroph", of="modules")
    assert not found["name"].str.contains(FOREIGN).any()
    assert set(found.index) <= set(comparable_characters(dataset, "modules").ids)


def test_neisseria_has_a_cytochrome_c_oxidase(shared_data):
    oxygen = metaphylo.import_files(shared_data / "oxygen")
    own = [o.id for o in oxygen.organisms if o.name.startswith("Neisseria")]
    assert own and set(has(oxygen.select(own), "oxygen-respiration").values()) == {1}
    assert np.isnan(has(atlas.load().select(["nme"]), "M00156")["nme"])
    kin = metaphylo.load(preset="familiar", organisms="nme,ngo,cvi,bpe,reh,hin,hpy,pmu")
    for dataset, ids in (oxygen, own), (kin, ["nme", "ngo"]):
        table = metaphylo.misfits(dataset, top=len(dataset)).filter(ids, axis=0)
        assert not (table["functions"] + table["modules"]).str.contains("lacks Cytochrome c").any()


def test_the_first_figure_names_the_ways_of_life(of_atlas):
    dataset = metaphylo.load(preset="familiar")
    table, figure = of_atlas.loc[list(dataset.ids)], metaphylo.figure(dataset, heatmap="functions")
    expected = {
        "methanogenesis": "mac mja",
        "oxygenic-photosynthesis": "ana syn",
        "sulfate-reduction": "afu",
    }
    for id_, holders in expected.items():
        assert table.index[table[id_] == 1].tolist() == holders.split()
        assert functions()[id_].name in figure
    assert "estimated from reactions" in figure


def test_the_evidence_counts_who_lacks_each_step_and_names_the_genes():
    nir, nor, nos = {"K00368": ("n1",)}, {"K04561": ("n2",)}, {"K00376": ("n3",)}
    own = ko_dataset({"a": nir | nor | nos, "b": nir | nor, "c": nor})
    steps, said = reported(metaphylo.module_steps, own, "denitrification")
    assert said.answer == "Denitrification, nitrite to N2 is in 1 of 3 organisms."
    assert steps["lacking"].tolist() == [1, 0, 2] and steps["key"].all()
    assert steps["missing"].tolist() == ["K00368", "", "K00376"]
    assert steps["genes"].tolist()[::2] == ["a: n1; b: n1", "a: n3"]
    assert (
        evidence(own, "denitrification", ["a", "b"]) == "Has nirK; norB. Lacks nosZ (key) in 1 of 2"
    )
    assert evidence(atlas.load(), "sulfate-reduction", "cte").startswith("Has ")
    assert "Ruled out by" in evidence(atlas.load(), "sulfate-reduction", "cte")
