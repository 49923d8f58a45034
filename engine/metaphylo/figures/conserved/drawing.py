"""Small networks as SVG: one panel, or several with the same nodes in the same places."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from metaphylo.figures import svg
from metaphylo.figures.conserved import layout
from metaphylo.model.arrays import Floats

RADIUS = 5.5
MARGIN = 60
LONGEST_HOP = 150
TALLEST = 800
NARROWEST = 400
"""Pixels for a panel, and `NODE_WIDTH` for each of its nodes."""
NODE_WIDTH = 18
ROOM = 8000
"""Square pixels for a node and its label."""
LINE = 20
_TRIES = (1.0, 1.0), (1.0, 1.4), (1.25, 1.4), (1.6, 1.6)
_TRIES_UPRIGHT = (1.0, 1.0), (1.0, 1.4), (1.0, 2.0), (1.0, 2.8)
"""Factors for a panel's width and height."""


@dataclass(frozen=True)
class Style:
    colour: str
    meaning: str
    """For the legend."""
    is_faint: bool = False
    """A hollow dot or a dashed line, so that colour is never the only sign."""
    width: float = 1.6


@dataclass(frozen=True)
class Mark:
    style: Style
    tip: tuple[str, ...]


@dataclass(frozen=True)
class Panel:
    title: str
    nodes: Mapping[int, Mark]
    edges: Mapping[tuple[int, int], Mark]


def networks(
    panels: Sequence[Panel],
    labels: Mapping[int, str],
    width: float,
    *,
    arrows: bool = True,
    ringed: int | None = None,
) -> str:
    """``labels`` has every node, the most important first. A click reports a node's number."""
    place = {node: index for index, node in enumerate(labels)}
    ends = {tuple(sorted((place[a], place[b]))) for panel in panels for a, b in panel.edges}
    links = np.array(sorted(ends), dtype=np.int64).reshape(-1, 2)
    positions = layout.positions(len(place), links)
    is_upright = width < svg.NARROW  # on a phone a network grows downwards, and panels are stacked
    if is_upright:
        least, positions, tries = width, positions[:, ::-1], _TRIES_UPRIGHT
    else:
        least, tries = max(width / len(panels), NARROWEST, NODE_WIDTH * len(labels)), _TRIES
    for wider, stretch in tries:  # until every name has room
        room = least * wider
        points, height = _fitted(positions, room, stretch)
        spots = layout.label_places(list(labels.values()), points, links, room, height)
        if all(spots):
            break
    across, down = (0, height + LINE + 4) if is_upright else (room, 0)
    width, lowest = room + across * (len(panels) - 1), height + down * (len(panels) - 1)

    parts = []
    for side, panel in enumerate(panels):
        drawn = [svg.text(4, -LINE / 2, svg.fitted(panel.title, 14, room - 30), 14, svg.BOLD)]
        if side and not is_upright:
            drawn.append(svg.path(f"M-4 {-LINE}V{height:.0f}", "currentColor", 1, 'opacity="0.15"'))
        for (a, b), mark in panel.edges.items():
            back = panel.edges.get((b, a))
            both = back is not None and back.style == mark.style
            if a < b or not both:
                heads = (1 + both) * arrows
                drawn.append(_edge(points[place[a]], points[place[b]], mark, back, heads))
        for node, mark in panel.nodes.items():
            x, y = points[place[node]]
            dot = _node(x, y, mark.style, node == ringed)
            if spot := spots[place[node]]:
                look = svg.BOLD if node == ringed else 'opacity="0.55"' * mark.style.is_faint
                left, middle, name = spot
                drawn.append(svg.backing(left, middle, svg.text_width(name, layout.LABEL_SIZE)))
                dot.append(svg.text(*spot, layout.LABEL_SIZE, look))
            target = f'class="label" data-panel="{side}" data-node="{node}"'
            drawn.append(svg.group(dot, target, mark.tip))
        corner = f"{side * across:.0f} {side * down + LINE + 4:.0f}"
        parts.append(svg.group(drawn, f'transform="translate({corner})"'))

    dots = dict.fromkeys(mark.style for panel in panels for mark in panel.nodes.values())
    lines = dict.fromkeys(mark.style for panel in panels for mark in panel.edges.values())
    key, bottom = legend(list(dots), list(lines), width, lowest + LINE + 12)
    return svg.document(parts + key, width, bottom, "; ".join(panel.title for panel in panels))


