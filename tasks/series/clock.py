"""Where a file keeps its dates and times: in one column, or in parts."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime

import numpy as np
import pyarrow as pa

from airpollution.arrays import (
    SECONDS_A_DAY,
    Mask,
    Numbers,
    month_starts,
    numbers,
    recode,
    with_columns,
)
from airpollution.errors import InputError
from airpollution.evidence import question
from airpollution.layout import Column, Derive, Filter, Header, Reject, Step, squeezed
from airpollution.reading.dates import MONTHS, is_date
from airpollution.reading.numbers import is_number
from airpollution.tasks.series.headings import (
    DATE_WORDS,
    any_value,
    holds,
    mentions,
    position,
    values,
)

YEAR = Column("year", int, between=(1700, 2200))
MONTH = Column("month", int, between=(1, 12))
MONTH_NUMBERS = {
    spelling: number for number, name in enumerate(MONTHS, 1) for spelling in (name, name[:3])
} | {"sept": 9}
MONTH_NAME = Column(
    "month",
    choices={name: str(number) for name, number in MONTH_NUMBERS.items()},
    categorical=True,
    if_missing="reject",
)

QUARTER = Column(
    "month",
    choices={f"{q}{n}": str(3 * n - 2) for n in range(1, 5) for q in ("", "q")},
    categorical=True,
    if_missing="reject",
)

# A word in another script may come first, as in "年/Year".
YEAR_HEADING = "[^a-z0-9]*year|yr|yyyy|jahr|ann[eé]e|a[nñ]o"
MONTH_HEADING = "[^a-z0-9]*month|mo|mon|mm|mnth|monat|mois|mes"
DAY_HEADING = "[^a-z0-9]*day|dy|da|dd?|dayofmonth|tag|jour|d[ií]a"
OTHER_DATES = r"sun(rise|set)|moon\w*|updated?|modified|revis\w+|issued?|publish\w*|due"
YEAR_AND_MONTH = re.compile(r"(19|20)\d\d(0[1-9]|1[0-3])")
WHOLE_MONTH = re.compile(r"\d{4}[-/]\d\d?|\d\d?[-/.]\d{4}|[A-Za-z]{3,9}\W?\d{4}")
CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?(?:([ap])\.?m\.?)?(?: ?-.*)?", re.I)
UNIX_TIME = re.compile(r"1[0-7]\d{8}(\d{3}|\.\d+)?")
DAY_COUNT = re.compile(r"[1-5]\d{4}(\.\d+)?")
# Numbered parts of a day, and the seconds in each.
PERIODS = {"hour|hr|hh|he|hora|hourending|hrend|hournumber": 3600, "settlementperiod": 1800}
# "24:00" ends its own day, and on 31 December its own year.
TIME = Column("time", datetime, day_end="day_end")
LAST_MINUTE = SECONDS_A_DAY - 60


@dataclass(frozen=True)
class Clock:
    """The columns that say when a reading was taken.

    After the steps, a batch has `date` or `time`; from a file of months, `year` and `month`.
    """

    columns: tuple[Column, ...]
    steps: tuple[Step, ...] = ()

    @property
    def positions(self) -> list[int]:
        return [column.at for column in self.columns if column.at is not None]

    @property
    def dated_by(self) -> str:
        """`time`, or `month` if that is all that the columns give."""
        parts = {column.name.partition("=")[0] for column in self.columns}
        return "month" if "month" in parts and "day" not in parts else "time"


def find_dates(header: Header) -> Clock | None:
    """The columns that give each row a `date`."""
    if unix := _unix_time(header):
        return unix
    if (at := _stamp_column(header)) is not None:
        return Clock((Column("date", date, at=at),))
    return _date_in_parts(header)


def find_times(header: Header) -> Clock | None:
    """The columns that give each row a `time`, or else a `year` and a `month`."""
    if unix := _unix_time(header):
        return unix
    dates = _date_in_parts(header)
    if (at := _stamp_column(header)) is not None:
        dates = Clock((Column("date", date, at=at),))
        if not _time_of_day(header) or _shows_several_clocks(header, at):
            return Clock((replace(TIME, at=at),), (Derive(within_its_day),))
    if dates is None:
        return _year_and_month(header) or _numbered_month(header) or _year_or_quarter(header)
    hours = _time_of_day(header) or Clock(())
    return Clock(dates.columns + hours.columns, (*dates.steps, *hours.steps, Derive(with_time)))


def is_monthly(header: Header) -> bool:
    """Whether rows are dated by their month, and no more closely."""
    if (at := _stamp_column(header)) is not None:
        return holds(header, at, WHOLE_MONTH.fullmatch)
    return bool(_year_and_month(header) or _numbered_month(header)) and not find_dates(header)


def first_days(year: Numbers, month: Numbers | int) -> Numbers:
    """The day, counted from 1970, on which each month begins."""
    return month_starts().take(year * 12 + (month - 1))


def seconds_into_day(text: str) -> int | None:
    """A clock reading such as `18:30` or `6:30 PM`, or None if it is not one."""
    if not (match := CLOCK.fullmatch(text.strip())):
        return None
    hour, minute, second = (int(part or 0) for part in match.groups()[:3])
    if match[4]:
        hour = hour % 12 + 12 * (match[4].lower() == "p")
    seconds = 3600 * hour + 60 * minute + second
    if minute > 59 or second > 59 or seconds > SECONDS_A_DAY:
        return None
    return LAST_MINUTE if seconds == SECONDS_A_DAY else seconds


def number_months(batch: pa.RecordBatch) -> pa.RecordBatch:
    """Turn what `MONTH_NAME` read into numbers."""
    month = recode(batch["month"], lambda text: int(text) if text and text.isdigit() else 0)
    return with_columns(batch, month=month.cast(pa.int64()))


def _stamp_column(header: Header) -> int | None:
    """The date of the reading itself: a start before an end, and local time before UTC."""

    def is_stamp(at: int) -> bool:
        name = header.names[at]
        if mentions(name, OTHER_DATES) or not holds(header, at, is_date):
            return False
        # A station's number can look like 20240131, and a value like 10.2024.
        return mentions(name, DATE_WORDS) or not holds(header, at, is_number)

    def drawbacks(at: int) -> tuple[bool, ...]:
        name = header.names[at]
        return (
            mentions(name, r"created?\w*|changed"),
            not mentions(name, DATE_WORDS) and _is_constant(header, at),
            not any_value(header, at, lambda cell: ":" in cell) and not _time_of_day(header),
            not any_value(header, at, lambda cell: len(cell) >= 8),
            mentions(name, "end|ending|to|until|bis|fin"),
            mentions(name, "utc|gmt"),
        )

    stamps = list(filter(is_stamp, range(len(header.names))))
    return min(stamps, key=drawbacks) if len(stamps) > 1 else next(iter(stamps), None)


@question
def _is_constant(header: Header, at: int) -> bool:
    return len(set(values(header, at))) == 1


@question
def _shows_several_clocks(header: Header, at: int) -> bool:
    clocks = (re.search(r"\d+:\d\d", cell) for cell in values(header, at))
    return len({clock[0] for clock in clocks if clock}) > 1


def _unix_time(header: Header) -> Clock | None:
    """Seconds or milliseconds since 1970, which are in UTC, in a file with no other date."""
    dated = [at for at, name in enumerate(header.names) if mentions(name, f"{DATE_WORDS}|ts|epoch")]
    unix = [at for at in dated if holds(header, at, UNIX_TIME.fullmatch)]
    if any(holds(header, at, is_date) for at in dated if at not in unix):
        return None
    for at in dated:
        is_named = mentions(header.names[at], "date|datetime") or header.names[at] == "time"
        if is_named and holds(header, at, DAY_COUNT.fullmatch):
            raise InputError(
                f"{header.file}: {header.names[at]} holds a spreadsheet's day numbers, such as "
                f"{values(header, at)[0]}; format the column as dates and save the file again"
            )
    if not unix:
        return None
    ticks = Column("ticks", float, at=unix[0], between=(0, 4 * 10**12))
    return Clock((ticks,), (Derive(_from_ticks),))


def _from_ticks(batch: pa.RecordBatch) -> pa.RecordBatch:
    ticks = numbers(batch["ticks"]).astype(np.int64)
    time = pa.array(np.where(ticks < 10**10, ticks, ticks // 1000), pa.timestamp("s"))
    return with_columns(batch, time=time, date=time.cast(pa.date32()))


def _year_or_quarter(header: Header) -> Clock | None:
    if (at := position(header, YEAR_HEADING)) is None:
        return None

    def with_first_day(batch: pa.RecordBatch) -> pa.RecordBatch:
        month = numbers(batch["month"]) if "month" in batch.schema.names else 1
        days = first_days(numbers(batch["year"]), month)
        return with_columns(batch, date=pa.array(days, pa.date32()))

    if (quarter := position(header, "quarter|qtr")) is None:
        return Clock((replace(YEAR, at=at),), (Derive(with_first_day),))
    columns = (replace(YEAR, at=at), replace(QUARTER, at=quarter))
    return Clock(columns, (Derive(number_months), Derive(with_first_day)))


def _numbered_month(header: Header) -> Clock | None:
    """Months written as 202401. EIA gives each year's total as its 13th month."""

    def split(batch: pa.RecordBatch) -> pa.RecordBatch:
        year, month = np.divmod(numbers(batch["month"]), 100)
        return with_columns(batch, year=year, month=month)

    steps = (
        Derive(split),
        Filter("totals row", lambda batch: numbers(batch["month"]) == 13),
        Reject("no such month", lambda batch: (numbers(batch["month"]) - 1) // 12 != 0),
    )
    for at, name in enumerate(header.names):
        if mentions(name, DATE_WORDS) and holds(header, at, YEAR_AND_MONTH.fullmatch):
            return Clock((Column("month", int, at=at, between=(170001, 220013)),), steps)
    return None


def _year_and_month(header: Header) -> Clock | None:
    year, month = position(header, YEAR_HEADING), position(header, MONTH_HEADING, "m")
    if year is None or month is None:
        return None
    if holds(header, month, lambda cell: squeezed(cell) in MONTH_NUMBERS):
        columns = (replace(YEAR, at=year), replace(MONTH_NAME, at=month))
        return Clock(columns, (Derive(number_months),))
    return Clock((replace(YEAR, at=year), replace(MONTH, at=month)))


def _date_in_parts(header: Header) -> Clock | None:
    months, year = _year_and_month(header), position(header, YEAR_HEADING)
    day = position(header, DAY_HEADING)
    day_of_year = position(header, "doy|dayofyear|yday")
    if months and day is not None and holds(header, day, is_number):
        columns = (*months.columns, Column("day", int, at=day, between=(1, 31)))
    elif year is not None and day_of_year is not None:
        months = None
        columns = (replace(YEAR, at=year), Column("day", int, at=day_of_year, between=(1, 366)))
    else:
        return None
    steps = (Derive(_with_date), Reject("no such date", _overruns))
    return Clock(columns, (*months.steps, *steps) if months else steps)


def _with_date(batch: pa.RecordBatch) -> pa.RecordBatch:
    month = numbers(batch["month"]) if "month" in batch.schema.names else 1
    days = first_days(numbers(batch["year"]), month) + numbers(batch["day"]) - 1
    return with_columns(batch, date=pa.array(days.astype(np.int32)).view(pa.date32()))


def _overruns(batch: pa.RecordBatch) -> Mask:
    month = numbers(batch["month"]) if "month" in batch.schema.names else 12
    return numbers(batch["date"]) >= first_days(numbers(batch["year"]), month + 1)


def _time_of_day(header: Header) -> Clock | None:
    """A column of clock readings, or of numbered hours or half hours."""
    clocks = [
        at
        for at, name in enumerate(header.names)
        if holds(header, at, CLOCK.fullmatch) and not mentions(name, f"{OTHER_DATES}|duration")
    ]
    if clocks:
        at = min(clocks, key=lambda at: mentions(header.names[at], "end|to|bis"))
        unread = Reject("not a time of day", lambda batch: batch["seconds"].is_null())
        return Clock((Column("clock", at=at, categorical=True),), (Derive(_read_clock), unread))
    for heading, length in PERIODS.items():
        if (place := position(header, heading)) is not None and holds(header, place, str.isdigit):
            return _numbered_periods(header, place, length)
    return None


def _numbered_periods(header: Header, at: int, length: int) -> Clock:
    first = 0 if any_value(header, at, lambda cell: cell.strip("0") == "") else 1
    # The day on which clocks go back has 25 hours.
    columns = [Column("period", int, at=at, between=(0, 25 * 3600 // length))]
    if (minute := position(header, "minute")) is not None:
        columns.append(Column("minute", int, at=minute, between=(0, 59)))

    def with_seconds(batch: pa.RecordBatch) -> pa.RecordBatch:
        seconds = (numbers(batch["period"]) - first) * length
        if minute is not None:
            seconds = seconds + 60 * numbers(batch["minute"])
        return with_columns(batch, seconds=np.clip(seconds, 0, LAST_MINUTE))

    return Clock(tuple(columns), (Derive(with_seconds),))


def _read_clock(batch: pa.RecordBatch) -> pa.RecordBatch:
    return with_columns(batch, seconds=recode(batch["clock"], seconds_into_day).cast(pa.int64()))


def with_time(batch: pa.RecordBatch) -> pa.RecordBatch:
    seconds = numbers(batch["date"]) * np.int64(SECONDS_A_DAY)
    if "seconds" in batch.schema.names:
        seconds += numbers(batch["seconds"])
    return with_columns(batch, time=pa.array(seconds, pa.timestamp("s")))


def within_its_day(batch: pa.RecordBatch) -> pa.RecordBatch:
    """24:00 belongs to the day that it ends."""
    if "day_end" not in batch.schema.names:
        return batch
    seconds = numbers(batch["time"]) - numbers(batch["day_end"]) * (SECONDS_A_DAY - LAST_MINUTE)
    return with_columns(batch, time=pa.array(seconds, pa.timestamp("s")))
