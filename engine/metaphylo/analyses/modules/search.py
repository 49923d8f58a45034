"""Which modules to show: those that a search finds, or those that tell the organisms apart."""

import re

from metaphylo.analyses.modules.definitions import Module, modules, modules_holding
from metaphylo.errors import InputError, some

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
