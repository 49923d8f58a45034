import gzip

import msgspec
import pytest

from metaphylo.model.catalogue import Step
from metaphylo.sources import atlas
from tools.atlas_builder import checks, lookups, names, nomenclature
from tools.atlas_builder.catalogue import build_catalogue
from tools.atlas_builder.catalysts import catalysts
from tools.atlas_builder.modelseed import Biochemistry
from tools.atlas_builder.organisms import organism
from tools.atlas_builder.placement import Listing, Placer
from tools.atlas_builder.taxa import Node, members_by_domain

TAXA = {
    2: Node("Bacteria", "domain", 1),
    2157: Node("Archaea", "domain", 1),
    2759: Node("Eukaryota", "domain", 1),
    3: Node("Bacillus", "genus", 2759),  # a stick insect
    10: Node("Bacillota", "phylum", 2),
    11: Node("Bacillus", "genus", 10),
    12: Node("Bacillus subtilis", "species", 11),
    13: Node("Bacillus subtilis subsp. subtilis str. 168", "", 12),
    14: Node("Bacillus sp.", "species", 11),
    20: Node("Mycoplasmatota", "phylum", 2),
    21: Node("Mycoplasma", "genus", 20),
    22: Node("Mycoplasmoides", "genus", 20),
    23: Node("Mycoplasmoides genitalium", "species", 22),
    24: Node("Mycoplasmoides genitalium G37", "", 23),
    25: Node("Mycoplasmoides flavum", "species", 22),
}


def place(name):
    placer = Placer(TAXA, members_by_domain(TAXA)["Bacteria"])
    return placer.place_all({"x": Listing(name, ("Group", name.split()[0]))})["x"]


@pytest.mark.parametrize(
    ("name", "taxid"),
    [
        ("Bacillus subtilis subsp. subtilis 168", 13),
        ("Bacillus subtilis BSn5 (natto)", 12),
        ("Bacillus sp. X1", 11),
        ("Bacillus flavus", 11),
        ("Mycoplasma genitalium G37", 24),
        ("Mycoplasma flava", 25),
        ("Unheard of", 2),
    ],
)
def test_placement(name, taxid):
    assert place(name) == taxid


def test_organisms_of_unknown_species_get_none():
    vague = organism("x", "atlas", 11, TAXA)
    assert (vague.name, vague.lineage[-1].rank) == ("Bacillus sp.", "genus")


def test_rank_agreement_counts_only_known_taxa():
    organisms = [organism(code, "atlas", 12, TAXA) for code in "abcd"]
    assert checks.rank_agreement(organisms, {"a": 13, "b": 24, "c": 999}, TAXA, "genus") == (1, 2)


def test_edge_agreement():
    def step(reaction, substrates, products, reversible=False):
        return Step.of(
            reactions=[reaction], substrates=substrates, products=products, reversible=reversible
        )

    ours = [step("R1", "a", "b", reversible=True), step("R2", "b", "cd"), step("R3", "x", "y")]
    reference = [step("R1", "a", "b"), step("R2", "b", "c")]
    assert checks.edge_agreement(ours, reference, directed=True) == (2, 2 / 4, 1)
    assert checks.edge_agreement(ours, reference, directed=False) == (2, 2 / 3, 1)


def test_edges_agree_with_kegg_maps(kegg2018):
    steps = atlas.load().catalogue.steps, kegg2018.catalogue.steps
    reactions, precision, recall = checks.edge_agreement(*steps, directed=False)
    assert reactions > 4700 and precision > 0.82 and recall > 0.9


@pytest.mark.parametrize(
    ("own", "synonyms", "chosen"),
    [
        ("ATP", ["Adenosine triphosphate"], "ATP"),
        ("HYXN", ["HYXN", "Hypoxanthine", "Purine-6-ol", "hypoxanthine"], "Hypoxanthine"),
        ("Geranyldiphosphate", ["Geranyl diphosphate"], "Geranyl diphosphate"),
        ("7-8-Diaminononanoate", ["7,8-Diaminononanoate"], "7,8-Diaminononanoate"),
        ("C15602", [], ""),
    ],
)
def test_compound_names(own, synonyms, chosen):
    assert names.compound_name(own, synonyms) == chosen


