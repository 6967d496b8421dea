"""The steps that turn a file's temperatures into `celsius`, or say why they cannot be used."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from airpollution.arrays import Mask, Numbers, as_mask, constant, numbers, recode, with_columns
from airpollution.layout import Column, Derive, Filter, Reject, Step
from airpollution.tasks.weather.meanings import Measure
from airpollution.tasks.weather.publishers import Flags
from airpollution.tasks.weather.units import CELSIUS, COLDEST, HOTTEST, Scale, scale_in

DAILY_MEASURES: tuple[Measure, ...] = ("maximum", "mean", "minimum")
LIKE_FAHRENHEIT = f"hotter than any air, at over {HOTTEST} °C; for Fahrenheit, give --unit F"
IMPOSSIBLE = "not a possible air temperature; for kelvins or tenths, give --unit K or --unit tenths"
MARKED_NUMBER = re.compile(r"([-+]?\d+(?:\.\d+)?)(?:\*|,\w)?")

POSSIBLE = (
    Reject(IMPOSSIBLE, lambda batch: _is_wild(numbers(batch["celsius"]))),
    Reject(LIKE_FAHRENHEIT, lambda batch: numbers(batch["celsius"]) > HOTTEST),
)


@dataclass(frozen=True)
class Source:
    """A column of temperatures.

    Attributes:
        is_marked: Whether a cell may have a mark after its number, as in `91.4*`.
        holds_element: In a file with a row for each element, whether a row is of this source.
    """

    at: int
    scale: Scale
    flags: Flags | None = None
    is_marked: bool = False
    holds_element: Callable[[str], bool] | None = None

    def columns(self) -> Iterator[Column]:
        if self.flags:
            yield _text_column(self.flags.at)
        if self.is_marked:
            yield _text_column(self.at)
        else:
            marks = self.scale.missing
            yield Column(_name(self.at), float, at=self.at, missing=marks, if_missing="keep")

    def has_failed(self, batch: pa.RecordBatch) -> Mask:
        if not self.flags:
            return np.zeros(len(batch), np.bool_)
        return _where(batch[_name(self.flags.at)], self.flags.failure.fullmatch)

    def is_unreadable(self, batch: pa.RecordBatch) -> Mask:
        return _where(batch[_name(self.at)], lambda c: c and not MARKED_NUMBER.fullmatch(c))

    def celsius(self, batch: pa.RecordBatch) -> Numbers:
        """NaN where a row has no usable value."""
        cells = batch[_name(self.at)]
        values = numbers(recode(cells, self._unmarked) if self.is_marked else cells)
        if "unit" in batch.schema.names:
            for unit in batch["unit"].dictionary.to_pylist():
                converted = (scale_in(unit) or CELSIUS).celsius(values)
                values = np.where(_where(batch["unit"], unit.__eq__), converted, values)
        elif self.scale != CELSIUS:
            values = self.scale.celsius(values)
        if self.flags:
            values = np.where(self.has_failed(batch), np.nan, values)
        if self.holds_element:
            values = np.where(_where(batch["element"], self.holds_element), values, np.nan)
        return values

    def _unmarked(self, cell: str) -> float:
        value = float(match[1]) if (match := MARKED_NUMBER.fullmatch(cell)) else np.nan
        return np.nan if value in self.scale.missing else value


def conversion(
    sources: Mapping[str, Source], measure: Measure, elements_at: int | None, units_at: int | None
) -> tuple[list[Column], list[Step]]:
    """The columns to read, and the steps that add a column in °C for each source, by its name.

    The source `celsius` labels the days, and `measure` says what it is.
    """

    def is_temperature(element: str) -> bool:
        return any(one.holds_element and one.holds_element(element) for one in sources.values())

    def convert(batch: pa.RecordBatch) -> pa.RecordBatch:
        converted = {source: source.celsius(batch) for source in set(sources.values())}
        for name, source in sources.items():
            values = converted[source] if name == "celsius" else _possible(converted[source])
            batch = with_columns(batch, **{name: pa.array(values, from_pandas=True)})
        return measured(batch, measure)

    def is_empty(batch: pa.RecordBatch) -> Mask:
        # A day with no maximum has no label, but its minimum may still show a frost.
        return np.logical_and.reduce([as_mask(batch[name].is_null()) for name in sources])

    def has_failed(batch: pa.RecordBatch) -> Mask:
        return is_empty(batch) & sources["celsius"].has_failed(batch)

    columns = list({c.name: c for source in sources.values() for c in source.columns()}.values())
    steps: list[Step] = []
    if elements_at is not None:
        columns.append(Column("element", at=elements_at, categorical=True))
        steps.append(Filter("not a temperature", lambda b: ~_where(b["element"], is_temperature)))
    if units_at is not None:
        columns.append(Column("unit", at=units_at, categorical=True))
        steps.append(Reject("not a unit of temperature", lambda b: ~_where(b["unit"], scale_in)))
    if sources["celsius"].is_marked:
        steps.append(Reject("the temperature is not a number", sources["celsius"].is_unreadable))
    return columns, [
        *steps,
        Derive(convert),
        Filter("failed the publisher's quality check", has_failed),
        Filter("no temperature", is_empty),
        *POSSIBLE,
    ]


def measured(batch: pa.RecordBatch, measure: Measure) -> pa.RecordBatch:
    return with_columns(batch, measure=constant(measure, len(batch)))


def _name(at: int) -> str:
    return f"column {at + 1}"


def _text_column(at: int) -> Column:
    return Column(_name(at), at=at, categorical=True)


def _where(texts: pa.Array, test: Callable[[str], object]) -> Mask:
    return as_mask(recode(texts, lambda text: bool(test(text))))


def _is_wild(values: Numbers) -> Mask:
    """Values that are no air temperature in Fahrenheit either."""
    return (values < COLDEST) | (values > HOTTEST * 1.8 + 32)


def _possible(values: Numbers) -> Numbers:
    return np.where((values >= COLDEST) & (values <= HOTTEST), values, np.nan)
