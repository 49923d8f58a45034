"""What the cells of a table say, as people and spreadsheets write them."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable

from metaphylo.io.files import File, quoted

MAX_ID_LENGTH = 200
_NO_VALUE = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "none", "null"})
_PUNCTUATION = re.compile(r"[\W_]+")
_GROUPED = r"[-+]?(?:[1-9]\d{{0,2}}(?:[{0} '’]\d{{3}})+|\d*)(?:[{1}]\d*)?(?:[eE][-+]?\d+)?"
_WITH_MARK = {
    ".": re.compile(_GROUPED.format(",", ".")),
    ",": re.compile(_GROUPED.format(".", ",")),
}


def heading(cell: str) -> str:
    """``EC number(s)`` and ``#ec_numbers`` are both ``ecnumbers``."""
    return _PUNCTUATION.sub("", cell.casefold())


def is_blank(value: str) -> bool:
    """Whether a value says "nothing here". Never ask this of an id: ``nan`` is an organism."""
    return value.casefold() in _NO_VALUE


def number(cell: str, mark: str = "") -> float | None:
    """A finite number, with that decimal mark or else with either."""
    try:
        value = float(cell if mark != "," and "_" not in cell else "")
    except ValueError:
        text = next(filter(None, (plain_number(cell, each) for each in mark or ",.")), "nan")
        value = float(text)
    return value if math.isfinite(value) else None


def plain_number(cell: str, mark: str) -> str:
    """``1.250,5`` as ``1250.5``, or nothing if it is no number with that decimal mark."""
    text = cell.strip()
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
    if len(text) > 40 or not _WITH_MARK[mark].fullmatch(text):
        return ""
    text = re.sub(rf"[^-+\deE{mark}]", "", text).replace(",", ".")
    return text if any(map(str.isdigit, text.lower().partition("e")[0])) else ""


def decimal_mark(cells: Iterable[str], separator: str) -> str:
    """That of a column of numbers. Nothing where only numbers such as ``1,250`` could tell."""
    distinct = {cell for cell in cells if "," in cell or "." in cell}
    point, comma = (sum(bool(plain_number(cell, mark)) for cell in distinct) for mark in ".,")
    if point != comma:
        return "." if point > comma else ","
    if not any("," in cell for cell in distinct):
        return "."
    return {";": ",", ",": "."}.get(separator, "")


def id_problem(id_: str) -> str:
    """Why this cannot be an id, or nothing."""
    if not id_:
        return "is missing"
    if len(id_) > MAX_ID_LENGTH or not id_.replace("\xa0", " ").isprintable():
        return f"{quoted(id_)} has control characters or over {MAX_ID_LENGTH} characters"
    return ""


def folded(name: str) -> str:
    """Without what differs when people type one name twice."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().rstrip(".").split())


def check_spellings(file: File, ids: Iterable[str], first_line: Callable[[str], int]) -> None:
    """Where rows are grouped by id, ``eco`` and ``Eco.`` could be one group or two: refuse them."""
    seen: dict[str, str] = {}
    for id_ in ids:
        if (other := seen.setdefault(folded(id_), id_)) != id_:
            raise file.error(
                f"is {quoted(id_)} the {quoted(other)} of line {first_line(other)}? Spell them "
                "alike, or clearly apart",
                first_line(id_),
            )
