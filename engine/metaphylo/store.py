"""The one way to keep things on disk: atomic, bounded, and keyed by content."""

import hashlib
import os
import secrets
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
import platformdirs

from metaphylo.errors import InputError

RECOUNT_SECONDS = 60
"""Other processes write to a store too, and its entries expire."""
_usage: dict[Path, tuple[int, float]] = {}
"""Each store's bytes, and when they were last counted. Counting on each write is quadratic."""


def checkout() -> Path | None:
    """The repository that this package runs from, if it does."""
    root = Path(__file__).resolve().parents[2]
    return root if (root / "app.py").is_file() and (root / "engine").is_dir() else None


def cache_folder() -> Path:
    """Where downloads and stored results live."""
    if chosen := os.environ.get("METAPHYLO_CACHE"):
        return Path(chosen)
    root = checkout()
    return root / "cache" if root else platformdirs.user_cache_path("metaphylo")


def ensure_dir(folder: Path, mode: int = 0o777) -> Path:
    """A folder of the cache, which now exists."""
    try:
        folder.mkdir(mode, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"{folder}: cannot be made ({error.strerror}); set METAPHYLO_CACHE"
        ) from error
    return folder


def content_key(*parts: object) -> str:
    """A SHA-256 of arrays and of anything that can be written as JSON."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            digest.update(f"{part.dtype}{part.shape}".encode())
            digest.update(np.ascontiguousarray(part).data)
        else:
            digest.update(msgspec.json.encode(part, order="deterministic"))
        digest.update(b"\0")
    return digest.hexdigest()


def is_stream(path: Path) -> bool:
    """A device, a pipe or an open descriptor: it is written to, and never replaced."""
    descriptor = path.absolute().parent.as_posix() in ("/dev", "/dev/fd", "/proc/self/fd")
    return path.exists() and (descriptor or not path.is_file())


def write_atomically(path: Path, content: bytes | Iterable[bytes]) -> None:
    """Replace a file in one step, so that a failure or a kill leaves the old one whole."""
    pieces = [content] if isinstance(content, bytes) else content
    target = path.resolve()
    draft = target.parent / f".{secrets.token_hex(8)}.part"
    try:
        if is_stream(path):
            with path.open("ab") as stream:
                stream.writelines(pieces)
            return
        with draft.open("wb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except BrokenPipeError:
        raise  # the reader has had enough, as `head` does
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror})") from error
    finally:
        with suppress(OSError):
            draft.unlink()


@dataclass(frozen=True)
class Store:
    """A folder of the cache that stays under a size by dropping its oldest entries."""

    name: str
    max_bytes: int
    max_age_seconds: float = float("inf")

    @property
    def folder(self) -> Path:
        return cache_folder() / self.name

    def get(self, key: str) -> bytes | None:
        path = self._path(key)
        try:
            return None if self._expired(path.stat()) else path.read_bytes()
        except OSError:
            return None

    def put(self, key: str, content: bytes, *, evict: bool = True) -> None:
        """Keep an entry. Without ``evict``, a full store refuses it and drops nothing live."""
        folder = ensure_dir(self.folder, mode=0o700)
        size, counted = _usage.get(folder, (0, 0.0))
        if size + len(content) > self.max_bytes or time.time() - counted > RECOUNT_SECONDS:
            # A tenth is left free, so that a full store is not counted for each write either.
            room = 0.9 * self.max_bytes - len(content) if evict else float("inf")
            size, counted = self._shrink(room), time.time()
        if size + len(content) > self.max_bytes:
            raise InputError(f"The store of {self.name} is full ({self.max_bytes >> 20:,} MB)")
        write_atomically(self._path(key), content)
        _usage[folder] = size + len(content), counted

    def written(self, key: str) -> float:
        """When an entry that is here was put or renewed."""
        return self._path(key).stat().st_mtime

    def renew(self, key: str) -> None:
        """Count an entry's age from now, unless it has expired."""
        with suppress(OSError):
            if not self._expired(self._path(key).stat()):
                os.utime(self._path(key))

    def discard(self, key: str) -> None:
        with suppress(OSError):
            self._path(key).unlink()

    def _path(self, key: str) -> Path:
        # Hashed again, so that no key can name a path.
        return self.folder / content_key(key)

    def _expired(self, status: os.stat_result) -> bool:
        return time.time() - status.st_mtime > self.max_age_seconds

    def _shrink(self, most_bytes: float) -> int:
        """Drop the expired entries, and the oldest of the others. Returns the bytes that stay."""
        entries = []
        with suppress(OSError):
            for path in self.folder.iterdir():
                with suppress(FileNotFoundError):  # another process may be tidying too
                    entries.append((path, path.stat()))
        size = sum(status.st_size for _, status in entries)
        for path, status in sorted(entries, key=lambda entry: entry[1].st_mtime):
            if self._expired(status) or size > most_bytes:
                with suppress(OSError):
                    path.unlink(missing_ok=True)
                    size -= status.st_size
        return size
