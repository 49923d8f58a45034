"""Learn each source's annotation bias, against the atlas and the dataset's other sources."""

import zlib
from dataclasses import replace
from functools import cache
from itertools import combinations, compress

import numpy as np

from metaphylo.model import annotation_bias
from metaphylo.model.arrays import Bits, Bools, Ints
from metaphylo.model.bits import columns, unpacked
from metaphylo.model.dataset import Dataset
from metaphylo.model.families import Families
from metaphylo.model.mixing import with_evidence
from metaphylo.sources import atlas

MOST_PAIRS = 100
MOST_PARTNERS = 5000


def calibrated(dataset: Dataset) -> Dataset:
    """With `Source.biased` filled in for the user's sources that lack it."""
    of_organism = np.array([organism.source for organism in dataset.organisms])
    names = sorted(set(of_organism.tolist()) - atlas.load().sources.keys())
    if not (new := [name for name in names if dataset.sources[name].biased is None]):
        return dataset
    bits = with_evidence(dataset)
    rows = {name: _in_content_order(bits, np.flatnonzero(of_organism == name)) for name in names}
    enough = [name for name in names if len(rows[name]) >= annotation_bias.FEWEST_PAIRS]
    biased: dict[str, set[str]] = {name: set() for name in names}
    for name in set(new).intersection(enough):
        biased[name] |= _against_atlas(dataset, name, bits, rows[name][:MOST_PAIRS])
    for pair in combinations(enough, 2):
        if not set(pair).isdisjoint(new):
            first, second = sorted(pair, key=lambda name: len(rows[name]))
            sides = {first: rows[first][:MOST_PAIRS], second: rows[second][:MOST_PARTNERS]}
            for name, missed in zip(sides, _between(dataset, bits, sides), strict=True):
                biased[name] |= missed
    sources = dict(dataset.sources)
    for name, found in biased.items():
        sources[name] = replace(
            sources[name], biased=frozenset(found).union(sources[name].biased or ())
        )
    return replace(dataset, sources=sources)


def _in_content_order(bits: Bits, rows: Ints) -> Ints:
    """So that a sample is a fair one, and does not depend on ids."""
    own = np.ascontiguousarray(columns(bits[bits.any(axis=1)], rows).T)
    keys = [zlib.crc32(row) for byte in own for row in np.unpackbits(byte[None], axis=0)]
    return rows[np.argsort(keys[: len(rows)], kind="stable")]


def _has(dataset: Dataset, bits: Bits, reactions: list[str], rows: Ints) -> Bools:
    places = [dataset.catalogue.reactions.position[reaction] for reaction in reactions]
    return unpacked(columns(bits[places], rows), len(rows))


def _against_atlas(dataset: Dataset, source: str, bits: Bits, rows: Ints) -> set[str]:
    """The atlas's eukaryotes have a bias of their own: they only keep their like from pairing."""
    built_in, known = atlas.load(), dataset.catalogue.reactions.position.keys()
    common = sorted(
        known & dataset.sources[source].reportable & built_in.sources[atlas.MAIN_SOURCE].reportable
    )
    places = [built_in.catalogue.reactions.position[reaction] for reaction in common]
    own, others = _has(dataset, bits, common, rows), unpacked(_atlas_bits()[places], len(built_in))
    eligible = np.array([organism.source == atlas.MAIN_SOURCE for organism in built_in.organisms])
    paired, partners = annotation_bias.close_pairs(own, others, eligible)
    return (
        set(compress(common, annotation_bias.excess(own[paired], others[partners])))
        if len(paired)
        else set()
    )


def _between(dataset: Dataset, bits: Bits, sides: dict[str, Ints]) -> tuple[set[str], set[str]]:
    """For each of two sources, the reactions, KOs and EC numbers that it misses."""
    known = dataset.catalogue.reactions.position.keys()
    common = sorted(set(known).intersection(*(dataset.sources[name].reportable for name in sides)))
    first, second = sides.values()
    own, others = (_has(dataset, bits, common, rows) for rows in (first, second))
    paired, partners = annotation_bias.close_pairs(own, others)
    if not len(paired):
        return set(), set()
    excess = dict(zip(common, annotation_bias.excess(own[paired], others[partners]), strict=True))
    for lists in map(dataset.families.__getitem__, dataset.vocabularies):
        excess |= _excess_of_ids(lists, first[paired], second[partners])
    return {id_ for id_, sign in excess.items() if sign < 0}, {
        id_ for id_, sign in excess.items() if sign > 0
    }


def _excess_of_ids(lists: Families, first: Ints, second: Ints) -> dict[str, int]:
    if not (lists.annotated[first].all() and lists.annotated[second].all()):
        return {}
    sides = (unpacked(columns(lists.bits, rows), len(rows)) for rows in (first, second))
    return dict(zip(lists.ids, annotation_bias.excess(*sides).tolist(), strict=True))


@cache
def _atlas_bits() -> Bits:
    return atlas.load().item_bits(atlas.load().catalogue.reactions)
