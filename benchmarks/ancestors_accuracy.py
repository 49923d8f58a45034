"""Ancestors on simulated characters, whose history is known, beside parsimony and PastML.

    python -m benchmarks.ancestors_accuracy ../shared/data/{yeasts,archaea}/tree.nwk

Each character has a log-normal rate and a uniform stationary frequency. `CONDITIONS` then spoils
the genomes, or what their table says. Methods get the characters that some tip shows, and none is
a known universal gene. PastML takes over a second for each, so it is run on the first few, with
the other methods beside it on the same ones.
"""

import argparse
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.harness import print_table
from metaphylo.analyses.ancestors.history import LIKELY
from metaphylo.analyses.ancestors.model import (
    Posteriors,
    Probabilities,
    Reconstruction,
    reconstruct,
)
from metaphylo.analyses.ancestors.quality import Quality
from metaphylo.analyses.phylogeny.branch_lengths import model_lengths
from metaphylo.model.arrays import Bools, Floats
from metaphylo.trees.formats import read_newick, write_tree
from metaphylo.trees.tree import Tree

SEED = 29_2027
"""The model was not tuned on what this draws."""
MEDIAN_RATE = 0.85
"""On a tree of depth 1. Parsimony then gets about 1% of the states wrong."""
SURE = 0.95


class Condition(NamedTuple):
    least_complete: float = 1
    """Genomes show from this share to all of their characters."""
    table: str = "right"
    """Or "100", "off" (by a normal error of five points) or "none". It omits contamination."""
    contamination: float = 0
    """Each genome also shows this share of the characters of another, taken at random."""
    patchy: float = 0
    """The share of characters that the annotation misses 5 to 60% of the time."""
    bursts: bool = False
    """On eight branches, a further 40% of all characters are lost."""


CONDITIONS = {
    "clean": Condition(),
    "96 to 100% complete, the table says 100": Condition(0.96, "100"),
    "drafts": Condition(0.6),
    "drafts, the table off by five points": Condition(0.6, "off"),
    "drafts, no table": Condition(0.6, "none"),
    "5% contamination": Condition(contamination=0.05),
    "patchy characters": Condition(patchy=0.25),
    "bursts of loss": Condition(bursts=True),
    "all at once": Condition(0.6, "off", 0.05, 0.25, True),
}
HEADER = (
    *("Tree", "Genomes", "Sure gains (wrong)", "Sure losses (wrong)", "Wrong states", "Parsimony"),
    *("Losses / true", "Right at 0.9", "Rounds", "Changed by twice the rounds"),
)
PEER_HEADER = ("Tree", "Genomes", "Characters", "metaphylo", "Parsimony", "PastML")


@dataclass(frozen=True)
class History:
    tree: Tree
    truth: Bools
    """Nodes × characters."""
    shown: Bools
    """Tips × characters."""
    completeness: Floats
    """As the table gives it."""

    def first(self, count: int) -> "History":
        return replace(self, truth=self.truth[:, :count], shown=self.shown[:, :count])

    @property
    def events(self) -> Bools:
        """Gains and losses, each nodes × characters."""
        above = self.truth[np.maximum(self.tree.parents, 0)]
        return np.stack([self.truth & ~above, above & ~self.truth])


def simulate(tree: Tree, characters: int, condition: Condition, seed: int) -> History:
    rng, lengths = np.random.default_rng(seed), model_lengths(tree)
    rate = rng.lognormal(np.log(MEDIAN_RATE), 1, characters)
    share = rng.uniform(0.05, 0.95, characters)
    eroding = set(rng.choice(range(1, len(lengths)), 8, replace=False) if condition.bursts else ())
    truth = np.empty((len(lengths), characters), bool)
    truth[0] = rng.random(characters) < share
    for node, parent in enumerate(tree.parents[1:], 1):
        drawn_anew = rng.random(characters) > np.exp(-rate * lengths[node])
        truth[node] = np.where(drawn_anew, rng.random(characters) < share, truth[parent])
        if node in eroding:
            truth[node] &= rng.random(characters) > 0.4
    has, tips = truth[list(tree.tip_nodes)], len(tree.tips)
    completeness = rng.uniform(condition.least_complete, 1, tips)
    missed = rng.uniform(0.05, 0.6, characters) * (rng.random(characters) < condition.patchy)
    shown = has & (rng.random(has.shape) < completeness[:, None])
    shown |= has[rng.permutation(tips)] & (rng.random(has.shape) < condition.contamination)
    shown &= rng.random(has.shape) >= missed
    table = {
        "right": completeness,
        "100": np.ones(tips),
        "off": np.minimum(completeness + rng.normal(0, 0.05, tips), 1),
        "none": np.full(tips, np.nan),
    }[condition.table]
    seen = shown.any(axis=0)
    return History(tree, truth[:, seen], shown[:, seen], table)


