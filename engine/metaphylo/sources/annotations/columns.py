"""Finding the columns of a table of genes, and the tool that wrote it."""

import re
from dataclasses import dataclass

from metaphylo.io.files import File, quoted
from metaphylo.sources.annotations import enzyme_table, ids
from metaphylo.sources.annotations.lines import cells_of, head_lines, heading, possible_headers
from metaphylo.sources.profiles import IdKind

EGGNOG, DRAM, PROKKA, BAKTA = "eggNOG-mapper", "DRAM", "Prokka", "Bakta"
_ID_HEADINGS = {
    IdKind.REACTION: "keggreaction keggreactions reaction reactions reactionid reactionids rn",
    IdKind.ORTHOLOG: "keggko keggkos ko kos koid koids keggid kofamid kofam kegg konumber "
    "konumbers knumber knumbers keggorthology keggortholog ortholog koterm",
    IdKind.ENZYME: enzyme_table.SCHEMA.headings["ec"],
}
_KIND_OF = {word: kind for kind, words in _ID_HEADINGS.items() for word in words.split()}
HEADINGS = {
    "genome": "fasta inputfasta organismid organismcode orgcode genomeid genomename binid binname "
    "org genome usergenome bin mag organism organisms assembly sample sampleid strain taxon "
    "organismname species",
    "gene": "query queryname queryid locustag geneid genecallersid proteinid gene genes genename "
    "protein orf orfid locus seqid sequenceid featureid",
    "name": "id name accession code sequence",
    "count": enzyme_table.SCHEMA.headings["count"],
    "references": "dbxrefs",
    "lineage": "bintaxonomy taxonomy",
    "completeness": "bincompleteness completeness",
}
"""Best first. A ``name`` could be a gene's or a genome's."""
ALL_HEADINGS = frozenset(" ".join(HEADINGS.values()).split())
_SIGNS = (
    (EGGNOG, {"seedortholog"}),
    (EGGNOG, {"seedeggnogortholog"}),
    (EGGNOG, {"query", "keggko"}),
    (DRAM, {"startposition", "strandedness"}),
    (PROKKA, {"locustag", "ftype"}),
    (BAKTA, {"locustag", "dbxrefs"}),
)
_EDGE_ENDS = ({"source", "target"}, {"from", "to"}, {"substrate", "product"})
_EGGNOG_ROW = re.compile(r"[^\t]+\t\d+\.[^\t]+\t[\d.e+-]+\t[\d.]+\t")
_EGGNOG_PLACES = {
    13: {6: IdKind.ORTHOLOG},
    21: {10: IdKind.ENZYME, 11: IdKind.ORTHOLOG, 14: IdKind.REACTION},
    22: {7: IdKind.ENZYME, 8: IdKind.ORTHOLOG, 11: IdKind.REACTION},
    24: {13: IdKind.ENZYME, 14: IdKind.ORTHOLOG, 17: IdKind.REACTION},
}
"""By the number of columns, which tells the version."""


@dataclass(frozen=True)
class Columns:
    line: int
    separator: str
    headings: list[str]
    kinds: dict[int, IdKind]
    places: dict[str, int]
    """By the keys of `HEADINGS`."""
    tool: str


def of_tool(file: File) -> Columns | None:
    for line, separator, cells in possible_headers(file):
        headings = [heading(cell) for cell in cells] if separator != " " else []
        tool = next((tool for tool, signs in _SIGNS if signs.issubset(headings)), "")
        if tool:
            if tool == DRAM and "" not in headings and _is_wider(file, line, separator, cells):
                # The empty heading of the genes was trimmed.
                headings.insert(0 if headings[0] == "fasta" else len(headings), "")
            return _columns(file, line, separator, headings, tool)
    return _of_eggnog_without_header(file)


def of_any_table(file: File) -> Columns | None:
    """A header that names a column of ids, other than an enzyme table's or an edge list's."""
    for line, separator, cells in possible_headers(file):
        headings = [heading(cell) for cell in cells]
        if (
            len(cells) < 2
            or _KIND_OF.keys().isdisjoint(headings)
            or ids.ANY.search(" ".join(cells))
        ):
            continue
        columns = _columns(file, line, separator, headings, "")
        if separator == " " and len(columns.kinds) + len(columns.places) < len(cells):
            continue
        rows = [cells_of(text, separator) for text in head_lines(file, None)[line:]]
        # "reaction" may head names or equations.
        kinds = {
            place: kind
            for place, kind in columns.kinds.items()
            if any(ids.within(kind, cell) for row in rows for cell in row[place : place + 1])
        }
        of_enzymes = set(kinds.values()) == {IdKind.ENZYME} and "gene" not in columns.places
        if not kinds or (of_enzymes and enzyme_table.SCHEMA.recognises(file)):
            continue
        if not any(ends.issubset(headings) for ends in _EDGE_ENDS):
            return Columns(line, separator, headings, kinds, columns.places, "")
    return None


def _columns(file: File, line: int, separator: str, headings: list[str], tool: str) -> Columns:
    kinds = {place: _KIND_OF[word] for place, word in enumerate(headings) if word in _KIND_OF}
    places = {}
    for role, words in HEADINGS.items():
        if word := next((word for word in words.split() if word in headings), None):
            if headings.count(word) > 1:
                raise file.error(f"two columns are headed {quoted(word)}", line)
            places[role] = headings.index(word)
    if tool == DRAM:
        if "koid" in headings and "keggid" in headings:  # which then holds KEGG's genes
            del kinds[headings.index("keggid")]
        places.setdefault("gene", headings.index("") if "" in headings else 0)
    else:  # in another tool's table, these describe a gene's best hit
        places.pop("lineage", None)
        places.pop("completeness", None)
    return Columns(line, separator, headings, kinds, places, tool)


def _is_wider(file: File, line: int, separator: str, header: list[str]) -> bool:
    return any(
        len(cells_of(row, separator)) > len(header) for row in head_lines(file, line + 1)[line:]
    )


def _of_eggnog_without_header(file: File) -> Columns | None:
    first = next((text for text in head_lines(file) if text.strip() and text[0] != "#"), "")
    width = first.count("\t") + 1
    if width in _EGGNOG_PLACES and _EGGNOG_ROW.match(first) and re.search(rb"K\d{5}", file.head):
        return Columns(0, "\t", [""] * width, _EGGNOG_PLACES[width], {"gene": 0}, EGGNOG)
    return None
