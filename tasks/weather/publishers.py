"""What publishers' formats fix or leave open: columns, units, quality flags and places."""

import re
from dataclasses import dataclass

from airpollution.layout import Header, plain, squeezed
from airpollution.tasks.series.headings import any_value, holds, mentions, position, words
from airpollution.tasks.series.recognition import Unheaded
from airpollution.tasks.weather.units import CELSIUS, FAHRENHEIT, TENTHS, Scale, scale_in

STATIONS = (
    "station|stations?(id|code|number|no|abbr)|staid|stn|wbanno|climateid|numposte|.*stationnumber",
    "stationname|site(id|code|name)?|location(id|name)?|city(name)?|place|town|sensor(id)?",
    "name|ville|stadt|region|country",
)
# In a file with a row for each element: the column that names it, and that of its value.
ELEMENTS = "element|datatype|variable|parameter"
VALUES = "[^a-z]*(data)?value|reading"
GHCN_STATION = re.compile(r"(GHCND:)?[A-Z]{2}[A-Z0-9][A-Z0-9]{4}\d[A-Z0-9]{3}")
GHCN_ACCESS = ["station", "date", "latitude", "longitude", "elevation", "name"]
US_UNITS = r"inch(es)?|mph|in ?hg|(precip\w*|rain\w*|snow\w*|pressure) in$"

_METEOSTAT_END = r"(\|(9|10)\d\d([.,]\d*)?|\|{5})"  # the air pressure, or nothing after the rain
UNHEADED = (
    Unheaded("readings", "date,time,temperature", r"[^|]+\|\d\d?:\d\d.*"),
    Unheaded("GHCN-Daily", "station,date,element,value,,q flag,,", r".+\|[A-Z][A-Z0-9]{3}\|.*"),
    Unheaded("Meteostat", "date,tavg,tmin,tmax (°C),,,,,,,", rf".*{_METEOSTAT_END}\|[^|]*"),
    Unheaded("Meteostat", "date,hour,temp (°C),,,,,,,,,,", rf".*{_METEOSTAT_END}(\|[^|]*){{2}}"),
    Unheaded(
        "GSOD", f"stn,wban,date,TEMP{',' * 14}MAX,MIN,,,FRSHTT", r"\w{6}\|\d{5}\|\d{8}\|.*\|[01]{6}"
    ),
    Unheaded(
        "ISD-Lite", "year,month,day,hour,temp (0.1 °C),,,,,,,", r"\d{4}(\|\d\d){3}(\|-?\d+){8}"
    ),
    Unheaded(
        "USCRN",
        f"wbanno,date,,,,T_DAILY_MAX (°C),T_DAILY_MIN,T_DAILY_MEAN{',' * 20}",
        r"\d{4,5}\|\d{8}\|.*\|[RCU]\|.*",
    ),
)


@dataclass(frozen=True)
class Flags:
    """A column of quality flags, and the cells of readings that failed a check."""

    at: int
    failure: re.Pattern[str]


def flags_for(header: Header, at: int) -> Flags | None:
    """The quality flags that go with a column of temperatures."""
    heading = header.names[at]
    code = re.escape(squeezed(heading))
    is_ghcn = re.fullmatch(f"t(max|min|avg|obs)|{VALUES}", squeezed(heading))
    next_ones = range(at + 1, min(at + 3, len(header.names))) if is_ghcn else ()
    spaced = [at for at, name in enumerate(header.names) if " " in plain(name)]
    places = {
        # NOAA's attributes are the measurement flag, the quality flag and the source.
        r"[^,]*,\s*[^,\s].*": position(header, f"({code})?attributes") if is_ghcn else None,
        r"[A-Z]": position(header, "q(uality)?flag", among=next_ones),
        r".*,[2367]": at if _is_isd(header) else None,
        "1": position(header, f"q{code}", among=spaced),  # ECA&D's Q_TX is 1 for suspect
        "2": position(header, f"q{code}"),  # Météo-France's QTX is 2 for doubtful
    }
    found = (Flags(at, re.compile(failure)) for failure, at in places.items() if at is not None)
    return next(found, None)


def has_marks(header: Header) -> bool:
    """Whether numbers have marks after them, as in ISD's `+0056,1` and GSOD's `91.4*`."""
    return _is_isd(header) or _has(header, "frshtt", "wban")


