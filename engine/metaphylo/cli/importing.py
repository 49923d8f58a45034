"""The command that makes a dataset from users' files."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import metaphylo
from metaphylo import InputError
from metaphylo.api.importing import Imported, NothingImported, reopens, summarised
from metaphylo.api.options import Option, options_of
from metaphylo.api.reporting import counted, listening
from metaphylo.api.writing import DATASET
from metaphylo.cli.commands import Command
from metaphylo.cli.flags import RUNNING, Given, values_for, with_flags
from metaphylo.cli.terminal import emit, note, tell, working


def _own(
    output: Annotated[Path, Option("The dataset to write.", "FILE", flags=("--output", "-o"))],
    skip_bad: Annotated[bool, Option("Succeed though some files fail.")] = False,
) -> None: ...


def command(_: Command) -> Callable[..., None]:
    return with_flags(
        _run, options_of(metaphylo.import_files), options_of(_own), {"": RUNNING["threads"]}
    )


def _run(given: Given) -> None:
    output, options = given["output"], values_for(options_of(metaphylo.import_files), given)
    with working(output, given.get("threads")), listening() as said:
        try:
            dataset = metaphylo.import_files(options.pop("paths"), **options)
        except NothingImported as nothing:  # its message names the first
            note(*summarised([report for report in nothing.reports if report.failed][1:]))
            raise
    imported: Imported = said.details
    failed = 0 if given.get("skip_bad") else len({report.file for report in imported.failures})
    if failed and output.is_file():  # it may hold what these files no longer give
        output = output.with_name(f"{output.stem}.partial{output.suffix}")
    content = DATASET.write(dataset, "")
    if output.is_file():  # replace it only by a file that opens
        reopens(content, dataset)
    emit(content, output)
    wrote = f"{counted(len(dataset), 'organism')} to {output}"
    said.answer = "" if failed else f"Wrote {wrote}"
    tell(said)
    if any(each.suggested_rule for each in imported.gene_names):
        note("To split a file into its genomes, add --split RULE or --split FILE=RULE")
    if failed:
        raise InputError(
            f"{failed:,} of the files could not be used. Wrote the other files' {wrote}; mend "
            "those named above, or accept this with --skip-bad"
        )
