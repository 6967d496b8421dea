"""Long exports of the Global Burden of Disease: IHME's Results tool, and State of Global Air's.

A row is one measure, metric, sex, age, cause and risk. Parts stand beside their own totals, so
rows are chosen, and never added.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from airpollution import arrays
from airpollution.arrays import Mask, categorical, constant, recode
from airpollution.errors import InputError
from airpollution.evidence import any_cell
from airpollution.layout import Column, Derive, Filter, Header, Layout, plain
from airpollution.tasks.study import columns
from airpollution.tasks.study.columns import is_empty, where
from airpollution.tasks.study.headings import age_group_of, is_all_ages, is_standardised, risk_of

PUBLISHER = "IHME"
_MEASURES = pa.array(["deaths", "rate", "deaths_by_age", "rate_by_age"])


def _label(name: str, *also: str, optional: bool = True) -> Column:
    return Column(f"{name}_name", also=(*also, name), optional=optional, categorical=True)


def _bound(name: str) -> Column:
    return Column(name, float, also=f"burden {name}", optional=True, if_missing="keep")


def _only(rule: str, column: str, *labels: str) -> Filter:
    return Filter(rule, lambda batch: where(batch, column, lambda text: text not in labels))


def _ages(batch: pa.RecordBatch, test: Callable[[str], object]) -> Mask:
    return arrays.where(batch, "age_name", test)


def _is_rate(batch: pa.RecordBatch) -> Mask:
    return where(batch, "metric_name", lambda text: text == "rate")


def _has_other_ages(batch: pa.RecordBatch) -> Mask:
    return ~_ages(batch, lambda age: is_all_ages(age) or is_standardised(age) or age_group_of(age))


def _labelled(batch: pa.RecordBatch) -> pa.RecordBatch:
    kind = _is_rate(batch) + 2 * _ages(batch, age_group_of)
    return (
        batch.rename_columns({"val": "value"})
        .append_column("measure", categorical(kind.astype(np.int32), _MEASURES))
        .append_column("risk", recode(batch["rei_name"], risk_of))
        .append_column("stratum", recode(batch["age_name"], lambda age: age_group_of(age) or ""))
    )


def _labelled_population(batch: pa.RecordBatch) -> pa.RecordBatch:
    return (
        batch.rename_columns({"val": "value"})
        .append_column("measure", constant("population", len(batch)))
        .append_column("stratum", constant(PUBLISHER, len(batch)))
    )


_FIRST_STEPS = (
    columns.CITATION,
    columns.NO_YEAR,
    columns.NO_PLACE,
    _only("one sex, not both", "sex_name", "both", "both sexes"),
    _only("one group of the population, not all", "population_group_name", "all population"),
)
_LAST_STEPS = (Filter("no value", lambda batch: is_empty(batch, "val")), columns.REVERSED_BOUNDS)
_BY_RISK = (
    *_FIRST_STEPS,
    _only("a measure other than deaths", "measure_name", "deaths", "death"),
    _only("one cause of death, not all causes", "cause_name", "all causes"),
    Filter(
        "a risk other than household, ambient particulate, ozone or all air pollution",
        lambda batch: where(batch, "rei_name", lambda text: risk_of(text) is None),
    ),
    _only("a metric other than number and rate", "metric_name", "number", "rate"),
    Filter("an age group that is not a span of whole years", _has_other_ages),
    Filter(
        "a crude rate, not an age-standardised one",
        lambda batch: _is_rate(batch) & _ages(batch, is_all_ages),
    ),
    Filter(
        "an age-standardised number, not a count",
        lambda batch: ~_is_rate(batch) & _ages(batch, is_standardised),
    ),
    *_LAST_STEPS,
    Derive(_labelled),
)
_POPULATION = (
    *_FIRST_STEPS,
    _only("a measure other than population", "measure_name", "population"),
    Filter("one age group, not all ages", lambda batch: ~_ages(batch, is_all_ages)),
    *_LAST_STEPS,
    Derive(_labelled_population),
)


def _adapt(layout: Layout, header: Header) -> Layout:
    if "rei_name" in header.found:
        return layout
    if any_cell(header, header.found["measure_name"], lambda cell: plain(cell) == "population"):
        return layout.extended(name="population (GBD Results)", steps=_POPULATION)
    raise InputError(
        f"{header.file}: this GBD Results export has no risk column (rei_name), so it holds no "
        'deaths attributable to air pollution; export again with the GBD estimate "Risk factor"'
    )


def _refuse_ids(layout: Layout, header: Header) -> Layout:
    raise InputError(
        f"{header.file}: this GBD Results export has IDs but no names; "
        "export again with names, or with both"
    )


GBD_RESULTS = Layout(
    columns.PLACE,
    columns.CODE,
    columns.LOCATION_ID,
    columns.PLACE_TYPE,
    columns.CITED_YEAR,
    _label("measure", optional=False),
    _label("metric", optional=False),
    _label("age", "age group name", optional=False),
    _label("sex"),
    _label("population_group"),
    _label("cause"),
    _label("rei", "risk"),
    Column("val", float, also="burden mean", between=columns.ANY_COUNT, if_missing="keep"),
    _bound("lower"),
    _bound("upper"),
    name="GBD Results",
    header=True,
    file_column="file",
    facts={"publisher": PUBLISHER},
    steps=_BY_RISK,
    adapt=_adapt,
)
GBD_IDS = Layout(
    *map(Column, ("measure_id", "location_id", "metric_id", "val")),
    name="GBD Results",
    header=True,
    adapt=_refuse_ids,
)
