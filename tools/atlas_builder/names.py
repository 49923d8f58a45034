"""Choose readable names among ModelSEED's, whose own choice is often an abbreviation."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence

from metaphylo.model.catalogue import Catalogue

from .catalysts import Catalysts, Links

_WORD = re.compile(r"[A-Z][a-z]{3}|[a-z]{6}")
# Abbreviations and formulas that a biologist knows better than the full name.
_FAMILIAR = re.compile(r"[dc]?[ACGTUIX][MDT]P|NADP?H?|FAD(H2)?|FMN(H2)?|[DR]NA|CoA|H2O2?|C?O2|NH3")
_MANGLED = re.compile(r"\d-\d|--")  # commas and brackets that were turned into hyphens
_SYSTEMATIC = re.compile(r"[:(]")
_EVERYDAY = re.compile(r"(?!\S*(transfer|reduct|ly|lig|hydrol)ase$|.*[a-z]{3}[A-Z])[^:;()\[\]]+ase")
_NOT_A_NAME = re.compile(r"RXN|^(rxn|cpd|[RCG])\d{5}|^null$|^$|_|<|&")
# ModelSEED merges this with every other ATPase, so nine in ten of the atlas's organisms have it.
_MISLEADING = {"R10531": "ATP hydrolysis by a transporter"}


def compound_name(own: str, synonyms: Sequence[str]) -> str:
    """ModelSEED's name with its spelling restored or, for an abbreviation, a full synonym."""
    if _FAMILIAR.fullmatch(own):
        return own
    if _is_readable(own):
        return _best_spelling(own, synonyms)
    spelled_out = [name for name in synonyms if _is_readable(name)]
    # Names that came from KEGG start their first word with a capital; MetaCyc's do not.
    capitalised = [name for name in spelled_out if re.search("[A-Z][a-z]{3}", name)]
    if not spelled_out:
        return "" if _NOT_A_NAME.search(own) else own
    return _best_spelling(max(capitalised or spelled_out, key=_typicality(synonyms)), synonyms)


def reaction_name(candidates: Iterable[str]) -> str:
    """The first candidate that is a name rather than an id, or nothing.

    A systematic name gives way to an everyday one, such as galactokinase, that shares a word's
    stem with it: the synonyms also hold enzymes for which this is a side reaction.
    """
    readable = list(filter(_is_readable, candidates))
    first = next(iter(readable), "")
    stems = {
        word[:5] for word in re.findall("[a-z]{5,}", first.lower()) if not word.endswith("ase")
    }
    everyday = [
        name
        for name in readable
        if _EVERYDAY.fullmatch(name) and any(stem in name.lower() for stem in stems)
    ]
    return (
        max(everyday, key=_typicality(readable))
        if everyday and _SYSTEMATIC.search(first)
        else first
    )


def usual_names(
    catalogue: Catalogue,
    links: Catalysts,
    ko_enzymes: Links,
    accepted: Mapping[str, str],
    in_modules: Container[str],
) -> dict[str, str]:
    """Reactions go by their enzyme's accepted name, where they have one.

    Of an enzyme's several reactions, the one that is in a module has the bare name. The others
    add a compound: "hexokinase (D-Mannose)".
    """
    breadth = Counter(ec for numbers in links.enzymes.values() for ec in numbers)
    namesakes: dict[str, list[str]] = {}
    for reaction, numbers in links.enzymes.items():
        kos = links.orthologs.get(reaction, ())
        genes = Counter(ec for ko in kos for ec in ko_enzymes.get(ko, ()))
        if named := [ec for ec in numbers if ec in accepted]:
            typical = max(named, key=lambda ec: (ec in genes, -breadth[ec], genes[ec]))
            namesakes.setdefault(accepted[typical], []).append(reaction)

    usual = dict(catalogue.reaction_names)
    for name, reactions in namesakes.items():
        main = [each for each in reactions if each in in_modules] or reactions
        compounds = {each: _compound_names(catalogue, each) for each in reactions}
        uses = Counter(compound for own in compounds.values() for compound in own)
        for reaction, own in compounds.items():
            if main == [reaction] or not own:
                usual[reaction] = name
            else:
                usual[reaction] = f"{name} ({min(own, key=lambda each: (uses[each], len(each)))})"
    return usual | {id_: name for id_, name in _MISLEADING.items() if id_ in usual}


def _compound_names(catalogue: Catalogue, reaction: str) -> list[str]:
    steps = [catalogue.steps[row] for row in catalogue.reactions.holding(reaction)[:1]]
    compounds = (each for step in steps for each in step.substrates + step.products)
    return [catalogue.compound_names[c] for c in compounds if c in catalogue.compound_names]


def _is_readable(name: str) -> bool:
    return bool(_WORD.search(name)) and not _NOT_A_NAME.search(name)


def _letters(name: str) -> str:
    return re.sub(r"[\s,()-]", "", name.lower())


def _best_spelling(name: str, synonyms: Sequence[str]) -> str:
    spellings = [name, *(other for other in synonyms if _letters(other) == _letters(name))]
    return max(spellings, key=lambda text: (not _MANGLED.search(text), " " in text))


def _typicality(synonyms: Sequence[str]) -> Callable[[str], tuple[int, int]]:
    """A name that several databases use, each in its own spelling, beats a short one."""
    uses = Counter(map(_letters, synonyms))
    return lambda name: (uses[_letters(name)], -len(name))
