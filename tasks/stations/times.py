"""Find a file's times, in one column or several, and make each a local time."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from airpollution.arrays import SECONDS_A_DAY, Mask, Numbers, numbers, recode, with_columns
from airpollution.errors import InputError
from airpollution.evidence import any_cell, question
from airpollution.layout import Column, Derive, Header, Reject, Step, plain
from airpollution.reading.dates import is_date
from airpollution.tasks.stations.layouts import CLOCK_HEADINGS, TIME_HEADINGS, text, time
from airpollution.tasks.stations.pieces import TIME_SPAN, Kind

_CLOCK = re.compile(r"(\d\d?)(?:\.0+|[:.h]?(\d\d)(?:[:.](\d\d))?)? ?(?:([ap])\.?m\.?)?", re.I)
_TIME_OF_DAY = re.compile(r"\d:\d\d|\d{8}[T ]?\d\d|[-/.]\d+[T ]\d")
_LATER_HOUR = re.compile(r"[T ]0?[1-9]\d?:")
_DAY_END = re.compile(r"[T ]24:00")
_IN_UTC = re.compile(r"(z|utc|gmt|\+00:?00)$", re.I)
_DATE_PARTS = (
    Column("year", int, between=(TIME_SPAN[0].year, TIME_SPAN[1].year - 1)),
    Column("month", int, between=(1, 12)),
    Column("day", int, between=(1, 31)),
)
_MINUTE = Column("minute", int, between=(0, 59), optional=True)


@dataclass
class Times:
    """The columns and steps that give a file's rows their `time`, and what its sample shows."""

    columns: list[Column]
    steps: list[Step] = field(default_factory=list)
    stamps: Kind = Kind.START
    in_utc: bool = False


def find_times(
    declared: Column | None, header: Header, timezone: str | None, stamps: Kind | None
) -> Times | None:
    """Take a usual heading, else year, month and day, else any heading that says date or time.

    `stamps` is what the publisher's times are known to stand for. None if the file has no dates.
    """
    clock = _best(header, CLOCK_HEADINGS, _CLOCK.fullmatch)
    has_parts = all(part.positions(header.names) for part in _DATE_PARTS)
    # A time of day such as `18.00.00` looks like a date.
    position = header.found["time"] if declared else _best(header, TIME_HEADINGS, is_date, clock)
    if position is None and not has_parts:
        others = [name for name in header.names if re.search("date|time", name, re.I)]
        position = _best(header, sorted(others, key=_names_an_end), is_date)
        if position is None:
            # Reading dates that cannot be read gives a message that says what is wrong with them.
            position = _best(header, TIME_HEADINGS, bool, clock)
    if position is not None:
        times = Times([replace(declared or time(), at=position)])
        if re.search(r"\b(utc|gmt)\b|utc$", plain(header.names[position])):
            times.in_utc = True
            times.steps.append(Derive(_as_utc))
    elif has_parts:
        times = Times([*_DATE_PARTS], [Reject("no such date", _is_no_date)])
        times.steps.append(Derive(_from_parts))
    else:
        return None

    if clock == position or (clock is not None and _shows(header, position, _LATER_HOUR)):
        clock = None
    if clock is not None:
        times.columns += [replace(text("time of day"), at=clock, if_missing="reject"), _MINUTE]
        times.steps += [Reject("no such time of day", _is_no_time), Derive(_with_clock)]
    times.stamps = _stamps_shown(header, position, clock) if stamps is None else stamps
    if stamps is None and position is not None:
        times.in_utc = times.in_utc or _is_all_utc(header, position)
    if timezone and times.stamps != Kind.DATED:
        times.steps.append(Derive(partial(_in_zone, timezone)))
    return times


def _stamps_shown(header: Header, position: int | None, clock: int | None) -> Kind:
    if clock is not None:
        if _counts_from_one(header, clock):
            return Kind.END
    elif _shows(header, position, _DAY_END):
        return Kind.END
    elif not _shows(header, position, _TIME_OF_DAY):
        return Kind.DATED
    says_end = position is not None and _names_an_end(header.names[position])
    says_end |= any("hour ending" in line.lower() for line in header.preamble)
    return Kind.END if says_end else Kind.START


