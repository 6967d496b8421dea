"""Electricity files become rows of `meter`, `unit`, `consumption`, and a time or a month."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import pyarrow as pa

from airpollution.arrays import constant, recode, with_columns
from airpollution.layout import Column, Derive, Filter, Header, Layout, Step
from airpollution.reading.dates import is_date
from airpollution.tasks.electricity import publishers
from airpollution.tasks.electricity.across import MISSING, PLACED, find_across, with_readings
from airpollution.tasks.series import headings
from airpollution.tasks.series.clock import (
    MONTH,
    MONTH_NAME,
    TIME,
    YEAR,
    Clock,
    find_times,
    number_months,
    within_its_day,
)
from airpollution.tasks.series.headings import any_value, holds, position
from airpollution.tasks.series.owners import Owner, owner_columns
from airpollution.tasks.series.recognition import Unheaded, with_any_header, without_names

METER = Column("meter", categorical=True)
CONSUMPTION = Column("consumption", float, missing=MISSING)
MONTHS_ACROSS = with_readings(Clock((YEAR,)), "month", {at: at for at in range(1, 13)})
CLOCKED = Unheaded("timed readings", "date,time,consumption", r"[^|]+\|\d\d?:\d\d.*")


@dataclass(frozen=True)
class ElectricityFiles:
    """The layouts of electricity files. `column` is the heading of the consumption."""

    column: str | None = None

    def layouts(self) -> list[Layout]:
        across, named_months = MONTHS_ACROSS, (Derive(number_months),)
        timed = (Derive(within_its_day),)
        return [
            with_any_header("time and consumption", self._table),
            self._unheaded("monthly readings", YEAR, MONTH, CONSUMPTION),
            self._unheaded("monthly readings", YEAR, MONTH_NAME, CONSUMPTION, steps=named_months),
            self._unheaded("monthly readings", METER, YEAR, MONTH, CONSUMPTION),
            self._unheaded("timed readings", TIME, CONSUMPTION, steps=timed),
            self._unheaded("timed readings", METER, TIME, CONSUMPTION, steps=timed),
            CLOCKED.layout(self._table),
            self._unheaded("monthly readings", *across.columns, steps=across.steps),
            # The last field is the year's average or total.
            self._unheaded("monthly readings", *across.columns, steps=across.steps, width=14),
        ]

    def _unheaded(
        self, name: str, *columns: Column, steps: tuple[Step, ...] = (), width: int | None = None
    ) -> Layout:
        def check(layout: Layout, header: Header) -> Layout | None:
            # In `date,time,value`, the date is not a meter.
            if METER in columns and holds(header, 0, is_date):
                return None
            return without_names(self.column, layout, header)

        facts = {
            "header": "none",
            "column": "the last column" if CONSUMPTION in columns else "the twelve months",
            "unit": "",
            "dated by": Clock(columns).dated_by,
        }
        return Layout(
            *columns,
            name=name,
            header=False,
            width=width,
            steps=(*steps, _labelled("")),
            adapt=check,
            facts=facts if METER in columns else facts | {"series": ""},
        )

    def _table(self, header: Header) -> Layout | None:
        if across := None if self.column else find_across(header):
            return _across(header, across)
        if not (clock := find_times(header)):
            return None
        if not (candidates := headings.numeric(header, besides=clock.positions)):
            return None
        if self.column:
            at = headings.named(header, self.column, candidates)
        else:
            meter = position(header, *publishers.METERS)
            at = publishers.consumption_column(header, [at for at in candidates if at != meter])
        heading, unit = header.names[at], publishers.stated_unit(header, at)
        facts = {"column": heading, "unit": unit, "series": publishers.series_in(heading)}
        # As in the same file with no header, a month alone is a malformed line.
        is_monthly = clock.dated_by == "month" and len(header.names) <= 3
        value = replace(CONSUMPTION, at=at, if_missing="reject" if is_monthly else "filter")
        return _layout(header, Clock((*clock.columns, value), clock.steps), [at], facts)


def _across(header: Header, read: Clock) -> Layout:
    readings = [c.at for c in read.columns if PLACED.fullmatch(c.name) and c.at is not None]
    unit = publishers.stated_unit(header, readings[0]) or publishers.unit_in(header.names[0])
    column = f"{header.names[readings[0]]} to {header.names[readings[-1]]}"
    return _layout(header, read, readings, {"column": column, "unit": unit, "series": ""})


def _layout(header: Header, read: Clock, readings: list[int], facts: dict[str, str]) -> Layout:
    """Add to the times and readings the columns that say whose they are, what, and in what unit."""
    other_rows = publishers.other_rows(header)
    when = [at for at in read.positions if at not in readings]
    owner = _meter(header, when, readings, other_rows)
    columns, steps = [*read.columns, *owner.columns], [*read.steps, *owner.steps]
    for at, marks in other_rows.items():
        columns.append(Column(f"kind_{at}", at=at, categorical=True))
        steps.append(Filter("not consumption", partial(_is_other_row, f"kind_{at}", marks)))
    units = position(header, publishers.UNITS)
    if units is not None and any_value(header, units, publishers.unit_in):
        columns.append(Column("unit", at=units, categorical=True))
    if not owner.file_column:
        del facts["series"]
    return Layout(
        *columns,
        name="monthly readings" if read.dated_by == "month" else "timed readings",
        header=True,
        steps=(*steps, _labelled(facts["unit"])),
        file_column=owner.file_column,
        facts=facts | {"dated by": read.dated_by},
    )


def _meter(
    header: Header, when: list[int], readings: list[int], other_rows: dict[int, str]
) -> Owner:
    def is_consumption(row: Sequence[str]) -> bool:
        return not any(publishers.is_marked(marks, row[at]) for at, marks in other_rows.items())

    if other_rows:
        header = replace(header, among=is_consumption)
    channel = position(header, publishers.CHANNELS)
    channels = [] if channel is None or channel in readings else [channel]
    # Kinds of row that are all consumption, such as homes and shops, are series of their own.
    kinds = other_rows.keys() - {position(header, publishers.UNITS)}
    places = owner_columns(header, publishers.METERS, [*when, *channels], readings, kinds)
    if places or channels:
        return Owner.named("meter", places + channels)
    return Owner.unnamed("file", header, when, min(readings), kinds)


def _is_other_row(column: str, marks: str, batch: pa.RecordBatch) -> pa.Array:
    return recode(batch[column], partial(publishers.is_marked, marks))


def _labelled(unit: str) -> Derive:
    """Give every row a `meter` and a `unit`. A file stands for a meter that it does not name."""

    def label(batch: pa.RecordBatch) -> pa.RecordBatch:
        names = batch.schema.names
        if "meter" not in names:
            meter = batch["file"] if "file" in names else constant("", len(batch))
            batch = with_columns(batch, meter=meter)
        if "unit" not in names:
            return with_columns(batch, unit=constant(unit, len(batch)))
        units = recode(batch["unit"], lambda text: publishers.unit_in(text) or text or unit)
        return with_columns(batch, unit=units)

    return Derive(label)
