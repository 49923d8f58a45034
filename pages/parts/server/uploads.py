"""Each browser's uploads on disk, under a secret that only that browser knows."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import msgspec

from metaphylo.store import Store
from pages.parts.server import hosting

MOST_BYTES = 4 << 30
MOST_HOSTED_BYTES_A_BROWSER = 256 << 20
MOST_FILES_A_BROWSER = 100


def kept_days() -> int:
    return 7 if hosting.is_hosted() else 30


@dataclass
class _Index:
    settings: dict[str, str] = field(default_factory=dict)
    """What the visitor last worked on."""
    sizes: dict[str, int] = field(default_factory=dict)
    """Of the files by hash, the oldest first."""


@dataclass(frozen=True)
class Locker:
    secret: str

    def file(self, key: str) -> bytes | None:
        return _store().get(f"{self.secret} {key}")

    def settings(self) -> dict[str, str]:
        """Those that the visitor last worked on."""
        return self._index().settings

    def keep(self, files: Mapping[str, bytes], settings: dict[str, str] | None) -> None:
        """Past this browser's share, its oldest files give way. None leaves the settings be."""
        index = self._index()
        for key, content in files.items():
            _store().put(f"{self.secret} {key}", content)
            index.sizes.pop(key, None)
            index.sizes[key] = len(content)
        index.settings = index.settings if settings is None else settings
        most = MOST_HOSTED_BYTES_A_BROWSER if hosting.is_hosted() else MOST_BYTES
        for key in [key for key in index.sizes if key not in index.settings.values()]:
            if sum(index.sizes.values()) > most or len(index.sizes) > MOST_FILES_A_BROWSER:
                _store().discard(f"{self.secret} {key}")
                del index.sizes[key]
        _store().put(self.secret, msgspec.json.encode(index))

    def empty(self) -> None:
        for key in self._index().sizes:
            _store().discard(f"{self.secret} {key}")
        _store().discard(self.secret)

    def _index(self) -> _Index:
        return msgspec.json.decode(_store().get(self.secret) or b"{}", type=_Index)


def _store() -> Store:
    return Store("uploads", MOST_BYTES, max_age_seconds=kept_days() * 86400)
