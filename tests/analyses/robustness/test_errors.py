from itertools import compress, pairwise

import numpy as np
import pytest

from metaphylo.analyses.robustness import kinds
from metaphylo.analyses.robustness.links import rewired
from metaphylo.analyses.robustness.random_generator import chosen, how_many, subkey
from metaphylo.analyses.robustness.reactions import Reactions
from metaphylo.errors import InputError
from metaphylo.methods.recipe import Recipe
from metaphylo.model.catalogue import Step
from metaphylo.model.pathway_graphs import PathwayGraphs
from metaphylo.model.views import CompoundGraphs
from tests.builders import dataset_of, random_dataset

DATASET = random_dataset(1, organisms=6, pathways=6, reactions=30)
# One method for each view, and the kinds whose elements that view shows.
CASES = [("jaccard", "reactions"), ("jaccard", "incomplete"), ("rdl", "links"), ("mmal", "links")]


def elements(view):
    """Each organism's reactions or edges, by name."""
    if isinstance(view, CompoundGraphs):
        own = [
            {(view.nodes[a], view.nodes[b]) for a, b in view.graph(r)} for r in range(len(view.ids))
        ]
    elif isinstance(view, PathwayGraphs):
        own = [set() for _ in view.ids]
        for id_, graphs in view.pathways.items():
            for row, a, b in graphs.edges():
                own[row].add((id_, graphs.pathway.reactions[a], graphs.pathway.reactions[b]))
    else:
        own = [{view.reactions[r] for r in np.flatnonzero(row)} for row in view.present]
    return dict(zip(view.ids, own, strict=True))


def perturbed(method, kind, rate, replicate=1, dataset=DATASET, seed=0):
    recipe = Recipe.of(method, seed=seed)
    return elements(kinds.perturbed_view(dataset, recipe, kind, rate, replicate))


def original(method, dataset=DATASET):
    return elements(Recipe.of(method).view(dataset))


@pytest.mark.parametrize(("method", "kind"), CASES)
@pytest.mark.parametrize("rate", [0.02, 0.1, 0.5])
def test_the_realised_share_matches_the_rate(kegg2018, method, kind, rate):
    dataset = kegg2018.select(["eco", "mja", "mge"])
    before = original(method, dataset)
    replicates = [perturbed(method, kind, rate, number, dataset) for number in range(1, 21)]
    for id_, own in before.items():
        lost = np.mean([len(own - after[id_]) for after in replicates])
        gained = np.mean([len(after[id_] - own) for after in replicates])
        wanted = rate * len(own) * (1 if kind == "incomplete" else 0.5)
        assert lost == pytest.approx(wanted, rel=0.05, abs=1.5 if method == "mmal" else 0.4)
        # A pathway of two reactions that are linked both ways has no room for a new link.
        assert gained == pytest.approx(0 if kind == "incomplete" else lost, rel=0.04)


@pytest.mark.parametrize(("method", "kind"), CASES)
def test_a_higher_rate_holds_the_errors_of_a_lower_one(method, kind):
    before = original(method)
    steps = [perturbed(method, kind, rate) for rate in (0, 0.05, 0.2, 0.5, 0.8)]
    assert steps[0] == before
    for id_, own in before.items():
        errors = [own ^ step[id_] for step in steps]
        assert all(low <= high for low, high in pairwise(errors))
        assert len(errors[2]) < len(errors[4])


@pytest.mark.parametrize(("method", "kind"), CASES)
def test_errors_follow_the_id_the_seed_and_the_replicate(method, kind):
    everyone = perturbed(method, kind, 0.3)
    few = perturbed(method, kind, 0.3, dataset=DATASET.select(["o02", "o05"]))
    assert few == {id_: everyone[id_] for id_ in few}
    assert everyone != perturbed(method, kind, 0.3, replicate=2)
    assert everyone != perturbed(method, kind, 0.3, seed=1)
    partners = dataset_of(dict.fromkeys("ab", DATASET.catalogue.steps))
    after = perturbed(method, kind, 0.3, dataset=partners)
    assert after["a"] != after["b"]


@pytest.mark.parametrize("share", [0.1, 0.5, 1.0])
def test_errors_in_reactions_equal_a_plain_version(share):
    reactions = Reactions.of(random_dataset(4))
    steps, before = reactions.dataset.catalogue.steps, reactions.dataset.has_step()
    after = reactions.with_errors(before, share, np.arange(len(before)), True)
    for key, row in enumerate(before):
        own = set(compress(steps, row))
        reach = {step for step in steps if step.pathway in {each.pathway for each in own}}
        held = sorted({step.reactions for step in own})
        others = sorted({step.reactions for step in reach} - set(held))
        count = how_many(share, len(held), subkey(key, 0))
        lost = {held[place] for place in chosen(count, len(held), subkey(key, 1))}
        gained = {others[place] for place in chosen(count, len(others), subkey(key, 2))}
        kept = {step for step in own if step.reactions not in lost}
        assert set(compress(steps, after[key])) == kept | {
            s for s in reach if s.reactions in gained
        }


def test_every_reaction_is_as_likely_to_be_lost():
    own = original("jaccard")["o00"]
    after = [perturbed("jaccard", "incomplete", 0.3, number)["o00"] for number in range(1, 301)]
    shares = [np.mean([reaction not in each for each in after]) for reaction in own]
    assert min(shares) > 0.2
    assert max(shares) < 0.4


def test_gains_stay_in_the_organisms_pathways_and_graphs_follow_its_reactions():
    steps = DATASET.catalogue.steps
    own = [step for step in steps if step.pathway == "00002"][::2]
    dataset = dataset_of({"a": own, "b": steps})
    view = kinds.perturbed_view(dataset, Recipe.of("mmal"), "reactions", 0.8, 1)
    assert [id_ for id_, graphs in view.pathways.items() if graphs.holders[0]] == ["00002"]
    graphs = view.pathways["00002"]
    nodes = {graphs.pathway.reactions[r] for r in np.flatnonzero(graphs.present[0])}
    assert nodes == perturbed("jaccard", "reactions", 0.8, dataset=dataset)["a"]
    assert nodes - original("jaccard", dataset)["a"]


def test_reactions_drawn_together_are_lost_apart():
    step = Step.of(reactions=["R1", "R2"], substrates="a", products="b", reversible=False)
    assert len(perturbed("jaccard", "incomplete", 0.5, dataset=dataset_of({"x": [step]}))["x"]) == 1
    for method in ("rdl", "mmal", "jaccard"):
        assert original(method, Reactions.of(DATASET).dataset) == original(method)


def test_new_links_join_the_organisms_own_nodes_and_a_full_graph_only_loses():
    before, after = original("rdl"), perturbed("rdl", "links", 1)
    for id_, edges in after.items():
        assert set(np.ravel([*edges])) <= set(np.ravel([*before[id_]]))
    full = np.array([(a, b) for a in range(4) for b in range(4) if a != b])
    assert len(rewired(full, np.arange(4), 0.5, 7, False)) == 6


@pytest.mark.parametrize("given", [-0.1, 1.01, "2", "nan", "inf", "", "two", "120%"])
def test_a_rate_outside_0_to_1_is_refused(given):
    with pytest.raises(InputError, match="between 0 and 1"):
        kinds.rate_of(given)


def test_rates_as_people_type_them():
    assert [kinds.rate_of(text) for text in (" 0.07", ".07", "7%", "7 %", "7e-2")] == [0.07] * 5
