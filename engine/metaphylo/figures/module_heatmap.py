"""The heatmap of modules or functions: a row for each, a column an organism."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from metaphylo.analyses.modules.characters import Characters
from metaphylo.analyses.modules.completeness import share_text
from metaphylo.figures import palette, svg
from metaphylo.figures.names import short_names
from metaphylo.model.dataset import Dataset, Organism
from metaphylo.model.matching.names import with_initial

ROW, NARROWEST_COLUMN, WIDEST_COLUMN = 18, 15, 34
COUNTS = 58
"""The width of the last column, which counts the organisms that have a module."""
NAMES = 150
"""The most room for an organism's name."""
SLANT = 60
ESTIMATED = "≈"
_FAINT = 'fill-opacity="0.7"'


def most_columns(width: int) -> int:
    return (width - _label_room(width) - COUNTS) // NARROWEST_COLUMN


def width_for(columns: int) -> int:
    return max(svg.PRINT_WIDTH, _label_room(10_000) + COUNTS + NARROWEST_COLUMN * columns)


def module_heatmap(dataset: Dataset, found: Characters, rows: Sequence[int], width: int) -> str:
    """Of these rows of the dataset. A cell's panel is its organism's row; its node, its column."""
    organisms = [dataset.organisms[row] for row in rows]
    room = _label_room(width)
    step = min(WIDEST_COLUMN, (width - room - COUNTS) / len(rows))
    longest = max(svg.text_width(name, 12) for name in found.names)
    left = min(longest + 20, width - COUNTS - step * len(rows), 1.4 * room)
    parts, y = _legend(found, width)
    marked = found.estimated[list(rows)] & ~found.estimated.all()
    header, y = _header(organisms, marked.tolist(), left, step, y, width)
    parts += header
    right = left + step * len(rows)
    for category, columns in groupby(range(len(found.ids)), lambda c: _heading(found.classes[c])):
        title = svg.fitted(category, 12.5, width * 0.92)
        parts.append(svg.text(0, y + ROW * 0.7, title, 12.5, 'font-weight="bold"'))
        y += ROW * 1.25
        for column in columns:
            id_, name, values = found.ids[column], found.names[column], found.values[:, column]
            label = svg.text(6, y + ROW / 2, _shortened(name, left - 14), 12)
            parts.append(svg.group([label], tip=(name, id_, found.classes[column])))
            for place, (row, organism) in enumerate(zip(rows, organisms, strict=True)):
                has, share = values[row], found.shares[row, column]
                tip = (organism.name, name, _verdict(has, share, found.estimated[row]))
                cell = _cell(left + step * place, y, step, has, share)
                parts.append(svg.group(cell, f'data-panel="{row}" data-node="{column}"', tip))
            having = f"{np.count_nonzero(values == 1):,}"
            count = svg.text(right + 6, y + ROW / 2, having, 11, _FAINT)
            parts.append(svg.group([count], tip=(f"Present in {having} of {len(dataset):,}",)))
            y += ROW
    return svg.document(parts, width, y + 4, f"The {found.of} of each organism", scrolls=True)


def _label_room(width: int) -> int:
    return min(int(width * 0.42), 380)


def _heading(category: str) -> str:
    """Energy metabolism is split further, since that is where the ways of life are."""
    broad, _, narrow = category.partition("; ")
    return narrow if broad.startswith("Energy") else broad


def _shortened(name: str, room: float) -> str:
    """KEGG's names end in details, such as "glucose => pyruvate"."""
    name = name.replace("=>", "→")
    if svg.text_width(name, 12) <= room:
        return name
    while svg.text_width(name + "…", 12) > room:
        name = name[:-1]
    return name.rstrip(" ,") + "…"


def _header(
    organisms: Sequence[Organism],
    estimated: list[bool],
    left: float,
    step: float,
    y: float,
    width: int,
) -> tuple[list[str], float]:
    names = short_names(organisms)
    marked = [
        f"{ESTIMATED} " * is_estimated + with_initial(names[each.id])
        for each, is_estimated in zip(organisms, estimated, strict=True)
    ]
    labels = [svg.fitted(name, 11.5, NAMES if width > 600 else 2 * COUNTS) for name in marked]
    y += 0.87 * max(svg.text_width(label, 11.5) for label in labels) + 10
    parts = []
    for place, (organism, label) in enumerate(zip(organisms, labels, strict=True)):
        x = left + step * (place + 0.5)
        text = svg.text(x, y, label, 11.5, f'transform="rotate(-{SLANT} {x:.1f} {y:.1f})"')
        parts.append(svg.group([text], tip=(organism.name, organism.id)))
    return parts, y - 4


def _cell(x: float, y: float, width: float, has: float, share: float) -> list[str]:
    """What an organism lacks stays pale: nine tenths of the Calvin cycle fix no carbon."""
    if np.isnan(has):
        blank = svg.box(x, y, width - 1.5, ROW - 1.5, palette.GREY, 0)
        return [blank, svg.dot(x + width / 2 - 0.75, y + ROW / 2 - 0.75, 1.6, palette.GREY)]
    opacity = round(float(0.3 + 0.7 * share**2 if has else 0.08 + 0.2 * share**2), 2)
    return [svg.box(x, y, width - 1.5, ROW - 1.5, palette.BLUE if share else palette.GREY, opacity)]


def _verdict(has: float, share: float, estimated: bool) -> str:
    if np.isnan(has):
        return "Not known: the data cannot decide"
    steps = f", with {share_text(share)}" * bool(share)
    return ("Present" if has else "Absent") + steps + ", estimated from reactions" * bool(estimated)


def _legend(found: Characters, width: int) -> tuple[list[str], float]:
    keys = {"present": (1, 1.0), "with gaps": (1, 0.75), "some steps": (0, 0.7), "none": (0.0, 0.0)}
    keys |= {"not known": (np.nan, np.nan)} if np.isnan(found.values).any() else {}
    parts, x, y = [], 0.0, 0.0
    for label, (has, share) in keys.items():
        x, y = (x, y) if x + ROW + svg.text_width(label, 11) < width else (0, y + ROW + 2)
        parts += [
            *_cell(x, y, ROW, has, share),
            svg.text(x + ROW + 2, y + ROW / 2, label, 11, _FAINT),
        ]
        x += ROW + 12 + svg.text_width(label, 11)
    if found.estimated.any():
        x, y = (x + 8, y) if width > 700 else (0, y + ROW + 2)
        who = "All are" if found.estimated.all() else ESTIMATED
        parts.append(svg.text(x, y + ROW / 2, f"{who} estimated from reactions", 11, _FAINT))
    return parts, y + ROW
