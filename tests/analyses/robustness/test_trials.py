import pickle

import numpy as np
import pandas as pd
import pytest

from metaphylo import jobs, memory
from metaphylo.analyses.phylogeny import inference
from metaphylo.analyses.robustness import kinds, summary, trials
from metaphylo.analyses.robustness.rogue_taxa import branches_crossed
from metaphylo.analyses.robustness.simulation import known_tree
from metaphylo.analyses.robustness.trials import Outcome, Trial
from metaphylo.api.reporting import reported
from metaphylo.api.robustness import moving_organisms, robustness
from metaphylo.methods.recipe import Recipe
from metaphylo.trees.formats import read_newick
from metaphylo.trees.rooting import at_midpoint
from tests.builders import random_dataset

DATASET = random_dataset(2, organisms=9, reactions=24)
ALL = Recipe.several()


@pytest.mark.parametrize("kind", kinds.KINDS)
def test_rate_0_gives_the_original_tree(kind):
    for recipe in trials.applicable_to(DATASET, ALL, kind)[0]:
        the_long_way = recipe.tree(kinds.perturbed_view(DATASET, recipe, kind, 0, 1))
        assert at_midpoint(the_long_way) == inference.tree(DATASET, recipe)
        outcome = trials.outcome(DATASET, Trial(recipe, kind, 0, 1))
        assert (outcome.shared_splits, outcome.cousin_similarity) == (1, 1)
        assert outcome.clade_recovery == inference.scores(DATASET, recipe).clade_recovery


@pytest.mark.parametrize("kind", kinds.KINDS)
def test_a_seed_repeats_whatever_the_threads_and_the_cache(kind, monkeypatch):
    def table(threads, seed=0):
        settings = {"kind": kind, "replicates": 3, "seed": seed}
        with jobs.running(threads=threads):
            rows = robustness(DATASET, rates=[0.1, 0.4], **settings)
            moves = moving_organisms(DATASET, rate=[0.1, 0.4], **settings)
        return rows.to_csv() + moves.to_csv()

    memory.clear()
    first = table(1)
    memory.clear()
    robustness(DATASET, kind=kind, rates=0.4, replicates=2)
    assert table(4) == first != table(1, seed=1)
    memory.clear()
    monkeypatch.setattr(trials, "MOST_SIDE_BY_SIDE", 3)
    assert table(2) == first


def test_the_cached_original_data_is_never_changed():
    def snapshot():
        views = [memory.results.get(("view", DATASET.digest, r.method.view)) for r in ALL[:2]]
        return pickle.dumps(
            [
                DATASET.bits.tolist(),
                kinds.reactions_of(DATASET).dataset.bits.tolist(),
                [(g.present.tolist(), g.edges().tolist()) for g in views[0].pathways.values()],
                views[1].edges.tolist(),
                [inference.distances(DATASET, recipe).matrix.tolist() for recipe in ALL],
                [inference.tree(DATASET, recipe).parents for recipe in ALL],
            ]
        )

    memory.clear()
    for recipe in ALL[:2]:
        kinds.perturbed_view(DATASET, recipe, "links", 0, 1)
    before = snapshot()
    for kind in kinds.KINDS:
        assert robustness(DATASET, kind=kind, rates=0.6, replicates=2).shared_splits.min() < 1
    assert snapshot() == before


def test_finished_replicates_outlive_a_cancelled_run(monkeypatch):
    memory.clear()
    plan = trials.planned(ALL[1:2], "reactions", [0.1, 0.2], 4)
    with jobs.running(threads=1):
        running = trials.outcomes(DATASET, plan)
        early = {next(running).trial for _ in range(3)}
        running.close()
        built, build = [], trials._tree
        monkeypatch.setattr(
            trials, "_tree", lambda d, trial: built.append(trial) or build(d, trial)
        )
        assert {each.trial for each in trials.outcomes(DATASET, plan)} == set(plan)
    assert built
    assert early.isdisjoint(built)


