"""Tracks: columns of coloured cells, with a cell for each row of a tree."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

import numpy as np

from metaphylo.analyses.modules.characters import Characters
from metaphylo.analyses.modules.formulas import Shares
from metaphylo.figures import palette, svg
from metaphylo.figures.colouring import Colouring, number_text
from metaphylo.model.arrays import Floats, Ints

HEADING_SIZE = 10.5
LONGEST_HEADING = 250
MOST_CELL_TIPS = 2500
"""With more cells, only the columns say what they are on hover."""
HALF = 0.5
_GAP, _GROUP_GAP, _STRIP, _BARS = 8, 4, 14, 48
_NARROWEST, _WIDEST = 11.5, 18


@dataclass(frozen=True)
class Bars:
    title: str
    values: Mapping[str, float]


Track = Characters | Colouring | Bars
"""A heatmap, a strip or bars."""
Rows = Sequence[Sequence[str]]
"""The organisms of each row: one, or a collapsed clade's."""


class Patch(NamedTuple):
    fill: str
    opacity: float = 1
    start: float = 0
    stop: float = 1
    """Shares of the column's width."""


class Cell(NamedTuple):
    patches: tuple[Patch, ...] = ()
    """Nothing where the value is unknown."""
    text: str = "Unknown"


@dataclass(frozen=True)
class Column:
    name: str
    cells: list[Cell]
    width: float
    heading: str
    note: str = ""
    group: str = ""
    start: float = 0

    @property
    def stop(self) -> float:
        return self.start + self.width

    @property
    def heading_width(self) -> float:
        note = svg.text_width(f"  {self.note}", 10) if self.note else 0
        return svg.text_width(self.heading, HEADING_SIZE) + note


def columns(tracks: Sequence[Track], rows: Rows, room: float) -> list[Column]:
    """Side by side. A heatmap's cells narrow to fit the room, while headings can be read."""
    count = sum(len(track.ids) for track in tracks if isinstance(track, Characters))
    room -= sum(_GAP + (_BARS if isinstance(track, Bars) else _STRIP) for track in tracks)
    width = min(max(room / max(count, 1) - 1, _NARROWEST), _WIDEST)
    placed: list[Column] = []
    for track in tracks:
        if isinstance(track, Characters):
            own = list(_heatmap(track, rows, width))
        else:
            own = [_bars(track, rows) if isinstance(track, Bars) else _strip(track, rows)]
        for place, column in enumerate(own):
            gap = _GROUP_GAP * (column.group != own[place - 1].group) if place else _GAP
            heading = _cut(column.heading, LONGEST_HEADING - svg.text_width(column.note, 10))
            start = gap + (placed[-1].stop if placed else 0)
            placed.append(replace(column, heading=heading, start=start))
    return placed


def groups(placed: Sequence[Column]) -> Iterator[tuple[str, float, float]]:
    """The name, start and stop of each run of columns of one class."""
    for name, run in groupby(placed, lambda column: column.group):
        if name:
            members = list(run)
            yield _cut(name, 140), members[0].start, members[-1].stop


def cells(
    placed: Sequence[Column],
    names: Sequence[str],
    pitch: float,
    area: Callable[[float, float, float, float], str],
    at: Callable[[float, float], str],
) -> list[str]:
    """``area`` outlines a span across the tracks and one of rows; ``at`` places a point."""
    with_tips = bool(names) and len(names) * len(placed) <= MOST_CELL_TIPS
    half = 0.5 - 0.5 / pitch * (pitch > 8)
    parts = []
    for column in placed:
        left, width = column.start + 0.5, column.width - 1
        shapes = defaultdict[tuple[tuple[str, ...], Patch | None], str](str)
        # Thin rows are drawn in runs, so that no seams show between them.
        runs = groupby(enumerate(column.cells), lambda item: item if pitch > 8 else item[1].patches)
        for _, run in runs:
            (first, cell), last = (members := list(run))[0], members[-1][0]
            tip = (names[first], column.name, cell.text) if with_tips else ()
            for patch in cell.patches:
                across = left + width * patch.start, left + width * patch.stop
                key = tip, Patch(patch.fill, patch.opacity)
                shapes[key] += area(*across, first - half, last + half)
            for row in () if cell.patches else range(first, last + 1):
                ends = at(left + 2, row + 0.3), at(left + min(width, _STRIP) - 2, row - 0.3)
                shapes[tip, None] += "M{}L{}".format(*ends)
        drawn = [
            svg.group([painted(data, paint)], tip=tip) if tip else painted(data, paint)
            for (tip, paint), data in shapes.items()
        ]
        parts.append(svg.group(drawn, 'class="track"', (column.name,)))
    return parts


