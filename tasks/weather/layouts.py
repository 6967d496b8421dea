"""Weather files become rows of `station`, `date`, `celsius` and the `measure` that this is.

Rows also have the day's `maximum`, `mean` and `minimum`, where the file does.
"""

from dataclasses import dataclass, replace
from datetime import date
from functools import partial

import pyarrow as pa

from airpollution.arrays import constant, numbers, with_columns
from airpollution.errors import InputError
from airpollution.evidence import question
from airpollution.layout import Column, Derive, Header, Layout, squeezed
from airpollution.tasks.series import headings
from airpollution.tasks.series.clock import find_dates, is_monthly
from airpollution.tasks.series.headings import position, values
from airpollution.tasks.series.owners import Owner, owner_columns
from airpollution.tasks.series.recognition import with_any_header, without_names
from airpollution.tasks.weather import publishers
from airpollution.tasks.weather.conversion import (
    DAILY_MEASURES,
    POSSIBLE,
    Source,
    conversion,
    measured,
)
from airpollution.tasks.weather.meanings import MEASURES, Measure, is_element, meaning_of
from airpollution.tasks.weather.units import CELSIUS, TENTHS, Scale, scale_in

DATE = Column("date", date)
STATION = Column("station", categorical=True)
_UNITS = "(temp(erature)?)?(units?|scale)"


@dataclass(frozen=True)
class Choice:
    """The temperatures that label a file's days, and the sources that they are read from."""

    name: str
    measure: Measure
    sources: dict[str, Source]
    is_stated: bool


@dataclass(frozen=True)
class WeatherFiles:
    """The layouts of weather files.

    Attributes:
        unit: The unit of files that do not state one.
        column: The heading of the temperatures to use, or an element such as TMIN.
    """

    unit: Scale | None = None
    column: str | None = None

    def layouts(self) -> list[Layout]:
        return [
            with_any_header("date and temperature", self._table),
            self._readings("dated readings", DATE),
            self._readings("stations' readings", STATION, DATE),
            *(known.layout(self._table) for known in publishers.UNHEADED),
        ]

    def _readings(self, name: str, *columns: Column) -> Layout:
        """Lines that end in a temperature, with no header."""
        scale = self.unit or CELSIUS

        def convert(batch: pa.RecordBatch) -> pa.RecordBatch:
            cells = batch["temperature"]
            celsius = cells if scale == CELSIUS else scale.celsius(numbers(cells))
            if STATION not in columns:
                batch = with_columns(batch, station=constant("", len(batch)))
            return measured(with_columns(batch, celsius=celsius), "reading")

        return Layout(
            *columns,
            Column("temperature", float, missing=scale.missing),
            name=name,
            header=False,
            steps=(Derive(convert), *POSSIBLE),
            adapt=partial(without_names, self.column),
            facts=self._facts("the last column", "reading", scale, is_stated=False),
        )

    def _table(self, header: Header) -> Layout | None:
        if is_monthly(header):
            raise InputError(
                f"{header.file} has a row for each month; labels need one for each day"
            )
        if not (clock := find_dates(header)):
            return None
        if not (candidates := headings.numeric(header, besides=clock.positions)):
            return None
        elements = position(header, publishers.ELEMENTS)
        value = position(header, publishers.VALUES, among=candidates)
        if elements is not None and value is not None:
            choice, when = self._choose_element(header, elements, value), [elements]
        else:
            choice, when, elements = self._choose_column(header, candidates), [], None
        labels = choice.sources["celsius"]
        columns, steps = conversion(choice.sources, choice.measure, elements, _unit_column(header))
        if len(header.names) == 2 and choice.measure == "reading":
            # As in the same file with no header, a date alone is a malformed line.
            columns = [replace(column, if_missing="reject") for column in columns]
        owner = _station(header, [*clock.positions, *when], labels.at)
        facts = self._facts(choice.name, choice.measure, labels.scale, choice.is_stated)
        return Layout(
            *clock.columns,
            *owner.columns,
            *columns,
            name="table of readings" if choice.measure == "reading" else "daily table",
            header=True,
            steps=(*clock.steps, *owner.steps, *steps),
            file_column=owner.file_column,
            facts=facts | ({"series": publishers.place_above(header)} if owner.file_column else {}),
        )

    def _choose_column(self, header: Header, candidates: list[int]) -> Choice:
        found = _temperatures(header, candidates)
        if self.column:
            at = headings.named(header, self.column, candidates)
        elif found:
            at = headings.only(header, next(iter(found.values())), "the temperature")
        elif len(candidates) == 1 and position(header, publishers.VALUES) == candidates[0]:
            at = candidates[0]
        else:
            raise InputError(
                f"{header.file}: no heading names an air temperature; choose one of "
                f"{headings.listed(header, candidates)} with --column"
            )
        measure = _measure_of(header.names[at])
        scale, is_stated = self._scale(header, at)
        sources = {"celsius": _source(header, at, scale)}
        for name in DAILY_MEASURES:
            if name == measure:
                sources[name] = sources["celsius"]
            elif name in found:
                own_scale = publishers.stated_scale(header, found[name][0]) or scale
                sources[name] = _source(header, found[name][0], own_scale)
        return Choice(header.names[at], measure, sources, is_stated)

    def _choose_element(self, header: Header, elements: int, at: int) -> Choice:
        """For a file with a row for each station, time and element."""
        # NOAA's first rows may all be of other elements.
        is_noaa = squeezed(header.names[elements]) in ("element", "datatype")
        if self.column and squeezed(self.column) != squeezed(header.names[at]):
            name = self.column
        else:
            name = "TMAX" if is_noaa else _best_element(header, elements)
        scale, is_stated = self._scale(header, at, scale_in(name))
        source, measure = _source(header, at, scale), _measure_of(name)
        sources = {"celsius": replace(source, holds_element=partial(_is_named, name))}
        for daily in DAILY_MEASURES:
            sources[daily] = replace(source, holds_element=partial(is_element, daily))
        return Choice(name, measure, sources, is_stated)

    def _scale(self, header: Header, at: int, named: Scale | None = None) -> tuple[Scale, bool]:
        """The column's unit, and whether the file or its format states it."""
        if scale := named or publishers.stated_scale(header, at):
            return scale, True
        units = position(header, _UNITS)
        if units is not None and (scale := _first_scale(header, units)):
            return scale, True
        if publishers.is_ghcn_archive(header, at) and self.unit in (None, CELSIUS, TENTHS):
            return TENTHS, True
        if not self.unit and (doubt := publishers.doubt_about_unit(header, at)):
            raise InputError(f"{header.file}: {doubt}; add --unit F or --unit C")
        return self.unit or CELSIUS, False

    def _facts(self, column: str, measure: str, scale: Scale, is_stated: bool) -> dict[str, str]:
        basis = "stated" if is_stated else "given" if self.unit else "assumed"
        return {"column": column, "measure": measure, "unit": scale.name, "basis": basis}


