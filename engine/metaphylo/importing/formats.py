"""The formats that can be imported. A new one is one module and one entry in `FORMATS`."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from metaphylo.errors import InputError
from metaphylo.io.archives import ZIP_MAGIC, saved_kind
from metaphylo.io.files import File, file_name
from metaphylo.io.tables import Table
from metaphylo.sources import kgml, models, networks
from metaphylo.sources.annotations import (
    columns,
    count_table,
    enzyme_table,
    gene_table,
    id_list,
    kofam,
)
from metaphylo.sources.annotations.splitting import GeneNames
from metaphylo.sources.kgml import PathwayMap
from metaphylo.sources.models import Model
from metaphylo.sources.networks import Filters, Network
from metaphylo.sources.networks.edge_lists import is_blast
from metaphylo.sources.profiles import MAX_ORGANISMS, Profile
from metaphylo.sources.side_tables import completeness_table, structure_table, taxonomy_table
from metaphylo.sources.side_tables.completeness_table import Completeness
from metaphylo.sources.side_tables.structure_table import Structures
from metaphylo.sources.side_tables.taxonomy_table import Taxonomy


@dataclass(frozen=True)
class TreeFile:
    """A tree, still unread: `imported_reference` makes it a dataset's reference."""

    file: str
    input: File


Named = Profile | Model | Network
"""Each is one organism."""
Parsed = Named | PathwayMap | GeneNames | Taxonomy | Completeness | Structures | TreeFile
"""What a reader can find in a file."""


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

    def split(self, file: File) -> str:
        names = (file.name, file_name(file.name), "")
        return next((self.splits[name] for name in names if name in self.splits), "")


Reader = Callable[[File, ImportOptions], Iterable[Parsed]]


@dataclass(frozen=True)
class Format:
    recognises: Callable[[File], object]
    """By the start of the content, never by the name."""
    read: Reader
    looks_like: str = ""
    """For the user whose file was not recognised."""


def _plain(read: Callable[[File], Iterable[Parsed]]) -> Reader:
    return lambda file, options: read(file)


def _split(read: Callable[[File, str], Iterable[Parsed]]) -> Reader:
    return lambda file, options: read(file, options.split(file))


def _gives_taxonomy(file: File) -> Table | None:
    return None if completeness_table.has_marker_lineage(file) else taxonomy_table.table_in(file)


def _descriptions(file: File) -> Iterable[Parsed]:
    """One table may give both lineages and completeness."""
    if table := completeness_table.table_in(file):
        yield from completeness_table.read(table)
    if table := _gives_taxonomy(file):
        yield from taxonomy_table.read(table)


def _refuse_blast(file: File, options: ImportOptions) -> Iterable[Parsed]:
    raise file.error("a BLAST or DIAMOND table, not a network; give it to --homologs")


_TREE_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:#NEXUS|(?:\[[^\]]*+\]\s*+)*+\([^\t]*,)", re.I)

KGML = Format(kgml.recognises, _plain(kgml.read), "KGML")
STRUCTURES = Format(
    structure_table.SCHEMA.table,
    lambda file, _: structure_table.read(structure_table.SCHEMA.table(file)),
    "a table headed 'compound' and 'smiles'",
)
TAXONOMY = Format(
    _gives_taxonomy,
    _plain(_descriptions),
    "a table headed 'organism' and 'lineage', 'name' or ranks such as 'genus'",
)
COMPLETENESS = Format(
    completeness_table.table_in,
    _plain(_descriptions),
    "CheckM's or CheckM2's table, or one headed 'organism' and 'completeness'",
)
NETWORK = Format(
    lambda file: networks.recognises(file) and not id_list.has_columns_of_ids(file),
    lambda file, options: networks.read(file, options.filters),
)
FORMATS = (
    KGML,
    Format(models.recognises, _plain(models.read)),
    Format(kofam.recognises, _split(kofam.read)),
    Format(columns.of_tool, _split(gene_table.read)),
    STRUCTURES,
    Format(count_table.recognises, _plain(count_table.read)),
    Format(columns.of_any_table, _split(gene_table.read)),
    Format(enzyme_table.SCHEMA.recognises, _plain(enzyme_table.read)),
    COMPLETENESS,
    TAXONOMY,
    Format(lambda file: _TREE_START.match(file.head), lambda file, _: [TreeFile(file.name, file)]),
    Format(id_list.recognises, _split(id_list.read)),
    Format(lambda f: (t := Table.of(f)) and is_blast(t), _refuse_blast),
    NETWORK,
)
"""The first to recognise a file reads it."""

ORGANISM_FILES = (
    "a genome's annotation, a metabolic model, a network, an organism's KGML, or a table headed "
    "'organism' and 'ec'"
)
_DATA_SUFFIXES = (".xml", ".kgml", ".sbml", ".tsv", ".csv", ".annotations")
_BY_PRODUCT = re.compile(
    r"(.*\.(hits|seed_orthologs|orthologs|gff3?|gbk|gbff|tbl|f[afn][an]?|log|md)"
    r"|(.*\.(hypotheticals|inference|(markers|ani|translation_table)_summary|ani_closest"
    r"|failed_genomes|tree\.mapping|red_dictionary|classification_[pg]placer?)"
    r"|gtdbtk\.\w+\.filtered|[rt]rnas|bin_stats(_ext|\.\w+)|marker_gene_stats)\.tsv)(\.gz)?",
    re.IGNORECASE,
)
"""What annotation tools, GTDB-Tk and CheckM write beside their tables."""


def format_of(file: File, formats: Sequence[Format] = FORMATS) -> Format | None:
    """The file's format, or nothing for a stray file in a folder, such as a README or a picture.

    A file that is named like data is no stray: to skip a failed download would cost an organism
    its pathway.
    """
    if file.in_folder and _BY_PRODUCT.fullmatch(file_name(file.name)):
        return None
    is_archive = file.content.startswith(ZIP_MAGIC) or file.content[257:262] == b"ustar"
    for each in () if is_archive else formats:
        if each.recognises(file):
            return each
    if file.in_folder and file.suffix not in _DATA_SUFFIXES:
        return None
    raise _unrecognised(file, formats)


def _unrecognised(file: File, formats: Sequence[Format]) -> InputError:
    if not file.content.strip(b"\xef\xbb\xbf \t\r\n"):
        return file.error("the file is empty")
    if kind := saved_kind(file.content):
        return file.error(f"a saved {kind}, which is opened on its own, not imported")
    if file.content.startswith((*ZIP_MAGIC, b"\xd0\xcf\x11\xe0")):
        return file.error("a zip archive or a workbook; unpack it, or save the sheet as CSV")
    if file.content[257:262] == b"ustar":
        return file.error("a tar archive; unpack it, or pack the files as zip")
    if file.content.startswith(b">"):
        return file.error("sequences; annotate them first, for instance with eggNOG-mapper")
    file.text()  # a wrong encoding is the likelier cause
    if len(formats) > 1 and id_list.has_columns_of_ids(file):
        return file.error("its columns are unknown; head them 'genome', 'gene', 'ko' or 'ec'", 1)
    expected = formats[0].looks_like if len(formats) == 1 else ORGANISM_FILES
    return file.error(f"not recognised; expected {expected}", 1)
