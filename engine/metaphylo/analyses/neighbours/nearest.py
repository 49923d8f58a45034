"""The atlas's organisms that are nearest to one's own."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from metaphylo import memory
from metaphylo.errors import InputError, at_least
from metaphylo.methods.recipe import Recipe
from metaphylo.methods.registry import METHODS
from metaphylo.model.arrays import Bits, Floats, Ints
from metaphylo.model.bits import columns
from metaphylo.model.catalogue import Catalogue
from metaphylo.model.dataset import Dataset, Organism, Source
from metaphylo.model.mixing import common_steps, with_evidence
from metaphylo.model.taxonomy import lineage_text, name_at
from metaphylo.model.views import require_reactions
from metaphylo.sources import atlas
from metaphylo.sources.atlas.with_atlas import atlas_ids, own_ids, with_atlas

DEFAULT_METHOD = "jaccard"
COLUMNS = ("organism", "name", "distance", "lineage")
_AT_ONCE = 1000


class Neighbour(NamedTuple):
    organism: Organism
    """As the atlas has it."""
    distance: float

    @property
    def row(self) -> tuple[str, str, float, str]:
        """Under `COLUMNS`."""
        organism = self.organism
        return organism.id, organism.name, self.distance, lineage_text(organism.lineage)


def nearest(
    dataset: Dataset, ids: Sequence[str], recipe: Recipe | None = None, top: int = 5
) -> dict[str, list[Neighbour]]:
    """For each of these organisms, its ``top`` nearest in the atlas.

    A distance is the one that the two would have as a selection of their own, under the rule for
    mixed sources. At equal distance, an organism of a named species comes before a "sp.".
    """
    at_least(1, top, "The number of neighbours")
    found = {}
    for organism, distances in to_atlas(dataset, ids, recipe):
        if not (near := ranked(distances, top)):
            raise InputError(f"{organism.id} has no reaction that the atlas can report")
        found[organism.id] = near
    return found


def to_atlas(
    dataset: Dataset, ids: Sequence[str], recipe: Recipe | None = None
) -> Iterator[tuple[Organism, Floats]]:
    """Each organism with its distance to all of the atlas's: infinite where they share nothing."""
    recipe = recipe or Recipe.of(DEFAULT_METHOD)
    if not recipe.method.pairwise:
        raise InputError(
            f"{recipe.method.title}'s distances depend on the whole selection, so it finds no "
            f"neighbours; use {' or '.join(n for n, each in METHODS.items() if each.pairwise)}"
        )
    require_reactions(dataset)
    batches: dict[tuple[str, int], list[str]] = {}
    for place, organism in enumerate(map(dataset.organism, ids)):
        batches.setdefault((organism.source, place // _AT_ONCE), []).append(organism.id)
    for own in map(dataset.select, batches.values()):
        # The neighbours and the predicted lineage need the same distances.
        key = "to the atlas", own.digest, recipe
        matrix = memory.results.remember(key, partial(_matrix, own, recipe))
        yield from zip(own.organisms, matrix, strict=True)


def _matrix(own: Dataset, recipe: Recipe) -> Floats:
    built_in = atlas.load()
    matrix = np.full((len(own), len(built_in)), np.inf)
    for group in _groups():
        _fill(matrix, own, group, recipe)
    for organism, distances in zip(own.organisms, matrix, strict=True):
        if organism.source in built_in.sources:
            itself = built_in.position.get(organism.id.partition(".")[0])
            distances[[] if itself is None else itself] = np.inf
    return matrix


def with_neighbours(dataset: Dataset, ids: Sequence[str], top: int) -> tuple[Dataset, list[str]]:
    """The dataset with the atlas in it, and these ids with the neighbours of one's own."""
    own = set(own_ids(dataset))
    found = nearest(dataset, [id_ for id_ in ids if id_ in own], top=top)
    id_of = atlas_ids(dataset)
    added = {id_of[each.organism.id] for listed in found.values() for each in listed}
    return with_atlas(dataset), sorted({*ids, *added})


class _Group(NamedTuple):
    """The atlas's organisms of one source."""

    source: Source
    rows: Ints
    bits: Bits
    """One row for each of the atlas's reactions."""
    reactions: frozenset[str]
    """Those that any of them has."""


@cache
def _groups() -> list[_Group]:
    built_in = atlas.load()
    index = built_in.catalogue.reactions
    by_reaction = built_in.item_bits(index)
    sources = np.array([organism.source for organism in built_in.organisms])
    groups = []
    for name, source in built_in.sources.items():
        mask = np.packbits(sources == name)
        used = np.flatnonzero(mask)
        # Whole bytes are kept, so some places hold no organism.
        rows = np.where(np.unpackbits(mask[used]), (8 * used[:, None] + np.arange(8)).ravel(), -1)
        bits = by_reaction.take(used, axis=1) & mask[used]
        reactions = frozenset(index.items[row] for row in np.flatnonzero(bits.any(axis=1)).tolist())
        groups.append(_Group(source, rows, bits, reactions))
    return groups


def _fill(matrix: Floats, own: Dataset, group: _Group, recipe: Recipe) -> None:
    """The distances to one group, wherever both networks keep something to compare."""
    index, known = own.catalogue.reactions, atlas.load().catalogue.reactions.position
    own_bits = with_evidence(own)
    held = {index.items[row] for row in np.flatnonzero(own_bits.any(axis=1)).tolist()}
    sources = own.sources[own.organisms[0].source], group.source
    common = common_steps(sorted(sources, key=lambda source: source.name))
    steps = sorted(
        {step for id_ in common.keys() & (held | group.reactions) for step in common[id_]}
    )
    reactions = [step.reactions[0] for step in steps]
    bits = np.hstack(
        [_rows(own_bits, index.position, reactions), _rows(group.bits, known, reactions)]
    )

    has_edges = np.array([step.substrates != step.products for step in steps], dtype=bool)
    filled = np.unpackbits(np.bitwise_or.reduce(bits[has_edges], axis=0)).astype(bool)
    first = 8 * own_bits.shape[1]
    asking, answering = np.flatnonzero(filled[:first]), np.flatnonzero(filled[first:])
    if len(asking) and len(answering):
        blanks = (Organism("", "", ""),) * (len(asking) + len(answering))
        bits = columns(bits, np.flatnonzero(filled))
        view = recipe.view(Dataset(Catalogue(tuple(steps)), blanks, bits, {}))
        block = recipe.between(view, range(len(asking)))
        matrix[np.ix_(asking, group.rows[answering])] = block[:, len(asking) :]


def _rows(bits: Bits, position: dict[str, int], reactions: list[str]) -> Bits:
    rows = np.array([position.get(reaction, -1) for reaction in reactions], dtype=np.int64)
    chosen = bits[rows]
    chosen[rows < 0] = 0
    return chosen


def ranked(distances: Floats, top: int) -> list[Neighbour]:
    built_in = atlas.load()
    if not (comparable := int(np.isfinite(distances).sum())):
        return []
    farthest = np.partition(distances, last := min(top, comparable) - 1)[last]
    near = [
        Neighbour(built_in.organisms[row], float(distances[row]))
        for row in np.flatnonzero(distances <= farthest)
    ]
    return sorted(near, key=lambda each: (each.distance, _is_unnamed(each.organism)))[:top]


def _is_unnamed(organism: Organism) -> bool:
    species = name_at(organism.lineage, "species")
    return not species or " sp." in species
