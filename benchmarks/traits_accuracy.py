"""False findings and power of `metaphylo traits`: ``python -m benchmarks.traits_accuracy FOLDER``.

Traits are drawn on the sequence trees of the yeasts and the archaea, by other models than the
test's own, and tested against the real genes: on that tree, and on three poorer ones.
"""

import argparse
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
from metaphylo.analyses.phylogeny.backbone import TAXONOMY, backbone
from metaphylo.analyses.traits.design import Design, design
from metaphylo.analyses.traits.findings import LEVEL
from metaphylo.model.arrays import Bools, Floats
from metaphylo.model.dataset import Dataset
from metaphylo.trees.formats import write_tree

FEWEST = 15
"""Organisms with a simulated trait or in a shifted clade, and outside it."""
PARTS = "nulls", "power", "scoary"
SETS = {"yeasts": "reactions", "archaea": "kos"}


class Simulator:
    """Written apart from the test's own simulations. Values are in the order of the dataset.

    Each trait has its own rate on each branch, log-normal, which the test's models lack.
    """

    def __init__(self, dataset: Dataset, seed: int) -> None:
        self.base, self.generator = backbone(dataset), np.random.default_rng(seed)
        self.nodes = [self.base.tree.node_of[id_] for id_ in dataset.ids]

    def _evolved(self, root: float, step: Callable[[float, float], float]) -> Floats:
        values, times = [root], self.base.lengths[1:]
        times = times * self.generator.lognormal(-0.125, 0.5, len(times))
        for parent, time in zip(self.base.tree.parents[1:], times.tolist(), strict=True):
            values.append(step(values[parent], time))
        return np.array(values)[self.nodes]

    def drift(self) -> Floats:
        return self._evolved(0, lambda value, time: self.generator.normal(value, time**0.5))

    def shift(self) -> Floats:
        """Noise, or in half of the traits drift, and 1 to 4 standard deviations more in a clade."""
        tree, draw = self.base.tree, self.generator
        start, stop = draw.choice(
            [s for s in tree.spans if FEWEST <= s[1] - s[0] <= len(tree.tips) / 2]
        )
        rest = self.drift() if draw.random() < 0.5 else draw.normal(size=len(tree.tips))
        inside = np.isin(self.nodes, tree.tip_nodes[start:stop])
        return np.asarray(rest / rest.std() + inside * draw.uniform(1, 4))

    def threshold(self, shift: Floats | float = 0) -> Floats:
        hidden = self.drift() + shift
        return (hidden > np.quantile(hidden, self.generator.uniform(0.5, 0.95))).astype(np.float64)

    def markov(self) -> Floats:
        draw = self.generator.random
        share, rate = self.generator.uniform(0.1, 0.5), np.exp(self.generator.uniform(-1, 2))
        trait = self._evolved(
            1.0 * (draw() < share),
            lambda value, time: value if draw() < np.exp(-rate * time) else 1.0 * (draw() < share),
        )
        return trait if FEWEST <= trait.sum() <= len(trait) - FEWEST else self.markov()

    def two_classes(self) -> Floats:
        return self.markov() if self.generator.random() < 0.5 else self.threshold()


class Tester(NamedTuple):
    design: Design
    simulations: int

    def found(self, trait: Floats, seed: int) -> tuple[set[str], set[str]]:
        """The ids found by p, and by q."""
        values = dict(zip(self.design.dataset.ids, trait.tolist(), strict=True))
        result = self.design.tested(values, seed, self.simulations).association
        ids, patterns = np.array(self.design.characters.ids), self.design.pattern_of
        return set(ids[result.p[patterns] <= LEVEL]), set(ids[result.q[patterns] <= LEVEL])


def loaded(files: Path, name: str) -> Dataset:
    if name == "yeasts":
        return yeasts(files)
    tables = (files / name / each for each in ("kos.tsv.gz", "metadata.csv.gz"))
    return metaphylo.import_files(*tables, reference=files / name / "tree.nwk")


