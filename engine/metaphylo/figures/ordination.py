"""An ordination as SVG, in the colours of the tree."""

from typing import TYPE_CHECKING

import numpy as np

from metaphylo.figures import palette, svg
from metaphylo.figures.names import with_initial
from metaphylo.figures.shortening import shortened
from metaphylo.figures.trees import Scene, legend
from metaphylo.figures.trees.labels import organism_dot

if TYPE_CHECKING:
    import pandas as pd

MOST_NAMED = 60
_LEFT, _TOP, _PADDING, _TALLEST = 44, 34, 26, 520


def ordination_plot(table: "pd.DataFrame", method: str, scene: Scene) -> str:
    """Both axes have one scale, so that distances on the page can be compared."""
    points = table[["pcoa1", "pcoa2"]].to_numpy() * [1, -1]
    spans, width = np.ptp(points, axis=0), scene.width - _LEFT - 12
    scale = ((np.array([width, _TALLEST]) - 2 * _PADDING) / np.maximum(spans, 1e-9)).min()
    height = max(spans[1] * scale + 2 * _PADDING, 200)
    centre = np.array([_LEFT + width / 2, _TOP + height / 2])
    places = (points - points.min(axis=0) - spans / 2) * scale + centre
    across, up = (f"PCoA {n} ({share:.0%})" for n, share in enumerate(table.attrs["explained"], 1))
    turned = f'text-anchor="middle" transform="translate(26 {centre[1]:.1f}) rotate(-90)"'
    parts = [
        svg.text(_LEFT, 16, f"Ordination of {method} distances", 14, 'font-weight="bold"'),
        svg.path(f"M{_LEFT} {_TOP}v{height:.1f}h{width}", palette.GREY),
        svg.text(centre[0], _TOP + height + 16, across, 12, 'text-anchor="middle"'),
        svg.text(0, 0, up, 12, turned),
    ]
    taken = [(x - 4, x + 4, y) for x, y in places] if len(table) <= MOST_NAMED else []
    named = {id_: with_initial(scene.names[id_]) for id_ in table.index if taken}
    names = shortened(named, 11, lambda _: 150)
    for id_, (x, y) in zip(table.index, places, strict=True):
        dot = organism_dot(x, y, 5 if taken else 3, scene.colouring.colour(id_), id_ in scene.own)
        parts.append(svg.group([dot], tip=(scene.organisms[id_].name, id_)))
        name = names.get(id_, "")
        room = svg.text_width(name, 11)
        beside = [(start, y + step) for step in (0, -7, 7) for start in (x + 8, x - 8 - room)]
        for start, row in beside if taken else ():
            clashes = any(a < start + room and start < b and abs(row - c) < 11 for a, b, c in taken)
            if not clashes and _LEFT < start < scene.width - room:
                parts.append(svg.text(start, row, name, 11))
                taken.append((start, start + room, row))
                break
    key, bottom = legend.drawn(legend.colours(scene, table.index), _TOP + height + 44, scene.width)
    return svg.document(parts + key, scene.width, bottom + 8, f"PCoA of {len(table):,} organisms")
