"""A colour for each organism, from its lineage or from a column of the user's."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from metaphylo.analyses.traits import cells
from metaphylo.figures import palette
from metaphylo.model.dataset import Organism
from metaphylo.model.taxonomy import RANKS, name_at
from metaphylo.trees.synonyms import taxa_at

OTHER, NO_VALUE = "Other", "No value"
MOST_WORDS = 3
"""A column of numbers may also hold so many different words, such as "trace"."""
_NUMBER = re.compile(r"([<>≤≥~]?)=?\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*%?")
_WORDS = (palette.GREY, "#aa4499", "#a3622b", "#ee99aa")
_YES, _NO = "#c8401e", "#bcd9ee"


@dataclass(frozen=True)
class Colouring:
    title: str
    groups: Mapping[str, str]
    """Each organism's group, where it has one."""
    legend: Mapping[str, str]
    """The colour of each group. When colours run out, the smallest groups have none."""

    def entry(self, id_: str) -> tuple[str, str]:
        """An organism's name and colour in the legend."""
        if (group := self.groups.get(id_)) is None:
            return NO_VALUE, palette.PALE if self.groups else palette.GREY
        return (group, self.legend[group]) if group in self.legend else (OTHER, palette.GREY)

    def colour(self, id_: str) -> str:
        return self.entry(id_)[1]

    def entries(self, ids: Iterable[str]) -> list[tuple[str, str]]:
        """The legend for these organisms."""
        used = set(map(self.entry, ids))
        listed = [*self.legend.items(), (OTHER, palette.GREY), (NO_VALUE, palette.PALE)]
        return [entry for entry in listed if entry in used]


def by_rank(organisms: Sequence[Organism], rank: str) -> Colouring:
    """An organism without a lineage takes its predicted one, and the title says so."""
    guessed = [o for o in organisms if not o.lineage and name_at(o.predicted_lineage, rank)]
    placed = [*organisms, *(replace(o, lineage=o.predicted_lineage) for o in guessed)]
    title = rank.capitalize() + f" (predicted for {len(guessed):,})" * bool(guessed)
    return _by_group(title, taxa_at(placed, rank, rank == "phylum"), palette.CATEGORIES)


def by_column(title: str, values: Mapping[str, str], turn: int = 0) -> Colouring:
    """Numbers get colours in order. Columns side by side differ in ``turn``, and so in colours."""
    colours: tuple[str, ...] = palette.CATEGORIES[::-1] if turn else palette.CATEGORIES
    start = 3 * max(turn - 1, 0) % len(colours)
    colours = colours[start:] + colours[:start]
    values = cells.without_missing(values)
    numbers = numbers_of(values)
    if set(numbers.values()) <= {0, 1} and (answers := _answers(values)):
        return _by_group(title, values, _WORDS, answers)
    if not numbers:
        return _by_group(title, values, colours)
    ranges = _ranges(numbers, values)
    names = dict.fromkeys(ranges[id_] for id_ in sorted(numbers, key=numbers.__getitem__))
    step = (len(palette.ORDERED) - 1) / max(len(names) - 1, 1)
    ordered = {name: palette.ORDERED[round(place * step)] for place, name in enumerate(names)}
    return _by_group(title, {**values, **ranges}, _WORDS, ordered)


def numbers_of(values: Mapping[str, str]) -> dict[str, float]:
    """The numbers of a column, with ">95" just above 95. Nothing if it is a column of words."""
    values, numbers = cells.without_missing(values), {}
    for id_, value in values.items():
        if (match := _NUMBER.fullmatch(value)) and math.isfinite(number := float(match[2])):
            towards = {">": math.inf, "<": -math.inf}.get(match[1], number)
            numbers[id_] = math.nextafter(number, towards)
    words = {value for id_, value in values.items() if value and id_ not in numbers}
    return numbers if len(words) <= min(MOST_WORDS, len(set(numbers.values())) - 1) else {}


def number_text(number: float, digits: int = 3) -> str:
    """Never as a power of ten unless it is tiny, and years without a comma."""
    if abs(number) < 10 ** (digits - 1):
        return f"{number:.{digits}g}"
    return f"{number:,.0f}" if abs(number) >= 10_000 else f"{number:.0f}"


def telling_rank(organisms: Sequence[Organism]) -> str:
    """The broadest of the usual ranks that parts these organisms well."""
    counts = {}
    for rank in (rank for rank in RANKS if rank != "kingdom"):
        counts[rank] = len(set(by_rank(organisms, rank).groups.values()))
        if counts[rank] > 3:
            return rank
    return max(counts, key=counts.__getitem__)


def _answers(values: Mapping[str, str]) -> dict[str, str]:
    """The colours of yes, no and variable, if the column holds little else."""
    keys = {value: cells.key_of(value) for value in sorted(set(values.values()))}
    _, variable = cells.missing_and_variable(map(keys.__getitem__, values.values()))
    meanings = (cells.YES, _YES), (cells.NO, _NO), (variable, palette.AMBER)
    fixed = {text: colour for words, colour in meanings for text in keys if keys[text] in words}
    others = {keys[text] for text in keys.keys() - fixed.keys()}
    return fixed if {_YES, _NO} <= set(fixed.values()) and len(others) <= MOST_WORDS else {}


def _ranges(numbers: Mapping[str, float], written: Mapping[str, str]) -> dict[str, str]:
    """Each organism's range. They hold about as many organisms each, and never part equals."""
    counts = Counter(numbers.values())
    classes: list[list[float]] = [[]]
    left, size = len(numbers), 0
    for place, number in enumerate(sorted(counts)):
        spare = len(palette.ORDERED) - len(classes)
        full = size + counts[number] / 2 > left / (spare + 1) or len(counts) - place <= spare
        if size and spare and full:
            classes.append([])
            left, size = left - size, 0
        classes[-1].append(number)
        size += counts[number]
    bounds = {numbers[id_]: written[id_] for id_ in numbers if written[id_][0] in "<>≤≥"}
    ends = {end for members in classes for end in (members[0], members[-1])}
    for digits in range(3, 18):
        texts = {end: bounds.get(end) or number_text(end, digits) for end in ends}
        if len(set(texts.values())) == len(ends):
            break
    names = {
        number: " to ".join(dict.fromkeys([texts[members[0]], texts[members[-1]]]))
        for members in classes
        for number in members
    }
    return {id_: names[number] for id_, number in numbers.items()}


def _by_group(
    title: str,
    values: Mapping[str, str],
    colours: Sequence[str],
    fixed: Mapping[str, str] | None = None,
) -> Colouring:
    """The largest groups get the first colours. "Gut" and "gut" are one group."""
    fixed = fixed or {}
    spelling = {value.casefold(): value for value in [*sorted(set(values.values())), *fixed]}
    groups = {id_: spelling[value.casefold()] for id_, value in values.items() if value}
    sizes = Counter(groups.values())
    ranked = sorted(sizes.keys() - fixed.keys(), key=lambda group: (-sizes[group], group))
    return Colouring(title, groups, {**fixed, **dict(zip(ranked, colours, strict=False))})
