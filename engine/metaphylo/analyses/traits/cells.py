"""What the cells of a metadata column mean: yes, no, variable or missing.

Tests and figures both ask here, so that a figure draws the values that were tested.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

YES = {"1", "yes", "y", "true", "t", "+", "positive", "pos", "present"}
NO = {"0", "no", "n", "false", "f", "-", "negative", "neg", "absent"}
NUMBER = re.compile(r"([<>≤≥] ?)?[+-]?(\d+[.,]?\d*|\.\d+)(e[+-]?\d{1,2})? ?%?")
_MISSING = re.compile(
    r"|[?.-]+|#?n[./]?[ad]\.?|nan|null|missing|unknown|not (known|determined|tested|available)"
)
_VARIABLE = re.compile(r"variable|±|\+/-|-/\+|[01][/&,] ?[01]|yes/no")


def folded(text: str) -> str:
    return " ".join(text.casefold().split())


def key_of(text: str) -> str:
    """One spelling for cells that mean the same, such as "Yes" and "yes", or "1.0" and "1"."""
    return re.sub(r"^([01])[.,]0+$", r"\1", folded(text).replace("−", "-").replace("–", "-"))


def missing_and_variable(keys: Iterable[str]) -> tuple[set[str], set[str]]:
    """Of a whole column's keys, those that mean "not known", and those that mean "variable"."""
    sizes = Counter(keys)
    seen = set(sizes)
    missing = set(filter(_MISSING.fullmatch, seen)) - ({"-"} if "+" in seen else set())
    variable = set(filter(_VARIABLE.fullmatch, seen))
    # "v" and "n" are variable and not known beside 1 and 0, but not beside "h" (horizontal) or "y".
    letters = {"v", "n"} if seen & {"0", "no", "-"} or not seen & {"y", "yes"} else {"v"}
    rest = Counter({key: sizes[key] for key in seen - missing - variable - letters})
    if mostly(rest, [key for key in rest if key in YES or key in NO or NUMBER.fullmatch(key)]):
        return missing | (letters - {"v"}), variable | {"v"}
    return missing, variable


def without_missing(column: Mapping[str, str]) -> dict[str, str]:
    keys = {id_: key_of(text) for id_, text in column.items()}
    missing, _ = missing_and_variable(keys.values())
    return {id_: text for id_, text in column.items() if keys[id_] not in missing}


def mostly(sizes: Counter[str], keys: Iterable[str]) -> bool:
    return 2 * sum(sizes[key] for key in keys) > sizes.total()
