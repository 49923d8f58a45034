"""False findings and power of `metaphylo traits`: ``python -m benchmarks.traits_accuracy FOLDER``.

Traits are simulated on the yeasts' tree and tested against their real reactions. A finding is a
corrected p of 0.05 or less. Fisher's test has Benjamini and Hochberg's correction. Scoary, if it is
on the path, is slow and gets the first few traits; it must give both a Bonferroni q and an
empirical p of 0.05 or less.
"""

import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

import metaphylo
from benchmarks import scoary
from benchmarks.harness import print_table
from benchmarks.traits import yeasts
from metaphylo.analyses.phylogeny.backbone import backbone
from metaphylo.analyses.traits.findings import findings
from metaphylo.analyses.traits.trait import read_trait
from metaphylo.model.arrays import Bools, Floats
from metaphylo.model.dataset import Dataset

FEWEST = 15
"""Organisms with a simulated trait, and without it."""
SIMULATIONS = 199
"""A tenth of the command's, which makes p coarser and no smaller on average."""
SCOARY_TRAITS, SCOARY_FLAGS = 8, ("--n-permut", "100", "--multiple-testing", "bonferroni:0.05")


class Simulator:
    """Written apart from the test's own simulations. Values are in the order of the dataset."""

    def __init__(self, dataset: Dataset, seed: int) -> None:
        self.base, self.generator = backbone(dataset), np.random.default_rng(seed)
        self.nodes = [self.base.tree.node_of[id_] for id_ in dataset.ids]

    def _evolved(self, root: float, step: Callable[[float, float], float]) -> Floats:
        values = [root]
        for parent, length in zip(self.base.tree.parents[1:], self.base.lengths[1:], strict=True):
            values.append(step(values[parent], length))
        return np.array(values)[self.nodes]

    def brownian(self) -> Floats:
        return self._evolved(0, lambda value, time: self.generator.normal(value, time**0.5))

    def threshold(self, shift: Floats | float = 0) -> Floats:
        hidden = self.brownian() + shift
        return (hidden > np.quantile(hidden, self.generator.uniform(0.5, 0.95))).astype(np.float64)

    def markov(self) -> Floats:
        draw = self.generator.random
        share, rate = self.generator.uniform(0.1, 0.5), np.exp(self.generator.uniform(-1, 2))
        trait = self._evolved(
            1.0 * (draw() < share),
            lambda value, time: value if draw() < np.exp(-rate * time) else 1.0 * (draw() < share),
        )
        return trait if FEWEST <= trait.sum() <= len(trait) - FEWEST else self.markov()


def as_drafts(dataset: Dataset, completeness: Floats, generator: np.random.Generator) -> Dataset:
    index = dataset.catalogue.reactions
    kept = generator.random((len(dataset), len(index.items))) < completeness[:, None]
    of_steps = [index.position[step.reactions[0]] for step in dataset.catalogue.steps]
    pairs = zip(dataset.organisms, completeness.tolist(), strict=True)
    organisms = tuple(replace(each, completeness=share) for each, share in pairs)
    return replace(dataset.with_steps(dataset.has_step() & kept[:, of_steps]), organisms=organisms)


class Scenario(NamedTuple):
    title: str
    dataset: Dataset
    traits: Sequence[Floats]
    causes: Sequence[str] = ()
    """The reaction that each trait follows, if any."""
    for_scoary: bool = False

    def summary(self, found: Sequence[Sequence[str]]) -> str:
        """The share with any finding, or with its cause found; and the mean number of reactions."""
        hits = [self.causes[n] in ids if self.causes else bool(ids) for n, ids in enumerate(found)]
        mean = sum(map(len, found)) / max(len(found), 1)
        return f"{np.mean(hits):.1%} of {len(found)} ({mean:.1f})" if found else ""


