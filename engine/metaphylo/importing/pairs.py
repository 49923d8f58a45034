"""Telling networks from other tables of pairs: homologs, contigs and bins, samples and sites."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress

from metaphylo.errors import InputError
from metaphylo.importing.formats import UNCLEAR, ImportOptions, OtherTable, descriptions
from metaphylo.importing.parsing import UNKNOWN, ParsedInputs
from metaphylo.io.archives import Member
from metaphylo.io.files import File
from metaphylo.io.tables import Table
from metaphylo.model import pairing
from metaphylo.model.dataset import Dataset, Organism
from metaphylo.model.matching import Matcher
from metaphylo.sources import networks
from metaphylo.sources.atlas.with_atlas import own_ids
from metaphylo.sources.networks import Network
from metaphylo.sources.networks.edge_lists import is_blast
from metaphylo.sources.reports import Report
from metaphylo.sources.side_tables import homologs, metadata, taxonomy_table
from metaphylo.sources.side_tables.taxonomy_table import LEAST_DEPTH

_LEAST_BRIDGING_SHARE, _LEAST_KNOWN_SHARE = 0.8, 0.2


def drop_networks_beside_genomes(parsed: ParsedInputs) -> None:
    """The two cannot be compared, and beside genomes a table of pairs is seldom a network."""
    pairs = {each.file for each in parsed.of(Network)}
    pairs |= {report.file for report in parsed.reports if report.format == networks.NAME}
    unknown = {report.file for report in parsed.reports if report.format == UNKNOWN}
    pairs |= {t.file for t in parsed.of(OtherTable) if t.file in unknown and _has_two_columns(t)}
    _demote(parsed, pairs, "a table of pairs is no genome; if it is a network, import it apart")


def drop_networks_that_describe(parsed: ParsedInputs, earlier: Dataset) -> None:
    """A table of two columns passes for an edge list."""
    everyone = Matcher.of(earlier)
    genomes = Matcher([earlier.organism(id_) for id_ in own_ids(earlier) if not earlier.is_plain])
    files = {
        each.file
        for each in parsed.of(OtherTable)
        if metadata.lists_organisms(each.source, genomes)
        or metadata.is_about_organisms(each.source, everyone)
    }
    _demote(parsed, files & {each.file for each in parsed.of(Network)}, "no table of metadata")


def take_labels(parsed: ParsedInputs, members: Iterable[Member]) -> None:
    """A table with a row and a lineage for each genome of other files only describes them.

    That settles the question about its columns, of which one may happen to hold ids.
    """
    unclear = {report.file for report in parsed.reports if report.format == UNCLEAR}
    genomes = Matcher([Organism(each.organism, "", "") for each in parsed.genomes if unclear])
    for member in (each for each in members if each.name in unclear and genomes.organisms):
        with suppress(InputError):
            if not (table := taxonomy_table.table_in(file := member.read())):
                continue
            (names,) = taxonomy_table.read(table)
            rows = sum(1 for _ in taxonomy_table.SCHEMA.rows(table))
            is_about = 2 * len(genomes.match_rows(names.organisms).ids) > rows
            if is_about and rows == len(names.organisms) and names.depth >= LEAST_DEPTH:
                found = descriptions(file, ImportOptions()) or ()
                parsed.forget([member.name])
                parsed.add(found)


def take_homologs(parsed: ParsedInputs, earlier: Dataset | None) -> list[File]:
    """A table of homologs is written like an edge list, and shows only beside its networks."""
    own = earlier.network_labels() if earlier else {}
    labels: dict[str, Collection[str]] = {f"\0{id_}": nodes for id_, nodes in own.items()}
    labels |= {each.file: each.nodes for each in parsed.of(Network)}
    tables = [
        each.source
        for each in parsed.of(OtherTable)
        if (len(labels) > 1 and is_blast(each.source)) or _pairs_networks(each, labels)
    ]
    parsed.forget({each.name for each in tables})
    return tables


def take_all_as_homologs(parsed: ParsedInputs, earlier: Dataset) -> list[File]:
    """Where no network is wanted, a list of pairs is meant as homologs, and is judged as such."""
    files = {each.file for each in parsed.of(Network)}
    if not files or len(earlier.network_labels()) < 2:
        return []
    tables = [each.source for each in parsed.of(OtherTable) if each.file in files]
    parsed.forget({each.name for each in tables})
    return tables


def _demote(parsed: ParsedInputs, files: Collection[str], reason: str) -> None:
    """They may still be metadata."""
    tables = [each for each in parsed.of(OtherTable) if each.file in files]
    parsed.forget(files)
    parsed.items += tables
    parsed.reports += [Report.skipping(file, reason) for file in files]


def _has_two_columns(other: OtherTable) -> bool:
    table = Table.of(other.source)
    rows = table.body if table else []
    return len(rows) > 1 and {len(row.cells) for row in rows[1:]} == {2}


def _pairs_networks(table: OtherTable, nodes: Mapping[str, Collection[str]]) -> bool:
    """Whether its rows join a node of one other network to a node of another."""
    others = [own for file, own in nodes.items() if file != table.file]
    try:
        pairs = homologs.first_pairs(table.source)[:500] if len(others) > 1 else []
    except InputError:
        return False
    ids = {id_ for pair in pairs for id_ in pair}
    others = [pairing.ids_among(ids, own) for own in others] if pairs else []
    known = bridging = 0
    for a, b in pairs:
        if not any(a in own and b in own for own in others):
            bridging += any(a in own for own in others) and any(b in own for own in others)
        elif (known := known + 1) > (1 - _LEAST_BRIDGING_SHARE) * len(pairs):
            return False
    return bridging > max(
        _LEAST_BRIDGING_SHARE * (known + bridging), _LEAST_KNOWN_SHARE * len(pairs)
    )
