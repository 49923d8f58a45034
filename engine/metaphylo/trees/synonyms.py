"""Taxa that NCBI and GTDB have renamed, most of them phyla (Oren and Garrity 2021)."""

import re
from collections import Counter
from collections.abc import Container, Sequence

from metaphylo.model.dataset import Organism
from metaphylo.model.taxonomy import name_at

_CURRENT = {
    "Eukarya": "Eukaryota",
    "Animalia": "Metazoa",
    "Plantae": "Viridiplantae",
    "Acidobacteria": "Acidobacteriota",
    "Actinobacteria": "Actinomycetota",
    "Actinobacteriota": "Actinomycetota",
    "Aquificae": "Aquificota",
    "Armatimonadetes": "Armatimonadota",
    "Bacteroidetes": "Bacteroidota",
    "Caldiserica": "Caldisericota",
    "Calditrichaeota": "Calditrichota",
    "Chlamydiae": "Chlamydiota",
    "Chlorobi": "Chlorobiota",
    "Chloroflexi": "Chloroflexota",
    "Chrysiogenetes": "Chrysiogenota",
    "Crenarchaeota": "Thermoproteota",
    "Cyanobacteria": "Cyanobacteriota",
    "Deferribacteres": "Deferribacterota",
    "Deinococcus-Thermus": "Deinococcota",
    "Desulfobacterota": "Thermodesulfobacteriota",
    "Dictyoglomi": "Dictyoglomota",
    "Elusimicrobia": "Elusimicrobiota",
    "Fibrobacteres": "Fibrobacterota",
    "Firmicutes": "Bacillota",
    "Fusobacteria": "Fusobacteriota",
    "Gemmatimonadetes": "Gemmatimonadota",
    "Ignavibacteriae": "Ignavibacteriota",
    "Kiritimatiellaeota": "Kiritimatiellota",
    "Lentisphaerae": "Lentisphaerota",
    "Nitrospinae": "Nitrospinota",
    "Nitrospirae": "Nitrospirota",
    "Planctomycetes": "Planctomycetota",
    "Proteobacteria": "Pseudomonadota",
    "Spirochaetes": "Spirochaetota",
    "Synergistetes": "Synergistota",
    "Tenericutes": "Mycoplasmatota",
    "Thaumarchaeota": "Nitrososphaerota",
    "Thermodesulfobacteria": "Thermodesulfobacteriota",
    "Thermotogae": "Thermotogota",
    "Verrucomicrobia": "Verrucomicrobiota",
    "Actinomycetia": "Actinomycetes",
    "Clostridiales": "Eubacteriales",
    "Corynebacteriales": "Mycobacteriales",
    "Enterobacteriales": "Enterobacterales",
    "Rhizobiales": "Hyphomicrobiales",
}
_GTDB_PART = re.compile(r"(?=_[A-Z]+$)")


def current_names(names: Sequence[str]) -> list[str]:
    """One lineage in today's spelling."""
    current = [name.removeprefix("Candidatus ") for name in names]
    for place, name in enumerate(current):
        current[place] = _renamed(name, current)
    return current


def taxa_at(organisms: Sequence[Organism], rank: str, join_parts: bool = False) -> dict[str, str]:
    """Each organism's taxon of a rank, or nothing. One spelled in two ways gets today's name.

    With ``join_parts``, GTDB's parts of a taxon, such as Bacillota_A, are spellings of it.
    """
    given = {organism.id: name_at(organism.lineage, rank) for organism in organisms}
    current = {name: current_names([name])[0] for name in set(given.values())}
    if join_parts:
        current = {name: _GTDB_PART.split(new)[0] for name, new in current.items()}
    spellings = Counter(current.values())
    return {i: current[name] if spellings[current[name]] > 1 else name for i, name in given.items()}


def _renamed(name: str, lineage: Container[str]) -> str:
    """In ``Thermotogota; Thermotogae``, the phylum's old name is the class's."""
    stem, *part = _GTDB_PART.split(name, 1)
    new = "".join([_CURRENT.get(stem, stem), *part])
    return name if new in lineage else new
