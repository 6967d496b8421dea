"""Readings to hourly means, in which nothing counts twice, and those to 8-hour means."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from airpollution.arrays import Mask, Numbers
from airpollution.runs import (
    distinct_keys,
    run_lengths,
    run_means,
    run_rows,
    run_starts,
    starts_after,
)
from airpollution.tasks.stations.readings import Readings
from airpollution.tasks.stations.standards import Windows

HOUR = 3600
HOURS_FOR_A_WINDOW = 6
# A series number above a time in seconds makes one key that sorts by both.
TIME_BITS = 33
# No day's windows reach this many hours beyond its readings, so longer gaps are shortened to it.
_LONGEST_GAP = 32


@dataclass(frozen=True)
class Hours:
    """Hourly means, in order of series and time.

    Attributes:
        key: The series, above the second in UTC at which the hour began.
        clock: Hours since the epoch on the local clock, which repeats one each autumn.
    """

    key: Numbers
    clock: Numbers
    value: Numbers

    def where(self, chosen: Mask) -> Hours:
        return Hours(self.key[chosen], self.clock[chosen], self.value[chosen])


def hourly_means(readings: Readings) -> Hours:
    """Each reading belongs to the local hour in which its period began."""
    times, values = readings.times_and_values()
    pieces = readings.pieces
    clock = (times - _periods(readings, times)) // HOUR
    origin = (pieces["series"] << TIME_BITS) + 2**32 - pieces["utc_offset"]
    key = np.repeat(origin, pieces["length"])
    key += clock * HOUR
    if (key[1:] > key[:-1]).all():
        return Hours(key, clock, values)

    # An hour that came both in UTC and in local time is dated by the local time.
    offset = readings.each("utc_offset")
    rows, means = average(key, readings.each("monitor"), times - offset, values, offset)
    return Hours(key[rows], clock[rows], means)


def _periods(readings: Readings, times: Numbers) -> Numbers | int:
    """How long before its stamp each reading began.

    For a stamp that ends its period, that is the time to the monitor's nearest other reading, and
    at most an hour. So 00:30 closes a period of yesterday in an hourly series, and of today in one
    of quarter hours.
    """
    ends = readings.pieces["ends"]
    if not ends.any():
        return 0
    periods: Numbers | int = HOUR
    if (times // HOUR * HOUR != times).any():
        instants = (readings.each("monitor") << TIME_BITS) + times - readings.each("utc_offset")
        distinct, position = distinct_keys(instants)
        gaps = np.concatenate([[HOUR], np.minimum(np.diff(distinct), HOUR), [HOUR]])
        periods = np.minimum(gaps[:-1], gaps[1:]).astype(np.int32)[position]
    return periods if ends.all() else (periods * readings.each("ends")).astype(np.int32)


def average(
    key: Numbers, monitor: Numbers, times: Numbers, values: Numbers, offset: Numbers | None = None
) -> tuple[Numbers, Numbers]:
    """For each key, the mean over monitors of the mean of each one's distinct readings.

    Rows of one key must come in order of monitor. Returns a row of each key, in order of key, and
    the means. The row is one whose offset is furthest from UTC.
    """
    order = np.argsort(key, kind="stable")
    starts = run_starts(key[order])
    chosen = order[starts]
    means = values[chosen]
    # Most keys have one row, and need no more.
    lengths = run_lengths(starts, len(key))
    if len(shared := np.flatnonzero(lengths > 1)):
        rows = order[run_rows(starts[shared], lengths[shared])]
        means[shared] = _shared_means(key[rows], monitor[rows], times[rows], values[rows])
        if offset is not None:
            distance = np.abs(2 * offset[rows].astype(np.int64) + 1)  # east wins a tie
            best = np.maximum.reduceat((distance << 32) + rows, run_starts(key[rows]))
            chosen[shared] = best & (2**32 - 1)
    return chosen, means


def _shared_means(key: Numbers, monitor: Numbers, times: Numbers, values: Numbers) -> Numbers:
    """Values are added in an order that the data alone decide, wherever the files were cut."""
    same = (key[1:] == key[:-1]) & (monitor[1:] == monitor[:-1])
    firsts = starts_after(~same)
    monitor_keys = key[firsts]
    if (out_of_order := same & (times[1:] <= times[:-1])).any():
        run = np.repeat(np.arange(len(firsts)), run_lengths(firsts, len(key)))
        tangled = np.zeros(len(firsts), bool)
        tangled[run[1:][out_of_order]] = True
        rows = np.flatnonzero(tangled[run])
        untangled = rows[np.lexsort((values[rows], times[rows], run[rows]))]
        times[rows], values[rows] = times[untangled], values[untangled]
        kept = starts_after(~same | (times[1:] != times[:-1]) | (values[1:] != values[:-1]))
        values, firsts = values[kept], run_starts(run[kept])
    return run_means(run_means(values, firsts), run_starts(monitor_keys))


def highest_8h(hours: Hours, lengths: Numbers, windows: Windows) -> Numbers:
    """Each day's highest 8-hour mean, or NaN. The days are runs of `hours` with these lengths."""
    steps = np.clip(np.diff(hours.key, prepend=-(2**32)) // HOUR, 1, _LONGEST_GAP)
    position = steps.cumsum()
    sums = np.zeros(position[-1] + _LONGEST_GAP + 8)
    counts = np.zeros(len(sums), np.int8)
    sums[position], counts[position] = hours.value, 1
    for width in (1, 2, 4):
        sums, counts = sums[:-width] + sums[width:], counts[:-width] + counts[width:]
    valid = counts >= HOURS_FOR_A_WINDOW
    means = np.where(valid, sums / np.maximum(counts, 1), -np.inf)

    # Counting from both ends of the day gives it 23 or 25 windows when the clocks change.
    last = lengths.cumsum() - 1
    first = last - lengths + 1
    begin = position[first] - hours.clock[first] % 24 + windows.first
    end = position[last] - hours.clock[last] % 24 + windows.last + 1
    bounds = np.column_stack([begin, end]).ravel()
    enough = np.add.reduceat(valid.view(np.int8), bounds, dtype=np.int8)[::2] >= windows.needed
    return np.where(enough, np.maximum.reduceat(means, bounds)[::2], np.nan)
