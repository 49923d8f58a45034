"""The files of one import: listed first, and read one at a time. A zip archive is a folder."""

import io
import threading
import zipfile
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import Path, PureWindowsPath
from typing import NoReturn

from metaphylo.errors import InputError
from metaphylo.io import files
from metaphylo.io.files import File, NotUnpacked, files_at, is_hidden, printable, quoted, too_large

ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
MAX_MEMBERS = 250_000
MOST_BOMBS = 4
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_SAVED = {"steps.bits": "dataset", "analysis.json": "analysis"}
_NO_FOLDER = {"[Content_Types].xml", "mimetype", *_SAVED}
"""Members that mark a workbook or one of our own files."""
_Opener = Callable[[], zipfile.ZipFile]


@dataclass(frozen=True)
class Member:
    name: str
    read: Callable[[], File]
    """Raises `InputError` if the file cannot be had."""
    in_folder: bool = False

    @classmethod
    def of(cls, file: "File | Member") -> "Member":
        return file if isinstance(file, Member) else cls(file.name, lambda: file, file.in_folder)


class TooMuch(InputError):
    """Files that are too large together. No single one is to blame, so the import stops."""


class _Allowance:
    """What some files may still unpack to. A few that fail cost the others nothing."""

    def __init__(self, max_bytes: int, subject: str) -> None:
        self.max_bytes = self.left = max_bytes
        self.max_of_one = min(max_bytes, files.MAX_BYTES)
        self.left_to_waste = MOST_BOMBS * self.max_of_one
        self.message = f"{subject} unpack to more than {max_bytes >> 20:,} MB"
        self.lock = threading.Lock()

    def read(self, name: str, content: Callable[[], bytes], in_folder: bool) -> File:
        try:
            file = File.of(name, content(), in_folder, self.max_of_one)
        except NotUnpacked as error:
            self._spend(0, error.size)
            raise
        self._spend(len(file.content), 0)
        return file

    def _spend(self, used: int, wasted: int) -> None:
        with self.lock:
            self.left -= used
            self.left_to_waste -= wasted
            if min(self.left, self.left_to_waste) < 0:
                raise TooMuch(self.message)


def members_at(paths: Iterable[Path]) -> list[Member]:
    """These files, and the files in these folders and archives."""
    listed = []
    opened = lru_cache(maxsize=4)(zipfile.ZipFile)  # a process may hold only so many files open
    for in_folder, path in files_at(paths):
        name = printable(str(path))
        members = (
            _members(name, partial(opened, path), path.stat().st_size) if _is_zip(path) else None
        )
        listed += members or [Member(name, partial(File.read, path, in_folder), in_folder)]
    return listed


def members_of(uploads: Iterable[tuple[str, bytes]], max_bytes: int | None = None) -> list[Member]:
    """`members_at` for names and contents in memory, which unpack to ``max_bytes`` in all."""
    shared = _Allowance(max_bytes, "The files") if max_bytes else None
    listed = []
    for given, content in uploads:
        name, parts = printable(given), PureWindowsPath(given).parts
        if len(parts) > 1 and any(map(is_hidden, parts)):
            continue
        archive = cache(partial(zipfile.ZipFile, io.BytesIO(content)))
        is_zip = content.startswith(ZIP_MAGIC)
        members = _members(name, archive, len(content), shared) if is_zip else None
        allowance = shared or _Allowance(files.MAX_BYTES, name)
        read = partial(allowance.read, name, partial(bytes, content), len(parts) > 1)
        listed += members or [Member(name, read, len(parts) > 1)]
        if len(listed) > MAX_MEMBERS:
            raise TooMuch(f"The upload holds more than {MAX_MEMBERS:,} files")
    return listed


def saved_kind(content: bytes) -> str:
    """``dataset`` or ``analysis`` for one of our own files, else nothing."""
    try:
        names = zipfile.ZipFile(io.BytesIO(content)).namelist()
    except _DAMAGE:
        return ""
    return next((kind for member, kind in _SAVED.items() if member in names), "")


def _is_zip(path: Path) -> bool:
    try:
        if not path.is_file():  # a pipe can be read only once
            return False
        with path.open("rb") as file:
            return file.read(4) in ZIP_MAGIC
    except OSError:  # reading it will say why
        return False


def _members(
    name: str, archive: _Opener, size: int, allowance: _Allowance | None = None
) -> list[Member] | None:
    """Nothing for a zip that is no folder. A bad archive is one member that cannot be read."""
    allowance = allowance or _Allowance(
        max(files.MAX_BYTES, files.MAX_PACKING * size), f"{name}: its files"
    )
    try:
        opened = archive()
    except _DAMAGE:
        return [Member(name, partial(_refuse, name, "the zip archive is damaged or cut short"))]
    if not _NO_FOLDER.isdisjoint(opened.namelist()):
        return None
    members = [
        member
        for member in opened.infolist()
        if not member.filename.endswith(("/", "\\"))
        and not any(is_hidden(part) for part in _path(member).parts if part != "..")
    ]
    if problem := _problem(members, allowance.max_bytes):
        return [Member(name, partial(_refuse, name, problem))]
    return [
        Member(inner, partial(allowance.read, inner, content, True), in_folder=True)
        for member in members
        for inner in [f"{name}/{printable(_path(member).as_posix())}"]
        for content in [partial(_content, inner, archive, member)]
    ]


def _path(member: zipfile.ZipInfo) -> PureWindowsPath:
    return PureWindowsPath(member.filename)  # knows both kinds of slash


def _problem(members: list[zipfile.ZipInfo], max_bytes: int) -> str:
    if not 0 < len(members) <= MAX_MEMBERS:
        return f"an archive must hold 1 to {MAX_MEMBERS:,} files"
    if sum(member.file_size for member in members) > max_bytes:
        return f"the archive unpacks to more than {max_bytes >> 20:,} MB"
    for member in members:
        if _path(member).anchor or ".." in _path(member).parts:
            return f"the path {quoted(member.filename)} leads out of the archive"
        if member.flag_bits & 1:
            return "the archive has a password; zip the files without one"
        # Python cannot stop other methods at a size.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            return "the archive uses an unusual compression; zip the files with Deflate"
    return ""


def _content(name: str, archive: _Opener, member: zipfile.ZipInfo) -> bytes:
    if member.file_size > files.MAX_BYTES:
        raise too_large(name, files.MAX_BYTES)
    try:
        with archive().open(member) as file:
            return file.read(member.file_size + 1)  # a lying header cannot inflate past its claim
    except _DAMAGE as error:
        raise InputError(f"{name}: its data in the archive are damaged") from error


def _refuse(name: str, cause: str) -> NoReturn:
    raise InputError(f"{name}: {cause}")
