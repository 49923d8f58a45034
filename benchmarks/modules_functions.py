"""Functions against known biology: cultures, clades that lack them, and growth tests.

python -m benchmarks.modules_functions FOLDER_OF_TEST_DATA
"""

import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

import metaphylo
from benchmarks.harness import print_table
from metaphylo.model.dataset import Dataset

ENTERIC, LACTIC = "Enterobacteriaceae", "Lactobacillaceae"
CULTURES = {
    # Our function: what FAPROTAX calls it, and clades of the atlas that are not known to have it.
    "methanogenesis": ("methanogenesis", "Bacteria Halobacteria"),
    "methanogenesis-from-co2": ("hydrogenotrophic_methanogenesis", "Methanomassiliicoccales"),
    "methanogenesis-from-acetate": ("acetoclastic_methanogenesis", "Methanobacteria Methanococci"),
    "methane-oxidation": ("methanotrophy", "Nitrosomonadaceae Archaea"),
    "methanol-oxidation": ("methanol_oxidation", f"{ENTERIC} {LACTIC}"),
    "phototrophy": ("phototrophy", f"{ENTERIC} Archaea Streptomycetaceae"),
    "oxygenic-photosynthesis": ("", "Pseudomonadota Chlorobiota Chloroflexota"),
    "calvin-cycle": ("photoautotrophy", f"{ENTERIC} {LACTIC}"),
    "wood-ljungdahl": ("reductive_acetogenesis", f"{ENTERIC} Cyanobacteriota Halobacteria"),
    "nitrogen-fixation": ("nitrogen_fixation", f"Staphylococcaceae {LACTIC} Halobacteria"),
    "ammonia-oxidation": ("aerobic_ammonia_oxidation", "Methylococcaceae Bacillota"),
    "nitrate-reduction": ("nitrate_respiration", "Streptococcaceae Chlamydiota"),
    "denitrification": ("denitrification", f"{ENTERIC} {LACTIC}"),
    "nitrite-ammonification": ("nitrite_ammonification", f"Cyanobacteriota {LACTIC}"),
    "sulfate-reduction": ("sulfate_respiration", f"{ENTERIC} Chromatiaceae Chlorobiota"),
    "hydrogenase": ("dark_hydrogen_oxidation", "Staphylococcaceae Chlamydiota"),
    "oxidase-low-affinity": ("aerobic_chemoheterotrophy", "Clostridiaceae Methanobacteria"),
    "chitin": ("chitinolysis", "Chlamydiota Helicobacteraceae"),
    "butyrate": ("", f"{ENTERIC} {LACTIC} Bifidobacteriaceae Pseudomonadaceae"),
}
METHANOGENS = "Methanococci Methanomicrobia Methanobacteria Methanosarcinia Methanomassiliicoccales"
ARCHAEA = {
    # Those that should have it, and those that should not.
    "methanogenesis": (METHANOGENS, "Halobacteria"),
    "methanogenesis-from-co2": ("Methanococci Methanomicrobia", "Methanomassiliicoccales"),
    "wood-ljungdahl": ("Methanococci", "Halobacteria"),
    "ammonia-oxidation": ("Nitrosopumilaceae", "Halobacteria Sulfolobaceae"),
    "hydroxypropionate-hydroxybutyrate-cycle": ("Nitrosopumilaceae Sulfolobaceae", "Halobacteria"),
    "sulfate-reduction": ("Archaeoglobus", METHANOGENS.replace(" ", ",")),
    "oxygen-respiration": ("Halobacteria", "Methanococci Thermococci"),
    "hydrogenase": ("Methanococci Thermococci", "Nitrosopumilaceae"),
    "archaellum": ("Methanococci", "Methanobacteria"),
}
BACTERIA = {
    "endospores": ("Bacillaceae Clostridiaceae", "Proteobacteria Lactobacillales"),
    "oxygenic-photosynthesis": ("Cyanobacteria", "Proteobacteria Chlorobi"),
    "anoxygenic-photosynthesis": ("Chlorobi", "Cyanobacteria"),
    "reductive-tca-cycle": ("Chlorobi Aquificae", "Actinobacteria"),
    "sulfate-reduction": ("Desulfovibrionales", "Chlorobi Gammaproteobacteria"),
    "flagellum": ("Spirochaetes", "Cyanobacteria Archaea"),
    "butyrate": ("Clostridiaceae Brachyspiraceae Fusobacteria", "Proteobacteria Lactobacillales"),
    "lipid-a": ("Gammaproteobacteria", "Actinobacteria Archaea"),
}
OF_OXYGEN = "oxygen-respiration catalase superoxide-reductase hydrogenase-fefe butyrate"
GROWTH = {
    "galactose": "Galactose",
    "methanol-oxidation": "Methanol",
    "sucrose": "Sucrose",
    "lactose": "Lactose",
    "xylose": "D-Xylose",
    "cellobiose": "Cellobiose",
}


