"""Readable names for KOs and EC numbers, from those of their reactions and modules.

KEGG's own names for them may not be shipped.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cache

from metaphylo.analyses.modules.definitions import Module, modules_holding
from metaphylo.sources import atlas


def ko_name(ko: str) -> str:
    holders = modules_holding(ko)
    own = atlas.ko_reactions().get(ko, ())
    in_modules = (reaction for module in holders for reaction in module.reactions.intersection(own))
    name = _commonest_name(in_modules) or _commonest_name(own)
    if name or holders:
        return name or f"part of {holders[0].name}"
    enzymes = atlas.ko_enzymes().get(ko)
    return f"EC {', '.join(enzymes)}" if enzymes else ko


def reaction_name_in(module: Module, kos: Iterable[str]) -> str:
    """What these KOs do in a module, or nothing if that has no name."""
    own = [reaction for ko in kos for reaction in atlas.ko_reactions().get(ko, ())]
    return _commonest_name(module.reactions.intersection(own)) or _commonest_name(own)


def enzyme_name(enzyme: str) -> str:
    current = atlas.old_enzymes().get(enzyme, (enzyme,))
    return _commonest_name(r for ec in current for r in _reactions().get(ec, ())) or enzyme


def _commonest_name(reactions: Iterable[str]) -> str:
    names = Counter(filter(None, map(atlas.reaction_names().get, sorted(set(reactions)))))
    return max(names, key=names.__getitem__, default="")


@cache
def _reactions() -> dict[str, list[str]]:
    """By complete EC number."""
    reactions: dict[str, list[str]] = {}
    for reaction, enzymes in atlas.reaction_enzymes().items():
        for enzyme in enzymes:
            if "-" not in enzyme:
                reactions.setdefault(enzyme, []).append(reaction)
    return reactions
