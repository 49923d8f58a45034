"""Tens of thousands of genomes on the user's own tree, as whole commands.

No real set of that size is at hand. This one is simulated, so it measures time and memory, and not
accuracy. ``python -m benchmarks.large FOLDER GENOMES`` writes its files.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import SAMPLE_SEED, Measure, command
from metaphylo.analyses.ancestors.quality import UNIVERSAL_KOS
from metaphylo.sources import atlas
from metaphylo.trees.formats import write_tree
from metaphylo.trees.tree import Tree

SMALL, LARGE, KOS = 3000, 30_000, 8000
MEGABYTES = 8000
HEADER = (
    f"{KOS:,} KOs, seconds (peak MB)",
    *(f"{size:,} genomes" for size in (SMALL, LARGE)),
    "Time for each genome",
    f"Within {MEGABYTES:,} MB",
)
REDRAWN = 0.03
"""The median KO's chance of being drawn anew on a branch of mean length."""
LEAST_COMPLETE = 0.7
UNCULTURED = 0.3
"""The share of genomes without a value for the traits."""


def rows(files: Path, scratch: Path) -> Iterator[tuple[str, ...]]:
    folders = [scratch / f"large-{size}" for size in (SMALL, LARGE)]
    for folder, size in zip(folders, (SMALL, LARGE), strict=True):
        write_inputs(folder, size)
    small, large = map(_commands, folders)
    for job in small:
        yield job, *_compared(command(*small[job]), command(*large[job]))


def _commands(folder: Path) -> dict[str, tuple[object, ...]]:
    saved = folder / "genomes.metaphylo"
    tables = "--completeness", folder / "quality.tsv", "--metadata", folder / "traits.tsv"
    data = "--data", saved, "-o", folder / "result.tsv"
    kos, bare = (*data, "--of", "kos"), ("--reference", folder / "bare.nwk")
    return {
        "`import`": (
            *("import", folder / "kos.tsv", *tables),
            *("--reference", folder / "tree.nwk", "-o", saved),
        ),
        "`table --of functions`": ("table", *data, "--of", "functions"),
        "`ancestors`": ("ancestors", *kos),
        "`traits`, two classes": ("traits", *kos, "--trait", "class"),
        "`traits`, a number, the tree without lengths": (
            "traits",
            *kos,
            "--trait",
            "number",
            *bare,
        ),
        "`predict`": ("predict", *kos, "--trait", "class"),
    }


def _compared(small: Measure, large: Measure) -> tuple[str, ...]:
    growth = large.seconds / LARGE / (small.seconds / SMALL)
    fits = "yes" if large.megabytes <= MEGABYTES else "**no**"
    return str(small), str(large), f"{growth:.2f} times", fits


def write_inputs(folder: Path, genomes: int) -> None:
    """Drafts of genomes whose KOs were gained and lost along a tree. Three KOs sway two traits."""
    generator = np.random.default_rng([SAMPLE_SEED, genomes])
    tree, kos = _random_tree(genomes, generator), _kos()
    share = np.where(np.isin(kos, UNIVERSAL_KOS), 1, generator.beta(0.25, 0.85, KOS))
    rate = generator.lognormal(np.log(REDRAWN), 1, KOS) / np.mean(tree.lengths)
    causes = np.argsort(np.abs(share - 0.4))[:3]
    completeness = generator.uniform(LEAST_COMPLETE, 1, genomes)
    numbers: list[float] = []
    path = [(-1, generator.random(KOS) < share, 0.0)]
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "kos.tsv").open("w") as file:
        file.write("genome\tko\n")
        for node, (parent, length) in enumerate(zip(tree.parents, tree.lengths, strict=True)):
            while path[-1][0] != parent:
                path.pop()
            _, above, drift = path[-1]
            draws, redrawn = generator.random(KOS), -np.expm1(-rate * length)
            has = np.where(draws < redrawn, draws < redrawn * share, above)
            drift += generator.normal(0, 0.2 * length**0.5)
            path.append((node, has, drift))
            if not tree.children[node]:
                shown = kos[has][generator.random(has.sum()) < completeness[len(numbers)]]
                file.write(f"{tree.labels[node]}\t{' '.join(shown.tolist())}\n")
                numbers.append(has[causes].sum() + drift + generator.normal(0, 0.3))
    ids = pd.Index(tree.tips, name="genome")
    traits = pd.DataFrame({"class": 1 * (numbers > np.median(numbers)), "number": numbers}, ids)
    traits[generator.random(genomes) > UNCULTURED].round(3).to_csv(folder / "traits.tsv", sep="\t")
    quality = pd.DataFrame({"Completeness": 100 * completeness, "Contamination": 0}, ids)
    quality.round(1).to_csv(folder / "quality.tsv", sep="\t")
    for name, each in ("tree", tree), ("bare", replace(tree, lengths=(0.0,) * len(tree.parents))):
        (folder / f"{name}.nwk").write_text(write_tree(each, "newick"))


def _random_tree(tips: int, generator: np.random.Generator) -> Tree:
    """Any lineage is as likely to split as any other."""
    parents, ends = [-1], [0]
    while len(ends) < tips:
        place, first = generator.integers(len(ends)), len(parents)
        parents += [ends[place]] * 2
        ends[place] = first
        ends.append(first + 1)
    names = {node: f"genome{number}" for number, node in enumerate(ends)}
    labels = [names.get(node, "") for node in range(len(parents))]
    return Tree.of(parents, generator.gamma(2, 0.5, len(parents)).round(4).tolist(), labels)


def _kos() -> np.ndarray:
    """The universal ones, those of enzymes, and then any."""
    others = (f"K{number:05}" for number in range(1, KOS + 1))
    wanted = [*UNIVERSAL_KOS, *sorted(atlas.ko_reactions())[: KOS // 2], *others]
    return np.sort(list(dict.fromkeys(wanted))[:KOS])


if __name__ == "__main__":
    write_inputs(Path(sys.argv[1]), int(sys.argv[2]))