def legend(
    dots: Sequence[Style], lines: Sequence[Style], width: float, y: float
) -> tuple[list[str], float]:
    """Its parts, from ``y`` down, and where it ends."""
    parts, x = [], 4.0
    for style in sorted(dict.fromkeys([*dots, *lines]), key=lambda s: (s.is_faint, s.meaning)):
        length = svg.text_width(style.meaning, 12) + 54
        if x > 4 and x + length > width:
            x, y = 4, y + LINE
        if style in lines:
            parts.append(_line(f"M{x:.0f} {y:.0f}h28", style))
        if style in dots:
            parts += _node(x + 14 + 6 * (style not in lines), y, style, False)
        parts.append(svg.text(x + 34, y, style.meaning))
        x += length
    return parts, y + LINE


def _fitted(points: Floats, width: float, stretch: float) -> tuple[Floats, float]:
    """In pixels, and the height that they need. Labels are wide, so hops are wider than tall."""
    points = points - points.min(axis=0)
    across, down = np.maximum(points.max(axis=0), 1e-6)
    x_scale = min((width - 2 * MARGIN) / across, LONGEST_HOP + 3 * len(points))
    crowd = ROOM * len(points) / (across * x_scale + 2 * MARGIN) / down
    y_scale = stretch * min(max(0.65 * x_scale, 45, min(crowd, 1.5 * x_scale)), TALLEST / down)
    corner = (width - across * x_scale) / 2, MARGIN / 2
    return points * (x_scale, y_scale) + corner, down * y_scale + MARGIN


def _node(x: float, y: float, style: Style, is_ringed: bool) -> list[str]:
    outline = f'stroke="{style.colour}" stroke-width="1.3" fill-opacity="0"' * style.is_faint
    dot = [svg.dot(x, y, RADIUS - 1.5 * style.is_faint, style.colour, outline)]
    if is_ringed:
        dot.append(svg.dot(x, y, RADIUS + 3, "none", 'stroke="currentColor" stroke-width="1.8"'))
    return dot


def _line(data: str, style: Style) -> str:
    return svg.path(data, style.colour, style.width, 'stroke-dasharray="4 3"' * style.is_faint)


def _edge(source: Floats, target: Floats, mark: Mark, back: Mark | None, heads: int) -> str:
    """Two directions share a line if they look alike, and else run side by side."""
    start, end = complex(*source), complex(*target)
    step = (end - start) / (abs(end - start) or 1)
    apart = back is not None and back.style != mark.style
    gap = min(RADIUS + 2, abs(end - start) / 3)
    start, end = start + step * (gap + 3j * apart), end - step * (gap - 3j * apart)

    def through(*points: complex) -> str:
        return "M" + "L".join(f"{point.real:.1f} {point.imag:.1f}" for point in points)

    shaft = through(start + step * 5 * (heads == 2), end - step * 5 * (heads > 0))
    parts = [svg.path(through(start, end), "#000", 9, 'opacity="0"'), _line(shaft, mark.style)]
    for tip, way in [(end, step), (start, -step)][:heads]:
        head = through(tip, tip - way * (8 + 3.4j), tip - way * (8 - 3.4j))
        parts.append(f'<path d="{head}Z" fill="{mark.style.colour}"/>')
    lines = mark.tip if apart or not back or not heads else _both_ways(mark.tip, back.tip)
    return svg.group(parts, 'class="edge"', lines)


def _both_ways(forth: tuple[str, ...], back: tuple[str, ...]) -> tuple[str, ...]:
    if forth[1:] == back[1:]:
        return forth[0].replace("→", "⇄"), *forth[1:]
    return *forth, "", *back
