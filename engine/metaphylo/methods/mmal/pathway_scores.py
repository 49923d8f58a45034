"""From each pathway's scores to distances: 1 minus the mean score."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from metaphylo import jobs
from metaphylo.errors import InputError, some
from metaphylo.methods.explanation import PairExplanation, Part, sole_holder
from metaphylo.methods.mmal.alignment import align
from metaphylo.methods.mmal.module_graphs import ModuleGraphs, module_graphs
from metaphylo.methods.mmal.options import Options
from metaphylo.methods.mmal.overlap import add_scores
from metaphylo.model.arrays import Floats, Ints
from metaphylo.model.distances import Distances
from metaphylo.model.pathway_graphs import PathwayGraphs
from metaphylo.store import content_key
from metaphylo.trees.building import RankedDistances

TILE_ROWS = 128


@dataclass(frozen=True, eq=False)
class PathwayScores:
    """One pathway's organisms × organisms scores, held by distinct graph and found on demand."""

    pathway: str
    graph_of: Ints
    """Each organism's graph, numbered as they first appear."""
    graphs: ModuleGraphs
    all_modules: bool

    def pair(self, first: int, second: int) -> float:
        """The score of two organisms, given by their rows."""
        sums = np.zeros((1, 2))
        add_scores(self.graphs, self.graph_of[[first, second]], 1, self.all_modules, sums)
        return float(sums[0, 0])


def used_pathways(view: PathwayGraphs, share: float) -> list[str]:
    """The pathways in which at least this share of the organisms have a reaction."""
    holders = {id_: int(graphs.holders.sum()) for id_, graphs in view.pathways.items()}
    if used := [id_ for id_, count in holders.items() if count and count / len(view.ids) >= share]:
        return used
    widest = max(holders, key=holders.__getitem__)
    lacking = [view.ids[row] for row in np.flatnonzero(~view.pathways[widest].holders)]
    workable = min(Options.share, holders[widest] * 1000 // len(view.ids) / 1000)
    raise InputError(
        f"No pathway is common to {_whom(view, share)}: the most widespread, {widest}, is missing "
        f"from {some(lacking)}. Leave {'them' if lacking[1:] else 'it'} out, or set MMAL's option "
        f"share={workable:g} to use the pathways that {workable * 100:g}% of the organisms have"
    )


def pathway_scores(view: PathwayGraphs, seed: int, **options: Any) -> list[PathwayScores]:
    """The scores of each used pathway, in order. Takes the fields of `Options`."""
    chosen = Options(**options)

    def prepare(view: PathwayGraphs, pathway: str) -> PathwayScores:
        graph_of, graphs = module_graphs(align(view, pathway, seed, **options))
        return PathwayScores(pathway, graph_of, graphs, bool(chosen.all_modules))

    return list(jobs.run(prepare, view, used_pathways(view, chosen.share), "Aligning pathways"))


def distances(view: PathwayGraphs, seed: int, **options: Any) -> Distances:
    """MMAL distances. Takes the fields of `Options`; ``seed`` breaks ties between modules."""
    pathways = pathway_scores(view, seed, **options)
    whom = _whom(view, Options(**options).share)
    note = f"MMAL used {len(pathways)} of {len(view.pathways)} pathways: those common to {whom}."
    return RankedDistances(view.ids, _matrix(len(view.ids), pathways), (note,), _ranks(view))


def _ranks(view: PathwayGraphs) -> tuple[int, ...]:
    """Organisms in the order of their reactions, so that renaming them moves no tie."""
    packed = np.hstack([np.packbits(graphs.present, axis=1) for graphs in view.pathways.values()])
    order = sorted(range(len(packed)), key=lambda row: packed[row].tobytes())
    return tuple(np.argsort(order).tolist())


def _matrix(organisms: int, pathways: Sequence[PathwayScores]) -> Floats:
    """Memory holds the result, the aligned graphs and one strip of rows a thread."""

    def key() -> str:
        parts = [(each.graph_of, each.all_modules, *each.graphs) for each in pathways]
        return content_key("mmal", TILE_ROWS, *(part for own in parts for part in own))

    tiles = jobs.spans(organisms, TILE_ROWS)
    matrix = np.empty((organisms, organisms))
    strips = jobs.run(_strip, pathways, tiles, "Scoring pathways", key)
    for rows, strip in zip(tiles, strips, strict=True):
        matrix[rows.start : rows.stop, : rows.stop] = strip
        matrix[: rows.stop, rows.start : rows.stop] = strip.T
    np.fill_diagonal(matrix, 0)
    return matrix


def _strip(pathways: Sequence[PathwayScores], rows: range) -> Floats:
    """The distances from some organisms to all up to the last of them."""
    sums = np.zeros((len(rows), rows.stop))
    for each in pathways:
        add_scores(each.graphs, each.graph_of, rows.start, each.all_modules, sums)
    square = sums[:, rows.start :]
    np.maximum(square, square.T, out=square)
    sums /= len(pathways)
    return np.subtract(1, sums, out=sums)


def _whom(view: PathwayGraphs, share: float) -> str:
    part = "all" if share == 1 else f"at least {share * 100:g}% of the"
    return f"{part} {len(view.ids):,} organisms"


def explain_pair(view: PathwayGraphs, a: int, b: int, seed: int, **options: Any) -> PairExplanation:
    """A pathway's part is how far the pair scores below the better of the two against itself."""
    pathways = pathway_scores(view, seed, **options)
    parts, baseline = [], 0.0
    for each in pathways:
        score = each.pair(a, b)
        best = max(score, each.pair(a, a), each.pair(b, b))
        baseline += (1 - best) / len(pathways)
        if best > score:
            holder = sole_holder(view.ids, view.pathways[each.pathway].holders, a, b)
            parts.append(Part(each.pathway, (best - score) / len(pathways), holder))
    reading = (
        f"Differences in {len(parts)} of the {len(pathways)} pathways make up "
        f"{sum(part.value for part in parts):.3f} of the distance. The other {baseline:.3f} would "
        "also lie between identical organisms, because MMAL scores only a part of each pathway. "
        "KEGG's pathways share reactions, so an organism may have just a fragment of one listed."
    )
    return PairExplanation("pathway", "Part of the distance", parts, reading, baseline)
