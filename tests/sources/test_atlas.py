import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest

from metaphylo.analyses.selection import presets
from metaphylo.model.structures import FINGERPRINT_BITS, fingerprints
from metaphylo.model.taxonomy import RANKS, name_at
from metaphylo.sources import atlas

# Water, H+, ATP, ADP, NAD(P)(H), O2, phosphate, CoA, CO2, diphosphate, NH3, UDP and SAM.
CURRENCY = {f"C{number:05}" for number in (*range(1, 12), 13, 14, 15, 19, 80)}


def test_size():
    domains = Counter(organism.lineage[0].name for organism in atlas.load().organisms)
    assert domains == {"Bacteria": 5917, "Archaea": 334, "Eukaryota": 10}
    assert sum(path.stat().st_size for path in atlas.FOLDER.glob("*.*")) < 15_000_000


def test_visitors_who_arrive_together_at_a_new_server_share_one_copy():
    program = """
from concurrent.futures import ThreadPoolExecutor
from metaphylo.sources import atlas
copies = list(ThreadPoolExecutor(4).map(lambda _: atlas.load(), range(4)))
print(len(set(map(id, copies))))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "1\n"


def test_lineages_run_down_from_the_domain():
    for organism in atlas.load().organisms:
        levels = [RANKS.index(taxon.rank) for taxon in organism.lineage]
        assert levels[0] == 0 and levels == sorted(set(levels)), organism


@pytest.mark.parametrize(
    ("code", "name", "family", "source"),
    [
        ("eco", "Escherichia coli str. K-12 substr. MG1655", "Enterobacteriaceae", "atlas"),
        ("mge", "Mycoplasmoides genitalium G37", "Mycoplasmoidaceae", "atlas"),
        ("ypk", "Yersinia pestis KIM10+", "Yersiniaceae", "atlas"),  # Yersinia is also a mantis
        ("sce", "Saccharomyces cerevisiae", "Saccharomycetaceae", "iMM904"),
        ("hsa", "Homo sapiens", "Hominidae", "Human-GEM"),
        ("ath", "Arabidopsis thaliana", "Brassicaceae", "AraCyc"),
    ],
)
def test_known_organisms(code, name, family, source):
    organism = atlas.load().organism(code)
    assert (organism.name, organism.source) == (name, source)
    assert name_at(organism.lineage, "family") == family


def test_presets_lack_only_eukaryotes_without_a_model():
    wanted = {code for preset in presets.PRESETS.values() for code in preset.ids}
    absent = {"ago", "cel", "cme", "dme", "mmu", "rno", "spo"}
    assert wanted - set(atlas.load().ids) == absent


def test_pathways_are_named_and_no_overviews():
    catalogue = atlas.load().catalogue
    assert {step.pathway for step in catalogue.steps} == {"", *catalogue.pathway_names}
    assert all(re.fullmatch(r"(?!01[12])\d{5}", pathway) for pathway in catalogue.pathway_names)
    assert catalogue.pathway_names["00020"] == "Citrate cycle (TCA cycle)"


def test_no_currency_compound_is_a_hub():
    links = {frozenset(edge) for edge in atlas.load().catalogue.edges.items}
    neighbours = Counter(compound for link in links for compound in link)
    assert max(neighbours[compound] for compound in CURRENCY) <= 12
    assert neighbours["C00002"] > 0  # ATP is the point of some reactions


@pytest.mark.parametrize(
    ("reaction", "edge"),
    [("R00024", ("C01182", "C00197")), ("R00177", ("C00073", "C00019"))],
    ids=["Rubisco", "S-adenosylmethionine synthase"],
)
def test_reactions_that_modelseed_has_backwards_run_forwards(reaction, edge):
    catalogue = atlas.load().catalogue
    assert edge in catalogue.steps[catalogue.reactions.steps_with([reaction])[0]].edges()


def test_sources_can_report_what_their_organisms_have():
    dataset = atlas.load()
    reactions = dataset.catalogue.reactions
    for name, source in dataset.sources.items():
        members = dataset.select(each.id for each in dataset.organisms if each.source == name)
        present = members.has(reactions).any(axis=0)
        seen = {reaction for reaction, has in zip(reactions.items, present, strict=True) if has}
        assert seen == source.reportable if name == "atlas" else seen < source.reportable
        assert len(source.reportable) < len(reactions.items)


def test_look_ups():
    assert atlas.reaction_enzymes()["R01082"] == ("4.2.1.2",)
    assert atlas.ko_enzymes()["K13810"] == ("2.2.1.2", "5.3.1.9")
    assert atlas.compound_names()["C00262"] == "Hypoxanthine"
    assert atlas.reaction_names()["R01082"].lower() == "fumarate hydratase"
    assert atlas.ranks()["Pseudomonadota"] == atlas.ranks()["Proteobacteria"] == "phylum"
    assert atlas.ranks()["Homo sapiens"] == "species"


@pytest.mark.parametrize(
    ("namespace", "fumarase", "pyruvate"),
    [
        ("bigg", "FUM", "pyr"),
        ("seed", "rxn00799", "cpd00020"),
        ("metacyc", "FUMHYDR-RXN", "PYRUVATE"),
    ],
)
def test_aliases(namespace, fumarase, pyruvate):
    assert "R01082" in atlas.reaction_aliases(namespace)[fumarase]
    assert atlas.compound_aliases(namespace)[pyruvate] == ("C00022",)


def test_fingerprints_are_of_neutral_molecules():
    assert {len(bits) for bits in atlas.fingerprints().values()} == {FINGERPRINT_BITS // 8}
    assert atlas.fingerprints()["C00022"] == fingerprints({"acid": "CC(=O)C(=O)O"})["acid"]


def test_a_reaction_without_a_name_goes_by_its_compounds():
    catalogue = atlas.load().catalogue
    assert replace(catalogue, reaction_names={}).reaction_title("R01092").startswith("Galactose →")
    assert catalogue.reaction_title("R05185") == "nitrogenase"
    assert catalogue.reaction_title("R00009") == "catalase"
    assert catalogue.reaction_title("R00754") == "alcohol dehydrogenase (Ethanol)"
    assert catalogue.reaction_title("R01092") == "galactokinase"
