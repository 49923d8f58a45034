"""Choose readable names among ModelSEED's, whose own choice is often an abbreviation."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

_WORD = re.compile(r"[A-Z][a-z]{3}|[a-z]{6}")
# Abbreviations and formulas that a biologist knows better than the full name.
_FAMILIAR = re.compile(r"[dc]?[ACGTUIX][MDT]P|NADP?H?|FAD(H2)?|FMN(H2)?|[DR]NA|CoA|H2O2?|C?O2|NH3")
_MANGLED = re.compile(r"\d-\d|--")  # commas and brackets that were turned into hyphens
_SYSTEMATIC = re.compile(r"[:(]")
_EVERYDAY = re.compile(r"(?!\S*(transfer|reduct|ly|lig|hydrol)ase$|.*[a-z]{3}[A-Z])[^:;()\[\]]+ase")
_NOT_A_NAME = re.compile(r"RXN|^(rxn|cpd|[RCG])\d{5}|^null$|^$|_|<|&")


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
