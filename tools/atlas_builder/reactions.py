"""Each KEGG reaction's main compounds, direction and pathways, from its ModelSEED entries."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from metaphylo.sources.models.currency import main_compounds

from .modelseed import Biochemistry, Row

_ENZYME = re.compile(r"\d\.(\d+|-)\.(\d+|-)\.(\d+|-)")
_PATHWAY = re.compile(r"rn(?!01[12])(\d{5}) \((.*)\)")  # 011xx and 012xx are overview maps
_LATEST_IMPORT = "rxn38500"
_ATP = "C00002"
_PHOSPHATES = frozenset({"C00009", "C00013", "C00536", "C00404"})
_SPENT_FOR_GOOD = frozenset({"C00007", "C00019"})  # O2, S-adenosylmethionine
# Diphosphate, CO2, and the UDP, GDP and CMP that glycosyltransferases release.
_DRIVING_PRODUCTS = frozenset({"C00013", "C00011", "C00015", "C00035", "C00055"})


class MainCompounds(NamedTuple):
    """A reaction's main compounds, in the direction in which it runs."""

    substrates: tuple[str, ...]
    products: tuple[str, ...]
    reversible: bool


def entries_by_reaction(seed: Biochemistry) -> dict[str, list[Row]]:
    """KEGG reaction → its current ModelSEED entries, the most faithful first."""
    entries = defaultdict(list)
    for seed_id, reactions in seed.reaction_aliases["KEGG"].items():
        if seed.reactions[seed_id]["is_obsolete"] == "0":
            for reaction in reactions:
                entries[reaction].append(seed.reactions[seed_id])

    def doubt(reaction: str, entry: Row) -> tuple[bool, bool, bool, str]:
        # ModelSEED also lists stereoisomer variants and other databases' versions of a reaction.
        # Its latest import has KEGG's revised equations; its first has KEGG's id as abbreviation.
        compounds = filter(None, entry["compound_ids"].split(";"))
        foreign = not all(seed.kegg_compounds([compound]) for compound in compounds)
        return foreign, entry["id"] < _LATEST_IMPORT, entry["abbreviation"] != reaction, entry["id"]

    return {
        reaction: sorted(entries[reaction], key=lambda entry: doubt(reaction, entry))
        for reaction in sorted(entries)
    }


def main_compounds_of(entries: Iterable[Row], seed: Biochemistry) -> MainCompounds | None:
    """Those of the first entry whose main compounds all have KEGG ids."""
    for entry in entries:
        left, right = _sides(entry, seed)
        substrates, products = main_compounds(left, right)
        foreign = any(compound in seed.compounds for compound in substrates + products)
        # ModelSEED cancels a polymer that stands on both sides, which can leave phosphate alone.
        lost_polymer = _PHOSPHATES.issuperset(substrates) != _PHOSPHATES.issuperset(products)
        if substrates and not foreign and not lost_polymer:
            arrow = _arrow(entry, left, right)
            if arrow == "<":
                substrates, products = products, substrates
            return MainCompounds(substrates, products, reversible=arrow == "=")
    return None


def enzymes(seed: Biochemistry) -> dict[str, list[str]]:
    """KEGG reaction → ModelSEED's EC numbers for it, many of them out of date."""
    return {
        reaction: sorted(
            {ec for e in entries for ec in seed.enzymes.get(e["id"], ()) if _ENZYME.fullmatch(ec)}
        )
        for reaction, entries in entries_by_reaction(seed).items()
    }


def pathways(entries: Iterable[Row], seed: Biochemistry) -> dict[str, str]:
    """Id → name of the pathways that hold the entries."""
    listed = (pathway for entry in entries for pathway in seed.pathways.get(entry["id"], ()))
    return {match[1]: match[2] for match in map(_PATHWAY.fullmatch, listed) if match}


def _sides(entry: Row, seed: Biochemistry) -> tuple[list[str], list[str]]:
    """The equation in KEGG ids; a compound that has none keeps its ModelSEED id."""
    left, right = (
        [
            min(seed.kegg_compounds([compound]), default=compound)
            for compound in re.findall(r"cpd\d+", side)
        ]
        for side in entry["equation"].partition("=")[::2]
    )
    return left, right


def _arrow(entry: Row, left: list[str], right: list[str]) -> str:
    """Which way a reaction runs: ">", "<" or "=" for both."""
    # The curated direction has some equations, such as Rubisco's, the wrong way round. So the one
    # from the free energy goes first, and a reversible reaction is never narrowed to backwards.
    by_energy, curated = entry["reversibility"], entry["direction"]
    if by_energy in "<>":
        return by_energy
    if curated == ">" or (curated == "<" and by_energy == "?"):
        return curated
    if _SPENT_FOR_GOOD.intersection(left):
        return ">"
    if by_energy == "?" and (_ATP in left or _DRIVING_PRODUCTS.intersection(right)):
        return ">"
    return "="
