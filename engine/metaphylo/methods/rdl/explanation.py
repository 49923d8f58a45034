"""Where the bits of one pair's distance go, compound by compound."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from metaphylo.methods.explanation import PairExplanation, Part
from metaphylo.methods.rdl.bits import BIT, enc, log_factorials, plain
from metaphylo.methods.rdl.matrix import targets_among
from metaphylo.methods.rdl.stages import describe
from metaphylo.model.views import CompoundGraphs


class CompoundBits(NamedTuple):
    compound: str
    bits: float
    """To name its parents, given the other graph."""
    plain_bits: float
    """To name them without it."""
    stage: Literal[2, 3]
    """2 if the other graph has the compound, else 3."""
    from_template: bool
    """Whether its parents are an edit of those of a node of the other graph, not named plainly."""


@dataclass(frozen=True)
class Direction:
    """One graph, described to a reader who has the other."""

    described: str
    given: str
    stage1_bits: float
    """To name the compounds that only the given graph has."""
    compounds: tuple[CompoundBits, ...]
    """All compounds of the described graph, in the order of the view's nodes."""
    bits: float
    """DL(described | given): stage 1 and all compounds."""
    plain_bits: float
    """DL(described)."""


@dataclass(frozen=True)
class Explanation:
    a_given_b: Direction
    b_given_a: Direction

    @property
    def distance(self) -> float:
        return sum(each.bits / each.plain_bits for each in (self.a_given_b, self.b_given_a))


def explain(view: CompoundGraphs, a: int, b: int, *, stage3: bool = True) -> Explanation:
    """The parts of the distance between two rows.

    >>> graphs = [np.array([(0, 1), (1, 2)]), np.array([(0, 1), (1, 3), (3, 0)])]
    >>> view = CompoundGraphs.from_edges(["chain", "ring"], "abcd", graphs)
    >>> [(each.compound, each.stage) for each in explain(view, 0, 1).a_given_b.compounds]
    [('a', 2), ('b', 2), ('c', 3)]
    """
    return Explanation(_direction(view, a, b, stage3), _direction(view, b, a, stage3))


def explain_pair(view: CompoundGraphs, a: int, b: int, seed: int, stage3: bool) -> PairExplanation:
    explained = explain(view, a, b, stage3=stage3)
    bits: dict[str, float] = {}
    only_in = {}
    directions = explained.a_given_b, explained.b_given_a
    for direction in directions:
        for each in direction.compounds:
            bits[each.compound] = bits.get(each.compound, 0) + each.bits
            only_in[each.compound] = direction.described if each.stage == 3 else ""
    sums = " + ".join(f"{each.bits:,.0f} / {each.plain_bits:,.0f}" for each in directions)
    absent = sum(direction.stage1_bits for direction in directions)
    return PairExplanation(
        "compound",
        "Bits",
        [Part(id_, value, only_in[id_]) for id_, value in bits.items() if value],
        "The bits needed to say what each compound is made from, to a reader who knows the other "
        f"organism. With {absent:,.0f} bits to list the absent compounds, the distance is {sums}.",
    )


def _direction(view: CompoundGraphs, described: int, given: int, stage3: bool) -> Direction:
    logs = log_factorials(len(view.nodes))
    target = targets_among(view, [described])
    lengths, bits = describe(view.edges, view.starts, np.array([given]), target, logs, bool(stage3))
    given_labels = np.unique(view.graph(given))
    shared = np.isin(target.labels, given_labels)
    compounds = []
    for label, own, parents, is_shared in zip(
        target.labels, bits.tolist(), np.diff(target.parent_starts), shared.tolist(), strict=True
    ):
        alone = plain(logs, parents, len(target.labels))
        stage: Literal[2, 3] = 2 if is_shared else 3
        from_template = is_shared or own < BIT + alone
        compounds.append(
            CompoundBits(view.nodes[label], own / BIT, alone / BIT, stage, from_template)
        )
    stage1 = enc(logs, len(given_labels) - int(shared.sum()), len(given_labels))
    return Direction(
        view.ids[described],
        view.ids[given],
        stage1 / BIT,
        tuple(compounds),
        int(lengths[0, 0]) / BIT,
        int(target.lengths[0]) / BIT,
    )
