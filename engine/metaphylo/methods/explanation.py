"""What a method says of one pair's distance."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from metaphylo.model.arrays import Bools, Floats
from metaphylo.model.views import ReactionSets


class Part(NamedTuple):
    id: str
    value: float
    only_in: str
    """The organism that alone has it, if any."""


class PairExplanation(NamedTuple):
    unit: Literal["pathway", "compound", "reaction"]
    measure: str
    parts: list[Part]
    reading: str
    small_values_part: bool = False
    """Whether the smallest values push the two apart most."""


def sole_holder(ids: Sequence[str], has: Bools, a: int, b: int) -> str:
    return "" if has[a] == has[b] else ids[a if has[a] else b]


def by_reaction(
    view: ReactionSets, a: int, b: int, weights: Floats, measure: str, weighing: str
) -> PairExplanation:
    """The reactions that only one of the two has, each as its share of the weight of both's."""
    first, second = view.present[a], view.present[b]
    shares = weights / weights[first | second].sum()
    parts = [
        Part(view.reactions[at], shares[at], sole_holder(view.ids, view.present[:, at], a, b))
        for at in np.flatnonzero(first != second)
    ]
    reading = (
        f"They share {(first & second).sum():,} reactions; these are the {len(parts):,} that only "
        f"one of them has. {weighing}"
    )
    return PairExplanation("reaction", measure, parts, reading)
