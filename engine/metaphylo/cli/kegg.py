"""The commands that download from KEGG and look after the cache."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from metaphylo.analyses.selection.presets import preset_named
from metaphylo.cli import options
from metaphylo.cli.options import flag
from metaphylo.cli.terminal import emit, note, working
from metaphylo.errors import InputError

if TYPE_CHECKING:
    from metaphylo.model.dataset import Dataset


def fetch(
    codes: Annotated[
        list[str] | None,
        typer.Argument(help="eco,hsa,… or @FILE with one code or name a line.", metavar="CODES"),
    ] = None,
    output: Annotated[Path | None, flag("The dataset to write.", "FILE", "-o", "--output")] = None,
    preset: options.Preset = None,
    taxon: Annotated[str | None, flag("Add the organisms of this taxon.", "NAME")] = None,
    count: Annotated[int | None, flag("Only so many, spread over the taxon.", "N")] = None,
    search: Annotated[str | None, flag("List KEGG's organisms that match.", "TEXT")] = None,
    with_atlas: Annotated[bool, flag("Add the atlas's organisms.", None, "--with-atlas")] = False,
    dry_run: Annotated[bool, flag("Only say what it would cost.", None, "--dry-run")] = False,
    refresh: Annotated[bool, flag("First download the cache anew.", None, "--refresh")] = False,
    threads: options.Threads = None,
) -> None:
    """Make a dataset from live KEGG, which is for academic use only."""
    from metaphylo.analyses.selection import choosing
    from metaphylo.io.text import to_tsv
    from metaphylo.model import dataset_file
    from metaphylo.sources import atlas, kegg

    choosing = bool(codes or preset or taxon)
    if search is not None and (choosing or refresh or dry_run):
        raise InputError("--search only lists organisms; download them with a second command")
    if count is not None and (not taxon or count < 1):
        raise InputError("--count takes a number from 1 up, and needs --taxon")
    if not choosing and search is None and (output or not refresh):
        raise InputError("Give organism codes such as eco,hsa, or --preset, --taxon or --search")
    if choosing and not output and not dry_run:
        raise InputError("Give the dataset to write with -o FILE")

    with working(output, threads):
        if search is not None:
            emit(to_tsv(kegg.listing(choosing.search(_directory(), search))), output)
            return
        wanted = _codes(codes or [], preset, taxon, count, output)
        cost = kegg.cost(wanted, refresh=refresh)
        if dry_run:
            emit(f"{len(wanted):,} organisms: {cost}\n", None)
            return
        note(*cost.notice)
        if refresh:
            note(*kegg.refresh(), f"Refreshed: {kegg.summary()}")
        if not choosing:
            return
        fetched = kegg.fetch(wanted, atlas.load() if with_atlas else None)
    emit(dataset_file.to_bytes(fetched.dataset), output)
    note(*fetched.problems, f"Wrote {len(fetched.dataset):,} organisms to {output}")


def cache(
    action: Annotated[str, typer.Argument(help="show or clear.", metavar="[ACTION]")] = "show",
    parts: Annotated[
        list[str] | None,
        typer.Argument(help="What to clear. Default: all but shared.", metavar="[PART]..."),
    ] = None,
) -> None:
    """Show or clear the cache: KEGG downloads, interrupted runs and shared links."""
    import pandas as pd

    from metaphylo.api import cache_parts
    from metaphylo.io.text import to_tsv
    from metaphylo.store import cache_folder

    if action.lower() == "clear":
        for each in cache_parts.clear(options.listed(parts)):
            note(f"Cleared {each.part}: {each.files:,} files, {each.bytes / 1e6:,.1f} MB")
        if not parts:
            note("Kept the data of shared links; 'metaphylo cache clear shared' removes it")
    elif action.lower() == "show" and not parts:
        note(f"The cache is in {cache_folder()}")
        emit(to_tsv(pd.DataFrame(cache_parts.parts())), None)
    else:
        raise InputError("Give 'metaphylo cache' or 'metaphylo cache clear [PART]...'")


def _codes(
    given: list[str], preset: str | None, taxon: str | None, count: int | None, output: Path | None
) -> list[str]:
    from metaphylo.analyses.selection import choosing
    from metaphylo.io.files import File
    from metaphylo.sources import kegg

    codes = preset_named(preset).ids if preset else []
    for text in given:
        if not text.startswith("@"):
            codes += kegg.codes_in(text)
        elif output and output.resolve() == Path(text[1:]).resolve():
            raise InputError(f"{output}: is also an input; choose another output file")
        else:
            file = File.read(Path(text[1:]))
            codes += choosing.of_file(_directory(), file)
    if taxon:
        codes += choosing.of_taxon(_directory(), taxon, count)
    return sorted(set(codes))


def _directory() -> "Dataset":
    from metaphylo.sources import kegg

    note(*kegg.directory_cost().notice)
    return kegg.directory()
