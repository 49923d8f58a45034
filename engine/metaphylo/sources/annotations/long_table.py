"""Reading a table with a row a gene, a genome or a pair: the annotation tools', and users' own."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from metaphylo.errors import some
from metaphylo.io.cells import is_blank
from metaphylo.io.columns import Codes, Column, read_columns
from metaphylo.io.files import id_from_name, quoted
from metaphylo.io.lines import tidy
from metaphylo.io.lists import Lists
from metaphylo.io.tables import Records, Table
from metaphylo.sources.annotations import genomes, headings, ids, interpretation, survey, tools
from metaphylo.sources.annotations.contents import Contents
from metaphylo.sources.annotations.counts import copies
from metaphylo.sources.annotations.genomes import Hits, Manner, Pseudogenes
from metaphylo.sources.annotations.interpretation import Interpretation, Roles
from metaphylo.sources.annotations.layouts import Long
from metaphylo.sources.annotations.roles import Given, Preview, Role, placed, title
from metaphylo.sources.annotations.splitting import GeneNames
from metaphylo.sources.models.document import genes_in
from metaphylo.sources.profiles import IdKind, Profile
from metaphylo.sources.reports import Report
from metaphylo.sources.side_tables import completeness_table, taxonomy_table

NAME = "annotation table"
_OF_DRAM = (("bintaxonomy", "taxonomy"), ("bincompleteness", "completeness"))
_OTHER_ID = re.compile(r"(?![KR]\d)[a-z][\w:.-]*\d[\w.-]*", re.IGNORECASE)
_GENE_LIST = re.compile(r"[^\s,;]*\d[^\s,;]*(?:[,;] ?[^\s,;]+)+")
_OF_BAKTAS_PSEUDOGENE = re.compile(r"(\(pseudo\) )++(?!tRNA-\w{3,5}\b(\(\w+\))?$)")
_Columns = Mapping[int, Column]


def read(
    found: Long, split: str = "", given: Given = ()
) -> Iterator[Profile | GeneNames | Preview | Pseudogenes | Report]:
    table, tool, file = found.table, found.tool, found.table.file
    chosen = placed(table, given) or ({1: Role.COUNT} if tool is tools.METABOLIC else {})
    found = replace(found, kinds=_kinds(found, chosen))
    roles = interpretation.roles_by_heading(found, chosen)
    unknown = interpretation.unknown_columns(found, roles)
    facts, texts = _places_of_facts(found), _places_of_definitions(found)
    wanted = {*roles, *unknown, *facts.values(), *(place for _, place in texts)}
    cells = read_columns(table, wanted, _records(found), bool(tool))
    contents = {place: Contents(cells[place]) for place in sorted({*roles, *unknown})}
    roles = Interpretation(found, contents, roles, chosen).complete()
    added = tool and Role.GENOME in roles.values() and tool.own is not None and not tool.genomes
    manner = _manner(found)
    if not tool or chosen or added:
        yield Preview.of(table, roles, {})
        yield Report(file.name, manner.format, remark=_account(found, roles))
    listed = {}
    for place, kind in found.kinds.items():
        if tool and (own := tool.ids.get(table.headings[place])):
            listed[place] = own[1](cells[place])
        else:
            listed[place], others = ids_in(table, kind, cells[place], table.line_of)
            if others and (kind.names_reactions or len(found.kinds) == 1):
                number = int(cells[place].each(others.__contains__).sum())
                yield from on_other_ids(table, number, others)
    hits = _hits(found, roles, cells, listed)
    if tool is tools.BAKTA and texts:
        is_pseudo = cells[texts[0][1]].each(lambda text: bool(_OF_BAKTAS_PSEUDOGENE.match(text)))
        hits = hits.at(np.flatnonzero(~is_pseudo))
        yield from [Pseudogenes(file.name, int(is_pseudo.sum()))] * bool(is_pseudo.any())
    hits = replace(hits, definitions=_definitions(found, texts, cells, listed))
    rows = (
        dict(zip(hits.genomes.values, hits.genomes.first_rows().tolist(), strict=True))
        if facts
        else {}
    )
    for each in genomes.profiles(hits, manner, split):
        if isinstance(each, Profile) and each.organism in rows:
            each = _described(each, table, facts, cells, rows[each.organism])
        yield each
    opened = tool is tools.EGGNOG and b"emapper" in file.head.partition(b"\t")[0]
    if opened and b"queries scanned" not in file.content[-2000:]:
        problem = "lacks eggNOG-mapper's closing line ('queries scanned'), so it may be cut short"
        yield Report(file.name, manner.format, problem=problem)


def ids_in(
    table: Table, kind: IdKind, column: Column, line_of: Callable[[int], int]
) -> tuple[Lists[ids.Id], dict[str, None]]:
    """What each distinct cell holds, and the cells that hold an id of some other database."""
    listed, others = ids.in_column(kind, column)
    for cell in others if kind.names_reactions else ():
        if not _OTHER_ID.fullmatch(cell):
            cause = f"{quoted(ids.culprit(kind, cell))} is not {ids.EXAMPLES[kind]}"
            raise table.file.error(cause, line_of(column.first_row(cell)))
    return listed, dict.fromkeys(others)


def on_other_ids(table: Table, rows: int, examples: Collection[str]) -> Iterator[Report]:
    if rows:
        problem = f"left out {rows:,} row{'s' * (rows > 1)} with no id of a known kind: "
        yield Report(table.file.name, problem=problem + some(map(quoted, examples)))


def unused_columns(table: Table, used: Collection[int | None]) -> str:
    rest = [
        title(table, p).removeprefix("column ") for p in range(len(table.header)) if p not in used
    ]
    return f"; columns not used: {some(rest, 50)}" if rest else ""


def _kinds(found: Long, chosen: Roles) -> dict[int, IdKind]:
    table = found.table
    named = {
        place: found.kinds.get(place) or survey.holding(table, place) or IdKind.FAMILY
        for place, role in chosen.items()
        if role is Role.ID
    }
    kinds = {p: kind for p, kind in (named or found.kinds).items() if chosen.get(p, "id") == "id"}
    if not kinds:
        raise table.file.error("no column holds the ids of gene families", table.skipped)
    return kinds


def _manner(found: Long) -> Manner:
    if not (tool := found.tool):
        return Manner(NAME)
    stem = re.sub("[-_]functions$", "", id_from_name(found.table.file.name))
    has_cazy = tool is tools.EGGNOG and IdKind.CAZY in found.kinds.values()
    best = IdKind.REACTION if tool is tools.RAVEN else None
    searched = [IdKind.CAZY] * has_cazy
    return Manner(
        tool.name, tool.name, best, tool is tools.BAKTA, searched, stem * (tool is tools.ANVIO)
    )


def _records(found: Long) -> Records:
    table, tool = found.table, found.tool
    if tool is tools.PROKKA and table.headings[0] == "locustag":
        return _realigned(table, found.kinds)
    # eggNOG-mapper 1.0.3 heads only the first 17 of its 22 columns.
    return table.rows(len(table.header) - 1 in found.kinds or tool is tools.EGGNOG, bool(tool))


def _realigned(table: Table, ids_at: Collection[int]) -> Records:
    """Older versions of Prokka leave out empty cells."""
    for line, cells in table.rows(stray_quotes=True):
        if not cells[-1]:
            listed = ",".join(cell for cell in cells[2:] if ids.ANY.fullmatch(cell.split(",")[0]))
            cells = [listed if place in ids_at else cell for place, cell in enumerate(cells)]
        yield line, cells


def _hits(found: Long, roles: Roles, cells: _Columns, listed: Mapping[int, Lists[ids.Id]]) -> Hits:
    table, first = found.table, cells[min(listed)]
    at = {role: cells[place] for place, role in roles.items()}
    genes = at.get(Role.GENE) or Column.blank(len(first))
    counts, rules = _counts(table, at, len(first))
    columns = [(own, cells[place].codes) for place, own in listed.items()]
    hits = Hits(table.file, _genomes(table, roles, cells), genes, columns, counts, table.line_of)
    if found.tool is tools.RAVEN:
        rules = genes
    elif not found.tool:
        has_several = (listed[min(listed)].sizes > 1)[first.codes]
        is_list = genes.each(lambda cell: bool(_GENE_LIST.fullmatch(cell)))
        if (has_several & (is_list | ~genes.each(bool))).any():
            # A row of a module or a pathway does not say which gene has which id, or how often.
            hits = replace(hits, copies=np.minimum(counts, 1))
            hits = replace(hits, genes=Column.blank(len(first))) if is_list.any() else hits
        elif is_list.any():
            rules = genes
    if rules:
        hits = hits.spread("genes", rules, lambda rule: genes_in(rule) or [""])
    # An id's only row may list its genomes in one cell. Then few names make up many cells.
    names = hits.genomes.values
    parts = {name: [*filter(None, re.split(r" *[,;|] *", name))] for name in names}
    if len(first.distinct) == len(first) and len(set().union(*parts.values())) < len(names) - (
        "" in names
    ):
        hits = hits.spread("genomes", hits.genomes, parts.__getitem__)
    return hits


def _genomes(table: Table, roles: Roles, cells: _Columns) -> Column:
    parts = [cells[place] for place, role in roles.items() if role is Role.GENOME]
    for part, name in ((each, name) for each in parts for name in each.values):
        if not name.strip() or (not name.isprintable() and "\xa0" not in name):
            cause = f"{quoted(name)} has control characters" if name.strip() else "is missing"
            raise table.file.error(f"the genome {cause}", table.line_of(part.first_row(name)))
        if " " in name and ids.ANY.fullmatch(name.rpartition(" ")[2]) and table.separator != " ":
            cause = "the row does not use the header's separator"
            raise table.file.error(cause, table.line_of(part.first_row(name)))
    if not parts:
        return Column.blank(len(next(iter(cells.values()))))
    names = parts[0] if len(parts) == 1 else Column.of(map(".".join, zip(*parts, strict=True)))
    return names.mapped(lambda name: tidy([name])[0])


def _counts(table: Table, at: Mapping[Role, Column], rows: int) -> tuple[Codes, Column | None]:
    """Each row's copies and, where the column of counts names genes, that column."""
    counts, genes = np.ones(rows, np.uint16), None
    if column := at.get(Role.COUNT):
        values = {cell: copies(cell) for cell in column.values}
        others = [cell for cell, count in values.items() if count is None]
        if others and any(values.values()):
            line = table.line_of(column.first_row(others[0]))
            raise table.file.error(f"{quoted(others[0])} is not a count", line)
        counts = column.each(lambda cell: 1 if values[cell] is None else values[cell], np.uint16)
        genes = column.mapped(lambda cell: cell * (values[cell] is None)) if others else None
    if Role.THRESHOLD in at:
        if Role.SCORE not in at:
            raise table.file.error("thresholds need a column of scores, such as score=bitscore")
        counts *= interpretation.passes(at[Role.SCORE], at[Role.THRESHOLD])
    return counts, genes


