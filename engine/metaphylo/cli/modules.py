"""The commands that tell what each organism has and can do."""

from typing import Annotated, Any

import typer

from metaphylo.cli.command import on_selection
from metaphylo.cli.formats import TABLE
from metaphylo.cli.options import flag


@on_selection(TABLE)
def table(
    dataset: Any,
    format_: str,
    of: Annotated[str, flag("reactions, kos, enzymes or modules.", "KIND")] = "reactions",
) -> Any:
    """Write the matrix of organisms by reactions, KOs, EC numbers or modules."""
    from metaphylo.api.modules import table_text

    return table_text(dataset, of, format_)


@on_selection(TABLE)
def modules(
    dataset: Any,
    search: Annotated[str, flag("Words such as 'methanogenesis', or ids.", "TEXT")] = "",
    top: Annotated[int | None, flag("How many to list. Default: all found, else 40.", "N")] = None,
) -> Any:
    """List the KEGG modules that differ most, or those you search for, with their completeness."""
    from metaphylo.api import modules

    return modules.modules(dataset, search, top)


@on_selection(TABLE)
def module_steps(
    dataset: Any,
    module: Annotated[str, typer.Argument(help="An id such as M00567, or a name.")],
    organism: Annotated[str, typer.Argument(help="An organism of the dataset.")],
) -> Any:
    """List a module's steps in one organism, with the genes behind each."""
    from metaphylo.api import modules

    return modules.module_steps(dataset, module, organism)


COMMANDS = table, modules, module_steps
