"""Where records and lines begin and end, by the same quoting rules as Arrow's parser.

Only a run of an odd number of quotes changes whether the parser is inside a quoted cell. At the
start of a field such a run toggles the state. Anywhere else it either closes a cell or is plain
text, so the parser is outside after it, whatever came before. That is what lets a cut be made
from the bytes near it.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from airpollution.arrays import Mask, Numbers, as_text, texts_from
from airpollution.reading.limits import MAX_RECORD_BYTES, RECORD_TOO_LONG

QUOTE, LF, CR = b'"\n\r'
LINE_END = re.compile(rb"\r\n?|\n")
UNCLOSED_QUOTE = "a quote opens a cell and is never closed; close it or remove it"
NEARBY = 4096

ReadRange = Callable[[int, int], bytes]


class BrokenRecord(Exception):
    """A record has no end that can be trusted, so neither has any record after it."""

    def __init__(self, offset: int, problem: str) -> None:
        super().__init__(offset, problem)
        self.offset = offset
        self.problem = problem


def count_lines(data: bytes) -> int:
    """The number of line ends, of any of the three kinds."""
    return int(np.count_nonzero(_line_ends(data)))


def _line_ends(data: bytes) -> Mask:
    codes = np.frombuffer(data, np.uint8)
    ends = codes == LF
    if CR in data:
        lone = codes == CR
        lone[:-1] &= ~ends[1:]
        ends |= lone
    return ends


class Quotes:
    """The odd runs of quotes in some bytes that begin at a field, and the state after each."""

    def __init__(self, data: bytes, separator: str, inside: bool = False) -> None:
        codes = np.frombuffer(b"\n" + data + b"\n", np.uint8)
        is_quote = codes == QUOTE
        edges = np.flatnonzero(is_quote[1:] != is_quote[:-1]).reshape(-1, 2)
        self.starts, stops = edges[(edges[:, 1] - edges[:, 0]) & 1 == 1].T
        bounds = np.zeros(256, np.bool_)
        bounds[[ord(separator), LF, CR]] = True
        self.toggles = bounds[codes[self.starts]]
        bounds[ord(" ")] = True
        self.ends_field = bounds[codes[stops + 1]]
        toggled = np.cumsum(self.toggles) + inside
        at_last_reset = np.maximum.accumulate(np.where(self.toggles, 0, toggled))
        self.inside = np.concatenate(([inside], (toggled - at_last_reset) & 1 == 1))

    def runs_before(self, offsets: Numbers) -> Numbers:
        return np.searchsorted(self.starts, offsets)


def next_record(read: ReadRange, first: int, offset: int, separator: str) -> int:
    """Where the first record at or after `offset` begins. `first` is a known beginning."""
    if offset <= first:
        return first
    for reach in (NEARBY, MAX_RECORD_BYTES + 2):
        ahead = read(offset - 1, offset + reach)
        end = LINE_END.search(ahead)
        if end and end.end() <= reach:
            break
        if len(ahead) <= reach:
            return offset - 1 + len(ahead)
    else:
        raise BrokenRecord(offset - 1, RECORD_TOO_LONG)
    line = offset - 1 + end.end()
    opened = _open_quote(read, first, line, separator)
    if opened is None:
        return line
    ahead = read(line, line + MAX_RECORD_BYTES + 1)
    quotes = Quotes(ahead, separator, inside=True)
    ends = np.flatnonzero(_line_ends(ahead)[:MAX_RECORD_BYTES])
    outside = ends[~quotes.inside[quotes.runs_before(ends)]]
    if len(outside):
        return line + int(outside[0]) + 1
    if len(ahead) <= MAX_RECORD_BYTES:
        return line + len(ahead)
    raise BrokenRecord(opened, UNCLOSED_QUOTE)


def _open_quote(read: ReadRange, first: int, line: int, separator: str) -> int | None:
    """The offset of the quote that is open where a line begins, if one is."""
    stop, reach, toggles, last = line, NEARBY, 0, None
    while stop > first:
        start = max(first, stop - reach)
        behind = read(start, stop)
        if QUOTE in behind:
            # Begin at a line, so that no run is cut and each run's neighbour is known.
            skip = 0 if start == first else _after_first_line(behind)
            quotes = Quotes(behind[skip:], separator)
            start += skip
            if last is None and len(quotes.starts):
                last = start + int(quotes.starts[-1])
            toggles += int(quotes.inside[-1])
            if not quotes.toggles.all() or (start == stop and reach > NEARBY):
                break
            stop = start
        elif reach > NEARBY:
            break  # no record is this long, so no quote is open across it
        reach = MAX_RECORD_BYTES + NEARBY
    return last if toggles & 1 else None


def _after_first_line(data: bytes) -> int:
    end = LINE_END.search(data)
    return end.end() if end else len(data)


class Records:
    """The records of a block of whole lines. Little is computed unless a row needs explaining."""

    def __init__(self, data: bytes, separator: str) -> None:
        self.data = data
        self.separator = separator

    def checked_lines(self, records: int) -> int:
        """The number of lines, once it is shown that the parser's records account for them all."""
        self._check_line_lengths()
        if QUOTE not in self.data:
            return records
        lines = count_lines(self.data)
        tail = self.data[-MAX_RECORD_BYTES - 2 : -2]
        last_line = self.data[-2 - len(tail) + max(tail.rfind(b"\n"), tail.rfind(b"\r")) + 1 :]
        if lines == records and not Quotes(last_line, self.separator).inside[-1]:
            self.first_lines = np.arange(lines + 1)
        elif len(self.first_lines) - 1 != records:
            raise BrokenRecord(0, "the quotes from here on do not pair up")
        return lines

    def _check_line_lengths(self) -> None:
        start = 0
        while len(self.data) - start > MAX_RECORD_BYTES:
            stop = start + MAX_RECORD_BYTES + 1
            end = self.data.rfind(b"\n", start, stop)
            end = end if end >= 0 else self.data.rfind(b"\r", start, stop)
            if end < 0:
                raise BrokenRecord(start, RECORD_TOO_LONG)
            start = end + 1

    @cached_property
    def line_starts(self) -> Numbers:
        """The offset of each line, and of the end."""
        return np.flatnonzero(np.concatenate(([True], _line_ends(self.data))))

    @cached_property
    def first_lines(self) -> Numbers:
        """The line on which each record begins, from 0, and the number of lines."""
        if QUOTE not in self.data:
            return np.arange(len(self.line_starts))
        quotes = Quotes(self.data, self.separator)
        runs = quotes.runs_before(self.line_starts)
        inside = quotes.inside[runs]
        # A cell over several lines must close at the end of a field. If it does not, a stray
        # quote has paired with the next row's, and swallowed the rows between.
        spanning = runs[inside]
        unclosed = spanning[~np.append(quotes.ends_field, False)[spanning]]
        if len(unclosed):
            raise BrokenRecord(int(quotes.starts[unclosed[0] - 1]), UNCLOSED_QUOTE)
        firsts = np.flatnonzero(~inside)
        starts = self.line_starts[firsts]
        if len(long := np.flatnonzero(np.diff(starts) > MAX_RECORD_BYTES + 2)):
            raise BrokenRecord(int(starts[long[0]]), f"{RECORD_TOO_LONG}; is a quote left open?")
        return firsts

    def spans(self, records: Numbers) -> tuple[Numbers, Numbers]:
        """Where these records begin, and where they stop, after their line ends."""
        firsts = self.first_lines
        return self.line_starts[firsts[records]], self.line_starts[firsts[records + 1]]

    def texts(self, records: Numbers) -> pa.Array:
        """These records, which are in order, without their line ends."""
        bounds = np.column_stack(self.spans(records)).ravel().astype(np.int32)
        with_gaps = texts_from(np.frombuffer(self.data, np.uint8), bounds)
        return pc.ascii_rtrim(as_text(with_gaps.take(np.arange(0, len(bounds), 2))), "\r\n")
