"""Giving organisms the names, lineages and completeness that tables list for them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Protocol, TypeVar

from metaphylo.errors import some
from metaphylo.model.dataset import Organism
from metaphylo.sources.reports import Report
from metaphylo.sources.side_tables.naming import Aliases, rows_for

Value = TypeVar("Value", covariant=True)


class Table(Protocol[Value]):
    @property
    def file(self) -> str: ...

    @property
    def organisms(self) -> Mapping[str, Value]: ...


def described(
    organisms: Sequence[Organism],
    tables: Sequence[Table[Value]],
    aliases: Aliases,
    format_: str,
    apply: Callable[[Organism, Value], Organism],
) -> tuple[tuple[Organism, ...], list[Report]]:
    """The organisms with their rows applied, and a report on each table.

    A table fails if it contradicts an earlier one, and all do if none lists any organism.
    """
    ids = dict.fromkeys(organism.id for organism in organisms)
    rows: dict[str, Value] = {}
    files: dict[str, str] = {}
    reports = []
    for table in tables:
        matched = rows_for(ids, table.organisms, aliases)
        if other := next((i for i in sorted(matched) if rows.get(i, matched[i]) != matched[i]), ""):
            problem = f"{other} is described otherwise in {files[other]}"
            reports.append(Report(table.file, format_, problem=problem, failed=True))
            continue
        rows |= matched
        files |= dict.fromkeys(matched, table.file)
        read = len(table.organisms)
        reports.append(Report(table.file, format_, "", read, "rows", min(len(matched), read)))
    if not rows:
        return tuple(organisms), [_unmatched(table, ids, format_) for table in tables]
    if absent := [id_ for id_ in ids if id_ not in rows]:
        listed = some(table.file for table in tables)
        reports.append(Report(listed, format_, problem=f"has no row for {some(absent)}"))
    return tuple(apply(o, rows[o.id]) if o.id in rows else o for o in organisms), reports


def _unmatched(table: Table[object], ids: Iterable[str], format_: str) -> Report:
    problem = (
        f"lists none of the organisms; it has {some(table.organisms, 3)}, "
        f"and they are {some(ids, 3)}"
    )
    return Report(table.file, format_, problem=problem, failed=True)
