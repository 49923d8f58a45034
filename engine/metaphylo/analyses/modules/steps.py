"""The evidence for a module or a function: its steps, who lacks each, and the genes behind them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from metaphylo.analyses.modules import formulas, names
from metaphylo.analyses.modules.characters import genes_by_reaction
from metaphylo.analyses.modules.definitions import Module, modules
from metaphylo.analyses.modules.formulas import Formula, Group, Shares
from metaphylo.analyses.modules.readings import Inventory, Reading, reading, vocabulary_of
from metaphylo.model.arrays import Bools, Ints
from metaphylo.model.dataset import Dataset

ESTIMATE = "; estimated from reactions"
_NONE_OF = "none of "
Path = tuple[Formula, ...]


class ModuleStep(NamedTuple):
    step: int
    name: str
    key: bool
    """Whether an organism cannot have the module without it."""
    completeness: float
    """The mean. NaN where the organisms' source cannot report it."""
    lacking: int
    """How many of the organisms lack some of it."""
    organisms: int
    """How many were judged by this step."""
    found: str
    """The ids that show it: the formula's own or, in an estimate, reactions."""
    missing: str
    """The ids that would complete the step by the shortest way."""
    genes: str
    definition: str
    estimated: bool


def steps_in(inventory: Inventory, module: Module, *, with_genes: bool = True) -> list[ModuleStep]:
    """Along the path that these organisms have most of.

    Organisms that were annotated in different ways get a run of steps each.
    """
    alike: dict[tuple[object, ...], tuple[Reading, Ints]] = {}
    for annotation, rows in inventory.annotations.items():
        seen = reading(module, annotation)
        key = annotation.is_estimate, seen.whole, *map(frozenset, seen.showing.values())
        alike[key] = seen, np.union1d(rows, alike[key][1]) if key in alike else rows
    runs = sorted(alike.values(), key=lambda run: (run[0].visible is None, -len(run[1])))
    runs = [run for run in runs if run[0].visible is not None] or runs[:1]
    return [
        step for seen, rows in runs for step in _steps(inventory, module, seen, rows, with_genes)
    ]


def in_one_line(inventory: Inventory, module: Module) -> str:
    """Such as "Has nirK, norB. Lacks nosZ (key) in 3 of 5"."""
    steps = [step for step in steps_in(inventory, module, with_genes=False) if step.organisms]
    had, lacked = [], []
    for step in steps:
        label = step.name.partition(": ")[0]
        count = f" in {step.lacking:,} of {step.organisms:,}" * (len(inventory.dataset) > 1)
        if label.startswith(_NONE_OF):
            ruled_out = f"Ruled out by {label.removeprefix(_NONE_OF)}{count}"
            lacked += [ruled_out] * bool(step.lacking)
        elif step.lacking:
            lacked.append(f"Lacks {'part of ' * bool(step.completeness and not count)}{label}")
            lacked[-1] += " (key)" * step.key + count
        else:
            had.append(label)
    parts = [f"Has {'; '.join(had)}"] * bool(had) + lacked if steps else ["No step can be judged"]
    return ". ".join(parts) + ESTIMATE * bool(inventory.estimated.any())


def _steps(
    inventory: Inventory, module: Module, seen: Reading, rows: Ints, with_genes: bool
) -> Iterator[ModuleStep]:
    dataset, has = inventory.dataset, inventory.shown(seen, rows)
    is_estimate = bool(inventory.estimated[rows[0]])
    named = [dataset.ids[row] for row in rows] if with_genes else []
    genes = {id_: _genes_by_id(dataset, id_, is_estimate) for id_ in named}
    path = _best_path(seen.whole, seen, has)
    for number, step in enumerate(path, 1):
        terms = list(dict.fromkeys(formulas.terms_in(step, barred=True)))
        visible, shares = _visible(step, seen), _shares(step, seen, has)
        ids = dict.fromkeys(id_ for term in terms for id_ in sorted(seen.showing.get(term, ())))
        counts = {id_: n for id_ in ids if (n := int(inventory.holders([id_])[rows].sum()))}
        missing = Counter(_missing(visible, has, np.ones(len(rows), bool))) if visible else {}
        usual = sorted(terms, key=lambda term: -has[term].sum() if term in has else 1)
        yield ModuleStep(
            number,
            _name(dataset, step, usual),
            any(formulas.conditions_in(step)),
            np.nan if shares is None else round(float(shares.mean()), 4),
            0 if shares is None else int((shares < 1 - formulas.ROUNDING).sum()),
            0 if shares is None else len(rows),
            _found(dataset, rows, counts),
            ", ".join(missing),
            _genes(genes, counts, len(rows)),
            formulas.text_of(step),
            is_estimate,
        )


def _visible(step: Formula, seen: Reading) -> Formula | None:
    return formulas.known_part(step, seen.showing)


