"""Tables with a column for each pollutant."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from airpollution.errors import InputError
from airpollution.evidence import any_cell
from airpollution.layout import Column, Header, plain
from airpollution.tasks.stations import layouts
from airpollution.tasks.stations.choices import Choices
from airpollution.tasks.stations.pollutants import Measure, measure_in, unit_in
from airpollution.tasks.stations.steps import Source

# Columns that describe a value, and their headings. pandas numbers repeated ones, as `unit.1`.
_COMPANIONS = {
    "unit": r"units?(?: of measure(?:ment)?)?",
    "flag": r"(?:qc )?flags?",
    "status": r"status|qc",
    "validity": r"valid(?:ity)?",
}


def pollutant_columns(header: Header, columns: dict[str, Column], choices: Choices) -> list[Source]:
    """Add a wide table's values, and their units and flags, to `columns`; say what each one is."""
    measures = {at: found for at, name in enumerate(header.names) if (found := measure_in(name))}
    if _is_index_export(header, measures) and not choices.units:
        raise InputError(
            f"{header.file} looks like an export of aqicn.org, whose figures are index values, not "
            "concentrations; if they are concentrations, give their unit, as in --unit pm25=ug/m3"
        )
    sources = []
    for at, measure in measures.items():
        suffix = f"_{measure.pollutant.name}_{measure.statistic}"
        if (twin := columns.get(f"value{suffix}")) and twin.at is not None:
            raise InputError(
                f"{header.file}: columns {header.names[twin.at]} and {header.names[at]} are both "
                f"{measure.pollutant.name}; remove one or, for two sites, give a file for each"
            )
        columns[f"value{suffix}"] = replace(layouts.value(), name=f"value{suffix}", at=at)
        places = {kind: _companion(header, kind, at, measures) for kind in _COMPANIONS}
        unit = measure.unit or unit_in(header.units[at])
        if unit:
            del places["unit"]
        elif (status := places["status"]) is not None and any_cell(header, status, unit_in):
            places["unit"] = status  # UK-AIR writes both in one cell, as `V ugm-3`.
        for kind, place in places.items():
            if place is not None:
                columns[kind + suffix] = replace(layouts.text(kind + suffix), at=place)
                columns.pop(kind, None)
        unit_column = f"unit{suffix}" if f"unit{suffix}" in columns else None
        sources.append(Source(suffix, replace(measure, unit=unit), unit_column))
    return sources


def _companion(header: Header, kind: str, at: int, measures: Mapping[int, Measure]) -> int | None:
    """A value's column of this kind: one that names it, one that follows it, or the whole row's."""
    unnamed = []
    for place, name in enumerate(header.names):
        rest, found = re.subn(rf"\b(?:{_COMPANIONS[kind]})\b(?: \d+$)?", "", plain(name))
        if found and not rest:
            unnamed.append(place)
        elif found and (named := measure_in(rest)) and named.pollutant == measures[at].pollutant:
            return place
    if len(unnamed) == 1 and not min(measures) < unnamed[0] < max(measures):
        return unnamed[0]
    end = min([at + 3, *(place for place in measures if place > at)])
    return next((place for place in unnamed if at < place < end), None)


def _is_index_export(header: Header, measures: Mapping[int, Measure]) -> bool:
    return (
        header.names[0] == "date"
        and set(header.names[1:]) <= {"pm25", "pm10", "o3", "no2", "so2", "co"}
        and any_cell(header, 0, re.compile(r"\d{4}/(\d/\d\d?|\d\d/\d)").fullmatch)
        and not any(any_cell(header, at, lambda cell: "." in cell) for at in measures)
    )
