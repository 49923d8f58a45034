"""The lineages that a module's name limits it to, whose variants reactions cannot tell apart."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from metaphylo.analyses.modules.formulas import Shares
from metaphylo.model.dataset import Organism
from metaphylo.model.taxonomy import Lineage

PROKARYOTES = frozenset({"Bacteria", "Archaea"})
SOME_PLANTS = "some plants"
"""C4 and CAM photosynthesis use enzymes that all plants and many bacteria have."""
_TAXA = {
    r"animals|insects": {"Metazoa"},
    r"fung(i|al)": {"Fungi"},
    r"(?<!non-)plants|phytochemical": {"Viridiplantae"},
    r"C4-dicarboxylic|CAM": {SOME_PLANTS},
    r"eukaryotes|peroxisome|mitochondria(?!,)": {"Eukaryota"},
    r"(cyano)?bacteria(l)?": {"Bacteria"},
    r"chloroplasts": {"Eukaryota"},
    r"archaea": {"Archaea"},
    r"prokaryotes": PROKARYOTES,
}
_EUKARYOTES = frozenset({"Eukaryota", "Metazoa", "Fungi", "Viridiplantae"})


def named_in(text: str) -> frozenset[str]:
    found = (taxa for words, taxa in _TAXA.items() if re.search(rf"\b({words})\b", text))
    return frozenset().union(*found)


def places(organisms: Sequence[Organism]) -> list[frozenset[str]]:
    """Those of the lineages that each organism belongs to: none if it has no taxonomy."""
    return [_place(each.lineage or each.predicted_lineage) for each in organisms]


def limited(has: Shares, taxa: frozenset[str], place: frozenset[str], estimated: bool) -> Shares:
    """Whether organisms of one place have a module, once its lineages are allowed for."""
    if SOME_PLANTS in taxa:
        is_open = not place or "Viridiplantae" in place
    elif not (taxa and estimated) or place & taxa:
        return has
    elif taxa & PROKARYOTES:
        if not place:
            return has
        is_open = True
    else:
        is_open = not place or place == {"Eukaryota"} != taxa
    return np.where(has == 1, np.float32(np.nan), has) if is_open else np.zeros_like(has)


@lru_cache(maxsize=1 << 14)
def _place(lineage: Lineage) -> frozenset[str]:
    found = (PROKARYOTES | _EUKARYOTES).intersection(taxon.name for taxon in lineage)
    return found | {"Eukaryota"} if found & _EUKARYOTES else found
