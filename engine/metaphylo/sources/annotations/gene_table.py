"""Tables with a row a gene, a genome or a pair: the annotation tools', and users' own."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from metaphylo.errors import some
from metaphylo.io.cells import is_blank
from metaphylo.io.files import id_from_name, quoted
from metaphylo.io.lines import tidy
from metaphylo.io.tables import Records, Table
from metaphylo.sources.annotations import columns, genomes, id_list, ids, interpretation, tools
from metaphylo.sources.annotations.columns import IdTable
from metaphylo.sources.annotations.contents import Contents
from metaphylo.sources.annotations.counts import copies
from metaphylo.sources.annotations.genomes import Known, Row
from metaphylo.sources.annotations.interpretation import Interpretation, Roles
from metaphylo.sources.annotations.roles import Given, Preview, Role, placed, title
from metaphylo.sources.annotations.splitting import GeneNames
from metaphylo.sources.models.document import genes_in
from metaphylo.sources.profiles import IdKind, Profile
from metaphylo.sources.reports import Report
from metaphylo.sources.side_tables import completeness_table, taxonomy_table

NAME = "annotation table"
_SINGULAR = {
    IdKind.REACTION: "a reaction id such as R00200",
    IdKind.ORTHOLOG: "a KO such as K00873",
    IdKind.ENZYME: "an EC number such as 2.7.1.40",
}
_OF_DRAM = (("bintaxonomy", "taxonomy"), ("bincompleteness", "completeness"))
_Columns = Mapping[int, Sequence[str]]
_Found = Sequence[tuple[IdKind, ids.Ids]]


def read(
    found: IdTable, split: str = "", given: Given = ()
) -> Iterator[Profile | GeneNames | Preview | Report]:
    table, tool, file = found.table, found.tool, found.table.file
    chosen = placed(table, given) or ({1: Role.COUNT} if id_list.is_metabolics(found) else {})
    found = replace(found, kinds=_kinds(found, chosen))
    roles = interpretation.roles_by_heading(found, chosen)
    unknown = interpretation.unknown_columns(found, roles)
    facts = _places_of_facts(table) if tool is tools.DRAM else {}
    lines, cells = table.columns({*roles, *sorted(unknown), *facts.values()}, _records(found))
    contents = {place: Contents(cells[place]) for place in sorted({*roles, *unknown})}
    roles = Interpretation(found, contents, roles, chosen).complete()
    name = tool.name if tool else "METABOLIC" * id_list.is_metabolics(found)
    added = tool and Role.GENOME in roles.values() and tool.own is not None and not tool.genomes
    if not tool or chosen or added:
        yield Preview.of(table, roles, {})
        yield Report(file.name, name or NAME, remark=_account(found, roles))
    names = _genomes(table, roles, lines, cells)
    rows, listed = _rows(found, roles, lines, cells, names), contents[min(found.kinds)]
    if len(listed.distinct) == len(lines):
        rows = _one_genome_a_row(rows, set(names))
    yield from genomes.profiles(
        file,
        rows,
        name or NAME,
        split,
        tool=name,
        known=_known(table, facts, lines, cells, names),
        best=IdKind.REACTION if tool is tools.RAVEN else None,
        both_kinds=tool is tools.BAKTA,
        id_=re.sub("[-_]functions$", "", id_from_name(file.name)) if tool is tools.ANVIO else "",
    )


def _kinds(found: IdTable, chosen: Roles) -> dict[int, IdKind]:
    table = found.table
    named = {p: columns.holding(table, p) for p, role in chosen.items() if role is Role.ID}
    kinds = {p: k for p, k in (named or found.kinds).items() if k and chosen.get(p, "id") == "id"}
    if not kinds:
        raise table.file.error("no column holds KOs, EC numbers or reaction ids", table.skipped)
    return kinds


def _records(found: IdTable) -> Records:
    table, tool = found.table, found.tool
    if tool is tools.PROKKA and table.headings[0] == "locustag":
        return _realigned(table, set(found.kinds))
    # eggNOG-mapper 1.0.3 heads only the first 17 of its 22 columns.
    return table.rows(len(table.header) - 1 in found.kinds or tool is tools.EGGNOG, bool(tool))


def _realigned(table: Table, ids_at: set[int]) -> Records:
    """Older versions of Prokka leave out empty cells."""
    for line, cells in table.rows(stray_quotes=True):
        if not cells[-1]:
            enzymes = ",".join(c for c in cells[2:] if c[:1].isdigit() and ids.ANY.match(c))
            cells = [enzymes if place in ids_at else cell for place, cell in enumerate(cells)]
        yield line, cells


def _genomes(table: Table, roles: Roles, lines: list[int], cells: _Columns) -> Sequence[str]:
    parts = [cells[place] for place, role in roles.items() if role is Role.GENOME]
    for part in parts:
        for name in dict.fromkeys(part):
            if not name.strip() or (not name.isprintable() and "\xa0" not in name):
                cause = f"{quoted(name)} has control characters" if name.strip() else "is missing"
                raise table.file.error(f"the genome {cause}", lines[part.index(name)])
            if " " in name and ids.parse(name.rpartition(" ")[2]) and table.separator != " ":
                cause = "the row does not use the header's separator"
                raise table.file.error(cause, lines[part.index(name)])
    if not parts:
        return [""] * len(lines)
    names = parts[0] if len(parts) == 1 else list(map(".".join, zip(*parts, strict=True)))
    normal = {name: tidy([name])[0] for name in set(names)}
    return list(map(normal.__getitem__, names))


def _rows(
    found: IdTable, roles: Roles, lines: list[int], cells: _Columns, names: Sequence[str]
) -> Iterator[Row]:
    at = {role: place for place, role in roles.items()}
    listed = [ids_in(found, place, lines, cells[place]) for place in found.kinds]
    in_rows = listed[0] if len(listed) == 1 else (sum(own, ()) for own in zip(*listed, strict=True))
    genes: Sequence[str] = cells[at[Role.GENE]] if Role.GENE in at else [""] * len(lines)
    counts, hits = _counts(found.table, at, lines, cells)
    rows = zip(lines, genes, in_rows, names, counts, strict=True)
    if not hits and found.tool is not tools.RAVEN:
        return iter(rows)
    return (
        (line, gene, own, name, 1)
        for (line, _, own, name, count), rule in zip(rows, hits or genes, strict=True)
        for gene in (genes_in(rule) if count else []) or [""] * bool(count)
    )


def _one_genome_a_row(rows: Iterator[Row], names: set[str]) -> Iterator[Row]:
    """An id's only row may list its genomes in one cell. Then few names make up many cells."""
    parts = {name: [*filter(None, re.split(r" *[,;|] *", name))] for name in names}
    if len(set().union(*parts.values())) >= len(names) - ("" in names):
        return rows
    return ((*row[:3], name, row[4]) for row in rows for name in parts[row[3]])


