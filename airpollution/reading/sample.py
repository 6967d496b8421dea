"""The top of a file as rows of text, under each separator that it might have."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from airpollution.errors import InputError
from airpollution.evidence import Cells
from airpollution.reading.finding import WORKBOOK
from airpollution.reading.limits import (
    MAX_COLUMNS,
    MAX_LINES_ABOVE_HEADER,
    MAX_RECORD_BYTES,
    RECORD_TOO_LONG,
)
from airpollution.reading.records import UNCLOSED_QUOTE
from airpollution.reading.shape import SPACES

if TYPE_CHECKING:
    from _csv import Reader

SAMPLE_ROWS = 100
CONTROLS = bytes([*range(9), *range(14, 26)])
BOM = b"\xef\xbb\xbf"
# In order of preference: commas may be decimal marks where any of the others is in every row.
SEPARATORS = ("\t", ";", "|", ",", SPACES)
NOT_UTF8 = "is not UTF-8 text; give its encoding, such as --encoding cp1252 or --encoding utf-16"
SIGNATURES = {
    b"PK\x03\x04": f"{WORKBOOK} (if it is a zip archive, its name must end in .zip)",
    b"\xd0\xcf\x11\xe0": WORKBOOK,
    b"\xff\xfe": "is UTF-16 text; add --encoding utf-16",
    b"\xfe\xff": "is UTF-16 text; add --encoding utf-16",
    b"PAR1": "is a Parquet file; expected CSV text",
}

csv.field_size_limit(max(csv.field_size_limit(), 8 * MAX_RECORD_BYTES))


@dataclass(frozen=True)
class Row:
    """A record that is not blank, and the number of lines up to its end."""

    cells: list[str]
    end: int


@dataclass(frozen=True)
class Sample:
    """The first lines of a file, as bytes, and the byte-order mark that came before them."""

    file: str
    mark: bytes
    raw: list[bytes]

    @classmethod
    def of(cls, file: str, head: bytes, is_whole: bool) -> Sample:
        for signature, problem in SIGNATURES.items():
            if head.startswith(signature):
                raise InputError(f"{file} {problem}")
        start = head[:1000]
        if len(start) - len(start.translate(None, CONTROLS)) > len(start) / 20:
            raise InputError(f"{file} is binary, or {NOT_UTF8.removeprefix('is ')}; expected CSV")
        mark = BOM if head.startswith(BOM) else b""
        most = MAX_LINES_ABOVE_HEADER + SAMPLE_ROWS
        top = b"".join(islice(io.BytesIO(head), most)).removeprefix(mark)
        raw = top.splitlines(keepends=True)[:most]
        if len(top) > MAX_RECORD_BYTES:
            for number, line in enumerate(raw, 1):
                if len(line) > MAX_RECORD_BYTES + 2:
                    raise InputError(f"{file}, line {number}: {RECORD_TOO_LONG}")
        if not is_whole and len(mark) + sum(map(len, raw)) == len(head):
            raw.pop()
        if not any(line.strip(b' \t\r\n,;|"') for line in raw):
            raise InputError(f"{file} is empty; expected rows of CSV text")
        return cls(file, mark, raw)

    @cached_property
    def lines(self) -> list[str]:
        return [line.decode(errors="replace") for line in self.raw]

    def prefix(self, lines: int) -> bytes:
        """The file's bytes up to the end of so many lines."""
        return b"".join([self.mark, *self.raw[:lines]])

    def separators(self) -> list[str]:
        """The separators worth trying, likeliest first."""
        lines = [re.sub('"[^"]*"', "", line) for line in self.lines[-SAMPLE_ROWS:] if line.strip()]

        def is_regular(separator: str) -> bool:
            return 2 * sum(separator in line for line in lines) > len(lines)

        present = [mark for mark in SEPARATORS[:-1] if any(mark in line for line in self.lines)]
        regular = [mark for mark in present if is_regular(mark)]
        spaced = [SPACES] if is_regular(SPACES) and regular in ([], ["\t"]) else []
        return list(dict.fromkeys([*regular, *present, ",", *spaced]))

    def rows(self, separator: str) -> list[Row]:
        reader = _reader(self.lines, separator)
        rows = [Row(cells, reader.line_num) for cells in self._filled(reader)]
        if any(len(row.cells) > MAX_COLUMNS for row in rows):
            raise InputError(f"{self.file} has more columns than the limit of {MAX_COLUMNS:,}")
        return rows

    def rows_below(self, lines: int, separator: str) -> list[list[str]]:
        """The rows that a layout is shown, if its header ends after so many lines."""
        below = (line.decode(errors="replace") for line in self.raw[lines:])
        return list(islice(self._filled(_reader(below, separator)), SAMPLE_ROWS))

    def _filled(self, records: Iterable[list[str]]) -> Iterator[list[str]]:
        rows = filter(any, ([*map(str.strip, cells)] for cells in records))
        is_wrapped = b'="' in b"".join(self.raw)
        return ([*map(_unwrapped, cells)] for cells in rows) if is_wrapped else rows

    def is_padded(self, separator: str) -> bool:
        opening = re.compile(re.escape(separator) + ' "[^"]')
        lines = (line for line in self.lines if ' "' in line)
        return any(opening.search(re.sub(r'(?<! )"[^"]*"', "", line)) for line in lines)

    def check_quotes(self) -> None:
        """Name a stray quote as the cause, where it has swallowed the header or the rows."""
        odd = [number for number, line in enumerate(self.lines, 1) if line.count('"') % 2]
        if len(odd) == 1 and re.search('(^|[,;\t|])"', self.lines[odd[0] - 1]):
            raise InputError(f"{self.file}, line {odd[0]}: {UNCLOSED_QUOTE}")


def _reader(lines: Iterable[str], separator: str) -> Reader:
    if separator == SPACES:
        lines = (" ".join(line.split()) + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _unwrapped(cell: str) -> str:
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def usual_width(rows: Sequence[Cells], columns: int) -> int:
    """The number of fields in a row: `columns`, unless rows only add or lack empty ones."""
    widths = Counter(len(row) for row in rows if len(row) >= columns)
    if not widths:
        return columns
    width = max(widths, key=lambda width: (widths[width], -width))
    extras = [any(row[columns:]) for row in rows if len(row) == width]
    return width if 2 * sum(extras) < len(extras) else columns