def painted(data: str, patch: Patch | None) -> str:
    """A patch's outline, or the stroke that stands for an unknown value."""
    if patch is None:
        return svg.path(data, palette.GREY, 0.8, 'class="unknown"')
    return svg.shape(data, patch.fill, f'fill-opacity="{patch.opacity:g}"' * (patch.opacity < 1))


def shade(value: float) -> Patch:
    """Only 1 gets the full colour, so that complete stands out from nearly complete."""
    if value == 0:
        return Patch(palette.GREY, 0.13)
    return Patch(palette.DEEP_BLUE, 1 if value == 1 else round(0.12 + 0.6 * round(value, 1), 2))


def _heatmap(found: Characters, rows: Rows, width: float) -> Iterator[Column]:
    place = {id_: row for row, id_ in enumerate(found.organisms)}
    members = [[place[id_] for id_ in ids if id_ in place] for ids in rows]
    means, known = _means(found.shares if found.of == "modules" else found.values, members)
    having, _ = _means(found.values, members)
    estimates = [", estimated" * bool(found.estimated[own].any()) for own in members]

    def cell(mean: float, have: float, count: int, estimate: str) -> Cell:
        if found.of == "modules":
            text = f"{mean:.0%} complete" + f", the mean of {count:,}" * (count > 1)
            text += ", and counted as absent" * (mean > 0 and not have)
            # A module that nobody here has stays pale, however many of its steps are there.
            mean = mean if have else min(mean, HALF)
        else:
            text = f"In {mean:.0%} of {count:,}" if count > 1 else "Present" if mean else "Absent"
        return Cell((shade(mean),), text + estimate) if count else Cell()

    short = [re.sub(r",[^,]* <?=> .*", "", name) for name in found.names]  # ", glucose => pyruvate"
    for column, (id_, name) in enumerate(zip(found.ids, found.names, strict=True)):
        yield Column(
            id_ if name == id_ else f"{name} ({id_})",
            list(
                map(cell, *(each[:, column].tolist() for each in (means, having, known)), estimates)
            ),
            width,
            short[column] if short.count(short[column]) == 1 else name,
            id_ * (name != id_ and found.of != "functions"),
            _brief(found.classes[column]) if found.of == "modules" else found.classes[column],
        )


def _means(values: Shares, members: Sequence[Sequence[int]]) -> tuple[Floats, Ints]:
    """For each group of rows, and the numbers of values that are known."""
    blocks = [values[list(own)] for own in members]
    known = np.array([(~np.isnan(block)).sum(axis=0) for block in blocks])
    return np.array([np.nansum(block, axis=0) for block in blocks]) / np.maximum(known, 1), known


def _strip(colouring: Colouring, rows: Rows) -> Column:
    def cell(ids: Sequence[str]) -> Cell:
        known = [id_ for id_ in ids if id_ in colouring.groups]
        patches, start = [], 0
        sizes = Counter(map(colouring.entry, known))
        for name, colour in colouring.entries(known):
            count = sizes[name, colour]
            patches.append(Patch(colour, 1, start / len(known), (start + count) / len(known)))
            start += count
        counts = Counter(colouring.groups[id_] for id_ in known).most_common(5)
        text = ", ".join(f"{name}: {count:,}" if ids[1:] else name for name, count in counts)
        return Cell(tuple(patches), text) if known else Cell()

    return Column(colouring.title, list(map(cell, rows)), _STRIP, colouring.title)


def _bars(bars: Bars, rows: Rows) -> Column:
    low, high = min([0, *bars.values.values()]), max([0, *bars.values.values()])

    def cell(ids: Sequence[str]) -> Cell:
        if not (known := [bars.values[id_] for id_ in ids if id_ in bars.values]):
            return Cell()
        ends = sorted((end - low) / (high - low or 1) for end in (0, fmean(known)))
        text = number_text(fmean(known), 4) + f", the mean of {len(known):,}" * (len(known) > 1)
        return Cell((shade(0), Patch("currentColor", 0.55, *ends)), text)

    scale = f"{number_text(low)} to {number_text(high)}"
    return Column(bars.title, list(map(cell, rows)), _BARS, bars.title, scale)


def _brief(category: str) -> str:
    """KEGG's broad class of a module, as "Energy" for "Energy metabolism; Methane metabolism"."""
    name = re.sub(
        "^(Metabolism|Biosynthesis) of (other )?| metabolism$", "", category.split(";")[0]
    )
    return name[:1].upper() + name[1:]


def _cut(text: str, room: float) -> str:
    if svg.text_width(text, HEADING_SIZE) > room:
        text = text.replace("biosynthesis", "biosynth.").replace("degradation", "degrad.")
    return svg.fitted(text, HEADING_SIZE, room)
