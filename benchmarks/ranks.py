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
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import metaphylo
from benchmarks.calibrate_ranks import DAMAGES, DRAFTS, LEFT_OUT, damaged, half, without
from benchmarks.harness import print_table
from metaphylo.analyses.neighbours import lineages
from metaphylo.analyses.neighbours.lineages import RANKS, Prediction
from metaphylo.analyses.neighbours.nearest import to_atlas
from metaphylo.model.dataset import Dataset
from metaphylo.model.taxonomy import Lineage, Taxon, name_at
from metaphylo.sources import atlas

HEADER = (
    "Genomes",
    "Left out of the atlas",
    "Number",
    "Right",
    "Deeper than whole",
    "No rank",
    *RANKS,
)
MOST_REAL_DRAFTS = 300
_EUKARYOTE = (Taxon("Eukaryota", "domain"),)
Judged = Sequence[tuple[Prediction, Lineage]]


def _row(genomes: str, left_out: str, judged: Judged, whole: Judged = ()) -> list[object]:
    """The share whose predicted taxon is their own, and the share that stop at each rank."""
    right = sum(
        name_at(p.lineage, p.rank) == name_at(true, p.rank) or not p.rank for p, true in judged
    )
    depths = Counter(prediction.rank for prediction, _ in judged)
    shares = [f"{depths[rank] / len(judged):.0%}" for rank in ("", *RANKS)]
    deeper = [_depth(p) > _depth(q) for (p, _), (q, _) in zip(judged, whole, strict=bool(whole))]
    deeper_share = f"{np.mean(deeper):.1%}" if whole else ""
    return [genomes, left_out, len(judged), f"{right / len(judged):.1%}", deeper_share, *shares]


def _depth(prediction: Prediction) -> int:
    return ("", *RANKS).index(prediction.rank)


def simulated() -> Iterator[list[object]]:
    whole: dict[str, Judged] = {}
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
            whole.setdefault(rank, judged)
            yield _row(f"Atlas, {damage}", rank, judged, whole[rank] if damage in DRAFTS else ())


def real_drafts(files: Path) -> Iterator[list[object]]:
    """Real KO lists with genes dropped, and their genus left out of the atlas."""
    of_genus = {name_at(each.lineage, "genus"): each for each in atlas.load().organisms}
    of_genus.pop("")
    for title, paths in (
        ("Oxygen", [files / "oxygen"]),
        ("Archaea", [files / "archaea" / name for name in ("kos.tsv.gz", "metadata.csv.gz")]),
    ):
        dataset = metaphylo.import_files(*paths)
        genera = {o.id: name_at(o.lineage, "genus") or o.name.split()[0] for o in dataset.organisms}
        known = {id_: of_genus[genus] for id_, genus in genera.items() if genus in of_genus}
        dataset = dataset.select(sorted(known)[:: 1 + len(known) // MOST_REAL_DRAFTS])
        whole: Judged = ()
        for share in (1, 0.9, 0.7, 0.5, 0.3):
            drafts = _drafts(dataset, share)
            sizes = lineages.sizes_of(drafts)
            rows = [
                (without(row, known[each.id], "genus"), sizes[each.id], known[each.id].lineage)
                for each, row in to_atlas(drafts, drafts.ids)
            ]
            tables = {"no table": None, "true table": share, "table 10 low": share - 0.1}
            for name, told in tables.items() if whole else [("no table", None)]:
                judged = [(lineages.predict(row, size, told), true) for row, size, true in rows]
                yield _row(f"{title}, {share:.0%}, {name}", "genus", judged, whole)
                whole = whole or judged


def _drafts(dataset: Dataset, share: float) -> Dataset:
    kos = dataset.families["kos"]
    kept = np.random.default_rng(0).binomial(kos.counts(), share) > 0
    rows, columns = np.nonzero(kept)
    pairs = {"organism": np.array(dataset.ids)[rows], "ko": np.array(kos.ids)[columns]}
    with TemporaryDirectory() as folder:
        pd.DataFrame(pairs).to_csv(path := Path(folder, "kos.tsv"), sep="\t", index=False)
        return metaphylo.import_files(path)


def real(files: Path) -> Iterator[list[object]]:
    folder = files / "kegg-2018"
    kegg = metaphylo.import_files(folder / "enzymes.tsv.gz", taxonomy=folder / "taxonomy.tsv")
    eukaryotes = metaphylo.select(kegg, taxon="Eukaryota").ids
    yield _row(
        "KEGG 2018's eukaryotes", "nothing", _judged(kegg, dict.fromkeys(eukaryotes, _EUKARYOTE))
    )
    known = half(calibrating=False)
    kegg = kegg.select(set(kegg.ids) & set(known.ids))
    sizes = lineages.sizes_of(kegg)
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
    folder = Path(sys.argv[1])
    print_table(HEADER, [*simulated(), *real_drafts(folder), *real(folder)])
