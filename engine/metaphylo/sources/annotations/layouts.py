"""How a file holds its ids. `tools` and `shapes` recognise these, and a reader reads each."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from metaphylo.io.tables import Table
from metaphylo.sources.annotations.ids import Reader
from metaphylo.sources.profiles import IdKind


@dataclass(frozen=True)
class Tool:
    """A program that writes a row for each gene or hit."""

    name: str
    signs: tuple[str, ...]
    """A header that has all the headings of one of these is the tool's."""
    own: str | None
    """Its other headings. Any further column was added by the user. None if they vary."""
    ids: Mapping[str, tuple[IdKind, Reader]] = field(default_factory=dict)
    """Columns that write ids in a way of their own."""
    definitions: str = ""
    """``ko:kodefinition``, for each column of ids that has its definitions in another."""
    genomes: str = ""
    """Its headings for the genome, best first, where they are not the usual ones."""


@dataclass(frozen=True)
class Long:
    """A row for each gene, or for each genome and id."""

    table: Table
    kinds: Mapping[int, IdKind]
    """The columns of ids."""
    tool: Tool | None = None
    is_headed: bool = True
    """Whether the header says that it holds ids."""


@dataclass(frozen=True)
class Matrix:
    """A cell for each genome and id."""

    table: Table
    labels_at: int
    """The column that labels the rows."""
    cells_at: list[int]
    cells: Literal["counts", "genes", "ids"] = "counts"
    """With "ids", each column is a genome's list, and the rows mean nothing."""
    genomes_are_rows: bool = False
    kind: IdKind = IdKind.ORTHOLOG
    """Of most ids. The user's own count as they are written."""
    format: str = "count table"
    confirmed: bool = False
    """Whether the user or a tool's header vouches for the genomes."""
    kinds: Mapping[int, IdKind] = field(default_factory=dict)
    """Further columns of ids, such as the KOs of a pangenome's clusters."""


@dataclass(frozen=True)
class Lines:
    """No table: a line has ids, perhaps after a name."""
