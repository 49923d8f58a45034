"""Giving a table's columns their roles, and stopping where a guess could change the organisms."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from metaphylo.errors import some
from metaphylo.io.cells import is_blank, number
from metaphylo.io.columns import Column, combinations
from metaphylo.io.files import quoted
from metaphylo.io.tables import Table
from metaphylo.sources.annotations import headings, ids, tools
from metaphylo.sources.annotations.contents import Contents
from metaphylo.sources.annotations.genomes import MOST_IDS_OF_A_GENE
from metaphylo.sources.annotations.layouts import Long
from metaphylo.sources.annotations.roles import Role, UnclearColumns, reference
from metaphylo.sources.profiles import IdKind

Roles = dict[int, Role]
_ENOUGH_PAIRS = 100
_FEW_ORGANISMS = 20
"""A table of so few names, each with EC numbers, is not one of a genome's genes."""


def roles_by_heading(found: Long, given: Roles) -> Roles:
    table, tool = found.table, found.tool
    roles = dict.fromkeys(found.kinds, Role.ID) | given
    genomes = tuple(map(re.compile, tool.genomes.split())) if tool else ()
    for role, patterns in (
        (Role.GENOME, genomes + headings.GENOME),
        (Role.GENE, headings.GENE),
        (Role.COUNT, () if tool and tool.own is None else headings.COUNT),
    ):
        free = [place for place in headings.places(patterns, table.headings) if place not in roles]
        if free and role not in roles.values():
            table.check_namesakes(free[:1])
            roles[free[0]] = role
    if tool is tools.DRAM and Role.GENE not in roles.values():
        roles.setdefault(table.header.index("") if "" in table.header else 0, Role.GENE)
    if tool is tools.RAVEN:
        roles[table.headings.index("geneassociation")] = Role.GENE
    return roles


def unknown_columns(found: Long, roles: Roles) -> list[int]:
    """Those without a role that are not a known tool's own."""
    table, tool = found.table, found.tool
    own = set((tool.own or "").split()) if tool else set()
    if tool and (tool.own is None or not any(table.header[1:4])):
        return []
    taken = {table.headings[place] for place, role in roles.items() if role is not Role.IGNORE}
    return [
        place
        for place, word in enumerate(table.headings)
        if place not in roles and word not in own and word not in headings.KIND_OF
        if not (word and word in taken)
        if not (headings.ABSENT.search(word) and any(map(ids.ANY.search, table.column(place))))
        if not (tool and (headings.DESCRIPTION.fullmatch(word) or headings.MEASURE.fullmatch(word)))
        or (tool is tools.KOFAMSCAN and headings.MEASURE.fullmatch(word))
    ]


