"""The three kinds of error, and a method's view with errors of one kind in it."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from metaphylo import memory
from metaphylo.analyses.robustness.links import REWIRE, rewire_plain
from metaphylo.analyses.robustness.random_generator import keys_of
from metaphylo.analyses.robustness.reactions import Reactions, with_errors
from metaphylo.errors import InputError, one_of
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from metaphylo.model.pathway_graphs import PathwayGraphs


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
_OF_FAMILIES = {
    REACTIONS: Kind(
        "Wrong gene families",
        "Each organism loses {half} of its gene families, and gains as many that only others have.",
    ),
    INCOMPLETE: Kind(
        "Incomplete genomes",
        "Each organism loses {whole} of its gene families, as a draft genome does.",
    ),
}


def percent(rate: float) -> str:
    return f"{100 * rate:g}%"


def explained(dataset: Dataset, kind: str, rate: float) -> str:
    half, whole = percent(rate / 2), percent(rate)
    if _has_only_families(dataset):
        return _OF_FAMILIES[kind].summary.format(half=half, whole=whole)
    lists = " Where Weighted compares gene families, the errors are in those."
    is_listed = kind != LINKS and bool(dataset.vocabularies)
    return KINDS[kind].summary.format(half=half, whole=whole) + lists * is_listed


def title(dataset: Dataset, kind: str) -> str:
    return (KINDS | _OF_FAMILIES if _has_only_families(dataset) else KINDS)[kind].title


def kind_for(dataset: Dataset, name: str | None = None) -> str:
    if name is None:
        return LINKS if dataset.is_plain else REACTIONS
    return kind_named(name)


def felt(dataset: Dataset, recipe: Recipe) -> dict[str, str]:
    """The titles of the kinds that would change what the method reads of these organisms."""
    return {kind: title(dataset, kind) for kind in KINDS if not _why_not(dataset, recipe, kind)}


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
    if why := _why_not(dataset, recipe, kind):
        raise InputError(why)


def _why_not(dataset: Dataset, recipe: Recipe, kind: str) -> str:
    if kind == LINKS and _has_only_families(dataset):
        return "These gene families form no network, so they have no links to get wrong"
    if kind == LINKS and recipe.method.view_type not in REWIRE:
        return f"{recipe.method.title} reads no links, so wrong links would change nothing"
    if dataset.is_plain and recipe.method.view_type is PathwayGraphs:
        return f"{recipe.method.title} reads pathways, and plain networks have none"
    if kind != LINKS and dataset.is_plain:
        return "These are plain networks, with no reactions to lose: only errors in links apply"
    if _has_only_families(dataset) and recipe.method.view_type in REWIRE:
        return f"{recipe.method.title} reads networks, and these gene families form none"
    return ""


def _has_only_families(dataset: Dataset) -> bool:
    return not (dataset.has_reactions or dataset.is_plain)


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
        return (rewire_plain if dataset.is_plain else REWIRE[type(view)])(view, rate / 2, keys)
    gains = kind == REACTIONS
    share = rate / 2 if gains else float(rate)
    if listed := recipe.listed_view(dataset):
        return with_errors(listed, share, keys, gains)
    reactions = reactions_of(dataset)
    has_step = reactions.with_errors(reactions.dataset.has_step(), share, keys, gains)
    return recipe.view(reactions.dataset.with_steps(has_step))
