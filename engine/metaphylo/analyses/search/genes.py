"""What the atlas knows a search to mean, whatever the organisms have: KOs, enzymes, reactions."""

import re
from collections.abc import Iterable, Mapping
from functools import cache

from metaphylo.analyses.search.text import Fits, folded
from metaphylo.sources import atlas

Ids = dict[str, list[str]]
"""By kind. The kind that was asked for comes first, and the others follow from it."""
_FORMS = {
    "kos": r"K\d{5}",
    "reactions": r"R\d{5}",
    "modules": r"M\d{5}",
    "enzymes": r"\d(\.(N?\d+|-)){2,3}\.?|\d\.\d+",
    "pfams": r"PF\d{5}",
    "cogs": r"(AR)?COG\d+",
    "cazy": r"(GH|GT|PL|CE|AA|CBM)\d+(_\d+)?",
}
_TWO_GENES = re.compile(r"[a-z]{3}[A-Z]([-_][a-z]{3}[A-Z])+")


def kind_of_id(text: str) -> str:
    """Empty for what has the form of no id."""
    return next((kind for kind, form in _FORMS.items() if re.fullmatch(form, text.upper())), "")


def by_id(id_: str) -> Ids:
    match kind := kind_of_id(id_):
        case "kos":
            return _of_kos([id_.upper()])
        case "enzymes":
            return _of_enzymes(_numbers_in(id_.lower()))
        case "reactions":
            id_ = id_.upper()
            kos, enzymes = atlas.reaction_orthologs(), atlas.reaction_enzymes()
            return {kind: [id_], "kos": _linked([id_], kos), "enzymes": _linked([id_], enzymes)}
    return {kind: [id_.upper()]}


def by_symbol(symbol: str, *, any_case: bool = False) -> Ids:
    """A KO's symbol, an operon's (nifHDK), or else a gene of baker's yeast."""
    wanted = [symbol]
    if symbol.casefold() not in _kos() and re.fullmatch(r"[a-z]{3}[A-Z]{2,}", symbol):
        wanted = [symbol[:3] + letter for letter in symbol[3:]]
    kos = [
        ko
        for each in wanted
        for ko in _kos().get(each.casefold(), ())
        if any_case or each in _symbols(ko)
    ]
    if kos:
        return _of_kos(kos)
    numbers = atlas.yeast_enzymes().get(symbol.upper() if any_case else symbol, ())
    found = _of_enzymes(ec for number in numbers for ec in _numbers_in(number))
    return {"kos": found["kos"], **found} if numbers else {}


def by_enzyme_name(fits: Fits) -> Ids:
    numbers = [ec for ec, name in atlas.enzyme_names().items() if fits(folded(name))]
    return _of_enzymes(numbers) if numbers else {}


def _numbers_in(number: str) -> list[str]:
    """All of a class such as 2.7.1.-, or a number with those that replaced it."""
    start = number.rstrip(".-")
    if start.count(".") < 3:
        known = {*atlas.enzyme_names(), *_linked_to_enzymes("kos")}
        return [number, *sorted(ec for ec in known if ec.startswith(start + "."))]
    return [start, *atlas.old_enzymes().get(start, ())]


def _of_kos(kos: list[str]) -> Ids:
    enzymes = [ec for ec in _linked(kos, atlas.ko_enzymes()) if "-" not in ec]
    return {"kos": kos, "reactions": _linked(kos, atlas.ko_reactions()), "enzymes": enzymes}


def _of_enzymes(numbers: Iterable[str]) -> Ids:
    enzymes = list(numbers)
    others = {kind: _linked(enzymes, _linked_to_enzymes(kind)) for kind in ("kos", "reactions")}
    return {"enzymes": enzymes, **others}


def _linked(ids: Iterable[str], links: Mapping[str, Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(other for id_ in ids for other in links.get(id_, ())))


@cache
def _linked_to_enzymes(kind: str) -> dict[str, list[str]]:
    return _inverted(atlas.ko_enzymes() if kind == "kos" else atlas.reaction_enzymes())


@cache
def _kos() -> dict[str, list[str]]:
    """By symbol in lower case."""
    return _inverted({ko: map(str.casefold, _symbols(ko)) for ko in atlas.ko_symbols()})


def _symbols(ko: str) -> list[str]:
    """A KO for two genes, such as pmoA-amoA, also goes by each."""
    own = atlas.ko_symbols()[ko]
    joined = (each for each in own if _TWO_GENES.fullmatch(each))
    return [*own, *(gene for each in joined for gene in re.split("[-_]", each))]


def _inverted(links: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
    keys: dict[str, list[str]] = {}
    for key, values in links.items():
        for value in values:
            keys.setdefault(value, []).append(key)
    return keys