def _shows(header: Header, position: int | None, pattern: re.Pattern[str]) -> bool:
    return position is not None and any_cell(header, position, pattern.search)


@question
def _counts_from_one(header: Header, clock: int) -> bool:
    """Hours that run from 1 to 24 are named after their end."""
    seconds = set(map(_seconds, set(header.cells(clock))))
    return SECONDS_A_DAY in seconds and 0 not in seconds


@question
def _is_all_utc(header: Header, position: int) -> bool:
    return bool(header.sample) and all(map(_IN_UTC.search, header.cells(position)))


def _names_an_end(heading: str) -> bool:
    return bool(re.search(r"(\b|date|time)(end|ending|to)(\b|date|time)", plain(heading)))


def _best(
    header: Header, headings: Iterable[str], fits: Callable[[str], object], taken: int | None = None
) -> int | None:
    """The first of these columns in which most of the sample's cells fit."""
    for heading in headings:
        for position in Column(heading).positions(header.names):
            if position != taken and _mostly(header, position, fits):
                return position
    return None


@question
def _mostly(header: Header, position: int, fits: Callable[[str], object]) -> bool:
    cells = list(filter(None, header.cells(position)))
    return 2 * sum(map(bool, map(fits, cells))) >= len(cells)


def _seconds(clock: str) -> int:
    """Seconds since midnight of `7`, `07:00`, `0700` or `7:00 AM`, or -1."""
    if not (match := _CLOCK.fullmatch(clock)):
        return -1
    hour, minute, second = (int(digits or 0) for digits in match.groups()[:3])
    if half := match[4]:
        hour = hour % 12 + (12 if half.lower() == "p" else 0)
    seconds = hour * 3600 + minute * 60 + second
    return seconds if minute < 60 and second < 60 and seconds <= SECONDS_A_DAY else -1


def _is_no_time(batch: pa.RecordBatch) -> Mask:
    return numbers(recode(batch["time of day"], _seconds)) < 0


def _with_clock(batch: pa.RecordBatch) -> pa.RecordBatch:
    stamps, clock = numbers(batch["time"]), numbers(recode(batch["time of day"], _seconds))
    if "minute" in batch.schema.names:
        clock = clock + 60 * numbers(batch["minute"]) * (clock % 3600 == 0)
    # A stamp that has a time of its own needs no other.
    seconds = stamps + clock * (stamps % SECONDS_A_DAY == 0)
    if (day_end := clock == SECONDS_A_DAY).any():
        batch = with_columns(batch, day_end=day_end)
    return with_columns(batch, time=pa.array(seconds, pa.timestamp("s")))


def refuse_day_ends(batch: pa.RecordBatch) -> pa.RecordBatch:
    """For a file whose first rows did not show that its times end their periods."""
    if "day_end" in batch.schema.names and batch["day_end"].true_count:
        raise InputError(
            "some readings are stamped 24:00, far down a file, so its times may end their periods; "
            "add --stamps end or --stamps start"
        )
    return batch


def _months(batch: pa.RecordBatch) -> Numbers:
    return ((numbers(batch["year"]) - 1970) * 12 + numbers(batch["month"]) - 1).astype("M8[M]")


def _is_no_date(batch: pa.RecordBatch) -> Mask:
    return _months(batch).astype("M8[D]") + numbers(batch["day"]) > _months(batch) + 1


def _from_parts(batch: pa.RecordBatch) -> pa.RecordBatch:
    moments = (_months(batch).astype("M8[D]") + numbers(batch["day"]) - 1).astype("M8[s]")
    return with_columns(batch, time=moments, utc_offset=pa.nulls(len(batch), pa.int32()))


def _as_utc(batch: pa.RecordBatch) -> pa.RecordBatch:
    return with_columns(batch, utc_offset=batch["utc_offset"].fill_null(0))


def _in_zone(timezone: str, batch: pa.RecordBatch) -> pa.RecordBatch:
    """Move the times that have an offset to this zone's clock. The others are local already."""
    utc = pc.subtract(batch["time"].cast(pa.int64()), batch["utc_offset"])
    local = pc.local_timestamp(utc.cast(pa.timestamp("s", timezone)))
    offsets = pc.subtract(local.cast(pa.int64()), utc)
    return with_columns(batch, time=pc.coalesce(local, batch["time"]), utc_offset=offsets)
