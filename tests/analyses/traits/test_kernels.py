"""Each fast piece against its textbook form."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from metaphylo.analyses.traits import brownian, markov
from metaphylo.analyses.traits.association import HIGHEST_LAMBDA, associate, normal_scores
from metaphylo.analyses.traits.contrasts import Branches, contrasts, fitted_lambda
from metaphylo.analyses.traits.origins import origins
from metaphylo.analyses.traits.polytomies import resolved
from metaphylo.trees.formats import read_newick
from metaphylo.trees.tree import Tree

seeds = st.integers(0, 10_000)


def random_tree(generator, tips, widest=3):
    parents, open_ = [-1] * tips, list(range(tips))
    while len(open_) > 1:
        generator.shuffle(open_)
        for _ in range(min(len(open_), generator.integers(2, widest + 1))):
            parents[open_.pop()] = len(parents)
        open_.append(len(parents))
        parents.append(-1)
    labels = [f"t{node}" if node < tips else "" for node in range(len(parents))]
    return Tree.of(parents, generator.uniform(0.05, 1, len(parents)), labels)


def covariance(branches):
    """The length that two tips' paths from the root share."""
    on_path = np.eye(len(branches.parents))
    for node in range(1, len(on_path)):
        on_path[node] += on_path[branches.parents[node]]
    return on_path[branches.tips] * branches.lengths @ on_path[branches.tips].T


def least_squares(matrix, design, y):
    """The last column's slope and t."""
    inverse = np.linalg.inv(matrix)
    spread = np.linalg.inv(design.T @ inverse @ design)
    slopes = spread @ design.T @ inverse @ y
    left = y - design @ slopes
    variance = left @ inverse @ left / (len(y) - design.shape[1])
    return slopes[-1], slopes[-1] / np.sqrt(variance * spread[-1, -1])


@given(seeds)
def test_contrasts_are_independent_with_equal_variance(seed):
    branches = Branches.of(random_tree(np.random.default_rng(seed), 12)).under(0.8)
    weights, log_variances = contrasts(branches, np.eye(12))
    matrix = covariance(branches)
    assert weights @ matrix @ weights.T == pytest.approx(np.eye(11), abs=1e-9)
    assert weights.sum(axis=1) == pytest.approx(0, abs=1e-9)
    restricted = np.linalg.slogdet(matrix)[1] + np.log(np.linalg.inv(matrix).sum())
    assert log_variances == pytest.approx(restricted)


@pytest.mark.parametrize("seed", range(6))
def test_strength_and_effect_are_those_of_generalised_least_squares(seed):
    generator = np.random.default_rng(seed)
    branches = Branches.of(random_tree(generator, 30))
    y = np.linalg.cholesky(covariance(branches)) @ generator.normal(size=30)
    y = (y > np.median(y)) * 1.0 if seed % 2 else y
    x, z = generator.random((30, 600)) < 0.4, generator.normal(size=(30, seed % 3))
    found = associate(branches, x, y, z, 0, 19)
    scores = y if seed % 2 else normal_scores(y)
    matrix = covariance(branches.under(min(fitted_lambda(branches, scores, z), HIGHEST_LAMBDA)))
    for column in (0, 1, 599):
        design = np.column_stack([np.ones(30), z, x[:, column]])
        t = least_squares(matrix, design, scores)[1]
        assert found.effect[column] == pytest.approx(least_squares(matrix, design, y)[0])
        assert found.strength[column] == pytest.approx(
            abs(t) / np.sqrt(t**2 + 30 - design.shape[1])
        )
    assert (np.diff(found.p[np.argsort(-found.strength)]) >= 0).all()


def test_lambda_tells_descent_from_noise():
    generator = np.random.default_rng(0)
    branches, noise = Branches.of(random_tree(generator, 300)), generator.normal(size=300)
    inherited, none = np.linalg.cholesky(covariance(branches)) @ noise, np.empty((300, 0))
    assert fitted_lambda(branches, noise, none) <= 0.1
    assert fitted_lambda(branches, inherited, none) >= 0.9


