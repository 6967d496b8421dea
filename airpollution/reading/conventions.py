"""A file's decimal mark and order of day and month, settled once for the whole file.

Nothing is read for this until a cell needs it. The file is then searched from its start, as far
as the first piece with evidence, so every split of it comes to the same answer.
"""

from __future__ import annotations

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import chain, repeat
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from airpollution.arrays import Mask, Numbers, as_mask, numbers, text_bytes
from airpollution.distinct import encoded
from airpollution.errors import InputError
from airpollution.layout import Column, DateOrder
from airpollution.reading.dates import Spelling, by_spelling
from airpollution.reading.numbers import ambiguous_number, decimal_evidence
from airpollution.reading.records import BrokenRecord, count_lines
from airpollution.reading.shape import Shape
from airpollution.reading.sources import Source
from airpollution.reading.splits import LOOKAHEAD, Stream
from airpollution.reading.table import read_table

# Gives, for each answer, the cells that show it.
Signs = Callable[[pa.Array], Mapping[str, Mask]]
FIRST_PIECE, LATER_PIECES = 64 << 10, 8 << 20


class Unlike(Exception):
    """Small files were parsed as one, but only those of the same kind can be.

    Attributes:
        kinds: Each file's kind, or None if it has to be parsed alone, as by default all do.
    """

    def __init__(self, kinds: Sequence[str | None] = ()) -> None:
        super().__init__(kinds)
        self.kinds = kinds


@dataclass(eq=False)
class Conventions:
    """How a file writes numbers and dates. The rows of several small files may stand for it."""

    source: Source | Sequence[bytes]
    shape: Shape
    encoding: str | None
    given_decimal: str | None
    given_order: DateOrder | None
    _answers: dict[Any, str | None] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def is_shared(self) -> bool:
        return not isinstance(self.source, Source)

    def likely_decimal(self) -> str | None:
        """The mark to parse with, if the top of the file shows it."""
        is_comma_separated = self.shape.separator == ","
        is_unquoted = self.is_shared or not self.shape.is_quoted
        if is_comma_separated and is_unquoted and self.given_decimal != ",":
            return "."
        shown = self._settle(decimal_evidence, self._named(int, float), first_only=True)
        return shown or self.given_decimal or ("." if is_comma_separated else None)

    def decimal(self, cells: pa.Array) -> str:
        """The mark to read these cells with."""
        data = text_bytes(cells)[0]
        has_comma = (data == ord(",")).any()
        takes_points = self.shape.separator == "," and self.likely_decimal() == "."
        if not has_comma and (takes_points or not (data == ord(".")).any()):
            return "."
        names = self._named(int, float)
        if mark := (
            self._settle(decimal_evidence, names, first_only=True)
            or self.given_decimal
            or self._settle(decimal_evidence, names)
        ):
            if takes_points and mark == "," and self._settle(_bare_points, names):
                raise InputError(
                    f"{self._file()} has numbers with a decimal comma, and others with only a "
                    "point; if the points mark thousands, add --decimal ,"
                )
            return mark
        example = ambiguous_number(cells, "[.,]" if self.shape.separator == ";" else ",")
        if example is None:
            return "."
        file = self._file()
        others = [cell.encode() for row in self.shape.header.sample for cell in row]
        if len(marks := _votes(decimal_evidence, pa.array(others, pa.binary()))) == 1:
            return next(iter(marks))
        raise InputError(
            f"{file}: {example} could have a decimal mark or a thousands separator, and no "
            "other number shows which; add --decimal . or --decimal ,"
        )

    def date_order(self, column: Column, spelling: Spelling, cells: Numbers) -> DateOrder | None:
        """The order for cells such as 01/02/2024. None leaves a few strays to be rejected."""
        if self.given_order and not column.date_order:
            return self.given_order
        order = self._settle(_order_evidence, (column.name,)) or self.given_order
        order = order or column.date_order or ("dmy" if spelling.parts["mark"] == "." else None)
        if order:
            return "dmy" if order == "dmy" else "mdy"
        first, other = spelling.digits(cells, "first"), spelling.digits(cells, "other")
        unsure = np.flatnonzero((first != other) & (first <= 12) & (other <= 12))
        if len(unsure) and self._usual_spelling(column) == "either order":
            raise InputError(
                f"{self._file()}: {cells[unsure[0]].tobytes().decode('latin-1').strip()} could be "
                "day first or month first, and no date in the file shows which; "
                "add --day-first or --month-first"
            )
        return None

    def is_monthly(self, column: Column) -> bool:
        """Whether 2024-01 is how this file names its months, rather than a date cut short."""
        return self._usual_spelling(column) == "whole month"

    def _usual_spelling(self, column: Column) -> str | None:
        return self._settle(_spelling_evidence, (column.name,))

    def _named(self, *types: type[int | float | date | datetime]) -> tuple[str, ...]:
        return tuple(name for name, column in self.shape.columns.items() if column.type in types)

    def _file(self) -> str:
        if not isinstance(self.source, Source):
            raise Unlike
        return self.source.name

    def _settle(self, signs: Signs, names: tuple[str, ...], first_only: bool = False) -> str | None:
        """What most cells show in the first piece where any shows something."""
        if not names:
            return None
        with self._lock:
            key = (signs, names, first_only)
            if key not in self._answers:
                self._answers[key] = (
                    _majority(signs, self._scan(self.source, names), first_only)
                    if isinstance(self.source, Source)
                    else self._agreed(self.source, signs, names)
                )
            return self._answers[key]

    def _scan(self, source: Source, names: tuple[str, ...]) -> Iterator[pa.Array]:
        stream = Stream(source, None, self.encoding)
        types = dict.fromkeys(names, pa.binary())
        with stream.cleanup:
            try:
                for piece in stream.pieces(self.shape, chain([FIRST_PIECE], repeat(LATER_PIECES))):
                    if piece.data:
                        table = read_table(self.shape.tidy(piece.data), self.shape, types)
                        yield pc.unique(pa.concat_arrays(list(table.columns.values())))
            except BrokenRecord:
                return  # the split that holds the record reports it, with its line

    def _agreed(self, texts: Sequence[bytes], signs: Signs, names: tuple[str, ...]) -> str | None:
        """The one answer, or none, that each of several files shows by itself."""
        table = read_table(b"".join(texts), self.shape, dict.fromkeys(names, pa.binary()))
        owners = np.repeat(np.arange(len(texts)), list(map(count_lines, texts)))
        if len(owners) != table.rows + len(table.misshapen):
            raise Unlike
        owners = np.delete(owners, table.misshapen)
        shown: list[set[str]] = [set() for _ in texts]
        for cells in map(encoded, table.columns.values()):
            for answer, showing in signs(cells.dictionary).items():
                rows = showing.take(numbers(cells.indices))
                for owner in np.flatnonzero(np.bincount(owners[rows])):
                    shown[owner].add(answer)
        # A vote, or a file of more than one piece, is judged alone.
        kinds = [
            None if len(answers) > 1 or len(text) > LOOKAHEAD else min(answers, default="")
            for text, answers in zip(texts, shown, strict=True)
        ]
        if len(set(kinds)) > 1 or None in kinds:
            raise Unlike(kinds)
        return kinds[0] or None


