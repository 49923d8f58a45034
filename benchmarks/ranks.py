"""How often a predicted lineage is right: ``python -m benchmarks.ranks FOLDER``.

The folder holds the real files. None of these organisms' families took part in the calibration,
except among the real genomes, whose reactions come from other tools.
"""

import csv
import sys
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import metaphylo
from benchmarks.calibrate_ranks import DAMAGES, LEFT_OUT, damaged, half, without
from benchmarks.harness import print_table
from metaphylo.analyses.neighbours import lineages
from metaphylo.analyses.neighbours.lineages import RANKS, Prediction
from metaphylo.analyses.neighbours.nearest import to_atlas
from metaphylo.model.dataset import Dataset
from metaphylo.model.taxonomy import Lineage, Taxon, name_at
from metaphylo.sources import atlas

HEADER = ("Genomes", "Left out of the atlas", "Number", "Right", "No rank", *RANKS)
_EUKARYOTE = (Taxon("Eukaryota", "domain"),)
Judged = Sequence[tuple[Prediction, Lineage]]


def _row(genomes: str, left_out: str, judged: Judged) -> list[object]:
    """The share whose predicted taxon is their own, and the share that stop at each rank."""
    right = sum(
        name_at(p.lineage, p.rank) == name_at(true, p.rank) or not p.rank for p, true in judged
    )
    depths = Counter(prediction.rank for prediction, _ in judged)
    shares = [f"{depths[rank] / len(judged):.0%}" for rank in ("", *RANKS)]
    return [genomes, left_out, len(judged), f"{right / len(judged):.1%}", *shares]


def simulated() -> Iterator[list[object]]:
    for damage in DAMAGES:
        genomes = list(damaged(half(calibrating=False), damage))
        for rank in LEFT_OUT:
            judged = [
                (
                    lineages.predict(without(distances, organism, rank), size, share),
                    organism.lineage,
                )
                for organism, distances, size, share in genomes
            ]
            yield _row(f"Atlas, {damage}", rank, judged)


def real(files: Path) -> Iterator[list[object]]:
    folder = files / "kegg-2018"
    kegg = metaphylo.import_files(folder / "enzymes.tsv.gz", taxonomy=folder / "taxonomy.tsv")
    eukaryotes = metaphylo.select(kegg, taxon="Eukaryota").ids
    yield _row(
        "KEGG 2018's eukaryotes", "nothing", _judged(kegg, dict.fromkeys(eukaryotes, _EUKARYOTE))
    )
    known = half(calibrating=False)
    kegg = kegg.select(set(kegg.ids) & set(known.ids))
    sizes = dict(zip(kegg.ids, kegg.count(kegg.catalogue.reactions), strict=True))
    placed = [(known.organism(each.id), row) for each, row in to_atlas(kegg, kegg.ids)]
    for rank in LEFT_OUT:
        judged = [
            (lineages.predict(without(row, each, rank), sizes[each.id], None), each.lineage)
            for each, row in placed
        ]
        yield _row("KEGG 2018's EC numbers", rank, judged)
    models, eggnog = files / "models" / "gapseq-eval", files / "annotations" / "emapper-10"
    for title, paths, table in (
        ("eggNOG-mapper", eggnog.glob("*.annotations*"), eggnog),
        ("CarveMe", [models / "carveme"], models),
        ("ModelSEED", [models / "modelseed"], models),
    ):
        with (table / "organisms.tsv").open(encoding="utf-8") as text:
            rows = list(csv.reader(text, delimiter="\t"))[1:]
        truth = {row[0]: _lineage_of(row[1]) for row in rows}
        yield _row(title, "nothing", _judged(metaphylo.import_files(*paths), truth))
    for title, path, lineage in (
        ("Arsenophonus, anvi'o", "arsenophonus/ko_hits-MATRIX.txt", _lineage_of("Arsenophonus")),
        ("Yeasts, RAVEN", "yeasts/kos.tsv.gz", _EUKARYOTE),
    ):
        dataset = metaphylo.import_files(files / path)
        yield _row(title, "nothing", _judged(dataset, dict.fromkeys(dataset.ids, lineage)))


def _judged(dataset: Dataset, truth: Mapping[str, Lineage]) -> Judged:
    found = lineages.predicted(dataset, [id_ for id_ in dataset.ids if truth.get(id_)])
    return [(prediction, truth[id_]) for id_, prediction in found.items()]


def _lineage_of(name: str) -> Lineage:
    """That of an atlas organism of the same species, else of the same genus."""
    for words in (2, 1):
        start = name.replace("_", " ").split()[:words]
        for organism in atlas.load().organisms:
            if organism.name.split()[:words] == start:
                return organism.lineage
    return ()


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print_table(HEADER, [*simulated(), *real(Path(sys.argv[1]))])
