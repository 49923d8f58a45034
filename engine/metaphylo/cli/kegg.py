"""The commands that download from KEGG and look after the cache."""

from collections.abc import Callable
from typing import Annotated

import typer

from metaphylo import InputError
from metaphylo.api import cache, kegg
from metaphylo.api.options import Option, options_of
from metaphylo.api.reporting import answer, listening
from metaphylo.api.writing import DATASET, TABLE, format_of
from metaphylo.cli.commands import Command
from metaphylo.cli.flags import RUNNING, Given, values_for, with_flags
from metaphylo.cli.terminal import emit, is_watched, tell, working


def _own(dry_run: Annotated[bool, Option("Only say what it would cost.")] = False) -> None: ...


def fetch_command(_: Command) -> Callable[..., None]:
    jobs: tuple[Callable[..., object], ...] = kegg.fetch, kegg.fetch_cost, kegg.search_kegg, _own
    return with_flags(
        _fetch, *map(options_of, jobs), {n: RUNNING[n] for n in ("output", "threads")}
    )


def _fetch(given: Given) -> None:
    output, search, refresh, dry_run = map(given.get, ["output", "search", "refresh", "dry_run"])
    choices = values_for(options_of(kegg.fetch, "organisms", *kegg.CHOICES), given)
    choosing = bool(choices.keys() - {"count"})
    if search is not None and (choosing or refresh or dry_run):
        raise InputError("--search only lists organisms; download them with a second command")
    if "count" in choices and ("taxon" not in choices or choices["count"] < 1):
        raise InputError("--count takes a number from 1 up, and needs --taxon")
    if not choosing and search is None and (output or not refresh):
        raise InputError("Give organism codes such as eco,hsa, or --preset, --taxon or --search")
    if choosing and not output and not dry_run:
        raise InputError("Give the dataset to write with -o FILE")

    with working(output, given.get("threads")), listening() as said:
        if search is not None:
            format_ = format_of(None, output, TABLE.formats)
            emit(kegg.search_kegg(search), output, format_, not output and is_watched())
            return
        wanted = kegg.codes(**choices)
        if dry_run:
            cost = kegg.fetch_cost(wanted, refresh=bool(refresh))
            emit(f"{len(wanted):,} organisms: {cost}\n", None)
            return
        if refresh:
            kegg.refresh_kegg()
        if choosing:
            fetched = kegg.fetch(wanted, with_atlas=given.get("with_atlas", False))
            emit(DATASET.write(fetched, ""), output)
            answer(f"Wrote {len(fetched):,} organisms to {output}")
    tell(said)


def cache_command(_: Command) -> Callable[..., None]:
    return _cache


def _cache(
    action: Annotated[str, typer.Argument(help="show or clear.", metavar="[ACTION]")] = "show",
    parts: Annotated[
        list[str] | None,
        typer.Argument(help="What to clear. Default: kegg and tiles.", metavar="[PART]..."),
    ] = None,
) -> None:
    with listening() as said:
        if action.lower() == "clear":
            cache.clear_cache(*(name for part in parts or () for name in part.split(",")))
        elif action.lower() == "show" and not parts:
            emit(cache.cache_info(), None, aligned=is_watched())
        else:
            raise InputError("Give 'metaphylo cache' or 'metaphylo cache clear [PART]...'")
    tell(said)
