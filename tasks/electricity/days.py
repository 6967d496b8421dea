"""Timed readings to a row for each meter and day, in which a repeated time counts once.

Which files are of one meter is known only when all are read, so readings are shuffled by day.
Meters that rows name are spread over the next few buckets, lest one day of them all fill a task.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from airpollution.arrays import SECONDS_A_DAY, Numbers, decoded, months, numbers, whole
from airpollution.distinct import encoded
from airpollution.fold import Fold
from airpollution.runs import run_lengths, run_means, run_starts
from airpollution.shuffle import BUCKETS, buckets, by_bucket
from airpollution.tasks.series.owners import renamed

SPREAD = 16
_METER, _TIME = {"meter": pa.string()}, pa.timestamp("s")
PIECES = pa.schema(_METER | {"times": pa.list_(_TIME), "values": pa.list_(pa.float64())})
DAYS = pa.schema(
    _METER
    | {"first_time": _TIME, "last_time": _TIME, "readings": pa.int64(), "total": pa.float64()}
    | {"peak": pa.float64(), "peak_time": _TIME}
)
# How often each interval, in seconds, separates two readings of one day.
GAPS = pa.schema(_METER | {"month": pa.date32(), "gap": pa.int64(), "readings": pa.int64()})
_COUNT_GAPS = Fold("meter", "month", "gap", readings=("readings", "sum"))


def pieces(batch: pa.RecordBatch) -> pa.Table | None:
    """The map side: a row for each meter and bucket, which lists its times and values."""
    if "time" not in batch.schema.names:
        return None
    meters = batch["meter"]
    shift = 0 if "file" in batch.schema.names else buckets(meters) % SPREAD
    bucket = (numbers(batch["time"]) // SECONDS_A_DAY + shift) % BUCKETS
    key = bucket * len(meters.dictionary) + numbers(meters.indices)
    # numpy sorts 16-bit keys by counting, in linear time.
    order = np.argsort(key.astype(np.min_scalar_type(key.max())), kind="stable")
    starts = run_starts(key[order])
    bounds = np.append(starts, len(order)).astype(np.int32)
    lists = (batch[name].take(order) for name in ("time", "consumption"))
    columns = [pa.ListArray.from_arrays(bounds, cells) for cells in lists]
    rows = pa.record_batch([decoded(meters.take(order[starts])), *columns], schema=PIECES)
    return by_bucket(rows, bucket[order[starts]])


@dataclass(frozen=True)
class MeterDays:
    """The reduce side. `names` gives the meter of each file that does not name it."""

    names: Mapping[str, str]
    stored = ()

    def joins_buckets(self, keys: pa.ChunkedArray) -> bool:
        """Whether a file is of a meter that other rows name, whose buckets are not its own."""
        named = set(pc.unique(keys).to_pylist()) - self.names.keys() - {""}
        return not named.isdisjoint(self.names.values())

    def __call__(self, rows: pa.Table) -> dict[str, pa.Table]:
        meters = encoded(whole(renamed(rows, "meter", self.names)["meter"]))
        meter, time, peak, mean = _distinct_readings(rows, numbers(meters.indices))
        first = run_starts((meter << 32) + time // SECONDS_A_DAY)
        readings = run_lengths(first, len(time))
        highest = np.maximum.reduceat(peak, first)
        at_peak = np.flatnonzero(peak == np.repeat(highest, readings))
        days = [
            meters.dictionary.take(meter[first]),
            time[first],
            time[first + readings - 1],
            readings,
            np.add.reduceat(mean, first),
            highest,
            time[at_peak[np.searchsorted(at_peak, first)]],
        ]
        gaps = _gaps(meter, time, first)
        gaps = gaps.set_column(0, "meter", meters.dictionary.take(gaps["meter"]))
        return {"meter_days": pa.table(days, schema=DAYS), "day_gaps": gaps}


def _distinct_readings(rows: pa.Table, meters: Numbers) -> tuple[Numbers, ...]:
    """Each meter and time once and in order, with the highest and the mean of its values."""
    times, values = (whole(rows[name]) for name in ("times", "values"))
    meter = np.repeat(meters.astype(np.int64), numbers(times.value_lengths()))
    time, value = numbers(times.flatten()), numbers(values.flatten())
    key = meter * (np.ptp(time) + 1) + time
    order = np.argsort(key, kind="stable")
    starts, value = run_starts(key[order]), value[order]
    if len(starts) == len(order):
        return meter[order], time[order], value, value
    order = order[starts]
    return meter[order], time[order], np.maximum.reduceat(value, starts), run_means(value, starts)


def _gaps(meter: Numbers, time: Numbers, firsts_of_days: Numbers) -> pa.Table:
    since = np.diff(time, prepend=0)
    since[firsts_of_days] = 0
    starts = run_starts(since)
    month = months(pa.array(time[starts], _TIME)).astype("M8[M]").astype("M8[D]")
    runs = pa.table(
        [meter[starts], month, since[starts], run_lengths(starts, len(time))], GAPS.names
    )
    return _COUNT_GAPS.table(runs.filter(since[starts] > 0))
