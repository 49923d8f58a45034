"""Reduce a model to its conversions: one compartment, and no exchange, transport or biomass."""

import re
import sys
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from metaphylo.io.cells import MAX_ID_LENGTH
from metaphylo.io.files import File, id_from_name
from metaphylo.io.text import one_line
from metaphylo.sources.models import namespaces
from metaphylo.sources.models.document import Document, Reaction, Species

MAX_PARTICIPANTS = 15
"""A reaction with more is a pool of the biomass, such as "protein"."""
_TOOLS = {"bigg": "CarveMe", "seed": "gapseq"}
"""Those that sign their models, by the namespace that they use."""
_NO_NAME = re.compile(r"|model|untitled|.*exported from .*", re.IGNORECASE)
_PSEUDO_ID = re.compile(r"(EX|DM|SK|sink)_|(bio\d+|growth|ATPM|NGAM)$|.*biomass", re.IGNORECASE)
_PSEUDO_NAME = re.compile(r"biomass|pseudo-?reaction", re.IGNORECASE)
_PSEUDO_TERMS = frozenset({"0000627", "0000628", "0000629", "0000630", "0000632"})
"""Exchange, demand, biomass, maintenance and sink."""
_SOLVENT = frozenset({"C00080", "C00001"})
_PUMPED = _SOLVENT | {"C01330"}  # respiration moves protons or sodium, and is no mere transport
_ATP_HYDROLYSIS = frozenset({"C00002", "C00008", "C00009"})
_DRIVES_UPTAKE = frozenset({"C00002", "C00074"})  # ATP and phosphoenolpyruvate


class Compound(NamedTuple):
    id: str
    """Without compartment, and with its namespace, as in ``bigg:pyr``."""
    name: str
    kegg: str
    """Or nothing."""


class Conversion(NamedTuple):
    """A reaction, from left to right unless it is reversible."""

    id: str
    name: str
    substrates: tuple[Compound, ...]
    products: tuple[Compound, ...]
    reversible: bool
    kegg: tuple[str, ...]
    enzymes: tuple[str, ...]


@dataclass(frozen=True)
class Model:
    file: str
    organism: str
    name: str
    format: str
    namespace: str
    tool: str
    """That built it, where the file says so."""
    reactions: int
    species: int
    """Like `reactions`, all that the file declares."""
    conversions: tuple[Conversion, ...] = field(repr=False)
    genes: tuple[tuple[str, ...], ...] = field(repr=False)
    """Of each conversion."""


def reduced(file: File, document: Document) -> Model:
    if not document.reactions:
        raise file.error("the model has no reactions")
    bare = [_without_compartment(each.id, each.compartment) for each in document.species]
    namespace = namespaces.namespace_of(bare)
    compounds = {
        id(each): _compound(namespace, each.id, each.name, each.compartment, tuple(each.links))
        for each in document.species
    }
    conversions, genes = [], []
    for reaction in document.reactions:
        if conversion := _conversion(namespace, reaction, compounds):
            conversions.append(conversion)
            genes.append(tuple(sorted({sys.intern(_short(gene)) for gene in reaction.genes})))
    if not conversions:
        raise file.error("the model has only exchange, transport and biomass reactions")
    organism, tool = id_from_name(file.name), _TOOLS.get(namespace, "")
    name = _short(re.sub(r"[_\s]+", " ", document.name.removesuffix("_SEED_model")))
    return Model(
        file.name,
        organism,
        organism if _NO_NAME.fullmatch(name) else name,
        document.format,
        namespace,
        tool if tool.lower().encode() in file.head.lower() else "",
        len(document.reactions),
        len(document.species),
        tuple(conversions),
        tuple(genes),
    )


def _short(text: str) -> str:
    return one_line(text[:MAX_ID_LENGTH])


