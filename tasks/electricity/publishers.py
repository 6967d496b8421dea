"""Which of a file's columns is consumption, in what unit, and whose."""

import re
from itertools import pairwise

from airpollution.errors import InputError
from airpollution.evidence import question
from airpollution.layout import Header, plain, squeezed
from airpollution.reading.numbers import is_number
from airpollution.tasks.series import headings
from airpollution.tasks.series.headings import mentions, values

# ND and TSD are National Grid's national and transmission system demand.
CONSUMPTION = (
    r"consum\w*|consomm\w*|\w*verbrauch\w*|\w*verbruik|load|netzlast|\w*demand[ae]?|usage|used?"
    r"|import(ed)?|sales|active power|nd|tsd"
)
NOT_MEASURED = (
    r"\w*forecast\w*|day ?ahead|predict\w*|pr[eé]vision|prognose|projected|expected|planned"
    r"|budget|target|baseline|residual\w*"
)
SUMMARY = (
    r"avg|average|mean|median|std|min|minimum|count|rolling|ytd|annual|yearly|per capita"
    r"|cumul\w*|running|lifetime|register|\w*z[aä]e?hlerstand|meterstand"
)
OTHER_QUANTITY = (
    r"cost|price|rrp|tariff?|charges?|revenue|eur|usd|gbp|cents|pence|customers"
    r"|volt\w*|amps?|intensity|reactive|apparent|kvarh?|kva|factor|frequency|temp\w*|humidity"
    r"|\w*generat\w*|export\w*|interchange|capacity|gas|gaz|therms?|water|co2"
    r"|solar|pv|wind|hydro|nuclear|coal|oil|biomass|biofuel|t(max|min|avg)"
    r"|flags?|id|code|type|number|quality|status|duration|percent|share|lat\w*|lon|longitude"
)
# These are money, unless the heading names consumption or its unit too.
BILLS = r"bill(ed)?|amount|paid"
CALENDAR = r"year|month|week|days?|weekday|hour|minute|quarter|period|holiday|unnamed\d*|index|"
VALUES = r"(obs|read)?value|valeur|valor|wert|volume"
GENERIC = (
    r"actual|total|value|reading|energy|power|electric\w*|elec|global|hh|per|half|hour(ly)?"
    rf"|daily|monthly|in|of|units?|million|thousand|billion|obs|read|{VALUES}|{BILLS}"
)
UNIT = re.compile(
    r"\b(?:(thousand|million|billion) )?"
    r"(?:([kmgt]?)w ?(h?)|(kilo|mega|giga|tera)?watts? ?(hours?)?)\b"
)
METERS = (
    "meter(id|no|number|name|serial\\w*|point)?|lclid|mpan|mprn|nmi|esiid|cups|ean",
    "(household|house|home|customer|client|consumer|account|building|device|site)(id|no|number)?",
    "loadarea|(bidding)?zone(id|name)?|(tac)?area(name|code)?|mapcode|sub(ba|region)",
    "respondent|balancingauthority|entityid|msn|seriesid|geo",
    "region(id|code|name)?|states?|stateid|country(code|name)?|entity|location|city|facility|plant|station",
    "name",
)
# Columns that divide a meter's rows into series of their own.
CHANNELS = "sector(id|name)?|channel(id)?|register(id)?|consumptioncategory"
UNITS = r"\w*units?|uom|unitofmeasure(ment)?|eenheid|einheit|unit[eé]"
# The headings of columns that say what each row is, and the words of rows that are not consumption.
OTHER_ROWS = {
    "type": "df|ng|ti",  # EIA's forecast, generation and interchange
    "forecastactualindicator": "f",
    "consumptioncategory": "gg",  # Ausgrid's gross generation
    "(read|reading|data|flow|energy|service|usage)?(type|typename|category|direction)"
    "|variable|scenario|register|channel|consumptionsurplusgeneration": (
        rf"{NOT_MEASURED}|\w*generation|production|export\w*|imports|interchange|inject\w+"
        r"|einspeisung|feed in|emissions|prices?|gas|water"
    ),
    UNITS: r"eur|usd|gbp|cents|\w*co2\w*|therms?|m3|percent",
}