@dataclass
class Interpretation:
    """The roles that only the whole columns can tell."""

    found: Long
    columns: Mapping[int, Contents]
    roles: Roles
    given: Roles
    doubts: dict[int, tuple[str, str]] = field(default_factory=dict)

    @property
    def table(self) -> Table:
        return self.found.table

    @property
    def ids(self) -> Contents:
        """The column of the best kind."""
        kinds = self.found.kinds
        return self.columns[min(kinds, key=lambda place: (not kinds[place].names_reactions, place))]

    def having(self, role: Role) -> list[int]:
        return [place for place, own in self.roles.items() if own is role]

    def unused(self) -> list[int]:
        return [p for p, each in self.columns.items() if p not in self.roles and each.values]

    def complete(self) -> Roles:
        for place in self.having(Role.COUNT):
            counts = self.columns[place]
            if place not in self.given and not counts.are_counts:
                del self.roles[place]
        self._find_names()
        self._find_count()
        self._doubt_genomes()
        self._doubt_absence()
        if self.doubts:
            raise UnclearColumns(self.table, self.roles, dict(sorted(self.doubts.items())))
        return self.roles

    def _doubt(self, place: int, holds: str, role: Role, more: str = "") -> None:
        if place not in self.given:
            self.doubts.setdefault(place, (holds, f"{role}={reference(self.table, place)}{more}"))

    def _find_names(self) -> None:
        """A lone column of names holds genomes if each name has many ids, and else genes."""
        words, columns = self.table.headings, self.columns
        free = [
            place
            for place in self.unused()
            if not columns[place].numbers_rows and not columns[place].is_stars
            if headings.NAME.fullmatch(words[place])
            or not (columns[place].is_numeric or columns[place].are_counts or self._tells(place))
        ]
        free = [p for p in free if p < min(self.having(Role.ID)) or not columns[p].is_prose]
        is_counted = self.having(Role.GENOME) and self.having(Role.COUNT)
        if self.having(Role.GENE) or is_counted or not free:
            return
        single = [place for place in free if not columns[place].repeats_names]
        is_lone = len(free) == 1 and (not words[free[0]] or headings.NAME.fullmatch(words[free[0]]))
        for place in (free if is_lone else single)[:1]:
            if not self.having(Role.GENOME) and self._are_genomes(place):
                self.roles[place] = Role.GENOME
            elif place in single or not self._has_counts():
                self.roles[place] = Role.GENE

    def _are_genomes(self, place: int) -> bool:
        names = self.columns[place]
        pairs = combinations(names.cells, self.ids.cells)
        if names.has_blanks and "" in names.distinct:
            return False
        lists = [cell for cell in self.ids.distinct if len(cell) > 20][:100]
        in_lists = sum(len(ids.ANY.findall(cell)) for cell in lists) / max(
            len(self.ids.values[:100]), 1
        )
        is_grid = pairs == len(names.distinct) * len(self.ids.distinct) > len(names.distinct)
        of_enzymes = set(self.found.kinds.values()) == {IdKind.ENZYME}
        return (
            max(pairs / len(names.distinct), in_lists) > MOST_IDS_OF_A_GENE
            or (is_grid and self._has_counts())
            or (
                of_enzymes
                and bool(self.table.header[place])
                and len(names.distinct) < _FEW_ORGANISMS
            )
        )

    def _has_counts(self) -> bool:
        unused = (self.columns[place] for place in self.unused() if not self._tells(place))
        return bool(self.having(Role.COUNT)) or any(each.marks_absence for each in unused)

    def _find_count(self) -> None:
        if self.having(Role.COUNT):
            return
        stars = [place for place in self.unused() if self.columns[place].is_stars]
        if self.found.tool is tools.KOFAMSCAN:  # where all hits are starred, or none
            stars = stars or [p for p in self.columns if p == 0 and p not in self.roles]
        numeric = [
            place
            for place in self.unused()
            if self.columns[place].are_counts and not self.columns[place].numbers_rows
        ]
        is_plain = len(numeric) == 1 and not any(self.table.header) and not self.having(Role.GENE)
        for place in stars[:1] or numeric * is_plain:
            self.roles[place] = Role.COUNT

    def _doubt_genomes(self) -> None:
        genomes = [self.columns[place] for place in self.having(Role.GENOME)]
        for place, names in zip(self.having(Role.GENOME), genomes, strict=True):
            one_each = all(len(cell) < 20 for cell in self.ids.values)
            if (names.numbers_rows and one_each) or (names.holds_scores and one_each):
                holds = "only numbers the rows" if names.numbers_rows else "holds scores"
                self._doubt(place, f"is headed like genomes, but {holds}", Role.GENOME)
        named = headings.places(headings.GENOME, self.table.headings)
        for place in self.unused():
            names = self.columns[place]
            describes_ids = names.follows(self.ids) and len(self.ids.distinct) < len(names.cells)
            if not names.repeats_names or self._tells(place) or describes_ids:
                continue
            if names.has_blanks and self._are_families(names):
                continue
            examples = some(map(quoted, names.values[:4]), 3)
            if not genomes:
                self._doubt(place, f"repeats names that may be genomes: {examples}", Role.GENOME)
            elif not any(names.follows(each) for each in genomes) and (
                place in named or self._splits_into_genomes(names, genomes[0])
            ):
                also = "".join(
                    f",genome={reference(self.table, p)}" for p in self.having(Role.GENOME)
                )
                self._doubt(place, f"may part each genome further: {examples}", Role.GENOME, also)

    def _are_families(self, names: Contents) -> bool:
        """Whether the names share hardly any ids. Genomes share hundreds."""
        filled = ~names.cells.each(is_blank) & ~self.ids.cells.each(is_blank)
        own, listed = names.cells.at(filled), self.ids.cells.at(filled)
        return _ENOUGH_PAIRS < combinations(own, listed) < 1.05 * combinations(listed)

    def _splits_into_genomes(self, names: Contents, genomes: Contents) -> bool:
        """Whether the parts of a genome repeat each other's ids, as its contigs would not."""
        whole = genomes.cells, self.ids.cells
        return 2 * combinations(names.cells, *whole) > 3 * combinations(*whole)

    def _doubt_absence(self) -> None:
        words = self.table.headings
        for place in self.having(Role.GENE):
            genes = self.columns[place]
            is_checklist = place > max(self.having(Role.ID)) and not self.having(Role.COUNT)
            if is_checklist and (self.ids.cells.each(bool) & ~genes.cells.each(bool)).any():
                if not words[place] and all(re.search(r"\d", gene) for gene in genes.values):
                    self.roles[place] = Role.COUNT  # METABOLIC lists every KO that it looked for
                else:
                    self._doubt(place, "has blanks, which may mark absence", Role.COUNT)
        if self.having(Role.COUNT) or self.having(Role.THRESHOLD):
            return
        unused = [place for place in self.unused() if not self.columns[place].numbers_rows]
        scores = [place for place in unused if headings.SCORE.fullmatch(words[place])]
        for place in unused:
            if headings.THRESHOLD.fullmatch(words[place]) and scores:
                if not passes(self.columns[scores[0]].cells, self.columns[place].cells).all():
                    more = f",score={reference(self.table, scores[0])}"
                    self._doubt(place, "has thresholds that some scores miss", Role.THRESHOLD, more)
            elif self.columns[place].marks_absence and not self._tells(place):
                self._doubt(place, "has zeros, blanks or marks that may mean absent", Role.COUNT)

    def _tells(self, place: int) -> bool:
        """Whether the heading says that the column neither names genomes nor counts."""
        word = self.table.headings[place]
        return bool(headings.DESCRIPTION.fullmatch(word) or headings.MEASURE.fullmatch(word))


def passes(scores: Column, thresholds: Column) -> np.ndarray:
    """As in KofamScan, a hit without a threshold does not count."""
    return scores.each(number, float) >= thresholds.each(number, float)
