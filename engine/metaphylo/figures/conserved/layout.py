"""Where a small network's nodes and labels go."""

from collections.abc import Sequence

import numpy as np

from metaphylo import memory
from metaphylo.figures import svg
from metaphylo.model.arrays import Floats, Ints
from metaphylo.store import content_key

LABEL_SIZE = 11
SHORTEST_ROW = 7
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
) -> list[tuple[float, float, str] | None]:
    """Each label's left end and text, where it crosses fewest edges. Earlier labels choose first.

    A label that would cover a node or another label is shortened or, failing that, left out.
    """
    cost = np.zeros((int(width / _CELL) + 1, int(height / _CELL) + 1), dtype=np.int64)
    along = np.linspace(0, 1, 60)[:, None, None]
    crossed = (points[edges[:, 0]] * along + points[edges[:, 1]] * (1 - along)) // _CELL
    cost[tuple(crossed.reshape(-1, 2).astype(int).T)] = 1

    def cells(left: float, middle: float, length: float) -> Ints:
        columns = slice(int(left / _CELL), int((left + length) / _CELL) + 1)
        return cost[columns, int((middle - 6) / _CELL) : int((middle + 6) / _CELL) + 1]

    for x, y in points:
        cells(x - 5, y, 10)[:] = _TAKEN

    def place(label: str, x: float, y: float) -> tuple[float, float, str] | None:
        for room in min(260, width / 2.5), 150, 100:
            text = svg.fitted(label, LABEL_SIZE, room)
            length = svg.text_width(text, LABEL_SIZE)
            right, left, centred = x + 11, x - 11 - length, x - length / 2
            spots = [(centred, y - 16), (centred, y + 16), (right, y), (left, y)]
            spots += [(side, y + step) for side in (right - 12, left + 12) for step in (-15, 15)]
            spots += [(min(max(centred, 0), width - length), y + step) for step in (-15, 15)]
            spots = [spot for spot in spots if 0 <= spot[0] <= width - length and spot[1] > 6]
            best = min(spots, key=lambda spot: cells(spot[0], spot[1], length).sum(), default=None)
            if best and cells(*best, length).sum() < _TAKEN:
                cells(*best, length)[:] = _TAKEN
                return *best, text
        return None

    return [place(label, x, y) for label, (x, y) in zip(labels, points.tolist(), strict=True)]
