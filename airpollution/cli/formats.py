"""Tables as UTF-8 text, a column at a time, so that a million rows take about a second."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from airpollution.cli.terminal import CONTROLS, UNSAFE, visible

BATCH_ROWS = 1 << 16
# A spreadsheet runs a cell that starts like this, unless it is a number or a lone sign.
_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
_HARMLESS = re.compile(r" *[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)? *|[+-]")
# Marks that take no room, and East Asian characters and emoji, which take double.
_UNEVEN = "[\u0300-\U0010ffff]"


def delimited(table: pa.Table, separator: str, header: bool = True) -> Iterator[bytes]:
    """CSV, or with a tab TSV, in which a row is always one line."""

    def escape(text: str) -> str:
        if re.match(_FORMULA, text) and not _HARMLESS.fullmatch(text):
            text = f"'{text}"
        text = visible(text, CONTROLS if separator == "\t" else f"[{UNSAFE}]")
        # Some spreadsheets split at a semicolon, and would find a formula after it.
        needs_quotes = text.startswith('"') if separator == "\t" else re.search('[,;"\t\r\n]', text)
        return '"' + text.replace('"', '""') + '"' if needs_quotes else text

    def cells(column: pa.Array) -> pa.Array:
        text = _text(column)
        if not _is_number(column.type):
            text = _mend(text, f'{_FORMULA}|[,;"]|{CONTROLS}', escape)
        # Readers skip an empty line, which would lose the row.
        return text.fill_null('""' if table.num_columns == 1 and separator == "," else "")

    if header:
        yield (separator.join(map(escape, table.column_names)) + "\n").encode()
    for batch in _batches(table):
        yield _lines(pc.binary_join_element_wise(*map(cells, batch), separator))


def json_rows(table: pa.Table) -> Iterator[bytes]:
    """An array of objects, one to a line."""
    keys = [f"{json.dumps(name)}: " for name in _distinct(table.column_names)]
    yield b"["
    for index, batch in enumerate(_batches(table)):
        pieces: list[Any] = []
        for key, column in zip(keys, batch, strict=True):
            pieces += [(", " if pieces else "{") + key, _json(column).fill_null("null")]
        yield (b",\n" if index else b"\n") + _join(
            pc.binary_join_element_wise(*pieces, "}", ""), ",\n"
        )
    yield b"\n]\n"


def aligned(table: pa.Table, rounded: bool) -> Iterator[bytes]:
    """Columns for a person to read: text to the left, numbers to the right, and nothing cut."""
    columns = []
    for name, chunks in zip(table.column_names, table.columns, strict=True):
        column = chunks.combine_chunks()
        text = _rounded(column) if rounded and pa.types.is_floating(column.type) else _text(column)
        text = pa.concat_arrays([pa.array([name]), text.fill_null("")])
        if not _is_number(column.type) or re.search(CONTROLS, name):
            text = _mend(text, CONTROLS, visible)
        widths = _widths(text)
        width = pc.max(widths)
        gaps = pc.binary_repeat(" ", pc.subtract(width, widths))
        pair = (gaps, text) if _is_number(column.type) else (text, gaps)
        cells = pc.binary_join_element_wise(*pair, "")
        columns.append(pa.concat_arrays([cells[:1], pa.array(["-" * width.as_py()]), cells[1:]]))
    for start in range(0, len(table) + 2 if columns else 0, BATCH_ROWS):
        rows = pc.binary_join_element_wise(*(c.slice(start, BATCH_ROWS) for c in columns), "  ")
        yield _lines(pc.ascii_rtrim(rows, " "))


def _text(column: pa.Array) -> pa.Array:
    """Values as text: whole numbers without `.0`, and others with every digit that they have."""
    kind = column.type
    if pa.types.is_dictionary(kind):
        return _text(column.dictionary).take(column.indices)
    if pa.types.is_floating(kind):
        # Arrow writes 12,000,000,000 with an exponent.
        return _mend(column.cast(pa.string()), r"e\+1\d$", lambda text: f"{Decimal(text):f}")
    if pa.types.is_timestamp(kind):
        return pc.replace_substring_regex(column.cast(pa.string()), r"\.0+(Z?)$", r"\1")
    if pa.types.is_interval(kind):
        return _each(column, _interval)
    if pa.types.is_binary(kind):
        return _each(column, lambda data: data.decode(errors="backslashreplace"))
    if pa.types.is_nested(kind):
        return _each(column, _dump)
    return column.cast(pa.string())


def _json(column: pa.Array) -> pa.Array:
    kind = column.type
    if pa.types.is_nested(kind):
        return _each(column, _dump)
    if pa.types.is_floating(kind):
        # JSON has no infinity.
        return pc.if_else(pc.is_finite(column), _text(column), None)
    if _is_number(kind) or pa.types.is_boolean(kind):
        return _text(column)
    text = _mend(_text(column), rf'["\\]|{CONTROLS}', lambda text: json.dumps(text)[1:-1])
    return pc.binary_join_element_wise('"', text, '"', "")


def _rounded(column: pa.Array) -> pa.Array:
    """Two decimals, or as many as show three digits of the column's typical value."""
    values = [value for value in column.to_pylist() if value and math.isfinite(value)]
    if all(value.is_integer() for value in values):
        return _text(column)
    typical = sorted(map(abs, values))[len(values) // 2]
    places = max(2, 2 - math.floor(math.log10(typical)))
    if all(round(value, 1) == value for value in values):
        places = 1

    def show(value: float) -> str:
        is_lost = places > 8 or (value and not round(value, places))
        return f"{value:.3g}" if is_lost else f"{value:.{places}f}"

    return _each(column, show)


def _widths(text: pa.Array) -> pa.Array:
    if not pc.any(pc.match_substring_regex(text, _UNEVEN)).as_py():
        return pc.utf8_length(text)
    from rich.cells import cell_len

    return pa.array(map(cell_len, text.to_pylist()), pa.int32())


def _mend(text: pa.Array, pattern: str, mend: Callable[[str], str]) -> pa.Array:
    """Put the values that match, which are usually none, through a Python function."""
    distinct = pc.dictionary_encode(text)
    values = distinct.dictionary
    if not (matches := pc.match_substring_regex(values, pattern)).true_count:
        return text
    mended = _each(values.filter(matches), mend)
    return pc.replace_with_mask(values, matches, mended).take(distinct.indices)


def _each(column: pa.Array, show: Callable[[Any], str]) -> pa.Array:
    return pa.array([None if v is None else show(v) for v in column.to_pylist()], pa.string())


def _interval(span: pa.MonthDayNano) -> str:
    rest = timedelta(days=span.days, microseconds=span.nanoseconds // 1000)
    text = f"-{-rest}" if rest.days < 0 else str(rest)
    return f"{span.months} months, {text}" if span.months else text


def _dump(value: Any) -> str:
    return json.dumps(value, default=str)


def _distinct(names: Sequence[str]) -> list[str]:
    """A join can name two columns alike, and an object would keep only one."""
    distinct: list[str] = []
    for name in names:
        while name in distinct:
            name += "_"
        distinct.append(name)
    return distinct


def _is_number(kind: pa.DataType) -> bool:
    return pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)


def _batches(table: pa.Table) -> Iterator[list[pa.Array]]:
    return (batch.columns for batch in table.to_batches(BATCH_ROWS) if len(batch))


def _lines(rows: pa.Array) -> bytes:
    return _join(rows, "\n") + b"\n"


def _join(rows: pa.Array, separator: str) -> bytes:
    whole = pa.ListArray.from_arrays([0, len(rows)], rows)
    return pc.binary_join(whole, separator)[0].as_buffer().to_pybytes()
