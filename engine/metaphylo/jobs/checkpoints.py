"""The finished tiles of a long run, kept on disk so that it can resume after a kill."""

import io
import time
from typing import Any

import numpy as np

from metaphylo.store import Store
from metaphylo.version import __version__

WORTH_RESUMING_SECONDS = 2.0
TILES = Store("tiles", max_bytes=8 << 30, max_age_seconds=14 * 86400)


class Checkpoints:
    """Without a key, it keeps nothing."""

    def __init__(self, key: str | None, count: int) -> None:
        self.key, self.count, self.start = key, count, time.monotonic()

    def get(self, index: int) -> Any:
        content = TILES.get(self._name(index)) if self.key else None
        return np.load(io.BytesIO(content)) if content else None

    def put(self, index: int, result: Any) -> None:
        if self.key and time.monotonic() - self.start > WORTH_RESUMING_SECONDS:
            content = io.BytesIO()
            np.save(content, result)
            TILES.put(self._name(index), content.getvalue())

    def discard(self) -> None:
        for index in range(self.count if self.key and TILES.folder.is_dir() else 0):
            TILES.discard(self._name(index))

    def _name(self, index: int) -> str:
        return f"{__version__} {self.key} {index}/{self.count}"
