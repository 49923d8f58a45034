"""What each organism can do: functions and KEGG modules, and the evidence for each."""

from typing import Annotated

import numpy as np
import pandas as pd

from metaphylo.analyses.modules import definitions
from metaphylo.analyses.modules.characters import DEFINED, Characters
from metaphylo.analyses.modules.completeness import share_text, verdicts
from metaphylo.analyses.modules.definitions import Module
from metaphylo.analyses.modules.readings import Inventory
from metaphylo.analyses.modules.steps import ESTIMATE, ModuleStep, in_one_line, steps_in
from metaphylo.analyses.modules.telling import most_telling
from metaphylo.analyses.search import find
from metaphylo.api import reporting
from metaphylo.api.arguments import SHARE, Data, ModuleShare, Organisms, ids_of
from metaphylo.api.job import job
from metaphylo.api.options import Option
from metaphylo.api.pictures import Figure, Format, figure_job, picture
from metaphylo.api.reporting import counted
from metaphylo.api.tables import characters_of
from metaphylo.api.writing import DECIMALS
from metaphylo.errors import InputError, some
from metaphylo.figures.module_heatmap import module_heatmap, width_for
from metaphylo.figures.module_heatmap import most_columns as most_columns
from metaphylo.model.dataset import Dataset

SHOWN = 40
MOST_DRAWN = 80
MOST_ORGANISMS_DRAWN = 300
Search = Annotated[
    str,
    Option("Words such as 'methanogenesis', genes or ids. Commas part several searches.", "TEXT"),
]
Top = Annotated[int | None, Option(f"How many. Default: all found, else {SHOWN}.", least=1)]
Defined = Annotated[str, Option("KEGG's modules, or functions such as butyrate.", "KIND", DEFINED)]


@job()
def modules(
    dataset: Data,
    search: Search = "",
    top: Top = None,
    *,
    of: Defined = "modules",
    module_share: ModuleShare = SHARE,
) -> pd.DataFrame:
    """KEGG modules with their completeness in each organism, or functions with 0 or 1.

    Without a search, it gives those in which the organisms differ most. A search that finds only
    the other kind gives that.

    >>> pair = metaphylo.load(organisms="eco,pae")
    >>> metaphylo.modules(pair, "denitrifier").loc["M00529", ["eco", "pae"]].tolist()
    [0.25, 1.0]
    >>> metaphylo.modules(pair, of="functions").loc["denitrification", ["eco", "pae"]].tolist()
    [0.0, 1.0]
    """
    ids: list[str] = []
    if search.strip():
        of, ids = _searched(dataset, search, of)
    found = characters_of(dataset, of, module_share)
    ids = definitions.in_order(
        dataset, ids[:top] or most_telling(found, top or SHOWN, dataset, fill=True)
    )
    shown = found.only([found.position[id_] for id_ in ids])
    count = counted(len(ids), of[:-1])
    most = f"{count}, chosen to show the organisms' ways of life and where they differ most."
    reporting.answer(f"The search finds {count}." if search.strip() else most, shown)
    index = pd.Index(shown.ids, name=of[:-1])
    about = pd.DataFrame({"name": shown.names, "class": shown.classes}, index)
    values = (shown.shares if of == "modules" else shown.values).T.astype(float).round(DECIMALS)
    return pd.concat([about, pd.DataFrame(values, index, list(shown.organisms))], axis=1)


