"""The commands that download from KEGG and look after the cache."""

from pathlib import Path
from typing import Annotated

import typer

from metaphylo.cli import options
from metaphylo.cli.formats import TABLE, format_of, written
from metaphylo.cli.options import flag
from metaphylo.cli.terminal import emit, note, working
from metaphylo.errors import InputError


def fetch(
    codes: Annotated[
        list[str] | None,
        typer.Argument(help="eco,hsa,… or @FILE with one code or name a line.", metavar="CODES"),
    ] = None,
    output: Annotated[Path | None, flag("The dataset to write.", "FILE", "-o", "--output")] = None,
    preset: options.Preset = None,
    taxon: options.Taxon = None,
    count: options.Count = None,
    search: Annotated[str | None, flag("List KEGG's organisms that match.", "TEXT")] = None,
    with_atlas: Annotated[bool, flag("Add the atlas's organisms.", None, "--with-atlas")] = False,
    dry_run: Annotated[bool, flag("Only say what it would cost.", None, "--dry-run")] = False,
    refresh: Annotated[bool, flag("First download the cache anew.", None, "--refresh")] = False,
    threads: options.Threads = None,
) -> None:
    """Make a dataset from live KEGG, which is for academic use only."""
    from metaphylo.api import kegg
    from metaphylo.model import dataset_file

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
            format_ = format_of(None, output, TABLE)
            emit(written(kegg.search_kegg(search).value, format_), output)
            return
        wanted = kegg.codes(codes or [], preset, taxon, count)
        if dry_run:
            emit(f"{len(wanted):,} organisms: {kegg.fetch_cost(wanted, refresh=refresh)}\n", None)
            return
        if refresh:
            refreshed = kegg.refresh_kegg()
            note(*refreshed.warnings, *refreshed.notes)
        if not choosing:
            return
        fetched = kegg.fetch(wanted, with_atlas=with_atlas)
    emit(dataset_file.to_bytes(fetched.value.dataset), output)
    note(*fetched.warnings, f"Wrote {len(fetched.value.dataset):,} organisms to {output}")


def cache(
    action: Annotated[str, typer.Argument(help="show or clear.", metavar="[ACTION]")] = "show",
    parts: Annotated[
        list[str] | None,
        typer.Argument(help="What to clear. Default: kegg and tiles.", metavar="[PART]..."),
    ] = None,
) -> None:
    """Show or clear the cache: KEGG downloads, interrupted runs, shared links and uploads."""
    from metaphylo.api import cache

    if action.lower() == "clear":
        note(*cache.clear_cache(*options.listed(parts)).notes)
    elif action.lower() == "show" and not parts:
        held = cache.cache_info()
        note(*held.notes)
        emit(written(held.value, "tsv"), None)
    else:
        raise InputError("Give 'metaphylo cache' or 'metaphylo cache clear [PART]...'")


COMMANDS = fetch, cache
