"""Dates and times in their usual spellings.

Cells are grouped by shape, which is the cell with every digit as 0. A regular expression reads
each shape once, and numpy then takes the digits of all its cells from the same places.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import lru_cache, reduce
from itertools import pairwise

import numpy as np
import pyarrow as pa

from airpollution.arrays import (
    SECONDS_A_DAY,
    Mask,
    Numbers,
    month_starts,
    numbers,
    text_bytes,
    texts_from,
)
from airpollution.distinct import encoded
from airpollution.layout import DateOrder

MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
NO_OFFSET = np.iinfo(np.int32).min
# With fewer changes of shape than this, each run of cells is read where it stands.
FEW_CHANGES = 32

_YEAR, _SHORT_YEAR = "(?P<year>0000)", "(?P<year>0000|00)"
_MONTH, _DAY, _NAME = "(?P<month>00?)", "(?P<day>00?)(?:st|nd|rd|th)?", "(?P<name>[a-z]{3,9})"
_TIME = (
    r"(?:(?:t|[ ,_:]+)(?P<hour>00?)(?:[:.h]?(?P<minute>00)(?:[:.]?(?P<second>00)(?:[.,]0+)?)?)?"
    r"(?: ?(?P<half>[ap])\.?m\.?)?"
    r"(?: ?(?:(?P<utc>z|utc|gmt)?(?:(?P<sign>[+-])(?P<zone>00?)(?::?(?P<zone_minute>00))?)?"
    r"|\(?[a-z]{1,3}t\)?))?)?"
)
_DAYS = (
    f"{_YEAR}[-/.]{_MONTH}[-/.]{_DAY}{_TIME}",
    f"{_YEAR}(?P<month>00)(?P<day>00){_TIME}",
    f"{_YEAR}(?P<month>00)(?P<day>00)(?P<hour>00)(?::?(?P<minute>00)(?P<second>00)?)?",
    f"(?P<first>00?)(?P<mark>[-/.]) ?(?P<other>00?)(?P=mark) ?{_YEAR}{_TIME}",
    f"(?P<first>00?)(?P<mark>[/.])(?P<other>00?)(?P=mark)(?P<year>00){_TIME}",
    f"{_DAY}[-/. ]*{_NAME}[-/., ]*{_SHORT_YEAR}{_TIME}",
    f"{_NAME}[-/. ]+{_DAY}[-/, ]+{_SHORT_YEAR}{_TIME}",
    f"{_YEAR}[-/ ]{_NAME}[-/ ]{_DAY}{_TIME}",
)
_WHOLE_MONTHS = (
    f"{_YEAR}(?:[-/]|-?m){_MONTH}",
    f"{_MONTH}[-/.]{_YEAR}",
    f"{_NAME}[-/., ]*{_SHORT_YEAR}",
    f"{_YEAR}[-/ ]{_NAME}",
)
_BEFORE = r'[=" \t]*(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?'
_AFTER = r'(?: (?:-|to) 0.*)?[" \t]*'  # an interval stands for its start
ZEROED = bytes.maketrans(b"123456789", b"0" * 9)


@dataclass(frozen=True)
class Stamps:
    """A column of parsed cells. Where `valid` is false the other values mean nothing.

    Attributes:
        contrary: The cells that would be dates with day and month the other way round.
    """

    days: Numbers
    seconds: Numbers
    offsets: Numbers
    valid: Mask
    contrary: Mask

    def moments(self) -> Numbers:
        """Seconds since 1970, on the clock as written."""
        return self.days * np.int64(SECONDS_A_DAY) + self.seconds


@dataclass(frozen=True)
class Spelling:
    """Where the cells of one shape keep each part."""

    parts: dict[str, str]
    spans: dict[str, tuple[int, int]]

    @property
    def is_whole_month(self) -> bool:
        return "day" not in self.parts and not self.needs_order

    @property
    def needs_order(self) -> bool:
        return "first" in self.parts

    def digits(self, cells: Numbers, part: str) -> Numbers:
        """One part of each cell, given a matrix with a cell's bytes in each row."""
        if part not in self.spans:
            return np.zeros(1, np.int32)
        start, stop = self.spans[part]
        if stop - start == 1:
            return cells[:, start].astype(np.int32) & 15
        # Other parts have two digits or four. Each pass over the matrix is slow, so takes two.
        pairs = (_two_digits(cells[:, at : at + 2].view("<u2")) for at in range(start, stop, 2))
        return reduce(lambda high, low: 100 * high + low, pairs)


def _two_digits(pairs: Numbers) -> Numbers:
    both = pairs[:, 0].copy()
    return ((both & 15) * 10 + (both >> 8 & 15)).astype(np.int32)


@lru_cache(maxsize=4096)
def spelling_of(shape: bytes) -> Spelling | None:
    if len(shape) > 100 or b"00" not in shape:
        return None
    text = shape.decode("latin-1").lower()
    for form in (*_DAYS, *_WHOLE_MONTHS):
        if match := re.fullmatch(_BEFORE + form + _AFTER, text):
            parts = {part: found for part, found in match.groupdict().items() if found}
            if "name" not in parts or _month_number(parts["name"]):
                return Spelling(parts, {part: match.span(part) for part in parts})
    return None


