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
from tests.builders import random_dataset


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
