"""The highest electricity consumption of each year, at each meter."""

import numpy as np
import pyarrow as pa
from dask.bag import Bag

from airpollution.arrays import SECONDS_A_DAY, numbers, with_columns, years
from airpollution.fold import Fold
from airpollution.job import Job
from airpollution.spill import Spill
from airpollution.tasks.electricity.across import one_reading_a_row
from airpollution.tasks.electricity.days import pieces
from airpollution.tasks.electricity.layouts import ElectricityFiles
from airpollution.tasks.series.clock import first_days, with_time


def with_year(batch: pa.RecordBatch) -> pa.RecordBatch:
    if "time" not in batch.schema.names and "date" in batch.schema.names:
        batch = with_time(batch)
    if "time" not in batch.schema.names:
        return batch
    return with_columns(batch, year=years(batch["time"]))


def monthly(batch: pa.RecordBatch) -> pa.RecordBatch | None:
    return None if "time" in batch.schema.names else batch


def dated_by_file(batch: pa.RecordBatch) -> pa.RecordBatch | None:
    """The rows of files that name no meter, each with its day."""
    if "file" not in batch.schema.names:
        return None
    if "time" in batch.schema.names:
        days = numbers(batch["time"]) // SECONDS_A_DAY
    else:
        days = first_days(numbers(batch["year"]), numbers(batch["month"]))
    return with_columns(batch, date=days.astype(np.int32))


ANSWER: dict[str, Fold | Spill] = {
    "peaks": Fold("meter", "year", "unit", peak=("consumption", "max")),
    # Shows whether such files are of one meter.
    "days": Fold("meter", "date", of=dated_by_file, value=("consumption", "max")),
}
SUMMARIES: dict[str, Fold | Spill] = {
    "monthly": Fold(
        "meter",
        "year",
        "month",
        of=monthly,
        peak=("consumption", "max"),
        mean=("consumption", "mean"),
    ),
    # Only the readings themselves can tell a repeated time from a new one.
    "timed": Spill(of=pieces),
}


def yearly_readings(batches: Bag) -> Bag:
    return batches.map(one_reading_a_row).map(with_year)


def electricity_job(files: ElectricityFiles, summaries: bool) -> Job:
    outputs = ANSWER | SUMMARIES if summaries else ANSWER
    return Job(files.layouts(), yearly_readings, outputs, reuse=True)
