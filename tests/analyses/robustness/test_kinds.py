from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import metaphylo
from metaphylo.analyses.robustness import kinds
from metaphylo.analyses.robustness.evolution import Evolution
from metaphylo.errors import InputError
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from metaphylo.model.families import Families
from tests.builders import family_dataset, random_dataset


@pytest.mark.parametrize(("kind", "lost", "gained"), [("reactions", 1, 1), ("incomplete", 2, 0)])
def test_errors_reach_the_kos_that_weighted_reads(kind, lost, gained):
    has = np.arange(400) // 100 == np.arange(4)[:, None]
    kos = Families.of([f"K{number:05}" for number in range(400)], has)
    dataset, recipe = (
        replace(random_dataset(0, organisms=4), families={"kos": kos}),
        Recipe.of("weighted"),
    )
    none, low, high = (
        kinds.perturbed_view(dataset, recipe, kind, rate, 1).present for rate in (0, 0.2, 0.5)
    )
    assert (none == has).all()
    assert (has & ~low).sum(axis=1).tolist() == [10 * lost] * 4
    assert (~has & low).sum(axis=1).tolist() == [10 * gained] * 4
    assert ((has != low) <= (has != high)).all()


def pangenome():
    """Three pairs of relatives, with copy numbers."""
    rng = np.random.default_rng(0)
    has = np.repeat(rng.random((3, 400)) < 0.4, 2, axis=0) ^ (rng.random((6, 400)) < 0.03)
    return family_dataset(
        {
            f"g{row}": {f"f{n}": 1 + n % 3 for n in np.flatnonzero(own).tolist()}
            for row, own in enumerate(has)
        }
    )


@pytest.mark.parametrize("method", ["weighted", "jaccard"])
@pytest.mark.parametrize(("kind", "lost", "gained"), [("reactions", 1, 1), ("incomplete", 2, 0)])
def test_errors_in_a_pangenome_are_in_its_families(method, kind, lost, gained):
    dataset, recipe = pangenome(), Recipe.of(method)
    has, after = recipe.view(dataset).present, kinds.perturbed_view(dataset, recipe, kind, 0.2, 1)
    tenth = has.sum(axis=1) / 10
    assert (has & ~after.present).sum(axis=1) == pytest.approx(lost * tenth, abs=1)
    assert (~has & after.present).sum(axis=1) == pytest.approx(gained * tenth, abs=1)
    table = metaphylo.robustness(dataset, method, kind=kind, rates=[0.05, 1], replicates=3)
    assert (table.query("rate < 1")["shared_splits"] == 1).all()
    if kind == "incomplete":
        assert table.query("rate == 1")["shared_splits"].isna().all()


def test_what_needs_a_network_says_that_a_pangenome_has_none():
    dataset = pangenome()
    with pytest.warns(UserWarning, match="gene families form none"):
        table = metaphylo.robustness(dataset, rates=0.1, replicates=1)
    assert set(table["method"]) == {"weighted", "jaccard"}
    assert "With wrong gene families" in table.attrs["answer"]
    assert metaphylo.simulated_recovery(dataset, "weighted", replicates=1)["recovered"].max() > 0.5
    with pytest.raises(InputError, match="no links to get wrong"):
        metaphylo.robustness(dataset, kind="links")
    with pytest.raises(InputError, match="gene families but no reactions"):
        metaphylo.conserved(dataset)


def test_a_kind_that_would_change_nothing_is_refused():
    networks = metaphylo.from_graphs({name: nx.path_graph(9) for name in "abcd"})
    beside_reactions = Dataset.merged([networks, random_dataset(0)]).select("abcd")
    assert kinds.kind_for(beside_reactions) == kinds.LINKS
    for kind in kinds.REACTIONS, kinds.INCOMPLETE:
        with pytest.raises(InputError, match="plain networks"):
            metaphylo.robustness(beside_reactions, "rdl", kind=kind)
    with pytest.raises(InputError, match="plain networks"):
        Evolution.of(beside_reactions, Recipe.of("rdl"), "reactions", "a")
    with pytest.raises(InputError, match="reads no links"):
        metaphylo.robustness(random_dataset(0), "weighted", kind=kinds.LINKS)
