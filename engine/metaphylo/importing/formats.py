"""The formats that can be imported. One with a signature is a module and an entry in `SIGNED`."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from metaphylo.errors import InputError
from metaphylo.io.files import File, file_name
from metaphylo.sources import kgml, models, networks
from metaphylo.sources.annotations import (
    count_table,
    features,
    id_list,
    kofam,
    long_table,
    shapes,
    tools,
)
from metaphylo.sources.annotations.features import Origin
from metaphylo.sources.annotations.genomes import Pseudogenes
from metaphylo.sources.annotations.layouts import Lines, Long, Matrix
from metaphylo.sources.annotations.own_ids import UnknownMatrix
from metaphylo.sources.annotations.roles import Given, Preview
from metaphylo.sources.annotations.splitting import GeneNames
from metaphylo.sources.kgml import PathwayMap
from metaphylo.sources.models import Model
from metaphylo.sources.networks import Filters, Network
from metaphylo.sources.networks.edge_lists import is_blast
from metaphylo.sources.profiles import MAX_ORGANISMS, Profile
from metaphylo.sources.reports import Report
from metaphylo.sources.side_tables import (
    completeness_table,
    function_table,
    structure_table,
    taxonomy_table,
)
from metaphylo.sources.side_tables.completeness_table import Completeness
from metaphylo.sources.side_tables.function_table import FunctionTable
from metaphylo.sources.side_tables.structure_table import Structures
from metaphylo.sources.side_tables.taxonomy_table import LEAST_DEPTH, Taxonomy

UNCLEAR = "unclear table"


@dataclass(frozen=True)
class TreeFile:
    """A tree, which is read once the organisms are known."""

    file: str
    source: File


@dataclass(frozen=True)
class OtherTable:
    """A table that may prove to be metadata or homologs, once the organisms are known."""

    file: str
    source: File
    used: frozenset[str] = frozenset()
    """The columns that were read already, as lineages or completeness."""


Named = Profile | Model | Network
"""Each is one organism."""
_Side = Origin | Taxonomy | Completeness | Structures | FunctionTable | TreeFile | OtherTable
Parsed = Named | PathwayMap | _Side | GeneNames | Preview | Pseudogenes | Report
"""What a reader can find in a file."""


Purpose = Literal["new", "add", "describe"]
"""Whether the files' organisms make a dataset of their own, join an earlier one, or are refused."""


@dataclass(frozen=True)
class ImportOptions:
    """What the files cannot say themselves."""

    splits: Mapping[str, str] = field(default_factory=dict)
    """Rules for `splitting.splitter` by file name; under the empty name, for all other files."""
    filters: Filters = field(default_factory=Filters)
    min_completeness: float = 0
    """In percent. A genome without an estimate stays."""
    max_organisms: int = MAX_ORGANISMS
    max_lines: int | None = None
    """Of one file, where the time for it must be bounded."""
    columns: Mapping[str, Given] = field(default_factory=dict)
    """By file name, like `splits`."""
    keep_small: bool = False
    """Whether genomes with almost no reactions stay beside full ones."""
    purpose: Purpose = "new"

    def split(self, file: File) -> str:
        return next((self.splits[name] for name in _names(file) if name in self.splits), "")

    def roles(self, file: File) -> Given:
        return tuple(role for name in _names(file)[::-1] for role in self.columns.get(name, ()))


def _names(file: File) -> list[str]:
    return list(dict.fromkeys([file.name, file_name(file.name), ""]))


Reading = Iterable[Parsed] | None
Format = Callable[[File, ImportOptions], Reading]
"""Gives None for a file of another format, which it tells by the content and never by the name."""


def kgml_map(file: File, options: ImportOptions) -> Reading:
    return kgml.read(file) if kgml.recognises(file) else None


def _model(file: File, options: ImportOptions) -> Reading:
    return models.read(file) if models.recognises(file) else None


def _features(file: File, options: ImportOptions) -> Reading:
    if features.is_genbank(file):
        return features.read_genbank(file, options.split(file))
    return features.read_gff(file, options.split(file)) if features.is_gff(file) else None


