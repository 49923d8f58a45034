"""Live KEGG: the reference maps once, then two requests an organism, all kept in the cache."""

from metaphylo.sources.kegg.building import Fetched
from metaphylo.sources.kegg.definitions import ko_definitions
from metaphylo.sources.kegg.fetching import (
    TERMS,
    TERMS_URL,
    Cost,
    cost,
    directory,
    directory_cost,
    downloaded,
    fetch,
    listing,
    refresh,
    summary,
)
from metaphylo.sources.kegg.replies import codes_in
from metaphylo.sources.kegg.service import KeggError
from metaphylo.sources.kegg.transfer import WAITING

__all__ = [
    "TERMS",
    "TERMS_URL",
    "WAITING",
    "Cost",
    "Fetched",
    "KeggError",
    "codes_in",
    "cost",
    "directory",
    "directory_cost",
    "downloaded",
    "fetch",
    "ko_definitions",
    "listing",
    "refresh",
    "summary",
]
