"""The functions that a user has defined, as a dataset keeps them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class OwnFunction:
    name: str
    formula: str
    """As it was written."""
    group: str = ""
    keys: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        """Its name as one word: "Mercury methylation" is mercury-methylation."""
        return "-".join(re.findall(r"\w+", self.name.casefold()))


def united(functions: Iterable[OwnFunction]) -> tuple[OwnFunction, ...]:
    """Of two with one id, the later counts."""
    return tuple({each.id: each for each in functions}.values())
