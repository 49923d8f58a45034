"""Which modules to show: those that a search finds, or those that tell the organisms apart."""

import re

import numpy as np

from metaphylo.analyses.modules.characters import Characters
from metaphylo.analyses.modules.definitions import Module, modules, modules_holding
from metaphylo.errors import InputError, some

WAYS_OF_LIFE = (
    *("M00567", "M00357", "M00356", "M00174"),  # making and oxidising methane
    *("M00529", "M00175", "M00528", "M00973"),  # the nitrogen cycle
    *("M00596", "M00595"),  # the sulfur cycle
    *("M00161", "M00597", "M00165", "M00377"),  # photosynthesis and carbon fixation
)
"""Shown wherever they differ, even if one organism in a thousand has them."""
_ENDING = 3


def found_by(search: str) -> tuple[list[Module], list[str]]:
    """The modules for searches between commas, and the searches that find none.

    A search is words of a name or a class, or the id of a module, a KO or a reaction.
    """
    found = {text: _found(text) for text in filter(None, map(str.strip, search.split(",")))}
    listed = dict.fromkeys(module for own in found.values() for module in own)
    return list(listed), [text for text, own in found.items() if not own]


def module_named(text: str) -> Module:
    found = [m for m in modules().values() if m.name.casefold() == text.casefold()] or _found(text)
    if len(found) == 1:
        return found[0]
    if not found:
        raise InputError(f"Unknown module {text!r}: give an id such as M00567, or part of its name")
    raise InputError(f"{text!r} fits several modules: {some(f'{m.id} ({m.name})' for m in found)}")


def most_telling(found: Characters, top: int) -> list[Module]:
    """The ways of life that only some of the organisms have, then the modules that differ most.

    Where few differ, as with one organism, the most complete modules fill the list.
    """
    has, lacks = (found.values == 1).sum(axis=0), (found.values < 1).sum(axis=0)
    ways = [place for place in map(found.position.get, WAYS_OF_LIFE) if place is not None]
    best = np.nan_to_num(found.values).max(axis=0)
    fullest = np.argsort(-best, kind="stable")[: np.count_nonzero(best)]
    places = [p for p in ways if has[p] and (lacks[p] or len(found.organisms) == 1)]
    places += [*found.differing_most(top).tolist(), *fullest.tolist()]
    return [modules()[found.ids[place]] for place in dict.fromkeys(places)][:top]


def _found(text: str) -> list[Module]:
    words = re.findall(r"\w+", text.casefold().replace("sulph", "sulf"))
    if ids := [word.upper() for word in words if re.fullmatch(r"[mkr]\d{5}", word)]:
        named = [modules()[id_] for id_ in ids if id_ in modules()]
        return named + [module for id_ in ids for module in modules_holding(id_)]
    # Without its ending, "denitrifier" finds denitrification.
    stems = [w if _with_words([w]) else w[: max(len(w) - _ENDING, _ENDING)] for w in words]
    return _with_words(stems) if words else []


def _with_words(beginnings: list[str]) -> list[Module]:
    patterns = [re.compile(rf"\b{word}", re.IGNORECASE) for word in beginnings]
    return [
        module
        for module in modules().values()
        if any(
            all(each.search(text) for each in patterns) for text in (module.name, module.category)
        )
    ]
