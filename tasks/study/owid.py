"""Our World in Data's tables: a row for each place and year, and a column for each quantity."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import PurePath

from airpollution.arrays import numbers
from airpollution.errors import InputError
from airpollution.evidence import differ
from airpollution.layout import Header, Layout, Reject, plain
from airpollution.tasks.study import columns
from airpollution.tasks.study.columns import FIRST_YEAR, Quantity
from airpollution.tasks.study.headings import (
    COMBINED,
    UNNAMED,
    Heading,
    is_standardised,
    mentions_air_pollution,
    read_heading,
)

PUBLISHER = "IHME, via Our World in Data"
_KINDS = {"deaths": "deaths", "rate": "death rates", "deaths_by_age": "deaths by age"}
_EXPECTED = (
    "expected deaths, or age-standardised death rates, of both sexes from household air "
    "pollution, ambient particulate matter or ozone"
)


def _quantities(header: Header, headings: dict[int, Heading]) -> dict[Quantity, int]:
    found: dict[Quantity, int] = {}
    for at, heading in headings.items():
        earlier = found.setdefault(Quantity(heading.measure, heading.risk, heading.age_group), at)
        if earlier != at and differ(header, earlier, at):
            raise InputError(
                f'{header.file}: the columns "{header.names[earlier]}" and "{header.names[at]}" '
                "hold different values for the same thing; remove one"
            )
    return found


def _by_chart(file: str, heading: Heading) -> Heading:
    """Charts of counts, rates, shares and DALYs may all head a column with the risk alone.

    A download is named after its chart, as in `death-rates-from-air-pollution.csv`.
    """
    chart = plain(PurePath(file).name)
    if heading.is_stated or heading.measure == "rate" or re.search(r"\b(number|counts?)\b", chart):
        return heading
    is_rate = re.search(r"\brates?\b", chart)
    if is_rate and heading.measure == "deaths":
        return replace(heading, measure="rate")
    if other := is_rate or re.search(r"\b(shares?|dalys?|disease burden)\b", chart):
        raise InputError(
            f'{file}: its headings give no unit, and its name says "{other[0]}"; {_EXPECTED}. '
            'If these are counts, add "(deaths)" to each heading'
        )
    return heading


def _adapt(layout: Layout, header: Header) -> Layout | None:
    headings = {
        at: _by_chart(header.file, read)
        for at, name in enumerate(header.names)
        if (read := read_heading(name))
    }
    risks = {heading.risk for heading in headings.values()}
    if risks <= set(COMBINED):
        named = [f'"{name}"' for name in header.names if mentions_air_pollution(name)]
        if not named:
            return None
        cause = "adds pollutants together" if risks else "holds another measure"
        raise InputError(f"{header.file}: {' and '.join(named[:2])} {cause}; {_EXPECTED}")
    if risks == {UNNAMED} and any(map(is_standardised, header.names)):
        raise InputError(f"{header.file}: these are rates by age, not counts; {_EXPECTED}")
    kinds = dict.fromkeys(_KINDS[heading.measure] for heading in headings.values())
    facts = {"publisher": PUBLISHER}
    if presumed := {heading.measure for heading in headings.values() if not heading.is_stated}:
        facts["presumed"] = " ".join(sorted(presumed))
    return layout.extended(
        *(quantity.column(at) for quantity, at in _quantities(header, headings).items()),
        name=" and ".join(kinds),
        facts=facts,
    )


BY_RISK = Layout(
    columns.PLACE,
    columns.CODE,
    columns.ANY_YEAR,
    name="deaths with a column for each air-pollution risk",
    header=True,
    file_column="file",
    steps=(
        columns.NO_VALUE,
        columns.NO_PLACE,
        Reject(f"the year is before {FIRST_YEAR}", lambda rows: numbers(rows["year"]) < FIRST_YEAR),
    ),
    adapt=_adapt,
)
