"""The Enzyme Commission's accepted names and transfers, as NCBI's toolkit held them in 2021."""

import re
from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

Links = Mapping[str, list[str]]
_NUMBER = r"\d\.\d+\.\d+\.n?\d+"
RENUMBERED = {
    "1.3.5.4": "1.3.5.1",
    "1.3.99.12": "1.3.8.5",
    "1.4.3.24": "1.4.2.3",
    "1.6.1.2": "7.1.1.1",
    "1.6.99.3": "1.6.5.9",  # ndh. Where complex I has this number, it also has 1.6.5.3.
    "1.8.99.5": "1.8.1.22",
    "1.14.13.106": "1.14.15.39",
    "1.14.18.8": "1.14.14.139",
    "1.14.99.51": "1.21.3.10",
    "2.1.1.86": "7.2.1.4",
    "2.3.1.182": "2.3.3.21",
    "2.4.1.129": "2.4.99.28",
    "2.4.99.1": "2.4.3.1",
    "2.4.99.3": "2.4.3.3",
    "2.4.99.4": "2.4.3.4",
    "2.4.99.6": "2.4.3.6",
    "2.4.99.7": "2.4.3.7",
    "2.4.99.8": "2.4.3.8",
    "2.4.99.9": "2.4.3.9",
    "2.7.7.58": "6.2.1.71",
    "3.1.3.81": "3.6.1.75",
    "3.1.22.4": "3.1.21.10",
    "3.3.1.1": "3.13.2.1",
    "4.2.1.78": "3.5.99.14",
    "4.2.1.101": "4.1.2.61",
    "4.3.3.2": "3.5.99.13",
    "4.4.1.8": "4.4.1.13",
    "4.99.1.1": "4.98.1.1",
    "4.99.1.6": "4.8.1.3",
    "4.99.1.7": "4.8.1.4",
}
"""What the table lacks. A test finds for each a KO that went from the one number to the other."""
AS_ANNOTATED = {
    "1.3.99.1": ["1.3.5.1"],  # deleted, but still RAST's number for succinate dehydrogenase
    "1.6.5.11": ["7.1.1.2"],  # UniProt's and Prokka's number for the nuo genes
    "2.5.1.77": ["2.5.1.147", "4.3.1.32"],  # FO synthase, of which the table keeps one half
}


class Nomenclature(NamedTuple):
    names: Mapping[str, str]
    """By complete EC number, also for numbers that have since been given up."""
    transfers: Links
    """An old number → those in use today."""


def read(library: bytes, in_use: Container[str]) -> Nomenclature:
    """The tables are compiled into the library as one C string a row."""
    names, moves = {}, {}
    for row in re.findall(rf"(?<=\x00)({_NUMBER})\t([\t -~]+)\x00", library.decode("latin-1")):
        number, text = row
        if re.fullmatch(rf"({_NUMBER}\t?)+", text):
            moves[number] = text.split()
        else:
            names[number] = _as_in_a_sentence(text)
    moves |= {old: [new] for old, new in RENUMBERED.items()} | AS_ANNOTATED

    def today(numbers: Iterable[str]) -> list[str]:
        moved = (today(moves[ec]) if ec in moves and ec not in in_use else [ec] for ec in numbers)
        return sorted({ec for each in moved for ec in each})

    inherited = {new: names[old] for old, new in RENUMBERED.items() if old in names}
    transfers = {old: today([old]) for old in moves if old not in in_use}
    return Nomenclature(inherited | names, transfers)


def _as_in_a_sentence(name: str) -> str:
    """ "Glutamate--tRNA ligase (NAD(+))" becomes "glutamate-tRNA ligase (NAD+)"."""
    name = re.sub(r"\((\d?\+)\)", r"\1", name.strip()).replace("--", "-")
    is_word = re.match(r"[A-Z][a-z]{2,}(?![A-Z\d])", name)
    return name[0].lower() + name[1:] if is_word else name
