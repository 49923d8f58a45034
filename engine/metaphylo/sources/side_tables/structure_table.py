"""Tables of compounds' structures as SMILES."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from metaphylo.errors import InputError, some
from metaphylo.io.cells import is_blank
from metaphylo.io.files import quoted
from metaphylo.io.schema import Schema
from metaphylo.io.tables import Table
from metaphylo.model.catalogue import Catalogue
from metaphylo.model.structures import fingerprints
from metaphylo.sources.reports import Report

NAME = "structures table"
MAX_SMILES_LENGTH = 10_000
SCHEMA = Schema(
    {
        "compound": "compound compoundid cpd cpdid kegg keggid keggcompound metabolite "
        "metaboliteid id entry",
        "smiles": "smiles canonicalsmiles isomericsmiles structure",
    },
    key="compound",
    values=frozenset({"smiles"}),
)
_KEGG_ID = re.compile(r"(?:(?:cpd|gl|dr):)?([cgd]\d{5})", re.IGNORECASE)


@dataclass(frozen=True)
class Structures:
    file: str
    smiles: Mapping[str, str]


def read(table: Table) -> Iterator[Structures]:
    file = table.file
    listed: dict[str, str] = {}
    for line, row in SCHEMA.rows(table):
        kegg_id = _KEGG_ID.fullmatch(row["compound"])
        compound = kegg_id[1].upper() if kegg_id else row["compound"]
        smiles = "" if is_blank(row["smiles"]) else row["smiles"]
        if len(smiles) > MAX_SMILES_LENGTH:
            raise file.error(f"a SMILES of more than {MAX_SMILES_LENGTH:,} characters", line)
        if listed.setdefault(compound, smiles) != smiles:
            raise file.error(f"{quoted(compound)} has another structure above", line)
    yield Structures(file.name, listed)


def with_structures(
    catalogue: Catalogue, tables: Sequence[Structures]
) -> tuple[Catalogue, list[Report]]:
    """The catalogue with these structures, and a report on each table.

    A listed compound loses the fingerprint that it had, even where its SMILES is empty or invalid.
    """
    in_use = catalogue.all_compounds
    smiles: dict[str, str] = {}
    prints: dict[str, bytes] = {}
    reports = []
    for table in tables:
        used = {c: table.smiles[c] for c in sorted(in_use & table.smiles.keys())}
        if differing := [c for c, text in used.items() if smiles.setdefault(c, text) != text]:
            raise InputError(f"{table.file}: another table has other SMILES for {some(differing)}")
        made = fingerprints(used)
        if not made:
            raise InputError(
                f"{table.file}: has no valid SMILES for any compound in use, such as "
                f"{some(sorted(in_use), 3)}; it lists {some(table.smiles, 3)}"
            )
        prints |= made
        rejected = tuple(c for c, text in used.items() if text and c not in made)
        problem = f"the SMILES of {some(rejected)} cannot be read" if rejected else ""
        counts = len(table.smiles), "structures", len(made)
        reports.append(Report(table.file, NAME, "", *counts, rejected, problem))
    kept = {c: bits for c, bits in catalogue.fingerprints.items() if c not in smiles}
    return replace(catalogue, fingerprints=kept | prints), reports
