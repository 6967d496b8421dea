"""A task's splits become typed batches, and a tally of each split's rows."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import repeat

import numpy as np
import pyarrow as pa

from airpollution.arrays import Numbers, categorical, numbers
from airpollution.errors import InputError
from airpollution.job import LAYOUT_KEY
from airpollution.layout import DateOrder, Layout
from airpollution.ledger import REJECT_PART, Tally
from airpollution.reading import checksum
from airpollution.reading.conventions import Conventions, Unlike
from airpollution.reading.header import recognise
from airpollution.reading.likeness import Shapes
from airpollution.reading.parse import Block
from airpollution.reading.records import NEARBY, BrokenRecord, count_lines
from airpollution.reading.sample import SAMPLE_ROWS, Sample
from airpollution.reading.shape import Shape
from airpollution.reading.sources import Source
from airpollution.reading.splits import (
    SPLIT_BYTES,
    Piece,
    Split,
    Stream,
    lines_before,
    located,
    range_piece,
    reading,
)

SMALLEST_STREAMED_PIECE = 1 << 20


@dataclass(frozen=True, eq=False)
class Reader:
    """What is the same for every file of a run."""

    layouts: Sequence[Layout]
    encoding: str | None = None
    decimal: str | None = None
    date_order: DateOrder | None = None
    split_size: int = SPLIT_BYTES
    checksums: bool = False
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    # Each task of a cluster gets its own copy, and they share what is known of a file.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Reader) and other.token == self.token

    def __hash__(self) -> int:
        return hash(self.token)

    def conventions(self, source: Source | Sequence[bytes], shape: Shape) -> Conventions:
        return Conventions(source, shape, self.encoding, self.decimal, self.date_order)

    def shape(self, stream: Stream) -> Shape:
        head = stream.head()
        return self.shape_of(stream.source, head, stream.has_ended)

    def shape_of(self, source: Source, head: bytes, is_whole: bool) -> Shape:
        return recognise(Sample.of(source.name, head, is_whole), self.layouts)


@lru_cache(maxsize=16)
def _top_of(reader: Reader, source: Source) -> Conventions | None:
    """What the splits of a large file share. None if it is compressed, whatever its name says."""
    stream = Stream(source, None, None)
    with stream.cleanup:
        return None if stream.is_packed else reader.conventions(source, reader.shape(stream))


@dataclass(frozen=True, slots=True)
class Segment:
    """Records of one split, ready for the parser.

    Attributes:
        offset: Where they begin in the file, if they are not its first.
        closing_lines: Lines that were taken off the end: a totals row, and blank ones after it.
    """

    index: int
    data: bytes
    offset: int | None
    closing_lines: int


class Task:
    """One pass over a group of splits. The tallies are complete once `batches` is exhausted."""

    def __init__(
        self, reader: Reader, splits: Sequence[Split], on_rejects: Callable[[pa.Table], None]
    ) -> None:
        self.reader = reader
        self.splits = splits
        self.on_rejects = on_rejects
        self.tallies = [Tally() for _ in splits]
        self._shapes = Shapes()
        # The texts of small files wait here, by their split's index, to be parsed as one.
        self._waiting: dict[Shape, dict[int, bytes]] = {}

    def batches(self) -> Iterator[pa.RecordBatch]:
        waiting = 0
        for index, split in enumerate(self.splits):
            with reading(split.source):
                top = None if split.is_whole else _top_of(self.reader, split.source)
                if top:
                    yield from self._range(index, top)
                elif split.start == 0:
                    waiting += yield from self._stream(index)
                split.source.check_unchanged()
            if waiting >= self.reader.split_size:
                waiting = 0
                yield from self._parse_waiting()
        yield from self._parse_waiting()

    def _range(self, index: int, conventions: Conventions) -> Iterator[pa.RecordBatch]:
        split, shape, tally = self.splits[index], conventions.shape, self.tallies[index]
        offset, piece = range_piece(split, shape)
        above = b""
        if split.start == 0:
            above = shape.prefix
            tally.begin(shape)
        if self.reader.checksums and checksum.is_large(split.source):
            tally.crc = checksum.of_range(above, piece.data)
        elif self.reader.checksums and split.start == 0:
            tally.checksum = checksum.of_whole(split.source)
        yield from self._parse([_segment(index, piece, shape, offset)], conventions)

    def _stream(self, index: int) -> Generator[pa.RecordBatch, None, int]:
        """Read a file from its start. Returns the number of bytes that it left waiting."""
        source, tally = self.splits[index].source, self.tallies[index]
        stored = source.content() if 0 < source.size <= SPLIT_BYTES else None
        if self.reader.checksums:
            tally.checksum = checksum.of_whole(source, stored)
        stream = Stream(source, stored, self.reader.encoding)
        size = max(self.reader.split_size, SMALLEST_STREAMED_PIECE)
        with stream.cleanup:
            if (text := stream.whole(size)) is not None:
                return self._wait(index, text)
            shape = self.reader.shape(stream)
            tally.begin(shape)
            conventions = self.reader.conventions(source, shape)
            try:
                for piece in stream.pieces(shape, repeat(size)):
                    yield from self._parse([_segment(index, piece, shape, None)], conventions)
            except BrokenRecord as broken:
                line = tally.lines + count_lines(stream.buffer[: broken.offset]) + 1
                raise located(source, line, broken.problem) from None
        return 0

    def _wait(self, index: int, text: bytes) -> int:
        file = self.splits[index].source.name
        shape = self._shapes.shared(file, text, partial(self._own_shape, index, text))
        self._waiting.setdefault(shape, {})[index] = text
        return len(text)

    def _parse_waiting(self) -> Iterator[pa.RecordBatch]:
        for shape in list(self._waiting):
            yield from self._parse_small(shape, self._waiting.pop(shape))

    def _parse_small(self, shape: Shape, texts: dict[int, bytes]) -> Iterator[pa.RecordBatch]:
        """Parse files as one or, where that shows them to be unlike, each kind as one."""
        if len(texts) == 1:
            yield from self._parse_alone(*texts.popitem(), shape)
            return
        segments = [self._begun(index, text, shape) for index, text in texts.items()]
        # Only a file's own first rows can tell whether its last is a total.
        kinds: Sequence[str | None] = [
            "" if segment.data and not segment.closing_lines else None for segment in segments
        ]
        if None not in kinds:
            try:
                conventions = self.reader.conventions([s.data for s in segments], shape)
                yield from self._parse(segments, conventions)
                return
            except Unlike as unlike:
                kinds = unlike.kinds or [None] * len(texts)
        groups: dict[str | int, dict[int, bytes]] = {}
        for kind, (index, text) in zip(kinds, texts.items(), strict=True):
            groups.setdefault(index if kind is None else kind, {})[index] = text
        for group in groups.values():
            yield from self._parse_small(shape, group)

    def _parse_alone(self, index: int, text: bytes, shared: Shape) -> Iterator[pa.RecordBatch]:
        source = self.splits[index].source
        with reading(source):
            shape = shared if shared.header.file == source.name else self._own_shape(index, text)
            segment = self._begun(index, text, shape)
            yield from self._parse([segment], self.reader.conventions(source, shape))

    def _own_shape(self, index: int, text: bytes) -> Shape:
        return self.reader.shape_of(self.splits[index].source, text, is_whole=True)

    def _begun(self, index: int, text: bytes, shape: Shape) -> Segment:
        self.tallies[index].begin(shape)
        return _segment(index, Piece(text[len(shape.prefix) :], is_last=True), shape, None)

    def _parse(self, segments: list[Segment], conventions: Conventions) -> Iterator[pa.RecordBatch]:
        try:
            batch = self._batch(segments, conventions) if segments[0].data else None
        except (BrokenRecord, InputError) as error:
            if conventions.is_shared:
                raise Unlike from None  # so that the message names the right file
            if isinstance(error, BrokenRecord):
                raise self._located(segments[0], error) from None
            raise
        for segment in segments:
            self.tallies[segment.index].close(segment.closing_lines)
        if batch is not None and len(batch):
            yield batch.replace_schema_metadata({LAYOUT_KEY: conventions.shape.layout.name})

    def _batch(self, segments: list[Segment], conventions: Conventions) -> pa.RecordBatch:
        data = b"".join(segment.data for segment in segments)
        block = Block(data, conventions.shape, conventions)
        sizes = [count_lines(segment.data) for segment in segments[:-1]]
        bounds = np.array([0, *np.cumsum(sizes, dtype=np.int64), block.account.lines])
        if conventions.is_shared:
            _check_alike(block, bounds)
        if name := conventions.shape.layout.file_column:
            files = pa.array([self.splits[segment.index].source.name for segment in segments])
            counts = np.diff(block.rows_before(bounds))
            owners = np.repeat(np.arange(len(segments), dtype=np.int32), counts)
            block.batch = block.batch.append_column(name, categorical(owners, files))
        block.apply_steps()
        if conventions.is_shared and conventions.shape.has_looked_again:
            raise Unlike
        self._count(block, [segment.index for segment in segments], bounds)
        return block.batch

    def _count(self, block: Block, indices: list[int], bounds: Numbers) -> None:
        """Share out a block's account among its splits, which begin at these lines."""
        tallies = [self.tallies[index] for index in indices]

        def owners(lines: Numbers) -> Numbers:
            return np.searchsorted(bounds, lines, "right") - 1

        for rule, found in block.account.filtered.items():
            counts = np.bincount(owners(np.concatenate(found)))
            for owner in np.flatnonzero(counts):
                tallies[owner].add_filtered(rule, int(counts[owner]))
        if block.account.rejected:
            lines, reasons, texts = pa.concat_tables(block.account.rejected).sort_by("line").columns
            whose = owners(lines := numbers(lines))
            earlier = np.array([tally.lines for tally in tallies]) - bounds[:-1]
            columns = [np.array(indices)[whose], lines + earlier[whose] + 1, reasons, texts]
            self.on_rejects(pa.table(columns, schema=REJECT_PART))
            for tally, count in zip(tallies, np.bincount(whose).tolist(), strict=False):
                tally.rejected += count
        read = np.diff(block.records_before(bounds)).tolist()
        for tally, records, size in zip(tallies, read, np.diff(bounds).tolist(), strict=True):
            tally.read += records
            tally.lines += size

    def _located(self, segment: Segment, broken: BrokenRecord) -> Exception:
        source = self.splits[segment.index].source
        if segment.offset is None:
            above = self.tallies[segment.index].lines
        else:
            above = lines_before(source, segment.offset)
        line = above + count_lines(segment.data[: broken.offset]) + 1
        return located(source, line, broken.problem)


