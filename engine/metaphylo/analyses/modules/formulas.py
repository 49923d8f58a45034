"""A KEGG module's definition as a formula over KOs.

A space joins steps, a comma alternatives and ``+`` the subunits of a complex. ``-`` marks what is
optional and ``--`` a step with no known gene; neither counts.
"""

import re
from collections.abc import Callable, Container, Iterator, Mapping
from functools import reduce
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Shares = NDArray[np.float32]
GroupKind = Literal["alternatives", "steps", "subunits", "module"]
MOST_UNKNOWN_STEPS = 0.25


class Group(NamedTuple):
    kind: GroupKind
    parts: tuple["Group | str", ...]
    module: str = ""
    """The id of a module that another names. It counts as one step there."""


Formula = Group | str
"""A KO, or a group of formulas."""


def parse(definition: str, resolve: Callable[[str], Formula]) -> Formula:
    """The parts that count. ``resolve`` gives the formula of a module that is named."""
    tidy = re.sub(r"(?<=[ (,+]) | (?=[),+])", "", definition.strip())  # M01062 has "(K01919 )"
    tokens = re.findall(r"[KM]\d{5}|--|[-+, ()]", tidy)[::-1]

    def taken(token: str) -> bool:
        return tokens[-1:] == [token] and bool(tokens.pop())

    def alternatives() -> Formula | None:
        parts = [steps()]
        while taken(","):
            parts.append(steps())
        return _group("alternatives", parts)

    def steps() -> Formula | None:
        parts = [subunits()]
        while taken(" "):
            parts.append(subunits())
        return _group("steps", parts)

    def subunits() -> Formula | None:
        parts = [] if tokens[-1] == "-" else [atom()]
        while tokens[-1:] in (["+"], ["-"]):
            essential = tokens.pop() == "+"
            part = atom()
            parts += [part] * essential
        return _group("subunits", parts)

    def atom() -> Formula | None:
        if (token := tokens.pop()) == "(":
            inner = alternatives()
            taken(")")
            return inner
        if token[0] == "M":
            return Group("module", (resolve(token),), token)
        return None if token == "--" else token

    formula = alternatives()
    if tokens or formula is None:
        raise ValueError(f"Not a module's definition: {definition}")
    return formula


def kos_in(formula: Formula) -> Iterator[str]:
    if isinstance(formula, str):
        yield formula
    else:
        for part in formula.parts:
            yield from kos_in(part)


def steps_of(formula: Formula) -> tuple[Formula, ...]:
    return formula.parts if isinstance(formula, Group) and formula.kind == "steps" else (formula,)


def fewest_kos(formula: Formula) -> int:
    """On the shortest way through it."""
    if isinstance(formula, str):
        return 1
    counts = map(fewest_kos, formula.parts)
    return min(counts) if formula.kind == "alternatives" else sum(counts)


def known_part(formula: Formula, known: Container[str]) -> Formula | None:
    """Without the KOs that cannot be known; nothing if that is all of it."""
    if isinstance(formula, str):
        return formula if formula in known else None
    if formula.kind == "module":
        inner = judgeable_part(formula.parts[0], known)
        return inner and formula._replace(parts=(inner,))
    return _group(formula.kind, [known_part(part, known) for part in formula.parts])


def judgeable_part(formula: Formula, known: Container[str]) -> Formula | None:
    """As `known_part`, but a route with over a quarter of its steps unknown is dropped whole."""
    if isinstance(formula, Group) and formula.kind == "alternatives":
        return _group(formula.kind, [judgeable_part(part, known) for part in formula.parts])
    steps = [known_part(step, known) for step in steps_of(formula)]
    return None if steps.count(None) > MOST_UNKNOWN_STEPS * len(steps) else _group("steps", steps)


def evaluate(formula: Formula, has: Mapping[str, Shares]) -> Shares:
    """The mean over the steps of the best path through it, for all organisms at once."""
    means = (total / np.float32(steps) for steps, total in _best_totals(formula, has).items())
    return reduce(np.maximum, means)


def _best_totals(formula: Formula, has: Mapping[str, Shares]) -> dict[int, Shares]:
    """For each number of steps that a path can have, the highest sum of their shares."""
    if isinstance(formula, str):
        return {1: has[formula]}
    if formula.kind in ("subunits", "module"):
        shares = [evaluate(part, has) for part in formula.parts]
        return {1: reduce(np.add, shares) / np.float32(len(shares))}
    first, *others = (_best_totals(part, has) for part in formula.parts)
    for other in others:
        if formula.kind == "alternatives":
            candidates = [*first.items(), *other.items()]
        else:
            candidates = [(m + n, a + b) for m, a in first.items() for n, b in other.items()]
        first = {}
        for steps, total in candidates:
            first[steps] = np.maximum(first[steps], total) if steps in first else total
    return first


def text_of(formula: Formula, outermost: bool = True) -> str:
    """In words, such as ``K00001 or (K00002 + K00003)``."""
    if isinstance(formula, str):
        return formula
    if formula.module:
        return formula.module
    joint = {"alternatives": " or ", "steps": " then ", "subunits": " + "}[formula.kind]
    text = joint.join(text_of(part, False) for part in formula.parts)
    return text if outermost else f"({text})"


def _group(kind: GroupKind, parts: list[Formula | None]) -> Formula | None:
    kept = tuple(part for part in parts if part is not None)
    return Group(kind, kept) if len(kept) > 1 else kept[0] if kept else None
