"""The weighted method as docs/methods/weighted.md states it, on sets. NJ has its own oracle."""

from collections import Counter

import numpy as np

from metaphylo.trees.nj import join_neighbours


def distance(a, b, weights):
    def damped(own, other):
        total = sum(weights[each] for each in own)
        share = sum(weights[each] for each in own - other) / total if total else 0
        return ((share + 0.02) ** 0.5 - 0.02**0.5) / (1.02**0.5 - 0.02**0.5)

    return (damped(a, b) + damped(b, a)) / 2


def matrix(sets, weights):
    return np.array([[distance(a, b, weights) for b in sets] for a in sets])


def stability(pattern, distances):
    count, error = len(pattern), 0
    for own in range(count):
        others = sorted(set(range(count)) - {own}, key=lambda o: (distances[own, o], o))[:24]
        votes = [rank**-1.5 for rank in range(1, len(others) + 1)]
        error += (np.average([pattern[o] for o in others], weights=votes) - pattern[own]) ** 2 / 2
    spread = count * np.var(pattern)
    fit = max(1 - error / spread, 0.03) if spread else 1
    return fit**3 / (error + 3) ** 0.75


def redundancy(patterns, distances):
    parents = join_neighbours(distances.copy())[0].tolist()
    contrasts = []

    def mean(node):
        if node < len(distances):
            return np.array([pattern[node] for pattern in patterns], float)
        value, *others = (mean(child) for child, above in enumerate(parents) if above == node)
        for other in others:
            contrasts.append(np.round((other - value) * 32))
            value = (other + value) / 2
        return value

    mean(parents.index(-1))
    unit = [column / (np.linalg.norm(column) or 1) for column in np.array(contrasts).T]
    return [max(sum(max(p @ q, 0) ** 4 for q in unit), 1) for p in unit]


def with_copies(counts):
    """A character for having a family, and for having at least 2, 4 and 8 copies of it."""
    return np.array([[n >= least for least in (1, 2, 4, 8) for n in row] for row in counts])


def character_weights(present, prior):
    count = len(present)
    columns = [tuple(map(int, column)) for column in present.T]
    sizes = Counter(column for column in columns if any(column))
    trust = max(1 - 12 / count, 0)
    first = [
        weight ** (60 / (60 + count)) / sizes[column] ** trust if any(column) else 0
        for column, weight in zip(columns, prior, strict=True)
    ]
    if not trust:
        return np.array(first)
    distances = matrix([set(np.flatnonzero(row)) for row in present], first)
    factors = {
        pattern: stability(pattern, distances) ** (count / (count + 160)) / shared_by**trust
        for pattern, shared_by in zip(sizes, redundancy(list(sizes), distances), strict=True)
    }
    return np.array(first) * [factors.get(column, 0) for column in columns]
