"""Paths, folders, globs, URLs, archives and standard input become a list of sources."""

from __future__ import annotations

import glob
import os
import re
import shutil
import stat
import sys
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from tempfile import TemporaryDirectory
from typing import BinaryIO

from airpollution.errors import InputError
from airpollution.reading.sources import Source, local_stamp, locate, remote_stamp
from airpollution.redaction import redact
from airpollution.settings import Files

# What a folder or an archive holds beside its data. A file named outright is always read.
BOOKKEEPING = re.compile(r"[._].*|thumbs\.db|desktop\.ini|~\$.*", re.IGNORECASE | re.DOTALL)
DOCUMENTS = re.compile(
    r"(read[ _-]?me|licen[cs]e|citation|metadat(a|en))([^a-z].*)?"
    r"|.*[^a-z](read[ _-]?me|citation|metadata)\.\w+"
    r"|.*\.(md|rst|pdf|html?|docx?|rtf|json|xml|png|jpe?g|svg|crc|md5|sha\d*|py|ipynb|r|log)",
    re.IGNORECASE | re.DOTALL,
)
RESULTS = re.compile(r".*\.parquet|manifest\.json|report\.html")
WORKBOOK = "is a workbook; save the sheet as CSV (UTF-8) and give that file"


@dataclass
class Finder:
    """Collects the files that a user's arguments stand for.

    Attributes:
        cleanup: Owns the copies of standard input and pipes.
        skipped: The names of documents that were passed over.
    """

    cleanup: ExitStack
    skipped: list[str] = field(default_factory=list)

    def find(self, files: Files) -> list[Source]:
        """Every source once, in an order that does not depend on the arguments' order."""
        arguments = [files] if isinstance(files, str | os.PathLike) else list(files)
        if not arguments:
            raise InputError("no input file was given")
        sources: dict[tuple[str, str], Source] = {}
        for argument in dict.fromkeys(os.fspath(argument) for argument in arguments):
            try:
                found = [member for file in self._files(argument) for member in self._unzip(file)]
            except FileNotFoundError as error:
                missing = redact(error.filename or argument)
                raise InputError(
                    f"{missing}: no such file; expected a CSV file or folder"
                ) from None
            except InputError:
                raise
            except Exception as error:  # each fsspec back end has errors of its own
                raise unreadable(argument, error) from None
            if not found:
                raise InputError(f"{redact(argument)} holds no data files")
            sources.update(((source.url, source.member or ""), source) for source in found)
        return _with_short_names([sources[key] for key in sorted(sources)])

    def _files(self, argument: str) -> Iterator[Source]:
        argument = argument.removeprefix("file://")
        if argument == "-":
            yield self._copied(sys.stdin.buffer, "standard input")
        elif "://" in argument:
            yield from self._remote(argument)
        elif os.path.lexists(path := os.path.expanduser(argument)) or not glob.has_magic(path):
            yield from self._local(path)
        elif matches := glob.glob(path, recursive=True):
            for match in matches:
                if os.path.isdir(match) or self._is_data(os.path.basename(match)):
                    yield from self._local(match)
        else:
            raise InputError(f"{argument}: no file matches this pattern")

    def _local(self, path: str) -> Iterator[Source]:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            yield from self._folder(os.path.realpath(path), set())
        elif stat.S_ISREG(status.st_mode):
            name = os.path.abspath(path)
            yield Source(os.path.realpath(path), name, status.st_size, local_stamp(status))
        else:
            with open(path, "rb") as pipe:
                yield self._copied(pipe, path)

    def _folder(self, folder: str, seen: set[str]) -> Iterator[Source]:
        seen.add(folder)
        with os.scandir(folder) as listing:
            entries = list(listing)
        if any(entry.name == "rejects.parquet" for entry in entries):
            entries = [entry for entry in entries if not RESULTS.fullmatch(entry.name)]
        for entry in entries:
            path = os.path.realpath(entry.path) if entry.is_symlink() else entry.path
            if entry.is_dir():
                if path not in seen and not BOOKKEEPING.fullmatch(entry.name):
                    yield from self._folder(path, seen)
            elif self._is_data(entry.name) and stat.S_ISREG((status := entry.stat()).st_mode):
                yield Source(path, entry.path, status.st_size, local_stamp(status))

    def _remote(self, url: str) -> Iterator[Source]:
        filesystem, path = locate(url)
        filesystem.invalidate_cache()
        is_web = url.startswith("http")
        if glob.has_magic(path) and not is_web:
            found = filesystem.glob(path, detail=True)
            root = path[: re.split(r"[*?\[]", path)[0].rfind("/") + 1]
        elif (info := filesystem.info(path))["type"] == "directory":
            root = path.rstrip("/") + "/"
            found = filesystem.find(path, detail=True)
        else:
            yield Source(url, redact(url), info["size"] or 0, remote_stamp(info))
            return
        # The host and credentials are in the URL as typed, and not in the listed paths.
        stem = url.rstrip("/")
        typed_root = stem[: len(stem) - len(path.rstrip("/")[len(root) - 1 :])] + "/"
        for name, info in found.items():
            if info["type"] == "file" and self._is_data(name[len(root) :]):
                member = typed_root + name[len(root) :]
                yield Source(member, redact(member), info["size"], remote_stamp(info))

    def _copied(self, pipe: BinaryIO, name: str) -> Source:
        """A pipe is kept on disk, so that it can be cut and read again like any file."""
        folder = self.cleanup.enter_context(TemporaryDirectory(prefix="airpollution-"))
        start = pipe.read(4)
        path = os.path.join(folder, "piped.zip" if start == b"PK\x03\x04" else "piped")
        with open(path, "wb") as copy:
            copy.write(start)
            shutil.copyfileobj(pipe, copy, 1 << 20)
        status = os.stat(path)
        return Source(path, name, status.st_size, local_stamp(status))

    def _unzip(self, source: Source) -> Iterator[Source]:
        if ".zip" not in (source.name[-4:].lower(), source.url[-4:]):
            yield source
            return
        with source.open() as file:
            try:
                members = zipfile.ZipFile(file).infolist()
            except zipfile.BadZipFile:
                name = os.path.basename(source.name)
                raise InputError(f"{name} is cut short or is not a zip archive") from None
        if any(member.filename == "[Content_Types].xml" for member in members):
            raise InputError(f"{os.path.basename(source.name)} {WORKBOOK}")
        for member in members:
            if not member.is_dir() and self._is_data(member.filename):
                name = f"{source.name}/{member.filename}"
                yield replace(source, name=name, size=member.file_size, member=member.filename)

    def _is_data(self, relative_path: str) -> bool:
        parts = relative_path.split("/")
        if DOCUMENTS.fullmatch(parts[-1]) or any(map(BOOKKEEPING.fullmatch, parts)):
            if not parts[-1].startswith((".", "_SUCCESS")):
                self.skipped.append(parts[-1])
            return False
        return True


def _with_short_names(sources: list[Source]) -> list[Source]:
    """Keep only as many folders of each name as tell it from the others."""
    paths = [source.name.replace("\\", "/").split("/") for source in sources]
    names = [path[-1] for path in paths]
    for depth in range(2, max(map(len, paths)) + 1):
        uses = Counter(names)
        if len(uses) == len(names):
            break
        names = [
            "/".join(path[-depth:]) if uses[name] > 1 else name
            for name, path in zip(names, paths, strict=True)
        ]
    return [
        Source(s.url, name.encode(errors="replace").decode(), s.size, s.stamp, s.member)
        for s, name in zip(sources, names, strict=True)
    ]


def unreadable(name: str, error: Exception) -> InputError:
    cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
    if isinstance(error, ImportError) and name.startswith("s3"):
        cause = "install this package with its s3 extra"
    return InputError(redact(f"{name} cannot be read: {cause.splitlines()[0]}"))