def tester(dataset: Dataset, on: str, of: str, asked: argparse.Namespace) -> Tester:
    made = design(backbone(dataset, on), dataset.ids, of, {})
    count = made.patterns.shape[1]
    if asked.characters and asked.characters < count:
        kept = np.sort(np.random.default_rng(0).permutation(count)[: asked.characters])
        members = np.flatnonzero(np.isin(made.pattern_of, kept))
        made = replace(
            made,
            patterns=made.patterns[:, kept],
            characters=made.characters.only(members),
            pattern_of=np.searchsorted(kept, made.pattern_of[members]),
        )
    return Tester(made, asked.simulations)


def trees(dataset: Dataset) -> dict[str, tuple[Dataset, str]]:
    tree = backbone(dataset).tree
    bare = write_tree(replace(tree, lengths=(0.0,) * len(tree.parents)), "newick")
    return {
        "sequence tree": (dataset, "auto"),
        "without lengths": (replace(dataset, reference=bare), "auto"),
        "taxonomy": (dataset, TAXONOMY),
        "Weighted": (dataset, "weighted"),
    }


def null_rows(asked: argparse.Namespace) -> Iterator[list[str]]:
    for name in asked.sets:
        dataset = loaded(asked.files, name)
        make = Simulator(dataset, asked.seed)
        kinds = make.drift, make.shift, make.two_classes
        nulls = [[draw() for _ in range(asked.traits)] for draw in kinds]
        for title, (data, on) in trees(dataset).items():
            test, row = tester(data, on, SETS[name], asked), [name, title]
            for traits in nulls:
                hits = [[*map(bool, test.found(trait, n))] for n, trait in enumerate(traits)]
                row.append("{:.1%}, {:.1%}".format(*np.mean(hits, axis=0)))
            yield row


class Scenario(NamedTuple):
    title: str
    dataset: Dataset
    traits: Sequence[Floats]
    causes: Sequence[str] = ()
    """The reaction that each trait follows, if any."""
    for_scoary: bool = False

    def summary(self, found: Sequence[set[str]]) -> str:
        """How many have any finding, or their cause found; and the mean number of reactions."""
        hits = [self.causes[n] in ids if self.causes else bool(ids) for n, ids in enumerate(found)]
        mean = sum(map(len, found)) / max(len(found), 1)
        return f"{sum(hits)} of {len(found)} ({mean:.1f})" if found else ""

    def ours(self, asked: argparse.Namespace) -> list[str]:
        test = tester(self.dataset, "auto", "reactions", asked)
        found = [test.found(trait, n) for n, trait in enumerate(self.traits)]
        return [self.summary(each) for each in zip(*found, strict=True)]


def as_drafts(dataset: Dataset, completeness: Floats, generator: np.random.Generator) -> Dataset:
    index = dataset.catalogue.reactions
    kept = generator.random((len(dataset), len(index.items))) < completeness[:, None]
    of_steps = [index.position[step.reactions[0]] for step in dataset.catalogue.steps]
    pairs = zip(dataset.organisms, completeness.tolist(), strict=True)
    organisms = tuple(replace(each, completeness=share) for each, share in pairs)
    return replace(dataset.with_steps(dataset.has_step() & kept[:, of_steps]), organisms=organisms)


