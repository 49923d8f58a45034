"""The finished tiles of a long run, kept on disk so that it can resume after a kill.

Resuming is a convenience: a tile that cannot be kept or read back is simply computed.
"""

import io
import time
from contextlib import suppress
from typing import Any

import numpy as np

from metaphylo.errors import InputError
from metaphylo.store import Store
from metaphylo.version import __version__

WORTH_RESUMING_SECONDS = 2.0
TILES = Store("tiles", max_bytes=8 << 30, max_age_seconds=14 * 86400)


class Checkpoints:
    """Without a key, it keeps nothing."""

    def __init__(self, key: str | None, count: int) -> None:
        self.key, self._count = key, count
        self._saving_from = time.monotonic() + WORTH_RESUMING_SECONDS

    def get(self, index: int) -> Any:
        if self.key and (content := TILES.get(self._name(index))):
            with suppress(Exception):  # damage takes many forms; the archive's checksum finds it
                return np.load(io.BytesIO(content))["tile"]
        return None

    def put(self, index: int, result: Any) -> None:
        if self.key and time.monotonic() >= self._saving_from:
            content = io.BytesIO()
            np.savez(content, tile=result)
            try:
                TILES.put(self._name(index), content.getvalue())
            except InputError:
                self._saving_from = float("inf")

    def discard(self) -> None:
        for index in range(self._count):
            TILES.discard(self._name(index))

    def _name(self, index: int) -> str:
        return f"{__version__} {self.key} {index}/{self._count}"
