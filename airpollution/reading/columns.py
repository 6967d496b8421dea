"""One parsed column becomes values of its declared type, and masks of what is wrong."""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from airpollution.arrays import (
    SECONDS_A_DAY,
    Mask,
    Numbers,
    as_mask,
    as_text,
    categorical,
    decoded,
    numbers,
    recode,
    text_bytes,
    unmasked,
)
from airpollution.distinct import encoded
from airpollution.layout import Column, squeezed
from airpollution.reading.dates import NO_OFFSET, parse_dates
from airpollution.reading.numbers import parse_numbers

if TYPE_CHECKING:
    from airpollution.reading.conventions import Conventions

MISSING_MARKS = frozenset(
    {"", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "--", ".", ".."}
)
EXACT_IN_FLOAT = 2**53


class WrongCell(Exception):
    """A cell shows that the whole file is being read in the wrong way."""

    def __init__(self, row: int, problem: str) -> None:
        super().__init__(row, problem)
        self.row = row
        self.problem = problem


@dataclass
class Cells:
    """A column's values, the rows that have none, and the rows to reject, by what is wrong."""

    values: pa.Array
    missing: Mask | None = None
    faults: dict[str, Mask] = field(default_factory=dict)
    added: dict[str, pa.Array] = field(default_factory=dict)


def is_missing(column: Column, cell: str) -> bool:
    cell = cell.strip('=" \t').lower()
    marks = {""} if column.type is str else MISSING_MARKS
    return cell in marks or cell in column.missing_texts


def convert(column: Column, parsed: pa.Array, conventions: Conventions) -> Cells:
    if column.type is str:
        return _labels(column, parsed) if column.is_looked_up else _texts(column, parsed)
    if not pa.types.is_binary(parsed.type):
        cells = Cells(parsed, as_mask(parsed.is_null()) if parsed.null_count else None)
        if column.type is float:
            cells.values = parsed.cast(pa.float64(), safe=False)
    elif column.type in (date, datetime):
        cells = _dates(column, parsed, conventions)
    else:
        cells = _numbers(column, parsed, conventions)
    _check_range(column, cells)
    if column.type is int:
        cells.values = cells.values.cast(pa.int64())
    return cells


def _unread(column: Column, texts: pa.Array, valid: Mask, fault: str, values: pa.Array) -> Cells:
    """Tell the marks for no value from the faults, among the cells that did not parse."""
    if valid.all():
        return Cells(values)
    missing = np.zeros(len(texts), np.bool_)
    rows = np.flatnonzero(~valid)
    marked = recode(texts.take(rows), lambda cell: is_missing(column, cell.decode("latin-1")))
    missing[rows] = as_mask(marked)
    return Cells(values, missing, {fault: ~(valid | missing)})


def _masked(values: Numbers, valid: Mask) -> pa.Array:
    bitmap = None if valid.all() else pa.py_buffer(np.packbits(valid, bitorder="little"))
    kind = pa.from_numpy_dtype(values.dtype)
    return pa.Array.from_buffers(kind, len(values), [bitmap, pa.py_buffer(values)])


def _numbers(column: Column, texts: pa.Array, conventions: Conventions) -> Cells:
    values = parse_numbers(texts, conventions.decimal(texts))
    if column.type is float:
        valid = ~np.isnan(values)
        return _unread(column, texts, valid, "is not a number", _masked(values, valid))
    with np.errstate(invalid="ignore"):
        integers = values.astype(np.int64)
    sizes = np.abs(values)
    valid = (integers == values) & (sizes < 2.0**63)
    for row in np.flatnonzero(valid & (sizes >= EXACT_IN_FLOAT)):
        digits = texts[row].as_py().strip()
        valid[row] = digits.removeprefix(b"-").isdigit()
        integers[row] = int(digits) if valid[row] else 0
    return _unread(column, texts, valid, "is not a whole number", _masked(integers, valid))


def _dates(column: Column, texts: pa.Array, conventions: Conventions) -> Cells:
    stamps = parse_dates(
        texts, partial(conventions.date_order, column), partial(conventions.is_monthly, column)
    )
    if stamps.contrary.any():
        row = int(stamps.contrary.argmax())
        raise WrongCell(
            row,
            f"{texts[row].as_py().decode('latin-1')} has day and month in the other order from "
            "the rest of the file, or from the option given; write every date in one order",
        )
    if column.type is date:
        values = _masked(stamps.days, stamps.valid).view(pa.date32())
    else:
        values = _masked(stamps.moments(), stamps.valid).view(pa.timestamp("s"))
    cells = _unread(column, texts, stamps.valid, "is not a date such as 2024-01-31", values)
    if column.utc_offset:
        cells.added[column.utc_offset] = _masked(stamps.offsets, stamps.offsets != NO_OFFSET)
    if column.day_end and (ends := stamps.valid & (stamps.seconds == SECONDS_A_DAY)).any():
        cells.added[column.day_end] = pa.array(ends)
    return cells