def scenarios(files: Path) -> Iterator[Scenario]:
    dataset = yeasts(files)
    make = Simulator(dataset, 2027)
    generator, neutral = make.generator, [make.markov() for _ in range(200)]
    yield Scenario("Neutral, Markov chain", dataset, neutral, for_scoary=True)
    completeness = generator.uniform(0.5, 1, len(dataset))
    drafts = as_drafts(dataset, completeness, generator)
    of_drafts = [make.threshold(-4 * completeness) for _ in range(200)]
    yield Scenario("Commoner among drafts, 50 to 100% whole", drafts, of_drafts, for_scoary=True)
    table = metaphylo.table(dataset, "reactions")
    for share in (0.3, 0.6):
        causes = generator.choice(table.columns[table.mean().between(0.1, 0.9)], 50).tolist()
        planted = [
            np.where(generator.random(len(dataset)) < share, table[cause], make.markov())
            for cause in causes
        ]
        title = f"Power: follows a reaction in {share:.0%} of yeasts"
        yield Scenario(title, dataset, planted, causes, for_scoary=share < 0.5)
    yield Scenario("Neutral, threshold model", dataset, [make.threshold() for _ in range(100)])
    coarse = replace(dataset, reference=None)
    yield Scenario("Neutral, with a taxonomy of clades for a tree", coarse, neutral[:100])
    yield Scenario("Neutral number", dataset, [make.brownian() for _ in range(100)])


def rows(files: Path) -> Iterator[list[str]]:
    for each in scenarios(files):
        table = metaphylo.table(each.dataset, "reactions").astype(bool)
        ours = [_by_metaphylo(each.dataset, trait, n) for n, trait in enumerate(each.traits)]
        fisher = [_by_fisher(table, trait == 1) for trait in each.traits if len(set(trait)) == 2]
        yield [each.title, each.summary(ours), each.summary(fisher)]


def scoary_rows(files: Path) -> Iterator[list[str]]:
    for each in (each for each in scenarios(files) if each.for_scoary):
        few = each.traits[:SCOARY_TRAITS]
        ours = [_by_metaphylo(each.dataset, trait, n) for n, trait in enumerate(few)]
        yield [each.title, each.summary(ours), each.summary(_by_scoary(each.dataset, few))]


def _by_metaphylo(dataset: Dataset, values: Floats, seed: int) -> list[str]:
    cells = dict(zip(dataset.ids, map(str, values), strict=True))
    trait = read_trait({"x": cells}, dataset.ids, "x")
    table = findings(backbone(dataset), trait, "reactions", seed, SIMULATIONS).table
    return list(table.index[table["p"] <= 0.05])


def _by_fisher(table: pd.DataFrame, trait: Bools) -> list[str]:
    """Two-sided, as twice the smaller tail."""
    table = table.loc[:, ~table.all()]
    pairs, of_column = np.unique([table[trait].sum(), table.sum()], axis=1, return_inverse=True)
    chances = stats.hypergeom.logpmf(
        both := np.arange(trait.sum() + 1)[:, None], len(trait), pairs[1], trait.sum()
    )
    tails = [(np.exp(chances) * side).sum(axis=0) for side in (both <= pairs[0], both >= pairs[0])]
    p = np.minimum(2 * np.minimum(*tails), 1)[of_column]
    return list(table.columns[stats.false_discovery_control(p) <= 0.05])


def _by_scoary(dataset: Dataset, traits: Sequence[Floats]) -> list[list[str]]:
    columns = pd.DataFrame(
        {f"t{n}": trait.astype(int) for n, trait in enumerate(traits)}, dataset.ids
    )
    with tempfile.TemporaryDirectory() as folder:
        scoary.write_inputs(dataset, columns, Path(folder))
        found = scoary.run(Path(folder), "--trait-wise-correction", "True", *SCOARY_FLAGS)
    return [
        list(found[name].query("fisher_q <= 0.05 and empirical_p <= 0.05").index)
        if name in found
        else []
        for name in columns
    ]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print_table(("Traits", "metaphylo", "Fisher's test"), rows(Path(sys.argv[1])))
    if scoary.PROGRAM:
        print_table(
            ("The first few traits", "metaphylo", "Scoary 2"), scoary_rows(Path(sys.argv[1]))
        )