def unit_in(text: str) -> str:
    """The unit that a heading or a cell names, in its usual spelling, or an empty string."""
    if not (match := UNIT.search(plain(text)) or UNIT.search(headings.words(text))):
        return ""
    multiple, letter, hours, prefix, spelt_hours = match.groups("")
    symbol = (letter or prefix[:1]).upper().replace("K", "k")
    return f"{multiple} {symbol}W{'h' if hours or spelt_hours else ''}".strip()


def stated_unit(header: Header, at: int) -> str:
    """The unit in a column's heading or units row, or the only one named above the header."""
    above = set(map(unit_in, header.preamble)) - {""}
    own = unit_in(header.names[at]) or unit_in(header.units[at])
    return own or (above.pop() if len(above) == 1 else "")


def series_in(heading: str) -> str:
    """Whose consumption a heading names: `AEP` in `AEP_MW`, and nobody's in `Usage (kWh)`."""
    if zone := re.search(r"\b(BZN|CTA|CTY)\|.*", heading):
        return zone[0]
    common = re.compile(f"{CONSUMPTION}|{GENERIC}|active")
    parts = re.findall(r"[^\W_]+", heading)
    return " ".join(
        part for part in parts if not common.fullmatch(plain(part)) and not unit_in(part)
    )


def consumption_column(header: Header, candidates: list[int]) -> int:
    """The one column that is consumption, or an error that names those that could be."""
    names = header.names
    candidates = [at for at in candidates if not re.fullmatch(CALENDAR, squeezed(names[at]))]
    others = f"{NOT_MEASURED}|estimated?|{SUMMARY}|{OTHER_QUANTITY}"
    possible = [at for at in candidates if not mentions(names[at], others)]
    named = [at for at in possible if mentions(names[at], CONSUMPTION)]
    with_unit = [at for at in possible if unit_in(names[at]) or unit_in(header.units[at])]
    likely = sorted({*named, *(at for at in with_unit if not series_in(names[at]))})
    valued = [at for at in possible if re.fullmatch(VALUES, squeezed(names[at]))]
    unbilled = [at for at in possible if not mentions(names[at], BILLS)]
    choices = likely or with_unit or valued or unbilled
    # A total, or a meter's register, stands beside the readings that it adds up.
    choices = [at for at in choices if not is_register(header, at)] or choices
    if not choices:
        raise InputError(
            f"{header.file}: no column looks like consumption, which forecasts, averages, "
            f"registers and prices are not; to use one of {headings.listed(header, candidates)}, "
            "name it with --column"
        )
    at = headings.only(header, choices, "the consumption")
    if is_register(header, at):
        raise InputError(
            f'{header.file}: "{names[at]}" never falls, so it looks like a meter\'s running total '
            "and not each period's consumption; to use it all the same, name it with --column"
        )
    return at


def is_register(header: Header, at: int) -> bool:
    """Whether a column's first values climb as a running total does."""
    heading = header.names[at]
    if mentions(heading, "meter read(ing)?s?|counter|odometer"):
        return _goes_one_way(header, at, 2, 1)
    # Steady growth, or a morning's rise in power, is also one way.
    is_energy = unit_in(heading).endswith("h") or mentions(heading, "readings?|total|energy")
    return is_energy and _goes_one_way(header, at, 23, 4)


@question
def _goes_one_way(header: Header, at: int, least_steps: int, least_sizes: int) -> bool:
    """Whether values only rise or only fall, in so many steps of so many different sizes."""
    cells = (cell.replace(",", "") for cell in values(header, at) if is_number(cell))
    readings = (float(cell) for cell in cells if re.fullmatch(r"\d+(\.\d*)?", cell))
    steps = []
    for earlier, later in pairwise(readings):
        steps.append(round(later - earlier, 6))
        if min(steps) < 0 < max(steps):
            return False
    return any(steps) and len(steps) >= least_steps and len(set(steps)) >= least_sizes


def other_rows(header: Header) -> dict[int, str]:
    """The columns that say what each row is, with the words that mark a row as not consumption."""
    found = {
        at: "|".join(
            marks for key, marks in OTHER_ROWS.items() if re.fullmatch(key, squeezed(name))
        )
        for at, name in enumerate(header.names)
    }
    return {at: marks for at, marks in found.items() if marks}


def is_marked(marks: str, cell: str) -> bool:
    """Whether a cell in one of the columns of `other_rows` says that its row is something else."""
    return cell == "%" or mentions(cell, marks)
