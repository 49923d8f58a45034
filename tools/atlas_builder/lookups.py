"""Write the look-up tables that `metaphylo.sources.atlas` reads."""

import gzip
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import msgspec

from metaphylo.model.catalogue import Catalogue
from metaphylo.model.dataset import Dataset
from metaphylo.sources.atlas import TABLE_SUFFIX
from metaphylo.store import write_atomically

from .modelseed import Aliases, Biochemistry, Row

Table = Mapping[str, object]


def biochemistry_tables(seed: Biochemistry, catalogue: Catalogue) -> dict[str, Table]:
    """Table name → table, for all that comes from ModelSEED."""
    tables: dict[str, Table] = {
        "reaction-names": catalogue.reaction_names,
        "compound-names": catalogue.compound_names,
        "fingerprints": catalogue.fingerprints,
    }
    for kind, entries, aliases, to_kegg in (
        ("reaction", seed.reactions, seed.reaction_aliases, seed.kegg_reactions),
        ("compound", seed.compounds, seed.compound_aliases, seed.kegg_compounds),
    ):
        for namespace, ids in _namespaces(entries, aliases).items():
            tables[f"{kind}s-{namespace}"] = _to_kegg(ids, to_kegg)
    return tables


def other_reaction_tables(others: Dataset) -> dict[str, Table]:
    """For a dataset of the reactions without main compounds: who has them, and who can."""
    index = others.catalogue.reactions
    rows = zip(index.items, others.item_bits(index), strict=True)
    sources = others.sources.items()
    return {
        "other-reactions": {reaction: bits.tobytes() for reaction, bits in rows if bits.any()},
        "other-reportable": {name: sorted(source.reportable) for name, source in sources},
    }


def write_table(folder: Path, name: str, table: Table) -> None:
    """Equal tables give equal bytes."""
    content = msgspec.msgpack.encode(table, order="deterministic")
    write_atomically(folder / f"{name}{TABLE_SUFFIX}", gzip.compress(content, mtime=0))


def _namespaces(entries: Mapping[str, Row], aliases: Aliases) -> Aliases:
    return {
        "seed": {seed_id: [seed_id] for seed_id in entries},
        "bigg": aliases["BiGG"],
        "metacyc": aliases["MetaCyc"],
    }


def _to_kegg(
    ids_by_entry: Mapping[str, list[str]], to_kegg: Callable[[Iterable[str]], set[str]]
) -> Table:
    entries = defaultdict(list)
    for seed_id, ids in ids_by_entry.items():
        for id_ in ids:
            entries[id_].append(seed_id)
    return {id_: kegg for id_, seed_ids in entries.items() if (kegg := sorted(to_kegg(seed_ids)))}
