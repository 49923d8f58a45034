from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.special import logsumexp

from benchmarks import ancestors_accuracy as simulation
from benchmarks.ancestors_accuracy import CONDITIONS, everywhere, fitted, simulate
from metaphylo import jobs
from metaphylo.analyses.ancestors import fitting, model, priors
from metaphylo.analyses.ancestors.parameters import CLASSES, UNANNOTATED, Parameters
from metaphylo.analyses.ancestors.passes import Observed, Pairs, Pass, packed
from metaphylo.analyses.ancestors.priors import Space
from metaphylo.analyses.ancestors.pruning import PRESENT, UNKNOWN
from metaphylo.analyses.ancestors.quality import Quality
from metaphylo.analyses.phylogeny.branch_lengths import model_lengths
from metaphylo.trees.tree import Tree
from tests.analyses.ancestors import oracle
from tests.trees.plain import ladder, parsed, random_tree, seeds


def noise(tips, completeness=1.0):
    none = np.zeros(tips)
    return Quality(none + completeness, none, none, none, none > 0).noise()


def chances(tree, states, completeness=1.0):
    given = noise(len(tree.tips), np.array(completeness))
    return everywhere(model.reconstruct(tree, model_lengths(tree), np.uint8(states), given))


def posteriors(one_pass, weights):
    fit = fitting.Fit(one_pass.parameters, weights, 0, True)
    return everywhere(model.Reconstruction(one_pass.observed, fit, np.arange(len(weights))))


@pytest.fixture(scope="module")
def yeasts(shared_data):
    whole = parsed((shared_data / "yeasts" / "tree.nwk").read_text())
    return whole.pruned(whole.tips[::3])


@given(seeds, seeds.map(lambda seed: seed % 2))
@settings(max_examples=6)
def test_both_passes_equal_the_enumeration_of_all_states(seed, has_polytomy):
    rng = np.random.default_rng(seed)
    tree = parsed("((a:1,b:2,c:1):1,d:3,e:1);") if has_polytomy else random_tree(seed, tips=5)
    lengths, factors = model_lengths(tree), rng.lognormal(size=(2, len(tree.parents)))
    chains = rng.lognormal(size=2), *rng.uniform(0.05, 0.95, (2, 2))
    missed, foreign = rng.choice([0.001, 0.1, 0.5], (2, 5))
    patterns, weights = rng.integers(0, 3, (3, 5), np.uint8), rng.dirichlet([5] * 8, 3)
    parameters = Parameters(*chains, lengths, factors, missed, foreign)
    one_pass = Pass(Observed.of(tree, packed(patterns)), parameters, "")
    logs = one_pass.log_likelihoods(Pairs.of(*np.nonzero(np.ones((8, 3))))).reshape(8, 3)
    found = np.array(posteriors(one_pass, weights))
    for row, pattern in enumerate(patterns):
        seen, expected = [None if state == UNKNOWN else state for state in pattern], 0
        if_lacks = foreign * max((pattern == PRESENT).sum() - 1, 0) / 4
        for k, ((rate, share, root), unannotated) in enumerate(
            product(np.transpose(chains), UNANNOTATED)
        ):
            steps = [
                oracle.transition(rate, share, *b) for b in zip(lengths, *factors, strict=True)
            ]
            if_has = (1 - missed) * (1 - unannotated)
            likelihood, *posterior = oracle.enumerated(tree, steps, root, seen, if_has, if_lacks)
            assert logs[k, row] == pytest.approx(np.log(likelihood), abs=1e-5)
            expected += weights[row, k] * np.array(posterior)
        assert found[:, :, row] == pytest.approx(expected, abs=1e-5)


def test_the_gradient_is_the_slope_of_the_posterior():
    rng, tree = np.random.default_rng(0), random_tree(3, 20)
    states = rng.choice(3, (12, 20), p=[0.6, 0.3, 0.1]).astype(np.uint8)
    observed = Observed.of(tree, packed(np.concatenate([states, states & UNKNOWN])))
    sample = fitting.Sample(observed, rng.integers(1, 9, 12) * 1.0, 12 + np.arange(12))
    space = Space.of(observed.topology, model_lengths(tree), noise(20, 0.8), 50)
    point = space.start() + rng.normal(0, 1, len(space.start()))
    chosen = rng.random((CLASSES, 12)) < 0.1

    def at(point):
        return fitting._Climb(sample, space, chosen, np.ones(chosen.sum()), point, 0).last

    gradient = at(point).gradient
    for step in np.eye(len(point))[::3] * 0.02:
        rise = at(point + step).height - at(point - step).height
        assert rise / 0.04 == pytest.approx(gradient @ step / 0.02, abs=0.01, rel=0.01)