def _shares(step: Formula, seen: Reading, has: Mapping[str, Shares]) -> Shares | None:
    """What must be absent is a step that those have who lack it."""
    if (visible := _visible(step, seen)) is None:
        return None
    if formulas.kind_of(visible) == "without":
        return (formulas.evaluate(visible, has, strict=True) == 0).astype(np.float32)
    return formulas.evaluate(visible, has)


def _missing(formula: Formula, has: Mapping[str, Shares], asked: Bools) -> Iterator[str]:
    """For the organisms that are ``asked``, each by the alternative that it has most of."""
    if isinstance(formula, str):
        yield from [formula] * bool((has[formula][asked] == 0).any())
    elif formula.kind == "alternatives":
        parts = sorted(formula.parts, key=formulas.fewest_terms)
        best = np.argmax([formulas.evaluate(part, has) for part in parts], axis=0)
        for at, part in enumerate(parts):
            yield from _missing(part, has, asked & (best == at))
    elif formula.kind != "without":
        for part in formula.parts:
            yield from _missing(part, has, asked)


def _found(dataset: Dataset, rows: Ints, counts: Mapping[str, int]) -> str:
    if len(rows) > 1:
        return ", ".join(f"{id_} in {count:,}" for id_, count in counts.items())
    copies = dataset.genes_of(dataset.ids[rows[0]]).copies
    return ", ".join(f"{id_} ×{copies(id_)}" if copies(id_) > 1 else id_ for id_ in counts)


def _genes_by_id(
    dataset: Dataset, organism: str, is_estimate: bool
) -> Mapping[str, tuple[str, ...]]:
    by_id = dataset.genes.read(dataset.position[organism]).by_id
    return {**genes_by_reaction(dataset, organism), **by_id} if is_estimate else by_id


def _genes(
    genes: Mapping[str, Mapping[str, tuple[str, ...]]], ids: Mapping[str, int], organisms: int
) -> str:
    own = {
        organism: ", ".join(dict.fromkeys(gene for id_ in ids for gene in by_id.get(id_, ())))
        for organism, by_id in genes.items()
    }
    listed = [f"{id_}: {text}" if organisms > 1 else text for id_, text in own.items() if text]
    return "; ".join(listed)


def _name(dataset: Dataset, step: Formula, terms: list[str]) -> str:
    """After the id that most of the organisms have."""
    if isinstance(step, Group) and (named := list(_modules_in(step))):
        return " or ".join(modules()[id_].name for id_ in named)
    vocabulary = vocabulary_of(terms[0])
    given = dataset.families[vocabulary].names if vocabulary in dataset.families else {}
    if formulas.kind_of(step) == "without":
        return _NONE_OF + ", ".join(names.ko_symbol(term) or term for term in terms)
    if vocabulary == "kos":
        return names.ko_name(terms[0], given.get(terms[0], ""))
    if vocabulary == "reactions":
        return dataset.catalogue.reaction_title(terms[0])
    usual = names.enzyme_name(terms[0]) if vocabulary == "enzymes" else terms[0]
    return given.get(terms[0], usual)


def _modules_in(formula: Group) -> Iterator[str]:
    if formula.module:
        yield formula.module
    for part in () if formula.module else formula.parts:
        yield from _modules_in(part) if isinstance(part, Group) else ()


def _best_path(whole: Formula, seen: Reading, has: Mapping[str, Shares]) -> Path:
    """By key steps, then by the mean. A route that cannot be seen is no choice."""

    def worth(path: Path) -> tuple[float, float]:
        shares = [(step, _shares(step, seen, has)) for step in path]
        known = [(step, own) for step, own in shares if own is not None]
        keys = [own == 1 for step, own in known if any(formulas.conditions_in(step))]
        means = [own.mean() for step, own in known if formulas.kind_of(step) != "without"]
        passing = float(np.all(keys, axis=0).mean()) if keys else 1
        return (round(passing, 1), float(np.mean(means))) if means else (-1, -1)

    def paths(formula: Formula, is_outermost: bool) -> list[Path]:
        """The best of each length. A choice between single enzymes stays one step."""
        if isinstance(formula, str) or formula.kind not in ("steps", "alternatives"):
            return [(formula,)]
        if formula.kind == "alternatives":
            visible = formulas.judgeable_part if is_outermost else formulas.known_part
            routes = [p for p in formula.parts if visible(p, seen.showing)] or formula.parts
            found = [path for route in routes for path in paths(route, is_outermost)]
            return [(formula,)] if all(len(path) == 1 for path in found) else best(found)
        found = [()]
        for part in formula.parts:
            found = best([path + more for more in paths(part, False) for path in found])
        return found

    def best(found: list[Path]) -> list[Path]:
        lengths = {len(path): [each for each in found if len(each) == len(path)] for path in found}
        return [max(own, key=worth) if own[1:] else own[0] for own in lengths.values()]

    return max(paths(whole, True), key=worth)
