"""Sources become splits, and a split becomes pieces of whole records."""

from __future__ import annotations

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from zlib_ng import zlib_ng

from airpollution.directory import is_storage_error
from airpollution.errors import InputError
from airpollution.reading.finding import unreadable
from airpollution.reading.limits import MAX_RECORD_BYTES
from airpollution.reading.records import NEARBY, BrokenRecord, ReadRange, count_lines, next_record
from airpollution.reading.sample import NOT_UTF8
from airpollution.reading.shape import Shape
from airpollution.reading.sources import COMPRESSED_SUFFIXES, Source, codec_of, unpacked

SPLIT_BYTES = 16 << 20
HEAD_BYTES = 128 << 10
# What a small file costs a task, in bytes of plain text: opening it, and unpacking each byte.
FILE_COST, COMPRESSION_RATIO = 4096, 8
# A task takes one more split for each LARGE_RUN of input, since every task costs the scheduler.
LARGE_RUN, MOST_SPLITS_A_TASK = 1 << 30, 8
LOOKAHEAD = 2 * MAX_RECORD_BYTES + 2 * NEARBY
UNPACKING_ERRORS: tuple[Any, ...] = (
    EOFError,
    zipfile.BadZipFile,
    zlib.error,
    zlib_ng.error,
    RuntimeError,
)


@dataclass(frozen=True, slots=True)
class Split:
    """The records of a source that begin between two offsets."""

    source: Source
    start: int
    stop: int

    @property
    def is_whole(self) -> bool:
        return self.start == 0 and self.stop == self.source.size


@dataclass(frozen=True, slots=True)
class Piece:
    """Whole records. `is_last` says that only blank lines follow them in their file."""

    data: bytes
    is_last: bool


