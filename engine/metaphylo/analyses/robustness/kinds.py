"""The three kinds of error, and a method's view with errors of one kind in it."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from metaphylo import memory
from metaphylo.analyses.robustness.links import REWIRE
from metaphylo.analyses.robustness.random_generator import keys_of
from metaphylo.analyses.robustness.reactions import Reactions, with_errors
from metaphylo.errors import InputError, one_of
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset


class Kind(NamedTuple):
    title: str
    summary: str


REACTIONS, LINKS, INCOMPLETE = "reactions", "links", "incomplete"
NEW_SEED = "seed"
"""In place of a kind of error: the data stay as they are, and the method gets another seed."""
KINDS = {
    REACTIONS: Kind(
        "Wrong reactions",
        "Each organism loses {half} of its reactions, and gains as many others from its pathways.",
    ),
    LINKS: Kind(
        "Wrong links",
        "Each organism loses {half} of its network's links, and gains as many at random.",
    ),
    INCOMPLETE: Kind(
        "Incomplete genomes",
        "Each organism loses {whole} of its reactions, as a draft genome does.",
    ),
}


def percent(rate: float) -> str:
    return f"{100 * rate:g}%"


def explained(kind: str, rate: float) -> str:
    lists = " Where Weighted compares KOs or EC numbers, the errors are in those." * (kind != LINKS)
    return KINDS[kind].summary.format(half=percent(rate / 2), whole=percent(rate)) + lists


def kind_for(dataset: Dataset, name: str | None = None) -> str:
    if name is None:
        return REACTIONS if dataset.has_reactions else LINKS
    return kind_named(name)


def kind_named(name: str) -> str:
    return one_of([*KINDS, NEW_SEED], name, "kind of error")


def rates_of(given: object) -> list[float]:
    """From one rate, several, or text such as ``0,2%,0.05``."""
    listed = given.replace(",", " ").split() if isinstance(given, str) else given
    if rates := sorted(set(map(rate_of, listed if isinstance(listed, Iterable) else [listed]))):
        return rates
    raise InputError("Give at least one error rate, such as 0.02")


def rate_of(given: object) -> float:
    """From a number, or from text such as ``0.02`` or ``2%``."""
    text = str(given).strip()
    try:
        rate = round(float(text[:-1]) / 100, 12) if text.endswith("%") else float(text)
    except ValueError:
        rate = math.nan
    if not 0 <= rate <= 1:
        raise InputError(f"An error rate lies between 0 and 1 (2% is 0.02), and {text!r} does not")
    return abs(rate)


def check_applies(dataset: Dataset, recipe: Recipe, kind: str) -> None:
    if kind == LINKS and recipe.method.view_type not in REWIRE:
        raise InputError(
            f"{recipe.method.title} reads no links, so wrong links would change nothing"
        )
    if kind != LINKS and not dataset.has_reactions:
        raise InputError(
            "These are plain networks, with no reactions to lose: only errors in links apply"
        )


def reactions_of(dataset: Dataset) -> Reactions:
    return memory.results.remember(
        ("single reactions", dataset.digest), lambda: Reactions.of(dataset)
    )


def perturbed_view(dataset: Dataset, recipe: Recipe, kind: str, rate: float, replicate: int) -> Any:
    """A replicate's errors at a higher rate hold its errors at a lower one."""
    check_applies(dataset, recipe, kind)
    keys = keys_of(dataset.ids, recipe.seed, replicate)
    if kind == LINKS:
        view_key = ("view", dataset.digest, recipe.method.view)
        view = memory.results.remember(view_key, lambda: recipe.view(dataset))
        return REWIRE[type(view)](view, rate / 2, keys)
    if listed := recipe.listed_view(dataset):
        gains = kind == REACTIONS
        return with_errors(listed, rate / 2 if gains else rate, keys, gains)
    reactions = reactions_of(dataset)
    rows = [
        reactions.without(own, rate, key)
        if kind == INCOMPLETE
        else reactions.swapped(own, reactions.within_reach(own), rate / 2, key)
        for own, key in zip(np.ascontiguousarray(reactions.dataset.has_step()), keys, strict=True)
    ]
    return recipe.view(reactions.dataset.with_steps(np.array(rows)))
