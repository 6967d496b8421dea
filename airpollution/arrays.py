"""Quick, copy-free moves between Arrow columns and numpy."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Numbers = NDArray[Any]
Mask = NDArray[np.bool_]

SECONDS_A_DAY = 86_400


def whole(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """A column as one array."""
    if not isinstance(column, pa.ChunkedArray):
        return column
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def numbers(column: pa.Array | pa.ChunkedArray) -> Numbers:
    """A numpy view: dates as days and times as seconds since 1970, and nulls as NaN."""
    array = whole(column)
    if pa.types.is_temporal(array.type):
        array = array.view(pa.int32() if array.type.bit_width == 32 else pa.int64())
    return array.to_numpy(zero_copy_only=False)


def unmasked(column: pa.Array) -> Numbers:
    """As `numbers`, with no copy: a null's place holds whatever its buffer does."""
    buffers = [None, column.buffers()[1]]
    return numbers(pa.Array.from_buffers(column.type, len(column), buffers, offset=column.offset))


def as_mask(truths: Any) -> Mask:
    """Arrow or numpy booleans as a numpy mask, in which null is false."""
    if not isinstance(truths, pa.Array | pa.ChunkedArray):
        return np.asarray(truths, np.bool_)
    if not len(truths):
        return np.zeros(0, np.bool_)
    bits = whole(truths if truths.type == pa.bool_() else truths.cast(pa.bool_()))
    bits = bits.fill_null(False) if bits.null_count else bits
    # Several times as fast as Arrow's own conversion.
    unpacked = np.unpackbits(np.frombuffer(bits.buffers()[1], np.uint8), bitorder="little")
    return unpacked[bits.offset : bits.offset + len(bits)].view(np.bool_)


def text_bytes(texts: pa.Array) -> tuple[Numbers, Numbers]:
    """A string column's bytes, and the offset in them of each cell and of the end."""
    _, offset_buffer, data = texts.buffers()
    offsets = np.frombuffer(offset_buffer, np.int32, len(texts) + 1, 4 * texts.offset)
    return np.frombuffer(data, np.uint8)[offsets[0] : offsets[-1]], offsets - offsets[0]


def texts_from(data: Numbers, offsets: Numbers, valid: Mask | None = None) -> pa.Array:
    """The reverse of `text_bytes`, as a binary column."""
    validity = None if valid is None else pa.py_buffer(np.packbits(valid, bitorder="little"))
    buffers = [validity, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.binary(), len(offsets) - 1, buffers)


def as_text(cells: pa.Array) -> pa.Array:
    """A binary column as text, with U+FFFD for what is not UTF-8."""
    try:
        return cells.cast(pa.string())
    except pa.ArrowInvalid:
        return pa.array([cell.decode(errors="replace") for cell in cells.to_pylist()])


def categorical(indices: Any, values: pa.Array) -> pa.DictionaryArray:
    """The column `values[indices]`, with each distinct value once in its dictionary."""
    distinct = pc.dictionary_encode(values)
    if len(distinct.dictionary) < len(values):
        indices = distinct.indices.take(indices)
    return pa.DictionaryArray.from_arrays(indices, distinct.dictionary, safe=False)


def renumbered(ids: Numbers) -> tuple[Numbers, Numbers]:
    """The numbers that occur, in order, and each row's position among them. They must be small."""
    occurs = np.bincount(ids) > 0
    return np.flatnonzero(occurs), (np.cumsum(occurs, dtype=np.int32) - 1).take(ids)


def constant(text: str, length: int) -> pa.DictionaryArray:
    """A categorical column that holds one value throughout."""
    return categorical(np.zeros(length, np.int32), pa.array([text], pa.string()))


def recode(column: pa.Array | pa.ChunkedArray, function: Callable[[Any], Any]) -> pa.Array:
    """Map a column through a Python function, calling it once for each distinct value.

    Text comes back categorical, and None as null.
    """
    encoded = pc.dictionary_encode(whole(column))
    values = pa.array([function(value) for value in encoded.dictionary.to_pylist()])
    if pa.types.is_string(values.type) or pa.types.is_null(values.type):
        return categorical(encoded.indices, values.cast(pa.string()))
    return values.take(encoded.indices)


def where(batch: pa.RecordBatch, name: str, test: Callable[[str], object]) -> Mask:
    """The rows whose text in a categorical column passes a test; none if there is no column."""
    if name in batch.schema.names:
        passes = np.array([bool(test(text)) for text in batch[name].dictionary.to_pylist()])
        if passes.any():
            return passes.take(numbers(batch[name].indices))
    return np.zeros(len(batch), np.bool_)


def with_columns(batch: pa.RecordBatch, **columns: Any) -> pa.RecordBatch:
    """The batch with these columns added, or put in place of those of the same name."""
    return pa.record_batch(dict(zip(batch.schema.names, batch.columns, strict=True)) | columns)


def decoded(column: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """A categorical column as plain values, and any other as it is."""
    return column.cast(column.type.value_type) if pa.types.is_dictionary(column.type) else column


def months(column: pa.Array | pa.ChunkedArray) -> Numbers:
    """Months since January 1970, of a date or datetime column with no nulls."""
    return _calendar(column, "M")


def years(column: pa.Array | pa.ChunkedArray) -> Numbers:
    """The years of a date or datetime column with no nulls."""
    return _calendar(column, "Y") + 1970


def _calendar(column: pa.Array | pa.ChunkedArray, unit: str) -> Numbers:
    days = numbers(column)
    if not len(days):
        return np.empty(0, np.int64)
    if pa.types.is_timestamp(column.type):
        days = days // SECONDS_A_DAY
    # Calendar arithmetic is slow, so it is done once for each day in the span.
    first = int(days.min())
    span = np.arange(first, int(days.max()) + 1).astype("M8[D]")
    return span.astype(f"M8[{unit}]").view(np.int64).take(days - first)


@cache
def month_starts() -> Numbers:
    """The day on which each month from January of year 0 to January 10000 begins."""
    first = -1970 * 12
    return np.arange(first, first + 120_001).astype("M8[M]").astype("M8[D]").astype(np.int32)