@pytest.mark.parametrize("having", [0, 1400, 1500, 1600, 3000])
def test_a_node_with_thousands_of_children_neither_overflows_nor_forgets(having):
    star, exact = (
        Tree.of([-1] + [0] * 3000, [1] * 3001, ["", *map(str, range(3000))]),
        np.zeros(3000),
    )
    one_chain = np.array([[2e-6], [0.5], [0.5]])
    parameters = Parameters(*one_chain, np.ones(3001), np.ones((2, 3001)), exact, exact)
    one_pass = Pass(Observed.of(star, packed(np.uint8([np.arange(3000) < having]))), parameters, "")
    changes = np.array([having, 3000 - having])
    by_root = np.log(0.5) + changes * np.log(1e-6) + (3000 - changes) * np.log1p(-1e-6)
    found = one_pass.log_likelihoods(Pairs.of(np.array([0]), np.array([0])))
    assert found == pytest.approx(logsumexp(by_root), abs=0.01)
    at_root = posteriors(one_pass, np.ones((1, 1))).present[0]
    assert at_root == pytest.approx(np.exp(by_root[1] - logsumexp(by_root)), abs=1e-4)


def test_a_deep_tree_of_noise_gives_chances(monkeypatch):
    monkeypatch.setattr(fitting, "MOST_ROUNDS", 10)
    found = chances(ladder(1500), np.random.default_rng(0).integers(0, 2, (4, 1500)))
    assert all(((each >= 0) & (each <= 1)).all() for each in found)


def test_a_gap_is_no_loss_in_a_draft_nor_when_unknown():
    tree = parsed("(((a:1,b:1):1,(c:1,d:1):1):1,((e:1,f:1):1,(g:1,h:1):1):1);")
    states = np.ones((100, 8), np.uint8)
    states[:30, 0] = 0
    a = tree.node_of["a"]
    assert chances(tree, states, [0.7, *[1] * 7]).loss[a].sum() < 3
    states[:30, 0] = UNKNOWN
    assert chances(tree, states).present[a].min() > 0.95


def test_factors_for_the_branches_help_where_losses_come_in_bursts(yeasts, monkeypatch):
    history = simulate(yeasts.pruned(yeasts.tips[::4]), 1000, CONDITIONS["bursts of loss"], 0)

    def missed_losses():
        return (1 - everywhere(fitted(history)).loss)[history.events[1]].sum()

    with_factors = missed_losses()
    monkeypatch.setattr(priors, "PRIOR_EVENTS", 1e4)
    assert with_factors < 0.9 * missed_losses()


def test_neither_the_order_of_characters_nor_threads_nor_memory_matter(monkeypatch):
    history = simulate(random_tree(1, 40), 300, CONDITIONS["drafts"], 0)
    order = np.random.default_rng(0).permutation(history.shown.shape[1])
    usual = np.array(everywhere(fitted(history)))
    monkeypatch.setattr(model, "MOST_CELLS_KEPT", 0)
    with jobs.running(threads=1):
        shuffled = fitted(replace(history, shown=history.shown[:, order]))
    assert shuffled.kept is None
    assert (usual[:, :, order] == everywhere(shuffled)).all()


@pytest.mark.parametrize("name", [name for name in CONDITIONS if name != "all at once"])
def test_probabilities_hold_on_spoilt_genomes(yeasts, name):
    history = simulate(yeasts, 600, CONDITIONS[name], simulation.SEED)
    found = everywhere(fitted(history))
    counts, wrong = simulation.sure_events(history, found)
    assert counts.sum() > 50
    assert np.average(wrong, weights=counts) <= 0.1
    assert found.loss.sum() / history.events[1].sum() == pytest.approx(1, abs=0.5)
    by_parsimony = simulation.state_scores(history, simulation.parsimony(history))[0]
    assert simulation.state_scores(history, found.present)[0] < by_parsimony


def test_twice_the_rounds_change_almost_nothing(yeasts):
    history = simulate(yeasts, 600, CONDITIONS["all at once"], simulation.SEED)
    first = fitted(history)
    second = fitted(history, 2 * first.fit.rounds)
    assert first.fit.converged
    assert second.fit.rounds >= 2 * first.fit.rounds
    assert simulation.changed_events(everywhere(first), everywhere(second)) < 0.01


@pytest.mark.parametrize("tips", [3, 4, 5])
def test_a_tiny_tree_with_many_characters_converges_soon(tips):
    found = fitted(simulate(random_tree(tips, tips), 2000, CONDITIONS["drafts, no table"], 0)).fit
    assert found.converged
    assert found.rounds < 100


@pytest.mark.parametrize("stem", [0.01, 1])
def test_what_two_whole_sisters_share_is_no_contamination(stem):
    tree = parsed(f"(((a:1,b:1):{stem},(c:1,d:1):1):1,((e:1,f:1):1,g:2):1);")
    found = chances(tree, [[1, 1, 0, 0, 0, 0, 0], *np.ones((50, 7))])
    assert found.present[tree.nodes("ab"), 0].min() > 0.95
