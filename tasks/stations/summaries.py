"""Days to months, years, trends and cycles. Every function takes and gives whole series."""

from __future__ import annotations

import numpy as np
import pyarrow as pa

from airpollution.arrays import Numbers, months
from airpollution.methods.mann_kendall import seasonal_mann_kendall
from airpollution.runs import (
    run_counts,
    run_lengths,
    run_rows,
    run_starts,
    run_totals,
)
from airpollution.tasks.stations.days import Columns
from airpollution.tasks.stations.hours import TIME_BITS, Hours
from airpollution.tasks.stations.pollutants import (
    CHANNELS,
    DECIMALS,
    POLLUTANTS,
    STATISTICS,
    is_pollutant,
)
from airpollution.tasks.stations.standards import Standard

LEAST_CAPTURE = 0.75
MONTHS_FOR_A_TREND = 24
YEARS_FOR_A_TREND = 3
CYCLES = ("hour", "weekday", "month")
_MONTH_BITS = 12
_FIRST_MONTH = -600  # January 1920, so that keys stay positive


def month_keys(days: Columns) -> Numbers:
    """Each day's series and month, as one number that goes up by one a month."""
    return (
        (days["series"] << _MONTH_BITS) + months(pa.array(days["date"], pa.date32())) - _FIRST_MONTH
    )


def _month(keys: Numbers) -> Numbers:
    return (keys & (2**_MONTH_BITS - 1)) + _FIRST_MONTH


def _first_day(month: Numbers) -> Numbers:
    return month.astype("M8[M]").astype("M8[D]").astype(np.int32)


def _mean(sums: Numbers, counts: Numbers) -> Numbers:
    return (sums / np.where(counts > 0, counts, np.nan)).round(DECIMALS)


def annual_figures(days: Columns, keys: Numbers, standard: Standard) -> Columns:
    """Each series' years. `judged_days` have the statistic that the daily limit applies to."""
    month_starts = run_starts(keys)
    keys = keys[month_starts]
    year = _month(keys) // 12 + 1970
    firsts = run_starts(keys - _month(keys) % 12)
    starts = month_starts[firsts]
    figures = {"series": days["series"][starts], "year": year[firsts]}
    counts = {}
    for name in STATISTICS:
        sums, counts[name] = run_totals(days[name], starts)
        figures[name if name == "mean" else f"mean_{name}"] = _mean(sums, counts[name])
    # A publisher may give daily maxima alone.
    maxima = np.maximum(counts["max_8h"], counts["max_1h"])
    figures["valid_days"] = np.where(counts["mean"] > 0, counts["mean"], maxima)
    figures["p98"] = _percentile(days["mean"], starts, counts["mean"], 0.98)

    seasons = _six_month_means(keys, *run_totals(days["max_8h"], month_starts))
    is_ozone = is_pollutant(figures["series"], "ozone")
    figures["peak_season"] = np.where(is_ozone, np.fmax.reduceat(seasons, firsts), np.nan)

    level, on = np.full(CHANNELS, np.nan), np.zeros(CHANNELS, int)
    for channel, pollutant in enumerate(POLLUTANTS):
        if (limits := standard.of(pollutant.name)).short_term is not None:
            level[channel], on[channel] = limits.short_term, STATISTICS.index(limits.short_term_on)
    channels = days["series"] % CHANNELS
    excess = np.choose(on[channels], [days[name] for name in STATISTICS]) - level[channels]
    figures["judged_days"] = run_counts(~np.isnan(excess), starts)
    figures["days_above"] = run_counts(excess > 0, starts)
    return figures


def _percentile(values: Numbers, starts: Numbers, counts: Numbers, share: float) -> Numbers:
    """Interpolated between ranks, as R, numpy and DuckDB do by default."""
    lengths = run_lengths(starts, len(values))
    rows = np.arange(len(starts))
    grid = np.full((len(starts), lengths.max()), np.nan)
    grid.ravel()[run_rows(rows * grid.shape[1], lengths)] = values
    grid.sort(axis=1)
    rank = share * np.maximum(counts - 1, 0)
    below, above = grid[rows, np.floor(rank).astype(int)], grid[rows, np.ceil(rank).astype(int)]
    return (below + (above - below) * (rank % 1)).round(DECIMALS)


