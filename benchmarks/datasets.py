"""Seeded rows in each publisher's layout, as endless chunks of text columns."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count

import numpy as np
import pyarrow as pa
import pycountry
from numpy.random import Generator
from numpy.typing import ArrayLike

CHUNK_ROWS = 200_000
Chunks = Iterator[pa.Table]


@dataclass(frozen=True)
class Dataset:
    chunks: Callable[[Generator], Chunks]
    has_header: bool = True


def _text(values: ArrayLike) -> pa.Array:
    return pa.array(values).cast(pa.string())


def electricity(random: Generator) -> Chunks:
    """Many meters' months, in no order. The long tail gives each year a peak of its own."""
    years, months = _text(np.arange(1975, 2025)), _text([f"{m:02}" for m in range(1, 13)])
    amounts = _text([f"{tenths / 10}" for tenths in range(200_000)])
    while True:
        tenths = random.lognormal(9.3, 0.3, CHUNK_ROWS).astype(int)
        yield pa.table(
            {
                "year": years.take(random.integers(len(years), size=CHUNK_ROWS)),
                "month": months.take(random.integers(12, size=CHUNK_ROWS)),
                "consumption": amounts.take(tenths.clip(max=len(amounts) - 1)),
            }
        )


def half_hours(random: Generator) -> Chunks:
    """A chunk is two years of one smart meter, in order, as a supplier exports them."""
    times = np.arange("2022-01-01", "2024-01-01", np.timedelta64(30, "m"), "M8[s]")
    stamps = _text(times)
    for meter in count():
        kwh = random.gamma(2, 0.1 + random.random() / 5, len(times)).round(3)
        names = pa.repeat(f"MAC{meter:06}", len(times))
        yield pa.table({"meter": names, "time": stamps, "kwh": _text(kwh)})


def weather(random: Generator) -> Chunks:
    """Readings from 50 years, in no order, that stay near their day's own temperature."""
    dates = _text(np.arange("1975-01-01", "2025-01-01", dtype="M8[D]"))
    season = 13 - 14 * np.cos(np.arange(len(dates)) * 2 * np.pi / 365.25)
    usual = (10 * random.normal(season, 3)).astype(int)
    degrees = _text([f"{tenths / 10}" for tenths in range(-500, 500)])
    while True:
        day = random.integers(len(dates), size=CHUNK_ROWS)
        tenths = usual[day] - random.exponential(30, CHUNK_ROWS).astype(int)
        yield pa.table(
            {"date": dates.take(day), "temperature": degrees.take((tenths + 500).clip(0, 999))}
        )


# Each sensor's parameter, unit, usual value and decimals.
SENSORS = (
    ("pm10", "µg/m³", 30, 1),
    ("pm25", "µg/m³", 12, 1),
    ("o3", "ppm", 0.035, 3),
    ("no2", "ppm", 0.012, 4),
    ("so2", "ppm", 0.003, 4),
    ("co", "ppm", 0.4, 2),
)
OFFSETS = ("-08:00", "-05:00", "+00:00", "+01:00", "+05:00", "+10:00")


