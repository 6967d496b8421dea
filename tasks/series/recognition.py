"""Layouts for files whose columns are not known in advance: where the header is, if anywhere."""

import csv
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

from airpollution.errors import InputError
from airpollution.evidence import Cells, question
from airpollution.layout import Column, Header, Layout, Reject, plain
from airpollution.reading.dates import is_date
from airpollution.reading.numbers import is_number
from airpollution.tasks.series.headings import A_YEAR, DATE_WORDS, holds, mentions

Table = Callable[[Header], Layout | None]


@dataclass(frozen=True)
class Unheaded:
    """A known format that has no header.

    Attributes:
        names: The header that it would have, with commas between the headings.
        row: A regular expression for a row, with bars between its cells.
    """

    name: str
    names: str
    row: str

    def layout(self, table: Table) -> Layout:
        """Reads a file of this format as `table` would read it with the header."""
        names = self.names.split(",")

        def adapt(_: Layout, header: Header) -> Layout | None:
            if not _mostly_match(header, self.row):
                return None
            layout = table(replace(header, names=names))
            return layout and layout.extended(name=self.name, header=False, width=len(names))

        columns = Column("in a known order", at=0)
        return Layout(columns, name="an export", header=False, width=len(names), adapt=adapt)


@question
def _mostly_match(header: Header, pattern: str) -> bool:
    matching = [row for row in header.sample if re.fullmatch(pattern, "|".join(row))]
    return 2 * len(matching) > len(header.sample)


def with_any_header(wanted: str, table: Table) -> Layout:
    """Offers `table` each line that could be a header."""

    def adapt(_: Layout, header: Header) -> Layout | None:
        if not _is_header(header):
            return None
        return table(header) if _has_rows(header) else _no_rows()

    columns = Column(wanted, pattern=".*", optional=True)
    return Layout(columns, name="a table with a header", header=True, adapt=adapt)


def without_names(column: str | None, layout: Layout, header: Header) -> Layout:
    """The `adapt` of a layout with no header, given the value of `--column`."""
    if column:
        raise InputError(f"{header.file} has no header, so --column cannot name a column")
    return layout


def _is_header(header: Header) -> bool:
    """Whether a line names the columns. Titles, units and malformed rows are offered too."""
    names = [name for name in header.names if name]
    if not names or is_number(names[0]) or 0 < sum(map(is_date, names)) < 3:
        return False
    if len(names) == 1 and not _names_the_only_value(header):
        return False
    above = [_cells(line, len(header.names)) for line in header.preamble if line]
    if any(map(_is_reading, filter(None, above))):
        return False
    rivals = [*above[-1:], *_worded_rows(header)]
    likeness = _likeness(header.names)
    if not likeness[0]:
        rivals.append(header.units)  # "Time (CET/CEST)" passes for a unit
    is_likeliest = all(_likeness(row) <= likeness for row in rivals)
    return is_likeliest and bool(likeness[0] or _has_rows(header))


@question
def _has_rows(header: Header) -> bool:
    return bool(header.sample)


@question
def _worded_rows(header: Header) -> tuple[Cells, ...]:
    """The rows above the first reading that hold no value."""
    before_readings = takewhile(lambda row: not _is_reading(row), header.sample)
    return tuple(row for row in before_readings if not any(map(_is_value, row)))


def _cells(line: str, width: int) -> list[str]:
    """A line as a row of the table, or nothing if no separator gives it the table's width."""
    rows = (next(csv.reader([line], delimiter=mark)) for mark in ",;\t|")
    return next(([cell.strip() for cell in row] for row in rows if len(row) == width), [])


def _names_the_only_value(header: Header) -> bool:
    """Whether a lone heading stands over numbers, beside dates that have none."""
    if len(header.names) != 2:
        return False
    unnamed = header.names.index("")
    return holds(header, unnamed, is_date) and holds(header, 1 - unnamed, is_number)


def _is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def _is_reading(cells: Sequence[str]) -> bool:
    """Whether a row has a date or begins with a year, and has a number too."""
    # A latitude such as 55.7558 is spelt like a month.
    dates = [cell for cell in cells[:3] if is_date(cell) and not re.fullmatch(r"\d+\.\d+", cell)]
    dated = dates or A_YEAR.fullmatch(cells[0])
    return bool(dated) and sum(map(_is_value, cells)) > 1 and not cells[0].startswith("#")


def _likeness(cells: Sequence[str]) -> tuple[int, int]:
    """How much a row looks like the header of a series: how it names the time, and its words."""
    worded = [plain(cell) for cell in cells if re.search(r"[^\W\d]", cell)]
    if sum(map(bool, cells)) < 2:
        return 0, len(worded)
    times = f"{DATE_WORDS}|year"
    exactly = any(re.fullmatch(times, cell) for cell in worded)
    return exactly + any(len(cell) < 30 and mentions(cell, times) for cell in worded), len(worded)


def _no_rows() -> Layout:
    """For a file with a header and nothing below it, as a download of an empty period is."""
    unexpected = Reject("too far below the header", lambda batch: np.ones(len(batch), np.bool_))
    return Layout(Column("first", at=0), name="a header alone", header=True, steps=[unexpected])
