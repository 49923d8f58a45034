"""What a search finds in a dataset, and why it finds nothing."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from metaphylo.analyses.modules.characters import DEFINED, TITLES
from metaphylo.analyses.modules.definitions import Module
from metaphylo.analyses.modules.names import family_names
from metaphylo.analyses.search import genes, text
from metaphylo.analyses.search.genes import Ids
from metaphylo.analyses.search.listings import Listing, listings
from metaphylo.errors import InputError, some
from metaphylo.model.dataset import Dataset
from metaphylo.sources import atlas

MOST_SEARCHES = 1000


class Match(NamedTuple):
    kind: str
    id: str
    name: str
    via: str = ""
    """The module that it is a member of or the gene that led to it; empty for a direct match."""


@dataclass(frozen=True)
class Found:
    matches: tuple[Match, ...]
    """Search by search, and of each the best first."""
    misses: tuple[str, ...]
    """Why a search found nothing, or only what stands in for it."""

    def ids(self, kind: str) -> list[str]:
        return [match.id for match in self.matches if match.kind == kind]


def find(
    dataset: Dataset,
    searches: str | Sequence[str],
    kinds: Iterable[str] | None = None,
    *,
    members: bool = True,
) -> Found:
    """Commas part the searches in a text. Each is an id, an EC number, a gene's symbol or words.

    With ``members``, a module or function brings its genes and reactions, and a gene its modules.
    """
    if dataset.is_plain:
        return Found((), ("These are plain networks, which have no genes or reactions to find.",))
    every = listings(dataset)
    asked = list(kinds or every)
    search = _Search(dataset, every, {k: v for k, v in every.items() if k in asked}, members)
    if not search.wanted:
        return Found((), (f"{search.lacking(asked)}.",))
    given = [searches] if isinstance(searches, str) else searches
    single = list(dict.fromkeys(each for whole in given for each in search.split(whole.strip())))
    if len(single) > MOST_SEARCHES:
        raise InputError(f"Search for up to {MOST_SEARCHES:,} things at once, not {len(single):,}")
    matches: dict[tuple[str, str], Match] = {}
    misses = []
    for each in single:
        own, why = search.one(each)
        misses += [why] * bool(why)
        for match in own:
            matches.setdefault(match[:2], match)
    return Found(tuple(matches.values()), tuple(misses))


@dataclass(frozen=True)
class _Search:
    dataset: Dataset
    every: Mapping[str, Listing]
    wanted: Mapping[str, Listing]
    members: bool

    def split(self, whole: str) -> list[str]:
        """Spaces part ids and symbols too, but not words. The user's ids may hold commas."""
        if self._with_id(whole):
            return [whole]
        single = []
        for part in text.searches_in(whole):
            words = text.bare(part).split()
            single += words if words[1:] and all(map(self._is_id_or_symbol, words)) else [part]
        return single

    def one(self, search: str) -> tuple[list[Match], str]:
        """Its matches, and a sentence if they are none or not what was asked for."""
        id_ = text.bare(search)
        itself, kind = self._with_id(search) or self._with_id(id_), genes.kind_of_id(id_)
        # "methanogenesis" is an id and a word, and 2.7.1.- an id and a class.
        if itself and ((kind and "-" not in id_) or not self.members):
            return itself, ""
        meant = genes.by_symbol(search)
        if kind and not meant:
            return self._by_id(id_, kind)
        if meant:
            own = self._of_genes(meant, search)
            found = itself + own + (self._by_words(search) if self.members or not own else [])
        else:
            meant = genes.by_symbol(search, any_case=True)
            found = itself + self._by_words(search) + self._of_genes(meant, search)
        if not (found or meant):
            named = next(filter(None, map(genes.by_enzyme_name, self._readings(search))), {})
            found = self._of_genes(named, search)
            if named and not found:
                enzymes = some((_titled("enzymes", ec) for ec in named["enzymes"]), 3)
                return [], f"{search!r} names {enzymes}, but {self._among} show no such enzyme."
        return found, "" if found else self._why_not(search, meant)

    def lacking(self, kinds: Iterable[str]) -> str:
        is_atlas = all(each.source in atlas.other_reportable() for each in self.dataset.organisms)
        titles = " or ".join(TITLES[kind] for kind in kinds)
        return f"{'The atlas has' if is_atlas else 'These data have'} no {titles}"

    @property
    def _among(self) -> str:
        *others, last = (TITLES[kind] for kind in self.wanted)
        return f"the {', '.join(others)}{' and ' * bool(others)}{last} of these organisms"

    def _is_id_or_symbol(self, word: str) -> bool:
        is_symbol = not word.islower() and bool(genes.by_symbol(word))
        return bool(genes.kind_of_id(text.bare(word))) or is_symbol or bool(self._with_id(word))

    def _with_id(self, id_: str) -> list[Match]:
        return self._matches({kind: own.with_id(id_) for kind, own in self.wanted.items()})

    def _by_id(self, id_: str, kind: str) -> tuple[list[Match], str]:
        """For a class of enzymes, or an id that the wanted kinds lack."""
        meant = genes.by_id(id_)
        id_ = meant[kind][0]
        if kind == "modules" and kind in self.every:
            if (module := self.every[kind].modules.get(id_)) is None:
                return [], f"There is no module {id_}."
            found = self._members_of(module)
        elif kind in self.wanted:
            # GH5 finds its subfamilies, and an old EC number the new one.
            subfamilies = [each for each in self.wanted[kind].names if each.startswith(id_ + "_")]
            found = self._matches({kind: meant[kind] + subfamilies})
        else:
            found = self._of_genes(meant, id_)
        if not found:
            return [], self._why_not(id_, meant)
        stand_ins = [match.id for match in found if match.kind == "reactions"]
        if kind != "kos" or kind in self.every or not stand_ins:
            return found, ""
        reactions = "reactions are" if stand_ins[1:] else "reaction is"
        return found, f"{self.lacking([kind])}. For {_titled(kind, id_)}, the {reactions} " + (
            f"{some(stand_ins)}."
        )

    def _readings(self, search: str) -> list[text.Fits]:
        """What goes straight into a figure or a model must not be a guess at a misspelt word."""
        is_browsing = self.members or self.wanted.keys() <= set(DEFINED)
        return list(text.readings(search))[: None if is_browsing else 1]

    def _by_words(self, search: str) -> list[Match]:
        for fits in self._readings(search):
            named = {kind: own.fitting(fits) for kind, own in self.every.items()}
            found = self._matches(named)
            found.sort(key=lambda match: text.folded(match.name) != text.folded(search))
            found += self._matches({kind: own.in_class(fits) for kind, own in self.wanted.items()})
            for kind in DEFINED if self.members else ():
                for id_ in named.get(kind, ()):
                    found += self._members_of(self.every[kind].modules[id_])
            if found:
                return found
        return []

    def _members_of(self, module: Module) -> list[Match]:
        ids = [*module.kos, *sorted(module.reactions)]
        return self._matches(dict.fromkeys(self.wanted, ids), module.name)

    def _of_genes(self, meant: Ids, search: str) -> list[Match]:
        """The genes themselves or, where the data have another kind, their like in that kind."""
        if not meant:
            return []
        own_kind = next(iter(meant))
        found = self._matches({own_kind: meant[own_kind]})
        if self.members or own_kind not in self.wanted:
            found += self._matches({k: ids for k, ids in meant.items() if k != own_kind}, search)
        if self.members or self.wanted.keys() <= set(DEFINED):
            # A KO's reactions are also those of other genes, in other modules.
            ids = {*meant[own_kind], *(meant["kos"] if own_kind == "enzymes" else ())}
            holders = {
                kind: [
                    id_
                    for id_, module in own.modules.items()
                    if not (ids.isdisjoint(module.kos) and ids.isdisjoint(module.reactions))
                ]
                for kind, own in self.wanted.items()
            }
            found += self._matches(holders, search)
        return found

    def _matches(self, ids: Mapping[str, Iterable[str]], via: str = "") -> list[Match]:
        """Of these ids, those that are of a wanted kind and in the data."""
        return [
            Match(kind, id_, self.wanted[kind].names[id_], via)
            for kind, own in ids.items()
            for id_ in (own if kind in self.wanted else ())
            if id_ in self.wanted[kind].names
        ]

    def _why_not(self, search: str, meant: Ids) -> str:
        if not meant:
            return (
                f"Nothing is called {search!r} among {self._among}. Try a gene's "
                "symbol (nifH), an EC number, an id, or the beginning of a word."
            )
        kind, ids = next((each for each in meant.items() if each[1]), next(iter(meant.items())))
        what = some((_titled(kind, id_) for id_ in ids), 3)
        what = what if search in ids else f"{search!r}, which is {what}"
        if self.wanted.keys() <= set(DEFINED) and kind != "modules":
            return f"None of the {' or '.join(self.wanted)} has a step with {what}."
        if kind in self.wanted:
            return f"None of these organisms has {what}."
        if kind in self.every:
            return f"Among {self._among}, nothing stands for {what}."
        if not (reactions := meant.get("reactions")) or "reactions" not in self.wanted:
            return f"{self.lacking([kind])}, and nothing among {self._among} stands for {what}."
        return (
            f"{self.lacking([kind])}, and none of these organisms has a reaction of {what}: "
            f"{some(reactions)}."
        )


def _titled(kind: str, id_: str) -> str:
    name = atlas.reaction_names().get(id_) or family_names(kind, [id_], {})[0]
    return id_ if name == id_ else f"{id_} ({name})"
