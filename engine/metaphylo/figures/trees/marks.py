"""The marks that every shape of tree has: branches, nodes, their small print and the scale bar."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from metaphylo.figures import palette, svg
from metaphylo.figures.trees.labels import MIXED_OUTLINE, NOTE_SIZE, Label, clade_tip, given_name
from metaphylo.figures.trees.outline import Outline
from metaphylo.figures.trees.scene import Key, Panel, Scene

MARGIN = 10
GUIDE = 'stroke-dasharray="1 3" opacity="0.45"'
Point = tuple[float, float]
_DASHES = 'stroke-dasharray="5 2.5"'


def target(side: int, node: int) -> str:
    """The attributes by which the dashboard knows what was clicked."""
    return f'data-panel="{side}" data-node="{node}"'


def branch(data: str, key: Key | None, thinning: float = 1) -> str:
    if key is None:
        return svg.path(data, "currentColor", 1.1 * thinning, 'opacity="0.75"')
    return svg.path(data, key.colour, round(key.width * thinning, 2), _DASHES * key.dashed)


def branch_target(data: str, panel: Panel, side: int, node: int, pitch: float) -> str:
    """Room along a branch to point at and click, if it has something to say."""
    if not (tip := tuple(panel.tip(node))):
        return ""
    room = svg.path(data, palette.AMBER, round(min(pitch, 11), 1), 'stroke-opacity="0"')
    return svg.group([room], f'class="branch" {target(side, node)}', tip)


def wedge(data: str, label: Label, attributes: str) -> str:
    if label.colour is None:
        shape = svg.shape(data, "currentColor", f'fill-opacity="0" {MIXED_OUTLINE}')
    else:
        shape = svg.shape(data, label.colour, f'fill-opacity="0.45" stroke="{label.colour}"')
    return svg.group([shape], attributes, label.tip)


def nodes(
    panel: Panel, side: int, scene: Scene, points: Mapping[int, Point], pitch: float
) -> list[str]:
    """The marks on the nodes. Inner ones have room around them to click."""
    drawn, size = [], 1 if pitch > 8 else 0.55
    for node, (x, y) in points.items():
        parts = []
        if (share := panel.pie(node)) is not None:
            parts.append(pie(x, y, 4.8 * size, share, panel.pie_key.colour))
        if node == panel.selected:
            ring = f'stroke="{palette.AMBER}" stroke-width="2.5"'
            parts.append(svg.dot(x, y, 7.5, "none", ring))
        if not panel.tree.children[node]:
            drawn += parts
            continue
        if (support := panel.support(node)) is not None:
            trusted = panel.trusted is not None and support >= panel.trusted
            parts.append(support_dot(x, y, size * (1.5 + 2 * support), trusted))
        if panel.by_loss(node):
            parts.append(loss_mark(x, y))
        halo = svg.dot(x, y, 8 * size, "currentColor", 'class="halo" fill-opacity="0"')
        attributes = f'class="clade" {target(side, node)}'
        drawn.append(svg.group([halo, *parts], attributes, clade_tip(panel, node, scene)))
    return drawn


def small_print(
    panel: Panel,
    outline: Outline,
    points: Mapping[int, Point],
    spots: Callable[[int, float, bool], Iterable[Point]],
) -> tuple[list[str], int]:
    """Numbers and taxon names at the branches, and how many numbers found no room.

    ``spots`` gives the left ends to try, for a node, a text's width and whether it is a name.
    """
    taken = defaultdict[int, list[tuple[float, float, float, float]]](list)

    def take(left: float, right: float, y: float, half_height: float) -> None:
        for band in range(int(y // 11) - 1, int(y // 11) + 2):
            taken[band].append((left, right, y, half_height + 5.5))

    def is_free(x: float, y: float, width: float) -> bool:
        near = taken[int(y // 11)]
        return not any(x < b and a < x + width and abs(y - row) < h for a, b, row, h in near)

    rows, numbers, names = set(outline.rows), dict[int, list[tuple[str, str]]](), {}
    for node in outline.nodes:
        support = _support_text(panel, node) if node and panel.tree.children[node] else ""
        # The two branches at the root are one split, which needs one number.
        if panel.tree.children[0][1:] == (node,) and (support, "") in numbers.get(1, ()):
            support = ""
        words = [*panel.words(node), *[(support, "")] * bool(support)]
        if words:
            numbers[node] = words
        if node and node not in rows and (name := given_name(panel, node)):
            names[node] = [(name, "")]
        if panel.support(node) is not None or panel.pie(node) is not None:
            take(points[node][0] - 4, points[node][0] + 4, points[node][1], 3)

    parts, left_out = [], 0
    widest_first = sorted(numbers, key=lambda n: -key.width if (key := panel.branch(n)) else 0)
    texts = [(node, numbers[node], False) for node in widest_first]
    for node, words, is_name in texts + [(node, name, True) for node, name in names.items()]:
        width = svg.text_width(" ".join(text for text, _ in words), NOTE_SIZE)
        spot = next((s for s in spots(node, width, is_name) if is_free(*s, width)), None)
        if spot is None:
            left_out += not is_name
            continue
        x, y = spot
        take(x - 3, x + width + 3, y, 5.5)
        parts.append(svg.backing(x - 1, y, width + 2))
        for text, colour in words:
            ink = f'fill="{colour}"' if colour else 'fill-opacity="0.8"'
            parts.append(svg.text(x, y, text, NOTE_SIZE, f'class="note" {ink}'))
            x += svg.text_width(f"{text} ", NOTE_SIZE)
    return parts, left_out


def _support_text(panel: Panel, node: int) -> str:
    share = panel.support(node)
    return panel.given_support(node) if share is None else f"{100 * share:.0f}"


def scale_bar(outline: Outline, pixels: float, x: float, y: float, direction: int) -> list[str]:
    """A round length of at most a third of the tree's depth, which is ``pixels`` wide."""
    if not outline.scale:
        return []
    power = 10 ** math.floor(math.log10(outline.scale / 3))
    length = max(step * power for step in (1, 2, 5) if step * power <= outline.scale / 2.999)
    end = x + direction * pixels * length / outline.scale
    style = f'class="scale" {svg.END * (direction < 0)}'
    return [
        svg.path(f"M{x:.1f} {y - 3:.1f}v6m0 -3H{end:.1f}m0 -3v6", "currentColor"),
        svg.text(end + direction * 6, y, f"{length:g}", 11, style),
    ]


def support_dot(x: float, y: float, radius: float, is_filled: bool) -> str:
    outline = 'stroke="currentColor" stroke-width="0.8"'
    if is_filled:
        return svg.dot(x, y, radius, "currentColor", outline)
    return svg.dot(x, y, radius, "#fff", f'class="paper" {outline}')


def loss_mark(x: float, y: float) -> str:
    return svg.path(f"M{x - 6.5:.1f} {y - 4.5:.1f}h13l-6.5 11.5z", palette.PURPLE, 1.8)


def pie(x: float, y: float, radius: float, share: float, colour: str) -> str:
    rim = f'stroke="{colour}" stroke-width="0.9"'
    if share > 0.98:
        return svg.dot(x, y, radius, colour, rim)
    turn = math.tau * share
    end = f"{x + radius * math.sin(turn):.1f} {y - radius * math.cos(turn):.1f}"
    sector = f"M{x:.1f} {y:.1f}v{-radius:.1f}A{radius:.1f} {radius:.1f} 0 {share > 0.5:d} 1 {end}z"
    return svg.dot(x, y, radius, "#fff", f'class="paper" {rim}') + svg.shape(sector, colour)
