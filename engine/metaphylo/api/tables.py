"""What each organism has, as one matrix."""

import numpy as np
import pandas as pd

from metaphylo import memory
from metaphylo.analyses.modules import definitions
from metaphylo.analyses.modules.characters import TITLES as TITLES
from metaphylo.analyses.modules.characters import Characters, characters, kinds_of
from metaphylo.api import reporting
from metaphylo.api.arguments import Data, Kind, kind_of
from metaphylo.api.job import job
from metaphylo.api.reporting import counted
from metaphylo.api.writing import DECIMALS, SHARES
from metaphylo.model.dataset import Dataset


@job(writer=SHARES)
def table(dataset: Data, of: Kind = None) -> pd.DataFrame:
    """Organisms × reactions, modules or gene families.

    A value is 0 or 1, or a module's completeness from 0 to 1; it is NaN where it cannot be known.

    >>> metaphylo.table(metaphylo.load(organisms="eco,mja"), "modules")["M00567"].to_dict()
    {'eco': 0.0, 'mja': 1.0}
    """
    of = kind_of(dataset, of)
    found = characters_of(dataset, of)
    if of == "modules":
        values = found.values.astype(float).round(DECIMALS)
    else:
        values = found.values if np.isnan(found.values).any() else found.values.astype(np.int32)
    reporting.answer(f"{counted(len(dataset), 'organism')} by {len(found.ids):,} {TITLES[of]}.")
    organisms = pd.Index(found.organisms, name="organism")
    return pd.DataFrame(values, organisms, list(found.ids), copy=False)


def kinds_in(dataset: Dataset) -> dict[str, str]:
    """The kinds that these organisms have anything of, with titles for a menu."""
    return {kind: TITLES[kind][0].upper() + TITLES[kind][1:] for kind in kinds_of(dataset)}


def characters_of(dataset: Dataset, of: str) -> Characters:
    """Nothing is compared, so the rule for mixed sources and its warning do not apply."""
    key = ("characters", dataset.digest, of)
    found = memory.results.remember(key, lambda: characters(dataset, of))
    release = {"definitions": definitions.release()} if of == "modules" else {}
    reporting.record(dataset, of=of, **release)
    reporting.note(*found.notes)
    return found
