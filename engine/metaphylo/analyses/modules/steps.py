"""One module in one organism: its steps, and the genes behind each."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from metaphylo.analyses.modules import formulas, names
from metaphylo.analyses.modules.characters import genes_by_reaction, reportable
from metaphylo.analyses.modules.completeness import reading
from metaphylo.analyses.modules.definitions import Module
from metaphylo.analyses.modules.formulas import Formula, Group
from metaphylo.model.dataset import Dataset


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
    """For a dataset of one organism. Of a module with several routes, the most complete."""
    (id_,), by_kos = organism.ids, bool(organism.kos.listed[0])
    index = organism.catalogue.reactions
    own = set(organism.kos.ids if by_kos else compress(index.items, organism.has(index)[0]))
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

    route = module.formula
    while _has_routes(route):
        assert isinstance(route, Group)
        shares = [share(formulas.judgeable_part(part, showing)) for part in route.parts]
        route = route.parts[int(np.nan_to_num(shares, nan=-1).argmax())]
    rows = []
    for number, step in enumerate(formulas.steps_of(route), 1):
        kos, visible = list(formulas.kos_in(step)), formulas.known_part(step, showing)
        ids = list(dict.fromkeys(each for ko in kos for each in found.get(ko, ())))
        genes = dict.fromkeys(gene for each in ids for gene in genes_of.get(each, ()))
        rows.append(
            ModuleStep(
                number,
                names.reaction_name_in(module, [ko for ko in kos if found.get(ko)] or kos),
                round(share(visible), 4),
                ", ".join(f"{each} ×{copies(each)}" if copies(each) > 1 else each for each in ids),
                ", ".join(missing(visible) if visible else ()),
                ", ".join(genes),
                formulas.text_of(step),
            )
        )
    return rows


def _has_routes(formula: Formula) -> bool:
    """Whether it is a choice between series of steps."""
    return (
        isinstance(formula, Group)
        and formula.kind == "alternatives"
        and any(len(formulas.steps_of(part)) > 1 for part in formula.parts)
    )
