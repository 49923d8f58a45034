"""Ways to choose organisms."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, zip_longest

from metaphylo.analyses.selection.presets import Preset
from metaphylo.errors import InputError, at_least, some
from metaphylo.model.dataset import Dataset, Organism
from metaphylo.model.matching import Matcher, Matches
from metaphylo.sources.atlas.with_atlas import SUFFIX

_HEADERS = {"organism", "organisms", "id", "ids", "code", "codes", "genome", "name"}
_BINOMIAL = re.compile(r"[A-Z][a-z]+\s+[a-z]+")


def of_preset(dataset: Dataset, preset: Preset) -> tuple[list[str], str]:
    """The preset's organisms that the dataset has, and a sentence on those that it lacks."""
    lacking = [id_ for id_ in preset.ids if id_ not in dataset.position]
    # A user's genome that is named eco need not be E. coli.
    namesakes = [
        id_
        for id_ in preset.ids
        if id_ not in lacking and id_ + SUFFIX in dataset.position
        if not dataset.organism(id_).source.startswith("KEGG ")
    ]
    sentences = [
        f"The data lacks {len(lacking)} of the {len(preset.ids)} organisms of {preset.name}: "
        f"{', '.join(lacking)}." * bool(lacking),
        f"The preset uses the atlas's {some(namesakes)}, not your own." * bool(namesakes),
    ]
    ids = [id_ + SUFFIX * (id_ in namesakes) for id_ in preset.ids if id_ not in lacking]
    return ids, " ".join(filter(None, sentences))


def of_list(matcher: Matcher, text: str) -> Matches:
    """A typed or pasted list: a name a line, or several with commas, or codes with spaces."""

    def entries(entry: str, separators: Sequence[str]) -> list[str]:
        entry = entry.strip(" \t\xa0\"',;")
        if not entry or matcher.fitting(entry):
            return [entry] if entry else []
        if _BINOMIAL.fullmatch(entry) and not ids.issuperset(entry.split()):
            return [entry]
        if separators:
            parts = re.split(separators[0], entry)
            return [each for part in parts for each in entries(part, separators[1:])]
        # A genus can be a code, as Bos and Sus are, but then the next word is none.
        words = entry.split()
        is_name = _BINOMIAL.fullmatch(" ".join(words[:2])) and not ids.issuperset(words[:2])
        return words if not is_name and all(w.casefold() in codes for w in words[:2]) else [entry]

    ids = {organism.id for organism in matcher.organisms}
    codes = {id_.casefold() for id_ in ids}
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("#")]
    if lines and (first := lines[0].strip('",; \t').lower()) in _HEADERS and first not in codes:
        del lines[0]
    return matcher.match((e for line in lines for e in entries(line, ["[,;\t]"])), distinct=False)


def search(dataset: Dataset, text: str) -> list[Organism]:
    """The organisms that the text names, then those whose id or name holds each of its words."""
    named = [dataset.organism(each.id) for each in Matcher.of(dataset).fitting(text.strip())]
    text = text.strip().casefold()
    words, first = text.replace(". ", " ").split(), {each.id for each in named}
    others = [
        organism
        for organism in dataset.organisms
        for haystack in [f"{organism.id} {organism.name}".casefold()]
        if organism.id not in first and all(word in haystack for word in words)
    ]
    if named and ". " in text:  # the E of E. coli is in most names
        return named
    return named + sorted(others, key=lambda o: (not o.name.casefold().startswith(text), o.name))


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
