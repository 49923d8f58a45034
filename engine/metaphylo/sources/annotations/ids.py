"""KOs, EC numbers and reaction ids, however they are written."""

import re
import sys
from collections.abc import Mapping
from functools import lru_cache

from metaphylo.sources.profiles import IdKind

Ids = tuple[str, ...]
BEST_FIRST = (IdKind.ORTHOLOG, IdKind.REACTION, IdKind.ENZYME)
"""KOs also tell modules. An EC number claims more reactions wrongly than the other two."""
_ENZYME = r"\d\.(?:\d+|[-–])\.(?:\d+|[-–])\.(?:[a-z]?\d+|[-–])"
PATTERNS = {
    IdKind.REACTION: r"(?:rn:|kegg:)?(R\d{5})",
    IdKind.ORTHOLOG: r"(?:ko:|kegg:)?(K\d{5})",
    IdKind.ENZYME: rf"(?:ec[:_=. -]? ?)?({_ENZYME})",
}
_SHORT = 100
_FLAGS = re.IGNORECASE | re.ASCII
_WHOLE = {kind: re.compile(pattern, _FLAGS) for kind, pattern in PATTERNS.items()}
_WITHIN = {kind: re.compile(rf"(?<![\w.]){p}(?!\.?\w)", _FLAGS) for kind, p in PATTERNS.items()}
ANY = re.compile(rf"(?<![\w.])(?:{'|'.join(PATTERNS.values())})(?!\.?\w)", _FLAGS)
_MISTYPED = re.compile(
    r"(?<![^\s,;|:])(?:[KR](?:\d{3,4}|\d{6,})|\d\.\d+(?:\.\d+)?\.)(?![^\s,;|])", _FLAGS
)
_SPACED = str.maketrans(dict.fromkeys(",;|+[](){}'\"", " "))
_REFERENCES = {
    IdKind.REACTION: re.compile(r"kegg\.reaction/(R\d{5})\b"),
    IdKind.ORTHOLOG: re.compile(r"(?:^|KEGG:|KO:|ko:|kegg:|kegg\.orthology/|!!!)(K\d{5})\b"),
    IdKind.ENZYME: re.compile(rf"(?:EC:|ec:|ec-code/|\(EC )({_ENZYME})"),
}
_LABEL_END = re.compile(r"[:|] ?(?<!\D:)(?<!\D: )|\s(?<=\d\s)")
_NO_ID = re.compile(
    r"[-.,;|\s\[\]()']*|#?n/?a|nan|none|null|(?:ec:? ?)?\d(\.[\d-]+){0,2}|ec:?", _FLAGS
)


def parse(word: str) -> tuple[IdKind, str] | None:
    """The id that a word is, without its prefix."""
    for kind, pattern in _WHOLE.items():
        if match := pattern.fullmatch(word):
            return kind, _tidy(kind, match[1])
    return None


def of_label(label: str) -> tuple[IdKind, str] | None:
    """The id that heads a row or a column, also as ``K00001: alcohol dehydrogenase``."""
    return parse(label) or parse(_LABEL_END.split(label, 1)[0])


def within(kind: IdKind, text: str) -> Ids:
    return tuple(_tidy(kind, id_) for id_ in _WITHIN[kind].findall(text))


def among_references(cell: str) -> tuple[tuple[IdKind, Ids], ...]:
    """The ids in a cell that also holds those of other databases."""
    found = ((kind, pattern.findall(cell)) for kind, pattern in _REFERENCES.items())
    return tuple((kind, tuple(_tidy(kind, id_) for id_ in own)) for kind, own in found if own)


def in_cell(kind: IdKind, cell: str) -> Ids | None:
    """The ids in a cell that is meant for them, or None if it holds something else."""
    return (_in_short_cell if len(cell) < _SHORT else _in_cell)(kind, cell)


def _in_cell(kind: IdKind, cell: str) -> Ids | None:
    try:
        return tuple(map(_WORDS[kind].__getitem__, cell.replace(",", " ").split()))
    except KeyError:
        if found := within(kind, cell):
            return None if _MISTYPED.search(cell) else found
        return () if _NO_ID.fullmatch(cell.strip().strip('"')) else None


# Most of a genome's cells are in the next genome too.
_in_short_cell = lru_cache(1 << 16)(_in_cell)


def kind_of_list(cell: str) -> IdKind | None:
    """The kind of the id that a cell starts with."""
    words = cell[:100].translate(_SPACED).split()
    found = of_label(cell[:100]) or (parse(words[0]) if words else None)
    return found[0] if found else None


def is_mistyped(word: str) -> bool:
    return bool(_MISTYPED.fullmatch(word))


def culprit(kind: IdKind, cell: str) -> str:
    """What to show of a cell that `in_cell` refused."""
    return found[0] if within(kind, cell) and (found := _MISTYPED.search(cell)) else cell


def best_first(sizes: Mapping[IdKind, int]) -> list[IdKind]:
    """The kinds that occur. One with under a quarter of another's ids is a stray, and goes last."""
    present = [kind for kind in BEST_FIRST if sizes.get(kind)]
    return sorted(present, key=lambda kind: 4 * sizes[kind] < max(sizes.values()))


class _Words(dict[str, str]):
    """Ids by the way they are written, so that each spelling is parsed and kept once."""

    def __init__(self, kind: IdKind) -> None:
        self.kind = kind

    def __missing__(self, word: str) -> str:
        if not (match := _WHOLE[self.kind].fullmatch(word)):
            raise KeyError(word)
        if len(self) < 200_000:
            self[word] = _tidy(self.kind, match[1])
        return _tidy(self.kind, match[1])


_WORDS = {kind: _Words(kind) for kind in BEST_FIRST}


def _tidy(kind: IdKind, id_: str) -> str:
    """Genomes share most of their ids, so each is kept once."""
    return sys.intern(id_.replace("–", "-") if kind is IdKind.ENZYME else id_.upper())