def stated_scale(header: Header, at: int) -> Scale | None:
    """The unit of a column, if its heading, the lines above it or the file's format gives one."""
    heading = header.names[at]
    if scale := scale_in(words(heading)) or scale_in(header.units[at]):
        return scale
    if re.fullmatch("(max|min)?tmpf", squeezed(heading)):
        return FAHRENHEIT
    if _has(header, "frshtt") or _has(header, "max", "maxattributes|flagmax"):  # NOAA's GSOD
        return FAHRENHEIT
    if _has(header, "messdatum") or _has(header, "numposte"):  # Germany's and France's services
        return CELSIUS
    if _is_isd(header) or (_publishes_tenths(header) and _is_whole(header, at)):
        return TENTHS
    about = [line for line in header.preamble if mentions(line, re.escape(plain(heading)))]
    for lines in (about, header.preamble):
        units = re.findall(
            r"(?i)[(\[][CFK][)\]]|(?:0\.1 )?(?:°\s?[CF]\b|fahrenheit|(?:degrees )?celsius)",
            " ".join(lines),
        )
        if len(scales := set(map(scale_in, units))) == 1:
            scale = scales.pop()
            return CELSIUS if scale == TENTHS and not _is_whole(header, at) else scale
    return None


def is_ghcn_archive(header: Header, at: int) -> bool:
    """Whether this is a station's file from GHCN-Daily, in tenths, and not a CDO order."""
    is_archive = [squeezed(name) for name in header.names[:6]] == GHCN_ACCESS
    return is_archive and flags_for(header, at) is not None and _is_whole(header, at)


def doubt_about_unit(header: Header, at: int) -> str | None:
    """Why a column that states no unit cannot be taken to be in °C."""
    heading = header.names[at]
    # Meteostat has NOAA's codes too.
    is_noaa_code = heading in ("TMAX", "TMIN", "TAVG", "TOBS") and not _has(header, "wspd")
    exporters = {
        "Visual Crossing": _has(header, "feelslike(max)?", "precip(prob|cover|type)")
        or _has(header, "windchill", "heatindex", "conditions"),
        "OpenWeather": _has(header, "dtiso"),
        "NOAA": (is_noaa_code and "DATE" in header.names)
        or ghcn_stations(header) is not None
        or _has(header, "hourlydrybulbtemperature")
        or _has(header, "(max|min|avg)temperature", "snowfall", "snowdepth"),
    }
    for name in filter(exporters.get, exporters):
        return f"{name} exports {heading} in Fahrenheit or Celsius, and the file does not say which"
    if any(mentions(name, US_UNITS) for name in header.names):
        return f"{heading} has no unit, and other columns are in US units"
    return None


def ghcn_stations(header: Header) -> int | None:
    """The column of GHCN's station identifiers."""
    at = position(header, "station(id)?|id")
    return at if at is not None and holds(header, at, GHCN_STATION.fullmatch) else None


def place_above(header: Header) -> str:
    """The place that the lines above the header name, if they do."""
    text = "\n".join(header.preamble).replace('"', "")
    number = r"(-?\d+(?:\.\d+)?)"
    for pattern in (
        rf"^latitude\W+longitude.*\s+{number}[,;\t|]{number}",  # Open-Meteo
        r"^station name[,;:\t]\s*([^,;\t\n]+)",  # Environment Canada and Met Éireann
        rf"latitude:?\s+{number}\s+longitude:?\s+{number}",  # NASA POWER and Daymet
        r"^daily weather observations for (.+) for",  # the Bureau of Meteorology
    ):
        if match := re.search(pattern, text, re.IGNORECASE | re.MULTILINE):
            return " ".join(match.groups())
    return ""


def _has(header: Header, *headings: str) -> bool:
    return all(position(header, heading) is not None for heading in headings)


def _is_isd(header: Header) -> bool:
    at = position(header, "tmp")
    return at is not None and holds(header, at, re.compile(r"[-+]\d{4},\w").fullmatch)


def _publishes_tenths(header: Header) -> bool:
    """Whether the file is from KNMI, ECA&D or GHCN-Daily's archive by year."""
    elements = position(header, "element")
    is_ghcn = elements is not None and holds(header, elements, re.compile("[A-Z0-9]{4}").fullmatch)
    return is_ghcn or _has(header, "stn", "yyyymmdd") or _has(header, "t[xng]", "qt[xng]")


def _is_whole(header: Header, at: int) -> bool:
    """Tenths are whole numbers. A file with decimals has been converted since."""
    return not any_value(header, at, re.compile(r"[.,]\d*[1-9]").search)
