"""KofamScan's detail and detail-tsv formats. Only starred hits pass their KO's threshold."""

import re
from collections.abc import Iterator
from dataclasses import replace

from metaphylo.io.files import File
from metaphylo.io.lines import head_lines
from metaphylo.io.tables import Table
from metaphylo.sources.annotations import genomes, ids
from metaphylo.sources.annotations.genomes import Hits, Manner, Row
from metaphylo.sources.annotations.splitting import GeneNames
from metaphylo.sources.profiles import IdKind, Profile

NAME = "KofamScan"
_GAP = r"""[\s,;|"]"""
_HEADINGS = frozenset({"", "genename", "ko", "thrshld", "score", "evalue", "kodefinition"})
_HEADER = re.compile(rf"gene.name{_GAP}+KO{_GAP}+thrshld", re.IGNORECASE)
# Rows do not line up with the header, and a spreadsheet may have changed the separator.
_START = rf"""{_GAP}*+(?P<star>'?\*)?{_GAP}*+(?P<gene>[^\t#][^\t]{{0,1000}}?)"""
_HIT = re.compile(rf"{_START}{_GAP}++(?P<ko>[Kk]\d{{5}})(?P<rest>{_GAP}.*|$)")
_NO_HIT = re.compile(rf"""{_GAP}*+(?P<gene>[^\s,;"*]++)(?:{_GAP}|-)*+""")
_SCORES = re.compile(rf"(?:{_GAP}++(?:-|[\d.]++(?:e[-+]?\d+)?)){{2}}(?:{_GAP}|$)", re.IGNORECASE)

_DEFINITION = re.compile(rf"(?:{_GAP}++[-+\d.eE]++){{3}}{_GAP}++(.*?){_GAP}*$")


def recognises(file: File) -> bool:
    """By the header or, where ``grep`` has taken that away, by the first row."""
    lines = [line for line in head_lines(file) if line.strip()]
    first = _HIT.match(lines[0]) if lines else None
    is_hit = first and (
        _SCORES.match(first["rest"]) or (first["star"] and not first["rest"].strip())
    )
    has_header = b"thrshld" in file.head.lower() and any(map(_HEADER.search, lines))
    return bool(is_hit or has_header) and not _has_added_column(file)


def read(file: File, split: str = "") -> Iterator[Profile | GeneNames]:
    definitions: list[tuple[ids.Found, str]] = []
    hits = replace(Hits.of(file, _rows(file, definitions)), definitions=definitions)
    return genomes.profiles(hits, Manner(NAME, NAME), split)


def _has_added_column(file: File) -> bool:
    """Such a table is read like any other, since the column may name genomes."""
    table = Table.of(file)
    if not table or table.separator == " ":
        return False
    header = next((row for row in table.top if "thrshld" in row.headings), None)
    if header:
        return not _HEADINGS.issuperset(header.headings)
    return table.separator == "\t" and any(len(row.cells) > len(_HEADINGS) for row in table.body)


def _rows(file: File, definitions: list[tuple[ids.Found, str]]) -> Iterator[Row]:
    hits = starred = 0
    for line, text in enumerate(file.lines(), start=1):
        if hit := _HIT.match(text):
            hits += 1
            if not hit["star"]:
                yield Row(line, hit["gene"], ())
                continue
            starred += 1
            enzymes = ids.within(IdKind.ENZYME, hit["rest"].partition("[EC:")[2])
            ko = ids.parsed([hit["ko"]])
            definitions += [(ko, text[1]) for text in [_DEFINITION.match(hit["rest"])] if text]
            yield Row(line, hit["gene"], ko + enzymes)
        elif (
            not (hits or ids.ANY.search(text))
            or text.lstrip(' \t"')[:1] in "#`"
            or not text.strip(' \t\n,;|"-')
        ):  # the header, or a title
            continue
        elif bare := _NO_HIT.fullmatch(text):
            yield Row(line, bare["gene"], ())
        else:
            raise file.error("expected a gene, its KO and their scores", line)
    if not starred:
        raise file.error(
            f"none of its {hits:,} hits has the * that marks a score above the KO's threshold, "
            "so no KO counts"
        )
