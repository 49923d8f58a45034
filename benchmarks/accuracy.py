"""Scores every method and IQ-TREE 2 on the same samples, and prints docs/accuracy.md's tables."""

import argparse
import shutil
import subprocess
import tempfile
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, stdev

import numpy as np
from scipy.stats import t as student

from benchmarks import samples
from benchmarks.harness import print_table
from metaphylo import jobs
from metaphylo.analyses.comparison.agreement import Agreement, Verdict
from metaphylo.analyses.phylogeny import inference
from metaphylo.analyses.phylogeny.support import support
from metaphylo.methods.recipe import Recipe
from metaphylo.methods.registry import METHODS
from metaphylo.methods.weighted.copy_levels import with_copy_levels
from metaphylo.model.dataset import Dataset
from metaphylo.model.views import CharacterSets
from metaphylo.trees.formats import read_newick
from metaphylo.trees.scores import clade_recovery, shared_splits
from metaphylo.trees.tree import Tree

SEED = 1_2027
"""No method was tuned on the samples that this draws."""
IQTREE = "iqtree2"
IQTREE_FLAGS = ("-st", "BIN", "-m", "GTR2+FO", "-fast", "-seed", "1", "-nt", "1", "-quiet")
IQTREE_MOST = 500
BASELINE = "baseline"
TITLES = {"weighted": METHODS["weighted"].title, BASELINE: "Same characters"}
TITLES |= {name: METHODS[name].title for name in ("jaccard", "rdl", "mmal")}
TITLES[IQTREE] = "IQ-TREE 2"
REDUCED_GENOME = "ndl"
REPLICATES = 100
LEVELS = 0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 1


@dataclass(frozen=True)
class Row:
    title: str
    source: str
    size: int = 0
    count: int = 1
    draw: Callable[[Dataset, int, np.random.Generator], Dataset] = samples.at_random


ROWS = {
    "atlas-12": Row("12 of the atlas", "atlas", 12, 200),
    "atlas-30": Row("30 of the atlas", "atlas", 30, 80),
    "atlas-200": Row("200 of the atlas", "atlas", 200, 6),
    "kegg-30": Row("30 of KEGG 2018", "kegg", 30, 40),
    "kegg-200": Row("200 of KEGG 2018", "kegg", 200, 20),
    "kegg-1000": Row("1,000 of KEGG 2018", "kegg", 1000, 3),
    "lost": Row("200 that lost 0 to 40%", "lost", 200, 6),
    "yeasts": Row("343 yeasts, against their sequence tree", "yeasts", draw=samples.whole),
    "archaea": Row("1,002 archaea, against their sequence tree", "archaea", draw=samples.whole),
    "archaea-40": Row("40 of the archaea", "archaea", 40, 40, samples.any_of),
    "oxygen": Row("272 prokaryotes, from KO counts", "oxygen", draw=samples.whole),
    "arsenophonus": Row(
        "Arsenophonus, against its core genome", "arsenophonus", draw=samples.whole
    ),
    "reduced": Row(
        "Reduced genomes wrongly together (lower is better)", "kegg", 200, 6, samples.with_reduced
    ),
}
JOINED_ROWS = Row("100 of KEGG 2018", "kegg", 100, 10), Row("100 of the atlas", "atlas", 100, 10)
SUPPORT_ROWS = (
    Row("30 of the atlas", "atlas", 30, 8),
    Row("30 of KEGG 2018", "kegg", 30, 8),
    Row("200 of KEGG 2018", "kegg", 200, 1),
    ROWS["yeasts"],
    ROWS["arsenophonus"],
)
Cells = list[object]


