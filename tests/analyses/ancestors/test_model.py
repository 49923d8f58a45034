from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.special import logsumexp

from benchmarks import ancestors_accuracy as simulation
from metaphylo import jobs
from metaphylo.analyses.ancestors import fitting, model, passes
from metaphylo.analyses.ancestors.passes import UNKNOWN, Observed
from metaphylo.analyses.ancestors.pruning import Chain
from metaphylo.analyses.phylogeny.branch_lengths import model_lengths
from metaphylo.trees.tree import Tree
from tests.analyses.ancestors import oracle
from tests.trees.plain import ladder, parsed, random_tree, seeds


def chances(tree, states, completeness=1.0):
    shares = np.broadcast_to(completeness, len(tree.tips))
    found = model.reconstruct(tree, model_lengths(tree, []), np.uint8(states), shares)
    return found.posteriors(np.arange(len(tree.parents)), np.arange(len(states)))


@given(seeds)
@settings(max_examples=15)
def test_both_passes_equal_the_enumeration_of_all_states(seed):
    rng, tree = np.random.default_rng(seed), random_tree(seed, tips=5)
    lengths, factors = model_lengths(tree, []), rng.lognormal(size=(2, len(tree.parents)))
    rates = fitting.Rates(rng.lognormal(size=2), rng.uniform(0.05, 0.95, 2), lengths, factors)
    patterns = rng.integers(0, 3, (3, 5), np.uint8)
    completeness, weights = rng.choice([1, 0.9, 0.5], 5), rng.dirichlet([1, 1], 3)
    observed = Observed.of(tree, patterns, completeness)
    logs = passes.log_likelihoods(observed, rates.chains())
    (sums,) = passes.posteriors(observed, rates.chains(), weights)
    parents = np.maximum(tree.parents, 0)
    found = model.Reconstruction(parents, *sums.posterior, np.argsort(sums.patterns))
    found = np.array(found.posteriors(np.arange(len(parents)), np.arange(3)))
    for row, pattern in enumerate(patterns):
        seen, expected = [None if state == UNKNOWN else state for state in pattern], 0
        for k, (rate, share) in enumerate(zip(rates.rate, rates.stationary, strict=True)):
            steps = [
                oracle.transition(rate, share, *b) for b in zip(lengths, *factors, strict=True)
            ]
            likelihood, *posterior = oracle.enumerated(tree, steps, share, seen, completeness)
            assert logs[row, k] == pytest.approx(np.log(likelihood), abs=1e-9)
            expected += weights[row, k] * np.array(posterior)
        assert found[:, :, row] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("having", [0, 1400, 1500, 1600, 3000])
def test_a_node_with_thousands_of_children_neither_overflows_nor_forgets(having):
    star = Tree.of([-1] + [0] * 3000, [1] * 3001, ["", *map(str, range(3000))])
    chain = Chain(np.full(3001, 1e-6), np.full(3001, 1e-6), 0.3)
    observed = Observed.of(star, np.uint8([np.arange(3000) < having]), np.ones(3000))
    changes = np.array([having, 3000 - having])
    by_root = np.log([0.7, 0.3]) + changes * np.log(1e-6) + (3000 - changes) * np.log1p(-1e-6)
    assert passes.log_likelihoods(observed, [chain]) == pytest.approx(logsumexp(by_root))
    (sums,) = passes.posteriors(observed, [chain], np.ones((1, 1)))
    assert sums.posterior.present[0] == pytest.approx(np.exp(by_root[1] - logsumexp(by_root)))


def test_a_deep_tree_of_noise_gives_chances():
    found = chances(ladder(1500), np.random.default_rng(0).integers(0, 2, (4, 1500)))
    assert all(((each >= 0) & (each <= 1)).all() for each in found)


def test_a_gap_is_a_loss_in_a_whole_genome_but_not_in_a_draft_nor_when_unknown():
    tree = parsed("(((a:1,b:1):1,(c:1,d:1):1):1,((e:1,f:1):1,(g:1,h:1):1):1);")
    states = np.ones((100, 8), np.uint8)
    states[:30, 0] = 0
    a = tree.node_of["a"]
    assert chances(tree, states).loss[a, :30].min() > 0.8
    assert chances(tree, states, [0.7, *[1] * 7]).loss[a].sum() < 3
    states[:30, 0] = UNKNOWN
    assert chances(tree, states).present[a].min() > 0.95


def test_factors_for_the_branches_help_where_losses_come_in_bursts(shared_data, monkeypatch):
    whole = parsed((shared_data / "yeasts" / "tree.nwk").read_text())
    tree = whole.pruned(whole.tips[::14])
    histories = [simulation.simulate(tree, 1000, False, True, seed) for seed in range(4)]

    def wrong():
        return sum(simulation.scores(each, *simulation.ours(each))[0] for each in histories)

    with_factors = wrong()
    monkeypatch.setattr(fitting, "MOST_ROUNDS", 0)
    assert with_factors < 0.95 * wrong()


def test_neither_the_order_of_characters_nor_the_threads_matter():
    history = simulation.simulate(random_tree(1, 40), 300, True, False, 0)
    order = np.random.default_rng(0).permutation(history.shown.shape[1])
    with jobs.running(threads=1):
        shuffled, _ = simulation.ours(replace(history, shown=history.shown[:, order]))
    assert (simulation.ours(history)[0][:, order] == shuffled).all()


@pytest.mark.parametrize(("drafts", "most_wrong"), [(False, 0.008), (True, 0.015)])
def test_simulated_history_is_recovered_with_honest_probabilities(shared_data, drafts, most_wrong):
    tree = parsed((shared_data / "yeasts" / "tree.nwk").read_text())
    history = simulation.simulate(tree, 1000, drafts, False, simulation.SEED)
    wrong, losses, right_near_nine_tenths = simulation.scores(history, *simulation.ours(history))
    assert wrong <= most_wrong
    assert losses == pytest.approx(1, abs=1 / 3)
    assert right_near_nine_tenths == pytest.approx(0.9, abs=0.04)
