"""Which layout a file has, found by the layouts' own column names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime

from airpollution.errors import InputError
from airpollution.evidence import Cells, Evidence, differ, question
from airpollution.layout import Column, Header, Layout, squeezed
from airpollution.reading.columns import is_missing
from airpollution.reading.dates import is_date
from airpollution.reading.limits import MAX_LINES_ABOVE_HEADER
from airpollution.reading.numbers import is_number
from airpollution.reading.sample import NOT_UTF8, SAMPLE_ROWS, Row, Sample, usual_width
from airpollution.reading.shape import SPACES, Shape

UNIT = re.compile(
    r"[(\[].*[)\]]|[°º℃℉].*|deg.*|%|[ckf]|celsius|fahrenheit|[kmg]?wh?|.*/.*|pp[mb]|units?"
    r"|mm|cm|km|m|kg|g|h?pa|y{2,4}.*",
    re.IGNORECASE,
)
JUDGED_ROWS = 20
NEAREST_SHOWN = 3


@dataclass(frozen=True)
class Candidate:
    """A way to read a file, and whether each of its first rows fits it."""

    shape: Shape
    fits: list[bool]
    refusal: InputError | None

    @property
    def mostly_fits(self) -> bool:
        return 2 * sum(self.fits) >= len(self.fits) > 0

    def accepted(self) -> Shape:
        if self.refusal:
            raise self.refusal
        if any("\ufffd" in heading for heading in self.shape.headings.values()):
            raise InputError(f"{self.shape.header.file} {NOT_UTF8}")
        self.shape.shown.answers = []
        return self.shape


def recognise(sample: Sample, layouts: Sequence[Layout]) -> Shape:
    """Match a file to a layout.

    A title can hold a column's name too, so a header counts for most when data follows it at once.
    """
    doubtful: list[Candidate] = []
    for separator in sample.separators():
        rows = sample.rows(separator)
        named = []
        for candidate in _with_header(sample, separator, rows, layouts):
            if candidate.mostly_fits and candidate.fits[0]:
                return candidate.accepted()
            named.append(candidate)
        unnamed = list(_without_header(sample, separator, rows, layouts))
        for candidate in named + unnamed:
            if candidate.mostly_fits:
                return candidate.accepted()
        doubtful += named + unnamed
    if doubtful:
        # Reading on gives each row's reason, which says more than a refusal here could.
        return max(doubtful, key=lambda candidate: sum(candidate.fits)).accepted()
    sample.check_quotes()
    raise InputError(_unrecognised(sample, layouts))


def _with_header(
    sample: Sample, separator: str, rows: list[Row], layouts: Sequence[Layout]
) -> Iterator[Candidate]:
    for index, row in enumerate(rows):
        if row.end > MAX_LINES_ABOVE_HEADER + 1:
            return
        # A header may have years across, or an unnamed first column, but it is not all values.
        if all(not cell or is_number(cell) or is_date(cell) for cell in row.cells):
            continue
        evidence: dict[int, Evidence] = {}
        for layout in layouts:
            if layout.header is False or not _has_columns(layout, row.cells):
                continue
            first, units = index + 1, []
            if first < len(rows) and _is_units_row(rows[first].cells, layout, row.cells):
                first, units = first + 1, rows[first].cells
            # A layout that declines this file might take the next, so all layouts share one record.
            if first not in evidence:
                below = [one.cells for one in rows[first : first + SAMPLE_ROWS]]
                saw_other_rows = bool(evidence)
                evidence[first] = Evidence(sample.file, below, None if saw_other_rows else [])
            start, end = rows[index - 1].end if index else 0, rows[first - 1].end
            top = Top(sample, separator, row.cells, units, start, end)
            candidate = top.candidate(layout, evidence[first])
            if candidate and not _is_data(candidate.shape, row.cells):
                yield candidate
                break


def _without_header(
    sample: Sample, separator: str, rows: list[Row], layouts: Sequence[Layout]
) -> Iterator[Candidate]:
    evidence = Evidence(sample.file, [row.cells for row in rows[:SAMPLE_ROWS]])
    for layout in (layout.by_position() for layout in layouts if not layout.header):
        typed = [column for column in layout.columns if _is_typed(column)]
        width = layout.width or 1 + max(column.at or 0 for column in layout.columns)
        if not typed and layout.header is None:
            continue  # anything would fit
        top = Top(sample, separator, [""] * width, [], 0, 0)
        candidate = top.candidate(layout, evidence)
        if candidate and any(candidate.fits):
            # A header that we do not know may mean that the columns are not what they seem.
            above = rows[: candidate.fits.index(True)]
            if not (above and _is_unknown_header(above[-1].cells, width)):
                yield candidate


@dataclass(frozen=True)
class Top:
    """A guess at what stands above the data: lines `start` to `end` hold the header and units."""

    sample: Sample
    separator: str
    names: list[str]
    units: list[str]
    start: int
    end: int

    def candidate(self, layout: Layout, evidence: Evidence) -> Candidate | None:
        width = _width(self.names, evidence.rows)
        header = Header(
            names=_padded(self.names, width),
            found={},
            preamble=[line.strip() for line in self.sample.lines[: self.start]],
            units=_padded(self.units, width),
            evidence=evidence,
        )
        if width != len(self.names):
            _width_shown(header, *self.names)  # the next file's extra fields may not be empty
        header, refusal = _located(layout, header), None
        try:
            if layout.adapt:
                if (adapted := layout.adapt(layout, header)) is None:
                    return None
                layout, header = adapted, _located(adapted, header)
            _check_columns(layout, header)
        except InputError as error:
            refusal = error
        prefix = self.sample.prefix(self.end)
        is_quoted = any('"' in line for line in self.sample.lines)
        is_padded = is_quoted and self.sample.is_padded(self.separator)
        answers = None if evidence.answers is None else tuple(evidence.answers)
        ours = replace(header, evidence=replace(evidence, answers=None))
        shape = Shape(layout, ours, self.separator, prefix, is_quoted, is_padded, answers, evidence)
        fits = [_fits(shape, row) for row in evidence.rows[:JUDGED_ROWS]]
        return Candidate(shape, fits, refusal)


def _width(names: Cells, rows: Sequence[Cells]) -> int:
    named = [at for at, name in enumerate(names) if name]
    least = named[-1] + 1 if named else len(names)
    width = usual_width(rows, len(names))
    alike = sum(len(row) == width for row in rows)
    return width if 2 * alike > len(rows) or not rows else usual_width(rows, least)


@question
def _width_shown(header: Header, *names: str) -> int:
    return _width(names, header.evidence.rows)


def is_first_row(shape: Shape, cells: Cells) -> bool:
    """Whether a row just below a header shows that the header was read rightly."""
    return _fits(shape, cells) and not _holds_units(cells)


def _padded(cells: list[str], width: int) -> list[str]:
    return (cells + [""] * width)[:width]


def _has_columns(layout: Layout, names: Sequence[str]) -> bool:
    required = [column for column in layout.columns if not column.optional]
    if required or layout.adapt:
        return all(column.positions(names) for column in required)
    return any(column.positions(names) for column in layout.columns)


def _located(layout: Layout, header: Header) -> Header:
    places = {column.name: column.positions(header.names) for column in layout.columns}
    return replace(header, found={name: at[0] for name, at in places.items() if at})


def _check_columns(layout: Layout, header: Header) -> None:
    for column in layout.columns:
        places = column.positions(header.names)
        if not places and not column.optional:
            raise InputError(f"{header.file} has no column {column.name}")
        if len(places) > 1 and differ(header, *places):
            both = " and ".join(f"{at + 1} ({header.names[at]})" for at in places)
            raise InputError(
                f"{header.file}: columns {both} could each be {column.name}; rename or remove "
                "those that are not meant"
            )


def _is_typed(column: Column) -> bool:
    return column.type is not str or column.choices is not None


def _is_value(column: Column, cell: str) -> bool:
    if column.choices is not None:
        return squeezed(cell) in map(squeezed, column.choices)
    if column.type in (date, datetime):
        return is_date(cell)
    if column.type is int and column.between and cell.isdecimal() and len(cell) < 20:
        return bool(column.between[0] <= int(cell) <= column.between[1])
    return is_number(cell)


def _typed_cells(shape: Shape, cells: Cells) -> list[tuple[Column, str]]:
    found = shape.header.found
    return [(c, cells[found[name]]) for name, c in shape.columns.items() if _is_typed(c)]


def _fits(shape: Shape, cells: Cells) -> bool:
    if len(cells) != shape.width:
        return False
    present = [(c, cell) for c, cell in _typed_cells(shape, cells) if not is_missing(c, cell)]
    if not present:
        return not _typed_cells(shape, cells)
    return all(_is_value(column, cell) for column, cell in present)


def _is_data(shape: Shape, cells: list[str]) -> bool:
    """Whether a row is data, though columns declared by position would take it for a header."""
    by_position = all(column.at is not None or column.pattern for column in shape.columns.values())
    cells = _padded(cells, shape.width)
    return by_position and bool(_typed_cells(shape, cells)) and _fits(shape, cells)


def _is_units_row(cells: list[str], layout: Layout, names: list[str]) -> bool:
    if len(cells) != len(names) or not (layout.adapt or any(map(_is_typed, layout.columns))):
        return False
    return _has_name(names) and _holds_units(cells)


def _holds_units(cells: Cells) -> bool:
    if any(is_number(cell) or is_date(cell) for cell in cells):
        return False
    return any(UNIT.fullmatch(cell) and cell.lower() != "n/a" for cell in cells)


def _has_name(names: list[str]) -> bool:
    """Whether a row could name columns, which a title, with its one cell, does not."""
    return sum(map(bool, names)) > 1 or not names[0] or len(names) == 1


def _is_unknown_header(cells: list[str], width: int) -> bool:
    words = [cell for cell in cells if re.match(r"[^\W\d]", cell) and not is_date(cell)]
    return len(words) == sum(map(bool, cells)) == width


def _unrecognised(sample: Sample, layouts: Sequence[Layout]) -> str:
    """Say what was found, and which columns the nearest layouts expect."""
    separator = next(mark for mark in sample.separators() if mark != SPACES)
    rows = sample.rows(separator)

    def nearness(layout: Layout, row: Row) -> int:
        return sum(bool(c.positions(row.cells)) for c in layout.columns if c.at is None)

    row = max(rows[:JUDGED_ROWS], key=lambda row: max(nearness(one, row) for one in layouts))
    below = rows[rows.index(row) + 1 :]
    if below and any(
        nearness(one, row) == len(one.columns) == len(row.cells) > 1 for one in layouts
    ):
        line = sample.lines[below[0].end - 1].strip()
        return (
            f"{sample.file}: its rows do not fit its header; line {below[0].end} is {line[:100]!r}"
        )
    expected: dict[str, str] = {}
    for layout in sorted(layouts, key=lambda layout: -nearness(layout, row)):
        required = [column.name for column in layout.columns if not column.optional]
        columns = ", ".join(required or [column.name for column in layout.columns])
        expected.setdefault(layout.name, f"{layout.name} ({columns})")
    # The last layout is the most general, and so the one that any file can be put in.
    shown = dict.fromkeys([*list(expected)[:NEAREST_SHOWN], layouts[-1].name])
    others = ", among others" if len(expected) > len(shown) else ""
    found = sample.lines[row.end - 1].strip()
    if "\ufffd" in found:
        return f"{sample.file} {NOT_UTF8}"
    return (
        f"{sample.file} is not recognised: line {row.end} is {found[:100]!r}; "
        f"expected the columns of {' or '.join(map(expected.__getitem__, shown))}{others}"
    )
