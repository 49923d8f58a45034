"""Organisms from live KEGG, which is for academic use only."""

import logging
from collections.abc import Iterable
from typing import Any

import pandas as pd

from metaphylo.analyses.selection import choosing
from metaphylo.analyses.selection.presets import preset_named
from metaphylo.api.arguments import ids_of
from metaphylo.api.results import Result
from metaphylo.errors import InputError
from metaphylo.model.dataset import Dataset
from metaphylo.sources import atlas, kegg


def fetch(
    organisms: str | Iterable[str] = (),
    *,
    with_atlas: bool = False,
    into: Dataset | None = None,
    **choices: Any,
) -> Result[kegg.Fetched]:
    """A dataset of these KEGG codes, and of a ``preset``, or of ``count`` of a ``taxon``.

    They are added to the dataset ``into``, or to the atlas if ``with_atlas``.

    >>> metaphylo.fetch("hsa").ids
    ('hsa',)
    """
    wanted = codes(organisms, **choices)
    _announce(kegg.cost(wanted))
    fetched = kegg.fetch(wanted, atlas.load() if with_atlas and into is None else into)
    return Result(fetched, warnings=fetched.problems)


def fetch_cost(
    organisms: str | Iterable[str] = (), *, refresh: bool = False, **choices: Any
) -> kegg.Cost:
    """The ``requests`` and ``seconds`` that `fetch` would take. Codes alone make no request.

    >>> metaphylo.fetch_cost("syn,reh").requests - metaphylo.fetch_cost().requests
    4
    """
    return kegg.cost(codes(organisms, **choices), refresh=refresh)


def search_kegg(text: str = "") -> Result[pd.DataFrame]:
    """KEGG's organisms whose code or name holds every word, by code.

    >>> metaphylo.search_kegg("Homo sapiens").index[0]
    'hsa'
    """
    return Result(kegg.listing(choosing.search(directory(), text)).set_index("organism"))


def refresh_kegg() -> Result[None]:
    """Download all cached KEGG data again. Your download stays in use until that has finished.

    >>> metaphylo.refresh_kegg()
    >>> metaphylo.fetch_cost().requests
    0
    """
    _announce(kegg.cost([], refresh=True))
    problems = kegg.refresh()
    return Result(None).noting([f"Refreshed: {kegg.summary()}"], problems)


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