def stations(random: Generator) -> Chunks:
    """A chunk is three years of one site: OpenAQ's daily files, one after another.

    Some days are absent, some hours are marked -999, and some rows come twice.
    """
    hours = np.arange("2021-01-01T01", "2024-01-01T01", dtype="M8[h]")
    stamps = {offset: _text([f"{hour}:00:00{offset}" for hour in hours]) for offset in OFFSETS}
    parameters, units, usual, decimals = map(np.array, zip(*SENSORS, strict=True))
    days = len(hours) // 24
    for site in count(1000):
        sensors = random.integers(3, len(SENSORS) + 1)
        day, sensor, hour = np.indices((days, sensors, 24)).reshape(3, -1)
        level = usual[sensor] * random.lognormal(0, 0.4, (days, sensors))[day, sensor]
        scale = 10.0 ** decimals[sensor]
        value = (level * random.lognormal(0, 0.3, len(day)) * scale).round() / scale
        failure_rate = random.choice([0.005, 0.3], days, p=[0.97, 0.03])
        value[random.random(len(day)) < failure_rate[day]] = -999
        copies = (random.random(days) > 0.02)[day] * (1 + (random.random(len(day)) < 0.001))
        columns = {
            "location_id": pa.repeat(str(site), len(day)),
            "sensors_id": _text(site * 10 + np.arange(sensors)).take(sensor),
            "location": pa.repeat(f"Station Road-{site}", len(day)),
            "datetime": stamps[OFFSETS[site % len(OFFSETS)]].take(day * 24 + hour),
            "lat": pa.repeat(f"{random.uniform(-40, 60):.4f}", len(day)),
            "lon": pa.repeat(f"{random.uniform(-120, 150):.6f}", len(day)),
            "parameter": _text(parameters).take(sensor),
            "units": _text(units).take(sensor),
            "value": _text(value),
        }
        yield pa.table(columns).take(np.repeat(np.arange(len(day)), copies))


YEARS = range(1990, 2020)
SDI_GROUPS = ("Low SDI", "Low-middle SDI", "Middle SDI", "High-middle SDI", "High SDI")
# Each pollutant's name, unit and highest value.
EXPOSURES = {
    "hap": ("HAP", "proportion of population", 0.9),
    "ozone": ("Ozone", "ppb", 70),
    "pm25": ("PM2.5", "µg/m3", 90),
}


def _countries() -> list[tuple[str, str]]:
    # The real export needs no quotes either.
    return [(country.name.replace(",", ""), country.alpha_3) for country in pycountry.countries]


def exposure(random: Generator) -> Chunks:
    """State of Global Air's export, again and again: the world has only so many country-years."""
    headings = (
        "Exposure Id,Type,Country,ISO3,Region,Name,Exposure Lower,Exposure Mean,Exposure Upper,"
        "Year,Pollutant,Pollutant Name,Region Name,Units"
    )
    rows: list[tuple[object, ...]] = []
    for number, (country, code) in enumerate(_countries()):
        place = ("country", country, code, "SDIquint", SDI_GROUPS[number % len(SDI_GROUPS)])
        for pollutant, (name, unit, highest) in EXPOSURES.items():
            for year in YEARS:
                mean = highest * random.uniform(0.1, 1)
                values = [f"{mean * share:.3g}" for share in (0.9, 1, 1.1)]
                labels = (pollutant, name, "SDI Quintiles", unit)
                rows.append((40_000 + len(rows), *place, *values, year, *labels))
    export = pa.table([*map(_text, zip(*rows, strict=True))], names=headings.split(","))
    while True:
        yield export


def deaths(random: Generator) -> str:
    """Our World in Data's deaths by risk factor, whole, for the same countries and years."""
    risks = "Household air pollution from solid fuels,Ambient particulate matter pollution"
    lines = [f"Entity,Code,Year,{risks},Ambient ozone pollution"]
    for country, code in _countries():
        usual = random.lognormal(8, 1.5, 3)
        for year in YEARS:
            counts = ",".join(f"{value:.1f}" for value in usual * random.normal(1, 0.02, 3))
            lines.append(f"{country},{code},{year},{counts}")
    return "\n".join(lines) + "\n"


def meters(keys: int, random: Generator) -> Chunks:
    """Readings of this many meters, in no order, for a user's own job."""
    names = _text([f"M{number:07}" for number in range(keys)])
    while True:
        meter = names.take(random.integers(keys, size=CHUNK_ROWS))
        yield pa.table({"meter": meter, "kwh": _text(random.gamma(2, 5, CHUNK_ROWS).round(2))})


DATASETS = {
    "electricity": Dataset(electricity, has_header=False),
    "half-hours": Dataset(half_hours),
    "weather": Dataset(weather, has_header=False),
    "stations": Dataset(stations),
    "exposure": Dataset(exposure),
    "meters": Dataset(partial(meters, 1000)),
    "million-meters": Dataset(partial(meters, 1_000_000)),
}
