"""Measure the atlas against KEGG's own maps and taxon ids."""

import csv
import gzip
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from metaphylo.model.catalogue import Step
from metaphylo.model.dataset import Organism
from metaphylo.model.taxonomy import name_at

from .taxa import Node, ranked_lineage

Edge = tuple[str, str]


class EdgeAgreement(NamedTuple):
    reactions: int
    precision: float
    recall: float


def edge_agreement(
    steps: Sequence[Step], reference: Iterable[Step], *, directed: bool
) -> EdgeAgreement:
    """Compare two compound graphs, each made of the reactions whose compounds both sets have."""
    ours, theirs = _edges_by_reaction(steps, directed), _edges_by_reaction(reference, directed)
    common = {step.reactions[0] for step in steps if step.substrates} & theirs.keys()
    found, wanted = ({edge for r in common for edge in edges[r]} for edges in (ours, theirs))
    both = len(found & wanted)
    return EdgeAgreement(len(common), both / len(found), both / len(wanted))


def read_taxids(path: Path) -> dict[str, int]:
    """Read a gzipped table with the columns `organism` and `taxid`."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return {row["organism"]: int(row["taxid"]) for row in rows if row["taxid"].isdigit()}


def rank_agreement(
    organisms: Iterable[Organism], taxids: Mapping[str, int], taxa: Mapping[int, Node], rank: str
) -> tuple[int, int]:
    """How many organisms have the right taxon at a rank, of those whose taxon id gives one."""
    verdicts = []
    for organism in organisms:
        if (taxid := taxids.get(organism.id, 0)) in taxa:
            lineage = ranked_lineage(taxid, taxa)
            if expected := name_at(lineage, rank):
                verdicts.append(name_at(organism.lineage, rank) == expected)
    return sum(verdicts), len(verdicts)


def _edges_by_reaction(steps: Iterable[Step], directed: bool) -> dict[str, set[Edge]]:
    edges: dict[str, set[Edge]] = defaultdict(set)
    for step in steps:
        for reaction in step.reactions:
            edges[reaction].update(e if directed else (min(e), max(e)) for e in step.edges())
    return edges
