"""From the names that users give to the colours and tracks of a figure."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from metaphylo import memory
from metaphylo.analyses.modules.characters import (
    KINDS,
    TITLES,
    Characters,
    characters,
    comparable_characters,
)
from metaphylo.analyses.modules.definitions import class_order, modules
from metaphylo.api.results import Result
from metaphylo.errors import InputError, at_least, some
from metaphylo.figures import palette
from metaphylo.figures.colouring import Colouring, by_column, by_rank, numbers_of, telling_rank
from metaphylo.figures.trees.scene import AUTO, NONE
from metaphylo.figures.trees.tracks import Bars, Track
from metaphylo.model.dataset import Dataset
from metaphylo.model.taxonomy import RANKS, name_at

TOP = 30
MOST_COLUMNS = 200
Heatmap = str | Sequence[str] | Characters | None
"""A kind, such as "modules", for those that differ most; or ids."""
Tracks = str | Sequence[str | Track]
_ID = {"modules": r"M\d{5}", "kos": r"K\d{5}", "enzymes": r"\d+(\.[\dn-]+){3}", "reactions": ".*"}


def colouring_of(dataset: Dataset, colour: str) -> Colouring:
    name = _named(colour, [*dataset.metadata, AUTO, *RANKS], "colour")
    if name in dataset.metadata:
        return by_column(name, dataset.metadata[name])
    return by_rank(dataset.organisms, telling_rank(dataset.organisms) if name == AUTO else name)


def track_names(dataset: Dataset) -> list[str]:
    """What these organisms have to show in a strip or as bars."""
    organisms = dataset.organisms
    built_in = ["completeness"] * any(o.completeness is not None for o in organisms)
    built_in += ["reactions"] * dataset.has_reactions
    ranks = [rank for rank in RANKS if any(name_at(o.lineage, rank) for o in organisms)]
    return list(dict.fromkeys([*dataset.metadata, *built_in, *ranks]))


def tracks_of(
    dataset: Dataset, tracks: Tracks, heatmap: Heatmap, top: int
) -> Result[tuple[Track, ...]]:
    """Strips and bars in the order given, then the heatmap."""
    known = track_names(dataset) if tracks else []
    if isinstance(tracks, str):
        tracks = [tracks] if tracks in known else [n for n in tracks.split(",") if n.strip()]
    drawn = [
        _track(dataset, _named(each, known, "track"), turn) if isinstance(each, str) else each
        for turn, each in enumerate(tracks, 1)
    ]
    if isinstance(heatmap, Characters):
        maps = Result([heatmap])
    else:
        words = tuple(
            re.findall(r"[^\s,;]+", heatmap) if isinstance(heatmap, str) else heatmap or ()
        )
        key = ("heatmap", dataset.digest, words, top)
        maps = memory.results.remember(key, lambda: _heatmaps(dataset, words, top))
    if (count := len(drawn) + sum(len(each.ids) for each in maps.value)) > MOST_COLUMNS:
        raise InputError(f"A figure holds up to {MOST_COLUMNS} columns of tracks, not {count:,}")
    maps = maps.noting(note for each in maps.value for note in each.notes)
    return maps.holding((*drawn, *(each for each in maps.value if each.ids)))


def _track(dataset: Dataset, name: str, turn: int) -> Track:
    if name in dataset.metadata:
        numbers = numbers_of(dataset.metadata[name])
        many = len(set(numbers.values())) > len(palette.ORDERED)
        return Bars(name, numbers) if many else by_column(name, dataset.metadata[name], turn)
    if name == "completeness":
        shares = {o.id: o.completeness for o in dataset.organisms}
        return Bars("Completeness, %", {i: 100 * v for i, v in shares.items() if v is not None})
    if name == "reactions":
        counts = dataset.count(dataset.catalogue.reactions).tolist()
        return Bars("Reactions", dict(zip(dataset.ids, counts, strict=True)))
    return by_rank(dataset.organisms, name)


def _heatmaps(dataset: Dataset, words: Sequence[str], top: int) -> Result[list[Characters]]:
    kind = words[0].lower() if len(words) == 1 else ""
    if not words or kind == NONE:
        return Result([])
    if kind in KINDS:
        return _differing_most(dataset, kind, at_least(1, top, "top"))
    ids = dict.fromkeys(re.sub(r"(?i)^(ec|ko|md|rn):", "", word) for word in words)
    maps, lacking = [], []
    for kind, run in groupby(ids, _kind_of):
        found, columns = characters(dataset, kind), []
        for id_ in run:
            if (column := found.position.get(id_, found.position.get(id_.upper()))) is None:
                lacking.append(id_)
            else:
                columns.append(column)
        maps.append(found.only(columns))
    if len(lacking) == len(ids):
        raise InputError(
            f"None of these organisms has {some(lacking)}. A heatmap takes ids such as M00001, "
            f"K00844, 2.7.1.1 or R00299, or one of the words {', '.join(KINDS)}"
        )
    missed = f"The heatmap leaves out {some(lacking, 20)}, which none of these organisms has."
    return Result(maps, warnings=(missed,) * bool(lacking))


def _differing_most(dataset: Dataset, kind: str, top: int) -> Result[list[Characters]]:
    """As each source gave them, but only those that also differ where sources can be compared."""
    found = characters(dataset, kind)
    if len({organism.source for organism in dataset.organisms}) > 1:
        fair = comparable_characters(dataset, kind)
        ids = [fair.ids[column] for column in fair.differing_most(2 * top)]
        found = found.only([found.position[id_] for id_ in ids if id_ in found.position])
    columns = found.differing_most(top).tolist()
    if not columns:
        return Result([], warnings=(f"No heatmap: these organisms have the same {TITLES[kind]}.",))
    columns.sort(key=lambda at: class_order(modules()[found.ids[at]]) if kind == "modules" else at)
    note = f"The heatmap shows the {len(columns)} {TITLES[kind]} that differ most."
    return Result([found.only(columns)], (note,))


def _kind_of(id_: str) -> str:
    return next(kind for kind, form in _ID.items() if re.fullmatch(form, id_, re.IGNORECASE))


def _named(given: str, names: Iterable[str], what: str) -> str:
    """The name that the user means, whatever the letter case."""
    listed = list(names)
    same = [name for name in listed if name.casefold() == given.strip().casefold()]
    if not same:
        raise InputError(f"Unknown {what} {given!r}; choose from {some(listed, 30)}")
    return given if given in same else same[0]
