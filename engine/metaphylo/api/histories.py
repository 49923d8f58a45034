"""From a job's arguments to the history that it is about, with all that must be said of it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from metaphylo import memory
from metaphylo.analyses.ancestors.history import History, history
from metaphylo.analyses.ancestors.observations import NothingToTrace
from metaphylo.analyses.modules.biased import bias_note, biased_characters, keeping_biased
from metaphylo.analyses.modules.characters import DEFINED, TITLES, Characters
from metaphylo.analyses.modules.comparable import comparable_characters
from metaphylo.analyses.phylogeny.backbone import Backbone
from metaphylo.analyses.search import Found, find
from metaphylo.api import reporting
from metaphylo.api.arguments import Kind, kind_of
from metaphylo.api.backbone import backbone_of
from metaphylo.errors import InputError, some
from metaphylo.model.dataset import Dataset
from metaphylo.model.mixing import mixing_note

Searches = str | Sequence[str]
_KIND_OF_ID = {r"M\d{5}": "modules", r"K\d{5}": "kos", r"R\d{5}": "reactions"}


def traceable(on: Backbone, of: str, share: float) -> Characters:
    """What a history of this kind would be about. No model is fitted."""
    return memory.results.remember(
        ("traceable", on.dataset.digest, of, share),
        lambda: comparable_characters(keeping_biased(on.dataset), of, share),
    )


def reconstructed(
    dataset: Dataset,
    of: Kind,
    character: Searches,
    node: str | None,
    share: float,
    tree: dict[str, Any],
) -> tuple[History, int | None]:
    """The history of these characters, and the number of the node."""
    of = kind_of(dataset, of)
    on = backbone_of(dataset, **tree)
    at = None if node is None else on.node(node)
    found = (
        _only(on, of, character, share) if character else history(on, kind_of(dataset, of), share)
    )
    rule = {"module_share": share} if found.of in DEFINED else {}
    reporting.record(on.dataset, of=found.of, **rule, **on.settings)
    reporting.warn(mixing_note(keeping_biased(on.dataset)), *on.warnings, *found.warnings)
    marked = biased_characters(on.dataset, found.of).intersection(found.ids)
    reporting.note(*on.notes, *found.notes, bias_note(len(marked), TITLES[found.of]))
    return found, at


def _only(on: Backbone, of: Kind, character: Searches, share: float) -> History:
    """The history of what a search finds, in the first kind of which the organisms have any."""
    searches = [character] if isinstance(character, str) else list(character)
    first = searches[0].split(",")[0].strip().upper()
    of = next((kind for form, kind in _KIND_OF_ID.items() if re.fullmatch(form, first)), of)
    if of and (whole := history(on, kind_of(on.dataset, of), share)).position.keys() >= set(
        searches
    ):
        return whole.only(searches)
    hits = find(on.dataset, searches, of and [kind_of(on.dataset, of)], members=False)
    for kind in dict.fromkeys(match.kind for match in hits.matches):
        with suppress(NothingToTrace):
            whole = history(on, kind, share)
            if ids := [id_ for id_ in hits.ids(kind) if id_ in whole.position]:
                found = whole.only(ids)
                reporting.warn(*hits.misses, _untraced(hits, found))
                reporting.note(f"Traced: {some(map(titled, found.ids, found.names))}.")
                return found
    unheld = some(titled(match.id, match.name) for match in hits.matches)
    raise InputError(
        f"No organism in the tree has {unheld}"
        if unheld
        else " ".join(hits.misses).removesuffix(".") or "Give something to search for"
    )


def _untraced(hits: Found, found: History) -> str:
    rest = [titled(each.id, each.name) for each in hits.matches if each.id not in found.position]
    if not rest:
        return ""
    return f"Not traced, as they are not among these organisms' {TITLES[found.of]}: {some(rest)}."


def titled(id_: str, name: str) -> str:
    return name if name == id_ else f"{name} ({id_})"
