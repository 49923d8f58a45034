"""A column of the metadata, read as a trait: two classes, one against the rest, or a number."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from metaphylo.analyses.traits.cells import (
    NO,
    NUMBER,
    PREDICTED,
    YES,
    folded,
    key_of,
    missing_and_variable,
    mostly,
)
from metaphylo.errors import InputError, some

FEWEST_IN_CLASS = 5
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


@dataclass(frozen=True)
class Trait:
    column: str
    values: Mapping[str, float]
    """For each organism that is tested: the number, or 1 with the trait and 0 without."""
    classes: tuple[str, ...]
    """What 0 and 1 stand for; nothing for a number."""
    left_out: Mapping[str, Sequence[str]]
    """The other organisms, by their cell's text."""
    bounds: Mapping[str, float] = field(default_factory=dict)
    """The number that each cell such as ">32" counts as."""

    @property
    def title(self) -> str:
        """With the class that has the trait, unless that goes without saying."""
        is_plain = not self.classes or self.classes[1].casefold() in YES
        return self.column if is_plain else f"{self.column}: {self.classes[1]}"

    @property
    def notes(self) -> list[str]:
        count, having = len(self.values), int(sum(self.values.values()))
        if self.classes:
            tested = (
                f"{self.column}: {having:,} organisms with the trait ({self.classes[1]}) are "
                f"compared with {count - having:,} without it ({self.classes[0]})."
            )
        else:
            tested = f"{self.column} is read as a number, for {count:,} organisms."
            counted = (f"{_quoted(text)} as {value:g}" for text, value in self.bounds.items())
            tested += f" Bounds count as numbers: {some(counted)}." * bool(self.bounds)
        parts = [
            f"{len(ids):,} with {_quoted(text) if text else 'no value'} ({some(ids, 2)})"
            for text, ids in self.left_out.items()
        ]
        return [tested, f"Left out as missing or variable: {some(parts)}." if parts else ""]


def read_trait(metadata: Mapping[str, Mapping[str, str]], ids: Sequence[str], asked: str) -> Trait:
    """``asked`` is a column, or ``COLUMN=CLASS`` for one of its classes against the rest."""
    column, wanted = _column_and_class(metadata, asked)
    if column in ("predicted", "probability") and "unlike_training" in metadata:
        raise InputError(PREDICTED)
    cells = {id_: metadata[column].get(id_, "").strip() for id_ in ids}
    keys, spelling = _known(cells)
    sizes = Counter(keys.values())
    if not sizes:
        raise InputError(f"{_quoted(column)} has no value for any of these organisms")
    if len(sizes) == 1:
        raise InputError(
            f"{_quoted(column)} is {_quoted(spelling[min(sizes)])} in all {len(keys):,} organisms "
            "that have a value, so there is nothing to compare"
        )
    value_of = None if wanted else _numbers(sizes) or _answers(sizes)
    if value_of is None:
        positive = _positive(column, wanted, sizes, spelling)
        value_of = {key: float(key == positive) for key in sizes}
    levels, classes = sorted(set(value_of.values())), []
    if len(levels) == 2:
        value_of = {key: float(value == levels[1]) for key, value in value_of.items()}
        sides = ([spelling[key] for key in sorted(value_of) if value_of[key] == n] for n in (0, 1))
        classes = [some(side, 3) for side in sides]
    values = {id_: value_of[key] for id_, key in keys.items() if key in value_of}
    left_out: dict[str, list[str]] = {}
    for id_ in sorted(cells.keys() - values.keys(), key=lambda id_: (cells[id_], id_)):
        left_out.setdefault(cells[id_], []).append(id_)
    bounds = {spelling[key]: value_of[key] for key in sorted(value_of) if key[0] in "<>≤≥"}
    return _large_enough(Trait(column, values, tuple(classes), left_out, bounds))


def testable(metadata: Mapping[str, Mapping[str, str]], ids: Sequence[str]) -> dict[str, list[str]]:
    """For each column, the ways to ask for it that `read_trait` accepts. There may be none."""

    def accepted(asked: str) -> bool:
        try:
            return bool(read_trait(metadata, ids, asked))
        except InputError:
            return False

    def by_class(column: str) -> list[str]:
        keys, spelling = _known({id_: metadata[column].get(id_, "").strip() for id_ in ids})
        sizes = Counter(keys.values()).most_common()
        large = (
            key for key, size in sizes if FEWEST_IN_CLASS <= size <= len(keys) - FEWEST_IN_CLASS
        )
        return [f"{column}={spelling[key]}" for key in large]

    return {column: [column] if accepted(column) else by_class(column) for column in metadata}


