"""The ids of gene families and reactions, however they are written."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial
from itertools import chain

import numpy as np

from metaphylo.io.cells import is_blank
from metaphylo.io.columns import Column
from metaphylo.io.lists import Lists, words_in
from metaphylo.sources.profiles import IdKind

Id = tuple[IdKind, str]
Found = tuple[Id, ...]
Reader = Callable[[Column], Lists[Id]]
_ENZYME = r"\d\.(?:\d+|[-–])\.(?:\d+|[-–])\.(?:[a-z]?\d+|[-–])"
_CAZY = r"(?:GH|GT|PL|CE|AA|CBM)\d{1,3}(?:_[1-9]\d?)?"
_PATTERNS = {
    IdKind.REACTION: r"(?:rn:|kegg:)?(R\d{5})",
    IdKind.ORTHOLOG: r"(?:ko:|kegg:)?(K\d{5})",
    IdKind.ENZYME: rf"(?:ec[:_=. -]? ?)?({_ENZYME})",
    IdKind.PFAM: r"(?:pfam:)?(PF(?:AM)?\d{5})(?:\.\d+)?",
    IdKind.COG: r"(?:cog:)?(COG\d{4})",
    IdKind.CAZY: rf"(?:cazy:)?({_CAZY})(?:_[a-z]\w*)?(?:\.hmm)?",
}
EXAMPLES = {
    IdKind.REACTION: "a reaction id such as R00200",
    IdKind.ORTHOLOG: "a KO such as K00873",
    IdKind.ENZYME: "an EC number such as 2.7.1.40",
    IdKind.PFAM: "a Pfam family such as PF00224",
    IdKind.COG: "a COG such as COG0469",
    IdKind.CAZY: "a CAZy family such as GH13",
}
_FLAGS = re.IGNORECASE | re.ASCII
_WHOLE = re.compile("|".join(_PATTERNS.values()), _FLAGS)
_WITHIN = {kind: re.compile(rf"(?<![\w.]){p}(?!\.?\w)", _FLAGS) for kind, p in _PATTERNS.items()}
ANY = re.compile(rf"(?<![\w.])(?:{'|'.join([*_PATTERNS.values()][:-1])})(?!\.?\w)", _FLAGS)
"""Without CAZy's, since strains and genes are called GH1 or PL2 too."""
CAZY = _WITHIN[IdKind.CAZY]
_MISTYPED = re.compile(
    r"(?<![^\s,;|:])(?:[KR](?:\d{3,4}|\d{6,})|\d\.\d+(?:\.\d+)?\.)(?![^\s,;|])", _FLAGS
)
_SPACED = str.maketrans(dict.fromkeys(",;|+[](){}'\"", " "))
_REFERENCE = re.compile(
    rf"kegg\.reaction/(R\d{{5}})\b|(?:EC:|ec:|ec-code/|\(EC )({_ENZYME})"
    r"|(?:^|KEGG:|KO:|ko:|kegg:|kegg\.orthology/|!!!)(K\d{5})\b"
    rf"|(?:^|COG:|PFAM:|Pfam:|!!!)(COG\d{{4}}|PF\d{{5}})\b|(?:^|CAZy:|!!!)({_CAZY})(?![^\W_])"
)
_LABEL_END = re.compile(r"[:|] ?(?<!\D:)(?<!\D: )|\s(?<=\d\s)")
_NO_ID = re.compile(
    r"[-.,;|\s\[\]()']*|#?n/?a|nan|none|null|(?:ec:? ?)?\d(\.[\d-]+){0,2}|ec:?", _FLAGS
)
_FEW = 10
_WORDS_KEPT = 1 << 17
"""Genomes share most of their ids, so each is read once."""


class _Words(dict[str, Found]):
    """The ids in each word. Faster than `lru_cache`, which reorders itself on each call."""

    def __init__(self, read: Callable[[str], Found]) -> None:
        self.read = read

    def __missing__(self, word: str) -> Found:
        if len(self) > _WORDS_KEPT:
            self.clear()
        return self.setdefault(word, self.read(word))


@lru_cache(_WORDS_KEPT)
def parse(word: str) -> Id | None:
    """The id that a word is, without its prefix."""
    if not (match := _WHOLE.fullmatch(word)) or not match.lastindex:
        return None
    kind, id_ = [*_PATTERNS][match.lastindex - 1], match[match.lastindex]
    id_ = id_.replace("–", "-") if kind is IdKind.ENZYME else id_.upper().replace("PFAM", "PF")
    return kind, sys.intern(id_)


def parsed(words: Iterable[str]) -> Found:
    return tuple(filter(None, map(parse, words)))


def of_label(label: str) -> Id | None:
    """The id that heads a row or a column, also as ``K00001: alcohol dehydrogenase``."""
    return parse(label) or parse(_LABEL_END.split(label, 1)[0])