@dataclass(frozen=True)
class Study:
    sources: samples.Sources
    methods: Sequence[str]
    seed: int

    def drawn(self, row: Row) -> list[Dataset]:
        """Without the samples whose reference has no split."""
        generator = np.random.default_rng([self.seed, row.count, *row.title.encode()])
        whole = self.sources.dataset(row.source)
        drawn = (row.draw(whole, row.size, generator) for _ in range(row.count))
        return [each for each in drawn if self.reference(row, each).splits]

    def reference(self, row: Row, sample: Dataset) -> Tree:
        reference = self.sources.reference(row.source, sample)
        assert reference
        return reference

    def trees(self, row: Row, method: str, drawn: list[Dataset]) -> list[Tree]:
        """None where IQ-TREE would take too long."""
        if method == IQTREE:
            is_small = max(map(len, drawn)) <= IQTREE_MOST
            return list(jobs.run(_iqtree, IQTREE_FLAGS, drawn, TITLES[IQTREE])) if is_small else []
        if method == BASELINE:
            return list(map(_baseline, drawn))
        return [inference.tree(sample, Recipe.of(method)) for sample in drawn]

    def recovery(self, row: Row) -> Cells:
        drawn = self.drawn(row)

        def score(tree: Tree, sample: Dataset) -> float:
            if row.draw is samples.with_reduced:
                return samples.wrongly_together(tree, sample.organisms)
            return clade_recovery(tree, self.reference(row, sample)) or 0

        found = [list(map(score, self.trees(row, method, drawn), drawn)) for method in self.methods]
        return [row.title, len(drawn), *(interval(each) if each else "not run" for each in found)]

    def kept_splits(self, row: Row) -> Cells:
        drawn, whole = self.drawn(row), self.sources.dataset(row.source)
        joined = [whole.select([*sample.ids, REDUCED_GENOME]) for sample in drawn]
        cells: Cells = [row.title, len(drawn)]
        for method in filter(METHODS.__contains__, self.methods):
            before, after = (self.trees(row, method, each) for each in (drawn, joined))
            kept = list(map(shared_splits, before, after))
            cells.append(f"{mean(kept):.2f} ({min(kept):.2f})")
        return cells

    def support_levels(self, method: str) -> Iterator[Cells]:
        by_sample = {
            row.title: [
                each for sample in self.drawn(row) for each in self._judged(row, sample, method)
            ]
            for row in SUPPORT_ROWS
        }
        by_sample["all"] = [each for judged in by_sample.values() for each in judged]
        for title, judged in by_sample.items():
            cells = []
            for level in LEVELS:
                found = Counter(verdict for share, verdict in judged if share >= level)
                wrong = found[Verdict.CONFLICT] / max(found.total(), 1)
                cells.append(f"{wrong:.0%} of {found.total():,}")
            yield [TITLES[method], title, *cells]

    def _judged(self, row: Row, sample: Dataset, method: str) -> Iterator[tuple[float, Verdict]]:
        recipe = Recipe.of(method)
        tree, shares = inference.tree(sample, recipe), support(sample, recipe, REPLICATES).shares
        agreement = Agreement(tree, self.reference(row, sample))
        for split, node in tree.split_nodes.items():
            if verdict := agreement.verdict(node):
                yield shares[split], verdict


def interval(values: Sequence[float]) -> str:
    """The mean and half of its 95% confidence interval, by Student's t."""
    text = f"{mean(values):.3f}"
    if len(values) > 1:
        text += f" ± {student.ppf(0.975, len(values) - 1) * stdev(values) / len(values) ** 0.5:.3f}"
    return text


def _baseline(sample: Dataset) -> Tree:
    """Jaccard on the characters that Weighted reads, with its tree builder."""
    recipe = Recipe.of("jaccard", builder=METHODS["weighted"].builder)
    return recipe.tree(with_copy_levels(CharacterSets.of(sample)))


def _iqtree(flags: Sequence[str], sample: Dataset) -> Tree:
    """On the characters that Weighted reads, without copy numbers, which made it worse."""
    present = CharacterSets.of(sample).present
    digits = present[:, present.any(axis=0)].astype(np.uint8) + ord("0")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "characters"
        records = zip(sample.ids, digits, strict=True)
        path.write_text("".join(f">{id_}\n{row.tobytes().decode()}\n" for id_, row in records))
        subprocess.run([IQTREE, "-s", path, *flags], check=True, capture_output=True)
        return read_newick(path.with_suffix(".treefile").read_text(), TITLES[IQTREE])


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.accuracy", description=__doc__)
    tables = "recovery", "joined", "support"
    parser.add_argument("--data", type=Path, required=True, help="holds a folder for each data set")
    parser.add_argument("--tables", nargs="+", choices=tables, default=tables)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--methods", nargs="+", choices=TITLES, default=list(TITLES))
    parser.add_argument("--threads", type=int)
    parser.add_argument("--seed", type=int, default=SEED)
    asked = parser.parse_args()
    if IQTREE in asked.methods and not shutil.which(IQTREE):
        parser.error(f"{IQTREE} is not installed: install it, or leave it out with --methods")
    with ExitStack() as stack:
        stack.enter_context(jobs.running(threads=asked.threads))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        study = Study(samples.Sources(asked.data, scratch), asked.methods, asked.seed)
        _print_tables(study, asked.tables, [ROWS[name] for name in asked.rows])


def _print_tables(study: Study, tables: Sequence[str], rows: Sequence[Row]) -> None:
    ours = [method for method in study.methods if method in METHODS]
    if "recovery" in tables:
        header = ["Clade recovery", "Samples", *(TITLES[m] for m in study.methods)]
        print_table(header, map(study.recovery, rows))
    if "joined" in tables:
        title = f"Splits kept when {REDUCED_GENOME} joins: mean (least)"
        header = [title, "Samples", *(TITLES[method] for method in ours)]
        print_table(header, map(study.kept_splits, JOINED_ROWS))
    if "support" in tables:
        header = [
            "Splits contradicted",
            "Sample",
            *(f"≥ {100 * at:.0f}" for at in LEVELS),
        ]
        print_table(header, (cells for method in ours for cells in study.support_levels(method)))


if __name__ == "__main__":
    main()
