"""What a whole column of a table holds, whatever its heading says."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from metaphylo.io.cells import is_blank, number
from metaphylo.io.columns import Column, combinations
from metaphylo.sources.annotations.counts import copies

_ENOUGH = 5000
"""Of a column's distinct values, to tell their kind."""
_STRANDS = frozenset({"+", "-", "1", "-1", "+1", ".", "?"})


@dataclass(frozen=True)
class Contents:
    cells: Column

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def distinct(self) -> list[str]:
        return self.cells.values

    @cached_property
    def values(self) -> list[str]:
        """The first distinct ones that are not blank."""
        return [cell for cell in islice(self.distinct, _ENOUGH) if not is_blank(cell)]

    @property
    def has_blanks(self) -> bool:
        return any(blank in self.distinct for blank in ("", "-", "NA", "nan", "NaN", "None"))

    @cached_property
    def is_numeric(self) -> bool:
        return bool(self.values) and all(number(cell) is not None for cell in self.values)

    @property
    def is_prose(self) -> bool:
        return 2 * sum(" " in cell for cell in self.values) > len(self.values)

    @property
    def is_stars(self) -> bool:
        return bool(self.values) and set(self.values) <= {"*", "'*"} and self.has_blanks

    @property
    def numbers_rows(self) -> bool:
        rows = enumerate(self.distinct, int("1" in self.distinct[:1]))
        return len(self.distinct) == len(self) > 4 and all(cell == str(n) for n, cell in rows)

    @property
    def holds_scores(self) -> bool:
        """Numbers of which none is 0 or missing, and most are fractions that occur once."""
        return (
            self.is_numeric
            and 2 * len(self.distinct) > len(self.cells) > 4
            and not self.marks_absence
            and 2 * sum(not cell.isdigit() for cell in self.values) > len(self.values)
        )

    @cached_property
    def marks_absence(self) -> bool:
        """Counts, or marks such as yes and no, of which some say "absent"."""
        return self.are_counts and (self.has_blanks or 0 in map(copies, self.values))

    @cached_property
    def are_counts(self) -> bool:
        """Most suffice, so that a slip gets a message with its line."""
        return 2 * sum(copies(cell) is not None for cell in self.values) > len(self.values)

    @property
    def repeats_names(self) -> bool:
        """Few enough for each to be a genome."""
        return (
            len(self.values) > 1
            and len(self.cells) >= len(self.distinct) * (1.5 if len(self.distinct) <= 10 else 8)
            and not self.is_numeric
            and not self.marks_absence
            and not _STRANDS.issuperset(self.values)
        )

    def follows(self, other: "Contents") -> bool:
        """Whether rows that agree in the other column also agree in this one."""
        return combinations(other.cells, self.cells) == len(other.distinct)
