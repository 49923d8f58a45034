"""What a method says of one pair's distance."""

from collections.abc import Sequence
from typing import NamedTuple

from metaphylo.model.arrays import Bools


class Part(NamedTuple):
    id: str
    value: float
    only_in: str
    """The organism that alone has it, if any."""


class PairExplanation(NamedTuple):
    unit: str
    """What the parts are: "pathway", "compound", "reaction", "KO" or "EC number"."""
    measure: str
    parts: list[Part]
    reading: str
    baseline: float = 0
    """The part of the distance that identical organisms would have too."""


def sole_holder(ids: Sequence[str], has: Bools, a: int, b: int) -> str:
    return "" if has[a] == has[b] else ids[a if has[a] else b]