def _six_month_means(keys: Numbers, sums: Numbers, counts: Numbers) -> Numbers:
    """The mean of the six months that end with each month, if enough of their days are valid."""
    season_sums, season_counts = sums.copy(), counts.copy()
    for back in range(1, 6):
        within = keys[back:] - keys[:-back] < 6
        season_sums[back:] += sums[:-back] * within
        season_counts[back:] += counts[:-back] * within
    length = _first_day(_month(keys) + 1) - _first_day(_month(keys) - 5)
    enough = season_counts >= LEAST_CAPTURE * length
    return np.where(enough, _mean(season_sums, season_counts), np.nan)


def headline(days: Columns) -> tuple[Numbers, Numbers]:
    """Each day's statistic and value: the mean, or a maximum in a series that has no means."""
    starts = run_starts(days["series"])
    has = [np.logical_or.reduceat(~np.isnan(days[name]), starts) for name in STATISTICS]
    statistic = np.repeat(np.argmax(has, axis=0), run_lengths(starts, len(days["series"])))
    return statistic, np.choose(statistic, [days[name] for name in STATISTICS])


def monthly_means(keys: Numbers, statistic: Numbers, values: Numbers) -> Columns:
    """The months that have a valid day."""
    starts = run_starts(keys)
    sums, counts = run_totals(values, starts)
    month = _month(keys[starts])
    figures = {
        "series": keys[starts] >> _MONTH_BITS,
        "month": _first_day(month),
        "statistic": statistic[starts],
        "valid_days": counts,
        "complete": counts >= LEAST_CAPTURE * (_first_day(month + 1) - _first_day(month)),
        "mean": _mean(sums, counts),
    }
    return {name: column[counts > 0] for name, column in figures.items()}


def trends(monthly: Columns) -> Columns:
    """The seasonal Mann-Kendall test on the complete months of each series that has enough."""
    monthly = {name: column[monthly["complete"]] for name, column in monthly.items()}
    year, season = np.divmod(months(pa.array(monthly["month"], pa.date32())), 12)
    starts = run_starts(monthly["series"])
    lengths = run_lengths(starts, len(year))
    spans = year[starts + lengths - 1] - year[starts] + 1
    tested = (lengths >= MONTHS_FOR_A_TREND) & (spans >= YEARS_FOR_A_TREND)
    starts, lengths, spans = starts[tested], lengths[tested], spans[tested]
    figures = {
        "series": monthly["series"][starts],
        "statistic": monthly["statistic"][starts],
        "from_year": year[starts] + 1970,
        "to_year": year[starts] + spans + 1969,
        "months": lengths,
    }
    tests = {name: np.empty(len(starts)) for name in ("slope", "lower", "upper", "tau", "p")}
    for span in np.unique(spans):
        chosen = spans == span
        rows = run_rows(starts[chosen], lengths[chosen])
        series = np.repeat(np.arange(chosen.sum()), lengths[chosen])
        grid = np.full((chosen.sum(), span, 12), np.nan)
        grid[series, year[rows] - year[starts[chosen]][series], season[rows]] = monthly["mean"][
            rows
        ]
        result = seasonal_mann_kendall(grid)
        for name, column in tests.items():
            column[chosen] = getattr(result, name)
    return figures | tests


def cycles(hours: Hours, days: Columns, keys: Numbers, values: Numbers) -> Columns:
    """Means by hour of the day (0 to 23), weekday (Monday is 1) and month (1 to 12)."""
    valid = ~np.isnan(values)
    series, values = days["series"][valid], values[valid]
    first = days["series"][0]
    slots = [
        (((hours.key >> TIME_BITS) - first) * 72 + hours.clock % 24, hours.value),
        ((series - first) * 72 + 24 + (days["date"][valid] + 3) % 7 + 1, values),
        ((series - first) * 72 + 48 + _month(keys[valid]) % 12 + 1, values),
    ]
    size = (days["series"][-1] - first + 1) * 72
    counts = np.sum([np.bincount(slot, minlength=size) for slot, _ in slots], axis=0)
    sums = np.sum([np.bincount(slot, weights, size) for slot, weights in slots], axis=0)
    used = np.flatnonzero(counts)
    return {
        "series": used // 72 + first,
        "cycle": used % 72 // 24,
        "position": used % 24,
        "mean": _mean(sums[used], counts[used]),
        "count": counts[used],
    }
