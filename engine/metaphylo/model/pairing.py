"""Which proteins of two networks count as one node: those that are each other's best hit."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from metaphylo.errors import InputError, some
from metaphylo.model.homologs import LARGEST_E_VALUE, Hit, Homologs, Pair

_FIRST, _SECOND = 1, 2
"""Bits that say which networks have a label."""


def reciprocal_best_hits(homologs: Homologs, networks: Mapping[str, Sequence[str]]) -> list[Pair]:
    """Sorted pairs of labels, from the first network and the second."""
    if homologs.is_paired:
        return [(a, b) for a, b, _ in homologs.hits]
    sides: Counter[str] = Counter()
    for side, labels in zip((_FIRST, _SECOND), networks.values(), strict=True):
        sides.update(dict.fromkeys(labels, side))
    label = labels_of(homologs, sides)
    hits = [Hit(label[a], label[b], strength) for a, b, strength in homologs.hits]

    kinds = Counter((sides[a], sides[b]) for a, b, _ in hits if a != b)
    if kinds[_FIRST, _FIRST] or kinds[_SECOND, _SECOND] or len(homologs.networks) > 1:
        # All against all, or of more species: a protein outside the networks may be of any.
        hits = [hit for hit in hits if sides[hit.query] and sides[hit.subject]]
        hits = [h for h in hits if sides[h.query] | sides[h.subject] == _FIRST | _SECOND]
    lead = sum(count * _direction(*kind) for kind, count in kinds.items())
    pairs = _best_both_ways(hits, sides, lead >= 0)
    if not lead and pairs != _best_both_ways(hits, sides, False):
        raise InputError(
            f"{homologs.name}: {' and '.join(networks)} use the same ids, so nothing tells which "
            "column is which network: give each network's ids a prefix of its own"
        )
    if not pairs:
        raise InputError(f"{homologs.name}: {_why_no_pair(homologs, hits, label, networks)}")
    return pairs


def cut_down(homologs: Homologs, networks: Mapping[str, Sequence[str]]) -> Homologs:
    """A table that pairs the same proteins of these two networks, and names no others."""
    pairs = reciprocal_best_hits(homologs, networks)
    first, second = networks
    hits = (Hit(a, b, 1.0) for a, b in pairs)
    table = Homologs.of(homologs.name, hits, homologs.has_e_values)
    return replace(table, networks=((first, second),), is_paired=True)


def labels_of(homologs: Homologs, labels: Collection[str]) -> dict[str, str]:
    """The label that each id stands for: ``sp|P32366|VA0D_YEAST`` and ``p32366`` find P32366."""
    ids = {id_ for hit in homologs.hits for id_ in hit[:2]}
    known = set(labels)
    spellings = Counter(label.casefold() for label in known)
    folded = {label.casefold(): label for label in known if spellings[label.casefold()] == 1}

    def find(id_: str) -> str:
        for part in _parts(id_):
            if found := part if part in known else folded.get(part.casefold()):
                return found
        return id_

    return {id_: find(id_) for id_ in ids}


def ids_among(ids: Iterable[str], labels: Iterable[str]) -> set[str]:
    """Those that may stand for one of the labels."""
    folded = set(map(str.casefold, labels))
    return {id_ for id_ in ids if not folded.isdisjoint(_parts(id_.casefold()))}


def _parts(id_: str) -> list[str]:
    return [id_, *re.split("[|:]", id_)[1:]]


def _direction(query: int, subject: int) -> int:
    """1 if a row fits the networks better as written, −1 if better turned round, else 0."""
    as_written = bool(query & _FIRST) + bool(subject & _SECOND)
    turned = bool(query & _SECOND) + bool(subject & _FIRST)
    return (as_written > turned) - (as_written < turned)


def _best_both_ways(hits: Iterable[Hit], sides: Counter[str], as_written: bool) -> list[Pair]:
    """``as_written`` decides the rows that fit either way. Ties go to the smaller id.

    A protein whose best hit is missing from the other network stays unpaired.
    """
    best: dict[tuple[int, str], tuple[float, str]] = {}
    for a, b, strength in hits:
        if (_direction(sides[a], sides[b]) or (1 if as_written else -1)) < 0:
            a, b = b, a
        for own, offer in ((_FIRST, a), (-strength, b)), ((_SECOND, b), (-strength, a)):
            best[own] = min(best.get(own, offer), offer)
    return sorted(
        (a, b)
        for (side, a), (_, b) in best.items()
        if side == _FIRST and best[_SECOND, b][1] == a and sides[a] & _FIRST and sides[b] & _SECOND
    )


def _why_no_pair(
    homologs: Homologs,
    hits: Sequence[Hit],
    label: Mapping[str, str],
    networks: Mapping[str, Sequence[str]],
) -> str:
    listed = set(label.values())
    unmatched = [id_ for id_, labels in networks.items() if listed.isdisjoint(labels)]
    if len(unmatched) == 2:
        cause = "its ids match neither network"
    elif unmatched:
        cause = f"none of its ids is in {unmatched[0]}"
    else:
        strong = f" with an E-value under {LARGEST_E_VALUE:g}" if homologs.has_e_values else ""
        cause = f"no two proteins of the networks are each other's best hit{strong}"
    rows = some(dict.fromkeys(f"{a} with {b}" for a, b, _ in (hits or homologs.hits)[:50]), 2)
    own = "; ".join(f"{id_} has {some(labels, 3)}" for id_, labels in networks.items())
    return f"{cause}. The table pairs {rows.rpartition(' and ')[0] or rows}; {own}"
