"""Shortening a figure's names so that each keeps what tells it from the others."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from typing import TypeVar

from metaphylo.figures import svg
from metaphylo.model.matching.names import with_initial

K = TypeVar("K")
_WORD = re.compile(r"((?:[^\s_]|_[A-Z]\b)+)")
"""An underscore parts words, except before GTDB's letter: ``Thermococcus_A``."""
_QUALIFIED = re.compile(r"\A(mostly |)(.*?)(, …|)\Z", re.DOTALL)
"""What a clade's name says around its taxon must stay, or the name would claim too much."""


def shortened(names: Mapping[K, str], size: float, room: Callable[[K], float]) -> dict[K, str]:
    """A genus becomes its initial, then words that other names have too give way, then letters."""
    uses = Counter(word for name in set(names.values()) for word in set(_WORD.findall(name)))
    short = {key: _one(name, uses, size, room(key)) for key, name in names.items()}
    alike = defaultdict[str, list[K]](list)
    for key, text in short.items():
        alike[text].append(key)
    for keys in alike.values():
        if len(whole := {names[key] for key in keys}) > 1:
            start = _shared_start([*whole])
            end = _shared_start([name[start:][::-1] for name in whole])
            short |= {key: _around(names[key], start, end, size, room(key)) for key in keys}
    return short


def _one(name: str, uses: Counter[str], size: float, room: float) -> str:
    if svg.text_width(name, size) <= room:
        return name
    before, name, after = _QUALIFIED.findall(name)[0]
    room -= svg.text_width(before + after, size)
    pieces = _WORD.split(with_initial(name))  # words in the odd places
    places = [place for place in range(1, len(pieces), 2) if len(pieces[place]) > 2]
    # Of equally common words the earlier goes first, since names run from genus to strain.
    shared = sorted((p for p in places if uses[pieces[p]] > 1), key=lambda p: -uses[pieces[p]])

    def text() -> str:
        return re.sub("…[… _]*…", "…", "".join(pieces)).replace("…_", "…")

    def trim(place: int, fewest: int, keep_end: bool = False) -> None:
        word = pieces[place]
        for keep in range(min(len(word) - 2, int(room / size * 3)), fewest - 1, -1):
            if svg.text_width(text(), size) <= room:
                return
            start = word[: keep if keep > 3 else fewest]
            pieces[place] = f"…{word[-keep:]}" if keep_end else f"{start}…"

    for place in shared[: len(places) - 1]:
        trim(place, int(place == 1))
    # A code is known by its end, and a Latin word by its start.
    for place in (place for place in places if pieces[place][-1].isdigit()):
        trim(place, 5, keep_end=True)
    for place in (place for place in places if pieces[place].isalpha()):
        trim(place, 6)
    return before + re.sub("…[… ]*…", "…", svg.fitted(text(), size, room)) + after


def _shared_start(names: list[str]) -> int:
    pairs = zip(min(names), max(names), strict=False)
    return next((n for n, (a, b) in enumerate(pairs) if a != b), len(min(names)))


def _around(name: str, start: int, end: int, size: float, room: float) -> str:
    """What differs between a shared ``start`` and ``end``, with as much around it as fits."""
    stop = len(name) - end

    def window(margin: int) -> str:
        left, right = max(start - margin, 0), stop + margin
        return "…" * (left > 0) + name[left:right] + "…" * (right < len(name))

    margins = range(min(len(name), int(room / size * 3)), 0, -1)
    fitting = (text for text in map(window, margins) if svg.text_width(text, size) <= room)
    return next(fitting, None) or svg.fitted(window(0), size, room)