def _counts(
    table: Table, at: Mapping[Role, int], lines: list[int], cells: _Columns
) -> tuple[Sequence[int], Sequence[str]]:
    """Each row's copies and, where the column of counts names genes, those."""
    counts: Sequence[int] = [1] * len(lines)
    hits: Sequence[str] = ()
    if Role.COUNT in at:
        column = cells[at[Role.COUNT]]
        values = {cell: copies(cell) for cell in dict.fromkeys(column)}
        others = [cell for cell, count in values.items() if count is None]
        if others and any(values.values()):
            raise table.file.error(
                f"{quoted(others[0])} is not a count", lines[column.index(others[0])]
            )
        counts = [1 if values[cell] is None else values[cell] or 0 for cell in column]
        hits = column if others else ()
    if Role.THRESHOLD in at:
        if Role.SCORE not in at:
            raise table.file.error("thresholds need a column of scores, such as score=bitscore")
        passed = interpretation.passes(cells[at[Role.SCORE]], cells[at[Role.THRESHOLD]])
        counts = [count * good for count, good in zip(counts, passed, strict=True)]
    return counts, hits


def ids_in(found: IdTable, place: int, lines: list[int], cells: Sequence[str]) -> list[_Found]:
    kind, tool = found.kinds[place], found.tool
    is_mixed = tool and found.table.headings[place] in tool.ids
    parsed: dict[str, _Found] = {}
    for cell in dict.fromkeys(cells):
        if is_mixed:
            parsed[cell] = ids.among_references(cell)
        elif (own := ids.in_cell(kind, cell)) is not None:
            parsed[cell] = ((kind, own),) if own else ()
        else:
            cause = f"{quoted(ids.culprit(kind, cell))} is not {_SINGULAR[kind]}"
            raise found.table.file.error(cause, lines[cells.index(cell)])
    return list(map(parsed.__getitem__, cells))


def _places_of_facts(table: Table) -> dict[int, int]:
    """Of the lineage and of the completeness."""
    words = table.headings
    return {n: words.index(w) for n, own in enumerate(_OF_DRAM) for w in own[::-1] if w in words}


def _known(
    table: Table, facts: Mapping[int, int], lines: list[int], cells: _Columns, names: Sequence[str]
) -> dict[str, Known]:
    """What each genome's first row says of it."""
    known = {}
    firsts = dict(zip(names[::-1], reversed(range(len(names))), strict=True)) if facts else {}
    for name, row in firsts.items():
        lineage, cell = (cells[facts[n]][row] if n in facts else "" for n in (0, 1))
        percent = completeness_table.percentage(table.file, lines[row], cell)
        known[name] = Known(
            # DRAM repeats the genome's name where GTDB-Tk's table lacks it.
            taxonomy_table.lineage_of("" if lineage == name or is_blank(lineage) else lineage),
            None if percent is None else round(percent / 100, 6),
        )
    return known


def _account(found: IdTable, roles: Roles) -> str:
    """How the table was read."""
    table = found.table
    what = {Role.GENOME: "genomes", Role.GENE: "genes", Role.COUNT: "presence"}
    used = [f"{kind.value} from {title(table, place)}" for place, kind in found.kinds.items()]
    used += [
        f"{what.get(role, f'{role}s')} from {title(table, place)}"
        for place, role in roles.items()
        if role not in (Role.ID, Role.IGNORE)
    ]
    rest = [p for p in range(len(table.header)) if roles.get(p, Role.IGNORE) is Role.IGNORE]
    unused = [title(table, place).removeprefix("column ") for place in rest]
    lacking = "" if Role.GENOME in roles.values() else "; no column of genomes"
    return f"read {', '.join(used)}{lacking}" + f"; columns not used: {some(unused, 50)}" * bool(
        rest
    )
