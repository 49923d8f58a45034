"""The command that makes a dataset from users' files."""

from pathlib import Path
from typing import Annotated

import typer

from metaphylo.cli import options
from metaphylo.cli.options import flag
from metaphylo.cli.terminal import emit, note, working
from metaphylo.errors import InputError

_SPLIT_HELP = (
    "Part a file's genomes by its gene names: 2 keeps their first two words, and any other text "
    "keeps what stands before it."
)
_COLUMNS_HELP = (
    "Say what a table's columns are, by heading or number: genome=MAG_ID,ignore=4. The roles are "
    "id, genome, gene, count, score, threshold and ignore."
)


def import_(
    paths: Annotated[
        list[Path], typer.Argument(help="Files, folders and zip archives.", metavar="PATH...")
    ],
    output: Annotated[Path, flag("The dataset to write.", "FILE", "-o", "--output")],
    maps: Annotated[Path | None, flag("Reference KGML to use as the catalogue.", "DIR")] = None,
    taxonomy: Annotated[Path | None, flag("Names and lineages, or GTDB-Tk's.", "FILE")] = None,
    completeness: Annotated[Path | None, flag("CheckM's or CheckM2's table.", "FILE")] = None,
    min_completeness: Annotated[float, flag("Leave out genomes below this.", "PERCENT")] = 0,
    reference: options.Reference = None,
    metadata: options.Metadata = None,
    homologs: Annotated[Path | None, flag("Networks: hits that pair proteins.", "FILE")] = None,
    rename: options.Rename = None,
    structures: Annotated[Path | None, flag("A table of compounds' SMILES.", "FILE")] = None,
    split: Annotated[list[str] | None, flag(_SPLIT_HELP, "[FILE=]RULE")] = None,
    columns: Annotated[list[str] | None, flag(_COLUMNS_HELP, "[FILE:]ROLE=COLUMN,…")] = None,
    keep_small: Annotated[
        bool, flag("Keep genomes that have almost no reactions.", None, "--keep-small")
    ] = False,
    min_score: Annotated[float | None, flag("Networks: drop edges below it.", "SCORE")] = None,
    physical_only: Annotated[
        bool, flag("Networks: keep physical interactions only.", None, "--physical-only")
    ] = False,
    species: Annotated[str | None, flag("Networks: keep this taxon's edges.", "ID|NAME")] = None,
    with_atlas: Annotated[bool, flag("Add the atlas's organisms.", None, "--with-atlas")] = False,
    skip_bad: Annotated[bool, flag("Succeed though some files fail.", None, "--skip-bad")] = False,
    threads: options.Threads = None,
) -> None:
    """Make a dataset from your own files."""
    from metaphylo.api.importing import import_files
    from metaphylo.importing.assembly import NothingImported
    from metaphylo.model import dataset_file
    from metaphylo.sources.reports import summarised

    with working(output, threads):
        try:
            result = import_files(
                *paths,
                maps=maps,
                taxonomy=taxonomy,
                completeness=completeness,
                min_completeness=min_completeness,
                reference=reference,
                metadata=metadata,
                homologs=homologs,
                rename=rename,
                structures=structures,
                columns=columns or (),
                keep_small=keep_small,
                split={
                    file: rule for each in split or () for file, _, rule in [each.rpartition("=")]
                },
                min_score=min_score,
                physical_only=physical_only,
                species=species,
                with_atlas=with_atlas,
            )
        except NothingImported as nothing:  # its message names the first
            note(*summarised([report for report in nothing.reports if report.failed][1:]))
            raise
    imported = result.value
    failed = 0 if skip_bad else len({report.file for report in imported.failures})
    if failed and output.is_file():  # it may hold what these files no longer give
        output = output.with_name(f"{output.stem}.partial{output.suffix}")
    content = dataset_file.to_bytes(imported.dataset)
    if output.is_file():  # replace it only by a file that opens
        dataset_file.from_bytes(content, "The new dataset", likely=imported.dataset.catalogue)
    emit(content, output)
    note(*result.notes, *result.warnings)
    if any(each.suggested_rule for each in imported.gene_names):
        note("To split a file into its genomes, add --split RULE or --split FILE=RULE")
    wrote = f"{len(imported.dataset):,} organism{'s' * (len(imported.dataset) > 1)} to {output}"
    if failed:
        raise InputError(
            f"{failed:,} of the files could not be used. Wrote the other files' {wrote}; mend "
            "those named above, or accept this with --skip-bad"
        )
    note(f"Wrote {wrote}")


COMMANDS = (import_,)
