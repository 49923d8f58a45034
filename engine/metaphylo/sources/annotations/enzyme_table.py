"""Tables of EC numbers by organism: one row an organism, or one row a pair."""

import re
from collections.abc import Iterator

from metaphylo.io.files import File, quoted
from metaphylo.sources.annotations.lines import Schema, check_spellings, is_blank
from metaphylo.sources.profiles import MAX_ORGANISMS, ORGANISM_HEADINGS, IdKind, Profile

NAME = "enzyme table"
SCHEMA = Schema(
    {
        "organism": ORGANISM_HEADINGS,
        "ec": "ec ecs ecnumber ecnumbers ecno ecnum ecid ecids eccode eccodes eclist "
        "enzymecode enzymecodes enzymes enzyme",
        "count": "count counts copies genecount abundance present presence",
    },
    key="organism",
    values=frozenset({"ec"}),
    lists=frozenset({"ec"}),
)
# Preliminary numbers end in n2 (UniProt), B2 (BRENDA), M2 or a letter (MetaCyc).
_EC_NUMBER = re.compile(r"(?:ec[:_=-]?)?(\d(?:\.(?:\d+|-)){1,2}(?:\.(?:[a-z]?\d+|[a-z]+|-))?)")
ABSENT = re.compile(r"0+([.,]0*)?(e[+-]?\d+)?|false|no|absent", re.IGNORECASE)
_SPACED = str.maketrans(dict.fromkeys(",;|+[](){}'", " "))


class _Spellings(dict[str, str]):
    """EC numbers by the way they are written, so that each spelling is parsed and kept once."""

    def __missing__(self, word: str) -> str:
        if match := _EC_NUMBER.fullmatch(word.casefold().replace("–", "-")):
            self[word] = match[1]
        elif is_blank(word) or word.casefold() in ("ec", "ec:"):
            self[word] = ""
        else:
            raise KeyError(word)
        return self[word]


def read(file: File) -> Iterator[Profile]:
    spellings = _Spellings()
    listed: dict[str, list[str]] = {}
    first_lines: dict[str, int] = {}
    grouped = False
    for line, row in SCHEMA.rows(file):
        organism = row["organism"]
        grouped |= first_lines.setdefault(organism, line) != line
        if not row["ec"] and re.search(r"\d\.\d+\.\d+\.\d", organism):
            raise file.error("the row does not use the header's separator", line)
        try:
            absent = ABSENT.fullmatch(row.get("count", ""))
            words = [] if absent else row["ec"].translate(_SPACED).split()
            listed.setdefault(organism, []).extend(map(spellings.__getitem__, words))
        except KeyError as error:
            raise file.error(f"{quoted(error.args[0])} is not an EC number", line) from error
        if len(listed) > MAX_ORGANISMS:
            raise file.error(f"more than {MAX_ORGANISMS:,} organisms", line)
    if grouped:
        check_spellings(file, first_lines)
    for organism, enzymes in listed.items():
        distinct = dict.fromkeys(enzymes)
        distinct.pop("", None)
        enzymes.clear()
        yield Profile(organism, IdKind.ENZYME, tuple(distinct), file.name, NAME)