def _column_and_class(metadata: Mapping[str, Mapping[str, str]], asked: str) -> tuple[str, str]:
    if not metadata:
        raise InputError(
            "These organisms have no metadata. Give a table with a row for each organism and a "
            "column for each trait"
        )
    columns = {folded(title): title for title in metadata} | {title: title for title in metadata}
    cuts = [len(asked), *(place for place, sign in enumerate(asked[:1000]) if sign == "=")]
    for cut in cuts:
        if column := columns.get(asked[:cut]) or columns.get(folded(asked[:cut])):
            return column, asked[cut + 1 :].strip()
    raise InputError(
        f"The metadata has no column {_quoted(asked)}; it has {some(map(_quoted, metadata), 12)}"
    )


def _known(cells: Mapping[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """Each organism's value in lower case, unless it is missing or variable; and its spelling."""
    keys = {id_: key_of(text) for id_, text in cells.items()}
    missing, variable = missing_and_variable(keys.values())
    unknown = missing | variable
    spelling = {keys[id_]: cells[id_] for id_ in sorted(cells, key=cells.__getitem__)}
    return {id_: key for id_, key in keys.items() if key not in unknown}, spelling


def _numbers(sizes: Counter[str]) -> dict[str, float] | None:
    """Unless they are only 1 and 0, which are answers."""
    plain = {key: key.replace(",", "") if _THOUSANDS.fullmatch(key) else key for key in sizes}
    if any("," in text for text in plain.values() if NUMBER.fullmatch(text)):
        plain = {key: key for key in sizes}  # decimal commas, so 1,250 is one too
    numbers = {
        key: float(text.replace(",", ".").strip(" %<>≤≥="))
        for key, text in plain.items()
        if NUMBER.fullmatch(text) and len(text) < 100
    }
    if not mostly(sizes, [*numbers]) or not numbers.keys() - {"0", "1"}:
        return None
    return {key: _beyond(key, numbers) for key in numbers}


def _beyond(key: str, numbers: Mapping[str, float]) -> float:
    """A bound is its number. But ">32" beside "32" is the next step, as in a dilution series."""
    number, side = numbers[key], {"<": -1, ">": 1}.get(key[0], 0) * (key[1:2] != "=")
    if not side or not any(v == number and k != key for k, v in numbers.items()):
        return number
    others = sorted(set(numbers.values()) - {number}, key=lambda other: abs(other - number))
    if further := [other for other in others if (other - number) * side > 0]:
        return (number + further[0]) / 2
    if min(numbers.values()) <= 0:
        return 2 * number - others[0] if others else number + side
    return number * min(2, (number / others[0]) ** side if others else 2) ** side


def _answers(sizes: Counter[str]) -> dict[str, float] | None:
    answers = {key: float(key in YES) for key in sizes if key in YES | NO}
    return answers if mostly(sizes, [*answers]) and len(set(answers.values())) == 2 else None


def _positive(column: str, wanted: str, sizes: Counter[str], spelling: Mapping[str, str]) -> str:
    """The class that is asked for, else the smaller of two."""
    ranked = sorted(sizes, key=lambda key: (-sizes[key], key))
    listed = some(f"{_quoted(spelling[key])} ({sizes[key]:,})" for key in ranked)
    if wanted:
        if key_of(wanted) not in sizes:
            raise InputError(f"{_quoted(column)} has no class {_quoted(wanted)}; it has {listed}")
        return key_of(wanted)
    if len(ranked) == 2:
        return ranked[1]
    if 2 * len(sizes) > sizes.total():
        raise InputError(
            f"{_quoted(column)} looks like free text: {len(sizes):,} different values for "
            f"{sizes.total():,} organisms. A trait is a number or a few classes, such as yes and no"
        )
    raise InputError(
        f"{_quoted(column)} has {len(sizes):,} classes: {listed}. Choose one to compare with the "
        f"rest, as in {_quoted(f'{column}={spelling[ranked[0]]}', 200)}"
    )


def _large_enough(trait: Trait) -> Trait:
    sizes, name = Counter(trait.values.values()), _quoted(trait.column)
    for value, text in enumerate(trait.classes):
        if sizes[value] < FEWEST_IN_CLASS:
            raise InputError(
                f"{name} is {_quoted(text)} in only {sizes[value]} of these organisms. A test "
                f"needs at least {FEWEST_IN_CLASS} with the trait and {FEWEST_IN_CLASS} without it"
            )
    others = sizes.total() - max(sizes.values())
    if others < FEWEST_IN_CLASS or sizes.total() < 2 * FEWEST_IN_CLASS:
        raise InputError(
            f"{name} is a number for {sizes.total():,} organisms, and {others:,} differ from its "
            f"commonest value. A test needs at least {2 * FEWEST_IN_CLASS} and {FEWEST_IN_CLASS}"
        )
    return trait


def _quoted(text: str, longest: int = 60) -> str:
    return repr(text if len(text) <= longest else f"{text[:longest]}…")