def cut(sources: Iterable[Source], size: int, encoding: str | None) -> list[Split]:
    """Divide each source evenly by its length alone, so that planning opens no file."""
    splits = []
    for source in sources:
        can_cut = source.has_ranges and not encoding and not _is_packed(source)
        count = -(-source.size // size) if can_cut else 1
        bounds = [source.size * index // count for index in range(count + 1)]
        splits += [Split(source, *bounds[index : index + 2]) for index in range(count)]
    return splits


def grouped(splits: Sequence[Split], size: int) -> list[tuple[Split, ...]]:
    """Give each task about `size` bytes of work, or several times that in a large run.

    A task reads its splits in turn, so a longer one needs no more memory.
    """
    costs = [_cost(split, size) for split in splits]
    budget = size * min(1 + sum(costs) // LARGE_RUN, MOST_SPLITS_A_TASK)
    groups: list[list[Split]] = []
    room = 0
    for split, cost in zip(splits, costs, strict=True):
        if cost > room:
            groups.append([])
            room = budget
        groups[-1].append(split)
        room -= cost
    return list(map(tuple, groups))


def _cost(split: Split, size: int) -> int:
    ratio = COMPRESSION_RATIO if _is_packed(split.source) else 1
    return (split.stop - split.start) * ratio + FILE_COST if split.is_whole else size


def _is_packed(source: Source) -> bool:
    return source.name.lower().endswith(COMPRESSED_SUFFIXES)


def range_piece(split: Split, shape: Shape) -> tuple[int, Piece]:
    """A split of a plain file, and the offset at which its records begin."""
    source = split.source
    read = source.read if source.is_local else _fetched(split)
    try:
        start, stop = (
            min(next_record(read, len(shape.prefix), offset, shape.separator), source.size)
            for offset in (split.start, split.stop)
        )
    except BrokenRecord as broken:
        raise located(source, lines_before(source, broken.offset) + 1, broken.problem) from None
    is_last = stop + NEARBY >= source.size and _is_blank(read(stop, source.size), shape)
    return start, Piece(read(start, stop), is_last)


def _fetched(split: Split) -> ReadRange:
    """Read a remote split, and the bytes that usually settle its cuts, in one request."""
    first, last = max(split.start - MAX_RECORD_BYTES - 2 * NEARBY, 0), split.stop + 2 * NEARBY
    window = split.source.read(first, last)

    def read(start: int, stop: int) -> bytes:
        if first <= start and stop <= last:
            return window[start - first : stop - first]
        return split.source.read(start, stop)

    return read


def _is_blank(data: bytes, shape: Shape) -> bool:
    return not data.strip(b" \t\r\n" + shape.separator.encode())


def lines_before(source: Source, offset: int) -> int:
    """How many lines of a plain file end before an offset. Only an error needs to know."""
    lines = 0
    for start in range(0, offset, SPLIT_BYTES):
        # The extra byte tells a lone CR from the first half of a CRLF.
        data = source.read(start, min(start + SPLIT_BYTES + 1, offset))
        lines += count_lines(data) - count_lines(data[SPLIT_BYTES:])
    return lines


def located(source: Source, line: int, problem: str) -> InputError:
    return InputError(f"{source.name}, line {line:,}: {problem}")


class Stream:
    """A source's text from its start, for files that are small or cannot be cut."""

    def __init__(self, source: Source, stored: bytes | None, encoding: str | None) -> None:
        self.source = source
        self.cleanup = ExitStack()
        self.buffer, self.has_ended = b"", False
        if stored is None:
            with source.open() as file:
                codec = codec_of(file.read(4))
            self.text = unpacked(self.cleanup.enter_context(source.open()), codec, encoding)
        elif (codec := codec_of(stored)) or encoding or len(stored) >= HEAD_BYTES:
            self.text = unpacked(io.BytesIO(stored), codec, encoding)
        else:
            self.buffer, self.has_ended = stored, True
        self.is_packed = bool(codec or source.member)

    def head(self) -> bytes:
        """Enough of the text to find a header in."""
        self._fill(HEAD_BYTES)
        if not self.has_ended and count_lines(self.buffer) < 50:
            self._fill(2 * LOOKAHEAD)
        return self.buffer

    def whole(self, limit: int) -> bytes | None:
        """All of the text, if it is shorter than this."""
        self._fill(HEAD_BYTES)
        self._fill(limit)
        return self.buffer if self.has_ended else None

    def pieces(self, shape: Shape, sizes: Iterator[int]) -> Iterator[Piece]:
        """The records below the header, in pieces of about these sizes."""
        self._fill(len(shape.prefix) + (size := next(sizes)) + LOOKAHEAD)
        self.buffer = self.buffer[len(shape.prefix) :]
        if not self.has_ended:
            # Unpacking takes about as long as parsing, so it runs one piece ahead.
            with ThreadPoolExecutor(1) as unpacker:
                while not self.has_ended:
                    stop = next_record(lambda a, b: self.buffer[a:b], 0, size, shape.separator)
                    data, self.buffer = self.buffer[:stop], self.buffer[stop:]
                    filled = unpacker.submit(self._fill, (size := next(sizes)) + LOOKAHEAD)
                    yield Piece(data, is_last=False)
                    filled.result()
        yield Piece(self.buffer, is_last=True)

    def _fill(self, size: int) -> None:
        size -= len(self.buffer)
        while size > 0 and not self.has_ended:
            more = self.text.read(size)
            self.buffer += more
            size -= len(more)
            self.has_ended = not more


@contextmanager
def reading(source: Source) -> Iterator[None]:
    """Turn what goes wrong with a source's bytes into a message."""
    try:
        yield
    except InputError:
        source.check_unchanged()
        raise
    except UnicodeError:
        raise InputError(f"{source.name} {NOT_UTF8.replace('UTF-8', 'that kind of')}") from None
    except Exception as error:
        if not (is_storage_error(error) or isinstance(error, UNPACKING_ERRORS)):
            raise
        if source.is_local:
            source.check_unchanged()
        raise unreadable(source.name, error) from None
