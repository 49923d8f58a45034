"""Read KEGG identifiers from the kegg-manual, kegg2bipartitegraph and reconstructor packages."""

import csv
import gzip
import json
import re
import zipfile
from collections import defaultdict

from .placement import Listing


def listings(kegg_manual: zipfile.Path) -> dict[str, dict[str, Listing]]:
    """Domain → organism code → listing. Listings serve only to find NCBI taxa."""
    by_domain: dict[str, dict[str, Listing]] = defaultdict(dict)
    for line in (kegg_manual / "data/organism").read_text(encoding="utf-8").splitlines():
        _, code, name, grouping = line.split("\t")
        top, second, *groups = grouping.split(";")
        domain = second if top == "Prokaryotes" else "Eukaryota"
        by_domain[domain][code] = Listing(name, tuple(groups))
    return dict(by_domain)


def ko_enzymes(kegg_manual: zipfile.Path) -> dict[str, list[str]]:
    """KO → EC numbers."""
    hierarchy = (kegg_manual / "data/brite/ko00001.json").read_text(encoding="utf-8")
    pairs = re.findall(r'"(K\d{5}) .*\[EC:([^]]+)\]', hierarchy)
    return {ko: sorted(set(numbers.split())) for ko, numbers in pairs}


def ko_symbols(kegg_manual: zipfile.Path) -> dict[str, list[str]]:
    """KO → gene symbols. A KO that has none lists its own id or its EC number in their place."""
    hierarchy = (kegg_manual / "data/brite/ko00001.json").read_text(encoding="utf-8")
    symbols = {}
    for ko, listed in re.findall(r'"(K\d{5})  ([^;"]+);', hierarchy):
        split = (symbol.strip() for symbol in listed.replace("\\/", "/").split(","))
        if own := [each for each in split if re.fullmatch(r"(?!K\d{5}$|E\d\.\d)\S+", each)]:
            symbols[ko] = own
    return symbols


def linked_ids(
    kegg2bipartitegraph: zipfile.Path, table: str, key: str, column: str
) -> dict[str, list[str]]:
    """Id → the ids that one column of a table lists for it."""
    path = kegg2bipartitegraph / f"data/kegg_model/{table}.tsv"
    rows = csv.DictReader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t")
    return {row[key]: sorted(set(row[column].split(",")) - {""}) for row in rows}


def seed_reactions_by_organism(reconstructor: zipfile.Path) -> dict[str, set[str]]:
    """Organism code → the ModelSEED reactions of its genes."""
    packed = (reconstructor / "resources/gene_modelseed.json.gz").read_bytes()
    reactions = defaultdict(set)
    for gene, seed_ids in json.loads(gzip.decompress(packed)).items():
        reactions[gene.partition(":")[0]].update(seed_ids)
    return dict(reactions)
