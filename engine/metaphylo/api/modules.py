"""What each organism can do: KEGG modules."""

from typing import Annotated

import numpy as np
import pandas as pd

from metaphylo.analyses.modules import definitions
from metaphylo.analyses.modules.characters import Characters
from metaphylo.analyses.modules.completeness import share_text
from metaphylo.analyses.modules.search import found_by, module_named, most_telling
from metaphylo.analyses.modules.steps import ModuleStep, steps_in
from metaphylo.api import reporting
from metaphylo.api.arguments import Data, OneOrganism, id_of
from metaphylo.api.job import job
from metaphylo.api.options import Option
from metaphylo.api.pictures import Figure, Format, figure_job, picture
from metaphylo.api.reporting import counted
from metaphylo.api.tables import characters_of
from metaphylo.api.writing import DECIMALS
from metaphylo.errors import InputError, some
from metaphylo.figures.module_heatmap import module_heatmap, width_for
from metaphylo.figures.module_heatmap import most_columns as most_columns

SHOWN = 40
MOST_DRAWN = 80
MOST_ORGANISMS_DRAWN = 300
Search = Annotated[
    str,
    Option("Words such as 'methanogenesis', or ids. Commas part several searches.", "TEXT"),
]
Top = Annotated[int | None, Option(f"How many. Default: all found, else {SHOWN}.", least=1)]


@job()
def modules(dataset: Data, search: Search = "", top: Top = None) -> pd.DataFrame:
    """KEGG modules with their names and classes, and their completeness in each organism.

    Without a search, it gives those in which the organisms differ most.

    >>> found = metaphylo.modules(metaphylo.load(organisms="eco,pae"), "denitrifier")
    >>> found.loc["M00529", ["eco", "pae"]].tolist()
    [0.25, 1.0]
    """
    found = characters_of(dataset, "modules")
    chosen, fruitless = found_by(search)
    if fruitless and not chosen:
        raise InputError(
            f"No module fits {some(map(repr, fruitless))}. Search for words such as "
            "'methanogenesis', or for the id of a module, a KO or a reaction"
        )
    if fruitless:
        reporting.warn(f"No module fits {some(map(repr, fruitless))}.")
    chosen = sorted(chosen[:top] or most_telling(found, top or SHOWN), key=definitions.class_order)
    shown = found.only([found.position[module.id] for module in chosen])
    count = counted(len(chosen), "module")
    most = f"The {count} in which the organisms differ most."
    reporting.answer(f"The search finds {count}." if search.strip() else most, shown)
    ids = pd.Index(shown.ids, name="module")
    about = pd.DataFrame({"name": shown.names, "class": shown.classes}, ids)
    values = pd.DataFrame(shown.values.T.astype(float).round(DECIMALS), ids, list(shown.organisms))
    return pd.concat([about, values], axis=1)


@figure_job()
def modules_figure(
    dataset: Data,
    search: Search = "",
    top: Top = None,
    *,
    part: Annotated[
        int | None, Option("Figures: of many organisms, only this pageful, from 1.", least=1)
    ] = None,
    format: Format = "svg",
    width: Annotated[int | None, Option("In pixels.", least=200, python_only=True)] = None,
) -> Figure | bytes:
    """The heatmap of `modules`: a row for each module, and a column for each organism.

    >>> "Methanogenesis" in metaphylo.modules_figure(metaphylo.load(organisms="eco,mja"))
    True
    """
    modules(dataset, search, top)
    found: Characters = reporting.listener.get().details
    if not found.ids:
        raise InputError("These organisms have no step of any module")
    if len(found.ids) > MOST_DRAWN:
        reporting.warn(f"The figure shows the first {MOST_DRAWN} of {len(found.ids)} modules.")
        found = found.only(range(MOST_DRAWN))
    rows = sorted(range(len(dataset)), key=lambda row: dataset.organisms[row].lineage)
    width = width or width_for(min(len(rows), MOST_ORGANISMS_DRAWN))
    if len(rows) > (most := most_columns(width)):
        if search.strip():
            best = np.nan_to_num(found.values, nan=-1).max(axis=1)
            rows.sort(key=lambda row: -best[row])
        start = min(most * ((part or 1) - 1), most * ((len(rows) - 1) // most))
        rows = rows[start : start + most]
        reporting.note(
            f"Organisms {start + 1:,} to {start + len(rows):,} of {len(dataset):,} are shown, in "
            f"{'order of completeness' if search.strip() else 'taxonomic order'}."
        )
    return picture(module_heatmap(dataset, found, rows, width), format)


@job()
def module_steps(
    dataset: Data,
    module: Annotated[str, Option("An id such as M00567, or a name.", "MODULE")],
    organism: OneOrganism,
) -> pd.DataFrame:
    """A module's steps in one organism: what it has of each, what it lacks, and the genes.

    >>> steps = metaphylo.module_steps(metaphylo.load(), "M00529", "eco")
    >>> steps["completeness"].tolist()
    [1.0, 0.0, 0.0, 0.0]
    """
    chosen, own = module_named(module), dataset.select([id_of(dataset, organism)])
    found = characters_of(own, "modules")
    share, name = found.values[0, found.position[chosen.id]], own.organisms[0].name
    if np.isnan(share):
        verdict = f"cannot be judged in {name}, whose source reports too few of its steps"
    else:
        verdict = f"is {share_text(share)} in {name}"
    reporting.answer(f"{chosen.id} ({chosen.name}) {verdict}.")
    return pd.DataFrame(steps_in(own, chosen), columns=ModuleStep._fields).set_index("step")
