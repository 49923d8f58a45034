"""One module in one organism: its steps, and the genes behind each."""

import re
from collections.abc import Callable, Container
from itertools import compress, product
from typing import NamedTuple

import numpy as np

from metaphylo.analyses.modules import formulas, names
from metaphylo.analyses.modules.characters import genes_by_reaction, reportable
from metaphylo.analyses.modules.completeness import reading
from metaphylo.analyses.modules.definitions import Module, modules
from metaphylo.analyses.modules.formulas import Formula
from metaphylo.model.dataset import Dataset

Path = tuple[Formula, ...]


class ModuleStep(NamedTuple):
    step: int
    name: str
    completeness: float
    """NaN where the organism's source cannot report it."""
    found: str
    """The KOs that the organism has or, if it has no list of KOs, the reactions that show them."""
    missing: str
    """The KOs that would complete the step by the shortest way."""
    genes: str
    definition: str


def steps_in(organism: Dataset, module: Module) -> list[ModuleStep]:
    """For a dataset of one organism. The steps are those of the best path through the module."""
    (id_,), by_kos = organism.ids, bool(organism.families["kos"].annotated[0])
    index = organism.catalogue.reactions
    own = set(
        organism.families["kos"].ids if by_kos else compress(index.items, organism.has(index)[0])
    )
    known = None if by_kos else reportable(organism, organism.organisms[0].source)
    showing = reading(module, by_kos, known).showing
    found = {ko: sorted(own.intersection(ids)) for ko, ids in showing.items()}
    has = {ko: np.array(bool(ids), np.float32) for ko, ids in found.items()}
    record = organism.genes_of(id_)
    genes_of, copies = record.by_id if by_kos else genes_by_reaction(organism, id_), record.copies

    def share(formula: Formula | None) -> float:
        return np.nan if formula is None else float(formulas.evaluate(formula, has))

    def missing(formula: Formula) -> list[str]:
        if isinstance(formula, str):
            return [] if found[formula] else [formula]
        if formula.kind == "alternatives":
            return missing(max(formula.parts, key=lambda part: (share(part), -len(missing(part)))))
        return [ko for part in formula.parts for ko in missing(part)]

    def mean(path: Path) -> float:
        shares = [share(formulas.known_part(step, showing)) for step in path]
        return -1 if np.isnan(shares).all() else float(np.nanmean(shares))

    rows = []
    best = max(_paths(module.formula, showing, formulas.judgeable_part), key=mean)
    for number, step in enumerate(best, 1):
        kos, visible = list(formulas.kos_in(step)), formulas.known_part(step, showing)
        ids = list(dict.fromkeys(each for ko in kos for each in found.get(ko, ())))
        genes = dict.fromkeys(gene for each in ids for gene in genes_of.get(each, ()))
        rows.append(
            ModuleStep(
                number,
                _name(module, step, [ko for ko in kos if found.get(ko)] or kos),
                round(share(visible), 4),
                ", ".join(f"{each} ×{copies(each)}" if copies(each) > 1 else each for each in ids),
                ", ".join(missing(visible) if visible else ()),
                ", ".join(genes),
                formulas.text_of(step),
            )
        )
    return rows


def _name(module: Module, step: Formula, kos: list[str]) -> str:
    if named := re.findall(r"M\d{5}", formulas.text_of(step)):
        return " or ".join(modules()[id_].name for id_ in named)
    return names.reaction_name_in(module, kos)


def _paths(
    formula: Formula, known: Container[str], visible: Callable[..., Formula | None]
) -> list[Path]:
    """A choice between single enzymes stays one step. A route that cannot be seen is no choice."""
    if isinstance(formula, str) or formula.kind in ("subunits", "module"):
        return [(formula,)]
    if formula.kind == "steps":
        choices = [_paths(part, known, formulas.known_part) for part in formula.parts]
        return [sum(parts, ()) for parts in product(*choices)]
    routes = [part for part in formula.parts if visible(part, known)] or formula.parts
    paths = [path for route in routes for path in _paths(route, known, visible)]
    return [(formula,)] if all(len(path) == 1 for path in paths) else paths
