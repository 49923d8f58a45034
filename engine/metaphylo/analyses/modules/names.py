"""What KOs and EC numbers are called.

KEGG's definitions may not be shipped. They are used where the user's files or downloads have them.
"""

import re
from collections.abc import Iterable, Mapping

from metaphylo.analyses.modules.definitions import modules_holding
from metaphylo.sources import atlas

_MOST_ENZYMES = 3
_PROKARYOTIC = re.compile(r"[a-z]{3}[A-Z]?\d?")


def family_names(kind: str, ids: Iterable[str], given: Mapping[str, str]) -> tuple[str, ...]:
    """For any vocabulary. ``given`` holds the definitions in the user's files, which go first."""
    if kind == "kos":
        from metaphylo.sources.kegg import ko_definitions  # slow to import

        kegg = ko_definitions()
        return tuple(_ko_name(ko, given.get(ko) or kegg.get(ko, "")) for ko in ids)
    return tuple(given.get(id_) or (enzyme_name(id_) if kind == "enzymes" else id_) for id_ in ids)


def ko_name(ko: str, given: str = "") -> str:
    """Its symbol and its definition, such as "nifH: nitrogenase"; failing both, its id."""
    return family_names("kos", [ko], {ko: given})[0]


def ko_symbol(ko: str) -> str:
    """The first or, where that is a eukaryote's, also the bacterial one: "GAPDH/gapA"."""
    symbols = atlas.ko_symbols().get(ko, ())
    bacterial = [each for each in symbols if _PROKARYOTIC.fullmatch(each)]
    is_lower = bool(symbols) and symbols[0][0].islower()
    return "/".join(dict.fromkeys([*symbols[:1], *([] if is_lower else bacterial[:1])]))


def enzyme_name(enzyme: str) -> str:
    """Its accepted name, or that of the numbers that replaced it; failing both, the number."""
    return _accepted([enzyme]) or enzyme


def _ko_name(ko: str, given: str) -> str:
    symbol, definition = ko_symbol(ko), _bare(ko, given)
    enzymes = atlas.ko_enzymes().get(ko, ())
    definition = definition or _accepted(enzymes)
    if not definition and (holders := modules_holding(ko)):
        definition = f"part of {holders[0].name}"
    if not definition and enzymes:
        definition = f"EC {', '.join(enzymes)}"
    return ": ".join(filter(None, [symbol, definition])) or ko


def _bare(ko: str, definition: str) -> str:
    """Without the symbols and EC numbers around it, as in "tdh; dehydrogenase [EC:1.1.1.103]"."""
    definition = definition.partition("[EC:")[0].strip()
    symbols = {ko, *atlas.ko_symbols().get(ko, ())}
    first, semicolon, rest = definition.partition("; ")
    if semicolon and (" " not in first or symbols.intersection(first.split(", "))):
        return rest
    return "" if definition in symbols else definition


def _accepted(enzymes: Iterable[str]) -> str:
    names, old = atlas.enzyme_names(), atlas.old_enzymes()
    current = (ec for each in enzymes for ec in ([each] if each in names else old.get(each, ())))
    found = list(dict.fromkeys(filter(None, map(names.get, current))))
    return " / ".join(found[:_MOST_ENZYMES]) + " and others" * (len(found) > _MOST_ENZYMES)