def _places_of_definitions(found: Long) -> list[tuple[int, int]]:
    """Columns of ids, each with that of its definitions."""
    words = found.table.headings
    if not found.tool:
        places = headings.places(headings.DEFINITION, words)[:1]
        return [(min(found.kinds), place) for place in places if len(found.kinds) == 1]
    pairs = (pair.split(":") for pair in found.tool.definitions.split())
    places_of = [(words.index(a), words.index(b)) for a, b in pairs if a in words and b in words]
    return [pair for pair in places_of if pair[0] in found.kinds]


def _definitions(
    found: Long,
    texts: Sequence[tuple[int, int]],
    cells: _Columns,
    listed: Mapping[int, Lists[ids.Id]],
) -> Iterator[tuple[ids.Found, str]]:
    for place, text_at in texts:
        column, text = cells[place], cells[text_at]
        # In a user's table, the column may describe genes or modules.
        if found.tool or Contents(text).follows(Contents(column)):
            for own, name in zip(listed[place], text.at(column.first_rows()), strict=True):
                if found.tool is tools.BAKTA:  # a product is narrower than a COG or a domain
                    own = tuple(each for each in own if each[0] is IdKind.ORTHOLOG)
                yield own, name.removeprefix("(pseudo) ")


def _places_of_facts(found: Long) -> dict[int, int]:
    """Of DRAM's lineage and of its completeness."""
    words = found.table.headings if found.tool is tools.DRAM else []
    return {n: words.index(w) for n, own in enumerate(_OF_DRAM) for w in own[::-1] if w in words}


