"""From the names that users give to the colours and tracks of a figure."""

from collections.abc import Sequence
from itertools import compress, groupby

from metaphylo.analyses.modules.characters import (
    DEFINED,
    KINDS,
    TITLES,
    Characters,
    characters,
)
from metaphylo.analyses.modules.comparable import comparable_characters
from metaphylo.analyses.modules.definitions import in_order
from metaphylo.analyses.modules.telling import most_telling
from metaphylo.analyses.search import find
from metaphylo.api import reporting
from metaphylo.api.arguments import SHARE
from metaphylo.errors import InputError, some
from metaphylo.figures import palette
from metaphylo.figures.colouring import Colouring, by_column, by_rank, numbers_of, telling_rank
from metaphylo.figures.trees.scene import AUTO, NONE
from metaphylo.figures.trees.tracks import Bars, Track
from metaphylo.model.dataset import Dataset
from metaphylo.model.taxonomy import RANKS, name_at

TOP = 30
MOST_COLUMNS = 200
Heatmap = str | Sequence[str] | Characters | None
"""A kind, such as "modules", for those that differ most; or what to search for."""
Tracks = str | Sequence[str | Track]
COLUMN, RANK = "column:", "rank:"
"""Before a name, these say which of two namesakes is meant: ``column:phylum``."""
_MEASURES = ("completeness", "reactions")


def colouring_of(dataset: Dataset, colour: str) -> Colouring:
    offered = [AUTO, *_ranks(dataset)]
    name, is_column = _meant(dataset, colour, offered, "colour", RANKS)
    if is_column:
        return by_column(column_title(dataset, name), dataset.metadata[name])
    return by_rank(dataset.organisms, telling_rank(dataset.organisms) if name == AUTO else name)


def track_titles(dataset: Dataset) -> dict[str, str]:
    """The name and title of all that these organisms have to show in a strip or as bars."""
    built_in = _built_in(dataset)
    columns = {
        COLUMN * (name in built_in) + name: column_title(dataset, name) for name in dataset.metadata
    }
    return columns | {name: name.capitalize() for name in built_in}


def column_title(dataset: Dataset, name: str) -> str:
    """A column named like a rank must not pass for it."""
    is_reserved = name.casefold() in (*RANKS, *_MEASURES)
    return name + " (your column)" * (is_reserved and name.casefold() in _built_in(dataset))


def tracks_of(
    dataset: Dataset, tracks: Tracks, heatmap: Heatmap, top: int, share: float = SHARE
) -> tuple[Track, ...]:
    """Strips and bars in the order given, then the heatmap."""
    if isinstance(tracks, str):
        is_one = tracks.removeprefix(COLUMN) in dataset.metadata
        tracks = [tracks] if is_one else [name for name in tracks.split(",") if name.strip()]
    drawn = [
        _track(dataset, each, turn) if isinstance(each, str) else each
        for turn, each in enumerate(tracks, 1)
    ]
    if isinstance(heatmap, Characters):
        maps = [heatmap]
    else:
        given = [heatmap] if isinstance(heatmap, str) else heatmap or ()
        words = tuple(filter(None, (each.strip(" ,;") for each in given)))
        key = ("heatmap", dataset.digest, words, top, share)
        maps = reporting.remembered(key, lambda: _heatmaps(dataset, words, top, share))
    if (count := len(drawn) + sum(len(each.ids) for each in maps)) > MOST_COLUMNS:
        raise InputError(f"A figure holds up to {MOST_COLUMNS} columns of tracks, not {count:,}")
    reporting.note(*(note for each in maps for note in each.notes))
    return (*drawn, *(each for each in maps if each.ids))


def _ranks(dataset: Dataset) -> list[str]:
    lineages = {o.lineage or o.predicted_lineage for o in dataset.organisms}
    return [rank for rank in RANKS if any(name_at(lineage, rank) for lineage in lineages)]


def _built_in(dataset: Dataset) -> list[str]:
    has = any(o.completeness is not None for o in dataset.organisms), dataset.has_reactions
    return [*compress(_MEASURES, has), *_ranks(dataset)]


def _track(dataset: Dataset, given: str, turn: int) -> Track:
    name, is_column = _meant(dataset, given, _built_in(dataset), "track")
    if is_column:
        title, values = column_title(dataset, name), dataset.metadata[name]
        numbers = numbers_of(values)
        many = len(set(numbers.values())) > len(palette.ORDERED)
        return Bars(title, numbers) if many else by_column(title, values, turn)
    if name == "completeness":
        shares = {o.id: o.completeness for o in dataset.organisms}
        return Bars("Completeness, %", {i: 100 * v for i, v in shares.items() if v is not None})
    if name == "reactions":
        counts = dataset.count(dataset.catalogue.reactions).tolist()
        return Bars("Reactions", dict(zip(dataset.ids, counts, strict=True)))
    return by_rank(dataset.organisms, name)


def _heatmaps(dataset: Dataset, words: Sequence[str], top: int, share: float) -> list[Characters]:
    kind = words[0].lower() if len(words) == 1 else ""
    if not words or kind == NONE:
        return []
    if kind in KINDS:
        return _differing_most(dataset, kind, top, share)
    found = find(dataset, words, members=False)
    if not found.matches:
        raise InputError(
            f"{' '.join(found.misses[:3])} A heatmap takes ids, genes or names, such as M00001 or "
            f"nifH, or one of the words {', '.join(KINDS)}"
        )
    reporting.warn(*found.misses)
    maps = []
    for kind, run in groupby(found.matches, lambda match: match.kind):
        whole = characters(dataset, kind, share)
        maps.append(whole.only([whole.position[match.id] for match in run]))
    return maps


def _differing_most(dataset: Dataset, kind: str, top: int, share: float) -> list[Characters]:
    """As each source gave them, but only those that also differ where sources can be compared."""
    found = characters(dataset, kind, share)
    is_mixed = len({organism.source for organism in dataset.organisms}) > 1
    fair = comparable_characters(dataset, kind, share) if is_mixed else found
    if kind in DEFINED:
        ids = in_order(dataset, most_telling(fair, top, dataset))
    else:
        ids = [fair.ids[column] for column in fair.differing_most(2 * top)]
        shown = found.only([found.position[id_] for id_ in ids if id_ in found.position])
        ids = sorted((shown.ids[at] for at in shown.differing_most(top)), key=found.ids.index)
    if not ids:
        reporting.warn(f"No heatmap: these organisms have the same {TITLES[kind]}.")
        return []
    reporting.note(f"The heatmap shows {len(ids)} {TITLES[kind]} that tell these organisms apart.")
    return [found.only([found.position[id_] for id_ in ids])]


def _meant(
    dataset: Dataset, given: str, built_in: Sequence[str], what: str, empty: Sequence[str] = ()
) -> tuple[str, bool]:
    """A name, and whether it is a column's. Letter case decides only between namesakes.

    A ``built_in`` name wins a tie with a column. An ``empty`` rank is the last resort.
    """
    columns = [(name, True) for name in dataset.metadata]
    first, last = ([(name, False) for name in names] for names in (built_in, empty))
    searches = (COLUMN, columns), (RANK, first + last), ("", first + columns), ("", last)
    for prefix, listed in searches:
        wanted = given.strip()[len(prefix) :].strip()
        same = [each for each in listed if each[0].strip().casefold() == wanted.casefold()]
        if same and given.strip().casefold().startswith(prefix):
            return next((each for each in same if each[0] == wanted), same[0])
    names = dict.fromkeys([*dataset.metadata, *built_in, *empty])
    raise InputError(f"Unknown {what} {given!r}; choose from {some(names, 30)}")