@lru_cache(maxsize=1 << 15)
def _without_compartment(text: str, compartment: str) -> str:
    """``pyr_c``, ``pyr[c]`` and, on the boundary, ``pyr_b`` are all ``pyr``."""
    for code in compartment, compartment.removeprefix("C_"):
        for suffix in f"_{code}", f"[{code}]", f"({code})", f"-{code}", f"@{code}":
            if code and text.endswith(suffix):
                return text.removesuffix(suffix).rstrip("_ ") or text
    return re.sub(r"(?<=.)(_[a-z]\d?|\[[^\[\]]+\])$", "", text).rstrip()


@lru_cache(maxsize=1 << 14)
def _compound(
    namespace: str, id_: str, name: str, compartment: str, given: tuple[str, ...]
) -> Compound:
    bare, name = _without_compartment(id_, compartment), _without_compartment(name, compartment)
    links = namespaces.links(given, False)
    # The alias comes first, so that models agree whether they are annotated or not.
    ids = namespaces.compound_ids(namespace, bare) or links.kegg or links.through_aliases
    kegg = ids[0] if ids else namespaces.compound_named(name or bare)
    if namespace == namespaces.OWN and name:
        bare = name.casefold()  # serial numbers differ between compartments, and between models
    return Compound(
        _short(f"{namespace}:{namespaces.spelling(namespace, bare)}"), _short(name), kegg or ""
    )


def _conversion(
    namespace: str, reaction: Reaction, compounds: dict[int, Compound]
) -> Conversion | None:
    def placed(side: list[Species]) -> frozenset[tuple[Compound, str]]:
        return frozenset([(compounds[id(each)], each.compartment) for each in side])

    left, right = placed(reaction.substrates), placed(reaction.products)
    lower, upper, reversible = reaction.lower, reaction.upper, reaction.reversible
    if lower is not None and upper is not None and (lower or upper):
        reversible = lower < 0 < upper
        if upper <= 0:
            left, right = right, left
    links = tuple(reaction.links)
    return _shared(namespace, reaction.id, reaction.name, left, right, reversible, links)


@lru_cache(maxsize=1 << 14)
def _shared(
    namespace: str,
    id_: str,
    name: str,
    left: frozenset[tuple[Compound, str]],
    right: frozenset[tuple[Compound, str]],
    reversible: bool,
    given: tuple[str, ...],
) -> Conversion | None:
    """Models repeat each other, so they share their conversions in memory."""
    links = namespaces.links(given, True)
    if (
        len(left) + len(right) > MAX_PARTICIPANTS
        or _PSEUDO_ID.match(id_)
        or _PSEUDO_NAME.search(name)
        or not _PSEUDO_TERMS.isdisjoint(links.terms)
        or not _converts(left, right)
    ):
        return None
    substrates, products = (
        tuple(sorted({compound for compound, _ in side if compound.kegg not in _SOLVENT}))
        for side in (left, right)
    )
    kegg = {*namespaces.reaction_ids(namespace, id_), *links.kegg} or set(links.through_aliases)
    return Conversion(
        _short(f"{namespace}:{namespaces.bare_reaction(id_)}"),
        _short(namespaces.bare_reaction(name)),
        substrates,
        products,
        reversible,
        tuple(sorted(kegg)),
        links.enzymes,
    )


def _converts(
    left: frozenset[tuple[Compound, str]], right: frozenset[tuple[Compound, str]]
) -> bool:
    """Whether something becomes something else, other than to drive a transport."""
    before, after = (
        {(each.kegg or each.id, place) for each, place in side if each.kegg not in _PUMPED}
        for side in (left, right)
    )
    substrates, products = {each for each, _ in before}, {each for each, _ in after}
    if not substrates or not products or substrates == products:
        return False
    if len({place for _, place in left | right}) == 1:
        return True
    if {each for each, _ in before - after} & {each for each, _ in after - before}:
        return False
    origins, destinations = {place for _, place in before}, {place for _, place in after}
    if origins == destinations:
        return substrates | products != _ATP_HYDROLYSIS
    return bool(origins & destinations) and _DRIVES_UPTAKE.isdisjoint(substrates | products)
