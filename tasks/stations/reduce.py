"""The reduce side: all the pieces of some sites become those sites' rows of every table."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from airpollution.arrays import Numbers, numbers, recode
from airpollution.errors import InputError
from airpollution.runs import run_starts
from airpollution.tasks.stations import aqi, summaries
from airpollution.tasks.stations.days import Columns, daily_values
from airpollution.tasks.stations.hours import hourly_means
from airpollution.tasks.stations.pieces import SITE_FACTS, Kind
from airpollution.tasks.stations.pollutants import CHANNELS, POLLUTANTS, STATISTICS
from airpollution.tasks.stations.readings import Readings, ranked, unpack
from airpollution.tasks.stations.standards import Standard

_LABELS = {"aqi_category": aqi.CATEGORIES, "statistic": STATISTICS, "cycle": summaries.CYCLES}


@dataclass(frozen=True)
class Reducer:
    """Reduces one group of buckets. With `years_only`, it makes only the sites and their years."""

    standard: Standard
    years_only: bool

    @property
    def stored(self) -> tuple[str, ...]:
        return () if self.years_only else ("station_days", "station_months", "station_cycles")

    def __call__(self, pieces: pa.Table) -> dict[str, pa.Table]:
        sites, site = ranked(pieces["site"])
        readings = unpack(pieces, site)
        _check_units(readings.pieces["series"], sites)
        chunks = defaultdict(list)
        for chunk in readings.chunks():
            for name, columns in self._figures(chunk).items():
                chunks[name].append(_batch(columns, sites))
        tables = {name: pa.Table.from_batches(batches) for name, batches in chunks.items()}
        return tables | {"places": _sites(pieces, site)}

    def _figures(self, readings: Readings) -> dict[str, Columns]:
        hours = hourly_means(readings.where(readings.pieces["kind"] < Kind.MEAN))
        days = daily_values(hours, readings, self.standard)
        keys = summaries.month_keys(days)
        figures = {"years": summaries.annual_figures(days, keys, self.standard)}
        if self.years_only:
            return figures
        statistic, values = summaries.headline(days)
        monthly = summaries.monthly_means(keys, statistic, values)
        return figures | {
            "station_days": days | {"valid": ~np.isnan(values), "aqi_category": self._aqi(days)},
            "station_months": monthly,
            "station_cycles": summaries.cycles(hours, days, keys, values),
            "tests": summaries.trends(monthly),
        }

    def _aqi(self, days: Columns) -> Numbers:
        category = np.full(len(days["series"]), -1)
        channels = days["series"] % CHANNELS
        for channel, pollutant in enumerate(POLLUTANTS):
            rows = np.flatnonzero(channels == channel)
            own = {name: days[name][rows] for name in STATISTICS}
            category[rows] = aqi.categories(pollutant, own, self.standard.celsius)
        return category


def _check_units(series: Numbers, sites: pa.Array) -> None:
    distinct = series[run_starts(series)]
    unknown = distinct[distinct % CHANNELS >= len(POLLUTANTS)]
    for both in np.intersect1d(distinct, unknown - len(POLLUTANTS)):
        name = POLLUTANTS[both % CHANNELS].name
        raise InputError(
            f"site {sites[both // CHANNELS]}: some {name} readings have a unit and some have none, "
            f"so they cannot be averaged; name the missing unit, as in --unit {name}=ppb"
        )


def _labelled(codes: Numbers, labels: pa.Array | tuple[str, ...]) -> pa.DictionaryArray:
    indices = pa.array(codes.astype(np.int32), mask=codes < 0)
    return pa.DictionaryArray.from_arrays(indices, labels, safe=False)


def _batch(columns: Columns, sites: pa.Array) -> pa.RecordBatch:
    site, channel = np.divmod(columns["series"], CHANNELS)
    units = tuple(dict.fromkeys(pollutant.unit for pollutant in POLLUTANTS))
    unit = np.array([units.index(each.unit) for each in POLLUTANTS] + [-1] * len(POLLUTANTS))
    arrays = {
        "site": _labelled(site, sites),
        "pollutant": _labelled(channel % len(POLLUTANTS), tuple(each.name for each in POLLUTANTS)),
        "unit": _labelled(unit[channel], units),
    }
    for name, values in columns.items():
        if name in _LABELS:
            arrays[name] = _labelled(values, _LABELS[name])
        elif name in ("date", "month"):
            arrays[name] = pa.array(values, pa.date32())
        elif name != "series":
            arrays[name] = pa.array(values, from_pandas=True)
    return pa.record_batch(arrays)


def _sites(pieces: pa.Table, site: Numbers) -> pa.Table:
    """Each site's name and place, as its latest reading that has them gives them."""
    described = sum(numbers(pc.not_equal(pieces[name], "")) for name in SITE_FACTS)
    merit = (np.asarray(described) << 32) + numbers(pieces["last"])
    best = np.full(site.max() + 1, merit.min())
    np.maximum.at(best, site, merit)
    facts = pieces.select(["site", *SITE_FACTS]).filter(merit == best[site])
    facts = facts.sort_by([(name, "ascending") for name in facts.column_names])
    facts = facts.take(run_starts(np.sort(site[merit == best[site]])))
    return pa.table(
        {
            "site": facts["site"],
            "name": facts["name"],
            "latitude": recode(facts["latitude"], _degrees),
            "longitude": recode(facts["longitude"], _degrees),
        }
    )


def _degrees(text: str) -> float:
    """A coordinate. One that cannot be read costs a site its dot on the map, not its readings."""
    try:
        return float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        return math.nan
