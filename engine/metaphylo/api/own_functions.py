"""The user's own functions."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated

from metaphylo.analyses.modules.own_functions import with_table
from metaphylo.api import reporting
from metaphylo.api.arguments import Data, TableFile, file_of
from metaphylo.api.job import job
from metaphylo.api.options import Option
from metaphylo.api.writing import DATASET
from metaphylo.errors import InputError, some
from metaphylo.importing.importer import Imported
from metaphylo.model.dataset import Dataset
from metaphylo.sources.reports import Report
from metaphylo.sources.side_tables import function_table
from metaphylo.sources.side_tables.function_table import FunctionTable


@job(writer=DATASET)
def with_functions(
    dataset: Data,
    table: Annotated[
        TableFile | Mapping[str, str], Option("Names and formulas, as a table or a dict.", "FILE")
    ],
) -> Dataset:
    """The dataset with functions of your own, which then count wherever ours do.

    >>> pair = metaphylo.load(organisms="eco,syn")
    >>> own = metaphylo.with_functions(pair, {"My RuBisCO": "4.1.1.39 and 2.7.1.19"})
    >>> metaphylo.table(own, "functions")["my-rubisco"].to_dict()
    {'eco': 0.0, 'syn': 1.0}
    """
    found = _table(table)
    dataset, warnings = with_table(dataset, found)
    reporting.answer(f"{_remark(found).capitalize()}.")
    reporting.warn(*(f"{sentence}." for sentence in warnings))
    return dataset


def with_their_functions(
    imported: Imported, given: TableFile | Mapping[str, str] | None
) -> Imported:
    """A bad table among the files costs only itself. One that was ``given`` must be good."""
    named = [] if given is None else [_table(given)]
    met = [each for each in imported.functions if all(each.file != own.file for own in named)]
    dataset, reports = imported.dataset, list(imported.reports)
    for table in met + named:
        try:
            dataset, warnings = with_table(dataset, table)
        except InputError as error:
            if table in named or not (imported.new_ids or reports):
                raise
            reports.append(Report.of_error(table.file, error, function_table.NAME))
        else:
            reports.append(Report(table.file, function_table.NAME, remark=_remark(table)))
            reports += [Report(table.file, function_table.NAME, problem=each) for each in warnings]
    return replace(imported, dataset=dataset, reports=tuple(reports))


def _table(given: TableFile | Mapping[str, str]) -> FunctionTable:
    import pandas as pd

    if isinstance(given, Mapping | pd.Series):
        given = pd.DataFrame(list(given.items()), columns=["name", "formula"])
    return function_table.given(file_of(given, "the functions"))


def _remark(table: FunctionTable) -> str:
    count = reporting.counted(len(table.functions), "function")
    return f"{count} of your own: {some((each.id for _, each in table.functions), 10)}"
