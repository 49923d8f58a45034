"""What each organism has and can do: tables of ids, and KEGG modules."""

import csv
import io
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from metaphylo import memory
from metaphylo.analyses.modules import characters, definitions
from metaphylo.analyses.modules.characters import Characters
from metaphylo.analyses.modules.completeness import share_text
from metaphylo.analyses.modules.search import found_by, module_named, most_telling
from metaphylo.analyses.modules.steps import ModuleStep, steps_in
from metaphylo.api.arguments import id_of
from metaphylo.api.results import Result
from metaphylo.errors import InputError, some
from metaphylo.io.text import spreadsheet_safe
from metaphylo.model.dataset import Dataset
from metaphylo.version import __version__

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
SHOWN = 40
DECIMALS = 4


def table(dataset: Dataset, of: str = "reactions") -> Result["pd.DataFrame"]:
    """Organisms × ``reactions``, ``kos``, ``enzymes`` or ``modules``.

    A value is 0 or 1, or a module's completeness from 0 to 1; it is NaN where it cannot be known.

    >>> metaphylo.table(metaphylo.load(organisms="eco,mja"), "modules")["M00567"].to_dict()
    {'eco': 0.0, 'mja': 1.0}
    """
    import pandas as pd

    found = _characters(dataset, of)
    if found.of == "modules":
        values = found.values.astype(float).round(DECIMALS)
    else:
        values = found.values if np.isnan(found.values).any() else found.values.astype(np.int32)
    frame = pd.DataFrame(values, pd.Index(found.organisms, name="organism"), list(found.ids))
    return _result(frame, dataset, found)


def table_text(dataset: Dataset, of: str = "reactions", format_: str = "tsv") -> Result[str]:
    """`table` as TSV or CSV. It has few distinct values, so this is many times pandas's speed."""
    found, text = _characters(dataset, of), io.StringIO()
    writer = csv.writer(text, delimiter="," if format_ == "csv" else "\t", lineterminator="\n")
    writer.writerow(["organism", *map(spreadsheet_safe, found.ids)])
    scale = 10**DECIMALS
    cells = np.array([*(f"{number / scale:g}" for number in range(scale + 1)), ""], dtype=object)
    for organism, row in zip(found.organisms, found.values, strict=True):
        numbers = np.nan_to_num(np.rint(row.astype(float) * scale), nan=-1).astype(int)
        writer.writerow([spreadsheet_safe(organism), *cells[numbers].tolist()])
    return _result(text.getvalue(), dataset, found)


def modules(dataset: Dataset, search: str = "", top: int | None = None) -> Result["pd.DataFrame"]:
    """KEGG modules with their names and classes, and their completeness in each organism.

    ``search`` holds words, or ids of modules, KOs or reactions; commas part several searches.
    Without one, it gives the ``top`` modules, by default 40, in which the organisms differ most.

    >>> found = metaphylo.modules(metaphylo.load(organisms="eco,pae"), "denitrifier")
    >>> found.loc["M00529", ["eco", "pae"]].tolist()
    [0.25, 1.0]
    """
    import pandas as pd

    shown = shown_modules(dataset, search, top)
    found = shown.value
    ids = pd.Index(found.ids, name="module")
    about = pd.DataFrame({"name": found.names, "class": found.classes}, ids)
    values = pd.DataFrame(found.values.T.astype(float).round(DECIMALS), ids, list(found.organisms))
    return shown.holding(pd.concat([about, values], axis=1))


def shown_modules(dataset: Dataset, search: str = "", top: int | None = None) -> Result[Characters]:
    """`modules` as the matrix that figures read, in the order of KEGG's classes."""
    if top is not None and top < 1:
        raise InputError(f"top must be 1 or more, not {top}")
    found = _characters(dataset, "modules")
    chosen, fruitless = found_by(search)
    if fruitless and not chosen:
        raise InputError(
            f"No module fits {some(map(repr, fruitless))}. Search for words such as "
            "'methanogenesis', or for the id of a module, a KO or a reaction"
        )
    chosen = sorted(chosen[:top] or most_telling(found, top or SHOWN), key=definitions.class_order)
    shown = found.only([found.position[module.id] for module in chosen])
    unfound = f"No module fits {some(map(repr, fruitless))}." if fruitless else None
    return _result(shown, dataset, found).noting(warnings=[unfound])


def module_steps(dataset: Dataset, module: str, organism: str) -> Result["pd.DataFrame"]:
    """A module's steps in one organism: what it has of each, what it lacks, and the genes.

    >>> steps = metaphylo.module_steps(metaphylo.load(), "M00529", "eco")
    >>> steps["completeness"].tolist()
    [1.0, 0.0, 0.0, 0.0]
    """
    import pandas as pd

    chosen, own = module_named(module), dataset.select([id_of(dataset, organism)])
    found = _characters(own, "modules")
    frame = pd.DataFrame(steps_in(own, chosen), columns=ModuleStep._fields).set_index("step")
    share, name = found.values[0, found.position[chosen.id]], own.organisms[0].name
    if np.isnan(share):
        verdict = f"cannot be judged in {name}, whose source reports too few of its steps"
    else:
        verdict = f"is {share_text(share)} in {name}"
    said = _result(frame, own, found)
    return Result(
        frame, (f"{chosen.id} ({chosen.name}) {verdict}.", *said.notes), (), said.provenance
    )


def _characters(dataset: Dataset, of: str) -> Characters:
    key = ("characters", dataset.digest, of := str(of).lower())
    return memory.results.remember(key, lambda: characters.characters(dataset, of))


def _result(value: T, dataset: Dataset, found: Characters) -> Result[T]:
    """Nothing is compared, so the rule for mixed sources and its warning do not apply."""
    provenance: dict[str, object] = {
        "metaphylo": __version__,
        "dataset": dataset.digest,
        "of": found.of,
    }
    if found.of == "modules":
        provenance["definitions"] = definitions.release()
    return Result(value, found.notes, provenance=provenance)
