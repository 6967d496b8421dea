"""One input file: its identity, and its bytes."""

from __future__ import annotations

import io
import os
import time
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, BinaryIO

import pyarrow as pa
from zlib_ng.gzip_ng import GzipNGFile

from airpollution.errors import InputError

# Files are known by their first bytes: browsers unpack downloads and keep the name.
CODECS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\x28\xb5\x2f\xfd": "zstd"}
COMPRESSED_SUFFIXES = (".gz", ".bz2", ".zst")


@dataclass(frozen=True, slots=True)
class Source:
    """A file, or a member of a zip archive.

    Attributes:
        url: An absolute local path, or an fsspec URL. It may hold credentials: never show it.
        name: What messages and results call the file.
        size: Its length in bytes, or 0 where a server does not say.
        stamp: Text that changes whenever the content does, or "" if there is no such proof.
        member: The path inside the archive at `url`.
        data: The content of `url`, when it travels with the task.
    """

    url: str = field(repr=False)
    name: str
    size: int
    stamp: str
    member: str | None = None
    data: bytes | None = field(default=None, repr=False, compare=False)

    def __hash__(self) -> int:
        return hash(self.name)  # no two of a run have the same name

    @property
    def is_local(self) -> bool:
        return "://" not in self.url

    @property
    def has_ranges(self) -> bool:
        """Whether any range of bytes can be had without reading what comes before."""
        return self.member is None and self.size > 0 and not self.url.startswith("http")

    def current_stamp(self) -> str:
        if self.data is not None:
            return self.stamp
        if self.is_local:
            return local_stamp(os.stat(self.url))
        filesystem, path = locate(self.url)
        filesystem.invalidate_cache(path)
        return remote_stamp(filesystem.info(path))

    def check_unchanged(self) -> None:
        try:
            same = self.current_stamp() == self.stamp
        except FileNotFoundError:
            same = False
        if not same:
            raise InputError(
                f"{self.name} changed while it was read; run again once it is complete"
            )

    def is_settled(self) -> bool:
        """Whether the stamp is sure to change with the next write."""
        if not self.is_local:
            return bool(self.stamp)
        # Some file systems keep whole seconds, so a second write may leave the same times.
        changed = int(self.stamp.split(":")[2])
        return changed % 10**9 != 0 or time.time_ns() - changed > 3 * 10**9

    def carried(self) -> Source:
        with self._open_url() as file:
            copy = replace(self, data=file.read())
        self.check_unchanged()
        return copy

    def read(self, start: int, stop: int) -> bytes:
        """A range of the file as it is stored."""
        if self.data is not None:
            return self.data[start:stop]
        if self.is_local:
            with open(self.url, "rb", buffering=0) as file:
                if start:
                    file.seek(start)
                return file.read(max(min(stop, self.size) - start, 0))
        filesystem, path = locate(self.url)
        stop = min(stop, self.size)
        return filesystem.cat_file(path, start=start, end=stop) if start < stop else b""

    def content(self) -> bytes:
        """All of the file as it is stored."""
        if self.member is None and self.is_local:
            return self.read(0, self.size)
        with self.open() as file:
            return file.read()

    def open(self) -> BinaryIO:
        """The file as it is stored, from its start."""
        if self.member is None:
            return self._open_url()
        archive = _archive(replace(self, name="", size=0, member=None))
        return archive.open(self.member)  # type: ignore[return-value]

    def _open_url(self) -> BinaryIO:
        if self.data is not None:
            return io.BytesIO(self.data)
        if self.is_local:
            return open(self.url, "rb")
        filesystem, path = locate(self.url)
        return filesystem.open(path, "rb", block_size=0 if self.url.startswith("http") else 1 << 23)


def unpacked(stored: BinaryIO, codec: str | None, encoding: str | None) -> BinaryIO:
    """A stream of a file's text as UTF-8."""
    stream: Any = stored
    if codec == "gzip":
        stream = GzipNGFile(fileobj=stored, mode="rb")  # twice as fast as Arrow's
    elif codec:
        stream = pa.CompressedInputStream(stored, codec)
    if encoding:
        stream = pa.transcoding_input_stream(pa.PythonFile(stream, "r"), encoding, "utf-8")
    return stream


def codec_of(start: bytes) -> str | None:
    for magic, codec in CODECS.items():
        if start.startswith(magic):
            return codec
    return None


@lru_cache(maxsize=2)
def _archive(source: Source) -> zipfile.ZipFile:
    """Kept open, since listing an archive again for each member takes quadratic time."""
    return zipfile.ZipFile(source.open())


def locate(url: str) -> tuple[Any, str]:
    """A URL's file system, and its path there."""
    import fsspec

    return fsspec.core.url_to_fs(url)


def local_stamp(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_ino}"


def remote_stamp(info: Mapping[str, Any]) -> str:
    etag = info.get("ETag") or info.get("etag")
    return f"{info['size']}:{etag}" if etag else ""