def test_catalogue_from_modelseed_entries():
    def reaction(id_, equation, arrow):
        fields = {"name": "hexokinase", "abbreviation": "", "is_obsolete": "0", "compound_ids": ""}
        return {
            "id": id_,
            "equation": equation,
            "direction": arrow,
            "reversibility": arrow,
        } | fields

    kegg = {"cpd2": ["C00002"], "cpd8": ["C00008"], "cpd31": ["C00031"], "cpd92": ["C00092"]}
    blank = {"name": "", "smiles": "", "is_obsolete": "0", "linked_compound": "null"}
    seed = Biochemistry(
        reactions={
            "rxn1": reaction("rxn1", "cpd8 + cpd92 <= cpd2 + cpd31", "<"),
            "rxn2": reaction("rxn2", "cpd31 => cpd99", ">"),
        },
        compounds={id_: {"id": id_} | blank for id_ in [*kegg, "cpd99"]},
        reaction_aliases={"KEGG": {"rxn1": ["R00299"], "rxn2": ["R99999"]}},
        compound_aliases={"KEGG": kegg},
        pathways={"rxn1": ["rn00010 (Glycolysis)", "rn01200 (Carbon metabolism)"]},
        enzymes={"rxn1": ["2.7.1.-", "2.7.1.1"]},
        reaction_synonyms={},
        compound_synonyms={},
    )
    orthologs, enzymes = {"R00299": ["K00844"], "R99999": ["K99999"]}, {"R00299": ["2.7.1.1"]}
    links = catalysts(orthologs, enzymes | {"R99999": []}, {}, {})
    assert build_catalogue(seed, links).steps == (
        Step("", ("R99999",), (), (), (), False, ("K99999",)),
        Step("00010", ("R00299",), ("2.7.1.1",), ("C00031",), ("C00092",), False, ("K00844",)),
    )


def test_only_a_reaction_without_kos_is_reached_through_its_current_number():
    links = catalysts(
        {"R1": [], "R2": ["K2"], "R3": ["K3"]},
        {"R1": ["7.1.1.9"], "R2": ["7.1.1.9"], "R3": ["1.7.2.1"]},
        {"R1": ["1.9.3.1", "1.7.2.1"], "R2": ["1.9.3.1"]},
        {"K1": ["7.1.1.9"], "K3": ["1.7.2.1"]},
    )
    assert links.orthologs == {"R1": ["K1"], "R2": ["K2"], "R3": ["K3"]}
    assert links.enzymes["R1"] == ["7.1.1.9"]


def test_transfers_are_followed_to_a_number_in_use():
    rows = ["9.1.1.1\t9.1.1.2", "9.1.1.2\t9.1.1.3\t9.1.1.4", "9.1.1.4\t9.1.1.5"]
    rows += ["9.1.1.3\tGlutamate--tRNA ligase (NAD(+))", "9.1.1.5\tATP synthase"]
    read = nomenclature.read("\0".join(["", *rows, ""]).encode(), in_use={"9.1.1.4"})
    assert read.transfers["9.1.1.1"] == ["9.1.1.3", "9.1.1.4"] and "9.1.1.4" not in read.transfers
    assert read.names == {"9.1.1.3": "glutamate-tRNA ligase (NAD+)", "9.1.1.5": "ATP synthase"}


def test_each_transfer_of_our_own_is_one_that_a_ko_made(shared_data):
    lines = (shared_data / "kegg-2018/ko-enzymes.tsv").read_text().splitlines()
    made = {
        (old, new)
        for ko, *numbers in map(str.split, lines)
        for old in numbers
        for new in atlas.ko_enzymes().get(ko, ())
    }
    assert set(nomenclature.RENUMBERED.items()) <= made


def test_an_everyday_name_replaces_a_systematic_one_of_the_same_enzyme():
    systematic = "ATP:D-galactose 1-phosphotransferase"
    assert names.reaction_name(["rxn00808", systematic, "galactokinase"]) == "galactokinase"
    assert names.reaction_name([systematic, "hexokinase"]) == systematic


def test_tables_do_not_depend_on_key_order(tmp_path):
    lookups.write_table(tmp_path, "a", {"x": ["1"], "y": []})
    lookups.write_table(tmp_path, "b", {"y": [], "x": ["1"]})
    first, second = (path.read_bytes() for path in tmp_path.iterdir())
    assert first == second
    assert msgspec.msgpack.decode(gzip.decompress(first)) == {"x": ["1"], "y": []}
