"""The RDL paper's first check: how often a detour by a third organism is shorter than the way."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from metaphylo import jobs, memory
from metaphylo.accelerate import kernel
from metaphylo.analyses.phylogeny import inference
from metaphylo.methods.recipe import Recipe
from metaphylo.model.arrays import Floats
from metaphylo.model.dataset import Dataset
from metaphylo.model.distances import Distances

ROUNDING = 1e-9
WORST = 10
TILE_STEPS = 200_000_000


class Breach(NamedTuple):
    first: str
    second: str
    via: str
    direct: float
    detour: float


@dataclass(frozen=True)
class Triangles:
    triplets: int
    broken: int
    worst: list[Breach]
    """The pairs whose shortest detour saves most, each with that detour."""


def of(dataset: Dataset, recipe: Recipe) -> Triangles:
    inference.require_three(dataset)
    return memory.results.remember(
        ("triangles", dataset.digest, recipe), lambda: check(inference.distances(dataset, recipe))
    )


def table(checked: Mapping[Recipe, Triangles]) -> pd.DataFrame:
    """One row a method, with its worst triplet if it has one."""
    rows = [
        {
            "method": recipe.method.name,
            "triplets": found.triplets,
            "broken": found.broken,
            "share": found.broken / found.triplets,
            **(found.worst[0]._asdict() if found.worst else {}),
        }
        for recipe, found in checked.items()
    ]
    return pd.DataFrame(rows, columns=["method", "triplets", "broken", "share", *Breach._fields])


def worst_table(checked: Mapping[Recipe, Triangles]) -> pd.DataFrame:
    rows = [(recipe.method.name, *each) for recipe, own in checked.items() for each in own.worst]
    return pd.DataFrame(rows, columns=["method", *Breach._fields])


def check(distances: Distances) -> Triangles:
    """Only a triplet's longest side can be too long, so counting sides counts triplets."""
    ids, matrix = distances.ids, np.ascontiguousarray(distances.matrix)
    tiles = jobs.spans(len(ids), max(1, min(64, TILE_STEPS // len(ids) ** 2)))
    results = list(jobs.run(_tile, matrix, tiles, "Triplets"))
    worst = []
    for _, a, b in sorted(pair for _, pairs in results for pair in pairs)[:WORST]:
        via = int((matrix[a] + matrix[b]).argmin())
        direct, detour = float(matrix[a, b]), float(matrix[a, via] + matrix[b, via])
        worst.append(Breach(ids[a], ids[b], ids[via], direct, detour))
    return Triangles(math.comb(len(ids), 3), sum(count for count, _ in results), worst)


def _tile(matrix: Floats, rows: range) -> tuple[int, list[tuple[float, int, int]]]:
    changes = np.zeros((len(rows), len(matrix)))
    count = _count_detours(matrix, rows.start, changes)
    places = np.flatnonzero(changes)
    places = places[np.argsort(changes.ravel()[places], kind="stable")[:WORST]]
    pairs = [divmod(place, len(matrix)) for place in places.tolist()]
    return count, [(changes[row, other], rows[row], other) for row, other in pairs]


@kernel
def _count_detours(matrix: Floats, first: int, changes: Floats) -> int:
    """Also leaves in ``changes`` what the shortest detour takes off each pair's distance."""
    total = 0
    for b in range(first + 1, len(matrix)):
        for a in range(first, min(b, first + len(changes))):
            limit, count, shortest = matrix[a, b] - ROUNDING, 0, np.inf
            for via in range(len(matrix)):
                count += matrix[a, via] + matrix[b, via] < limit
            if count:
                for via in range(len(matrix)):
                    shortest = min(shortest, matrix[a, via] + matrix[b, via])
                changes[a - first, b] = shortest - matrix[a, b]
            total += count
    return total
