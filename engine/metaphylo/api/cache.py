"""What the cache folder holds, and clearing it.

The folder may be one that holds other things too, so only files that we wrote count as a part.
"""

import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, NamedTuple

import pandas as pd

from metaphylo.api import reporting
from metaphylo.api.job import job
from metaphylo.api.options import Option
from metaphylo.errors import InputError
from metaphylo.sources import kegg
from metaphylo.sources.kegg import snapshots
from metaphylo.store import cache_folder

_PRECIOUS = {"shared": "The data behind shared links.", "uploads": "The dashboard's uploads."}
"""They cannot be made again, so they are cleared only by name."""
_STORES = {"tiles": "Finished parts of interrupted runs.", **_PRECIOUS}
_STORE_FILE = re.compile(r"[0-9a-f]{64}|\.[0-9a-f]{16}\.part")


class Part(NamedTuple):
    part: str
    files: int
    bytes: int
    holds: str


@job()
def cache_info() -> pd.DataFrame:
    """The parts of the cache, with their sizes.

    >>> "kegg" in metaphylo.cache_info().index
    True
    """
    reporting.note(f"The cache is in {cache_folder()}")
    return pd.DataFrame(map(_measured, (snapshots.PART, *_STORES))).set_index("part")


@job()
def clear_cache(*names: Annotated[str, Option("Parts of the cache.", "PART")]) -> None:
    """Clear these parts; by default all but ``shared`` links and ``uploads``.

    >>> metaphylo.clear_cache("tiles")
    >>> int(metaphylo.cache_info().loc["tiles", "files"])
    0
    """
    known = [snapshots.PART, *_STORES]
    wanted = {name.strip().lower() for name in names} or set(known) - _PRECIOUS.keys()
    if unknown := wanted - set(known):
        raise InputError(f"The cache has no part {min(unknown)!r}; choose from {', '.join(known)}")
    cleared = [_measured(name) for name in known if name in wanted]
    try:
        for name in wanted:
            for file in _files(name):
                file.unlink(missing_ok=True)
        if snapshots.PART in wanted:
            snapshots.clear()
    except OSError as error:
        raise InputError(f"{error.filename}: cannot be removed ({error.strerror})") from error
    notes = [f"Cleared {c.part}: {c.files:,} files, {c.bytes / 1e6:,.1f} MB" for c in cleared]
    kept = "Kept shared links and uploads; 'metaphylo cache clear shared uploads' removes them"
    reporting.note(*notes, None if names else kept)


def _files(name: str) -> list[Path]:
    if name == snapshots.PART:
        return snapshots.files()
    return [file for file in (cache_folder() / name).glob("*") if _STORE_FILE.fullmatch(file.name)]


def _measured(name: str) -> Part:
    sizes = []
    for file in _files(name):
        with suppress(FileNotFoundError):  # another process may be tidying
            sizes.append(file.stat().st_size)
    try:
        holds = _STORES.get(name) or kegg.summary()
    except InputError as damage:
        holds = str(damage)
    return Part(name, len(sizes), sum(sizes), holds)
