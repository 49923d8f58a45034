"""KEGG's modules, our functions and the user's own.

The modules are read as the kegg-pathways-completeness package (EMBL-EBI) lists them.
"""

import csv
import re
import tomllib
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from metaphylo.analyses.modules import formulas, lineages
from metaphylo.analyses.modules.formulas import Formula, Group
from metaphylo.analyses.modules.grammar import parse
from metaphylo.errors import InputError, some
from metaphylo.model.dataset import Dataset
from metaphylo.model.own_functions import OwnFunction
from metaphylo.sources import atlas

PACKAGE = "kegg-pathways-completeness"
OWN_GROUP = "Your functions"
_TABLE = "kegg_pathways_completeness/pathways_data/modules_table.tsv"
_MODULE = re.compile(r"M\d{5}")
_USUAL_ID = re.compile(
    r"(?:(?:ko|rn|md|ec):? ?)?([KRM]\d{5}|\d+(?:\.(?:n?\d+|-)){3}|COG\d{4}|PF\d{5}(?=\.\d+$|$)|"
    r"(?:GH|GT|PL|CE|AA|CBM)\d+(?:_\d+)?)(?:(?<=PF\d{5})\.\d+)?",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Module:
    """A module of KEGG, or a function, which is a module of our own or the user's."""

    id: str
    name: str
    category: str
    """KEGG's class, such as "Energy metabolism; Methane metabolism", or a function's group."""
    formula: Formula
    reactions: frozenset[str]
    kind: str = "module"
    lineages: frozenset[str] = frozenset()
    """Those that it is limited to, if any."""
    gaps: frozenset[str] = frozenset()
    """The lineages whose genes for it are not all known, so that none can be said to lack it."""
    by_reactions: Formula | None = None
    """What stands for the formula where an organism has no KOs, if not each KO's reactions."""
    can_be_estimated: bool = True
    source: str = ""
    words: str = ""
    """What else a search finds it by."""

    @cached_property
    def kos(self) -> tuple[str, ...]:
        """The ids that count, in the order of the steps. A function's need not be KOs."""
        return tuple(dict.fromkeys(formulas.terms_in(self.formula)))

    @cached_property
    def fewest_kos(self) -> int:
        """How many genes the shortest way through it needs."""
        return formulas.fewest_terms(self.formula)

    def reactions_of(self, ko: str, reportable: Container[str]) -> set[str]:
        """Of a KO's reportable reactions, those in this module, or all if none is.

        A reaction that is too new for the atlas's prokaryotes does not stand alone: lists made
        before it have its forerunner.
        """
        own = {reaction for reaction in atlas.ko_reactions().get(ko, ()) if reaction in reportable}
        inside = own & self.reactions
        is_established = not inside.isdisjoint(atlas.load().sources[atlas.MAIN_SOURCE].reportable)
        return inside if is_established else own


@cache
def modules() -> Mapping[str, Module]:
    """By id, in that order. The package's table is read; none of its code is run."""
    text = Path(str(distribution(PACKAGE).locate_file(_TABLE))).read_text(encoding="utf-8")
    rows = {row["module"]: row for row in csv.DictReader(text.splitlines(), delimiter="\t")}
    added = _read("key_steps.toml")
    lineage = {id_: word for word, ids in added["lineages"].items() for id_ in ids.split()}

    @cache
    def module(id_: str) -> Module:
        row, reactions = rows[id_], set(atlas.module_reactions().get(id_, ()))

        def term(text: str) -> Formula:
            if not _MODULE.fullmatch(text):
                return text
            reactions.update(module(text).reactions)
            return Group("module", (module(text).formula,), text)

        keys = added["keys"].get(id_, "").split()
        formula = formulas.with_keys(parse(row["definition"], term), keys)
        name, category = added["names"].get(id_, row["name"]), row["class"].partition("; ")[2]
        limits = lineages.named_in(f"{name} {category} {lineage.get(id_, '')}")
        return Module(
            id_,
            name,
            category,
            formula,
            frozenset(reactions),
            lineages=limits,
            can_be_estimated=id_ not in added["estimates"]["impossible"].split(),
        )

    return {id_: module(id_) for id_ in sorted(rows)}


def functions(dataset: Dataset | None = None) -> Mapping[str, Module]:
    """By id, group by group. The dataset's own come first, and replace ours of the same id."""
    return _with_own(dataset.functions) if dataset is not None and dataset.functions else _ours()


def definitions(dataset: Dataset, of: str) -> Mapping[str, Module]:
    return modules() if of == "modules" else functions(dataset)


def definition(dataset: Dataset, id_: str) -> Module:
    return functions(dataset).get(id_) or modules()[id_]


def own_function(given: OwnFunction) -> Module:
    """Refuses a formula that cannot be read."""
    try:
        formula = parse(given.formula, _term)
    except InputError as error:
        raise InputError(f"the formula of {given.name!r} cannot be read: {error}") from error
    keys = [_spelt(key) for key in given.keys]
    if foreign := sorted(set(keys).difference(formulas.terms_in(formula))):
        raise InputError(f"the key step {some(foreign)} of {given.name!r} is not in its formula")
    formula, group = formulas.with_keys(formula, keys), given.group or OWN_GROUP
    reactions = _reactions_of_modules(given.formula)
    return Module(given.id, given.name, group, formula, reactions, "function", source="your table")


def release() -> str:
    return f"{PACKAGE}-{distribution(PACKAGE).version}"


def in_order(dataset: Dataset, ids: Iterable[str]) -> list[str]:
    """Functions by group, then modules by class. Energy comes first: it tells how a cell lives."""
    place = {id_: at for at, id_ in enumerate(functions(dataset))}

    def rank(id_: str) -> tuple[int, bool, str, str]:
        category = definition(dataset, id_).category
        return place.get(id_, len(place)), not category.startswith("Energy"), category, id_

    return sorted(ids, key=rank)


def modules_holding(id_: str) -> tuple[Module, ...]:
    """The modules with this KO or reaction."""
    return _holders().get(id_, ())


@cache
def _holders() -> dict[str, tuple[Module, ...]]:
    holders: dict[str, tuple[Module, ...]] = {}
    for module in modules().values():
        for id_ in (*module.kos, *module.reactions):
            holders[id_] = (*holders.get(id_, ()), module)
    return holders


@cache
def _ours() -> Mapping[str, Module]:
    found = {}
    for group, members in _read("functions.toml").items():
        for id_, entry in members.items():
            estimate = entry.get("reactions")
            by_reactions = parse(estimate) if estimate else None
            named = formulas.terms_in(by_reactions) if by_reactions else ()
            found[id_] = Module(
                id_,
                entry["name"],
                group,
                parse(entry["formula"], _term),
                frozenset(named) or _reactions_of_modules(entry["source"]),
                "function",
                lineages=lineages.named_in(entry.get("lineage", "")),
                gaps=lineages.named_in(entry.get("gaps", "")),
                by_reactions=by_reactions,
                can_be_estimated=estimate != "",
                source=entry["source"],
                words=entry.get("words", ""),
            )
    return found


@lru_cache(maxsize=8)
def _with_own(given: tuple[OwnFunction, ...]) -> Mapping[str, Module]:
    groups = list(dict.fromkeys(each.group for each in given))
    own = {e.id: own_function(e) for e in sorted(given, key=lambda e: groups.index(e.group))}
    return own | {id_: each for id_, each in _ours().items() if id_ not in own}


def _term(text: str) -> Formula:
    """In a function, a module stands for its steps."""
    if not _MODULE.fullmatch(id_ := _spelt(text)):
        return id_
    if id_ not in modules():
        raise InputError(f"KEGG has no module {id_}")
    return modules()[id_].formula


def _spelt(text: str) -> str:
    """As datasets hold it: K00399 for ko:k00399. The user's own ids stay as they are."""
    usual = _USUAL_ID.fullmatch(text)
    return usual[1].upper().replace(".N", ".n") if usual else text


def _reactions_of_modules(text: str) -> frozenset[str]:
    known = atlas.module_reactions()
    return frozenset(each for id_ in _MODULE.findall(text) for each in known.get(id_, ()))


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))
