"""Users' own trees, as programs save them: Newick, alone or inside a Nexus file.

Biopython's parser recurses, and accepts most text as a tree of one tip, so this one is our own.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from metaphylo.errors import InputError, some
from metaphylo.trees.tree import Tree

MAX_CHARACTERS = 50_000_000
MAX_NODES = 1_000_000
_FEWEST_SERIAL_NUMBERS = 5

_TOKEN = re.compile(
    r"""\s*+(?:
        \[[^\[\]]*+(?:\[[^\[\]]*+\][^\[\]]*+)*+\]
      | '(?P<single>(?:[^'\\]++|''|\\'(?!\s*[,:);])|\\)*+)'
      | "(?P<double>[^"]*+)"
      | (?P<mark>[(),:;])
      | (?P<word>[^\s(),:;\[\]'"][^\s(),:;\[\]]*+)
      | (?P<stray>\S)
      | \Z
    )""",
    re.VERBOSE,
)
_TREE_START = re.compile(r"^[ \t]*+(?:\[[^\]\n]*+\][ \t]*+)*+\(", re.MULTILINE)
_NEXUS_TREE = re.compile(
    r"^[ \t]*+u?tree\s(?:\[[^\]\n]*+\]|[^=\[;\n])*+\s*+=", re.IGNORECASE | re.MULTILINE
)
_TRANSLATE = re.compile(r"^[ \t]*+translate\s", re.IGNORECASE | re.MULTILINE)
_NUMBER = r"(?:-?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?)?"
_SUPPORT = re.compile(rf"({_NUMBER}(?:/{_NUMBER})*+)(?:$|:)")
"""GTDB writes a node's taxon after its support: ``100:p__Bacillota``."""
_MISSING = frozenset({"NA", "NaN", "nan", "None"})
"""As R and Python write a branch length or an inner node's label that they lack."""
_DECIMAL_COMMA = re.compile(r"-?\d++,\d++(?:[eE][-+]?\d++)?\s*+[,);]")


class _Token(NamedTuple):
    mark: str
    """One of ``(),:;``, or nothing for a name or a number."""
    text: str
    place: int


class _Misread(Exception):
    """Its arguments are the place in the text and the cause."""


def read_newick(text: str, name: str) -> Tree:
    """The one tree in the text. ``name`` is what messages call the file.

    Labels stay as written, underscores too. Comments are dropped.
    """
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{name}: a tree file may have at most {MAX_CHARACTERS:,} characters")
    text = "\n".join(text.removeprefix("\ufeff").splitlines())
    nexus = text.lstrip()[:6].upper() == "#NEXUS"
    opening = _NEXUS_TREE if nexus else _TREE_START
    if not (first := opening.search(text)):
        raise InputError(f"{name}: holds no Newick tree, such as ((a,b),(c,d));")
    try:
        parents, lengths, labels, end = _nodes(text, first.end() if nexus else first.start())
        if second := opening.search(text[end:]):
            raise _Misread(end + second.start(), "a second tree starts; keep only the one you want")
        full_names = _translations(text) if nexus else {}
    except _Misread as error:
        place, cause = error.args
        line, column = text.count("\n", 0, place) + 1, place - text.rfind("\n", 0, place)
        raise InputError(f"{name}, line {line}, column {column}: {cause}") from None
    inner, support = set(parents), [""] * len(labels)
    for node, label in enumerate(labels):
        if node not in inner:
            labels[node] = full_names.get(label, label)
        elif label in _MISSING:
            labels[node] = ""
        elif match := _SUPPORT.match(label):
            labels[node], support[node] = label[match.end() :], match[1] * bool(match[1].strip("/"))
    return checked_tree(parents, lengths, labels, name, () if _are_serial(support) else support)


def checked_tree(
    parents: Sequence[int],
    lengths: Sequence[float],
    labels: Sequence[str],
    name: str,
    support: Sequence[str] = (),
) -> Tree:
    """A tree from outside, without negative branches and single-child nodes."""
    tree = Tree.of(parents, [length if length > 0 else 0.0 for length in lengths], labels, support)
    return _with_distinct_tips(tree, name).pruned(tree.tips)


def _are_serial(support: Sequence[str]) -> bool:
    """Programs such as PAML number the nodes where others write support."""
    numbers = sorted(float(text) if text.isdecimal() else math.nan for text in support if text)
    return len(numbers) >= _FEWEST_SERIAL_NUMBERS and all(b - a == 1 for a, b in pairwise(numbers))


def _with_distinct_tips(tree: Tree, name: str) -> Tree:
    if "" in tree.node_of:
        raise InputError(f"{name}: tip {tree.tips.index('') + 1} has no name")
    if repeated := [tip for tip, uses in Counter(tree.tips).items() if uses > 1]:
        raise InputError(f"{name}: more than one tip is named {some(map(repr, repeated))}")
    return tree


def _tokens(text: str, start: int) -> Iterator[_Token]:
    for match in _TOKEN.finditer(text, start):
        if not (kind := match.lastgroup):
            continue
        found, place = match[kind], match.start(kind)
        if kind == "stray":
            raise _Misread(place, f"this {found} has no partner")
        if kind == "single":
            found = found.replace("\\'", "'").replace("''", "'")
        yield _Token(found if kind == "mark" else "", found, place)


def _nodes(text: str, start: int) -> tuple[list[int], list[float], list[str], int]:
    """Parents, lengths and labels in preorder, and where the tree ends."""
    parents, lengths, labels = [-1], [0.0], [""]
    words: list[str] = []
    node, previous, measured, end = 0, "(", "", len(text)
    for mark, word, place in _tokens(text, start):
        if words and mark:
            labels[node], words = " ".join(" ".join(words).split()), []
        if previous == ":" and not mark:
            lengths[node], measured = _length(text, word, place), word
        elif mark == ":" and measured and node < len(parents) - 1 and not labels[node]:
            labels[node], measured = measured, ""  # ):support:length
        elif mark == ";":
            end = place + 1
            break
        elif mark in (",", ")") and node == 0:
            raise _Misread(place, f"this {mark} is outside the tree's brackets")
        elif mark == ")":
            node, measured = parents[node], ""
        elif mark == "," or (mark == "(" and previous in ("(", ",")):
            if len(parents) >= MAX_NODES:
                raise _Misread(place, f"a tree may have at most {MAX_NODES:,} nodes")
            parents.append(node if mark == "(" else parents[node])
            lengths.append(0.0)
            labels.append("")
            node, measured = len(parents) - 1, ""
        elif mark == "(" or measured:
            raise _Misread(place, f"expected a comma or a closing bracket before {word[:30]!r}")
        elif not mark:
            words.append(word)
        previous = mark
    if node:
        raise _Misread(end - 1, "the tree ends with a bracket still open; is the file cut short?")
    if words:
        labels[0] = " ".join(words)
    return parents, lengths, labels, end


def _length(text: str, word: str, place: int) -> float:
    if word in _MISSING:
        return 0.0
    if _DECIMAL_COMMA.match(text, place):
        raise _Misread(place, "this branch length has a decimal comma; Newick needs a point")
    try:
        if math.isfinite(length := float(word)):
            return length
    except ValueError:
        pass
    raise _Misread(place, f"{word[:30]!r} is no branch length; a name with a colon needs quotes")


def _translations(text: str) -> dict[str, str]:
    """A Nexus file's table from the numbers in its tree to names."""
    entries: list[list[str]] = [[]]
    if table := _TRANSLATE.search(text):
        for mark, word, _ in _tokens(text, table.end()):
            if mark == ";":
                break
            if mark == ",":
                entries.append([])
            else:
                entries[-1].append(word)
    return {entry[0]: " ".join(entry[1:]) for entry in entries if entry}
