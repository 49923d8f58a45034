"""Organisms from live KEGG, which is for academic use only."""

import logging
from collections.abc import Iterable

import pandas as pd

from metaphylo.analyses.selection import choosing
from metaphylo.analyses.selection.presets import preset_named
from metaphylo.api import cache_parts
from metaphylo.api.common import warn
from metaphylo.model.dataset import Dataset
from metaphylo.sources import atlas, kegg


def fetch(
    organisms: Iterable[str] = (), *, preset: str | None = None, with_atlas: bool = False
) -> Dataset:
    """What ``metaphylo fetch`` makes of these KEGG codes. Problems become warnings."""
    codes = _codes(organisms, preset)
    _announce(kegg.cost(codes))
    fetched = kegg.fetch(codes, atlas.load() if with_atlas else None)
    warn(fetched.problems)
    return fetched.dataset


def fetch_cost(organisms: Iterable[str] = (), *, preset: str | None = None) -> kegg.Cost:
    """The ``requests`` and ``seconds`` that `fetch` would take. Makes no request."""
    return kegg.cost(_codes(organisms, preset))


def search_kegg(text: str = "") -> pd.DataFrame:
    """KEGG's organisms whose code or name holds every word, by code."""
    _announce(kegg.directory_cost())
    return kegg.listing(choosing.search(kegg.directory(), text)).set_index("organism")


def refresh_kegg() -> None:
    """Download all cached KEGG data again. The old data serve until the new are whole."""
    _announce(kegg.cost([], refresh=True))
    warn(kegg.refresh())


def cache_info() -> pd.DataFrame:
    """The parts of the cache, with their sizes."""
    return pd.DataFrame(cache_parts.parts()).set_index("part")


def clear_cache(*parts: str) -> None:
    """Clear these parts; by default all but ``shared``, on which links depend."""
    cache_parts.clear(parts)


def _codes(organisms: Iterable[str], preset: str | None) -> list[str]:
    codes = kegg.codes_in(organisms) if isinstance(organisms, str) else list(organisms)
    return codes + (preset_named(preset).ids if preset else [])


def _announce(cost: kegg.Cost) -> None:
    for line in cost.notice:
        logging.getLogger("metaphylo").warning(line)
