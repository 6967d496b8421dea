"""The study's job: every source becomes readings of one shape, which are profiled and kept."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from airpollution.arrays import categorical, constant, decoded, renumbered, whole
from airpollution.fold import Fold
from airpollution.groups import group
from airpollution.job import Job
from airpollution.layout import plain
from airpollution.spill import Spill
from airpollution.tasks.study.columns import Quantity
from airpollution.tasks.study.countries import identify
from airpollution.tasks.study.layouts import LAYOUTS
from airpollution.tasks.study.sdi import sdi_group_of

if TYPE_CHECKING:
    from dask.bag import Bag

# GBD numbers its countries up to 522. Hong Kong and Macao are counted inside China.
LAST_COUNTRY_ID, INSIDE_CHINA = 522, (354, 361)

_ABOUT_PLACE = ("place", "code", "type", "location_id", "sdi_group")
_LABELS = ("measure", "risk", "stratum")
_VALUES = ("value", "lower", "upper")
_PLACES = pa.schema((name, pa.string()) for name in ("iso3", "place", "sdi_group", "known_by"))
# Readings wait for repeats in a task's later batches until they are this many.
_ROWS_HELD = 120_000

# The lowest and highest of each value tell equal duplicates from conflicting ones.
_COLLAPSE = Fold(
    "file",
    *_ABOUT_PLACE,
    *_LABELS,
    "year",
    row_count="count",
    value_count=("value", "count"),
    **{f"{name}_{how}": (name, how) for name in _VALUES for how in ("min", "max")},  # type: ignore[arg-type]
)
PROFILE = Fold(
    "file",
    "measure",
    "risk",
    row_count=("row_count", "sum"),
    value_count=("value_count", "sum"),
    minimum=("value_min", "min"),
    maximum=("value_max", "max"),
    first_year=("year", "min"),
    last_year=("year", "max"),
)
PLACES = Fold("file", "measure", "iso3", "place", "sdi_group", "known_by")


@lru_cache(maxsize=65536)
def _place(
    place: str, code: str, type: str, location_id: int | None, sdi_group: str
) -> dict[str, str | None]:
    code, kind = code.strip().upper(), plain(type)
    iso3 = identify(place, code)
    if kind == "country" and len(code) == 3 and code.isalpha():
        iso3 = iso3 or code
    # Cities and regions may carry their country's code, and states its name.
    is_part = (location_id or 0) > LAST_COUNTRY_ID or location_id in INSIDE_CHINA
    if is_part or kind not in ("", "country"):
        iso3 = None
    return {
        "iso3": iso3,
        "place": place or code,
        "sdi_group": sdi_group_of(sdi_group),
        "known_by": "code" if code == iso3 or location_id or kind else "name",
    }


def _long(batch: pa.RecordBatch) -> pa.Table:
    """A row for each value. A wide table gives one from each of its value columns."""
    given = dict(zip(batch.schema.names, batch.columns, strict=True))
    absent = dict.fromkeys((*_ABOUT_PLACE, *_LABELS), constant("", len(batch)))
    absent |= dict.fromkeys(_VALUES, pa.nulls(len(batch), pa.float64()))
    columns = absent | {"location_id": pa.nulls(len(batch), pa.int64())} | given
    parts = []
    for name, values in given.items():
        if quantity := Quantity.named(name):
            part = {label: constant(getattr(quantity, label), len(batch)) for label in _LABELS}
            if quantity.year:
                part["year"] = pa.array(np.full(len(batch), int(quantity.year)))
            parts.append(columns | part | {"value": values})
    wanted = (*_COLLAPSE.keys, *_VALUES)
    return pa.concat_tables(
        pa.table({name: part[name] for name in wanted}) for part in parts or [columns]
    )


def _with_countries(rows: pa.Table) -> pa.RecordBatch:
    """Say which country each row is about. Each place is looked up once."""
    columns = {name: whole(rows[name]) for name in rows.column_names}
    groups = group([columns.pop(name) for name in _ABOUT_PLACE], len(rows))
    present, numbers = renumbered(groups.ids)
    keys = (decoded(key).to_pylist() for key in groups.keys_of(present))
    places = pa.Table.from_pylist(list(map(_place, *keys)), _PLACES)
    columns |= {name: categorical(numbers, whole(places[name])) for name in _PLACES.names}
    return pa.record_batch(columns)


def readings(tables: Iterable[pa.Table]) -> Iterator[pa.RecordBatch]:
    """The combiner: a row for each file, place, year and quantity."""
    held = None
    for partial in chain.from_iterable(map(_COLLAPSE.partials, tables)):
        held = Fold.merge(held, partial) if held else partial
        if sum(map(len, held.states)) > _ROWS_HELD:
            yield _with_countries(held.rows())
            held = None
    if held:
        yield _with_countries(held.rows())


def stages(batches: Bag) -> Bag:
    return batches.filter(len).map(_long).map_partitions(readings)


STUDY = Job(
    LAYOUTS, stages, outputs={"readings": Spill(), "totals": PROFILE, "places": PLACES}, reuse=True
)
