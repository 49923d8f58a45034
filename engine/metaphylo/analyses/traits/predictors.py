"""What a trait is regressed on: the characters' distinct patterns, and the covariates."""

from collections import Counter

import numpy as np

from metaphylo.analyses.modules.formulas import Shares
from metaphylo.model.arrays import Floats, Ints
from metaphylo.model.dataset import Dataset
from metaphylo.trees.tree import Tree

FEWEST_DIFFERING = 3


def varying(values: Shares) -> Ints:
    """The columns in which enough organisms lie above the lowest value, and below the highest."""
    above = (values > np.fmin.reduce(values)).sum(axis=0)
    below = (values < np.fmax.reduce(values)).sum(axis=0)
    return np.flatnonzero(np.minimum(above, below) >= FEWEST_DIFFERING)


def patterns(values: Shares) -> tuple[Ints, Ints]:
    """The first column with each pattern, and each column's pattern."""
    numbers: dict[bytes, int] = {}
    columns = np.nan_to_num(values.T, nan=-1)
    pattern_of = np.array([numbers.setdefault(each.tobytes(), len(numbers)) for each in columns])
    return np.unique(pattern_of, return_index=True)[1], pattern_of


def filled(tree: Tree, values: Floats) -> Floats:
    """An unknown value becomes the mean of the smallest clade around it that has any."""
    gaps = np.flatnonzero(np.isnan(values).any(axis=0))
    part = values[:, gaps]
    for start, stop in reversed(tree.spans if len(gaps) else ()):
        unknown = np.isnan(clade := part[start:stop])
        real = values[start:stop, gaps]
        with np.errstate(invalid="ignore"):
            means = np.nansum(real, axis=0) / (~np.isnan(real)).sum(axis=0)
        np.copyto(clade, means, where=unknown)
    values[:, gaps] = part
    return values


def covariates(dataset: Dataset) -> tuple[Floats, str]:
    """Completeness and source where they vary, as standardised columns; and their names."""
    organisms = dataset.organisms
    given = [each.share_seen for each in organisms]
    sizes = Counter(each.source for each in organisms).most_common()
    candidates = [("completeness", given)] + [
        ("source", [float(each.source == name) for each in organisms])
        for name, size in sizes[1:]
        if size >= FEWEST_DIFFERING
    ]
    columns, names = np.ones((len(dataset), 1)), []
    for name, column in candidates:
        wider = np.column_stack([columns, column])
        if np.linalg.matrix_rank(wider, 1e-6) == wider.shape[1]:
            columns = wider
            names.append(name)
    columns = columns[:, 1:]
    return (columns - columns.mean(axis=0)) / columns.std(axis=0), " and ".join(sorted(set(names)))