def _month_number(name: str) -> int:
    return next((n for n, month in enumerate(MONTHS, 1) if month.startswith(name)), 0)


@lru_cache(maxsize=4096)
def is_date(text: str) -> bool:
    """Whether a cell is spelt like a date, a date and time, or a month of a year."""
    spelling = spelling_of(text.encode().translate(ZEROED))
    if spelling is None or not text.strip().isdigit():
        return spelling is not None
    # Any long number has the shape of 20240131.
    return bool(re.match(r"\s*(1[6-9]|2[01])\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])", text))


def by_spelling(cells: pa.Array) -> Iterator[tuple[Spelling, Numbers | slice, Numbers]]:
    """Each spelling in a binary column, with its rows and a matrix of their bytes."""
    data, offsets = text_bytes(cells)
    digits = data - np.uint8(ord("0"))
    digits *= (digits <= 9).view(np.uint8)
    shapes = np.subtract(data, digits, out=digits)
    width = len(data) // max(len(cells), 1)
    if width and (np.diff(offsets) == width).all():
        changes = np.flatnonzero(shapes[width:] != shapes[:-width])
        if len(changes) < FEW_CHANGES:
            for start, stop in pairwise(sorted({0, *(changes // width + 1).tolist(), len(cells)})):
                if spelling := spelling_of(shapes[start * width :][:width].tobytes()):
                    yield spelling, slice(start, stop), data.reshape(-1, width)[start:stop]
            return
    distinct = encoded(texts_from(shapes, offsets))
    codes = numbers(distinct.indices).astype(np.min_scalar_type(len(distinct.dictionary)))
    order = np.argsort(codes, kind="stable")
    stops = np.cumsum(np.bincount(codes)).tolist()
    for shape, start, stop in zip(
        distinct.dictionary.to_pylist(), [0, *stops], stops, strict=False
    ):
        if spelling := spelling_of(shape):
            rows = order[start:stop]
            yield spelling, rows, text_bytes(cells.take(rows))[0].reshape(-1, len(shape))


def parse_dates(
    cells: pa.Array,
    order_for: Callable[[Spelling, Numbers], DateOrder | None],
    is_monthly: Callable[[], bool],
) -> Stamps:
    """Parse binary cells. The file is asked for its habits only when a spelling needs them."""
    size = len(cells)
    days, seconds = np.zeros(size, np.int32), np.zeros(size, np.int32)
    offsets = np.full(size, NO_OFFSET, np.int32)
    valid, contrary = np.zeros(size, np.bool_), np.zeros(size, np.bool_)
    for spelling, rows, matrix in by_spelling(cells):
        if spelling.is_whole_month and not is_monthly():
            continue
        year, parts = _years(spelling, matrix), spelling.parts
        if spelling.needs_order:
            order = order_for(spelling, matrix)
            day, month = spelling.digits(matrix, "first"), spelling.digits(matrix, "other")
            day, month = (month, day) if order == "mdy" else (day, month)
            days[rows], is_real = _days(year, month, day)
            if order is None:
                is_real &= day == month
            elif not is_real.all():
                contrary[rows] = ~is_real & _days(year, day, month)[1]
        else:
            month = spelling.digits(matrix, "month") + _month_number(parts.get("name", "?"))
            day = spelling.digits(matrix, "day") + spelling.is_whole_month
            days[rows], is_real = _days(year, month, day)
        if "hour" in parts:
            seconds[rows], is_time = _seconds(spelling, matrix)
            is_real &= is_time
        if "utc" in parts or "sign" in parts:
            east = 60 * spelling.digits(matrix, "zone") + spelling.digits(matrix, "zone_minute")
            offsets[rows] = east * (-60 if parts.get("sign") == "-" else 60)
        valid[rows] = is_real
    return Stamps(days, seconds, offsets, valid, contrary)


def _years(spelling: Spelling, matrix: Numbers) -> Numbers:
    year = spelling.digits(matrix, "year")
    if len(spelling.parts["year"]) == 4:
        return year
    # Readings are of the past, so two digits mean the latest such year, up to next year.
    latest = date.today().year + 1
    return latest - (latest - year) % 100


def _days(year: Numbers, month: Numbers, day: Numbers) -> tuple[Numbers, Mask]:
    index = year * 12 + (month - 1)
    days = month_starts().take(index, mode="clip") + (day - 1)
    in_month = days < month_starts()[1:].take(index, mode="clip")
    return days, in_month & (day > 0) & (month > 0) & (month <= 12)


def _seconds(spelling: Spelling, matrix: Numbers) -> tuple[Numbers, Mask]:
    hour, minute, second = (spelling.digits(matrix, part) for part in ("hour", "minute", "second"))
    valid = (minute < 60) & (second < 60)
    if half := spelling.parts.get("half"):
        valid = valid & (hour <= 12)
        hour = hour % 12 + (12 if half == "p" else 0)
    seconds = hour * 3600 + minute * 60 + second
    return seconds, valid & (seconds <= SECONDS_A_DAY)
