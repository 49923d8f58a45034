"""Whether a tree groups organisms by the tool that described them, rather than by descent.

An organism's nearest relatives in the tree come from its own source in some share. So do those in
the reference, and that share is the one to expect: it is 1 for a eukaryote if all eukaryotes came
from one source. For an organism without a lineage, the share in the whole selection stands in.

The organisms of the other sources must keep to themselves too. Where each genome has two atlas
organisms beside it, those pair up, and that is no fault.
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
ADVICE = "To be sure, annotate all genomes with one tool."


def warning(dataset: Dataset, tree: Tree) -> str | None:
    """A sentence on the source that clusters most beyond what the organisms' lineages explain."""
    source = {id_: dataset.organism(id_).source for id_ in tree.tips}
    sizes = Counter(source.values())
    if len(sizes) < 2 or len(source) < 4:
        return None
    known = reference_of(dataset.select(source))
    findings = []
    for name, size in sizes.items():
        if size < LEAST_ORGANISMS:
            continue
        side = {id_: own == name for id_, own in source.items()}
        observed = _own_side_shares(tree, side)
        has_both = known is not None and len({side[id_] for id_ in known.tips}) == 2
        explained = _own_side_shares(known, side) if known and has_both else {}
        ids, others = ([id_ for id_ in side if side[id_] == own] for own in (True, False))
        expected, expected_of_others = (
            [explained.get(id_, (len(group) - 1) / (len(source) - 1)) for id_ in group]
            for group in (ids, others)
        )
        excess_of_others = sum(observed[id_] for id_ in others) - sum(expected_of_others)
        if excess_of_others < LEAST_EXCESS * (len(others) - sum(expected_of_others)):
            continue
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
            f"would give {share:.0%}. Its scores partly measure the tools. {ADVICE}"
        )
    return (
        f"This tree clusters by source: {fact}, against {share:.0%} by chance. They may be "
        f"relatives, or only share a tool; only lineages for them could tell. {ADVICE}"
    )


def _own_side_shares(tree: Tree, side: Mapping[str, bool]) -> dict[str, float]:
    """For each tip, the share of the other tips below its parent that are on its side."""
    below: dict[int, Counter[bool]] = {}
    for node in reversed(range(len(tree.parents))):
        children = tree.children[node]
        below[node] = Counter(() if children else [side[tree.labels[node]]])
        for child in children:
            below[node].update(below[child])
    return {
        id_: (below[tree.parents[node]][side[id_]] - 1)
        / max(below[tree.parents[node]].total() - 1, 1)
        for id_, node in tree.node_of.items()
    }