def test_the_chain_draws_each_trait_with_the_chance_of_all_its_histories():
    generator = np.random.default_rng(1)
    branches = Branches.of(random_tree(generator, 4))
    chain = markov.Chain(0.3, -np.expm1(-2 * branches.lengths), generator.uniform(0.3, 1, (4, 2)))
    chances = np.zeros(16)
    for states in map(np.array, product((0, 1), repeat=len(branches.parents))):
        stationary, stayed = np.where(states, 0.3, 0.7), states == states[branches.parents]
        steps = chain.redrawn * stationary + (1 - chain.redrawn) * stayed
        tips = states[branches.tips]
        weight = stationary[0] * steps[1:].prod() * chain.weights[range(4), tips].prod()
        chances[tips @ [1, 2, 4, 8]] += weight
    assert markov._pruning(branches, chain)[1] == pytest.approx(np.log(chances.sum()))
    counts = np.bincount([1, 2, 4, 8] @ markov.drawn(branches, chain, 20_000, generator))
    assert stats.chisquare(counts, 20_000 * chances / chances.sum()).pvalue > 0.01


@pytest.mark.parametrize(("model", "least"), [(markov, 0.9), (brownian, 0.5)])
def test_a_simulated_trait_of_drafts_is_as_common_and_stays_one_of_drafts(model, least):
    """Cutting a number into two classes weakens the Brownian model's tie to the covariate."""
    generator = np.random.default_rng(2)
    branches, z = Branches.of(random_tree(generator, 100)), generator.normal(size=(100, 1))
    y = (z[:, 0] + generator.normal(size=100) > 0.8) * 1.0
    drawn = model.simulated(branches, y, z, 200, generator)
    assert np.abs(drawn.sum(axis=0) - y.sum()).max() <= 3
    assert least < (z[:, 0] @ drawn).mean() / (z[:, 0] @ y) < 1.1


@given(seeds)
def test_origins_are_those_of_the_simplest_history(seed):
    generator = np.random.default_rng(seed)
    tree, has = random_tree(generator, 7, widest=2), generator.random(7) < 0.5
    inner, histories = [node for node, below in enumerate(tree.children) if below], []
    for guess in product((0, 1), repeat=len(inner)):
        states = np.zeros(len(tree.parents), int)
        states[inner], states[list(tree.tip_nodes)] = guess, has
        steps = (states - states[list(tree.parents)])[1:]
        histories.append((abs(steps).sum(), (steps < 0).sum(), (steps > 0).sum() + states[0]))
    _, losses, gains = min(histories)
    assert origins(tree, has) == (gains, losses)


def test_unresolved_sisters_may_share_one_origin():
    tree = read_newick("((a,b,c,d),(e,f,g),h);", "tree")
    assert origins(tree, np.array([tip in "ac" for tip in tree.tips])) == (1, 0)
    assert origins(tree, np.array([tip in "acf" for tip in tree.tips])) == (2, 0)


@given(seeds)
def test_resolving_keeps_the_splits_and_the_depths_and_joins_the_alike(seed):
    generator = np.random.default_rng(seed)
    tree = random_tree(generator, 15, widest=6)
    binary = resolved(tree, generator.random((15, 20)) < 0.5)
    assert {len(below) for below in binary.children} == {0, 2}
    assert tree.splits <= binary.splits
    assert min(binary.lengths) >= 0
    before, after = (
        dict(zip(each.tips, covariance(Branches.of(each)).diagonal(), strict=True))
        for each in (tree, binary)
    )
    assert after == pytest.approx(before)
    star = read_newick("(a:1,b:1,c:1,d:1);", "tree")
    assert resolved(star, np.array([[1, 1], [0, 0], [1, 1], [0, 0]])).has_split("ac")
