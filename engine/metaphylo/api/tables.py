"""What each organism has, as one matrix."""

from dataclasses import replace
from itertools import compress
from typing import Annotated

import numpy as np
import pandas as pd

from metaphylo import memory
from metaphylo.analyses.modules import definitions
from metaphylo.analyses.modules.characters import TITLES as TITLES
from metaphylo.analyses.modules.characters import Characters, characters, kinds_of
from metaphylo.analyses.modules.formulas import Shares
from metaphylo.api import reporting
from metaphylo.api.arguments import SHARE, Data, Kind, ModuleShare, kind_of
from metaphylo.api.job import job
from metaphylo.api.options import Option
from metaphylo.api.reporting import counted
from metaphylo.api.writing import DECIMALS, SHARES
from metaphylo.errors import InputError, some
from metaphylo.model.dataset import Dataset


@job(writer=SHARES)
def table(
    dataset: Data,
    of: Kind = None,
    *,
    counts: Annotated[bool, Option("Gene families: copy numbers, in place of 0 and 1.")] = False,
    transpose: Annotated[
        bool, Option("A column for each organism, as in Scoary and Count.")
    ] = False,
    module_share: ModuleShare = SHARE,
) -> pd.DataFrame:
    """Organisms × functions, reactions, modules or gene families.

    A value is 0 or 1, or a module's completeness from 0 to 1; it is NaN where it cannot be known.

    >>> metaphylo.table(metaphylo.load(organisms="eco,mja"), "modules")["M00567"].to_dict()
    {'eco': 0.0, 'mja': 1.0}
    """
    of = kind_of(dataset, of)
    found = characters_of(dataset, of, module_share)
    if counts:
        found = replace(found, values=_copy_numbers(dataset, found))
    if of == "modules":
        values = found.shares.astype(float).round(DECIMALS)
    else:
        values = found.values if np.isnan(found.values).any() else found.values.astype(np.int32)
    reporting.answer(f"{counted(len(dataset), 'organism')} by {len(found.ids):,} {TITLES[of]}.")
    if transpose:
        return pd.DataFrame(values.T, pd.Index(found.ids, name="id"), list(found.organisms))
    organisms = pd.Index(found.organisms, name="organism")
    return pd.DataFrame(values, organisms, list(found.ids), copy=False)


def _copy_numbers(dataset: Dataset, found: Characters) -> Shares:
    """An organism whose files only said that it has a family gets NaN there, and not 1."""
    families = dataset.families.get(found.of)
    if families is None or not families.counted.any():
        known = [name for name in dataset.vocabularies if dataset.families[name].counted.any()]
        advice = (
            f"Choose {' or '.join(known)}"
            if known
            else "Their source gave only presence and absence, or was imported before metaphylo 0.3"
        )
        raise InputError(f"These organisms have no copy numbers of {TITLES[found.of]}. {advice}")
    values = np.where(found.values == 0, 0, np.nan).astype(np.float32)
    cells = np.ix_(families.counted, np.array([found.position[id_] for id_ in families.ids]))
    values[cells] = families.counts()[families.counted]
    if unknown := list(compress(dataset.ids, ~families.counted)):
        reporting.warn(f"No copy numbers are known for {some(unknown)}, so their cells are empty.")
    return values


def kinds_in(dataset: Dataset) -> dict[str, str]:
    """The kinds that these organisms have anything of, with titles for a menu."""
    return {kind: TITLES[kind][0].upper() + TITLES[kind][1:] for kind in kinds_of(dataset)}


def characters_of(dataset: Dataset, of: str, share: float = SHARE) -> Characters:
    """Nothing is compared, so the rule for mixed sources and its warning do not apply."""
    key = ("characters", dataset.digest, of, share)
    found = memory.results.remember(key, lambda: characters(dataset, of, share))
    release = {"definitions": definitions.release()} if of == "modules" else {}
    reporting.record(dataset, of=of, **release)
    reporting.note(*found.notes)
    return found
