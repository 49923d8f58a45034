"""Down to which rank the lineage of a genome's nearest atlas organism can be trusted.

For each rank, a logistic regression gives the chance that the two share their taxon.
benchmarks/calibrate_ranks.py fits it on atlas organisms whose genus or family it leaves out.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from metaphylo.analyses.neighbours.nearest import Neighbour, ranked, to_atlas
from metaphylo.model.arrays import Bits, Bools, Floats, Ints
from metaphylo.model.bits import unpacked
from metaphylo.model.dataset import Dataset, Organism
from metaphylo.model.mixing import common_steps, with_evidence
from metaphylo.model.taxonomy import Lineage, name_at
from metaphylo.sources import atlas

RANKS = ("domain", "phylum", "class", "order", "family", "genus")
CALIBRATION = Path(__file__).with_name("ranks.tsv")
_NEAR = 10
# Past these, the calibration has no examples.
_FEWEST_REACTIONS, _MOST_REACTIONS, _FARTHEST = 50, 1400, 0.9
# The atlas has so few eukaryotes that a protist or a fungus is often nearest to a bacterium.
# So a genome gets no lineage if this share of its reactions marks eukaryotes: real prokaryotes had
# up to 0.034. From the second share on, it gets none if only its domain could be told.
_EUKARYOTIC, _DOUBTFUL = 0.035, 0.015
_RARE_IN_PROKARYOTES = 0.002
DRAFT_MARGIN = 2.0
"""More log odds are asked of a draft, times the share that it lacks: its gaps can fall so that it
looks surer than the whole genome would."""


class Prediction(NamedTuple):
    nearest: Neighbour | None
    """By Jaccard. None if the genome has no reaction that the atlas can report."""
    lineage: Lineage
    """The trusted part of the nearest organism's. It may be empty."""

    @property
    def rank(self) -> str:
        return self.lineage[-1].rank if self.lineage else ""

    def rank_shared_with(self, organism: Organism) -> str:
        shared = (taxon for taxon in reversed(self.lineage) if taxon in organism.lineage)
        return next((taxon.rank for taxon in shared if taxon.rank in RANKS), "")


class Sizes(NamedTuple):
    """Numbers of reactions, among those on which a genome is compared with the prokaryotes."""

    own: int
    in_atlas: Ints


def sizes_of(dataset: Dataset) -> dict[str, Sizes]:
    built_in, own_bits, found = atlas.load(), with_evidence(dataset), {}
    atlas_bits = built_in.item_bits(built_in.catalogue.reactions)
    for name in {each.source for each in dataset.organisms}:
        common = common_steps([dataset.sources[name], built_in.sources[atlas.MAIN_SOURCE]])
        own, in_atlas = _count(dataset, own_bits, common), _count(built_in, atlas_bits, common)
        for size, each in zip(own.tolist(), dataset.organisms, strict=True):
            if each.source == name:
                found[each.id] = Sizes(size, in_atlas)
    return found


def _count(dataset: Dataset, bits: Bits, reactions: Iterable[str]) -> Ints:
    known = dataset.catalogue.reactions.position
    rows = [known[id_] for id_ in reactions if id_ in known]
    return np.asarray(unpacked(bits[rows], len(dataset)).sum(axis=1))


def predicted(dataset: Dataset, ids: Sequence[str]) -> dict[str, Prediction]:
    sizes, shares, found = sizes_of(dataset), _eukaryotic_shares(dataset), {}
    for organism, distances in to_atlas(dataset, ids):
        row = dataset.row(organism.id)
        each = predict(distances, sizes[organism.id], organism.completeness)
        is_prokaryote = shares[row] <= (_DOUBTFUL if each.rank == "domain" else _EUKARYOTIC)
        found[organism.id] = each if is_prokaryote else each._replace(lineage=())
    return found