def _described(
    profile: Profile, table: Table, facts: Mapping[int, int], cells: _Columns, row: int
) -> Profile:
    """With what the genome's first row says of it."""
    lineage, cell = (cells[facts[n]].cell(row) if n in facts else "" for n in (0, 1))
    percent = completeness_table.percentage(table.file, 0, cell)
    # DRAM repeats the genome's name where GTDB-Tk's table lacks it.
    taxa = taxonomy_table.lineage_of(
        "" if lineage == profile.organism or is_blank(lineage) else lineage
    )
    return replace(
        profile, lineage=taxa, completeness=None if percent is None else round(percent / 100, 6)
    )


def _account(found: Long, roles: Roles) -> str:
    """How the table was read."""
    table = found.table
    what = {Role.GENOME: "genomes", Role.GENE: "genes", Role.COUNT: "presence"}
    used = [f"{kind.value} from {title(table, place)}" for place, kind in found.kinds.items()]
    used += [
        f"{what.get(role, f'{role}s')} from {title(table, place)}"
        for place, role in roles.items()
        if role not in (Role.ID, Role.IGNORE)
    ]
    lacking = "" if Role.GENOME in roles.values() else "; no column of genomes"
    rest = unused_columns(table, {p for p, role in roles.items() if role is not Role.IGNORE})
    return f"read {', '.join(used)}{lacking}{rest}"
