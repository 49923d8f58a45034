"""The tables that are known by the header that their program writes."""

import re
from dataclasses import replace
from functools import partial

from metaphylo.io.cells import is_blank
from metaphylo.io.files import File
from metaphylo.io.tables import Row, Table
from metaphylo.sources.annotations import headings, ids, survey
from metaphylo.sources.annotations.layouts import Long, Matrix, Tool
from metaphylo.sources.annotations.roles import Given
from metaphylo.sources.profiles import IdKind

_COG, _IN_BRACKETS = re.compile(r"COG(?<!\wCOG)\d{4}\b"), re.compile(r"\[(\w+)\]")
_COGS = IdKind.COG, ids.by_word(lambda word: ids.parsed(_COG.findall(word)), "COG", until="@")
_PFAMS, _CAZY = ((k, ids.by_cell(partial(ids.within, k))) for k in (IdKind.PFAM, IdKind.CAZY))
_PFAM_NAMES = IdKind.PFAM, ids.by_word(partial(ids.as_written, IdKind.PFAM))
_BRACKETED_CAZY = IdKind.CAZY, ids.by_cell(lambda cell: ids.parsed(_IN_BRACKETS.findall(cell)))
_REFERENCES = IdKind.ORTHOLOG, ids.by_cell(ids.among_references)
EGGNOG = Tool(
    "eggNOG-mapper",
    ("seedortholog", "seedeggnogortholog", "query keggko"),
    "seedortholog seedeggnogortholog seedorthologevalue seedorthologscore evalue score "
    "maxannotlvl preferredname predictedgenename gos goterms keggrclass keggtc biggreaction "
    "biggreactions besttaxlevel annotationtaxscope bestog bestogevaluescore "
    "narrogname narrogcat narrogdesc bestogname bestogcat bestogdesc taxonomicscope eggnoghmmdesc "
    "eggnogannot eggnogfreetextdesc besteggnogog annot md5 taxceiling taxscopeused taxscope "
    "farthestdonortaxid farthestdonorlineage",
    dict.fromkeys(("eggnogogs", "matchingogs", "ogs"), _COGS)
    | {"cazy": _CAZY, "pfams": _PFAM_NAMES},
)
DRAM = Tool(
    "DRAM",
    ("startposition strandedness",),
    None,
    dict.fromkeys(("pfamhits", "pfamid"), _PFAMS)
    | dict.fromkeys(("cazyid", "cazyids", "dbcanid"), _CAZY)
    # Its descriptions mention other families.
    | {"cazyhits": _BRACKETED_CAZY},
    "koid:kegghit keggid:kegghit keggid:keggdescription kofamid:kofamdescription pfamhits:pfamhits "
    "pfamid:pfamdescription cazyhits:cazyhits cazyid:cazyhits cazyids:cazyhits "
    "dbcanid:dbcandescription",
)
PROKKA = Tool("Prokka", ("locustag ftype",), "", {"cog": _COGS})
BAKTA = Tool("Bakta", ("locustag dbxrefs",), "", {"dbxrefs": _REFERENCES}, "dbxrefs:product")
KOFAMSCAN = Tool("KofamScan", ("genename ko thrshld",), "", {}, "ko:kodefinition")
ANVIO = Tool(
    "anvi'o",
    ("genecallersid source accession", "genecallerid enzyme", "genecallerid ko contig"),
    "dbname uniqueid",
    dict.fromkeys(("accession", "enzyme", "ko"), _REFERENCES),
    "accession:function enzyme:enzymedefinition ko:kodefinition",
    "binname genomename contigname dbname",
)
MICROBEANNOTATOR = Tool(
    "MicrobeAnnotator",
    ("queryid konumber koproduct",),
    "proteinid taxonomy compartmentgo processgo interpro",
    {"pfam": _PFAMS},
    "konumber:koproduct",
)
RAVEN = Tool("RAVEN", ("equation geneassociation miriam",), None, {"miriam": _REFERENCES})
RAST = Tool("RAST", ("featureid location function figfam",), None, {"function": _REFERENCES})
METABOLIC = Tool("METABOLIC", (), None)
_TOOLS = EGGNOG, DRAM, PROKKA, BAKTA, KOFAMSCAN, ANVIO, MICROBEANNOTATOR, RAVEN, RAST

DRAM_SUMMARY, PANGENOME = "DRAM's summary", "pangenome"
_OF_DRAM_SUMMARY = frozenset({"geneid", "genedescription", "module", "header"})
_OF_PANGENOMES = ({"gene", "nonuniquegenename"}, {"hog", "genetreeparentclade"})
_OF_CLUSTERS = "hog", "orthogroup", "gene"
_TWO_WORDS = re.compile(r"[^\W\d_] \w")
ABOUT_CLUSTERS = re.compile(
    r"gene|nonuniquegenename|annotation|no(isolates|sequences)|avgsequencesperisolate|qc|og|hog"
    r"|(genome|accessory|orderwithin|accessoryorderwith)fragment|(min|max|avg)groupsizenuc"
    r"|inference|orthogroup|genetreeparentclade|total|partition|description"
)
"""The columns that Roary, Panaroo, PPanGGOLiN and OrthoFinder write beside the genomes'."""
_EGGNOG_ROW = re.compile(r"[^\t]+\t[^\t]+\t[\d.e+-]+\t[\d.]+(\t[^\t]*){9}")
_OF_EGGNOG_2_1 = {4: "eggNOG_OGs", 10: "EC", 11: "KEGG_ko", 18: "CAZy", 20: "PFAMs"}


