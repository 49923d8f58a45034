"""What a trait is regressed on: the characters' distinct patterns."""

import numpy as np

from metaphylo.analyses.modules.formulas import Shares
from metaphylo.model.arrays import Ints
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


def filled(tree: Tree, values: Shares) -> Shares:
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
