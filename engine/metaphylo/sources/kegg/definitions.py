"""KEGG's own definitions of KOs, where a download has brought them."""

from collections.abc import Mapping
from functools import lru_cache

from metaphylo.errors import InputError
from metaphylo.sources.kegg import replies, snapshots


def ko_definitions() -> Mapping[str, str]:
    """By KO; empty until there is a download. Makes no request, and never fails for a name."""
    try:
        snapshot = snapshots.current()
        return _read(snapshot, snapshot.file(replies.ORTHOLOGS).stat().st_mtime_ns)
    except (OSError, InputError):
        return {}


@lru_cache(maxsize=1)
def _read(snapshot: snapshots.Snapshot, changed: int) -> Mapping[str, str]:
    return snapshot.read(replies.ORTHOLOGS)
