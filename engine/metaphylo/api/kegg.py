"""Organisms from live KEGG, which is for academic use only."""

import logging
from collections.abc import Iterable
from typing import Annotated, Any

import pandas as pd

from metaphylo.analyses.selection import choosing
from metaphylo.analyses.selection.presets import preset_named
from metaphylo.api import reporting
from metaphylo.api.arguments import WithAtlas, ids_of
from metaphylo.api.datasets import select
from metaphylo.api.job import job
from metaphylo.api.options import Option, options_of
from metaphylo.api.writing import DATASET
from metaphylo.errors import InputError
from metaphylo.model.dataset import Dataset
from metaphylo.sources import atlas, kegg
from metaphylo.sources.kegg import TERMS, TERMS_URL, WAITING, Cost, directory_cost, downloaded

__all__ = ["TERMS", "TERMS_URL", "WAITING", "Cost", "directory_cost", "downloaded"]

Codes = Annotated[
    str | Iterable[str],
    Option(
        "eco,hsa,… or @FILE with one code or name a line.", "CODES", repeats=True, is_argument=True
    ),
]
CHOICES = options_of(select, "preset", "taxon", "count")


@job(CHOICES, writer=DATASET)
def fetch(
    organisms: Codes = (),
    *,
    with_atlas: WithAtlas = False,
    into: Annotated[Dataset | None, Option("Add them to this.", python_only=True)] = None,
    **choices: Any,
) -> Dataset:
    """A dataset of these KEGG codes, and of a preset, or of some of a taxon.

    >>> metaphylo.fetch("hsa").ids
    ('hsa',)
    """
    wanted = codes(organisms, **choices)
    _announce(kegg.cost(wanted))
    fetched = kegg.fetch(wanted, atlas.load() if with_atlas and into is None else into)
    reporting.answer("", fetched)
    reporting.warn(*fetched.problems)
    return fetched.dataset


@job(CHOICES)
def fetch_cost(
    organisms: Codes = (),
    *,
    refresh: Annotated[bool, Option("First download the cache anew.")] = False,
    **choices: Any,
) -> kegg.Cost:
    """The ``requests`` and ``seconds`` that `fetch` would take. Codes alone make no request.

    >>> metaphylo.fetch_cost("syn,reh").requests - metaphylo.fetch_cost().requests
    4
    """
    return kegg.cost(codes(organisms, **choices), refresh=refresh)


@job()
def search_kegg(
    text: Annotated[
        str, Option("List KEGG's organisms with these words.", "TEXT", flags=("--search",))
    ] = "",
) -> pd.DataFrame:
    """KEGG's organisms whose code or name holds every word, by code.

    >>> metaphylo.search_kegg("Homo sapiens").index[0]
    'hsa'
    """
    return kegg.listing(choosing.search(directory(), text)).set_index("organism")


@job()
def refresh_kegg() -> None:
    """Download all cached KEGG data again. Your download stays in use until that has finished.

    >>> metaphylo.refresh_kegg()
    >>> metaphylo.fetch_cost().requests
    0
    """
    _announce(kegg.cost([], refresh=True))
    reporting.warn(*kegg.refresh())
    reporting.note(f"Refreshed: {kegg.summary()}")


def cache_summary() -> str:
    return kegg.summary()


def listing(listed: Dataset) -> pd.DataFrame:
    return kegg.listing(listed.organisms)


def directory() -> Dataset:
    """All of KEGG's organisms, with names and lineages only."""
    _announce(kegg.directory_cost())
    return kegg.directory()


def codes(
    organisms: str | Iterable[str] = (),
    preset: str | None = None,
    taxon: str | None = None,
    count: int | None = None,
) -> list[str]:
    if count is not None and not taxon:
        raise InputError("A count of KEGG organisms needs a taxon to take them from")
    wanted = preset_named(preset).ids if preset else []
    for text in [organisms] if isinstance(organisms, str) else organisms:
        wanted += ids_of(directory(), text) if text.startswith("@") else kegg.codes_in(text)
    if taxon:
        wanted += choosing.of_taxon(directory(), taxon, count)
    return sorted(set(wanted))


def _announce(cost: kegg.Cost) -> None:
    """Before the download, so not as a result's note."""
    for line in cost.notice:
        logging.getLogger("metaphylo").warning(line)
