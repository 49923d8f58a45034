"""KEGG's replies on disk.

A snapshot is a folder with one gzip file a reply, written once and whole. The file ``current``
numbers the one in use; a refresh fills the next, and then changes that file.
"""

import gzip
import re
import shutil
import time
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from filelock import BaseFileLock, FileLock

from metaphylo.errors import InputError
from metaphylo.sources.kegg.replies import Request
from metaphylo.store import cache_folder, ensure_dir, write_atomically

T = TypeVar("T")
PART = "kegg"


class Changed(InputError):
    """A reply or its snapshot went away while in use. Starting again mends that."""


@dataclass(frozen=True)
class Snapshot:
    folder: Path

    @property
    def next(self) -> "Snapshot":
        return Snapshot(self.folder.with_name(f"snapshot-{self._number + 1}"))

    @property
    def _number(self) -> int:
        return int(self.folder.name.removeprefix("snapshot-"))

    def file(self, request: Request[Any]) -> Path:
        return self.folder / f"{re.sub('[^a-z0-9]', '_', request.path)}.gz"

    def has(self, request: Request[Any]) -> bool:
        return self.file(request).is_file()

    def codes(self) -> list[str]:
        """The organisms that have both of their replies."""
        genes, pathways = (
            {file.stem.removeprefix(start) for file in self.folder.glob(f"{start}*.gz")}
            for start in ("link_ko_", "list_pathway_")
        )
        return sorted(genes & pathways)

    def content(self, request: Request[Any]) -> bytes:
        """Empty where KEGG has no such entry."""
        return self._unpack(request, -1)[0]

    def read(self, request: Request[T]) -> T:
        return request.parse(self.content(request))

    def date(self, request: Request[Any]) -> str:
        """The day of the download in UTC. gzip's header holds it, so a copied cache keeps it."""
        return time.strftime("%Y-%m-%d", time.gmtime(self._unpack(request, 1)[1]))

    def create(self) -> None:
        ensure_dir(self.folder)

    def put(self, request: Request[Any], content: bytes) -> None:
        try:
            write_atomically(self.file(request), gzip.compress(content, 6, mtime=time.time()))
        except InputError as error:
            if self.folder.is_dir():
                raise
            raise Changed(f"{self.folder}: was removed during the download") from error

    def become_current(self) -> None:
        write_atomically(self.folder.with_name("current"), str(self._number).encode())
        for other in _all():
            if other != self:
                other.remove()

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _unpack(self, request: Request[Any], size: int) -> tuple[bytes, float]:
        path = self.file(request)
        try:
            with gzip.GzipFile(path) as file:
                content = file.read(size)
                if file.mtime is None:
                    raise EOFError
                return content, file.mtime
        except (FileNotFoundError, gzip.BadGzipFile, EOFError, zlib.error) as error:
            path.unlink(missing_ok=True)
            raise Changed(f"{path}: is missing or damaged; download it again") from error
        except OSError as error:
            raise InputError(f"{path}: cannot be read ({error.strerror})") from error


def current() -> Snapshot:
    pointer = cache_folder() / PART / "current"
    try:
        number = int(pointer.read_text())
    except (FileNotFoundError, NotADirectoryError):
        number = 1
    except (OSError, ValueError) as error:
        raise InputError(f"{pointer}: cannot be read; run 'metaphylo cache clear kegg'") from error
    return Snapshot(pointer.with_name(f"snapshot-{number}"))


def files() -> list[Path]:
    return [file for snapshot in _all() for file in snapshot.folder.glob("*")]


def clear() -> None:
    for snapshot in _all():
        snapshot.remove()
    (cache_folder() / PART / "current").unlink(missing_ok=True)


def lock_folder() -> Path:
    """Apart from the replies: a lock that is deleted while held locks nothing."""
    return ensure_dir(cache_folder() / ".kegg-locks")


def lock(name: str) -> BaseFileLock:
    """The system frees it when its process is killed."""
    return FileLock(lock_folder() / f"{name}.lock")


def _all() -> list[Snapshot]:
    folders = (cache_folder() / PART).glob("snapshot-*")
    return [Snapshot(folder) for folder in folders if re.fullmatch(r"snapshot-\d+", folder.name)]
