"""Each fast piece against its textbook form."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from metaphylo.analyses.traits import brownian, markov
from metaphylo.analyses.traits.association import associate, normal_scores, weighting_for
from metaphylo.analyses.traits.contrasts import Branches, contrasts, fitted_lambda
from metaphylo.analyses.traits.origins import origins, single_step
from metaphylo.analyses.traits.significance import Tally, p_and_q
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
    weighting = weighting_for(y)
    under = branches.under(min(fitted_lambda(branches, scores, z), weighting.highest_lambda))
    matrix, whiten = covariance(under), contrasts(under, np.eye(30))[0]
    whiten -= whiten @ z @ np.linalg.pinv(whiten @ z) @ whiten
    for column in (0, 1, 599):
        design = np.column_stack([np.ones(30), z, x[:, column]])
        t = least_squares(matrix, design, scores)[1]
        closeness = abs(t) / np.sqrt(t**2 + 30 - design.shape[1])
        products = (whiten @ scores) * (whiten @ x[:, column])
        agreement = abs(products.sum()) / np.sqrt(29 * products @ products)
        mean = closeness ** (1 - weighting.agreement) * agreement**weighting.agreement
        assert found.effect[column] == pytest.approx(least_squares(matrix, design, y)[0])
        assert found.strength[column] == pytest.approx(mean, abs=1e-5)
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
    drawn = model.simulator(branches, y, z)(200, generator)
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


def test_a_number_with_two_levels_is_a_step_only_where_it_arose_once():
    tree = read_newick("(((a,b),(c,d)),(((e,f),(g,h)),((i,j),(k,l))));", "tree")
    noise = np.random.default_rng(0).normal(0, 0.1, 12)
    once, often = (np.array([tip in high for tip in tree.tips]) for high in ("abcd", "abefk"))
    assert single_step(tree, once + noise).tolist() == once.tolist()
    assert single_step(tree, often + noise) is None
    assert single_step(tree, np.arange(12.0)) is None


@given(seeds)
def test_p_and_q_are_counts_of_simulated_strengths(seed):
    generator = np.random.default_rng(seed)
    real, simulated = generator.integers(1, 40, 25) / 40, generator.integers(0, 30, (19, 25)) / 40
    halves = np.array_split(simulated.astype(np.float32), 2, axis=1)
    p, q = p_and_q(real, Tally.united([Tally.of(half.copy()) for half in halves]))
    assert p == pytest.approx([(1 + (simulated.max(axis=1) >= x).sum()) / 20 for x in real])
    rates = np.array([(1 + (simulated >= x).sum() / (real >= x).sum()) / 20 for x in real])
    assert q == pytest.approx([rates[real <= x].min() for x in real])


def test_the_genes_of_a_shifted_clade_are_no_findings():
    generator, found = np.random.default_rng(3), 0
    tree = random_tree(generator, 120, widest=2)
    clades = [span for span in tree.spans if 8 <= span[1] - span[0] <= 60]
    genes = np.array([[start <= row < stop for start, stop in clades] for row in range(120)])
    for seed in range(20):
        y = generator.normal(size=120) + 4 * genes[:, seed % len(clades)]
        found += (
            associate(Branches.of(tree), genes, y, np.empty((120, 0)), seed, 99).q.min() <= 0.05
        )
    assert found <= 2


def test_the_interval_covers_a_planted_effect():
    generator, covered = np.random.default_rng(4), 0
    branches = Branches.of(random_tree(generator, 80))
    drift = np.linalg.cholesky(covariance(branches))
    for seed in range(40):
        gene = generator.random((80, 1)) < 0.4
        y = drift @ generator.normal(size=80) + 0.3 * gene[:, 0]
        found = associate(branches, gene, y, np.empty((80, 0)), seed, 99)
        covered += abs(found.effect[0] - 0.3) <= 1.96 * found.error[0] < 0.6
    assert covered >= 36
