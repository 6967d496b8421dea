"""Whole records become Arrow columns, by Arrow's own CSV parser."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from airpollution.arrays import Numbers, whole
from airpollution.layout import Column
from airpollution.reading.columns import MISSING_MARKS
from airpollution.reading.shape import Shape

CATEGORY = pa.dictionary(pa.int32(), pa.binary())
TYPED = {int: pa.int64(), float: pa.float64(), date: pa.date32(), datetime: pa.timestamp("s")}
NULLS = sorted({spelt for mark in MISSING_MARKS for spelt in (mark, mark.upper(), mark.title())})
NULLS += ["NaN"]


@dataclass(frozen=True)
class Table:
    """Columns by name, and the records, numbered from 0, that had the wrong number of fields."""

    columns: Mapping[str, pa.Array]
    rows: int
    misshapen: Numbers


def read_typed(data: bytes, shape: Shape, decimal: str | None) -> Table:
    """Read the used columns, typed where Arrow can do it and as binary text where it cannot."""
    if not decimal and (b"x" in data or b"X" in data):
        # Arrow would read 0x10 as a whole number.
        shape.read_as_text |= {name for name, c in shape.columns.items() if c.type is float}
    while True:
        types = {name: _type(column, shape, decimal) for name, column in shape.columns.items()}
        try:
            return read_table(data, shape, types, decimal or ".")
        except pa.ArrowInvalid as error:
            failed = re.match(r"In CSV column #(\d+)", str(error))
            names = {n for n, at in shape.header.found.items() if failed and at == int(failed[1])}
            if all(types[name] in (pa.binary(), CATEGORY) for name in names):
                raise
            shape.read_as_text |= names


def _type(column: Column, shape: Shape, decimal: str | None) -> pa.DataType:
    position = shape.header.found[column.name]
    if list(shape.header.found.values()).count(position) > 1:
        return pa.binary()
    if column.type is str:
        # The parser hashes every cell of a category, where one for each run will do.
        return CATEGORY if column.is_looked_up and column.name not in shape.in_runs else pa.binary()
    if column.name in shape.read_as_text or column.utc_offset:
        return pa.binary()
    if column.type is int and column.between and max(map(abs, column.between)) < 2**31:
        return pa.int32()  # quicker to parse, and to check
    # Until a file shows its decimal mark, only whole numbers are safe to read.
    return pa.int64() if column.type is float and not decimal else TYPED[column.type]


def read_table(
    data: bytes, shape: Shape, types: Mapping[str, pa.DataType], decimal: str = "."
) -> Table:
    places = {name: str(shape.header.found[name]) for name in types}
    by_place = {places[name]: kind for name, kind in types.items()}
    misshapen: list[int] = []

    def skip(row: Any) -> str:
        misshapen.append(row.number - 1)
        return "skip"

    def parse(text: bytes, handler: Any) -> pa.Table:
        return csv.read_csv(
            pa.BufferReader(text),
            # One block on one thread: Dask runs the splits side by side.
            csv.ReadOptions(
                use_threads=False,
                block_size=len(text) + 1,
                column_names=list(map(str, range(shape.width))),
            ),
            csv.ParseOptions(
                delimiter=shape.separator, ignore_empty_lines=False, invalid_row_handler=handler
            ),
            csv.ConvertOptions(
                column_types=by_place,
                include_columns=list(by_place),
                null_values=NULLS,
                decimal_point=decimal,
            ),
        )

    if data.isascii():
        table = parse(data, skip)
    else:
        # Arrow decodes a row before it calls the handler, and a row need not be valid text.
        try:
            table = parse(data, None)
        except pa.ArrowInvalid as error:
            if not str(error).startswith("CSV parse error"):
                raise
            table = parse(_valid_utf8(data), skip)
    columns = {name: whole(table[place]) for name, place in places.items()}
    return Table(columns, len(table), np.array(misshapen, np.int64))


def _valid_utf8(data: bytes) -> bytes:
    try:
        data.decode()  # far quicker than encoding again
    except UnicodeError:
        return data.decode(errors="replace").encode()
    return data
