"""Ways to choose organisms."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, zip_longest

from metaphylo.analyses.selection.presets import Preset
from metaphylo.errors import InputError, at_least
from metaphylo.io.files import File
from metaphylo.model.dataset import Dataset, Organism

_HEADERS = {"organism", "organisms", "id", "ids", "code", "codes", "genome", "name"}


def of_preset(dataset: Dataset, preset: Preset) -> tuple[list[str], str]:
    """The preset's organisms that the dataset has, and a sentence on those that it lacks."""
    lacking = [id_ for id_ in preset.ids if id_ not in dataset.position]
    sentence = (
        f"The data lacks {len(lacking)} of the {len(preset.ids)} organisms of {preset.name}: "
        f"{', '.join(lacking)}."
    )
    return [id_ for id_ in preset.ids if id_ not in lacking], sentence if lacking else ""


def of_file(dataset: Dataset, file: File) -> list[str]:
    text = file.text()
    try:
        return of_list(dataset, text)
    except InputError as error:
        raise file.error(str(error)) from error


def of_list(dataset: Dataset, text: str) -> list[str]:
    """The ids in a typed or pasted list of ids or full names."""
    named: dict[str, list[str]] = {}
    for organism in dataset.organisms:
        named.setdefault(organism.name.casefold(), []).append(organism.id)

    def ids_in(entry: str, separators: Sequence[str]) -> list[str]:
        entry = entry.strip().strip("\"'")
        if not entry or entry in dataset.position:
            return [entry] if entry else []
        if len(same_name := named.get(entry.casefold(), [])) == 1:
            return same_name
        if same_name:
            raise InputError(f"{entry!r} names {', '.join(same_name)}: give one of these ids")
        if separators:
            return [
                i for part in re.split(separators[0], entry) for i in ids_in(part, separators[1:])
            ]
        words = entry.split()
        if len(words) > 1 and any(word.lower() in dataset.position for word in words[:2]):
            return [dataset.organism(word).id for word in words]
        return [dataset.organism(entry).id]

    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("#")]
    if (
        lines
        and (first := lines[0].strip('",; \t')).lower() in _HEADERS
        and first not in dataset.ids
    ):
        del lines[0]
    return sorted({id_ for line in lines for id_ in ids_in(line, ["[,;\t]"])})


def search(dataset: Dataset, text: str) -> list[Organism]:
    """Organisms whose id or name holds every word; an exact id first, then names that begin so."""
    text = text.strip().casefold()
    words = text.replace(". ", " ").split()
    found = [
        organism
        for organism in dataset.organisms
        for haystack in [f"{organism.id} {organism.name}".casefold()]
        if all(word in haystack for word in words)
    ]
    return sorted(
        found,
        key=lambda o: (o.id.casefold() != text, not o.name.casefold().startswith(text), o.name),
    )


def taxon_sizes(dataset: Dataset) -> Counter[str]:
    return Counter(name for o in dataset.organisms for name in {t.name for t in o.lineage})


def in_taxon(dataset: Dataset, taxon: str) -> list[Organism]:
    wanted = taxon.strip().casefold()
    return [o for o in dataset.organisms if any(t.name.casefold() == wanted for t in o.lineage)]


def of_taxon(dataset: Dataset, taxon: str, count: int | None = None) -> list[str]:
    """All organisms of a taxon, or ``count`` of them spread evenly over its branches."""
    if not (members := in_taxon(dataset, taxon)):
        raise InputError(f"No organism here belongs to a taxon named {taxon!r}")
    return spread(members, len(members) if count is None else count)


def spread(organisms: Sequence[Organism], count: int) -> list[str]:
    """So many of them, spread evenly over the branches of their taxonomy."""
    return sorted(_spread(organisms, 0)[: at_least(1, count, "The count of organisms")])


def _spread(organisms: Sequence[Organism], depth: int) -> list[str]:
    """Ids in an order that takes one from each branch in turn, the largest branch first."""
    branches: dict[str, list[Organism]] = {}
    for organism in organisms:
        name = organism.lineage[depth].name if depth < len(organism.lineage) else ""
        branches.setdefault(name, []).append(organism)
    orders = [
        _spread(members, depth + 1) if name and len(members) > 1 else [o.id for o in members]
        for name, members in branches.items()
    ]
    turns = zip_longest(*sorted(orders, key=len, reverse=True))
    return [id_ for id_ in chain.from_iterable(turns) if id_ is not None]