def predict(distances: Floats, sizes: Sizes, completeness: float | None) -> Prediction:
    """From a genome's Jaccard distances to the atlas.

    Its completeness can only shorten the lineage, so a table that is too low does no harm.
    """
    if not (near := ranked(distances, 1)):
        return Prediction(None, ())
    row, lineage = atlas.load().position[near[0].organism.id], near[0].organism.lineage
    if sizes.own < _FEWEST_REACTIONS or near[0].distance > _FARTHEST or _eukaryotes()[row]:
        return Prediction(near[0], ())
    weights, least = _calibration()
    as_whole, as_draft = (
        (evidence(distances, row, sizes, each) * weights).sum(axis=1)
        for each in (None, completeness)
    )
    log_odds = np.minimum(as_whole, as_draft) - DRAFT_MARGIN * max(1 - (completeness or 1), 0)
    depth = trusted(log_odds >= least, taxa()[row] >= 0).sum()
    places = [place for place, taxon in enumerate(lineage) if taxon.rank in RANKS[:depth]]
    return Prediction(near[0], lineage[: max(places, default=-1) + 1])


def trusted(sure: Bools, named: Bools) -> Bools:
    """The ranks above the first that the lineage names and that is in doubt."""
    return np.logical_and.accumulate(sure | ~named, axis=-1)


def evidence(distances: Floats, nearest: int, sizes: Sizes, completeness: float | None) -> Floats:
    """Ranks × the terms of the regression: these measures, and the products of any two."""
    whole = min(max(completeness or 1, 0.2), 1)
    inside, distance = taxa() == taxa()[nearest], distances[nearest]
    # How much farther the first organism of another taxon lies. A tool's bias adds to both.
    lead = np.where(inside, 1, distances[:, None]).min(axis=0).clip(distance, 1) - distance
    near = np.argpartition(distances, _NEAR)[:_NEAR]
    # The share of its reactions that the nearest lacks. Gaps in a draft hardly change that.
    shared = (sizes.own + sizes.in_atlas[nearest]) * (1 - distance) / (2 - distance)
    novel = max(1 - shared / max(sizes.own, 1), 0)
    terms = np.broadcast_arrays(
        1.0,
        distance,
        np.log(max(1 - (1 - distance) / whole, 0) + 0.03),  # as if the genome were whole
        np.log(novel + 0.03),
        lead,
        np.log(lead + 0.003),
        lead / (distance + 0.03),
        inside[near].mean(axis=0),
        np.log(inside.sum(axis=0)) / 4,
        whole,
        np.log((min(sizes.own / whole, _MOST_REACTIONS) + 1) / 800),
    )
    single = np.column_stack(terms)
    first, second = np.triu_indices(len(terms))
    return single[:, first] * single[:, second]


@cache
def taxa() -> Ints:
    """The atlas's organisms × `RANKS`: a number for each taxon, negative where there is none."""
    numbers: dict[str, int] = {}
    return np.array(
        [
            [
                numbers.setdefault(name, len(numbers)) if (name := name_at(o.lineage, rank)) else -1
                for rank in RANKS
            ]
            for o in atlas.load().organisms
        ],
        order="F",
    )


def _eukaryotic_shares(dataset: Dataset) -> Floats:
    """The share of each one's reactions that mark eukaryotes. A small genome keeps that share."""
    bits, reportable = with_evidence(dataset), atlas.load().sources[atlas.MAIN_SOURCE].reportable
    marks = _count(dataset, bits, _eukaryotic_reactions() & reportable)
    return marks / np.maximum(_count(dataset, bits, reportable), 1)


@cache
def _eukaryotic_reactions() -> frozenset[str]:
    """Those that a eukaryote of the atlas has, and hardly any of its prokaryotes."""
    index, eukaryotes = atlas.load().catalogue.reactions, _eukaryotes()
    bits = atlas.load().item_bits(index)
    inside, outside = (
        np.bitwise_count(bits & np.packbits(side)).sum(axis=1) for side in (eukaryotes, ~eukaryotes)
    )
    rare = outside <= _RARE_IN_PROKARYOTES * (~eukaryotes).sum()
    return frozenset(compress(index.items, rare & (inside > 0)))


@cache
def _eukaryotes() -> Bools:
    return np.array([name_at(o.lineage, "domain") == "Eukaryota" for o in atlas.load().organisms])


@cache
def _calibration() -> tuple[Floats, Floats]:
    """Ranks × the terms' weights, and each rank's least log odds that are trusted."""
    fitted = np.loadtxt(CALIBRATION)
    return fitted[:, 1:], fitted[:, 0]
