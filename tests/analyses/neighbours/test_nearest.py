import random
from dataclasses import replace

import pytest

import metaphylo
from metaphylo.analyses.neighbours.nearest import nearest, with_neighbours
from metaphylo.errors import InputError
from metaphylo.importing.importer import import_inputs
from metaphylo.methods.recipe import Recipe
from metaphylo.sources import atlas
from metaphylo.sources.atlas.with_atlas import with_atlas
from metaphylo.sources.networks.graphs import dataset_from_graphs
from tests.sources.samples import file, reactions_of


@pytest.fixture(scope="module")
def own():
    """Damaged copies of atlas organisms, one of them under an id of the atlas."""
    rng = random.Random(0)
    has = reactions_of(atlas.load().select(["mja", "syn", "sce"]))
    lists = {"z": has["mja"], "eco": has["syn"], "yeast": has["sce"]}
    files = [
        file("\n".join(r for r in sorted(rs) if rng.random() < 0.95), n) for n, rs in lists.items()
    ]
    enzymes = rng.sample(atlas.load().catalogue.enzymes.items, 900)
    dataset = import_inputs([*files, file("\n".join(enzymes), "random")]).dataset
    # As a model lists the reactions that gap-filling gave it.
    gapped = replace(dataset.organism("z"), genes=dict.fromkeys(sorted(has["mja"])[:9], ()))
    return replace(dataset, organisms=(*dataset.organisms[:-1], gapped))


@pytest.mark.parametrize(("method", "ids"), [("jaccard", ["z", "random", "eco"]), ("rdl", ["z"])])
def test_a_distance_is_that_of_the_pair_as_a_selection(own, method, ids):
    recipe, whole = Recipe.of(method), with_atlas(own)
    for id_, found in nearest(own, ids, recipe, top=10**6).items():
        distances = {each.organism.id: each.distance for each in found}
        assert distances.keys() == set(atlas.load().ids)
        assert list(distances.values()) == sorted(distances.values())
        for other in "sce", atlas.load().ids[-1]:
            pair = recipe.distances(recipe.view(whole.select([id_, other])))
            assert distances[other] == pytest.approx(pair.matrix[0, 1], abs=1e-12)


def test_the_atlas_is_searched_whether_or_not_the_dataset_holds_it(own):
    alone, joined = (metaphylo.neighbours(each, "yeast", top=2) for each in (own, with_atlas(own)))
    assert alone.equals(joined)
    assert (alone.index[0], list(alone)) == ("sce", ["name", "distance", "lineage", "trusted_rank"])


def test_an_organism_of_the_atlas_is_not_its_own_neighbour(own):
    (found,) = nearest(with_atlas(own), ["eco.atlas"]).values()
    assert all(each.organism.id != "eco" and "Escherichia" in each.organism.name for each in found)


def test_adding_neighbours_twice_adds_nothing(own):
    whole, ids = with_neighbours(own, ["z", "yeast"], 1)
    assert ids == ["mja", "sce", "yeast", "z"]
    assert with_neighbours(whole, ids, 1) == (whole, ids)
    assert len(whole) == len(own) + len(atlas.load())


def test_what_has_no_neighbours_says_why(own):
    with pytest.raises(InputError, match="depend on the whole selection"):
        nearest(own, ["z"], Recipe.of("mmal"))
    with pytest.raises(InputError, match="1 or more"):
        nearest(own, ["z"], top=0)
    network = dataset_from_graphs({"fly": [("a", "b", True)]})
    for dataset in network, with_atlas(network):
        with pytest.raises(InputError, match=r"plain networks|no reaction that the atlas"):
            nearest(dataset, ["fly"])


def test_ten_real_genomes_lie_nearest_their_own_species(shared_data):
    dataset = metaphylo.import_files(shared_data / "annotations" / "emapper-10")
    found = nearest(dataset, dataset.ids, top=2)
    for genome in dataset.organisms:
        first, second = (each.organism.name.split()[:2] for each in found[genome.id])
        # Thermotoga maritima is a few reactions nearer to its sister species.
        own = second if first == ["Thermotoga", "petrophila"] else first
        assert own == genome.name.split()[:2]
