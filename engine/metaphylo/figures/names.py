"""Short names for organisms and clades, as figures show them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from metaphylo.model.dataset import Organism
from metaphylo.model.matching.names import plain_name, species_name, with_initial

__all__ = ["clade_name", "clade_names", "short_names", "with_initial"]

_MOSTLY = 0.75


def short_names(organisms: Sequence[Organism]) -> dict[str, str]:
    """The species where that is enough to tell an organism from the others, else more."""
    species = {organism.id: species_name(organism.name) for organism in organisms}
    counts = Counter(species.values())
    names = {}
    for organism in organisms:
        name = species[organism.id]
        names[organism.id] = name if counts[name] == 1 else plain_name(organism.name)
    return names


def clade_name(members: Sequence[Organism]) -> str:
    """The narrowest taxon that holds all or most of a clade, or else its two largest parts."""
    name, depth, inside = "", 0, members
    while True:
        parts = Counter(o.lineage[depth].name for o in inside if len(o.lineage) > depth)
        largest = parts.most_common(2)
        if not largest or largest[0][1] < _MOSTLY * len(members):
            break
        name = largest[0][0]
        inside = [o for o in inside if len(o.lineage) > depth and o.lineage[depth].name == name]
        depth += 1
    broad = depth == 0 or inside[0].lineage[depth - 1].rank in ("domain", "kingdom")
    if broad and len(largest) == 2:
        more = ", …" if largest[0][1] + largest[1][1] < len(members) else ""
        return f"{largest[0][0]}, {largest[1][0]}{more}"
    if not name:
        return f"{plain_name(members[0].name)} and others"
    return name if len(inside) == len(members) else f"mostly {name}"


def clade_names(clades: Mapping[int, Sequence[Organism]]) -> dict[int, str]:
    """Each `clade_name`. Namesakes also name the taxon or organism most typical of each."""
    names = {node: clade_name(members) for node, members in clades.items()}
    uses = Counter(names.values())
    parts = {
        node: Counter(name for organism in members for name in _own_names(organism))
        for node, members in clades.items()
    }
    overall: Counter[str] = Counter()
    for own in parts.values():
        overall.update(own)
    taken: set[str] = set()
    for node, own in parts.items():
        if uses[names[node]] > 1:
            free = [name for name in own if name not in taken and name not in names[node]]
            typical = max(free, key=lambda n: own[n] ** 3 / overall[n] ** 2, default="")
            taken.add(typical := typical or clades[node][0].id)
            whole = own[typical] == len(clades[node])
            names[node] = typical if whole else f"{with_initial(typical)}, …"
    return {node: re.sub(r" and others$", ", …", name) for node, name in names.items()}


def _own_names(organism: Organism) -> list[str]:
    """Its taxa, its genus, which a short lineage may lack, and its species."""
    species = species_name(organism.name)
    genus = species.split()[:1] if with_initial(species) != species else []
    return list(dict.fromkeys([*(t.name for t in organism.lineage if t.rank), *genus, species]))
