"""What catalyses each reaction: its KOs and current EC numbers."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

Links = Mapping[str, list[str]]
LEAST_OVERLAP = 1 / 3
"""Between the reactions of an old EC number and of its successor, as a Jaccard index."""
_ATP_HYDROLYSIS = "R00086"
"""All that pumps and helicases have in common, so it tells nothing of what their numbers became."""
TRANSFERRED = {
    "1.3.5.4": ["1.3.5.1"],
    "1.3.99.1": ["1.3.5.1"],
    "1.6.1.2": ["7.1.1.1"],
    "1.6.5.3": ["7.1.1.2"],
    "1.6.99.3": ["7.1.1.2"],
    "1.6.99.5": ["7.1.1.2"],
    "1.8.99.5": ["1.8.1.22"],
    "1.10.3.10": ["7.1.1.3"],
    "1.10.3.14": ["7.1.1.7"],
    "1.11.1.15": ["1.11.1.24"],
    "1.17.99.1": ["1.17.9.1"],
    "2.5.1.77": ["2.5.1.147", "4.3.1.32"],
    "3.6.3.14": ["7.1.2.2"],
    "4.1.1.41": ["7.2.4.3"],
    "4.2.1.52": ["4.3.3.7"],
    "5.4.2.1": ["5.4.2.11", "5.4.2.12"],
}
"""Common enzymes whose reactions were rewritten along with their numbers."""


class Catalysts(NamedTuple):
    orthologs: Links
    """By reaction."""
    enzymes: Links
    """By reaction; partial numbers only where there is no complete one."""
    with_own_kos: set[str]
    """The reactions that KEGG itself gives a KO."""


def catalysts(
    orthologs: Links, enzymes: Links, seed_enzymes: Links, ko_enzymes: Links
) -> Catalysts:
    """From KEGG's KOs and EC numbers by reaction, and two older tables of EC numbers."""
    old = _successors(orthologs, enzymes, seed_enzymes, ko_enzymes)
    known = _by_enzyme(enzymes)
    current = {
        reaction: numbers
        for reaction in sorted(enzymes.keys() | seed_enzymes.keys())
        if (
            numbers := _most_exact(
                enzymes.get(reaction)
                or _fallback(seed_enzymes.get(reaction, []), reaction in enzymes, known, old)
            )
        )
    }
    kos_of = _by_enzyme({ko: _renumbered(numbers, old) for ko, numbers in ko_enzymes.items()})
    linked = {
        reaction: kos or sorted({ko for ec in enzymes[reaction] for ko in kos_of.get(ec, ())})
        for reaction, kos in orthologs.items()
    }
    with_own = {reaction for reaction, kos in orthologs.items() if kos}
    return Catalysts({r: kos for r, kos in linked.items() if kos}, current, with_own)


def _successors(orthologs: Links, enzymes: Links, seed_enzymes: Links, ko_enzymes: Links) -> Links:
    """A number that no reaction has now became the one whose reactions are most like its own.

    These guesses only number ModelSEED's reactions where KEGG does not, and MMAL's results rest on
    them. Users' old numbers go through the published transfers, in `nomenclature`.
    """
    reactions_of = _by_enzyme(enzymes)
    former = _by_enzyme(seed_enzymes)
    reactions_of_ko = _inverted(orthologs)
    for number, kos in _by_enzyme(ko_enzymes).items():
        # A KO with several numbers owes its reactions to the others.
        alone = [ko for ko in kos if ko_enzymes[ko] == [number]]
        former[number] = {r for ko in alone for r in reactions_of_ko.get(ko, ())}
    successors = {}
    for number in sorted(former.keys() - reactions_of.keys()):
        own = (former[number] & enzymes.keys()) - {_ATP_HYDROLYSIS}
        overlap = {
            ec: len(own & reactions_of[ec]) / len(own | reactions_of[ec])
            for reaction in own
            for ec in enzymes[reaction]
            if ec in reactions_of
        }
        if (best := max(overlap.values(), default=0)) >= LEAST_OVERLAP:
            successors[number] = sorted(ec for ec, share in overlap.items() if share == best)
    return successors | TRANSFERRED


def _fallback(
    numbers: list[str], in_kegg: bool, known: Mapping[str, set[str]], old: Links
) -> list[str]:
    """ModelSEED's numbers. Where KEGG gives the reaction none, they name its class and no more."""
    numbers = _renumbered(numbers, old)
    return [ec.rpartition(".")[0] + ".-" if in_kegg and ec in known else ec for ec in numbers]


def _renumbered(numbers: Iterable[str], old: Links) -> list[str]:
    return [ec for number in numbers for ec in old.get(number, [number])]


def _most_exact(numbers: list[str]) -> list[str]:
    return sorted({ec for ec in numbers if "-" not in ec} or set(numbers))


def _by_enzyme(enzymes: Links) -> dict[str, set[str]]:
    return {ec: holders for ec, holders in _inverted(enzymes).items() if "-" not in ec}


def _inverted(links: Links) -> dict[str, set[str]]:
    keys = defaultdict(set)
    for key, values in links.items():
        for value in values:
            keys[value].add(key)
    return dict(keys)
