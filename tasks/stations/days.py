"""Hourly means and publishers' daily values to one row for each site, pollutant and day."""

from __future__ import annotations

import numpy as np

from airpollution.arrays import SECONDS_A_DAY, Numbers
from airpollution.runs import run_lengths, run_means, run_starts
from airpollution.tasks.stations.hours import TIME_BITS, Hours, average, highest_8h
from airpollution.tasks.stations.pieces import EPOCH_DAY, Kind
from airpollution.tasks.stations.pollutants import DECIMALS, STATISTICS, is_pollutant
from airpollution.tasks.stations.readings import Readings
from airpollution.tasks.stations.standards import WINDOWS, Standard

Columns = dict[str, Numbers]

HOURS_FOR_A_DAY = 18
_DAY_BITS = 17
_FIRST_DAY = -(2**16)


def daily_values(hours: Hours, readings: Readings, standard: Standard) -> Columns:
    """`series`, `date`, `hours` and each statistic, which is NaN on a day that is not valid.

    A publisher's own daily value is used where the hours give none.
    """
    key, days = _from_hours(hours, standard)
    published = {
        statistic: _published(chosen)
        for statistic in STATISTICS
        if len(chosen := readings.where(readings.pieces["kind"] == Kind[statistic.upper()]))
    }
    if published:
        every_key = np.sort(np.concatenate([key, *(keys for keys, _ in published.values())]))
        every_key = every_key[run_starts(every_key)]
        rows = np.searchsorted(every_key, key)
        for name, values in days.items():
            days[name] = np.full(len(every_key), 0 if name == "hours" else np.nan, values.dtype)
            days[name][rows] = values
        key = every_key
    for statistic, (keys, values) in published.items():
        rows = np.searchsorted(key, keys)
        known = days[statistic][rows]
        days[statistic][rows] = np.where(np.isnan(known), values, known)
    return {
        "series": key >> _DAY_BITS,
        "date": ((key & (2**_DAY_BITS - 1)) + _FIRST_DAY + EPOCH_DAY).astype(np.int32),
        "hours": days["hours"],
        **{statistic: days[statistic].round(DECIMALS) for statistic in STATISTICS},
    }


def _from_hours(hours: Hours, standard: Standard) -> tuple[Numbers, Columns]:
    key = (hours.key >> TIME_BITS << _DAY_BITS) + (hours.clock // 24 - _FIRST_DAY)
    if (key[1:] < key[:-1]).any():
        # A clock that is put back across midnight does not reopen the day before.
        key = np.maximum.accumulate(key)
    starts = run_starts(key)
    key, counts = key[starts], run_lengths(starts, len(key))
    valid = counts >= HOURS_FOR_A_DAY
    days = {
        "hours": counts,
        "mean": np.where(valid, run_means(hours.value, starts), np.nan),
        "max_1h": np.where(valid, np.maximum.reduceat(hours.value, starts), np.nan),
        "max_8h": np.full(len(key), np.nan),
    }
    for pollutant, windows in (("ozone", standard.ozone_windows), ("co", WINDOWS["eu"])):
        if (chosen := is_pollutant(key >> _DAY_BITS, pollutant)).any():
            own_hours = hours.where(np.repeat(chosen, counts))
            days["max_8h"][chosen] = highest_8h(own_hours, counts[chosen], windows)
    return key, days


def _published(readings: Readings) -> tuple[Numbers, Numbers]:
    times, values = readings.times_and_values()
    day = (times - readings.each("ends")) // SECONDS_A_DAY
    key = (readings.each("series") << _DAY_BITS) + (day - _FIRST_DAY)
    rows, means = average(key, readings.each("monitor"), times, values)
    return key[rows], means