def _tools_table(file: File, options: ImportOptions) -> Reading:
    if kofam.recognises(file):
        return kofam.read(file, options.split(file))
    return _annotation(tools.layout(file, options.roles(file)), file, options)


def _annotation(
    layout: Long | Matrix | Lines | None, file: File, options: ImportOptions
) -> Reading:
    match layout:
        case Long():
            return long_table.read(layout, options.split(file), options.roles(file))
        case Matrix():
            return count_table.read(layout)
        case Lines():
            return id_list.read(file, options.split(file))
    return None


def structures(file: File, options: ImportOptions) -> Reading:
    return structure_table.read(table) if (table := structure_table.SCHEMA.table(file)) else None


def descriptions(file: File, options: ImportOptions) -> Reading:
    """One table may give both lineages and completeness, and its other columns are metadata."""
    shares = completeness_table.table_in(file)
    names = None if completeness_table.has_marker_lineage(file) else taxonomy_table.table_in(file)
    if not (table := shares or names):
        return None
    found: list[Parsed] = [*completeness_table.read(shares)] if shares else []
    found += taxonomy_table.read(names) if names else []
    schemas = completeness_table.SCHEMA, taxonomy_table.SCHEMA
    unused = set.intersection(*(set(schema.unused(table)) for schema in schemas))
    has_few_ranks = any(
        0 < each.depth < LEAST_DEPTH for each in found if isinstance(each, Taxonomy)
    )
    if _OF_TOOLS.isdisjoint(table.headings) and (unused or has_few_ranks):
        found.append(OtherTable(file.name, file, frozenset(table.header) - unused))
    return found


_OF_TOOLS = frozenset({"usergenome", "markerlineage", "completenessmodelused", "taxid"})
_TREE_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:#NEXUS|(?:\[[^\]]*+\]\s*+)*+\([^\t]*,)", re.I)


def _tree(file: File, options: ImportOptions) -> Reading:
    return [TreeFile(file.name, file)] if _TREE_START.match(file.head) else None


def _network(file: File, options: ImportOptions) -> Reading:
    is_hits = is_blast(file)
    if is_hits or (networks.recognises(file) and not id_list.has_columns_of_ids(file)):
        return _network_or_pairs(file, options, is_hits)
    return None


def _network_or_pairs(file: File, options: ImportOptions, is_hits: bool) -> Iterator[Parsed]:
    """Many tables pass for an edge list, so only the other files can tell."""
    yield OtherTable(file.name, file)
    try:
        if is_hits:
            raise file.error(
                "a BLAST or DIAMOND table, not a network; import it with the two networks whose "
                "proteins it pairs, or after them"
            )
        yield from networks.read(file, options.filters)
    except InputError as error:
        yield Report.of_error(file.name, error, networks.NAME)


SIGNED: tuple[Format, ...] = (
    kgml_map,
    _model,
    _features,
    _tools_table,
    structures,
    lambda file, _: function_table.met(file),
    _tree,
)
"""Each is known by a signature that no other has, so their order does not matter."""


def reading(file: File, options: ImportOptions) -> Reading:
    """A signature counts before headings, and headings before the look of the cells.

    Almost any table passes for an edge list, so that is the last resort.
    """
    for format_ in SIGNED:
        if (found := format_(file, options)) is not None:
            return found
    is_meant = any(name in options.columns for name in _names(file) if name)
    try:
        layout = shapes.layout(file, options.roles(file), is_meant)
    except UnknownMatrix as question:
        return descriptions(file, options) or _asking(file, question)
    is_guess = not isinstance(layout, Matrix) and not (
        isinstance(layout, Long) and layout.is_headed
    )
    return (
        (descriptions(file, options) if is_guess else None)
        or _annotation(layout, file, options)
        or _network(file, options)
    )


def _asking(file: File, question: UnknownMatrix) -> list[Parsed]:
    """The question lapses if the table proves to be metadata."""
    report = Report.of_error(file.name, question, UNCLEAR)
    if file.in_folder:
        return [OtherTable(file.name, file), Report.skipping(file.name, report.problem)]
    return [OtherTable(file.name, file), question.preview, report]
