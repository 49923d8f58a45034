"""The container of metaphylo's own files: a zip whose manifest gives a format and a version."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import msgspec

from metaphylo.errors import InputError

_COMPRESSION_LEVEL = 4
"""Twice as fast as the usual 6, for files that are under a tenth larger."""
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, OSError, RuntimeError, ValueError)


@dataclass
class _Manifest:
    format: str
    version: int


@dataclass(frozen=True)
class Archive:
    format: str
    version: int
    made_by: str
    """Ends the message about a file of another kind."""

    def pack(self, members: Mapping[str, bytes | memoryview]) -> bytes:
        """Equal members give equal bytes. A member named ``*.z`` is compressed already."""
        manifest = msgspec.json.encode(_Manifest(self.format, self.version))
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, member in {"manifest.json": manifest, **members}.items():
                method = zipfile.ZIP_STORED if name.endswith(".z") else zipfile.ZIP_DEFLATED
                archive.writestr(zipfile.ZipInfo(name), member, method, _COMPRESSION_LEVEL)
        return packed.getvalue()

    @contextmanager
    def opened(
        self, content: bytes, name: str, max_unpacked_bytes: int
    ) -> Iterator[Callable[[str], bytes]]:
        """Gives a reader of members. Damage met inside the block becomes one clear message."""
        left = max_unpacked_bytes

        def member(path: str) -> bytes:
            nonlocal left
            size = archive.getinfo(path).file_size
            if (left := left - size) < 0:
                raise InputError(f"{name}: unpacks to more than {max_unpacked_bytes >> 20:,} MB")
            with archive.open(path) as file:
                return file.read(size + 1)  # a lying header cannot inflate past its claim

        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                manifest = msgspec.json.decode(member("manifest.json"), type=_Manifest)
                if manifest.format != self.format:
                    raise ValueError(manifest.format)
                if manifest.version > self.version:
                    raise InputError(
                        f"{name}: written by a newer metaphylo (format {manifest.version}; this "
                        f"one reads up to {self.version}). Upgrade metaphylo to open it"
                    )
                yield member
        except InputError:
            raise
        except (*_DAMAGE, msgspec.DecodeError) as error:
            raise InputError(
                f"{name}: not a {self.format}, or a damaged or truncated one; {self.made_by}"
            ) from error
