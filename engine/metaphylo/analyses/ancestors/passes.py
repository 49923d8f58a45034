"""The two passes over the tree for all patterns and classes, spread over the cores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from metaphylo import jobs
from metaphylo.analyses.ancestors.pruning import (
    Chain,
    Evidence,
    Posterior,
    Topology,
    downward,
    upward,
)
from metaphylo.model.arrays import Bits, Floats, Ints
from metaphylo.trees.tree import Tree

ABSENT, PRESENT, UNKNOWN = 0, 1, 2
BLOCK = 64
NEGLIGIBLE = 1e-7
"""A class with less weight than this for every pattern of a block is skipped."""
_LABEL = "Reconstructing ancestors"


@dataclass(frozen=True, eq=False)
class Observed:
    topology: Topology
    tip_nodes: Ints
    patterns: Bits
    """Patterns × tips, of `ABSENT`, `PRESENT` and `UNKNOWN`."""
    completeness: Floats
    """For each tip, the chance that it shows a character that it has."""

    @classmethod
    def of(cls, tree: Tree, patterns: Bits, completeness: Floats) -> "Observed":
        children = np.array([child for below in tree.children for child in below])
        starts = np.cumsum([0, *map(len, tree.children)])
        topology = Topology(np.array(tree.parents), children, starts)
        return cls(topology, np.array(tree.tip_nodes), patterns, completeness)

    def evidence(self, block: Ints) -> Evidence:
        seen, shown = self.patterns[block].T, self.completeness[:, None]
        lacks, has = np.ones((2, len(self.topology.parents), len(block)))
        lacks[self.tip_nodes] = seen != PRESENT
        has[self.tip_nodes] = np.where(
            seen == ABSENT, 1 - shown, np.where(seen == PRESENT, shown, 1)
        )
        return Evidence(lacks, has)


class Sums(NamedTuple):
    """Of one block, summed over the classes with the given weights."""

    patterns: Ints
    posterior: Posterior
    present_by_class: Floats
    """Classes × nodes, summed over the block's patterns."""


def log_likelihoods(observed: Observed, chains: Sequence[Chain]) -> Floats:
    """Patterns × classes."""

    def work(_: None, block: Ints) -> Floats:
        evidence = observed.evidence(block)
        return np.array([upward(observed.topology, chain, evidence) for chain in chains]).T

    blocks = _blocks(np.arange(len(observed.patterns)))
    return np.concatenate(list(jobs.run(work, None, blocks, _LABEL)))


def posteriors(observed: Observed, chains: Sequence[Chain], weights: Floats) -> Iterator[Sums]:
    """``weights`` is patterns × classes."""

    def work(_: None, block: Ints) -> Sums:
        evidence = observed.evidence(block)
        total, present = Posterior(*np.zeros((2, *evidence.has.shape))), np.empty_like(evidence.has)
        by_class = np.zeros((len(chains), len(present)))
        for number, (chain, own) in enumerate(zip(chains, weights[block].T.copy(), strict=True)):
            if own.max() > NEGLIGIBLE:
                upward(observed.topology, chain, evidence)
                downward(observed.topology, chain, evidence, own, present, total)
                by_class[number] = np.einsum("ij->i", present)
        return Sums(block, total, by_class)

    # Patterns of one class go together, so that a block needs few classes.
    return jobs.run(work, None, _blocks(np.argsort(weights.argmax(axis=1), kind="stable")), _LABEL)


def _blocks(patterns: Ints) -> list[Ints]:
    return [patterns[start : start + BLOCK] for start in range(0, len(patterns), BLOCK)]
