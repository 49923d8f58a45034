"""The ways in which people and programs spell an organism."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import NamedTuple, Protocol

from metaphylo.io.files import file_name, id_from_name
from metaphylo.model.matching.names import plain_name, species_name, with_initial
from metaphylo.model.taxonomy import Lineage, name_at

_REFERENCE_CODES = (
    "eco bsu hpy mtu stm sau ype hin vch pae ppu nme ngo bpe cje lmo spn spy smu cac cdf cgl ban "
    "bce kpn acb efa ctr lpl lla lpn buc ccr tth sso ftu bps rpr bbu xcc sme atu bth pma syn ana"
)
REFERENCE_STRAINS = frozenset(_REFERENCE_CODES.split())
"""KEGG's codes of the strains that a species' name usually means."""
COMMON_NAMES = {
    "Homo sapiens": "human",
    "Mus musculus": "mouse",
    "Rattus norvegicus": "rat",
    "Bos taurus": "cow",
    "Sus scrofa": "pig",
    "Ovis aries": "sheep",
    "Capra hircus": "goat",
    "Equus caballus": "horse",
    "Canis lupus": "dog",
    "Felis catus": "cat",
    "Gallus gallus": "chicken",
    "Danio rerio": "zebrafish",
    "Drosophila melanogaster": "fly",
    "Saccharomyces cerevisiae": "yeast",
    "Oryza sativa": "rice",
    "Zea mays": "maize",
    "Triticum aestivum": "wheat",
    "Glycine max": "soybean",
    "Pisum sativum": "pea",
    "Avena sativa": "oat",
}
SPECIES_BY_COMMON_NAME = {common: species for species, common in COMMON_NAMES.items()}
_EVERYDAY_WORDS = "ant ape bat bee cod eel elk emu ewe fig fox hen man owl ram rye soy yak"
EVERYDAY_NAMES = frozenset({*_EVERYDAY_WORDS.split(), *SPECIES_BY_COMMON_NAME})
"""Words for animals and plants. KEGG uses many of the short ones as codes of bacteria."""
_WORD = re.compile(r"[^\W_]+")
_IN_BRACKETS = re.compile(r"\(([a-z][^()]*)\)$")
# GTDB puts its database before an accession, and R an X before a digit.
_AFFIXES = re.compile(r"^(?:(?:rs|gb) (?=gc[af] )|x(?=\d))|(?: (?:genomic|protein|contigs))+$")
_ACCESSION = re.compile(r"gc[af] \d{9} \d+\b")
_WHOLE_NUMBER = re.compile(r"(?:0|[1-9]\d{0,29})(?:[.,]0+)?|\d(?:\.\d{1,15})?[eE]\+\d\d", re.ASCII)


class Named(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def name(self) -> str: ...

    @property
    def lineage(self) -> Lineage: ...


class Spelling(NamedTuple):
    """A text names an organism if its key is the key of one of the organism's texts."""

    texts: Callable[[Named], Iterable[str]]
    key: Callable[[str], str]


def loosely(text: str) -> str:
    """Whatever the letter case, spaces, underscores and punctuation."""
    return " ".join(_WORD.findall(unicodedata.normalize("NFKC", text).casefold()))


def stem(text: str) -> str:
    """``bins/bin.1.fa`` is ``bin.1``, and ``RS_GCF_000005845.2`` is ``GCF_000005845.2``."""
    name = id_from_name(text)
    # A slash in a strain's name, as in D/UW-3/CX, starts no file name.
    return _AFFIXES.sub("", loosely(text if name == file_name(text) else name))


def is_reference_strain(organism: Named) -> bool:
    """KEGG names a species' first genome after its initials."""
    genus, _, epithet = species_name(organism.name).partition(" ")
    return organism.id in REFERENCE_STRAINS or organism.id == f"{genus[:1]}{epithet[:2]}".lower()


def species_of(organism: Named) -> set[str]:
    """By its name and by its lineage, which differ where a species has been renamed."""
    names = organism.name.replace("_", " "), name_at(organism.lineage, "species")
    return {species for species in map(species_name, names) if with_initial(species) != species}


def _accession(text: str) -> str:
    return found[0] if (found := _ACCESSION.match(stem(text))) else ""


def _as_number(text: str) -> str:
    """pandas writes 12 as ``12.0``, and R writes 100000 as ``1e+05``. ``007`` is a name."""
    if not _WHOLE_NUMBER.fullmatch(text):
        return ""
    value = Decimal(text.replace(",", "."))
    return str(int(value)) if value == int(value) else ""


def _ids(organism: Named) -> Iterable[str]:
    return organism.id, f"{organism.name} ({organism.id})"


def _full_names(organism: Named) -> Iterable[str]:
    plain = plain_name(organism.name)
    return organism.name, plain, with_initial(plain), f"{plain} ({organism.id})"


def _species(organism: Named) -> Iterable[str]:
    for name in organism.name.replace("_", " "), name_at(organism.lineage, "species"):
        species = species_name(name)
        yield from (species, with_initial(species), COMMON_NAMES.get(species, ""))
        yield from _IN_BRACKETS.findall(name)
        if name.startswith("Candidatus "):
            yield from (f"Candidatus {species}", f"Ca. {species}")


def strain_words(organism: Named) -> list[str]:
    return loosely(organism.name).split()[2:]


def _strains(organism: Named) -> Iterable[str]:
    words = strain_words(organism)
    return (
        (f"{each} {word}" for each in set(_species(organism)) if each for word in words)
        if words
        else ()
    )


OF_IDS = (
    Spelling(_ids, str),
    Spelling(_ids, str.casefold),
    Spelling(lambda organism: [organism.id], _as_number),
    Spelling(_ids, loosely),
    Spelling(lambda organism: [organism.id], stem),
)
"""The surest first."""
OF_ACCESSIONS = Spelling(lambda organism: [organism.id], _accession)
OF_NAMES = Spelling(_full_names, loosely)
OF_SPECIES = Spelling(_species, loosely)
OF_STRAINS = Spelling(_strains, loosely)
"""A species and one word of a strain. A species may have tens of thousands of strains."""