def layout(file: File, given: Given = ()) -> Long | Matrix | None:
    for table, row in survey.possible_headers(file):
        if table.separator == " " or len(row.cells) < 2:
            continue
        words = set(row.headings[:100])
        for tool in _TOOLS:
            if any(words.issuperset(sign.split()) for sign in tool.signs):
                return _long(tool, table, row)
        if words >= _OF_DRAM_SUMMARY:
            headed = table.under(row)
            place = headed.headings.index("geneid")
            genomes = survey.counting(headed, survey.free_places(headed, given, place))
            return Matrix(headed, place, genomes, format=DRAM_SUMMARY, confirmed=True)
        if words & {*_OF_CLUSTERS} and (found := _pangenome(table.under(row), given)):
            return found
    return _without_header(plain) if (plain := Table.of(file)) and plain.body else None


def _long(tool: Tool, table: Table, row: Row) -> Long:
    headed = table.under(row, row_names=tool is not EGGNOG)
    if tool is DRAM and row.width > len(row.cells):  # the genes' column, which has no title
        headed = replace(headed, header=[*headed.header, ""])
    words = headed.headings
    known = dict(headings.KIND_OF) if tool is not RAVEN else {}
    known |= {word: kind for word, (kind, _) in tool.ids.items()}
    if tool is DRAM and "koid" in words:
        del known["keggid"]  # which then holds genes
    kinds = {place: known[word] for place, word in enumerate(words) if word in known}
    if tool is EGGNOG and IdKind.ORTHOLOG in kinds.values():
        # Version 3 leaves KEGG_Reaction empty, and both versions must give the same network.
        kinds = {place: kind for place, kind in kinds.items() if kind is not IdKind.REACTION}
    return Long(headed, kinds, tool)


def _pangenome(table: Table, given: Given) -> Matrix | None:
    """Users add columns of ids or remarks, and cut out others that they do not need."""
    words = table.headings
    label = words.index(next(word for word in _OF_CLUSTERS if word in words))
    added = {p: headings.KIND_OF[word] for p, word in enumerate(words) if word in headings.KIND_OF}
    places = [
        place
        for place in survey.free_places(table, given, label)
        if place not in added and not ABOUT_CLUSTERS.fullmatch(words[place])
        if place or words[0] not in headings.ROW_NUMBERS
    ]
    has_groups = any(cell.startswith("group_") for cell in table.column(label))
    has_roles = headings.names_a_role([words[place] for place in places[:2]])
    if not (
        any(sign.issubset(words) for sign in _OF_PANGENOMES)
        or (words[label] == "orthogroup" and len(places) > 1 and not has_roles)
        or (has_groups and len(places) == len(survey.listing_genes(table, places)))
    ):
        return None
    # Genes may be numbers, but counts have no commas.
    has_lists = any(", " in cell for place in places[:50] for cell in table.column(place))
    found = Matrix(table, label, [], kind=IdKind.FAMILY, format=PANGENOME, confirmed=True)
    if not has_lists and 2 * len(survey.counting(table, places, False)) > len(places):
        return replace(found, cells_at=survey.counting(table, places), kinds=added)
    places = [place for place in places if _may_list_genes(table.column(place))]
    return replace(found, cells_at=places, cells="genes", kinds=added) if places else None


def _may_list_genes(column: list[str]) -> bool:
    """A gene is in one cluster, and its name is one word."""
    cells = [cell for cell in column[:200] if not is_blank(cell)]
    prose = sum(bool(_TWO_WORDS.search(cell)) for cell in cells)
    return 2 * prose <= len(cells) <= 1.5 * len(set(cells))


def _without_header(table: Table) -> Long | None:
    first = table.body[0]
    bare = table.starting_at(first, first.width)
    if re.search(r"\.(result|hits)\.txt", table.file.name) and ids.parse(first.cells[0]):
        return Long(table.starting_at(first, 2), {0: IdKind.ORTHOLOG}, METABOLIC)
    line = "\t".join(first.cells + [""] * (first.width - len(first.cells)))
    if table.separator != "\t" or not _EGGNOG_ROW.match(line):
        return None
    # The order of eggNOG-mapper's columns changes from version to version, so their content tells.
    found = survey.kinds_by_content(bare)
    best = {kind: place for place, kind in sorted(found.items(), reverse=True) if place > 3}
    kinds = {place: kind for kind, place in best.items() if kind is not IdKind.REACTION}
    titles = {0: "query"}
    if first.width == max(_OF_EGGNOG_2_1) + 1 and kinds.get(11) is IdKind.ORTHOLOG:
        titles |= _OF_EGGNOG_2_1
        kinds |= {4: IdKind.COG, 18: IdKind.CAZY, 20: IdKind.PFAM}
    bare = replace(bare, header=[titles.get(place, "") for place in range(first.width)])
    return Long(bare, dict(sorted(kinds.items())), EGGNOG) if IdKind.ORTHOLOG in best else None
