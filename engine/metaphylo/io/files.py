"""What every reader reads: a name and bytes, from a file or from memory."""

import bz2
import io
import lzma
import os
import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PureWindowsPath
from typing import Any

from metaphylo.errors import InputError
from metaphylo.io import workbooks

MAX_BYTES = 512 << 20
MAX_BYTES_FROM_DISK = 8 << 30
MAX_PACKING = 200
"""A file on disk may pass `MAX_BYTES` if it unpacks to no more than this many times its size."""
MAX_FILES = 1_000_000
MAX_FOLDER_DEPTH = 32
HEAD_BYTES = 64 << 10
_KEPT_WHILE_MEASURING = 64 << 20
_PIECE = 4 << 20
_PACKINGS = {"gzip": rb"\x1f\x8b", "bzip2": rb"BZh\d1AY&SY", "xz": rb"\xfd7zXZ\0"}
_PACKED_SUFFIX = re.compile(r"\.(gz|bz2|xz)$")
_EXTENSION = re.compile(
    "gz|bz2|xz|zip|txt|[tc]sv|tab[23]?|tabular|table|list|out|xlsx?|f[an]?a|fasta|emapper|eggnog"
    "|annotations?|kofam(scan)?|koala|dram|prokka|bakta|kos?|ecs?|reactions|xml|sbml|json"
    "|edges|edgelist|sif|graphml|gml|gexf|mitab|links|mat|gff3?|gbk|gbff?|gb|genbank|annot"
    "|result|hits|rtab|fas|fsa",
    re.IGNORECASE,
)


class NotUnpacked(InputError):
    """A file that was given up after ``size`` bytes."""

    def __init__(self, message: str, size: int = 0) -> None:
        super().__init__(message)
        self.size = size


@dataclass(frozen=True)
class File:
    """One file's unpacked content. Make one with `File.of` or `File.read`."""

    name: str
    """For messages: the path as the user gave it, or an upload's name. It is never opened."""
    content: bytes = field(repr=False)
    in_folder: bool = False
    """Whether it came along with a folder, and so may have nothing to do with the import."""
    unread_sheets: tuple[str, ...] = ()
    """Of a workbook, whose main table is the content."""

    @classmethod
    def of(
        cls, name: str, content: bytes, in_folder: bool = False, max_bytes: int | None = None
    ) -> "File":
        """Unpack gzip, bzip2, xz and .xlsx, whatever the name says, and hold the size limit."""
        name = printable(name)
        limit = max_bytes or MAX_BYTES
        for packing, magic in _PACKINGS.items():
            if len(content) <= limit and re.match(magic, content):
                content = _unpacked(name, content, limit, packing)
                break
        if len(content) > limit:
            raise too_large(name, limit)
        if workbooks.is_workbook(content):
            content, unread = workbooks.as_table(name, content, limit)
            return cls(name, content, in_folder, unread)
        return cls(name, content, in_folder)

    @classmethod
    def read(cls, path: Path, in_folder: bool = False) -> "File":
        try:
            size = path.stat().st_size
            limit = min(max(MAX_PACKING * size, MAX_BYTES), MAX_BYTES_FROM_DISK)
            if size > limit:
                raise too_large(printable(str(path)), limit)
            with path.open("rb") as file:  # a pipe has no size to check beforehand
                return cls.of(str(path), _up_to(file, limit + 1), in_folder, limit)
        except OSError as error:
            raise _unreadable(error, path) from error

    @property
    def head(self) -> bytes:
        """Enough to recognise a format by."""
        return self.content[:HEAD_BYTES]

    @property
    def suffix(self) -> str:
        return suffix_of(self.name)

    @cached_property
    def samples(self) -> dict[str, Any]:
        """Where the reader of tables keeps the first rows, which every format looks at."""
        return {}

    def text(self) -> str:
        try:
            return self.content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = self.content.count(b"\n", 0, error.start) + 1
            raise self.error("not UTF-8 text; save it as UTF-8", line) from error

    def lines(self) -> Iterator[str]:
        """One at a time, each with its end as ``\\n``."""
        try:
            yield from io.TextIOWrapper(io.BytesIO(self.content), "utf-8-sig", newline=None)
        except UnicodeDecodeError:
            self.text()  # raises, with the line
            raise

    def check_size(self, max_bytes: int, subject: str) -> None:
        if len(self.content) > max_bytes:
            raise self.error(f"holds more than {max_bytes >> 20} MB, the limit for {subject}")

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(f"{self.name}{f', line {line}' if line else ''}: {cause}")