def scenarios(asked: argparse.Namespace) -> Iterator[Scenario]:
    dataset = yeasts(asked.files)
    make, count = Simulator(dataset, asked.seed), range(asked.traits)
    generator = make.generator
    yield Scenario("No tie", dataset, [make.markov() for _ in count], for_scoary=True)
    completeness = generator.uniform(0.5, 1, len(dataset))
    drafts = as_drafts(dataset, completeness, generator)
    of_drafts = [make.threshold(-4 * completeness) for _ in count]
    yield Scenario("Commoner among drafts, 50 to 100% whole", drafts, of_drafts, for_scoary=True)
    first, *others = drafts.organisms
    untold = replace(drafts, organisms=(first, *(replace(o, completeness=None) for o in others)))
    yield Scenario("The same, with one genome's completeness", untold, of_drafts)
    table = metaphylo.table(dataset, "reactions")
    sizes = stats.zscore(np.log(table.sum(axis=1).to_numpy(np.float64)))
    of_size = [make.threshold(sizes * generator.uniform(0, 1)) for _ in count]
    yield Scenario("Commoner in larger genomes", dataset, of_size)
    causes = generator.choice(table.columns[table.mean().between(0.1, 0.9)], len(count)).tolist()
    for share in (0.3, 0.6):
        planted = [
            np.where(generator.random(len(dataset)) < share, table[cause], make.markov())
            for cause in causes
        ]
        title = f"Follows a reaction in {share:.0%} of yeasts"
        yield Scenario(title, dataset, planted, causes, for_scoary=share < 0.5)
    raised = [make.drift() + 0.5 * table[cause].to_numpy(np.float64) for cause in causes]
    yield Scenario("A drifting number that a reaction raises", dataset, raised, causes)


def power_rows(asked: argparse.Namespace) -> Iterator[list[str]]:
    for each in scenarios(asked):
        table = metaphylo.table(each.dataset, "reactions").astype(bool)
        fisher = [_by_fisher(table, trait == 1) for trait in each.traits if len(set(trait)) == 2]
        yield [each.title, *each.ours(asked), each.summary(fisher)]


def scoary_rows(asked: argparse.Namespace) -> Iterator[list[str]]:
    for each in (each for each in scenarios(asked) if each.for_scoary):
        few = each._replace(traits=each.traits[: asked.scoary_traits])
        yield [few.title, *few.ours(asked), few.summary(_by_scoary(few.dataset, few.traits))]


def _by_fisher(table: pd.DataFrame, trait: Bools) -> set[str]:
    """Two-sided, as twice the smaller tail, with Benjamini and Hochberg's correction."""
    table = table.loc[:, ~table.all()]
    pairs, of_column = np.unique([table[trait].sum(), table.sum()], axis=1, return_inverse=True)
    chances = stats.hypergeom.logpmf(
        both := np.arange(trait.sum() + 1)[:, None], len(trait), pairs[1], trait.sum()
    )
    tails = [(np.exp(chances) * side).sum(axis=0) for side in (both <= pairs[0], both >= pairs[0])]
    p = np.minimum(2 * np.minimum(*tails), 1)[of_column]
    return set(table.columns[stats.false_discovery_control(p) <= LEVEL])


def _by_scoary(dataset: Dataset, traits: Sequence[Floats]) -> list[set[str]]:
    columns = pd.DataFrame(
        {f"t{n}": trait.astype(int) for n, trait in enumerate(traits)}, dataset.ids
    )
    with tempfile.TemporaryDirectory() as folder:
        scoary.write_inputs(dataset, columns, Path(folder))
        found = scoary.run(Path(folder), *scoary.AS_ADVISED)
    return [
        set(found[name].query(scoary.FINDING).index) if name in found else set() for name in columns
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, help="the folder with yeasts/ and archaea/")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS), help="for nulls")
    parser.add_argument("--traits", type=int, default=200, help="of each kind")
    parser.add_argument("--scoary-traits", type=int, default=8, help="Scoary 2 is slow")
    parser.add_argument("--simulations", type=int, default=199, help="for each test")
    parser.add_argument("--characters", type=int, help="test only so many patterns, at random")
    parser.add_argument("--seed", type=int, default=2027)
    asked = parser.parse_args()
    warnings.simplefilter("ignore")
    if "nulls" in asked.parts:
        header = "Genomes", "Tree", "Drift: by p, by q", "A clade's shift", "Two classes"
        print_table(header, null_rows(asked))
    if "power" in asked.parts:
        print_table(("Traits", "By p", "By q", "Fisher's test"), power_rows(asked))
    if "scoary" in asked.parts and scoary.PROGRAM:
        print_table(("The first few traits", "By p", "By q", "Scoary 2"), scoary_rows(asked))


if __name__ == "__main__":
    main()
