"""The one matcher of names to organisms."""

import difflib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from weakref import WeakKeyDictionary

from metaphylo.errors import InputError, some
from metaphylo.io.cells import number
from metaphylo.model.matching import spellings, strains
from metaphylo.model.matching.matches import Matches, titled
from metaphylo.model.matching.spellings import Named, Spelling, loosely
from metaphylo.model.matching.strains import Data

Renames = Sequence[tuple[str, str]]
"""Pairs of names for one organism: what a file calls it, and what the dataset does."""
_STRAIN_WORDS = {"str", "strain", "substr", "subsp"}
_Indexes = dict[Spelling, dict[str, list[Named]]]
_KEPT: WeakKeyDictionary[Data, _Indexes] = WeakKeyDictionary()


@dataclass(frozen=True)
class Matcher:
    organisms: Sequence[Named]
    selected: Collection[str] = ()
    """The ids to prefer where a name fits several organisms."""
    metadata: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """A column with another text for each organism holds further names."""
    renames: Renames = ()
    _indexes: _Indexes = field(default_factory=dict, repr=False)
    _dataset: Data | None = field(default=None, repr=False)

    @classmethod
    def of(cls, dataset: Data, selected: Collection[str] = (), renames: Renames = ()) -> "Matcher":
        indexes = _KEPT.setdefault(dataset, {})
        return cls(dataset.organisms, selected, dataset.metadata, renames, indexes, dataset)

    def match(self, names: Iterable[str], distinct: bool = True) -> Matches:
        """Sure spellings go first. With ``distinct``, no two names get the same organism."""
        written = tuple(dict.fromkeys(names))
        picked: dict[str, Named] = {}
        several: set[str] = set()
        rounds = [(candidates, self._pick) for candidates in self._ways()]
        for candidates, choose in [*rounds, (self._of_species, self._typical)]:
            taken = {each.id for each in picked.values()} if distinct else set()
            found = {
                name: fits for name in written if name not in picked if (fits := candidates(name))
            }
            picks = {
                name: choose(name, pool, taken)
                for name, fits in found.items()
                # A tree or a table is about the selection. A list may be about any organism.
                for pool in [self._preferred(fits)]
                if not self._are_namesakes(name, pool if distinct else fits)
            }
            claims = Counter(pick.id for pick in picks.values() if pick)
            for name, pick in picks.items():
                if pick and (claims[pick.id] == 1 or not distinct):
                    picked[name] = pick
                    several |= {name} if len(found[name]) > 1 else set()
            if len(picked) == len(written) or (distinct and len(picked) == len(self.organisms)):
                break
        matches = self.outcome(
            {name: picked[name].id for name in written if name in picked},
            [name for name in written if name not in picked],
            {name: picked[name] for name in written if name in several},
        )
        return matches if distinct else replace(matches, advice=partial(self._advice, ()))

    def match_rows(self, names: Iterable[str]) -> Matches:
        """For a table about genomes: an accession's row is that of every model made from it."""
        written = tuple(dict.fromkeys(names))
        models = {
            name: sorted(each.id for each in fits)
            for name in written
            if len(fits := self._spelt(spellings.OF_ACCESSIONS, name)) > 1
            if not (self._renamed(name) or self._by_id(name))
        }
        rest = self.match(name for name in written if name not in models)
        ids, twins, taken = dict(rest.ids), {}, set(rest.ids.values())
        for name, own in models.items():
            if free := [id_ for id_ in own if id_ not in taken]:
                ids[name], twins[name] = free[0], tuple(free[1:])
                taken.update(free)
        unmatched = [name for name in written if name not in ids]
        return replace(self.outcome(ids, unmatched, rest.strains), twins=twins)

    def outcome(
        self, ids: Mapping[str, str], unmatched: Iterable[str], strains: Mapping[str, Named]
    ) -> Matches:
        advice = partial(self._advice, frozenset(ids.values()))
        codes = {
            name: organism
            for name, id_ in ids.items()
            if name.casefold() == id_ and (name.istitle() or id_ in spellings.EVERYDAY_NAMES)
            for organism in self._spelt(spellings.OF_IDS[0], id_)
            if _may_be_mistaken(organism)
        }
        return Matches(ids, tuple(dict.fromkeys(unmatched)), strains, advice, codes)

    def one(self, name: str) -> str:
        """The id of the organism that a name must stand for."""
        if (matches := self.match([name])).unmatched:
            raise InputError(matches.unknown)
        return matches.ids[name]

    def fitting(self, name: str) -> list[Named]:
        """All organisms that a name could stand for, the likeliest first."""
        fits = next(filter(None, (candidates(name) for candidates in self._ways())), [])
        return sorted(fits, key=lambda each: (not spellings.is_reference_strain(each), each.name))

    def alternatives(self, name: str) -> list[Named]:
        """`fitting`, and what a code stands for as a common name."""
        as_name = self._spelt(spellings.OF_SPECIES, name)
        fits = self.fitting(name)
        return fits + as_name if self._by_id(name) and not any(o in fits for o in as_name) else fits

    def _ways(self) -> Iterator[Callable[[str], list[Named]]]:
        if self.renames:
            yield self._renamed
        for spelling in spellings.OF_IDS:
            yield partial(self._spelt, spelling)
        yield partial(self._spelt, spellings.OF_ACCESSIONS)
        yield self._named
        yield partial(self._spelt, spellings.OF_SPECIES)
        yield lambda name: self._other_names.get(loosely(name), [])
        yield self._strains

    def _spelt(self, spelling: Spelling, name: str) -> list[Named]:
        if spelling not in self._indexes:
            index: dict[str, list[Named]] = {}
            for organism in self.organisms:
                for key in set(map(spelling.key, set(spelling.texts(organism)) - {""})) - {""}:
                    index.setdefault(key, []).append(organism)
            self._indexes[spelling] = index
        return self._indexes[spelling].get(spelling.key(name), [])

    def _by_id(self, name: str) -> list[Named]:
        return next(filter(None, (self._spelt(each, name) for each in spellings.OF_IDS)), [])

    def _of_species(self, name: str) -> list[Named]:
        if self._by_id(name) or self._spelt(spellings.OF_ACCESSIONS, name):
            return []
        return self._named(name) or self._spelt(spellings.OF_SPECIES, name) or self._strains(name)

    def _named(self, name: str) -> list[Named]:
        """A strain with a short name, such as E. coli K-12, has no sole claim to it."""
        fits = self._spelt(spellings.OF_NAMES, name)
        rivals = self._spelt(spellings.OF_SPECIES, name) or filter(
            spellings.is_reference_strain, self._strains(name)
        )
        return fits if fits and all(each in fits for each in rivals) else []

    def _strains(self, name: str) -> list[Named]:
        """``E. coli K-12``: a species, and some of the words of a strain."""
        words = loosely(name).split()
        if len(words) < 3 or not words[1].isalpha():
            return []
        species, wanted = " ".join(words[:2]), set(words[2:]) - _STRAIN_WORDS
        lists = [self._spelt(spellings.OF_STRAINS, f"{species} {word}") for word in wanted]
        fewest = min(lists, key=len) if lists else self._spelt(spellings.OF_SPECIES, species)
        return [each for each in fewest if wanted <= set(spellings.strain_words(each))]

    def _renamed(self, name: str) -> list[Named]:
        return self._renames.get(loosely(name), [])

    @cached_property
    def _renames(self) -> dict[str, list[Named]]:
        """A pair may be written either way round."""
        plain = replace(self, renames=())
        ids = plain.match((name for pair in self.renames for name in pair), distinct=False).ids
        known = {organism.id: organism for organism in self.organisms}
        return {
            loosely(old if new in ids else new): [known[ids.get(new) or ids[old]]]
            for old, new in self.renames
            if new in ids or old in ids
        }

    @cached_property
    def _other_names(self) -> dict[str, list[Named]]:
        known = {organism.id: organism for organism in self.organisms}
        owners: dict[str, dict[str, Named]] = {}
        for values in self.metadata.values():
            names = {loosely(v): id_ for id_, v in values.items() if v and number(v) is None}
            if len(names) == sum(map(bool, values.values())):
                for key, id_ in names.items():
                    if key and id_ in known:
                        owners.setdefault(key, {})[id_] = known[id_]
        return {key: list(own.values()) for key, own in owners.items()}

    @cached_property
    def _selected(self) -> frozenset[str]:
        return frozenset(self.selected)

    def _preferred(self, fits: list[Named]) -> list[Named]:
        return [each for each in fits if each.id in self._selected] or fits

    def _are_namesakes(self, name: str, fits: list[Named]) -> bool:
        """``M. bovis`` is a Moraxella, a Mycobacterium and a Mycoplasmopsis."""
        is_short = len(loosely(name).partition(" ")[0]) == 1
        return is_short and len(fits) > 1 and strains.are_several_species(fits)

    def _typical(self, name: str, pool: list[Named], taken: set[str]) -> Named | None:
        free = [each for each in pool if each.id not in taken]
        if len(pool) == 1 or not free or not strains.are_one_species(pool):
            return None
        return strains.typical(free, self._dataset)

    def _pick(self, name: str, pool: list[Named], taken: set[str]) -> Named | None:
        """The only one; else the reference strain, or the one with just that name."""
        if len(pool) == 1:
            return None if pool[0].id in taken else pool[0]
        for shortlist in (
            (each for each in pool if each.id in spellings.REFERENCE_STRAINS),
            filter(spellings.is_reference_strain, pool),
            (each for each in pool if each in self._spelt(spellings.OF_NAMES, name)),
        ):
            if len(free := [each for each in shortlist if each.id not in taken]) == 1:
                return free[0]
        return None

    def _advice(self, taken: Collection[str], name: str) -> str:
        """What a name that did not match may mean."""
        if self._are_namesakes(name, fits := self.fitting(name)):
            species = sorted({min(own) for own in map(spellings.species_of, fits) if own})
            return f"write out the genus, as it fits {some(species)}"
        if len(fits) > 1:
            return f"it fits {len(fits)} organisms: {titled(fits)}"
        if fits:
            return f"another name also stands for {fits[0].id}"
        if meant := spellings.SPECIES_BY_COMMON_NAME.get(loosely(name)):
            return f"that is {meant}, which these data lack"
        close = [each for each in self.close_to(name) if each.id not in taken]
        return f"did you mean {titled(close)}?" if close else ""

    def close_to(self, name: str) -> list[Named]:
        """The organisms for which a name may be a misspelling."""
        text, keys = loosely(name[:100]), self._short_names
        is_large = len(keys) > 2000
        # Among thousands of codes, some are close to any three letters.
        if text in spellings.SPECIES_BY_COMMON_NAME or (is_large and len(text) < 4):
            return []
        near = [key for key in keys if key[:1] == text[:1]][:3000] if is_large else keys
        close = [key for key in keys if len(text) > 4 and text in key][:3]
        close = close or difflib.get_close_matches(text, near, 3, 0.75 if is_large else 0.6)
        return list({keys[key].id: keys[key] for key in close}.values())

    @cached_property
    def _short_names(self) -> dict[str, Named]:
        ranked = sorted(self.organisms, key=lambda o: (spellings.is_reference_strain(o), o.id))
        return {
            loosely(text): organism
            for organism in ranked
            for text in (organism.id, *spellings.OF_SPECIES.texts(organism))
            if text
        }


def _may_be_mistaken(organism: Named) -> bool:
    """Whether its id is a mere code. A user's genome ``rat``, or a rat, is what it says."""
    meant = spellings.SPECIES_BY_COMMON_NAME.get(organism.id)
    species = spellings.species_of(organism)
    is_code = organism.id.isalpha() and len(organism.id) <= 4
    return is_code and organism.id not in loosely(organism.name).split() and meant not in species
