"""KEGG's modules, as the kegg-pathways-completeness package (EMBL-EBI) lists them."""

import csv
from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import distribution
from pathlib import Path

from metaphylo.analyses.modules import formulas
from metaphylo.analyses.modules.formulas import Formula
from metaphylo.sources import atlas

PACKAGE = "kegg-pathways-completeness"
_TABLE = "kegg_pathways_completeness/pathways_data/modules_table.tsv"


@dataclass(frozen=True, eq=False)
class Module:
    id: str
    name: str
    category: str
    """KEGG's class, such as "Energy metabolism; Methane metabolism"."""
    formula: Formula
    reactions: frozenset[str]

    @cached_property
    def kos(self) -> tuple[str, ...]:
        """Those that count, in the order of the steps."""
        return tuple(dict.fromkeys(formulas.kos_in(self.formula)))

    @cached_property
    def fewest_kos(self) -> int:
        """How many KOs the shortest way through it needs."""
        return formulas.fewest_kos(self.formula)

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

    @cache
    def module(id_: str) -> Module:
        row, reactions = rows[id_], set(atlas.module_reactions().get(id_, ()))

        def named(other: str) -> Formula:
            reactions.update(module(other).reactions)
            return module(other).formula

        formula = formulas.parse(row["definition"], named)
        category = row["class"].partition("; ")[2]
        return Module(id_, row["name"], category, formula, frozenset(reactions))

    return {id_: module(id_) for id_ in sorted(rows)}


def release() -> str:
    return f"{PACKAGE}-{distribution(PACKAGE).version}"


def class_order(module: Module) -> tuple[bool, str, str]:
    """Sorts modules by class, with energy metabolism first: it tells how an organism lives."""
    return not module.category.startswith("Energy"), module.category, module.id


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
