"""Where a small network's nodes and labels go."""

from collections.abc import Sequence

import numpy as np

from metaphylo import memory
from metaphylo.figures import svg
from metaphylo.model.arrays import Floats, Ints
from metaphylo.store import content_key

LABEL_SIZE = 11
SHORTEST_ROW = 7
Spot = tuple[float, float, str]
_LABEL_ROOMS = (260, 160, 100)
_CELL = 3
"""Pixels to a cell of the raster that tells where there is room."""
_TAKEN = 10_000


def positions(count: int, edges: Ints) -> Floats:
    """Points about one unit apart for each hop, spread most from left to right."""
    key = ("layout", content_key(count, edges))
    return memory.results.remember(key, lambda: _packed(count, edges))


def _packed(count: int, edges: Ints) -> Floats:
    """Unconnected pieces stand side by side in rows, the largest first."""
    import networkx as nx

    graph = nx.empty_graph(count)
    graph.add_edges_from(edges.tolist())
    pieces = sorted(map(sorted, nx.connected_components(graph)), key=len, reverse=True)
    shapes = [_least_stress(nx.floyd_warshall_numpy(graph.subgraph(p), p)) for p in pieces]
    widest = max([SHORTEST_ROW, *(np.ptp(shape[:, 0]) for shape in shapes)])
    points, x, y, bottom = np.zeros((count, 2)), 0.0, 0.0, 0.0
    for piece, shape in zip(pieces, shapes, strict=True):
        width, height = np.ptp(shape, axis=0)
        if x and x + width > widest:
            x, y = 0, bottom + 1
        points[piece] = shape - shape.min(axis=0) + (x, y)
        x, bottom = x + width + 1.2, max(bottom, y + height)
    return points


def _least_stress(hops: Floats) -> Floats:
    """Kamada and Kawai's layout, started from classical scaling."""
    import networkx as nx

    if (count := len(hops)) <= 2:
        return np.column_stack([np.arange(count), np.zeros(count)])
    squares = hops**2 - (hops**2).mean(axis=0)
    values, axes = np.linalg.eigh(squares.mean(axis=1)[:, None] - squares)
    noise = np.random.default_rng(0).normal(0, 0.05, (count, 2))  # else twins would never part
    start = axes[:, -2:] * np.sqrt(abs(values[-2:]) / 2) + noise
    lengths = {node: dict(enumerate(row)) for node, row in enumerate(hops.tolist())}
    placed = nx.kamada_kawai_layout(nx.empty_graph(count), lengths, dict(enumerate(start)))
    points = np.array(list(placed.values())) @ [1, 1j]
    points *= hops.sum() / abs(points - points[:, None]).sum()
    points *= np.exp(-0.5j * np.angle((points**2).sum()))
    return np.column_stack([points.real, points.imag])


def label_places(
    labels: Sequence[str], points: Floats, edges: Ints, width: float, height: float
) -> list[Spot | None]:
    """Each label's left end and text, where it crosses fewest edges. Earlier labels choose first.

    A label that would cover a node or another label is shortened or, failing that, left out.
    """
    cost = np.zeros((int(width / _CELL) + 1, int(height / _CELL) + 1), dtype=np.int64)
    along = np.linspace(0, 1, 60)[:, None, None]
    crossed = (points[edges[:, 0]] * along + points[edges[:, 1]] * (1 - along)) // _CELL
    cost[tuple(crossed.reshape(-1, 2).astype(int).T)] = 1

    def cells(left: float, middle: float, length: float) -> Ints:
        columns = slice(max(int(left / _CELL), 0), int((left + length) / _CELL) + 1)
        return cost[columns, int((middle - 6) / _CELL) : int((middle + 6) / _CELL) + 1]

    for x, y in points:
        cells(x - 5, y, 10)[:] = _TAKEN

    def price(spot: Spot) -> float:
        """A label beside another node could be taken for that one's, and uses up its room."""
        left, middle, text = spot
        length = svg.text_width(text, LABEL_SIZE)
        beside = (abs(points - (left + length / 2, middle)) < (length / 2 + 14, 20)).all(axis=1)
        return float(cells(left, middle, length).sum() + 60 * beside.sum() - length / 5)

    def place(label: str, x: float, y: float) -> Spot | None:
        spots = []
        for text in dict.fromkeys(svg.fitted(label, LABEL_SIZE, room) for room in _LABEL_ROOMS):
            length = svg.text_width(text, LABEL_SIZE)
            centred = min(max(x - length / 2, 3), width - length - 3)
            tries = [(centred, -16), (centred, 16), (x + 11, 0), (x - 11 - length, 0)]
            tries += [(left, step) for left in (x, x - length) for step in (-16, 16)]
            spots += [(left, y + step, text) for left, step in tries if 0 <= left <= width - length]
        best = min(spots, key=price)
        if price(best) > _TAKEN / 2:
            return None
        cells(best[0] - 2, best[1], svg.text_width(best[2], LABEL_SIZE) + 4)[:] = _TAKEN
        return best

    return [place(label, x, y) for label, (x, y) in zip(labels, points.tolist(), strict=True)]