def _check_alike(block: Block, bounds: Numbers) -> None:
    """Of small files that were parsed as one, and begin at these lines."""
    if block.has_long_records and not np.isin(bounds, block.records.first_lines).all():
        raise Unlike  # an open quote has run on into the next file
    # A file whose first rows often have another width might be given that width by itself.
    records = block.records_before(bounds)
    firsts, ends = records[:-1], np.minimum(records[1:], records[:-1] + SAMPLE_ROWS)
    misshapen = np.searchsorted(block.misshapen, ends) - np.searchsorted(block.misshapen, firsts)
    if (doubtful := 5 * misshapen >= ends - firsts).any():
        raise Unlike([None if is_doubtful else "" for is_doubtful in doubtful])


def _segment(index: int, piece: Piece, shape: Shape, offset: int | None) -> Segment:
    data = shape.tidy(piece.data)
    if piece.is_last and shape.closing_total:
        # Only the last filled line can match, so the search begins just before it.
        end = len(data) - len(tail := data[-NEARBY:]) + len(tail.rstrip(b" \t\r\n,;|"))
        start = data.rfind(b"\n", 0, end) + 1
        start = max(start, data.rfind(b"\r", start, end) + 1)
        if shape.closing_total.match(data, start) and data.count(b'"', start) % 2 == 0:
            return Segment(index, data[:start], offset, count_lines(data[start:]))
    return Segment(index, data, offset, 0)
