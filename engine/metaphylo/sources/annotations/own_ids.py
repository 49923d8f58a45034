"""Recognising tables whose ids follow no known pattern."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from metaphylo.io.cells import number
from metaphylo.io.lines import split
from metaphylo.io.tables import Table
from metaphylo.sources.annotations import headings
from metaphylo.sources.annotations.counts import copies
from metaphylo.sources.annotations.layouts import Long, Matrix
from metaphylo.sources.annotations.roles import Given, Role, UnclearColumns, placed, reference
from metaphylo.sources.annotations.survey import (
    ENOUGH,
    MOST_SEARCHED,
    counting,
    free_places,
    ids_across,
    is_edge_list,
    sample,
)
from metaphylo.sources.profiles import IdKind

_LATER_KO = re.compile(rb"\bK\d{5}(?![^\t,;\r\n\"])")


class UnknownMatrix(UnclearColumns):
    """Counts without known ids: they may as well be traits or abundances."""


def headed(table: Table) -> Table:
    """Under the likeliest of its first rows that are as wide as the rest."""
    width = max(len(row.cells) for row in table.sample)
    full = [row for row in table.top if len(row.cells) >= max(width - 1, min(width, 2))][:3]
    named = (row for row in full if headings.places(headings.FAMILY, row.headings[:MOST_SEARCHED]))
    worded = (row for row in full if len(row.cells) == width and copies(row.cells[-1]) is None)
    return table.under(next(chain(named, worded, full, table.top)))


def layout(table: Table, given: Given, is_meant: bool) -> Long | Matrix | None:
    """Ids of no known pattern must be pointed out: by the user, a heading or names like OG0001."""
    table = headed(table)
    words, content = table.headings, table.file.content
    if named := [place for place, role in placed(table, given).items() if role is Role.ID]:
        by_number = all(str(column).isdecimal() for _, column in given)
        if by_number and re.search(r"\d", table.header[named[0]]):
            table = replace(table, header=[""] * len(words), skipped=table.skipped - 1)
        return Long(table, dict.fromkeys(named, IdKind.FAMILY))
    if len(table.body) < 2 or is_edge_list(table) or table.separator == " ":
        return None
    may_have_kos = "id" in words or not headings.KIND_OF.keys().isdisjoint(words)
    if may_have_kos and (ko := _LATER_KO.search(content)):  # sorted below other ids
        start = content[content.rfind(b"\n", 0, ko.start()) + 1 : ko.end()]
        place = len(split(start.decode(errors="replace"), table.separator)) - 1
        if place < len(words) and words[place] in ("id", *headings.KIND_OF):
            return Long(table, {place: IdKind.ORTHOLOG})
    at = next(iter(headings.places(headings.FAMILY, words[:MOST_SEARCHED])), None)
    if at is not None and headings.TAXA.search("\n".join(table.column(at))):
        return None
    genomes, genes = (headings.places(each, words) for each in (headings.GENOME, headings.GENE))
    if at is not None and not headings.FAMILY[-1].fullmatch(words[at]) and (genomes or genes):
        return Long(table, {at: IdKind.FAMILY})
    if genomes and sample(table, genomes[0]).repeats_names:
        # Genes' names that genomes share are families.
        shared = [p for p in genes if len(set(table.column(p))) < 0.8 * len(table.body)]
        for place in shared[:1] if at is None else [at]:
            if place == at or words[place] in ("gene", "genename"):
                return Long(table, {place: IdKind.FAMILY})
    return _of_own_counts(table, given, at, is_meant)


def _of_own_counts(
    table: Table, given: Given, at: int | None, is_meant: bool
) -> Long | Matrix | None:
    """``at`` is the column that is headed like families."""
    words, labels = table.headings, sample(table, first := 0)
    if words[0] in headings.ROW_NUMBERS and labels.is_numeric and len(words) > 3:
        labels = sample(table, first := 1)
    counted = counting(table, free_places(table, given, first))
    texts = set(free_places(table, given, first)) - {at, *counted}
    texts -= {*headings.places((*headings.DEFINITION, headings.DESCRIPTION), words[:ENOUGH])}
    is_repeated = len(labels.distinct) < len(labels)
    if len(counted) < 2 or (at is None and (len(counted) < 20 * len(texts) or is_repeated)):
        return None
    counts = [copies(cell) or 0 for place in counted[:200] for cell in table.column(place)[:200]]
    are_copies = 2 * sum(count > 10 for count in counts) < sum(map(bool, counts))
    is_told = placed(table, given).get(first) is Role.GENOME and (is_meant or len(counted) > 20)
    if is_told or (are_copies and _are_families(table.header)):
        return ids_across(table, given, counted)
    if are_copies and (at is not None or words[first] == "gene" or _are_families(labels.distinct)):
        return Long(table, {first if at is None else at: IdKind.FAMILY})
    if len(counted) > 2 and not labels.is_numeric and number(table.header[-1]) is None:
        name = reference(table, first)
        doubt = "may name genomes or gene families", f"genome={name}, id={name}"
        raise UnknownMatrix(table, {}, {first: doubt})
    return None


def _are_families(labels: Sequence[str]) -> bool:
    return 2 * sum(bool(headings.FAMILY_ID.match(label)) for label in labels) > len(labels)
