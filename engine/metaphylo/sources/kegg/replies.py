"""The requests that we make of KEGG, and what a whole reply to each looks like.

Every parser raises `InputError` on a reply that is empty, cut short or something else altogether,
and nothing is cached until its parser has accepted it.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from metaphylo.errors import InputError
from metaphylo.io.files import File, quoted
from metaphylo.model.taxonomy import Lineage, Taxon
from metaphylo.sources import kgml
from metaphylo.sources.kgml import PathwayMap

Parsed = TypeVar("Parsed", covariant=True)

_CODE = "[a-z]{3,5}"
_GENOME = re.compile(rf"({_CODE})(?:, [^;]*)?; (.+)")
_LEAF = re.compile(rf"({_CODE})  +\S.*")
_MARKUP = re.compile(r"</?\w[^<>]*>|\[TAX:[^\[\]]*\]")
_DATED = re.compile(r"(?m)^\s(pathway|ko|genes|genome|reaction) +[\d,]+ +(\d{4}/\d\d/\d\d)")


@dataclass(frozen=True)
class Request(Generic[Parsed]):
    path: str
    parser: Callable[[File], Parsed]
    subject: str = ""
    """What messages call it, where the path would mean nothing to a user."""

    def __str__(self) -> str:
        return self.subject or self.path

    def parse(self, content: bytes) -> Parsed:
        reply = File(str(self), content)
        if not content.strip():
            raise reply.error("the reply is empty")
        if re.match(rb"(?i)\s*<(!doctype html|html|head|body)", content):
            raise reply.error("the reply is a web page, not data")
        return self.parser(reply)


def checked_code(text: str) -> str:
    """An organism code in lower case. No other text of a user's reaches a URL or a file name."""
    if not re.fullmatch(_CODE, text.strip(), re.ASCII | re.IGNORECASE):
        raise InputError(f"{quoted(text)} is not a KEGG organism code, such as eco or hsa")
    return text.strip().lower()


def codes_in(text: str) -> list[str]:
    return [checked_code(code) for code in re.findall(r"[^,;\s]+", text)]


def genes_of(code: str, name: str = "") -> Request[list[tuple[str, ...]]]:
    """(gene, KO) pairs."""
    return Request(f"link/ko/{checked_code(code)}", _gene_orthologs, f"the genes of {name or code}")


def pathways_of(code: str, name: str = "") -> Request[frozenset[str]]:
    path = f"list/pathway/{checked_code(code)}"
    return Request(path, _metabolic_pathways, f"the pathways of {name or code}")


def reference_map(pathway: str) -> Request[PathwayMap]:
    def parse(reply: File) -> PathwayMap:
        parsed = kgml.parse(reply)
        if (parsed.organism, parsed.pathway) != ("ko", pathway):
            raise reply.error("the reply is another map")
        return parsed

    return Request(f"get/ko{pathway}/kgml", parse)


def _lines(reply: File) -> list[str]:
    if not reply.content.endswith(b"\n"):
        raise reply.error("the reply is cut short")
    return reply.content.decode(errors="replace").replace("\r\n", "\n").split("\n")


def _rows(reply: File, pattern: str) -> list[tuple[str, ...]]:
    row = re.compile(pattern, re.ASCII)
    rows = []
    for number, line in enumerate(_lines(reply), 1):
        if match := row.fullmatch(line):
            rows.append(match.groups())
        elif line.strip():
            raise reply.error(f"unexpected row {quoted(line)}", number)
    return rows


def _gene_orthologs(reply: File) -> list[tuple[str, ...]]:
    return _rows(reply, r"([^\t]+)\t(?:ko:)?(K\d{5})")


def _metabolic_pathways(reply: File) -> frozenset[str]:
    numbers = (number for (number,) in _rows(reply, r"(?:path:)?[a-z]*(\d{5})\t.*"))
    # 01010 and 01060 to 01070 are pictures. Overviews (011xx to 013xx) and other fields follow.
    return frozenset(number for number in numbers if number < "01060" and number != "01010")


def _reaction_enzymes(reply: File) -> dict[str, set[str]]:
    enzymes: dict[str, set[str]] = {}
    for enzyme, reaction in _rows(reply, r"(?:ec:)?(\d\.\S+)\t(?:rn:)?(R\d{5})"):
        enzymes.setdefault(reaction, set()).add(enzyme)
    return enzymes


def _ko_definitions(reply: File) -> dict[str, str]:
    return {row[0]: row[1] for row in _rows(reply, r"(?:ko:)?(K\d{5})(?:\t|$)(.*)")}


def _names(reply: File) -> dict[str, str]:
    """By code. Genomes without a code have no genes to ask for."""
    rows = _rows(reply, r"(?:gn:|genome:)?T\d+(?:\t(.*))?")
    names = {found[1]: found[2].strip() for (row,) in rows if (found := _GENOME.match(row or ""))}
    if not names:
        raise reply.error("the reply names no organism")
    return names


def _lineages(reply: File) -> dict[str, Lineage]:
    """By code. The hierarchy lies between two lines of "!", and a line starts with its depth."""
    lines = _lines(reply)
    fences = [place for place, line in enumerate(lines) if line.strip() == "!"]
    if len(fences) < 2:
        raise reply.error("the reply is not a whole hierarchy")
    lineages: dict[str, Lineage] = {}
    above: Lineage = ()
    for line in lines[fences[0] + 1 : fences[-1]]:
        if line[:1] >= "A":
            above = above[: ord(line[0]) - ord("A")]
            text = _MARKUP.sub("", line[1:]).strip()
            if leaf := _LEAF.fullmatch(text):
                lineages.setdefault(leaf[1], above)
            else:
                above += (Taxon(text),)
    if not lineages:
        raise reply.error("the reply names no organism")
    return lineages


def _release(reply: File) -> str:
    """The release or, since KEGG stopped naming one, the date of each database that we use."""
    text = "\n".join(_lines(reply))
    if not text.lower().startswith("kegg"):
        raise reply.error("the reply does not describe KEGG")
    if release := re.search(r"Release .*", text):
        return release[0].strip()
    return ", ".join(map(" ".join, _DATED.findall(text))) or "not stated"


NAMES = Request("list/genome", _names)
LINEAGES = Request("get/br:br08610", _lineages)
RELEASE = Request("info/kegg", _release)
PATHWAYS = Request("list/pathway", _metabolic_pathways)
ORTHOLOGS = Request("list/ko", _ko_definitions)
ENZYMES = Request("link/reaction/enzyme", _reaction_enzymes)
