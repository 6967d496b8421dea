"""The map side of `stations`: each publisher becomes a layout that fits itself to a file."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from airpollution.errors import InputError
from airpollution.job import Job
from airpollution.layout import Column, Derive, Header, Layout
from airpollution.spill import Spill
from airpollution.tasks.stations import layouts, unnamed
from airpollution.tasks.stations.choices import Choices
from airpollution.tasks.stations.layouts import PUBLISHERS, Marker, Publisher
from airpollution.tasks.stations.pieces import Kind, pack
from airpollution.tasks.stations.pollutants import POLLUTANTS
from airpollution.tasks.stations.steps import Conversion, Source, shared_steps
from airpollution.tasks.stations.times import find_times, refuse_day_ends
from airpollution.tasks.stations.wide import pollutant_columns

_STAMPS = {"start": Kind.START, "end": Kind.END, "day": Kind.MEAN}
_PARTICLES = {each.name: each.unit for each in POLLUTANTS if each.molar_mass is None}


def stations_job(choices: Choices) -> Job:
    kinds = [
        Layout(*each.columns, name=each.name, header=True, adapt=partial(_adapt, each, choices))
        for each in PUBLISHERS
    ]
    return Job(kinds, outputs={"pieces": Spill(of=pack)}, reuse=True)


def _adapt(publisher: Publisher, choices: Choices, layout: Layout, header: Header) -> Layout | None:
    columns = _columns(publisher, choices, header)
    times = find_times(columns.get("time"), header, choices.timezone, publisher.stamps)
    if "value" in columns:
        suffixes = [name.removeprefix("value") for name in columns if name.startswith("value")]
        sources = [Source(end, None, "unit" if "unit" in columns else None) for end in suffixes]
    else:
        sources = pollutant_columns(header, columns, choices) if times else []
    if times is None or not sources:
        return None
    if choices.site_column:
        columns["site"] = _site_column(choices.site_column, header)

    units = {**_PARTICLES, **publisher.units, **choices.units}
    facts = _assumed_units(sources, units, choices)
    stamps = times.stamps
    if times.in_utc and not choices.timezone:
        facts["clock"] = "UTC"
    if choices.stamps and publisher.stamps != Kind.MEAN:
        stamps = _STAMPS[choices.stamps]
    facts["stamps"] = stamps.name.lower()

    steps, file_column = [*times.steps, *publisher.steps], None
    if stamps == Kind.START and not choices.stamps:
        steps.append(Derive(refuse_day_ends))
    if "site" not in columns and "site number" not in columns:
        if not (name := choices.site or unnamed.site_above(header)):
            others = (columns[key] for key in ("pollutant", "monitor") if key in columns)
            unnamed.check_one_site(header, [*times.columns, *others])
            file_column, facts["site"] = "site", "from the file name"
        steps.append(Derive(partial(unnamed.with_site, name)))
    return Layout(
        *(columns | {column.name: column for column in times.columns}).values(),
        name=layout.name,
        header=True,
        steps=[*steps, *shared_steps(Conversion(sources, stamps, units, choices.celsius))],
        file_column=file_column,
        facts=facts,
    )


def _columns(publisher: Publisher, choices: Choices, header: Header) -> dict[str, Column]:
    """The declared columns that the file has and that are worth reading."""
    shared = (*layouts.SHARED, *(layouts.COORDINATES if choices.coordinates else ()))
    declared = {column.name: column for column in (*shared, *publisher.columns)}
    places = {name: column.positions(header.names) for name, column in declared.items()}
    # A site's own column tells nothing more as its name or its monitor.
    repeats = [name for name in ("name", "monitor") if places[name] == places["site"]]
    return {
        name: column
        for name, column in declared.items()
        if places[name] and name not in repeats and not isinstance(column, Marker)
    }


def _site_column(heading: str, header: Header) -> Column:
    if not (places := Column(heading).positions(header.names)):
        raise InputError(f"{header.file} has no column {heading}; it has {', '.join(header.names)}")
    return replace(layouts.site(), at=places[0])


def _assumed_units(
    sources: list[Source], units: Mapping[str, str], choices: Choices
) -> dict[str, str]:
    """The units that neither the file nor the user gave."""
    unstated = (
        name
        for source in sources
        if not source.unit_column and not (source.measure and source.measure.unit)
        for name in ([source.measure.pollutant.name] if source.measure else _PARTICLES)
        if name in units and name not in choices.units
    )
    names = list(dict.fromkeys(unstated))
    by_unit = [
        f"{', '.join(name for name in names if units[name] == unit)} as {unit}"
        for unit in dict.fromkeys(units[name] for name in names)
    ]
    return {"assumed": " and ".join(by_unit)} if names else {}
