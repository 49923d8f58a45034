"""Whether a tree groups organisms by the tool that described them, rather than by descent.

An organism's nearest relatives in the tree come from its own source in some share. So do those in
the reference, and that share is the one to expect: it is 1 for a eukaryote if all eukaryotes came
from one source. For an organism without a lineage, the share in the whole selection stands in.
"""

import math
from collections import Counter
from collections.abc import Mapping

from metaphylo.analyses.phylogeny.reference import reference_of
from metaphylo.model.dataset import Dataset
from metaphylo.trees.tree import Tree

LEAST_EXCESS = 0.5
"""Of the way from the expected share to 1."""
LEAST_DEVIATIONS = 1.5
LEAST_ORGANISMS = 1.5
"""The excess as a number of organisms: one misplaced organism is no pattern."""


def warning(dataset: Dataset, tree: Tree) -> str | None:
    """A sentence on the source that clusters most beyond what the organisms' lineages explain."""
    source = {id_: dataset.organism(id_).source for id_ in tree.tips}
    sizes = Counter(source.values())
    if len(sizes) < 2 or len(source) < 4:
        return None
    observed = _own_source_shares(tree, source)
    known = reference_of(dataset.select(source))
    explained = _own_source_shares(known, source) if known else {}
    findings = []
    for name, size in sizes.items():
        ids = [id_ for id_ in source if source[id_] == name]
        expected = [explained.get(id_, (size - 1) / (len(source) - 1)) for id_ in ids]
        found = sum(observed[id_] for id_ in ids)
        excess = found - sum(expected)
        # Organisms are each other's relatives in pairs, which doubles the variance.
        deviation = math.sqrt(2 * sum(share * (1 - share) for share in expected))
        least = LEAST_EXCESS * (size - sum(expected)), LEAST_DEVIATIONS * deviation, LEAST_ORGANISMS
        if excess >= max(least):
            has_lineages = 2 * sum(id_ in explained for id_ in ids) > size
            findings.append((excess, name, found / size, sum(expected) / size, has_lineages))
    if not findings:
        return None
    _, name, found, share, has_lineages = max(findings)
    fact = f"{found:.0%} of the nearest relatives of the organisms from {name} have that source too"
    if has_lineages:
        return (
            f"This tree clusters by source rather than by biology: {fact}, where their lineages "
            f"would give {share:.0%}, so its scores partly measure the tools."
        )
    return (
        f"This tree clusters by source: {fact}, against {share:.0%} by chance, and only lineages "
        "for them could show whether that is biology or the tools."
    )


def _own_source_shares(tree: Tree, source: Mapping[str, str]) -> dict[str, float]:
    """For each tip, the share of the other tips below its parent that have its source."""
    below: dict[int, Counter[str]] = {}
    for node in reversed(range(len(tree.parents))):
        children = tree.children[node]
        below[node] = Counter(() if children else [source[tree.labels[node]]])
        for child in children:
            below[node].update(below[child])
    return {
        id_: (below[tree.parents[node]][source[id_]] - 1)
        / max(below[tree.parents[node]].total() - 1, 1)
        for id_, node in tree.node_of.items()
    }
