"""Tables of the user's own functions: a name and a formula, and perhaps a group and key steps."""

import re
from dataclasses import dataclass, replace

from metaphylo.io.cells import is_blank
from metaphylo.io.files import File, quoted
from metaphylo.io.schema import Schema
from metaphylo.io.tables import Table
from metaphylo.model.own_functions import OwnFunction

NAME = "functions"
MOST_FUNCTIONS = 2000
_SCHEMA = Schema(
    {
        "name": "name function functionname functions module trait pathway id",
        "formula": "formula formulas",
        "group": "group class category",
        "key": "key keys keystep keysteps keygene keygenes",
        "remark": "source note notes comment comments description reference",
    },
    key="name",
    values=frozenset({"formula"}),
    lists=frozenset({"formula"}),
)
_BY_NAME = replace(
    _SCHEMA, headings={**_SCHEMA.headings, "formula": "formula formulas definition genes kos steps"}
)
"""Annotations have these headings too, so they count only in a file given as functions."""


@dataclass(frozen=True)
class FunctionTable:
    file: str
    functions: tuple[tuple[int, OwnFunction], ...]
    """With their line numbers. The formulas have not been read yet."""


def met(file: File) -> list[FunctionTable] | None:
    """Among other files. Tables of compounds and reactions have a formula too, and more columns."""
    table = _SCHEMA.table(file)
    return [_read(table, _SCHEMA)] if table and not _SCHEMA.unused(table) else None


def given(file: File) -> FunctionTable:
    if not (table := _BY_NAME.table(file)):
        raise file.error("functions need a table headed 'name' and 'formula'")
    return _read(table, _BY_NAME)


def _read(table: Table, schema: Schema) -> FunctionTable:
    file, found = table.file, dict[str, tuple[int, OwnFunction]]()
    for line, row in schema.rows(table):
        group, keys = ("" if is_blank(row.get(c, "")) else row[c] for c in ("group", "key"))
        own = OwnFunction(row["name"], row["formula"], group, tuple(re.findall(r"[^\s,;+]+", keys)))
        if not own.id:
            raise file.error(f"the name {quoted(own.name)} has no letter or digit", line)
        if is_blank(own.formula):
            raise file.error(f"{quoted(own.name)} has no formula", line)
        if found.setdefault(own.id, (line, own))[1] != own:
            raise file.error(f"{quoted(own.name)} is defined on line {found[own.id][0]} too", line)
        if len(found) > MOST_FUNCTIONS:
            raise file.error(f"more than {MOST_FUNCTIONS:,} functions")
    if not found:
        raise file.error("no function stands under the header")
    return FunctionTable(file.name, tuple(found.values()))
