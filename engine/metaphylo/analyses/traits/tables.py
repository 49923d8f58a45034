"""The table of findings: each character's names, counts, effect, p and q."""

from collections.abc import Iterable
from functools import cache

import numpy as np
import pandas as pd

from metaphylo.analyses.modules.characters import DEFINED, Characters, genes_behind
from metaphylo.analyses.modules.definitions import modules_holding
from metaphylo.analyses.traits.association import Association
from metaphylo.analyses.traits.trait import Trait
from metaphylo.errors import some
from metaphylo.model.arrays import Bools, Floats, Ints
from metaphylo.model.dataset import Dataset
from metaphylo.sources import atlas

_ROWS_WITH_GENES = 50


def table(
    dataset: Dataset, characters: Characters, trait: Trait, groups: Ints, found: Association
) -> pd.DataFrame:
    """The characters come ranked."""
    values = np.array([trait.values[id_] for id_ in dataset.ids])
    present, absent = characters.values == 1, characters.values < 1
    effect, low, high = map(_rounded, _effects(found, values))
    columns: dict[str, object] = {"name": characters.names, "group": groups, "effect": effect}
    columns |= {"p": found.p, "q": _rounded(found.q), "effect_low": low, "effect_high": high}
    columns["effect_unit"] = "probability" if trait.classes else trait.column
    if trait.classes:
        for side, rows in (("with", values == 1), ("without", values == 0)):
            having = np.count_nonzero(present & rows[:, None], axis=0)
            known = having + np.count_nonzero(absent & rows[:, None], axis=0)
            columns[f"present_{side}"], columns[f"known_{side}"] = having, known
            shares = characters.completeness
            sums = having if shares is None else np.nansum(shares[rows], axis=0)
            columns[f"mean_{side}"] = _mean(sums, known)
    else:
        for side, has in (("present", present), ("absent", absent)):
            columns[side] = has.sum(axis=0)
            columns[f"mean_{side}"] = _mean(np.einsum("i,ij->j", values, has), has.sum(axis=0))
    if characters.of in DEFINED:
        columns["estimated"] = bool(characters.estimated.any())
    else:
        columns["modules"] = [_modules(id_) for id_ in characters.ids]
        if characters.of in ("reactions", "enzymes"):
            columns["kos"] = [" ".join(_kos().get(id_, ())) for id_ in characters.ids]
        has_genes = len(dataset.genes.data) or any(each.genes for each in dataset.organisms)
        rows_with_genes = _ROWS_WITH_GENES if has_genes else 0
        columns["genes"] = [
            _genes(dataset, id_, present[:, column]) if column < rows_with_genes else ""
            for column, id_ in enumerate(characters.ids)
        ]
    return pd.DataFrame(columns, pd.Index(characters.ids, name="id"))


def _effects(found: Association, values: Floats) -> Floats:
    """Each effect and the ends of its 95% interval. A slope can overshoot the trait's range."""
    ends = found.effect + np.outer([-1.96, 1.96], found.error)
    return np.clip([found.effect, *ends], -np.ptp(values), np.ptp(values))


def _mean(sums: Floats | Ints, counts: Ints) -> list[float]:
    return _rounded(sums / np.where(counts, counts, np.nan))


def _rounded(values: Iterable[float]) -> list[float]:
    """The last digits depend on the machine."""
    return [float(f"{value:.4g}") for value in values]


def _modules(id_: str) -> str:
    return "; ".join(f"{module.id} {module.name}" for module in modules_holding(id_))


def _genes(dataset: Dataset, id_: str, present: Bools) -> str:
    """Those of one organism that has the character, if its file named them."""
    for row in np.flatnonzero(present)[:3]:
        if genes := genes_behind(dataset, dataset.ids[row], id_):
            return f"{dataset.ids[row]}: {some(genes, 3)}"
    return ""


@cache
def _kos() -> dict[str, list[str]]:
    """By reaction and by EC number."""
    kos: dict[str, list[str]] = {}
    for links in (atlas.ko_reactions(), atlas.ko_enzymes()):
        for ko in sorted(links):
            for id_ in links[ko]:
                kos.setdefault(id_, []).append(ko)
    return kos
