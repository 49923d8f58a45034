"""RDL between many graphs: each given graph is prepared once, and all others stream past it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from metaphylo import jobs
from metaphylo.methods.rdl.bits import log_factorials
from metaphylo.methods.rdl.holders import relatives_together
from metaphylo.methods.rdl.stages import describe
from metaphylo.methods.rdl.targets import Targets, targets_of
from metaphylo.model.arrays import Floats, Ints
from metaphylo.model.distances import Distances
from metaphylo.model.views import CompoundGraphs, require_networks
from metaphylo.store import content_key

TILE_EDGES = 250_000_000
"""The edges that stream past the given graphs of one tile."""
PREPARATION = 2_500
"""Preparing a given graph costs about as much as streaming this many graphs past it."""
FEWEST_TILES = 8
MIRROR_ROWS = 128
WORTH_ORDERING = 100
"""With so many given graphs, it pays to put relatives side by side."""


class _Job(NamedTuple):
    view: CompoundGraphs
    targets: Targets
    columns: Ints
    """Where each described graph lies among the targets."""
    stage3: bool


def distances(view: CompoundGraphs, seed: int, *, stage3: bool = True) -> Distances:
    """RDL between all graphs. Nothing in it is random, so ``seed`` has no effect.

    >>> graphs = [np.array([(0, 1), (1, 2)]), np.array([(0, 1), (1, 3), (3, 0)])]
    >>> view = CompoundGraphs.from_edges(["chain", "ring"], "abcd", graphs)
    >>> distances(view, seed=0).matrix.round(2).tolist()
    [[0.0, 1.79], [1.79, 0.0]]
    """
    everyone = range(len(view.ids))
    matrix = np.empty((len(everyone), len(everyone)))
    _fill(matrix, view, everyone, everyone, stage3)
    for rows in jobs.spans(len(matrix), MIRROR_ROWS):  # `matrix += matrix.T` would copy it all
        band, onward = slice(rows.start, rows.stop), slice(rows.start, None)
        both_ways = matrix[band, onward] + matrix[onward, band].T
        matrix[band, onward], matrix[onward, band] = both_ways, both_ways.T
    return Distances(view.ids, matrix)


def between(view: CompoundGraphs, rows: Sequence[int], *, stage3: bool = True) -> Floats:
    """These rows of `distances`, to the last bit, computing no other pair.

    >>> graphs = [np.array([(0, 1), (1, 2)]), np.array([(0, 1), (1, 3), (3, 0)])]
    >>> view = CompoundGraphs.from_edges(["chain", "ring"], "abcd", graphs)
    >>> between(view, [1]).round(2).tolist()
    [[1.79, 0.0]]
    """
    everyone = range(len(view.ids))
    chosen = [everyone[row] for row in rows]
    outward, inward = np.empty((2, len(chosen), len(everyone)))
    if chosen:
        _fill(outward, view, chosen, everyone, stage3)
        _fill(inward.T, view, everyone, chosen, stage3)
    return outward + inward


def targets_among(view: CompoundGraphs, rows: Sequence[int]) -> Targets:
    sizes = np.diff(view.starts)
    require_networks(view.ids, sizes)
    edges, starts = view.edges, view.starts
    if list(rows) != list(range(len(view.ids))):
        edges = np.concatenate([view.graph(row) for row in rows])
        starts = np.cumsum([0, *sizes[list(rows)]], dtype=np.int64)
    return targets_of(edges, starts, len(view.nodes), log_factorials(len(view.nodes)))


def _fill(
    shares: Floats,
    view: CompoundGraphs,
    given: Sequence[int],
    described: Sequence[int],
    stage3: bool,
) -> None:
    """Fill in DL(G2 | G1) / DL(G2), with a row for each G1 and a column for each G2."""
    order: Ints = np.arange(len(described))
    if described == range(len(view.ids)) and len(given) >= WORTH_ORDERING:
        order = relatives_together(view.edges, view.starts)
    targets = targets_among(view, [described[place] for place in order.tolist()]).in_order()
    rows = order if given == described else np.arange(len(given))
    job = _Job(view, targets, np.argsort(order), bool(stage3))
    streamed = len(view.edges) / len(view.ids) * (len(described) + PREPARATION)
    spans = jobs.spans(
        len(given), max(1, min(int(TILE_EDGES / streamed), len(given) // FEWEST_TILES))
    )
    tiles = [np.take(given, rows[span.start : span.stop]) for span in spans]

    def key() -> str:
        return content_key("rdl", rows, view.edges, view.starts, [*given], [*described], stage3)

    for span, tile in zip(spans, jobs.run(_shares, job, tiles, "RDL", key), strict=True):
        shares[rows[span.start : span.stop]] = tile


def _shares(job: _Job, given: Ints) -> Floats:
    view, targets, columns, stage3 = job
    logs = log_factorials(len(view.nodes))
    lengths = describe(view.edges, view.starts, given, targets, logs, stage3).lengths
    return (lengths / targets.lengths).take(columns, axis=1)
