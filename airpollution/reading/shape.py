"""How one file is written: its separator, its header, and where a layout's columns stand."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from airpollution.distinct import is_in_runs
from airpollution.evidence import Answer, Evidence
from airpollution.layout import Column, Header, Layout, plain
from airpollution.reading.numbers import is_number
from airpollution.reading.records import count_lines

TOTAL = r"(?:grand |sub-?)?totals?|sum|average"
TOTAL_LABEL = re.compile(rf"(?:{TOTAL})\b.*", re.IGNORECASE | re.DOTALL)
NOTE = re.compile(
    r"#|```|©|\*|(?:data )?sources?\b|notes?\b|(?:suggested )?citation\b|cite\b|copyright\b"
    r"|end( of (file|data|report))?$",
    re.IGNORECASE,
)
SPACES = " "


@dataclass(eq=False)
class Shape:
    """A layout, matched to the top of a file.

    Attributes:
        separator: One character. A space stands for any run of spaces and tabs.
        prefix: The bytes before the first data row.
        is_quoted: Whether the first lines hold any quote.
        is_padded: Whether a space stands between a separator and an opening quote.
        answers: All that the layout learnt from the file's name and rows, if that is known.
        shown: The name and rows that the layout was shown, which its steps may still hold.
        read_as_text: The columns that Arrow's typed reader is known to fail on. It only saves
            a wasted try: either reader gives the same values.
    """

    layout: Layout
    header: Header
    separator: str
    prefix: bytes
    is_quoted: bool
    is_padded: bool
    answers: Sequence[Answer] | None
    shown: Evidence
    read_as_text: set[str] = field(default_factory=set)

    @property
    def width(self) -> int:
        return len(self.header.names)

    @property
    def has_looked_again(self) -> bool:
        """Whether a step has used the name or rows of the file that the layout was fitted to."""
        return self.shown.answers != []

    @cached_property
    def lines_above(self) -> int:
        return count_lines(self.prefix)

    @cached_property
    def columns(self) -> Mapping[str, Column]:
        """The layout's columns that this file has."""
        return {c.name: c for c in self.layout.columns if c.name in self.header.found}

    @cached_property
    def headings(self) -> dict[str, str]:
        """What to call each column in a message."""
        return {name: self.header.heading(name).strip() or name for name in self.columns}

    @cached_property
    def in_runs(self) -> set[str]:
        """The columns of text whose first cells mostly repeat the one above."""
        texts = (name for name, column in self.columns.items() if column.type is str)
        cells = {name: self.header.cells(self.header.found[name]) for name in texts}
        return {name for name in cells if is_in_runs(pa.array(cells[name], pa.string()))}

    @cached_property
    def description(self) -> str:
        """How the file was read, as JSON, for the ledger."""
        layout = self.layout
        return json.dumps({"layout": layout.name, "columns": self.headings, "facts": layout.facts})

    def tidy(self, data: bytes) -> bytes:
        """Whole lines as Arrow's parser can take them."""
        if self.separator == SPACES:
            data = re.sub(rb"(?<![^\r\n]) | (?![^\r\n])", b"", re.sub(rb"[ \t]+", b" ", data))
        elif self.is_padded:
            data = data.replace(self.separator.encode() + b' "', self.separator.encode() + b'"')
        # A bare CR at the end would join the LF that begins another file's rows.
        return data if not data or data.endswith(b"\n") else data + b"\n"

    def cells(self, text: str) -> list[str]:
        """The fields of one record."""
        if '"' not in text:
            return text.split(self.separator)
        return next(csv.reader([text], delimiter=self.separator))

    def cells_of(self, texts: pa.Array) -> pa.ListArray:
        """The fields of many records."""
        if pc.match_substring(texts, '"').true_count:
            return pa.array(map(self.cells, texts.to_pylist()), pa.list_(pa.string()))
        return pc.split_pattern(texts, self.separator)

    def could_be_header(self, cells: list[str]) -> bool:
        return len(cells) == self.width and not any(map(is_number, cells))

    def is_other_header(self, cells: list[str]) -> bool:
        """Whether a record heads rows that would be read under the wrong names."""
        if not self.could_be_header(cells):
            return False
        typed = {self.header.heading(c.name) for c in self.columns.values() if c.type is not str}
        return not set(map(plain, typed)).isdisjoint(filter(None, map(plain, cells)))

    def excuse(self, text: str, cells: list[str]) -> str | None:
        """The rule under which an unreadable record is no data row at all, if there is one."""
        first = next((cell for cell in cells if cell.strip(' \t\0\x1a"')), "").strip()
        if not first:
            return "blank row"
        if text.lstrip("\ufeff") in self.texts_above or (
            first.lstrip('\ufeff"')[:1].isalpha() and self._is_header(cells)
        ):
            return "repeated header"
        if TOTAL_LABEL.fullmatch(first):
            return "totals row"
        return "note" if NOTE.match(first) else None

    def _is_header(self, cells: list[str]) -> bool:
        return len(cells) == self.width and all(
            plain(cells[at]) == plain(self.header.names[at]) != ""
            for at in self.header.found.values()
        )

    @cached_property
    def texts_above(self) -> set[str]:
        """The header, and the lines above it."""
        return set(self.tidy(self.prefix).decode("utf-8-sig", "replace").splitlines())

    @cached_property
    def closing_total(self) -> re.Pattern[bytes] | None:
        """A last row of totals, which may fit the columns' types as well as any other row."""
        if sum(bool(TOTAL_LABEL.fullmatch(row[0])) for row in self.header.sample) > 1:
            return None  # here "Total" is one of the first column's values
        mark = re.escape(self.separator)
        pattern = rf'"?(?:{TOTAL}):?"?{mark}[^\r\n]*(?:\r\n?|\n)[\s{mark}]*\Z'
        return re.compile(pattern.encode(), re.IGNORECASE)