def fitted(history: History, least_rounds: int = 0) -> Reconstruction:
    tree, none = history.tree, np.zeros(len(history.shown))
    noise = Quality(history.completeness, none * np.nan, none, none, none > 0).noise()
    states = history.shown.T.astype(np.uint8)
    return reconstruct(tree, model_lengths(tree), states, noise, least_rounds)


def everywhere(found: Reconstruction) -> Posteriors:
    return found.posteriors(np.arange(found.observed.nodes))


def parsimony(history: History) -> Floats:
    """Sankoff's, with equal costs. In a tie a node is like its parent."""
    tree = history.tree
    cost = np.zeros((len(tree.parents), 2, history.shown.shape[1]))
    cost[list(tree.tip_nodes)] = np.stack([history.shown, ~history.shown], axis=1) * 1e6
    for node in range(len(cost) - 1, 0, -1):
        cost[tree.parents[node]] += np.minimum(cost[node], cost[node, ::-1] + 1)
    has = cost[:, 1] < cost[:, 0]
    for node, parent in enumerate(tree.parents[1:], 1):
        has[node] = np.where(abs(cost[node, 1] - cost[node, 0]) > 1, has[node], has[parent])
    return has.astype(float)


def pastml(history: History) -> Floats:
    """Its default, F81. It fits each character alone, and takes every tip as exact."""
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
    return present


def state_scores(history: History, present: Probabilities) -> tuple[float, float]:
    """The share of wrong ancestral states, and the share right of those given about 0.9."""
    inner = [node for node, below in enumerate(history.tree.children) if below]
    chance = present[inner, : history.truth.shape[1]]
    right = (chance > 0.5) == history.truth[inner]
    near = abs(np.maximum(chance, 1 - chance) - 0.9) < 0.05
    return 1 - right.mean(), right[near].mean() if near.any() else np.nan


def sure_events(history: History, found: Posteriors) -> tuple[Floats, Floats]:
    """How many gains and losses are given `SURE` or more, and the shares of them that are wrong."""
    sure = np.stack([found.gain, found.loss]) >= SURE
    counts = sure.sum(axis=(1, 2))
    return counts, (sure & ~history.events).sum(axis=(1, 2)) / np.maximum(counts, 1)


def changed_events(first: Posteriors, second: Posteriors) -> float:
    """The events that only one of them reports, over those of the first."""
    before, after = (np.stack([each.gain, each.loss]) >= LIKELY for each in (first, second))
    return float((before ^ after).sum() / before.sum())


def row(history: History, twice: bool) -> Iterator[str]:
    found = everywhere(model := fitted(history))
    for count, wrong in zip(*sure_events(history, found), strict=True):
        yield f"{count:,} ({wrong:.1%})"
    wrong, right_near = state_scores(history, found.present)
    yield from (f"{wrong:.2%}", f"{state_scores(history, parsimony(history))[0]:.2%}")
    yield from (f"{found.loss.sum() / history.events[1].sum():.2f}", f"{right_near:.0%}")
    yield f"{model.fit.rounds}{'' if model.fit.converged else ', not converged'}"
    longer = everywhere(fitted(history, 2 * model.fit.rounds)) if twice else None
    yield f"{changed_events(found, longer):.2%}" if longer else ""


def peer_row(history: History, sample: int) -> Iterator[str]:
    few = history.first(sample)
    for present in everywhere(fitted(history)).present, parsimony(few), pastml(few):
        yield f"{state_scores(few, present)[0]:.2%}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", type=Path, nargs="+")
    parser.add_argument("--characters", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--once", action="store_true", help="do not repeat with twice the rounds")
    parser.add_argument("--sample", type=int, default=30, help="characters for PastML")
    given = parser.parse_args()
    cases = {
        (path.parent.name, name): simulate(tree, given.characters, condition, given.seed)
        for path in given.trees
        for tree in [read_newick(path.read_text(), path.name)]
        for name, condition in CONDITIONS.items()
    }
    print_table(HEADER, ((*names, *row(each, not given.once)) for names, each in cases.items()))
    if given.sample and shutil.which("pastml"):
        count = str(given.sample)
        peers = ((*names, count, *peer_row(each, given.sample)) for names, each in cases.items())
        print_table(PEER_HEADER, peers)
    else:
        print("PastML was not run.")
