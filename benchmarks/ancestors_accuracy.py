"""Ancestors on simulated characters, whose history is known, beside parsimony and PastML.

    python -m benchmarks.ancestors_accuracy ../shared/data/yeasts/tree.nwk

Each character has a log-normal rate and a uniform share at equilibrium. "Drafts" show 60 to 100%
of what they have. "Bursts" break the Markov chain: on eight branches, a further 40% of all
characters are lost. Methods get the characters that some tip shows. PastML takes over a second for
each, so it is run on the first few, with the other methods beside it on the same ones.
"""

import argparse
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import print_table
from metaphylo.analyses.ancestors.model import reconstruct
from metaphylo.analyses.phylogeny.branch_lengths import model_lengths
from metaphylo.model.arrays import Bools, Floats
from metaphylo.trees.formats import read_newick, write_tree
from metaphylo.trees.tree import Tree

SEED = 19_2027
"""The model was not tuned on what this draws."""
MEDIAN_RATE = 0.85
"""On a tree of depth 1. Parsimony then gets about 1% of the states wrong."""
SCENARIOS = {
    "whole genomes": (False, False),
    "drafts": (True, False),
    "whole genomes, bursts": (False, True),
    "drafts, bursts": (True, True),
}
HEADER = ("Simulation", "Characters", "Method", "Wrong states", "Losses / true", "Right at 0.9")
Scores = tuple[float, float, float]


@dataclass(frozen=True)
class History:
    tree: Tree
    truth: Bools
    """Nodes × characters."""
    shown: Bools
    """Tips × characters."""
    completeness: Floats

    def first(self, count: int) -> "History":
        return replace(self, truth=self.truth[:, :count], shown=self.shown[:, :count])


def simulate(tree: Tree, characters: int, drafts: bool, bursts: bool, seed: int) -> History:
    rng, lengths = np.random.default_rng(seed), model_lengths(tree, [])
    rate = rng.lognormal(np.log(MEDIAN_RATE), 1, characters)
    share = rng.uniform(0.05, 0.95, characters)
    eroding = set(rng.choice(range(1, len(lengths)), 8, replace=False) if bursts else ())
    truth = np.empty((len(lengths), characters), bool)
    truth[0] = rng.random(characters) < share
    for node, parent in enumerate(tree.parents[1:], 1):
        drawn_anew = rng.random(characters) > np.exp(-rate * lengths[node])
        truth[node] = np.where(drawn_anew, rng.random(characters) < share, truth[parent])
        if node in eroding:
            truth[node] &= rng.random(characters) > 0.4
    completeness = rng.uniform(0.6 if drafts else 1, 1, len(tree.tips))
    at_tips = truth[list(tree.tip_nodes)]
    shown = at_tips & (rng.random(at_tips.shape) < completeness[:, None])
    seen = shown.any(axis=0)
    return History(tree, truth[:, seen], shown[:, seen], completeness)


def ours(history: History) -> tuple[Floats, Floats]:
    """Each node's chance of having each character, and each branch's of losing it."""
    tree, states = history.tree, history.shown.T.astype(np.uint8)
    found = reconstruct(tree, model_lengths(tree, []), states, history.completeness)
    chances = found.posteriors(np.arange(len(tree.parents)), np.arange(len(states)))
    return chances.present.astype(float), chances.loss.astype(float)


def parsimony(history: History) -> tuple[Floats, Floats]:
    """Sankoff's, with equal costs. In a tie a node is like its parent."""
    tree = history.tree
    cost = np.zeros((len(tree.parents), 2, history.shown.shape[1]))
    cost[list(tree.tip_nodes)] = np.stack([history.shown, ~history.shown], axis=1) * 1e6
    for node in range(len(cost) - 1, 0, -1):
        cost[tree.parents[node]] += np.minimum(cost[node], cost[node, ::-1] + 1)
    has = cost[:, 1] < cost[:, 0]
    for node, parent in enumerate(tree.parents[1:], 1):
        has[node] = np.where(abs(cost[node, 1] - cost[node, 0]) > 1, has[node], has[parent])
    return has.astype(float), _losses(tree, has)


def pastml(history: History) -> tuple[Floats, Floats]:
    """Its default, F81. Losses are counted between its most likely states."""
    tree, count = history.tree, history.shown.shape[1]
    names = [f"n{node}" for node in range(len(tree.parents))]
    # It refuses a character with one state, whose history is plain anyway.
    present = np.ones((len(names), count))
    varying = np.flatnonzero(~history.shown.all(axis=0))
    table = pd.DataFrame(history.shown[:, varying].astype(int), [names[n] for n in tree.tip_nodes])
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tree.nwk").write_text(
            write_tree(replace(tree, labels=tuple(names)), "newick")
        )
        table.set_axis([f"c{c}" for c in varying], axis=1).to_csv(f"{folder}/tips.tsv", sep="\t")
        line = ["pastml", "-t", "tree.nwk", "-d", "tips.tsv", "--work_dir", "out", "--threads", "1"]
        subprocess.run(line, cwd=folder, check=True, capture_output=True)
        for column in varying:
            file = f"{folder}/out/marginal_probabilities.character_c{column}.model_F81.tab"
            present[:, column] = pd.read_table(file, index_col=0).loc[names, "1"]
    return present, _losses(tree, present > 0.5)


def _losses(tree: Tree, has: Bools) -> Floats:
    lost = has[list(tree.parents)] & ~has
    lost[0] = False
    return np.asarray(lost, float)


def scores(history: History, present: Floats, loss: Floats) -> Scores:
    """The share of wrong states, losses over the true number, and the share right near 0.9."""
    inner = [node for node, below in enumerate(history.tree.children) if below]
    count = history.truth.shape[1]
    chance, truth = present[inner, :count], history.truth[inner]
    right = (chance > 0.5) == truth
    near = abs(np.maximum(chance, 1 - chance) - 0.9) < 0.05
    losses = loss[:, :count].sum() / _losses(history.tree, history.truth).sum()
    return 1 - right.mean(), losses, right[near].mean() if near.any() else np.nan


def rows(tree: Tree, replicates: int, sample: int) -> Iterator[tuple[str, ...]]:
    def row(name: str, count: str, method: str, found: list[Scores]) -> tuple[str, ...]:
        wrong, losses, near = np.mean(found, axis=0)
        calibrated = "" if np.isnan(near) else f"{near:.0%}"
        return name, count, method, f"{wrong:.2%}", f"{losses:.2f}", calibrated

    methods = {"metaphylo": ours, "parsimony": parsimony}
    for name, flaws in SCENARIOS.items():
        histories = [simulate(tree, 1000, *flaws, SEED + n) for n in range(replicates)]
        answers = {title: list(map(method, histories)) for title, method in methods.items()}
        for title, own in answers.items():
            found = [scores(each, *answer) for each, answer in zip(histories, own, strict=True)]
            yield row(name, f"{replicates} × 1,000", title, found)
        if sample and shutil.which("pastml"):
            few = histories[0].first(sample)
            firsts = {title: own[0] for title, own in answers.items()} | {"PastML": pastml(few)}
            for title, answer in firsts.items():
                yield row(name, f"the first {sample}", title, [scores(few, *answer)])
        else:
            yield name, "", "PastML", "not run", "", ""


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--replicates", type=int, default=5)
    parser.add_argument("--sample", type=int, default=30, help="characters for PastML")
    given = parser.parse_args()
    whole = read_newick(given.tree.read_text(), given.tree.name)
    print_table(HEADER, rows(whole, given.replicates, given.sample))
