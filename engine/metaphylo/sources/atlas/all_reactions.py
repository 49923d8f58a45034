"""The atlas's organisms with their reactions that have no main compounds, such as chitinase.

Those are no part of a network, so distances do without them. Functions and modules need them.
"""

from dataclasses import replace
from functools import cache

import numpy as np

from metaphylo.model.arrays import Bits
from metaphylo.model.bits import columns
from metaphylo.model.catalogue import Step
from metaphylo.model.dataset import Dataset, Organism, Source
from metaphylo.sources import atlas
from metaphylo.sources.atlas.with_atlas import SUFFIX


def with_all_reactions(dataset: Dataset) -> Dataset:
    """The same organisms. Only those of the atlas gain reactions, and their sources with them."""
    names = {organism.source for organism in dataset.organisms} & atlas.other_reportable().keys()
    if not names:
        return dataset
    steps, holders = _holders()
    if not all(step in dataset.catalogue.position for step in steps):
        return dataset  # saved with another atlas
    rows = np.array([_row(each) if each.source in names else -1 for each in dataset.organisms])
    bits = dataset.bits.copy()
    own = columns(holders, np.maximum(rows, 0)) & np.packbits(rows >= 0)
    bits[[dataset.catalogue.position[step] for step in steps]] |= own
    # Nothing is known of an inferred ancestor's, so its source must not count them as absent.
    names -= {each.source for each, row in zip(dataset.organisms, rows, strict=True) if row < 0}
    sources = {
        name: source.united(_source(name)) if name in names else source
        for name, source in dataset.sources.items()
    }
    return replace(dataset, bits=bits, sources=sources)


def _row(organism: Organism) -> int:
    built_in, code = atlas.load(), organism.id.partition(SUFFIX)[0]
    row = built_in.position.get(code, -1)
    return row if built_in.organisms[row].source == organism.source else -1


@cache
def _holders() -> tuple[list[Step], Bits]:
    """The steps, and for each the bits of the atlas's organisms."""
    table = atlas.other_reactions()
    bits = np.frombuffer(b"".join(table.values()), np.uint8).reshape(len(table), -1)
    return [_step(reaction) for reaction in table], bits


@cache
def _source(name: str) -> Source:
    reactions = atlas.other_reportable()[name]
    return Source(name, frozenset(reactions), frozenset(map(_step, reactions)))


def _step(reaction: str) -> Step:
    catalogue = atlas.load().catalogue
    [row] = catalogue.reactions.holding(reaction)
    return catalogue.steps[row]
