"""A module or a function as a formula over gene families, and how much of it organisms have."""

from collections.abc import Container, Iterator, Mapping, Sequence
from functools import reduce
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Shares = NDArray[np.float32]
GroupKind = Literal["alternatives", "steps", "subunits", "module", "key", "without"]
MOST_UNKNOWN_STEPS = 0.25
ROUNDING = 1e-5


class Group(NamedTuple):
    """A "key" must be complete. What a "without" holds must not be, and it is no step."""

    kind: GroupKind
    parts: tuple["Group | str", ...]
    module: str = ""
    """The id of a module that another names. It counts as one step there."""


Formula = Group | str
"""An id, or a group of formulas."""


def group(kind: GroupKind, parts: Sequence[Formula | None]) -> Formula | None:
    kept = tuple(part for part in parts if part is not None)
    return Group(kind, kept) if len(kept) > 1 else kept[0] if kept else None


def kind_of(formula: Formula) -> str:
    return "id" if isinstance(formula, str) else formula.kind


def terms_in(formula: Formula, *, barred: bool = False) -> Iterator[str]:
    """With ``barred``, also those that must be absent."""
    if isinstance(formula, str):
        yield formula
    elif barred or formula.kind != "without":
        for part in formula.parts:
            yield from terms_in(part, barred=barred)


def conditions_in(formula: Formula) -> Iterator[Group]:
    """Its key steps, and what must be absent."""
    if isinstance(formula, Group) and formula.kind in ("key", "without"):
        yield formula
    elif isinstance(formula, Group):
        for part in formula.parts:
            yield from conditions_in(part)


def with_keys(formula: Formula, keys: Container[str]) -> Formula:
    """These ids become key steps. What may replace one must then be there in full."""
    if isinstance(formula, str):
        return Group("key", (formula,)) if formula in keys else formula
    if formula.kind in ("key", "without"):
        return formula
    parts = tuple(with_keys(part, keys) for part in formula.parts)
    if formula.kind == "alternatives" and parts != formula.parts:
        parts = tuple(p if any(conditions_in(p)) else Group("key", (p,)) for p in parts)
    return formula._replace(parts=parts)


def fewest_terms(formula: Formula) -> int:
    """On the shortest way through it."""
    if isinstance(formula, str):
        return 1
    counts = map(fewest_terms, formula.parts)
    return min(counts) if formula.kind == "alternatives" else sum(counts) * _is_step(formula)


def known_part(formula: Formula, known: Container[str], sure: bool = False) -> Formula | None:
    """Without the ids that cannot be known; nothing if that is all of it.

    If ``sure``, a route is dropped whole with a key step that cannot be known.
    """
    if isinstance(formula, str):
        return formula if formula in known else None
    if formula.kind in ("module", "key", "without"):
        visible = judgeable_part if formula.kind == "module" else known_part
        inner = visible(formula.parts[0], known, sure)
        return inner and formula._replace(parts=(inner,))
    parts = [known_part(part, known, sure) for part in formula.parts]
    if sure and formula.kind != "alternatives":
        dropped = (given for given, left in zip(formula.parts, parts, strict=True) if left is None)
        if any(each.kind == "key" for part in dropped for each in conditions_in(part)):
            return None
    left = group(formula.kind, parts)
    return left if left and fewest_terms(left) else None


def judgeable_part(formula: Formula, known: Container[str], sure: bool = False) -> Formula | None:
    """As `known_part`, but a route with over a quarter of its steps unknown is dropped whole."""
    if isinstance(formula, Group) and formula.kind == "alternatives":
        return group(formula.kind, [judgeable_part(part, known, sure) for part in formula.parts])
    is_route = isinstance(formula, Group) and formula.kind == "steps"
    steps = formula.parts if isinstance(formula, Group) and is_route else (formula,)
    seen = [known_part(step, known) for step in steps if _is_step(step)]
    if seen.count(None) > MOST_UNKNOWN_STEPS * len(seen):
        return None
    return known_part(formula, known, sure)


def evaluate(formula: Formula, has: Mapping[str, Shares], strict: bool = False) -> Shares:
    """The mean over the steps of the best path through it, for all organisms at once.

    If ``strict``, a path that lacks a key step, or has what is barred, is worth minus infinity.
    """
    totals = _best_totals(formula, has, strict).items()
    return reduce(np.maximum, (total / np.float32(max(steps, 1)) for steps, total in totals))


def _best_totals(formula: Formula, has: Mapping[str, Shares], strict: bool) -> dict[int, Shares]:
    """For each number of steps that a path can have, the highest sum of their shares."""
    if isinstance(formula, str):
        return {1: has[formula]}
    if formula.kind in ("subunits", "module"):
        shares = [evaluate(part, has, strict) for part in formula.parts]
        return {1: reduce(np.add, shares) / np.float32(max(sum(map(_is_step, formula.parts)), 1))}
    if formula.kind == "without":
        is_met = evaluate(formula.parts[0], has) > 1 - ROUNDING
        return {0: _barred(np.zeros(is_met.shape, np.float32), is_met & strict)}
    first, *others = (_best_totals(part, has, strict) for part in formula.parts)
    if formula.kind == "key" and strict:
        return {steps: _barred(total, total < steps - ROUNDING) for steps, total in first.items()}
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
    if formula.kind == "key":
        return text_of(formula.parts[0], outermost)
    if formula.kind == "without":
        return f"not {text_of(formula.parts[0], False)}"
    joint = {"alternatives": " or ", "steps": " then ", "subunits": " + "}[formula.kind]
    text = joint.join(text_of(part, False) for part in formula.parts)
    return text if outermost else f"({text})"


def _is_step(formula: Formula) -> bool:
    return kind_of(formula) != "without"


def _barred(totals: Shares, where: NDArray[np.bool_]) -> Shares:
    return np.where(where, np.float32(-np.inf), totals)
