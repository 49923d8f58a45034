"""What the cells of a metadata column mean: yes, no, variable or missing.

Tests and figures both ask here, so that a figure draws the values that were tested.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

YES = {"1", "yes", "y", "true", "t", "+", "positive", "pos", "present"}
NO = {"0", "no", "n", "false", "f", "-", "negative", "neg", "absent"}
NUMBER = re.compile(r"([<>≤≥]=? ?)?[+-]?(\d+[.,]?\d*|\.\d+)(e[+-]?\d{1,2})? ?%?")
PREDICTED = (
    "These values are predictions, which were made from the genes and so are no evidence about "
    "them. Use the values that were measured"
)
_MISSING = re.compile(  # with the terms of NCBI's and ENA's sample records
    r"|[?.-]+|#?n[./]?[ad]\.?|<na>|nan|null|missing(:.*)?|unknown|undetermined|untested|no data"
    r"|not[ _](known|determined|tested|available|applicable|collected|provided|reported|recorded)"
    r"|restricted access"
)
_CODE_FOR_MISSING = re.compile(r"-9+([.,]0+)?")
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
    missing |= _code_for_missing(sizes)
    variable = set(filter(_VARIABLE.fullmatch, seen))
    # "v" and "n" are variable and not known beside 1 and 0, but not beside "h" (horizontal) or "y".
    letters = {"v", "n"} if seen & {"0", "no", "-"} or not seen & {"y", "yes"} else {"v"}
    rest = Counter({key: sizes[key] for key in seen - missing - variable - letters})
    if mostly(rest, [key for key in rest if key in YES or key in NO or NUMBER.fullmatch(key)]):
        return missing | (letters - {"v"}), variable | {"v"}
    return missing, variable


def _code_for_missing(sizes: Counter[str]) -> set[str]:
    """PLINK's -9, or -999, where nothing else is below 0. One -9 among many numbers may be real."""
    numbers = list(filter(NUMBER.fullmatch, sizes))
    negative = [key for key in numbers if key.startswith("-")]
    if len(negative) != 1 or not _CODE_FOR_MISSING.fullmatch(code := negative[0]):
        return set()
    return {code} if "99" in code or sizes[code] > 1 or len(numbers) <= 3 else set()


def without_missing(column: Mapping[str, str]) -> dict[str, str]:
    keys = {id_: key_of(text) for id_, text in column.items()}
    missing, _ = missing_and_variable(keys.values())
    return {id_: text for id_, text in column.items() if keys[id_] not in missing}


def mostly(sizes: Counter[str], keys: Iterable[str]) -> bool:
    return 2 * sum(sizes[key] for key in keys) > sizes.total()