def test_survival_counts_the_replicates_trees():
    recipe = Recipe.of("rdl")
    plan = trials.planned([recipe], "reactions", [0.3], 6)
    original = inference.tree(DATASET, recipe)
    table = summary.split_table(original, list(trials.outcomes(DATASET, plan)))
    assert len(table) == len(DATASET) - 3
    assert table.survival.nunique() > 1
    for row in table.itertuples():
        kept = [trials.tree(DATASET, trial).has_split(row.organisms.split(",")) for trial in plan]
        assert row.survival == np.mean(kept)


def test_replicates_without_a_tree_are_named_and_leave_the_curve():
    table, said = reported(
        robustness, DATASET, "rdl", kind="incomplete", rates=[0.1, 1], replicates=2
    )
    assert table.shared_splits.isna().tolist() == [False, False, True, True]
    assert "RDL without a tree in some replicates (2 at 100%)" in said.warnings[0]
    table.loc[2, "shared_splits"] = 0.5
    assert summary.curve(table, "rate", "shared_splits").rate.tolist() == [0.1]


@pytest.mark.parametrize(
    ("kept", "words"),
    [
        ((0.95, 0.9, 0.7), "up to an error rate of 5%, and 70% of them at 10%."),
        ((0.95, 0.899, 0.95), "up to an error rate of 1%, and 89% of them at 5%."),
        ((0.8, 0.9, 0.9), "keeps only 80% of its splits at 1%, the lowest rate tried."),
        ((1, 1, 0.9), "at every rate tried, up to 10%."),
        ((1, 1, None), "up to an error rate of 5%, and 0% of them at 10%."),
    ],
)
def test_the_sentence(kept, words):
    outcomes = [
        Outcome(Trial(Recipe.of("rdl"), "links", rate, 1), share)
        for rate, share in zip((0, 0.01, 0.05, 0.1), (1, *kept), strict=True)
    ]
    assert summary.verdicts(DATASET, summary.replicate_table(outcomes))["rdl"].endswith(words)


def test_the_organism_that_moved_gets_the_blame_and_not_those_it_passed():
    before = read_newick("((a,b),(x,(c,(d,(e,(f,(g,(h,i))))))));", "before")
    after = read_newick("((a,b),(c,(d,(e,(f,(x,(g,(h,i))))))));", "after")
    crossed = pd.Series(branches_crossed(before, after), sorted(before.tips))
    assert crossed["x"] > 3 * crossed.drop("x").max()
    assert not branches_crossed(before, before).any()


@pytest.mark.parametrize("seed", range(3))
def test_branches_crossed_against_sets(seed):
    original, other = known_tree(seed, 1), known_tree(seed, 2)
    ids = set(original.tips)
    below = {frozenset(other.tips_below(node)) for node in range(1, len(other.parents))}
    sides = below | {frozenset(ids - side) for side in below}
    expected = dict.fromkeys(sorted(ids), 0)
    for node in original.split_nodes.values():
        moves = [side ^ set(original.tips_below(node)) for side in sides]
        fewest = [move for move in moves if len(move) == min(map(len, moves))]
        for id_ in ids:
            expected[id_] += np.mean([id_ in move for move in fewest])
    assert branches_crossed(original, other) == pytest.approx([*expected.values()])


@pytest.mark.parametrize(
    ("kept", "words"),
    [
        ({"rdl": (0.9, 0.5), "jaccard": (0.8, 0.8)}, "Jaccard does best"),
        ({"rdl": (0.9, 0.7), "jaccard": (0.8, 0.801)}, "Jaccard and RDL do best"),
        ({"rdl": (0.6, 0.6), "jaccard": (1, None)}, "RDL 60%, Jaccard 50%."),
    ],
)
def test_the_sentence_on_all_methods(kept, words):
    outcomes = [
        Outcome(Trial(Recipe.of(method), "reactions", rate, 1), share)
        for method, shares in kept.items()
        for rate, share in zip((0, 0.1, 0.5), (1, *shares), strict=True)
    ]
    assert words in summary.steadiest(DATASET, summary.replicate_table(outcomes))
