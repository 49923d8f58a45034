"""What a table's columns are for: as the user says it, and as the user is asked."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from metaphylo.errors import InputError, one_of
from metaphylo.io.cells import heading
from metaphylo.io.files import quoted
from metaphylo.io.tables import Table

PREVIEW_ROWS, PREVIEW_COLUMNS = 5, 40


class Role(StrEnum):
    ID = "id"
    GENOME = "genome"
    GENE = "gene"
    COUNT = "count"
    SCORE = "score"
    THRESHOLD = "threshold"
    IGNORE = "ignore"


Given = tuple[tuple[Role, str | int], ...]
"""Roles, each with a column's heading or its number from 1."""
_WORDS = {role.value: role for role in Role} | dict.fromkeys(("ko", "ec", "reaction"), Role.ID)


@dataclass(frozen=True)
class Preview:
    """The start of a table that was read by its content."""

    file: str
    titles: Mapping[int, str]
    rows: tuple[tuple[str, ...], ...]
    roles: Mapping[int, Role]
    questions: Mapping[int, str]
    """On the columns that could change the organisms, and whose role only the user knows."""
    headings: frozenset[str]
    """Of all columns."""

    @classmethod
    def of(cls, table: Table, roles: Mapping[int, Role], questions: Mapping[int, str]) -> "Preview":
        places = sorted({*range(min(len(table.header), PREVIEW_COLUMNS)), *questions})
        titles = {place: table.header[place] or f"column {place + 1}" for place in places}
        rows = zip(*(table.column(place)[:PREVIEW_ROWS] for place in places), strict=True)
        return cls(
            table.file.name, titles, tuple(rows), roles, questions, frozenset(table.headings)
        )


class UnclearColumns(InputError):
    """The table can be read in two ways that give different organisms."""

    def __init__(
        self, table: Table, roles: Mapping[int, Role], doubts: Mapping[int, tuple[str, str]]
    ) -> None:
        """``doubts`` has, for each column, what it holds and the roles that would settle it."""
        questions = {p: f"{title(table, p)} {holds}" for p, (holds, _) in doubts.items()}
        self.preview = Preview.of(table, roles, questions)
        asked = "; ".join(
            f"{questions[p]} ({doubts[p][1]} or ignore={reference(table, p)})"
            for p in list(doubts)[:5]
        )
        super().__init__(str(table.file.error(f"say with --columns how to read it: {asked}")))

    @classmethod
    def of_genomes(
        cls, table: Table, labels_at: int, genomes: Iterable[int], doubts: Mapping[int, str]
    ) -> "UnclearColumns":
        """On the columns of a matrix."""
        settled = {p: (holds, f"genome={reference(table, p)}") for p, holds in doubts.items()}
        return cls(table, dict.fromkeys(genomes, Role.GENOME) | {labels_at: Role.ID}, settled)


def parse(pairs: str | Iterable[tuple[str, str | int]]) -> Given:
    """From ``genome=MAG_ID,ignore=4``."""
    if isinstance(pairs, str):
        if not all("=" in pair for pair in pairs.split(",")):
            raise InputError(f"Columns are given as ROLE=COLUMN, not as {quoted(pairs)}")
        pairs = [(r, c.strip()) for r, _, c in (each.partition("=") for each in pairs.split(","))]
    return tuple((_WORDS[one_of(_WORDS, role, "role of a column")], c) for role, c in pairs)


def placed(table: Table, given: Given) -> dict[int, Role]:
    """The roles of those columns that the table has."""
    roles = {}
    for role, column in given:
        if isinstance(column, str) and column and column in table.header:
            roles[table.header.index(column)] = role
        elif isinstance(column, str) and heading(column) and heading(column) in table.headings:
            roles[table.headings.index(heading(column))] = role
        elif str(column).isdecimal() and 0 < int(str(column)[:9]) <= len(table.header):
            roles[int(column) - 1] = role
    return roles


def title(table: Table, place: int) -> str:
    return f"column {quoted(table.header[place]) if table.header[place] else place + 1}"


def reference(table: Table, place: int) -> str:
    """What to call a column in ``--columns``."""
    return table.header[place] if table.header[place].isidentifier() else str(place + 1)
