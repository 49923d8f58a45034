"""Which proteins of any number of networks count as one node."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from metaphylo.errors import InputError
from metaphylo.model.homologs import HomologTables
from metaphylo.model.pairing import reciprocal_best_hits

Labels = Mapping[str, Sequence[str]]
"""By network, in id order."""
Protein = tuple[str, str]
"""A network, and a label in it."""
Group = tuple[Protein, ...]


def homolog_groups(homologs: HomologTables, networks: Labels) -> list[Group]:
    """Every protein is in one group, which has at most one of each network. The largest first.

    Best hits both ways join groups: first those that most third proteins confirm, then by id.
    Networks that no table pairs with each other are joined by their equal labels.
    """
    group_of = _by_label(networks, set(homologs.networks))
    links = [link for link in _links(homologs, networks) if all(p in group_of for p in link)]
    hit: dict[Protein, set[Protein]] = {}
    for a, b in links:
        hit.setdefault(a, set()).add(b)
        hit.setdefault(b, set()).add(a)
    for a, b in sorted(links, key=lambda link: (-len(hit[link[0]] & hit[link[1]]), link)):
        joined = group_of[a] + group_of[b]
        if max(Counter(network for network, _ in joined).values()) == 1:
            group_of |= dict.fromkeys(joined, tuple(sorted(joined)))
    return sorted(set(group_of.values()), key=lambda group: (-len(group), group))


def node_id(group: Group) -> str:
    """``first|second``, or ``network:label`` for a protein that is alone."""
    if len(group) == 1:
        return ":".join(group[0])
    return "|".join(dict.fromkeys(label for _, label in group))


def _by_label(networks: Labels, with_table: set[tuple[str, str]]) -> dict[Protein, Group]:
    holders: dict[str, list[list[str]]] = {}
    for id_, labels in networks.items():
        apart = {other for other in networks if (other, id_) in with_table}
        for label in labels:
            groups = holders.setdefault(label, [])
            if group := next((each for each in groups if apart.isdisjoint(each)), None):
                group.append(id_)
            else:
                groups.append([id_])
    found = (
        tuple((id_, label) for id_ in ids) for label, groups in holders.items() for ids in groups
    )
    return {protein: group for group in found for protein in group}


def _links(homologs: HomologTables, networks: Labels) -> Iterator[tuple[Protein, Protein]]:
    for table in homologs.tables:
        for first, second in table.networks:
            if first in networks and second in networks:
                two = {first: networks[first], second: networks[second]}
                try:
                    pairs = reciprocal_best_hits(table, two)
                except InputError:  # it pairs nothing of these two, but others may join them
                    if len(networks) == 2:
                        raise
                    continue
                yield from (((first, a), (second, b)) for a, b in pairs)
