"""Whole catalogues of genomes, as whole commands.

No real set of 25,000 KO lists is at hand. That one is made from real genomes by simulated gains,
losses and incompleteness, so it measures time and memory, and not accuracy.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

import metaphylo
from benchmarks import peers
from benchmarks.harness import SAMPLE_SEED, command, kegg_2018, seconds, target_row, yardstick
from metaphylo.methods.recipe import Recipe

Row = tuple[str, str, str, str]
HEADER = ("Job", "Target", "Seconds (peak MB)", "Met")
REAL_LISTS = (
    "annotations/emapper-10",
    "annotations/formats/picrust2-KO_predicted.tsv.gz",
    "annotations/formats/enrichm-ko-by-genome.tsv.gz",
)
CHANGE = 0.04
"""The mean share of its KOs that a simulated genome loses, and gains, since its parent."""
LEAST_COMPLETE = 0.7


def rows(files: Path, scratch: Path) -> Iterator[Row]:
    kegg = kegg_2018(files, scratch)
    y = yardstick(kegg)
    yield "**Y**: SciPy's `pdist`, Jaccard, 1,000", "", str(y), ""
    for size in 200, 1000:
        recipe = Recipe.of("weighted")
        distances = recipe.distances(recipe.view(replace(kegg, size=size).dataset))
        theirs, ours = peers.with_interchanges(distances)
        job, _, shown, met = target_row(
            f"NJ with balanced NNI, {size:,} tips", ours, theirs.seconds / 2
        )
        yield job, f"half of scikit-bio's {seconds(theirs.seconds)} s", shown, met
    for method, most, megabytes in ("Weighted", 3.5, 900), ("RDL", 4, np.inf):
        command("tree", "--method", method, "--preset", "familiar")  # compiles, if need be
        result = command("tree", "--method", method)
        yield target_row(f"{method} tree, the whole atlas", result, most, megabytes, y.seconds)
    result = command("tree", "--support", 100, *replace(kegg, size=1000).method_flags("weighted"))
    yield target_row("100 jackknife replicates, Weighted, 1,000", result, 6, unit=y.seconds)


def largest_rows(files: Path, scratch: Path, genomes: int = 25_000) -> Iterator[Row]:
    """This takes several minutes."""
    y = yardstick(kegg_2018(files, scratch))
    yield "**Y**: SciPy's `pdist`, Jaccard, 1,000", "", str(y), ""
    table, data = scratch / "catalogue.tsv", scratch / "catalogue.metaphylo"
    write_catalogue(files, table, genomes)
    what = f"{genomes:,} KO lists, simulated from real genomes"
    yield f"`import`, {what}", "", str(command("import", table, "-o", data)), ""
    result = command("tree", "--method", "weighted", "--data", data)
    yield target_row(f"Weighted tree, {what}", result, 60, 8000, y.seconds)


def write_catalogue(files: Path, table: Path, genomes: int) -> None:
    """Each new genome descends from a random earlier one, and is then written with gaps."""
    real = [metaphylo.import_files(files / each).families["kos"] for each in REAL_LISTS]
    enzymes = (files / "kegg-2018" / "ko-enzymes.tsv").read_text().splitlines()[1:]
    kos = np.unique([*(ko for each in real for ko in each.ids), *(line[:6] for line in enzymes)])
    known = [np.isin(kos, np.array(each.ids)[row]) for each in real for row in each.has()]
    known = [genome for genome in known if genome.any()]
    # Common KOs are gained more often, but any can be.
    commonness = np.sum(known, axis=0) + 0.5
    generator = np.random.default_rng(SAMPLE_SEED)
    with table.open("w") as file:
        file.write("genome\tko\n")
        for number in range(genomes):
            parent, share = known[generator.integers(len(known))], generator.exponential(CHANGE)
            gain = share * parent.sum() * commonness / commonness[~parent].sum()
            draws = generator.random(len(kos))
            known.append(np.where(parent, draws > share, draws < gain))
            seen = known[-1] & (generator.random(len(kos)) < generator.uniform(LEAST_COMPLETE, 1))
            file.write(f"genome{number}\t{' '.join(kos[seen].tolist())}\n")
