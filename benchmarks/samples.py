"""The data and random samples of the accuracy tables, and the measure of reduced genomes."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import metaphylo
from metaphylo.model.dataset import Dataset, Organism
from metaphylo.trees.formats import read_newick
from metaphylo.trees.reference import taxonomy_tree
from metaphylo.trees.tree import Tree

FEWEST_ENZYMES = 100
"""On the maps. In KEGG 2018 that is about 150 EC numbers in all."""
MOST_LOST = 0.4
REDUCED_SHARE = 0.2

# Model-labelled: taxa of endosymbionts and parasites that depend on a host and have small genomes.
_REDUCED = """
    Amoebophilus Anaplasmataceae Apicomplexa Azobacteroides Baumannia Blattabacterium Blochmannia
    Borreliaceae Buchnera Cardinium Chlamydiaceae Doolittlea Endolissoclinum Entamoeba Giardia
    Gullanella Hoaglandella Ishikawaella Kinetoplastibacterium Lawsonia Liberibacter Microsporidia
    Midichloria Moranella Mycoplasmataceae Rickettsiaceae Riesia Spiroplasma
    Tachikawaea Tropheryma Wigglesworthia Xiphinematobacter
"""
REDUCED_TAXA = frozenset(_REDUCED.split())


class Sources:
    """The atlas, and the datasets that are imported from a folder."""

    def __init__(self, data: Path, scratch: Path) -> None:
        self.data, self.scratch = data, scratch
        self.dataset = cache(self._dataset)

    def reference(self, name: str, sample: Dataset) -> Tree | None:
        """The sequence tree where there is one, else the taxonomy."""
        if (path := self.data / name / "tree.nwk").exists():
            return read_newick(path.read_text(), name)
        return taxonomy_tree(sample.organisms)

    def _dataset(self, name: str) -> Dataset:
        files: dict[str, Any] = dict(self._files(name))
        return metaphylo.import_files(files.pop("path"), **files) if files else metaphylo.load()

    def _files(self, name: str) -> dict[str, str]:
        """The arguments of `import_files`; none for the atlas."""
        kegg = self.data / "kegg-2018"
        if name == "atlas":
            return {}
        if name in ("yeasts", "archaea"):
            return {"path": str(self.data / name / "kos.tsv.gz")}
        if name == "oxygen":
            return {"path": str(self.data / name)}
        if name == "arsenophonus":
            return {"path": self._written(name, _arsenophonus(self.data / name))}
        enzymes = kegg / "enzymes.tsv.gz"
        return {
            "path": self._written(name, incomplete(enzymes)) if name == "lost" else str(enzymes),
            "maps": str(kegg / "maps" / "ec"),
            "taxonomy": str(kegg / "taxonomy.tsv"),
            "structures": str(kegg / "structures.tsv.gz"),
        }

    def _written(self, name: str, table: pd.DataFrame) -> str:
        table.to_csv(path := self.scratch / f"{name}.tsv", sep="\t", index=False)
        return str(path)


def incomplete(enzymes: Path) -> pd.DataFrame:
    """Each organism has lost its own share of its EC numbers, from none to `MOST_LOST`."""
    table, generator = pd.read_csv(enzymes, sep="\t", na_filter=False), np.random.default_rng(0)
    lists = [generator.permutation(text.split()) for text in table["ec"]]
    kept = [own[round(generator.uniform(0, MOST_LOST) * len(own)) :] for own in lists]
    return table.assign(ec=list(map(" ".join, kept)))


def _arsenophonus(folder: Path) -> pd.DataFrame:
    """KO counts, under the names that the tree uses."""
    counts = pd.read_csv(folder / "ko_hits-MATRIX.txt", sep="\t", index_col=0).iloc[:, 2:]
    names = pd.read_csv(folder / "annotation_table.txt", sep="\t")
    strain_of = dict(zip(names["name"].str.replace(" ", ""), names["strain"], strict=True))
    strain_of["ONit"] = "ON"
    counts.columns = [strain_of.get(name, name) for name in counts.columns.str.replace(" ", "")]
    return counts.reset_index(names="ko")


def at_random(dataset: Dataset, size: int, generator: np.random.Generator) -> Dataset:
    return dataset.select(_one_a_species(_eligible(dataset), size, generator))


def any_of(dataset: Dataset, size: int, generator: np.random.Generator) -> Dataset:
    """For data that have one genome a species already."""
    return dataset.select(generator.choice(dataset.ids, size, replace=False).tolist())


def whole(dataset: Dataset, size: int, generator: np.random.Generator) -> Dataset:
    return dataset


def with_reduced(dataset: Dataset, size: int, generator: np.random.Generator) -> Dataset:
    """A sample of which `REDUCED_SHARE` are endosymbionts and parasites."""
    organisms, count = _eligible(dataset), round(size * REDUCED_SHARE)
    return dataset.select(
        _one_a_species([each for each in organisms if is_reduced(each)], count, generator)
        + _one_a_species([o for o in organisms if not is_reduced(o)], size - count, generator)
    )


def is_reduced(organism: Organism) -> bool:
    return any(t.name.removeprefix("Candidatus ") in REDUCED_TAXA for t in organism.lineage)


def wrongly_together(tree: Tree, organisms: Sequence[Organism]) -> float:
    """The share of reduced genomes that one branch cuts off with only such, of several phyla."""
    phyla = {each.id: _phylum(each) for each in organisms if is_reduced(each)}
    misled: set[str] = set()
    for node in tree.split_nodes.values():
        below = set(tree.tips_below(node))
        for side in (below, set(tree.tips) - below):
            if side <= phyla.keys() and len({phyla[id_] for id_ in side}) > 1:
                misled |= side
    return len(misled) / len(phyla)


def _phylum(organism: Organism) -> str:
    """Some protists have none; the group below their domain stands in."""
    lineage = organism.lineage
    return next((taxon for taxon in lineage if taxon.rank == "phylum"), lineage[1]).name


@cache
def _eligible(dataset: Dataset) -> list[Organism]:
    """Of the main source only, since a mix of sources is compared on fewer reactions."""
    sources = [organism.source for organism in dataset.organisms]
    main = max(sorted(set(sources)), key=sources.count)
    enzymes = dataset.count(dataset.catalogue.enzymes)
    return [
        organism
        for organism, count in zip(dataset.organisms, enzymes, strict=True)
        if organism.source == main and organism.lineage and count >= FEWEST_ENZYMES
    ]


def _one_a_species(
    organisms: Sequence[Organism], size: int, generator: np.random.Generator
) -> list[str]:
    strains = defaultdict(list)
    for organism in organisms:
        strains[organism.lineage[-1].name].append(organism.id)
    species = generator.choice(sorted(strains), size, replace=False)
    return [str(generator.choice(strains[name])) for name in species]