def _majority(signs: Signs, pieces: Iterator[pa.Array], first_only: bool) -> str | None:
    for cells in pieces:
        if (votes := _votes(signs, cells)) or first_only:
            return max(sorted(votes), key=votes.__getitem__, default=None)
    return None


def _votes(signs: Signs, cells: pa.Array) -> Counter[str]:
    return +Counter({answer: int(showing.sum()) for answer, showing in signs(cells).items()})


def _bare_points(cells: pa.Array) -> dict[str, Mask]:
    points, commas = (pc.match_substring(cells, mark) for mark in ".,")
    return {".": as_mask(pc.and_not(points, commas))}


def _order_evidence(cells: pa.Array) -> dict[str, Mask]:
    day_first, month_first = np.zeros((2, len(cells)), np.bool_)
    for spelling, rows, matrix in by_spelling(cells):
        if spelling.needs_order:
            first, other = spelling.digits(matrix, "first"), spelling.digits(matrix, "other")
            day_first[rows] = (first > 12) & (first <= 31) & (other <= 12)
            month_first[rows] = (other > 12) & (other <= 31) & (first <= 12)
    return {"dmy": day_first, "mdy": month_first}


def _spelling_evidence(cells: pa.Array) -> dict[str, Mask]:
    kinds: dict[str, Mask] = defaultdict(lambda: np.zeros(len(cells), np.bool_))
    for spelling, rows, _ in by_spelling(cells):
        kind = "either order" if spelling.needs_order else "day"
        kinds["whole month" if spelling.is_whole_month else kind][rows] = True
    return kinds
