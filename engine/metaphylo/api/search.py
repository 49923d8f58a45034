"""Finding functions, modules, reactions and gene families by any of their names."""

from typing import Annotated

import pandas as pd

from metaphylo.analyses.modules.characters import KINDS
from metaphylo.analyses.search import Match, find
from metaphylo.api import reporting
from metaphylo.api.arguments import Data
from metaphylo.api.job import job
from metaphylo.api.options import Option
from metaphylo.errors import InputError


@job()
def search(
    dataset: Data,
    text: Annotated[
        str, Option("Gene symbols, words, EC numbers or ids. Commas part several searches.", "TEXT")
    ],
    of: Annotated[str | None, Option("Only this kind. Default: all.", "KIND", KINDS)] = None,
) -> pd.DataFrame:
    """What these organisms have by this name, best first. ``via`` tells of an indirect match.

    A module or function brings its genes and reactions, and a gene the modules that hold it.

    >>> metaphylo.search(metaphylo.load(), "GAL1", "reactions")["name"].to_dict()
    {'R01092': 'galactokinase'}
    """
    found = find(dataset, text, [of] if of else None)
    if not found.matches:
        raise InputError(" ".join(found.misses).removesuffix(".") or "Give something to search for")
    reporting.record(dataset)
    reporting.warn(*found.misses)
    reporting.answer(f"Found: {len(found.matches):,}.")
    return pd.DataFrame(found.matches, columns=Match._fields).set_index("id")