def files_at(paths: Iterable[Path]) -> list[tuple[bool, Path]]:
    """Each file once, with whether it came along with a folder."""
    found: dict[Path, tuple[bool, Path]] = {}
    for path in sorted(paths):
        is_folder = os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises on some errors)
        files = list(_files_in(path, set(), 0)) if is_folder else [path]
        if not files:
            raise InputError(f"{printable(str(path))}: the folder has no files")
        for file in files:
            real = Path(os.path.realpath(file))
            found[real] = min(found.get(real, (is_folder, file)), (is_folder, file))
        if len(found) > MAX_FILES:
            raise InputError(f"{printable(str(path))}: more than {MAX_FILES:,} files")
    return sorted(found.values())


def file_name(name: str) -> str:
    """Without the folders, which are private to the user's machine."""
    return name.replace("\\", "/").rstrip("/").rpartition("/")[2]


def suffix_of(name: str) -> str:
    """In lower case, and without that of a compression."""
    return PureWindowsPath(_PACKED_SUFFIX.sub("", name.lower())).suffix


def id_from_name(name: str) -> str:
    """The file's name without the extensions of formats: ``bin.34.emapper.annotations.gz`` is
    ``bin.34``."""
    parts = unicodedata.normalize("NFC", file_name(name)).split(".")
    while len(parts) > 1 and _EXTENSION.fullmatch(parts[-1]) and any(parts[:-1]):
        parts.pop()
    return ".".join(parts).strip()


def printable(text: str) -> str:
    """Users' text for a one-line message."""
    return text if text.isprintable() else repr(text)[1:-1]


def quoted(text: str, most: int = 40) -> str:
    return repr(text if len(text) <= most else f"{text[:most]}…")


def too_large(name: str, limit: int) -> InputError:
    return NotUnpacked(f"{name}: holds more than {limit >> 20:,} MB, the limit for one file", limit)


def is_hidden(name: str) -> bool:
    """Of a file or folder that an operating system or a tool put there for itself."""
    return name.startswith((".", "~$")) or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def _unpacked(name: str, content: bytes, limit: int, packing: str) -> bytes:
    """Large content is measured first, so that a bomb takes little memory."""
    size, kept = 0, []
    try:
        for piece in _pieces(content, packing, min(_PIECE, limit)):
            if (size := size + len(piece)) > limit:
                raise too_large(name, limit)
            if size <= _KEPT_WHILE_MEASURING:
                kept.append(piece)
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise NotUnpacked(f"{name}: the {packing} data are damaged or cut short", size) from error
    if size <= _KEPT_WHILE_MEASURING:
        return b"".join(kept)
    whole = io.BytesIO()
    whole.writelines(_pieces(content, packing, _PIECE))
    return whole.getvalue()


def _pieces(content: bytes, packing: str, most: int) -> Iterator[bytes]:
    packed = io.BytesIO(content)
    if packing != "gzip":
        with bz2.open(packed) if packing == "bzip2" else lzma.open(packed) as stream:
            yield from iter(partial(stream.read, most), b"")
        return
    # `gzip` works in steps of 8 kB, and waits for Python's lock after each.
    member = None
    while rest := packed.read(most):
        while rest := rest if member else rest.lstrip(b"\0"):
            member = member or zlib.decompressobj(wbits=31)
            yield member.decompress(rest, most)
            rest, member = (
                (member.unused_data, None) if member.eof else (member.unconsumed_tail, member)
            )
    if member:
        raise EOFError


def _up_to(stream: io.BufferedIOBase, most: int) -> bytes:
    """``stream.read(most)`` would claim that much memory for the smallest file."""
    content = io.BytesIO()
    while piece := stream.read(min(most - content.tell(), 1 << 20)):
        content.write(piece)
    return content.getvalue()


def _files_in(folder: Path, seen: set[Path], depth: int) -> Iterator[Path]:
    if depth > MAX_FOLDER_DEPTH:
        raise InputError(f"{printable(str(folder))}: more than {MAX_FOLDER_DEPTH} folders deep")
    if (real := folder.resolve()) in seen:  # links can form a loop
        return
    seen.add(real)
    try:
        for path in sorted(folder.iterdir()):
            if is_hidden(path.name):
                continue
            if path.is_dir():
                yield from _files_in(path, seen, depth + 1)
            elif path.is_file() or not path.exists():  # a dead link is a missing file
                yield path
    except OSError as error:
        raise _unreadable(error, folder) from error


def _unreadable(error: OSError, path: Path) -> InputError:
    return InputError(f"{printable(str(path))}: {error.strerror}")
