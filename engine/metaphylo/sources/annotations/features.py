"""Annotated genomes in GenBank and GFF3, as NCBI, Prokka and Bakta write them."""

import io
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from metaphylo.errors import some
from metaphylo.io.files import File, printable
from metaphylo.model.matching.names import species_name
from metaphylo.model.taxonomy import Lineage
from metaphylo.sources.annotations import genomes, ids, tools
from metaphylo.sources.annotations.genomes import Hits, Manner, Pseudogenes, Row
from metaphylo.sources.annotations.splitting import GeneNames
from metaphylo.sources.profiles import IdKind, Profile
from metaphylo.sources.reports import Report
from metaphylo.sources.side_tables import taxonomy_table

GENBANK, GFF = "GenBank", "GFF3"
_LOCUS = re.compile(rb"^(?:\xef\xbb\xbf)?LOCUS  +\S", re.MULTILINE)
_GFF = re.compile(
    rb"\n(?:\xef\xbb\xbf)?(?:##gff-version|(?:[^\t\n]++\t){3}\d+\t\d+\t[^\t]+\t[-+.?]\t[012.]\t\w+=)"
)
_ENZYMES = frozenset({"ec_number", "ec", "em_ec"})
_REFERENCES = frozenset({"db_xref", "dbxref", "note"})
_ORTHOLOGS = frozenset({"ko", "kegg", "kegg_ko", "em_kegg_ko"})
_NAMES = ("locus_tag", "id", "protein_id", "gene")
_REFERENCE = re.compile(r"(?:^|[,;] ?)((?:EC|KEGG|KO|kegg|COG|PFAM|Pfam|CAZy):[\w.:-]+)")
_ORGANISM = re.compile(r"^  ORGANISM +(\S.*)\n((?: {12}.*\n)*)", re.MULTILINE)
_Feature = tuple[int, str, Mapping[str, Sequence[str]]]
"""Its line, its type, and its qualifiers or attributes in lower case."""
_Found = Profile | GeneNames | Pseudogenes
_SEQUENCE = re.compile(r"^ORIGIN.*\n(?: +\d.*\n)*", re.MULTILINE)


@dataclass(frozen=True)
class Origin:
    """The organism that a GenBank file names."""

    file: str
    name: str
    lineage: Lineage


def is_genbank(file: File) -> bool:
    return bool(_LOCUS.search(file.head[:4000]))


def is_gff(file: File) -> bool:
    return bool(_GFF.search(b"\n" + file.head))


def read_genbank(file: File, split: str = "") -> Iterator[_Found | Origin | Report]:
    features, headers = _genbank(file)
    yield from _profiles(file, features, GENBANK, split)
    stated = {found.groups() for text in headers if (found := _ORGANISM.search(text))}
    if len(stated) == 1 and not split:
        name, taxa = (" ".join(text.split()) for text in stated.pop())
        if name not in (".", "Genus species"):  # which Bakta and Prokka write for none
            lineage = taxonomy_table.lineage_of(f"{taxa.rstrip('.')};{species_name(name)}")
            yield Origin(file.name, name, lineage if ";" in taxa else ())
    elif len(names := sorted({name for name, _ in stated})) > 1 and not split:
        listed = printable(some(names, 3))
        yield Report(file.name, problem=f"read as one genome, but its records are of {listed}")


def read_gff(file: File, split: str = "") -> Iterator[_Found]:
    try:
        yield from _profiles(file, list(_gff(file)), GFF, split)
    except genomes.NoIds as error:
        raise genomes.NoIds(f"{error}; NCBI gives EC numbers in its GenBank file") from error


