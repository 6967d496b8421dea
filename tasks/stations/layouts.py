"""Publishers' files, declared as data. A file is read as the first of these that it matches.

A layout with a `value` column has a row for each reading. One without has a column for each
pollutant, found by its heading. Columns that `SHARED` lists need no mention.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from airpollution.layout import Column, Step
from airpollution.tasks.stations import eea, epa
from airpollution.tasks.stations.pieces import TIME_SPAN, Kind
from airpollution.tasks.stations.pollutants import POLLUTANTS

MISSING_MARKS = (
    *(-99, -99.9, -999, -999.9, -9999, -9999.9, -99999, 9999, 9999.9, 99999),
    *("No data", "NoData", "Missing", "Invalid", "InVld", "Calib", "Zero", "Span", "<Samp", "Down"),
)


@dataclass(frozen=True)
class Publisher:
    """One kind of file.

    Attributes:
        columns: Those that tell it from other kinds, and any that differ from `SHARED`.
        stamps: What a time stands for: the `END` of a period, or a day's `MEAN`. None leaves it to
            each file to show.
        units: Each pollutant's unit, for files that do not say.
        steps: The publisher's own rules, applied before the shared ones.
    """

    name: str
    columns: Sequence[Column]
    stamps: Kind | None = None
    units: Mapping[str, str] = field(default_factory=dict)
    steps: Sequence[Step] = ()


class Marker(Column):
    """A heading that tells a publisher's files apart. Its cells are not read."""


def text(name: str, *also: str, optional: bool = False) -> Column:
    return Column(name, also=also, optional=optional, categorical=True)


def site(*also: str, optional: bool = False) -> Column:
    return replace(text("site", *also, optional=optional), if_missing="reject")


def time(*also: str) -> Column:
    return Column(
        "time", datetime, also=also, between=TIME_SPAN, utc_offset="utc_offset", day_end="day_end"
    )


def value(*also: str) -> Column:
    return Column("value", float, also=also, missing=MISSING_MARKS, if_missing="keep")


SITE_NAMES = ("site name", "station name", "location name", "local site name")
SHARED = (
    site(
        *("site id", "station id", "location id", "site code", "station code"),
        *("air quality station", "station", "location", *SITE_NAMES),
        *("code", "sampling point", "sensor id", "device id", "city", "town", "name"),
        optional=True,
    ),
    text("name", *SITE_NAMES, "station", "location", optional=True),
    text("monitor", "monitor id", "sensors id", "sensor id", "sensor", "poc", optional=True),
    text("duration", "sample duration", "averaging time", "averaging period", optional=True),
    text("flag", "flags", "flagged", "has flags", "flag info has flags", "qc flag", optional=True),
    text("validity", "valid", "is valid", optional=True),
    text("status", "qc name", "qc", optional=True),
)
COORDINATES = (
    text("latitude", "lat", "site latitude", "coordinates latitude", optional=True),
    text(
        "longitude", "lon", "long", "lng", "site longitude", "coordinates longitude", optional=True
    ),
)
# Where a file's times may stand, best first. `times.py` says what is tried after them.
TIME_HEADINGS = (
    *("datetime local", "local time", "local", "date local", "date lt", "date lst"),
    *("period datetime from local", "datetime from local", "datetime begin", "from date"),
    *("datetime", "timestamp", "time", "date", "start", "start time", "start date", "day"),
    *("sampling date", "datetime utc", "timestamp utc", "time utc", "date utc", "utc"),
)
CLOCK_HEADINGS = ("time local", "time", "start time", "hour", "hr", "hour of day")

UNIT = text(
    *("unit", "units", "unit of measurement", "units of measure", "conc unit", "parameter units"),
    optional=True,
)
POLLUTANT = text(
    *("pollutant", "parameter", "parameter name", "air pollutant", "pollutant name", "species"),
    *("variable", "measurand"),
)
ANY_POLLUTANT = Marker(
    "a column for each pollutant",
    pattern=rf"(.* )?({'|'.join(each.spellings for each in POLLUTANTS)}|pm sub|fine)( .*)?",
)
EPA_SITE = (text("state code"), text("county code"), text("site number", "site num"))
EPA_MONITOR = (
    *EPA_SITE,
    text("pollutant", "parameter code"),
    text("monitor_code", "parameter code"),
    UNIT,
)
MICROGRAMS = {pollutant.name: "µg/m³" for pollutant in POLLUTANTS}

PUBLISHERS = (
    Publisher(
        "OpenAQ archive",
        (
            site("location id"),
            time("datetime"),
            *(text("pollutant", "parameter"), value(), UNIT),
            Marker("sensors id", also="units"),
        ),
        stamps=Kind.END,
    ),
    Publisher(
        "OpenAQ export",
        (
            site("location id", "location"),
            time("datetime local", "local", "date local"),
            *(text("pollutant", "parameter"), value(), UNIT),
            Marker("utc", also=("datetime utc", "date utc")),
        ),
        stamps=Kind.END,
    ),
    Publisher(
        "EPA daily download",
        (
            site("site id", "aqs site id"),
            replace(time("date"), date_order="mdy"),
            text("monitor", "poc"),
            text("monitor_code", "aqs parameter code", optional=True),
            ANY_POLLUTANT,
        ),
        stamps=Kind.MEAN,
        steps=epa.DOWNLOAD_STEPS,
    ),
    Publisher(
        "EPA hourly file",
        (*EPA_MONITOR, replace(time("date local"), date_order="mdy"), value("sample measurement")),
        steps=epa.SITE_STEPS,
    ),
    Publisher(
        "EPA daily file",
        (
            *EPA_MONITOR,
            replace(time("date local"), date_order="mdy"),
            value("arithmetic mean"),
            replace(value("1st max value", "first max value"), name="value_highest"),
            Column("observation percent", float, optional=True, if_missing="keep"),
            text("duration", "sample duration"),
            text("event type", optional=True),
        ),
        stamps=Kind.MEAN,
        steps=epa.DAILY_STEPS,
    ),
    Publisher(
        "EPA sites with a column for each pollutant",
        (*EPA_SITE, ANY_POLLUTANT),
        steps=epa.SITE_STEPS,
    ),
    Publisher(
        "EEA download",
        (site("sampling point"), text("pollutant"), value(), UNIT, text("duration", "agg type")),
        steps=eea.STEPS,
    ),
    Publisher(
        "a row for each reading",
        (POLLUTANT, value("concentration", "raw conc", "conc", "measurement", "reading"), UNIT),
    ),
    Publisher(
        "Beijing multi-site",
        (ANY_POLLUTANT, *map(Marker, ("TEMP", "PRES", "DEWP", "WSPM"))),
        units=MICROGRAMS,
    ),
    Publisher(
        "CPCB compilation",
        (ANY_POLLUTANT, *map(Marker, ("NH3", "Benzene", "Toluene"))),
        units=MICROGRAMS | {"co": "mg/m³"},
    ),
    Publisher(
        "CPCB export",
        (ANY_POLLUTANT, replace(time("from date"), date_order="dmy"), Marker("To Date")),
        units=MICROGRAMS | {"co": "mg/m³"},
    ),
    Publisher(
        "UCI Air Quality",
        (ANY_POLLUTANT, Marker("PT08.S1(CO)")),
        units={"no2": "µg/m³", "co": "mg/m³"},
    ),
    Publisher("a column for each pollutant", (ANY_POLLUTANT,)),
)