class Count(NamedTuple):
    having: int
    judged: int

    @classmethod
    def of(cls, values: pd.Series) -> "Count":
        return cls(int((values == 1).sum()), int(values.notna().sum()))

    def __str__(self) -> str:
        return f"{self.having:,} of {self.judged:,}" if self.judged else "unknown"


def in_clade(dataset: Dataset, table: pd.DataFrame, clades: str) -> pd.DataFrame:
    """The rows of any of the clades between commas."""
    wanted = set(clades.split(","))
    return table.loc[[o.id for o in dataset.organisms if wanted & {t.name for t in o.lineage}]]


def recall(data: Path, table: pd.DataFrame, function: str) -> Count:
    """Among the atlas's species that were shown to do it. Unknown counts as missed."""
    known = pd.read_csv(data / "phenotypes/known-functions.tsv", sep="\t", keep_default_na=False)
    species = known.loc[known["function"] == CULTURES[function][0], "organism"]
    return Count.of(table.loc[species, function].fillna(0))


def archaea(data: Path) -> Dataset:
    return metaphylo.import_files(data / "archaea/kos.tsv.gz", data / "archaea/metadata.csv.gz")


def yeasts(data: Path) -> Dataset:
    names = "kos.tsv.gz", "taxonomy.tsv", "traits.tsv", "tree.nwk"
    return metaphylo.import_files(*(data / "yeasts" / name for name in names))


def growth(dataset: Dataset, table: pd.DataFrame, function: str) -> pd.DataFrame:
    """``grows`` and ``has`` of the yeasts with a clear result."""
    tested = pd.Series(dict(dataset.metadata[GROWTH[function]]))
    tested = tested[tested.isin(["0", "1"])].astype(int)
    return pd.DataFrame({"grows": tested, "has": table.loc[tested.index, function]})


def _of_atlas(data: Path) -> Iterator[tuple[object, ...]]:
    built_in = metaphylo.load()
    table = metaphylo.table(built_in, "functions")
    for function, (label, clades) in CULTURES.items():
        lacking = in_clade(built_in, table, clades.replace(" ", ","))[function]
        found = recall(data, table, function) if label else ""
        yield function, found, Count.of(lacking), clades.replace(" ", ", ")


def _of_clades(dataset: Dataset, known: dict[str, tuple[str, str]]) -> Iterator[tuple[str, ...]]:
    table = metaphylo.table(dataset, "functions")
    for function, sides in known.items():
        counts = (
            "; ".join(
                f"{'methanogens' if ',' in clade else clade} "
                f"{Count.of(in_clade(dataset, table, clade)[function])}"
                for clade in side.split()
            )
            for side in sides
        )
        yield function, *counts


def _of_oxygen(dataset: Dataset) -> Iterator[tuple[object, ...]]:
    table, use = (
        metaphylo.table(dataset, "functions"),
        pd.Series(dict(dataset.metadata["physiology"])),
    )
    for function in OF_OXYGEN.split():
        groups = (use.index[use == each] for each in ("Aerobe", "Facultative", "Anaerobe"))
        yield function, *(Count.of(table.loc[ids, function]) for ids in groups)


def _of_yeasts(dataset: Dataset) -> Iterator[tuple[object, ...]]:
    table = metaphylo.table(dataset, "functions")
    for function in GROWTH:
        both = growth(dataset, table, function)
        sides = (Count.of(both.loc[both["grows"] == grows, "has"]) for grows in (1, 0))
        yield function, *sides, f"{(both['grows'] == both['has']).mean():.0%}"


def main(data: Path) -> None:
    print_table(("Atlas", "Found in cultures", "False calls", "Among"), _of_atlas(data))
    bacteria, sides = metaphylo.import_files(data / "oxygen"), ("Should have it", "Should not")
    print_table(("Archaea", *sides), _of_clades(archaea(data), ARCHAEA))
    print_table(("Bacteria", *sides), _of_clades(bacteria, BACTERIA))
    print_table(("Oxygen", "Aerobes", "Facultative", "Anaerobes"), _of_oxygen(bacteria))
    print_table(("Yeasts", "That grow", "That do not", "Agree"), _of_yeasts(yeasts(data)))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main(Path(sys.argv[1]))
