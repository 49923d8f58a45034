"""The built-in atlas: networks of over 6,000 organisms, and look-up tables by KEGG id.

Each file is read on first use and then shared, so none of the results may be changed.
tools/atlas_builder makes the files; NOTICE.md names their sources.
"""

import gzip
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal

import msgspec
from cachetools.func import lru_cache

from metaphylo.model import dataset_file
from metaphylo.model.dataset import Dataset

FOLDER = Path(__file__).parent
DATASET_NAME = f"atlas{dataset_file.SUFFIX}"
TABLE_SUFFIX = ".msgpack.gz"
MAIN_SOURCE = "atlas"
"""That of the prokaryotes. Each eukaryote has a source of its own."""

Namespace = Literal["bigg", "seed", "metacyc"]
Ids = tuple[str, ...]


@lru_cache(None)  # visitors who arrive together wait for one copy
def load() -> Dataset:
    """All organisms, on a catalogue that also holds the reactions that none of them has."""
    return dataset_file.load(FOLDER / DATASET_NAME)


def reaction_enzymes() -> Mapping[str, Ids]:
    """KEGG reaction → its current EC numbers."""
    return _table("reaction-enzymes", Ids)


def ko_enzymes() -> Mapping[str, Ids]:
    """KEGG ortholog → EC numbers, partial ones included."""
    return _table("ko-enzymes", Ids)


def ko_symbols() -> Mapping[str, Ids]:
    """KEGG ortholog → gene symbols, the usual one first."""
    return _table("ko-symbols", Ids)


def yeast_enzymes() -> Mapping[str, Ids]:
    """A gene of baker's yeast, such as GAL1 → EC numbers, as they were in 2017."""
    return _table("yeast-enzymes", Ids)


def enzyme_names() -> Mapping[str, str]:
    """Complete EC number → accepted name."""
    return _table("enzyme-names", str)


def old_enzymes() -> Mapping[str, Ids]:
    """An EC number that was transferred → those that replaced it."""
    return _table("old-enzymes", Ids)


def reaction_orthologs() -> Mapping[str, Ids]:
    """KEGG reaction → its KOs. One that KEGG gives no KO has those of its EC numbers."""
    return _table("reaction-orthologs", Ids)


@cache
def ko_reactions() -> Mapping[str, Ids]:
    """KEGG ortholog → reactions."""
    reactions: dict[str, Ids] = {}
    for reaction, orthologs in reaction_orthologs().items():
        for ko in orthologs:
            reactions[ko] = (*reactions.get(ko, ()), reaction)
    return MappingProxyType(reactions)


def module_reactions() -> Mapping[str, Ids]:
    """KEGG module → reactions."""
    return _table("module-reactions", Ids)


def other_reactions() -> Mapping[str, bytes]:
    """A reaction without main compounds → who has it, as bits in the order of `load`."""
    return _table("other-reactions", bytes)


def other_reportable() -> Mapping[str, Ids]:
    """Source → the reactions without main compounds that it can report."""
    return _table("other-reportable", Ids)


def reaction_names() -> Mapping[str, str]:
    """KEGG reaction → its enzyme's accepted name, else ModelSEED's name."""
    return _table("reaction-names", str)


def compound_names() -> Mapping[str, str]:
    """KEGG compound → name."""
    return _table("compound-names", str)


def fingerprints() -> Mapping[str, bytes]:
    """KEGG compound → packed fingerprint, as `model.structures.fingerprints` makes them."""
    return _table("fingerprints", bytes)


def ranks() -> Mapping[str, str]:
    """Taxon name → rank, for genera and above, species with a genome, and former phyla."""
    return _table("ranks", str)


def reaction_aliases(namespace: Namespace) -> Mapping[str, Ids]:
    """A namespace's reaction id, such as ``PGI`` or ``rxn00558`` → KEGG reactions."""
    return _table(f"reactions-{namespace}", Ids)


def compound_aliases(namespace: Namespace) -> Mapping[str, Ids]:
    """A namespace's compound id without compartment, such as ``pyr`` → KEGG compounds.

    Where there are several, the catalogue uses the first.
    """
    return _table(f"compounds-{namespace}", Ids)


@cache
def _table(name: str, value_type: Any) -> Mapping[str, Any]:
    content = gzip.decompress((FOLDER / f"{name}{TABLE_SUFFIX}").read_bytes())
    return MappingProxyType(msgspec.msgpack.decode(content, type=dict[str, value_type]))
