"""Tables with a row a gene: eggNOG-mapper, DRAM, Prokka, Bakta, and users' own."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

from metaphylo.io.files import File, quoted
from metaphylo.sources.annotations import columns as finding
from metaphylo.sources.annotations import genomes, ids
from metaphylo.sources.annotations import lines as tables
from metaphylo.sources.annotations.columns import Columns
from metaphylo.sources.annotations.enzyme_table import ABSENT
from metaphylo.sources.annotations.genomes import Known, Row
from metaphylo.sources.annotations.splitting import GeneNames
from metaphylo.sources.profiles import IdKind, Profile
from metaphylo.sources.side_tables import completeness_table, taxonomy_table

NAME = "annotation table"
MOST_LINES_OF_A_CELL = 100
_PADDING = ' \n"\xa0'
_CELL = re.compile(r'(?:^|\t)("(?:[^"]|"")*+"(?=[\t\n]|$)|[^\t]*)')
_SINGULAR = {
    IdKind.REACTION: "a reaction id such as R00200",
    IdKind.ORTHOLOG: "a KO such as K00873",
    IdKind.ENZYME: "an EC number such as 2.7.1.40",
}


def read(file: File, split: str = "") -> Iterator[Profile | GeneNames]:
    columns = finding.of_tool(file) or finding.of_any_table(file)
    if columns is None or not (columns.kinds or "references" in columns.places):
        raise file.error(
            "no column holds KOs, EC numbers or reaction ids", columns.line if columns else 1
        )
    known: dict[str, Known] = {}
    rows = _rows(file, columns, known)
    if columns.places.keys().isdisjoint({"gene", "genome"}):
        rows = genomes.with_names_as_genomes(rows)
    tool = columns.tool
    return genomes.profiles(
        file, rows, tool or NAME, split, tool=tool, known=known, both_kinds=tool == finding.BAKTA
    )


def _rows(file: File, columns: Columns, known: dict[str, Known]) -> Iterator[Row]:
    """Also notes in ``known`` what each genome's first row says of it."""
    places, kinds = columns.places, list(columns.kinds.items())
    gene_at, genome_at = places.get("gene", places.get("name")), places.get("genome")
    count_at, references_at = places.get("count"), places.get("references")
    for line, cells in _cells(file, columns):
        found = []
        for place, kind in kinds:
            if (cell := cells[place]) == "-" or not cell:
                continue
            if (listed := ids.in_cell(kind, cell)) is None:
                if _is_header(cells, columns):
                    break
                raise file.error(f"{quoted(cell.strip())} is not {_SINGULAR[kind]}", line)
            found.append((kind, listed))
        else:
            if references_at is not None:
                found += _cross_references(cells[references_at])
            if count_at is not None and ABSENT.fullmatch(cells[count_at].strip(_PADDING)):
                found = []
            gene = "" if gene_at is None else _text(cells[gene_at])
            genome = "" if genome_at is None else _text(cells[genome_at])
            if genome_at is not None and genome not in known:
                if not genome:
                    raise file.error("the genome is missing", line)
                known[genome] = _known(file, line, genome, cells, places)
            yield Row(line, gene, found, genome)


def _cells(file: File, columns: Columns) -> Iterator[tuple[int, list[str]]]:
    """Rows as wide as the header, without comments."""
    width = len(columns.headings)
    ends_in_list = width - 1 in (*columns.kinds, columns.places.get("references"))
    for line, cells in _records(file, columns):
        first = cells[0].lstrip(_PADDING) if cells else ""
        if first[:1] in "#-=`" and (
            not any(map(_text, cells)) or _is_remark(first, cells, columns)
        ):
            continue
        if len(cells) < width and columns.tool == finding.PROKKA and columns.places["gene"] == 0:
            cells = _realigned(cells, columns)
        elif len(cells) < width:
            cells += [""] * (width - len(cells))
        elif len(cells) > width and ends_in_list:
            cells[width - 1] = ",".join(cells[width - 1 :])
        # eggNOG-mapper 1.0.3 heads only the first 17 of its 22 columns.
        elif columns.tool != finding.EGGNOG and any(map(_text, cells[width:])):
            raise file.error(f"{len(cells)} cells under a header of {width}", line)
        yield line, cells


def _records(file: File, columns: Columns) -> Iterator[tuple[int, list[str]]]:
    if not columns.tool or columns.separator != "\t":
        yield from tables.records(file, columns.separator, columns.line)
        return
    # Tools write descriptions with stray quotes, so quotes count only where a row does not fit.
    width = shortest = len(columns.headings)
    lines = enumerate(islice(file.lines(), columns.line, None), columns.line + 1)
    for line, text in lines:
        cells = text.split("\t")
        if len(cells) != width and '\t"' in text:
            if len(cells) < width and cells[-1].startswith('"') and cells[-1].count('"') % 2:
                text += _rest_of_cell(file, line, lines)
            if len(unquoted := _CELL.findall(text)) == width:
                cells = unquoted
        if len(cells) < shortest and text.strip() and not text.lstrip('"').startswith("#"):
            if not text.endswith("\n") and line > columns.line + 1:
                raise file.error("the row is cut short; is the file complete?", line)
            shortest = len(cells)
        yield line, cells


def _realigned(cells: list[str], columns: Columns) -> list[str]:
    """Older versions of Prokka leave out empty cells."""
    enzymes = ",".join(
        cell for cell in map(_text, cells) if cell[:1].isdigit() and ids.ANY.match(cell)
    )
    rest = range(1, len(columns.headings))
    return [cells[0], *(enzymes if place in columns.kinds else "" for place in rest)]


def _rest_of_cell(file: File, line: int, lines: Iterator[tuple[int, str]]) -> str:
    """The lines up to the one that closes a quoted cell."""
    rest = ""
    for _, text in islice(lines, MOST_LINES_OF_A_CELL):
        rest += text
        if text.count('"') % 2:
            return rest
    raise file.error("a quote is never closed", line)


def _is_remark(first: str, cells: list[str], columns: Columns) -> bool:
    return bool(columns.tool and first[:1] == "#") or tables.is_comment(cells)


def _is_header(cells: list[str], columns: Columns) -> bool:
    """Files that were joined repeat it."""
    return all(tables.heading(cells[place]) == columns.headings[place] for place in columns.kinds)


def _text(cell: str) -> str:
    text = cell.strip(_PADDING)
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def _cross_references(cell: str) -> list[tuple[IdKind, ids.Ids]]:
    """Bakta mixes them with ids of other databases."""
    signs = ("KEGG:", IdKind.ORTHOLOG), ("EC:", IdKind.ENZYME)
    upper = cell.upper()
    return [(kind, ids.within(kind, cell)) for sign, kind in signs if sign in upper]


def _known(file: File, line: int, genome: str, cells: list[str], places: dict[str, int]) -> Known:
    lineage, percent = (
        _text(cells[places[role]]) if role in places else "" for role in ("lineage", "completeness")
    )
    if lineage == genome:  # which DRAM writes where GTDB-Tk's table lacks it
        lineage = ""
    number = completeness_table.percentage(file, line, percent)
    return Known(
        taxonomy_table.lineage_of(lineage), None if number is None else round(number / 100, 6)
    )
