"""What biologists already know must come out."""

import pandas as pd
import pytest
from Bio import Phylo

import metaphylo
from metaphylo.api.ancestors import ancestors

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
PROTOCHLOROPHYLLIDE_REDUCTASE, CHLOROPHYLL_SYNTHASE = "R06282", "R06284"
GALACTOKINASE = "R01092"


def branch_to(dataset, ids, **more):
    return ancestors(dataset, "branches", node=",".join(ids), **more).iloc[0]


@pytest.fixture(scope="module")
def yeasts(shared_data):
    folder = shared_data / "yeasts"
    return metaphylo.import_files(folder / "reactions.tsv.gz", reference=folder / "tree.nwk")


def test_no_ancestor_of_the_yeasts_has_nearly_all_that_any_yeast_has(yeasts):
    branches = ancestors(yeasts, "branches")
    assert branches["present"].max() < 1.15 * branches["present"][branches["organisms"] == 1].max()


def test_what_most_yeasts_have_is_ancestral_and_mostly_lost(yeasts):
    characters = ancestors(yeasts, "characters")
    common = characters[characters["organisms"] > 0.7 * len(yeasts)]
    assert common["probability"].mean() > 0.95
    assert common["losses"].sum() > 5 * common["gains"].sum()
    assert characters.loc[GALACTOKINASE, "losses"] > 2 * characters.loc[GALACTOKINASE, "gains"]


def test_hanseniaspora_lost_far_more_than_it_gained(yeasts):
    branch = branch_to(yeasts, [id_ for id_ in yeasts.ids if "Hanseniaspora" in id_])
    assert branch["losses"] > 5 * branch["gains"]


def test_buchnera_lost_far_more_than_it_gained_but_still_makes_histidine():
    atlas = metaphylo.load()
    buchnera = metaphylo.select(atlas, taxon="Buchnera", count=3).ids
    dataset = metaphylo.select(
        atlas, organisms=[*buchnera, "pae"], taxon="Enterobacterales", count=20
    )
    branch = branch_to(dataset, buchnera)
    assert branch["losses"] > 20 * branch["gains"]
    lost = set(ancestors(dataset, of="modules", node=branch.name)["id"])
    assert "M00011" in lost  # the citrate cycle's second half
    assert "M00026" not in lost


def test_vertically_transmitted_arsenophonus_lost_more_than_they_gained(shared_data):
    folder = shared_data / "arsenophonus"
    strains = pd.read_table(folder / "annotation_table.txt")
    genomes = metaphylo.import_files(folder / "ko_hits-MATRIX.txt")
    plain = {"".join(filter(str.isalnum, id_)): id_ for id_ in genomes.ids}
    strains["id"] = [plain.get("".join(filter(str.isalnum, name))) for name in strains["name"]]
    strains = strains.dropna(subset="id")
    tree = Phylo.read(folder / "tree.nwk", "newick")
    ids = dict(zip(strains["strain"], strains["id"], strict=True))
    for tip in tree.get_terminals():
        tip.name = ids.get(tip.name, tip.name)
    branches = ancestors(genomes, "branches", of="kos", reference=tree)
    vertical = set(strains[strains["mode"] == "vertical"]["id"])
    own = branches[[set(tips.split(",")) <= vertical for tips in branches["tips"]]]
    # One strain of unknown mode, whose genes are 44% pseudogenes, is as eroded as they are.
    known = branches.drop("SRR5317834")
    assert known.nlargest(5, "losses").index.isin(own.index).all()
    assert branches["gains"].max() < 300  # nor is its ancestor with Proteus a reduced one
    assert own["losses"].sum() > 5 * own["gains"].sum()


def test_the_cyanobacterias_ancestor_gained_chlorophyll_synthesis():
    events = ancestors(metaphylo.load(preset="familiar"), node="syn,ana").set_index("id")
    own = events.loc[[PROTOCHLOROPHYLLIDE_REDUCTASE, CHLOROPHYLL_SYNTHASE]]
    assert (own["change"] == "gain").all()
    assert (own["probability"] > 0.9).all()


def test_the_first_archaeon_made_the_amino_acids_that_most_archaea_make(shared_data):
    folder = shared_data / "archaea"
    archaea = metaphylo.import_files(folder / "kos.tsv.gz", reference=folder / "tree.nwk")
    found = ancestors(archaea.select(archaea.ids[::4]), "characters", of="functions")
    assert (found.loc[["threonine", "lysine"], "probability"] > 0.9).all()