def _check_range(column: Column, cells: Cells) -> None:
    """Find infinities, marks such as -999 and values out of range. Most columns have none."""
    marks = _numeric_marks(column)
    if not (column.between or marks or column.type is float) or not len(cells.values):
        return
    low, high = _bounds(column, cells.values.type)
    values = unmasked(cells.values)
    least, most = values.min(), values.max()
    # A NaN makes both of them NaN, and fails each test.
    marks = [mark for mark in marks if not (mark < least or mark > most)]
    if low <= least <= most <= high and not marks:
        return
    present = as_mask(cells.values.is_valid())
    if marks and (marked := np.isin(values, marks) & present).any():
        cells.missing = marked if cells.missing is None else cells.missing | marked
        present = present & ~marked
        cells.values = _masked(values, present)
    if (outside := present & ~((values >= low) & (values <= high))).any():
        finite = np.isfinite(values)
        cells.faults["is not a finite number"] = outside & ~finite
        if column.between:
            cells.faults["is not between {} and {}".format(*column.between)] = outside & finite


def _numeric_marks(column: Column) -> list[float]:
    if column.type not in (int, float):
        return []
    texts = map(str, column.missing)
    return [float(text) for text in texts if text.lstrip("-+").replace(".", "", 1).isdecimal()]


def _bounds(column: Column, kind: pa.DataType) -> tuple[Any, Any]:
    largest = np.finfo(np.float64).max
    if not column.between:
        return -largest, largest
    if pa.types.is_temporal(kind):
        return tuple(numbers(pa.array(column.between).cast(kind)))
    return max(column.between[0], -largest), min(column.between[1], largest)


def _texts(column: Column, parsed: pa.Array) -> Cells:
    words = _cleaned(as_text(parsed))
    if column.missing:
        marks = pa.array(column.missing_texts)
        words = pc.if_else(pc.is_in(pc.utf8_lower(words), marks), "", words)
    absent = numbers(pc.binary_length(words)) == 0
    return Cells(words, absent if absent.any() else None)


def _labels(column: Column, parsed: pa.Array) -> Cells:
    """Each distinct text is decoded, trimmed and looked up once."""
    parsed = parsed if pa.types.is_dictionary(parsed.type) else encoded(parsed)
    distinct = _texts(column, parsed.dictionary)
    words = distinct.values
    cells = Cells(parsed)
    if distinct.missing is not None:
        cells.missing = distinct.missing.take(numbers(parsed.indices))
    if column.choices is not None:
        choices = {squeezed(spelling): value for spelling, value in column.choices.items()}
        chosen = [choices.get(squeezed(word)) for word in words.to_pylist()]
        unknown = np.array([value is None for value in chosen], np.bool_)
        unknown &= numbers(pc.binary_length(words)) > 0
        if unknown.any():
            allowed = ", ".join(dict.fromkeys(choices.values()))
            cells.faults[f"is not one of {allowed}"] = unknown.take(numbers(parsed.indices))
        words = pa.array([value or "" for value in chosen], pa.string())
    if words.equals(parsed.dictionary.view(pa.string())):
        cells.values = pa.DictionaryArray.from_arrays(parsed.indices, words, safe=False)
    else:
        cells.values = categorical(parsed.indices, words)
    if not column.categorical:
        cells.values = decoded(cells.values)
    return cells


def _cleaned(words: pa.Array) -> pa.Array:
    codes = text_bytes(words)[0]
    if not len(codes) or (codes.min() > ord('"') and codes.max() < 128):
        return words
    words = pc.utf8_trim(words, " \t\r\n\0\xa0\ufeff")
    if pc.starts_with(words, '="').true_count:
        words = pc.replace_substring_regex(words, '^="(.*)"$', r"\1")
    accented = pc.invert(pc.string_is_ascii(words))
    if not accented.true_count:
        return words
    composed = [unicodedata.normalize("NFC", word) for word in words.filter(accented).to_pylist()]
    return pc.replace_with_mask(words, accented, pa.array(composed))
