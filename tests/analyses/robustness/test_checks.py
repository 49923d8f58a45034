from itertools import combinations, permutations

import numpy as np
import pytest

from metaphylo import jobs, memory
from metaphylo.analyses.robustness import evolution, simulation, triangles
from metaphylo.analyses.robustness.evolution import Evolution
from metaphylo.analyses.robustness.simulation import Simulation
from metaphylo.methods.recipe import Recipe
from metaphylo.model.distances import Distances
from tests.builders import random_dataset


@pytest.mark.parametrize("size", [3, 12, 70])
def test_triangles_against_every_triplet(size):
    upper = np.triu(np.random.default_rng(size).random((size, size)), 1)
    d, ids = (upper + upper.T).tolist(), tuple(map(str, range(size)))
    triplets = list(combinations(range(size), 3))
    broken = sum(any(d[a][b] > d[a][c] + d[c][b] for a, b, c in permutations(t)) for t in triplets)
    shortest = [
        (detour - d[a][b], str(a), str(b), str(via))
        for a, b in combinations(range(size), 2)
        for detour, via in [min((d[a][c] + d[c][b], c) for c in range(size))]
        if detour < d[a][b]
    ]
    found = triangles.check(Distances(ids, np.array(d)))
    assert (found.triplets, found.broken) == (len(triplets), broken)
    assert [each[:3] for each in found.worst] == [each[1:] for each in sorted(shortest)[:10]]


def test_points_on_a_line_break_nothing_despite_rounding():
    places = np.random.default_rng(0).random(30)
    found = triangles.check(Distances(tuple(map(str, places)), abs(places[:, None] - places)))
    assert (found.broken, found.worst) == (0, [])


def test_a_step_replaces_its_share_of_nodes_and_keeps_the_size(kegg2018):
    model = Evolution.of(kegg2018.select(["eco"]), Recipe.of("rdl"), evolution.GRAPH, "eco")
    [before] = model.ancestor
    untouched = before.edges.copy()
    [after] = model.after(model.ancestor, 0.05, key=1)
    old, new = ({*map(tuple, graph.edges.tolist())} for graph in (before, after))
    assert (after.present.sum(), len(new)) == (before.present.sum(), len(old))
    assert abs((before.present & ~after.present).sum() - 0.05 * before.present.sum()) < 1
    assert after.present[after.edges].all()
    assert all(source != target for source, target in new)
    # An edge lasts if both its ends do, and it is not removed itself.
    assert len(old & new) / len(old) == pytest.approx(0.95**3, abs=0.03)
    assert (before.edges == untouched).all()


@pytest.mark.parametrize("model", evolution.MODELS)
def test_distance_grows_with_time_and_known_trees_are_found(kegg2018, model, monkeypatch):
    monkeypatch.setattr(simulation, "DEPTHS", (0, 0.2))
    simulated = Simulation.of(kegg2018.select(["hin", "mja"]), Recipe.several(), model, "hin")
    drift = simulated.drift(2)
    assert min(simulation.straightness(drift).values()) > 0.75
    distances = drift.pivot_table("distance", "time", "method")
    assert (distances.iloc[-1] > distances.iloc[0] + 0.1).all()
    assert distances.loc[0, "jaccard"] == 0
    found = simulated.recovery(2).pivot_table("recovered", "depth", "method")
    assert found.shape == (2, len(Recipe.several()))
    assert (found.loc[0] < 0.15).all(), "without change there is nothing to find"
    assert (found.loc[0.2] > 0.6).all()


def test_simulations_repeat_whatever_the_threads():
    def run(threads):
        memory.clear()
        with jobs.running(threads=threads):
            simulated = Simulation.of(random_dataset(3), Recipe.several(), "graph")
            return simulated.drift(2).to_csv() + simulated.recovery(1).to_csv()

    assert run(1) == run(3)