@figure_job()
def modules_figure(
    dataset: Data,
    search: Search = "",
    top: Top = None,
    *,
    of: Defined = "modules",
    module_share: ModuleShare = SHARE,
    part: Annotated[
        int | None, Option("Figures: of many organisms, only this pageful, from 1.", least=1)
    ] = None,
    format: Format = "svg",
    width: Annotated[int | None, Option("In pixels.", least=200, python_only=True)] = None,
) -> Figure | bytes:
    """The heatmap of `modules`: a row for each module or function, a column for each organism.

    >>> "Methanogenesis" in metaphylo.modules_figure(metaphylo.load(organisms="eco,mja"))
    True
    """
    modules(dataset, search, top, of=of, module_share=module_share)
    found: Characters = reporting.listener.get().details
    if not found.ids:
        raise InputError(f"These organisms have none of the {found.of}")
    if len(found.ids) > MOST_DRAWN:
        reporting.warn(f"The figure shows the first {MOST_DRAWN} of {len(found.ids)} {found.of}.")
        found = found.only(range(MOST_DRAWN))
    rows = sorted(range(len(dataset)), key=lambda row: dataset.organisms[row].lineage)
    width = width or width_for(min(len(rows), MOST_ORGANISMS_DRAWN))
    if len(rows) > (most := most_columns(width)):
        if search.strip():
            best = np.nan_to_num(found.values + found.shares, nan=-1).max(axis=1)
            rows.sort(key=lambda row: -best[row])
        start = min(most * ((part or 1) - 1), most * ((len(rows) - 1) // most))
        rows = rows[start : start + most]
        reporting.caption(
            f"Organisms {start + 1:,} to {start + len(rows):,} of {len(dataset):,} are shown, in "
            f"{'order of completeness' if search.strip() else 'taxonomic order'}."
        )
    return picture(module_heatmap(dataset, found, rows, width), format)


@job()
def module_steps(
    dataset: Data,
    module: Annotated[
        str, Option("A module or function: an id such as M00567 or butyrate, or a name.", "MODULE")
    ],
    organism: Annotated[
        Organisms | None, Option("One or several: a,b,c. Default: all.", "IDS", is_argument=True)
    ] = None,
    *,
    module_share: ModuleShare = SHARE,
) -> pd.DataFrame:
    """The steps of a module or function: how many of the organisms lack each, and the genes.

    >>> steps = metaphylo.module_steps(metaphylo.load(), "M00529", "eco")
    >>> steps["completeness"].tolist()
    [1.0, 0.0, 0.0, 0.0]
    """
    if dataset.is_plain:
        raise InputError("These are plain networks, which have no modules or functions")
    chosen, inventory = _named(dataset, module), _inventory(dataset, organism)
    reporting.record(inventory.dataset, definitions=definitions.release())
    reporting.answer(_verdict(inventory, chosen, module_share), chosen)
    reporting.note(f"Its genes: {chosen.source}." * bool(chosen.source))
    if inventory.estimated.any():
        reporting.note("An estimate can mistake another pathway with the same chemistry for it.")
    return pd.DataFrame(steps_in(inventory, chosen), columns=ModuleStep._fields).set_index("step")


def evidence(dataset: Dataset, id_: str, organisms: Organisms | None = None) -> str:
    """`module_steps` in one line, for a column of a table."""
    line = in_one_line(_inventory(dataset, organisms), definitions.definition(dataset, id_))
    return line.removesuffix(ESTIMATE) + ESTIMATE * is_estimate(dataset)


def is_estimate(dataset: Dataset, organisms: Organisms | None = None) -> bool:
    """Whether the modules and functions of some of them are estimated from reactions."""
    own = dataset if organisms is None else dataset.select(ids_of(dataset, organisms))
    return own.has_reactions and not own.families["kos"].annotated.all()


def _inventory(dataset: Dataset, organisms: Organisms | None) -> Inventory:
    if organisms is not None:
        is_id = isinstance(organisms, str) and organisms in dataset
        dataset = dataset.select([str(organisms)] if is_id else ids_of(dataset, organisms))
    return Inventory.of(dataset)


def _named(dataset: Dataset, text: str) -> Module:
    known = {**definitions.functions(dataset), **definitions.modules()}
    wanted = text.strip().casefold()
    ids = [id_ for id_, each in known.items() if wanted in (id_.casefold(), each.name.casefold())]
    if not ids:
        found = find(dataset, [text], DEFINED)
        if not (ids := [match.id for match in found.matches]):
            raise InputError(" ".join(found.misses) or "Name a module or a function")
        if ids[1:]:
            raise InputError(
                f"{text!r} fits several: {some(f'{i} ({known[i].name})' for i in ids)}"
            )
    return known[ids[0]]


def _searched(dataset: Dataset, search: str, of: str) -> tuple[str, list[str]]:
    """The kind that was asked for, unless only the other has a match."""
    (other,) = set(DEFINED) - {of}
    asked, also = (find(dataset, search, [kind]) for kind in (of, other))
    if not (asked.matches or also.matches):
        why = " ".join(find(dataset, search, DEFINED).misses)
        raise InputError(why or f"There is nothing to search for in {search!r}")
    if not asked.matches:
        reporting.warn(*also.misses)
        return other, also.ids(other)
    reporting.warn(*asked.misses)
    if also.matches:
        reporting.note(
            f"Among the {other}, it also finds {some((m.name for m in also.matches), 3)}."
        )
    return of, asked.ids(of)


def _verdict(inventory: Inventory, module: Module, share: float) -> str:
    organisms = inventory.dataset.organisms
    completeness, has = (each[:, 0] for each in verdicts(inventory, [module], share))
    title = f"{module.id} ({module.name})" if module.kind == "module" else module.name
    unknown, name = int(np.isnan(has).sum()), organisms[0].name
    if organisms[1:]:
        said = f"is in {int((has == 1).sum()):,} of {len(organisms):,} organisms"
        said += f", and the data cannot decide for {unknown:,}" * bool(unknown)
    elif unknown:
        return f"{title}: the data cannot decide whether {name} has it."
    else:
        said = f"is {'present in' if has[0] else 'absent from'} {name}"
        said += f", which has {share_text(completeness[0])}" * bool(completeness[0])
        if not has[0] and completeness[0] >= share:
            said += ", but fails a key step or is outside its lineage"
    return f"{title} {said}{ESTIMATE * bool(inventory.estimated.any())}."
