"""Whether plain networks share enough for a tree. If not, RDL only tells their sizes."""

import numpy as np

from metaphylo.errors import some
from metaphylo.model.views import CompoundGraphs

LEAST_SHARED = 0.05
"""Of the smaller network's nodes. Homologs pair 13% of yeast's with fly's, and labels 0.3%."""


def why_too_little_is_shared(view: CompoundGraphs) -> str:
    """Empty if pairs that share enough nodes connect all the networks."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    nodes = [np.unique(view.graph(row)) for row in range(len(view.ids))]
    sizes = np.array([len(own) for own in nodes])
    has = csr_array((np.ones(sizes.sum()), np.concatenate(nodes), np.append(0, sizes.cumsum())))
    shared = (has @ has.T).toarray() / np.minimum.outer(sizes, sizes)
    count, part = connected_components(shared >= LEAST_SHARED, directed=False)
    if count == 1:
        return ""
    is_apart = part != np.bincount(part).argmax()
    if count == len(view.ids):
        who = f"No two of these networks share even {LEAST_SHARED:.0%} of their nodes"
    else:
        apart, others = (some(np.array(view.ids)[each].tolist()) for each in (is_apart, ~is_apart))
        who = f"{apart} and the others ({others}) share under {LEAST_SHARED:.0%} of their nodes"
    return (
        f"{who}, so their distances only follow the networks' sizes. Pair the proteins of "
        "different species with a table of homologs, or give the networks the same kind of id"
    )
