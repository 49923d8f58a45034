"""Lists that follow each other in one file, each under a title, as KEGG Mapper takes them."""

import re
from bisect import bisect
from collections.abc import Iterator

from metaphylo.io.files import File, id_from_name
from metaphylo.sources.annotations.genomes import Row
from metaphylo.sources.annotations.splitting import FEWEST_REPEATED, SINGLE_COPY

_TITLE = re.compile(r"(?:#+ *|==> )(\w.*)")
_LEAST_REPEATS = 1.25
"""Sections for each id. Genomes share most of theirs; a genome's pathways share few."""


def named(file: File, rows: Iterator[Row]) -> Iterator[Row]:
    """With each row's title as its genome, if the sections are genomes."""
    if file.content.count(b"#") + file.content.count(b"==> ") < 2:
        return rows
    numbered = enumerate(file.lines(), start=1)
    titles = {
        line: found[1].strip().removesuffix(" <==")
        for line, text in numbered
        if (found := _TITLE.match(text))
    }
    starts, names, listed = list(titles), ["", *map(id_from_name, titles.values())], list(rows)
    titled = [(*row[:3], row[3] or names[bisect(starts, row[0])], row[4]) for row in listed]
    pairs = {(name, id_) for _, _, found, name, _ in titled for _, ids in found for id_ in ids}
    # A genome's contigs share many ids too, but not these.
    markers = {pair for pair in pairs if SINGLE_COPY.fullmatch(pair[1])}
    pairs = markers if len(markers) > 2 * FEWEST_REPEATED else pairs
    are_genomes = len(pairs) >= _LEAST_REPEATS * len({id_ for _, id_ in pairs})
    return (row for row in titled if row[3] or row[2]) if are_genomes else iter(listed)
