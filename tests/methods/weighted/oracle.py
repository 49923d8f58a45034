"""The weighted method as docs/methods/weighted.md states it, on sets. NJ has its own oracle."""

from collections import Counter

import numpy as np

from metaphylo.trees.nj import join_neighbours


def distance(a, b, weights):
    def damped(own, other):
        total = sum(weights[each] for each in own)
        share = sum(weights[each] for each in own - other) / total if total else 0
        return ((share + 0.02) ** 0.3 - 0.02**0.3) / (1.02**0.3 - 0.02**0.3)

    return (damped(a, b) + damped(b, a)) / 2


def matrix(sets, weights):
    return np.array([[distance(a, b, weights) for b in sets] for a in sets])


def stability(pattern, distances):
    count, error = len(pattern), 0
    for own in range(count):
        others = sorted(set(range(count)) - {own}, key=lambda o: (distances[own, o], o))
        votes = [rank**-1.5 for rank in range(1, count)]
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


def reaction_weights(present):
    columns = [tuple(map(int, column)) for column in present.T]
    reactions = Counter(column for column in columns if any(column))
    sets = [{p for p in reactions if p[row]} for row in range(len(present))]
    weights = dict.fromkeys(reactions, 1.0)
    for _ in range(2):
        distances = matrix(sets, weights)
        weights = {pattern: stability(pattern, distances) for pattern in reactions}
    shared_by = dict(zip(reactions, redundancy(list(reactions), distances), strict=True))
    trust = max(1 - 8 / len(present), 0)
    return [(weights[p] / shared_by[p] / reactions[p]) ** trust if any(p) else 0 for p in columns]
