"""KO links, modules and mixed sources against outside evidence.

python -m benchmarks.modules_accuracy FOLDER_OF_TEST_DATA
"""

import csv
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

import metaphylo
from benchmarks.harness import print_table
from metaphylo.analyses.phylogeny import inference
from metaphylo.methods.recipe import Recipe
from metaphylo.methods.registry import METHODS
from metaphylo.model.dataset import Dataset
from metaphylo.sources.atlas.calibration import calibrated

Row = tuple[str, object]
FOLDS = 5


def peer_completeness(kos: Sequence[str], scratch: Path) -> dict[str, float]:
    """What kegg-pathways-completeness's own program gives for one genome, where that is above 0."""
    (listed := scratch / "kos.txt").write_text(",".join(kos))
    program = [sys.executable, "-m", "kegg_pathways_completeness.bin.give_completeness"]
    subprocess.run(
        [*program, "-l", listed, "-o", scratch, "-r", "x"], check=True, capture_output=True
    )
    table = pd.read_csv(scratch / "x_pathways.tsv", sep="\t", index_col=0)
    return dict(table["completeness"] / 100)


def own_entry_distance(data: Path, code: str) -> float:
    """From an organism's real KO list to its entry in the atlas, by Jaccard."""
    both = metaphylo.import_files(data / f"kegg-rest/link_ko_{code}.txt.gz", with_atlas=True)
    own = next(
        each.id for each in both.organisms if both.families["kos"].annotated[both.row(each.id)]
    )
    pair = both.select([own, f"{code}.atlas" if own == code else code])
    return float(metaphylo.distances(pair, "jaccard").iloc[0, 1])


def agreement_with_anvio(data: Path) -> tuple[float, int]:
    """The share of values within 0.1 of anvi'o's, and the number of values."""
    ours = metaphylo.table(
        metaphylo.import_files(data / "arsenophonus/ko_hits-MATRIX.txt"), "modules"
    )
    theirs = pd.read_csv(data / "arsenophonus/completeness-MATRIX.txt", sep="\t", index_col=0)
    theirs = theirs.select_dtypes("number").rename(columns=str.strip).T
    differences = (ours - theirs).abs().stack().dropna()
    return float((differences <= 0.1).mean()), len(differences)


def beside_own_kind(own: Dataset, species: dict[str, str], method: str) -> set[str]:
    """Those in a group of at most four tips with their species or genus, among two neighbours each.

    A species that has changed its genus is known by its epithet.
    """
    joined = metaphylo.with_neighbours(own, 2)
    tree = inference.tree(joined, Recipe.of(method))
    below: dict[int, set[str]] = {}
    for node in reversed(range(len(tree.parents))):
        below[node] = {t for child in tree.children[node] for t in below[child]} or {
            tree.labels[node]
        }
    groups = [g for tips in below.values() for g in (tips, set(tree.tips) - tips) if len(g) <= 4]

    def alike(id_: str, other: str) -> bool:
        first, second = species[id_].split(), joined.organism(other).name.split()
        return first[0] == second[0] or first[1][:6] == second[1][:6]

    return {
        id_
        for group in groups
        for id_ in group.intersection(own.ids)
        if any(alike(id_, other) for other in group.difference(own.ids))
    }


def species_of(folder: Path) -> dict[str, str]:
    with (folder / "organisms.tsv").open(encoding="utf-8") as file:
        return {row["stem"]: row["organism"] for row in csv.DictReader(file, delimiter="\t")}


def _against_peer(data: Path) -> Iterator[Row]:
    genomes = metaphylo.import_files(*sorted(data.glob("annotations/emapper-10/*.annotations*")))
    ours, kos = metaphylo.table(genomes, "modules"), metaphylo.table(genomes, "kos")
    with tempfile.TemporaryDirectory() as scratch:
        found = {
            id_: peer_completeness(row.index[row == 1], Path(scratch))
            for id_, row in kos.iterrows()
        }
    theirs = pd.DataFrame(found).T.reindex_like(ours).fillna(0)
    yield (
        "eggNOG genomes: complete modules that both find",
        ((ours == 1) & (theirs == 1)).sum().sum(),
    )
    for name, only in (
        ("metaphylo", (ours == 1) & (theirs < 1)),
        ("the peer", (ours < 1) & (theirs == 1)),
    ):
        yield f"… that only {name} finds", only.sum()[only.any()].to_dict()
    differing = (ours - theirs).abs() > 0.001
    yield "… modules with any other value", " ".join(differing.columns[differing.any()])


def _mixed(data: Path) -> Iterator[Row]:
    folder = data / "models/gapseq-eval"
    for tool in "carveme", "modelseed":
        own, species = calibrated(metaphylo.import_files(folder / tool)), species_of(folder)
        for method in METHODS:
            yield f"{len(own)} {tool} models, {method}", len(beside_own_kind(own, species, method))
        naive = replace(own, sources={k: replace(v, biased=None) for k, v in own.sources.items()})
        unseen = 0
        for fold in range(FOLDS):
            tested = set(own.ids[fold::FOLDS])
            learnt = calibrated(naive.select(set(own.ids) - tested)).sources
            unseen += len(
                tested & beside_own_kind(replace(own, sources=learnt), species, "weighted")
            )
        yield "… weighted, each with bias learnt without it", unseen


def rows(data: Path) -> Iterator[Row]:
    for code in "syn", "syf", "reh":
        yield f"{code}: its KO list to its atlas entry", round(own_entry_distance(data, code), 3)
    share, count = agreement_with_anvio(data)
    yield "Arsenophonus: values within 0.1 of anvi'o's", f"{share:.1%} of {count:,}"
    yield from _against_peer(data)
    yield from _mixed(data)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print_table(("Check", "Result"), rows(Path(sys.argv[1])))
