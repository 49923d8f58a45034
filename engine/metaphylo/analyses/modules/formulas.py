"""A KEGG module's definition as a formula over KOs.

A space joins steps, a comma alternatives and ``+`` the subunits of a complex. ``-`` marks what is
optional and ``--`` a step with no known gene; neither counts.
"""

import re
from collections.abc import Callable, Container, Iterator, Mapping
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Shares = NDArray[np.float32]
MOST_UNKNOWN_STEPS = 0.25


class Group(NamedTuple):
    kind: Literal["alternatives", "steps", "subunits"]
    parts: tuple["Group | str", ...]


Formula = Group | str
"""A KO, or a group of formulas."""


def parse(definition: str, resolve: Callable[[str], Formula]) -> Formula:
    """The parts that count. ``resolve`` gives the formula of a module that is named."""
    tokens = re.findall(r"[KM]\d{5}|--|[-+, ()]", definition.strip())[::-1]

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
        return None if token == "--" else resolve(token) if token[0] == "M" else token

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
    return _group(formula.kind, [known_part(part, known) for part in formula.parts])


def judgeable_part(formula: Formula, known: Container[str]) -> Formula | None:
    """As `known_part`, but a route with over a quarter of its steps unknown is dropped whole."""
    if isinstance(formula, Group) and formula.kind == "alternatives":
        return _group(formula.kind, [judgeable_part(part, known) for part in formula.parts])
    steps = [known_part(step, known) for step in steps_of(formula)]
    return None if steps.count(None) > MOST_UNKNOWN_STEPS * len(steps) else _group("steps", steps)


def evaluate(formula: Formula, has: Mapping[str, Shares]) -> Shares:
    """The completeness of the best way through it, for all organisms at once."""
    if isinstance(formula, str):
        return has[formula]
    total, *others = (evaluate(part, has) for part in formula.parts)
    combine = np.maximum if formula.kind == "alternatives" else np.add
    for other in others:
        total = combine(total, other)
    return total if formula.kind == "alternatives" else total / np.float32(len(formula.parts))


def text_of(formula: Formula, outermost: bool = True) -> str:
    """In words, such as ``K00001 or (K00002 + K00003)``."""
    if isinstance(formula, str):
        return formula
    joint = {"alternatives": " or ", "steps": " then ", "subunits": " + "}[formula.kind]
    text = joint.join(text_of(part, False) for part in formula.parts)
    return text if outermost else f"({text})"


def _group(
    kind: Literal["alternatives", "steps", "subunits"], parts: list[Formula | None]
) -> Formula | None:
    kept = tuple(part for part in parts if part is not None)
    return Group(kind, kept) if len(kept) > 1 else kept[0] if kept else None
