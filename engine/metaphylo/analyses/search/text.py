"""From what a user typed to single searches, and from words to the names that they fit."""

import re
from collections.abc import Callable, Iterator

_SEPARATOR = re.compile(r"[;\n\t]|,(?!\d{1,2}'?[-,])")  # but 1,3-propanediol is one search
_PREFIX = re.compile(r"(?i)^(?:(?:ko|md|rn):|ec[:\s]*(?=\d\.))")
_ENDING = re.compile(
    r"(?<=\w{5})(?:i?ers?|ying|ing|tic|ic|ation|ion|um|in|es|s|y)$|(?<=fix)(?:ers?|ing)$"
)
_SPELLED = str.maketrans({"_": " ", "\u03b1": "alpha", "β": "beta", "\u03b3": "gamma", "₂": "2"})
_SHORTEST_INSIDE = 6
Fits = Callable[[str], bool]


def searches_in(text: str) -> list[str]:
    return [part.strip() for part in _SEPARATOR.split(text) if part.strip()]


def bare(id_: str) -> str:
    """Without a prefix such as ``ko:`` or ``EC``."""
    return _PREFIX.sub("", id_)


def folded(text: str) -> str:
    return text.casefold().replace("sulph", "sulf").translate(_SPELLED)


def readings(search: str) -> Iterator[Fits]:
    """Ever looser tests of a `folded` name. All words must be in it.

    First as the beginnings of words; then without their endings, so that "denitrifier" finds
    denitrification; then, if they are long, also inside words.
    """
    if words := re.findall(r"\w+", folded(search)):
        stems = [_ENDING.sub("", word) for word in words]
        yield _all_of([rf"\b{word}" for word in words])
        yield _all_of([rf"\b{stem}" for stem in stems])
        yield _all_of([word if len(word) >= _SHORTEST_INSIDE else rf"\b{word}" for word in words])


def _all_of(patterns: list[str]) -> Fits:
    # GH1 is not the beginning of GH10.
    tests = [re.compile(each + r"(?!\d)" * each[-1].isdigit()).search for each in patterns]
    return lambda name: all(test(name) for test in tests)