def _is_named(name: str, code: str) -> bool:
    return squeezed(code) == squeezed(name)


def _measure_of(heading: str) -> Measure:
    return meaning.measure if (meaning := meaning_of(heading)) else "reading"


def _source(header: Header, at: int, scale: Scale) -> Source:
    return Source(at, scale, publishers.flags_for(header, at), publishers.has_marks(header))


def _temperatures(header: Header, candidates: list[int]) -> dict[Measure, list[int]]:
    """The columns that could be each measure, best measure first, without the less likely."""
    meanings = {at: meaning for at in candidates if (meaning := meaning_of(header.names[at]))}
    found: dict[Measure, list[int]] = {}
    for measure in MEASURES:
        places = [at for at, meaning in meanings.items() if meaning.measure == measure]
        places = [at for at in places if meanings[at].is_plain] or places
        # One quantity may be given in each unit.
        scales = [publishers.stated_scale(header, at) for at in places]
        if scales.count(CELSIUS) == 1 and None not in scales:
            places = [places[scales.index(CELSIUS)]]
        if places:
            found[measure] = places
    return found


def _station(header: Header, when: list[int], value: int) -> Owner:
    for known in (
        [publishers.ghcn_stations(header)],
        [position(header, "stn"), position(header, "wban")],  # either may be all nines
        owner_columns(header, publishers.STATIONS, when, besides=[value]),
        [position(header, "lat(itude)?"), position(header, "lon(g|gitude)?")],
    ):
        if known and None not in known:
            return Owner.named("station", [at for at in known if at is not None])
    return Owner.unnamed("station", header, when, value)


def _unit_column(header: Header) -> int | None:
    at = position(header, _UNITS)
    return at if at is not None and _first_scale(header, at) else None


@question
def _first_scale(header: Header, at: int) -> Scale | None:
    return next(filter(None, map(scale_in, values(header, at))), None)


@question
def _best_element(header: Header, at: int) -> str:
    codes = dict.fromkeys(values(header, at))
    return next((code for of in MEASURES for code in codes if is_element(of, code)), "TMAX")