def _profiles(
    file: File, features: Sequence[_Feature], format_: str, split: str
) -> Iterator[_Found]:
    """Under the tool's name, so that its table and its GenBank file are one source."""
    start = file.content[: 1 << 20]
    signs = {
        tools.BAKTA.name: b"with Bakta",
        tools.EGGNOG.name: b"em_target=",
        tools.PROKKA.name: b"(?i:prokka)|eC_number=",
    }
    tool = next((name for name, sign in signs.items() if re.search(sign, start)), "")
    # A CDS may leave the mark to its gene.
    marked = (own for _, kind, own in features if kind == "pseudogene" or _is_pseudo(own))
    broken = {own[key][0] for own in marked for key in ("locus_tag", "id") if key in own}
    rows, pseudogenes = [], set()
    for place, (line, kind, own) in enumerate(features):
        if kind in ("cds", "mrna"):
            row, links = _row(line, own), ("locus_tag", "id", "parent")
            if _is_pseudo(own) or any(own[key][0] in broken for key in links if key in own):
                broken.update(own.get("id", ()))
                pseudogenes.update([row.gene or place] * (kind == "cds"))
            else:
                rows.append(row)
    manner = Manner(format_, tool, both_kinds=tool != tools.EGGNOG.name)
    yield from genomes.profiles(Hits.of(file, rows), manner, split)
    if pseudogenes:
        yield Pseudogenes(file.name, len(pseudogenes))


def _is_pseudo(values: Mapping[str, Sequence[str]]) -> bool:
    marks = (mark for key in ("pseudo", "pseudogene") for mark in values.get(key, ()))
    return any(mark.casefold() != "false" for mark in marks)


def _genbank(file: File) -> tuple[list[_Feature], list[str]]:
    """The genes, and the header of each record."""
    from Bio import BiopythonParserWarning
    from Bio.GenBank.Scanner import GenBankScanner

    text = "".join(file.lines())
    if not text.rstrip().endswith("//"):
        raise file.error("the file is cut short: a GenBank record ends in //")
    # The scanner alone leaves LOCUS lines unparsed, which Prokka writes too long for the format.
    scanner = GenBankScanner()
    scanner.set_handle(io.StringIO(_SEQUENCE.sub("ORIGIN\n", text)))
    try:
        with warnings.catch_warnings(action="ignore", category=BiopythonParserWarning):
            features, headers = [], []
            while scanner.find_start():
                headers.append("\n".join([*scanner.parse_header(), ""]))
                features += [
                    each for each in scanner.parse_features() if each[0] in ("CDS", "gene")
                ]
                scanner.line = "//"
    except (ValueError, AssertionError, IndexError) as error:
        raise file.error(f"broken GenBank: {printable(str(error))[:200]}") from error
    found: list[_Feature] = []
    for kind, _, qualifiers in features:
        values: dict[str, list[str]] = {}
        for key, value in qualifiers:
            values.setdefault(key.lower(), []).append((value or "").strip('"').replace("\n", " "))
        found.append((0, kind.lower(), values))
    return found, headers


def _gff(file: File) -> Iterator[_Feature]:
    for line, text in enumerate(file.lines(), start=1):
        if text.startswith((">", "##FASTA")):
            return
        if text.strip() and not text.startswith("#"):
            if len(cells := text.rstrip("\n").split("\t")) < 9:
                raise file.error(f"{len(cells)} cells, where GFF has 9", line)
            if (kind := cells[2].lower()) in ("cds", "mrna", "gene", "pseudogene"):
                pairs = (each.partition("=") for each in cells[8].split(";"))
                yield line, kind, {key.strip().lower(): [unquote(text)] for key, _, text in pairs}


def _row(line: int, values: Mapping[str, Sequence[str]]) -> Row:
    found: list[ids.Id] = []
    for key, texts in values.items():
        if key in _ENZYMES or key in _ORTHOLOGS:
            kind = IdKind.ENZYME if key in _ENZYMES else IdKind.ORTHOLOG
            found += ids.within(kind, " ".join(texts))
        elif key in _REFERENCES:  # a note may also mention the enzyme that a gene resembles
            found += ids.among_references(" ".join(_REFERENCE.findall(",".join(texts))))
    gene = next((values[key][0] for key in _NAMES if key in values), "")
    return Row(line, gene, tuple(found))
