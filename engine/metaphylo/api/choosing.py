"""Choosing organisms step by step: searching, and how each name of a list was read."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from metaphylo import memory
from metaphylo.analyses.selection import choosing
from metaphylo.analyses.selection.inventory import SPARSE_COMPOUNDS
from metaphylo.analyses.selection.presets import DEFAULT, PRESETS, Preset
from metaphylo.api import reporting
from metaphylo.model.dataset import Dataset
from metaphylo.model.matching import Matcher, Matches
from metaphylo.model.matching.matches import MOST_ADVISED
from metaphylo.model.matching.spellings import SPECIES_BY_COMMON_NAME, is_reference_strain, loosely
from metaphylo.model.mixing import mixing_note
from metaphylo.model.taxonomy import lineage_text
from metaphylo.sources.atlas.with_atlas import own_ids
from metaphylo.sources.side_tables.completeness_table import below

__all__ = ["PRESETS", "SPARSE_COMPOUNDS", "Preset", "below", "mixing_note"]
FIRST_SELECTION = 200
"""A dataset up to this size opens with all its organisms selected."""


@dataclass(frozen=True)
class Reading:
    """What one name of a list was taken for."""

    written: str
    id: str
    """Empty if the name was left out."""
    how: str
    choices: Mapping[str, str]
    """The names of all organisms that it could stand for, by id."""

    @property
    def is_open(self) -> bool:
        """Whether there is anything else to choose."""
        return bool(self.choices.keys() - {self.id})

    def meaning(self, id_: str) -> "Reading":
        return replace(self, id=id_, how="Your choice")


def read_list(dataset: Dataset, text: str, selected: Collection[str] = ()) -> list[Reading]:
    """Each name of a typed or pasted list, those that need a look first."""
    matcher = Matcher.of(dataset, selected)
    matches = choosing.of_list(matcher, text)
    readings = []
    for place, name in enumerate(matches.unmatched):
        fits = matcher.fitting(name)
        is_advised = place < MOST_ADVISED
        choices = fits or (matcher.close_to(name) if is_advised else [])
        advice = matches.advice(name) if fits or is_advised else ""
        how = f"Left out: {advice or 'no organism here has this name'}"
        readings.append(Reading(name, "", how, {each.id: each.name for each in choices}))
    for name in sorted(
        matches.ids, key=lambda n: (n not in matches.codes, n not in matches.strains)
    ):
        names = {each.id: each.name for each in matcher.alternatives(name)}
        how = _how(name, matches, len(names), selected)
        readings.append(Reading(name, matches.ids[name], how, names))
    reporting.warn(matches.read_as_codes)
    return readings


def _how(name: str, matches: Matches, choices: int, selected: Collection[str]) -> str:
    if strain := matches.strains.get(name):
        if strain.id in selected:
            return f"The selected one of {choices} strains"
        kind = "reference" if is_reference_strain(strain) else "typical"
        return f"The {kind} one of {choices} strains"
    if name in matches.codes:
        return "As a code, not as an animal or a plant"
    if loosely(name) == loosely(matches.ids[name]):
        return "As a code"
    return "As a common name" if loosely(name) in SPECIES_BY_COMMON_NAME else "As a name"


def search(dataset: Dataset, text: str) -> pd.DataFrame:
    """The organisms that the text names, then those whose id or name holds each of its words."""
    found = choosing.search(dataset, text)
    table = pd.DataFrame(
        [(each.name, each.id, lineage_text(each.lineage)) for each in found],
        columns=["name", "organism", "lineage"],
    )
    matches = Matcher.of(dataset).match([text.strip()])
    reporting.warn(matches.read_as_codes)
    reporting.note("" if found else matches.unknown)
    return table


def opened_selection(whole: Dataset) -> list[str]:
    """Of a visitor's file: all of their own organisms, however many, as after an import."""
    own = own_ids(whole)
    return own if len(own) > FIRST_SELECTION else first_selection(whole)


def first_selection(whole: Dataset) -> list[str]:
    for ids in whole.ids, own_ids(whole):
        if 0 < len(ids) <= FIRST_SELECTION:
            return list(ids)
    familiar, _ = choosing.of_preset(whole, DEFAULT)
    return familiar if len(familiar) >= 3 else list(whole.ids[: len(DEFAULT.ids)])


def taxa(whole: Dataset) -> dict[str, int]:
    """The taxa worth a menu, with their sizes, the largest first."""
    sizes = memory.results.remember(("taxa", whole.digest), lambda: choosing.taxon_sizes(whole))
    return {name: size for name, size in sizes.most_common() if size > 1}


def found_by(dataset: Dataset, words: str) -> list[str]:
    """The organisms with these words in their names, or in a taxon of that name."""
    found = (
        choosing.search(dataset, words) + choosing.in_taxon(dataset, words) if words.strip() else []
    )
    return sorted({each.id for each in found})


def likeliest(dataset: Dataset, names: Sequence[str]) -> list[str]:
    """For each name its organism or, if it names none at all, the first that a search finds."""
    matcher = Matcher.of(dataset)
    matches = matcher.match(names, distinct=False)
    unknown = (name for name in matches.unmatched if not matcher.fitting(name))
    hits = (hit.id for name in unknown for hit in choosing.search(dataset, name)[:1])
    return sorted({*matches.ids.values(), *hits})
