"""Numbers as people write them: either decimal mark, grouped digits, any minus sign."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from airpollution.arrays import Mask, Numbers, as_mask, numbers, text_bytes, texts_from, unmasked

OTHER_MARK = {".": ",", ",": "."}


def _pattern(decimal: str) -> str:
    group = f"[{OTHER_MARK[decimal]} ']"
    integer = rf"(\d+|[1-9]\d{{0,2}}({group}\d{{3}})+|[1-9]\d?({group}\d\d)+{group}\d{{3}})"
    return rf"^[+-]?({integer}([{decimal}]\d*)?|[{decimal}]\d+)([eE][+-]?\d+)?$"


PATTERNS = {mark: _pattern(mark) for mark in OTHER_MARK}
EITHER = re.compile("|".join(PATTERNS.values()), re.ASCII)


@lru_cache(maxsize=4096)
def is_number(text: str) -> bool:
    """Whether a cell is a number, with either decimal mark."""
    return bool(EITHER.match(_usual_signs(text)))


def _usual_signs(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).strip('=" \t')
    text = text.replace("−", "-").replace("–", "-").replace("’", "'")
    return "-" + text[:-1] if text.endswith("-") else text


def _tidied(cells: pa.Array) -> pa.Array:
    """Binary cells as trimmed text with the usual signs."""
    cells = pc.ascii_trim(cells.view(pa.string()), '=" \t')
    unusual = pc.or_(pc.invert(pc.string_is_ascii(cells)), pc.ends_with(cells, "-"))
    if not unusual.true_count:
        return cells
    distinct = pc.dictionary_encode(cells.view(pa.binary()).filter(unusual))
    usual = [
        _usual_signs(cell.decode(errors="replace")) for cell in distinct.dictionary.to_pylist()
    ]
    return pc.replace_with_mask(cells, unusual, pa.array(usual).take(distinct.indices))


def decimal_evidence(cells: pa.Array) -> dict[str, Mask]:
    """The cells that can be read only with each mark."""
    cells = _tidied(cells)
    point, comma = (as_mask(pc.match_substring_regex(cells, PATTERNS[mark])) for mark in ".,")
    return {".": point & ~comma, ",": comma & ~point}


def parse_numbers(cells: pa.Array, decimal: str) -> Numbers:
    """Binary cells as floats, with NaN for what is not a number."""
    data, offsets = text_bytes(cells)
    is_mark = data == ord(decimal)
    odd_bytes = np.flatnonzero((data - np.uint8(ord("0")) > 9) & ~is_mark & (data != ord("-")))
    if not len(data) or len(odd_bytes) > len(cells) // 2:
        return _parse_spelled(cells, decimal)
    # One "-" for no value would fail the cast, and send every cell the slow way.
    odd = (offsets[1:] == offsets[:-1]) | (data.take(offsets[1:] - 1, mode="clip") < ord("0"))
    odd[np.searchsorted(offsets, odd_bytes.astype(np.int32), "right") - 1] = True
    if decimal == ",":
        data = data + is_mark * np.uint8(ord(".") - ord(","))
    plain = texts_from(data, offsets, valid=~odd).view(pa.string())
    try:
        kind = pa.float64() if is_mark.any() else pa.int64()  # which is quicker
        values = unmasked(plain.cast(kind)).astype(np.float64)
    except pa.ArrowInvalid:
        return _parse_spelled(cells, decimal)
    if len(rows := np.flatnonzero(odd)):
        values[rows] = _parse_spelled(cells.take(rows), decimal)
    return values


def _parse_spelled(cells: pa.Array, decimal: str) -> Numbers:
    cells = _tidied(cells)
    cells = pc.if_else(pc.match_substring_regex(cells, PATTERNS[decimal]), cells, None)
    data = text_bytes(cells)[0]
    for old, new in ((OTHER_MARK[decimal], ""), (" ", ""), ("'", ""), (",", "."), ("+", "")):
        if (data == ord(old)).any():
            cells = pc.replace_substring(cells, old, new)
    return np.array(numbers(cells.cast(pa.float64())))


def ambiguous_number(cells: pa.Array, marks: str) -> str | None:
    """A cell with three digits after its one mark, which reads either way."""
    cells = _tidied(cells)
    found = cells.filter(pc.match_substring_regex(cells, rf"^[+-]?[1-9]\d{{0,2}}{marks}\d{{3}}$"))
    return found[0].as_py() if len(found) else None
