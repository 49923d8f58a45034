"""Giving organisms the names, lineages and completeness that tables list for them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Protocol, TypeVar

from metaphylo.errors import some
from metaphylo.model.dataset import Organism
from metaphylo.model.matching import Matcher, Matches
from metaphylo.sources.reports import Report

Value = TypeVar("Value", covariant=True)
Aliases = Mapping[str, tuple[str, ...]]
"""For an organism that had to be renamed, what a table may call it instead."""


class Listing(Protocol[Value]):
    @property
    def file(self) -> str: ...

    @property
    def organisms(self) -> Mapping[str, Value]: ...


def described(
    organisms: Sequence[Organism],
    tables: Sequence[Listing[Value]],
    format_: str,
    apply: Callable[[Organism, Value], Organism],
    matcher: Matcher | None = None,
    aliases: Aliases | None = None,
) -> tuple[tuple[Organism, ...], list[Report]]:
    """The organisms with their rows applied, and a report on each table.

    A table fails if it contradicts an earlier one, and all do if none lists any organism.
    """
    matcher = matcher or Matcher(organisms)
    ids = list(matcher.selected) or [organism.id for organism in organisms]
    rows: dict[str, Value] = {}
    files: dict[str, str] = {}
    reports = []
    for table in tables:
        names, matches = _rows_of(table, matcher, aliases or {})
        matched = {id_: table.organisms[name] for id_, name in names.items()}
        if other := next((i for i in sorted(matched) if rows.get(i, matched[i]) != matched[i]), ""):
            problem = f"{other} is described otherwise in {files[other]}"
            reports.append(Report(table.file, format_, problem=problem, failed=True))
            continue
        rows |= matched
        files |= dict.fromkeys(matched, table.file)
        reports.append(Report.of_matches(table.file, format_, matches, "rows"))
    if not rows:
        return tuple(organisms), [_unmatched(table, ids, format_) for table in tables]
    if absent := [id_ for id_ in ids if id_ not in rows]:
        listed = some(table.file for table in tables)
        reports.append(Report(listed, format_, problem=f"has no row for {some(absent, 25)}"))
    return tuple(apply(o, rows[o.id]) if o.id in rows else o for o in organisms), reports


def _rows_of(
    table: Listing[object], matcher: Matcher, aliases: Aliases
) -> tuple[dict[str, str], Matches]:
    """The name of each organism's row. Two models of one genome share the row of their old id."""
    matches = matcher.match_rows(table.organisms)
    names = matches.names
    former = [Organism(alias, alias, "") for alias in sorted(set().union(*aliases.values()))]
    # One of the two may have matched already, since a model's name is often its old id.
    rows = [name for name in table.organisms if matches.ids.get(name) != name]
    by_alias = {alias: name for name, alias in Matcher(former).match(rows).ids.items()}
    for id_, own in aliases.items():
        if name := next((by_alias[alias] for alias in own if alias in by_alias), ""):
            names.setdefault(id_, name)
    ids = {name: id_ for id_, name in names.items()}
    unmatched = tuple(name for name in matches.unmatched if name not in ids)
    return names, replace(matches, ids=ids, unmatched=unmatched)


def _unmatched(table: Listing[object], ids: Sequence[str], format_: str) -> Report:
    problem = (
        f"lists none of the organisms; it has {some(table.organisms, 3)}, "
        f"and they are {some(ids, 3)}"
    )
    return Report(table.file, format_, problem=problem, failed=True)
