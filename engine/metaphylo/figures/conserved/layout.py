"""Where a small network's nodes and labels go."""

from collections.abc import Sequence

import numpy as np

from metaphylo import memory
from metaphylo.figures import svg
from metaphylo.model.arrays import Floats, Ints
from metaphylo.store import content_key

LABEL_SIZE = 11
_CELL = 3
"""Pixels to a cell of the raster that tells where there is room."""
_TAKEN = 10_000


def positions(count: int, edges: Ints) -> Floats:
    """Points about one unit apart for each hop, spread most from left to right."""
    key = ("layout", content_key(count, edges))
    return memory.results.remember(key, lambda: _least_stress(count, edges))


def _least_stress(count: int, edges: Ints) -> Floats:
    """Kamada and Kawai's layout, started from classical scaling."""
    import networkx as nx

    if count < 2:
        return np.zeros((count, 2))
    graph = nx.empty_graph(count)
    graph.add_edges_from(edges.tolist())
    hops = nx.floyd_warshall_numpy(graph)
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max() / 2 + 1.5
    squares = hops**2 - (hops**2).mean(axis=0)
    values, axes = np.linalg.eigh(squares.mean(axis=1)[:, None] - squares)
    noise = np.random.default_rng(0).normal(0, 0.05, (count, 2))  # else twins would never part
    start = axes[:, -2:] * np.sqrt(abs(values[-2:]) / 2) + noise
    lengths = {node: dict(enumerate(row)) for node, row in enumerate(hops.tolist())}
    placed = nx.kamada_kawai_layout(graph, lengths, dict(enumerate(start)))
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
        return cost[columns, int((middle - 5) / _CELL) : int((middle + 5) / _CELL) + 1]

    for x, y in points:
        cells(x - 5, y, 10)[:] = _TAKEN

    def place(label: str, x: float, y: float) -> tuple[float, float, str] | None:
        for room in min(210, width / 3), min(140, width / 4), 90:
            text = svg.fitted(label, LABEL_SIZE, room)
            length = svg.text_width(text, LABEL_SIZE)
            right, left, centred = x + 11, x - 11 - length, x - length / 2
            spots = [(centred, y - 16), (centred, y + 16), (right, y), (left, y)]
            spots += [(side, y + step) for side in (right - 12, left + 12) for step in (-15, 15)]
            spots = [spot for spot in spots if 0 <= spot[0] <= width - length and spot[1] > 5]
            best = min(spots, key=lambda spot: cells(spot[0], spot[1], length).sum(), default=None)
            if best and cells(*best, length).sum() < _TAKEN:
                cells(*best, length)[:] = _TAKEN
                return *best, text
        return None

    return [place(label, x, y) for label, (x, y) in zip(labels, points.tolist(), strict=True)]