def name_in_label(label: str) -> str:
    return "" if parse(label) or not of_label(label) else _LABEL_END.split(label, 1)[-1]


def within(kind: IdKind, text: str) -> Found:
    return parsed(_WITHIN[kind].findall(text))


def among_references(cell: str) -> Found:
    """The ids in a cell that also holds those of other databases."""
    return parsed(map("".join, _REFERENCE.findall(cell)))


def as_written(kind: IdKind, cell: str) -> Found:
    """A list of ids that follow no pattern."""
    words = map(str.strip, cell.replace(";", ",").split(","))
    return tuple((kind, sys.intern(word)) for word in words if not is_blank(word))


def by_cell(read: Callable[[str], Found]) -> Reader:
    return lambda column: Lists.of(list(map(read, column.values)))


def by_word(read: Callable[[str], Found], containing: str = "", until: str = "") -> Reader:
    """For ids that no comma runs through. The other arguments are those of `words_in`."""
    remembering = _Words(read).__getitem__
    return lambda column: words_in(column, ",", containing, until).read(remembering)


def in_column(kind: IdKind, column: Column) -> tuple[Lists[Id], list[str]]:
    """What each distinct cell holds, and the cells that `in_cell` refuses."""
    if kind is IdKind.FAMILY:
        return _own_ids(column), []
    sample = "".join(column.values_at(range(min(len(column.distinct), 100))))
    words = words_in(column, max(", ", key=sample.count))
    listed = words.read(_bare_id)
    odd = np.flatnonzero(listed.sizes < words.sizes)
    cells = column.values_at(odd.tolist())
    found = [in_cell(kind, cell) for cell in cells]
    refused = [cell for cell, own in zip(cells, found, strict=True) if own is None]
    return listed.replaced(odd, Lists.of([own or () for own in found])), refused


_own_ids = by_word(partial(as_written, IdKind.FAMILY))
_bare_id = _Words(lambda word: parsed([word.strip()])).__getitem__


_unmistakable = _Words(lambda word: parsed([word]) if ANY.fullmatch(word) else ()).__getitem__


def of_every_word(text: str) -> Found | None:
    """None unless the text is a list of ids that `ANY` finds, and nothing else."""
    words = text.translate(_SPACED).split()
    found = tuple(chain.from_iterable(map(_unmistakable, words)))
    return found if len(found) == len(words) else None


def in_cell(kind: IdKind, cell: str) -> Found | None:
    """The ids in a cell that is meant for this kind, or None if it holds something else."""
    words = cell.replace(",", " ").split()
    if len(found := parsed(words)) == len(words):
        return found
    if found := within(kind, cell):
        return None if _MISTYPED.search(cell) else found
    return () if _NO_ID.fullmatch(cell.strip().strip('"')) else None


def kind_of_most(cells: Iterable[str]) -> IdKind | None:
    """Where most cells start with an id. Strains may be called GH1, GH2 and so on."""
    words = [(cell[:100], *cell[:100].translate(_SPACED).split()[:1]) for cell in cells]
    found = [id_ for own in words if (id_ := of_label(own[0]) or parse(own[-1]))]
    cazy = {id_ for kind, id_ in found if kind is IdKind.CAZY}
    classes, numbers = {id_[:2] for id_ in cazy}, [int(re.findall(r"\d+", i)[0]) for i in cazy]
    if len(classes) < 2 and not (classes <= {"GH", "GT"} and 1 < len(cazy) < max(numbers) / 2):
        found = [id_ for id_ in found if id_[0] is not IdKind.CAZY]
    kinds = Counter(kind for kind, _ in found)
    return kinds.most_common(1)[0][0] if 2 * len(found) > len(words) else None


def kind_among(cells: Iterable[str]) -> IdKind | None:
    """The kind of id that the most cells hold anywhere."""
    found = Counter(kind for cell in cells for kind in _PATTERNS if within(kind, cell))
    return found.most_common(1)[0][0] if found else None


def is_mistyped(word: str) -> bool:
    return bool(_MISTYPED.fullmatch(word))


def culprit(kind: IdKind, cell: str) -> str:
    """What to show of a cell that `in_cell` refused."""
    return found[0] if within(kind, cell) and (found := _MISTYPED.search(cell)) else cell


def best_first(sizes: Mapping[IdKind, int]) -> list[IdKind]:
    """The kinds that occur. One with under a quarter of a rival's ids is a stray, and goes last."""

    def is_stray(kind: IdKind) -> bool:
        rivals = [size for other, size in sizes.items() if other.names_reactions]
        is_rare = sizes[kind] < min(_FEW, max(sizes.values()) / _FEW)
        return is_rare or 4 * sizes[kind] < max(rivals, default=0)

    return sorted((kind for kind in IdKind if sizes.get(kind)), key=is_stray)
