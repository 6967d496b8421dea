"""A block of whole records becomes one typed batch, and an account of every other record."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from airpollution.arrays import Mask, Numbers, as_mask, decoded, numbers, recode, text_bytes
from airpollution.errors import JobError
from airpollution.layout import Derive, Filter
from airpollution.reading.columns import Cells, WrongCell, convert
from airpollution.reading.conventions import Conventions
from airpollution.reading.dates import ZEROED
from airpollution.reading.records import BrokenRecord, Records
from airpollution.reading.sample import NOT_UTF8
from airpollution.reading.shape import Shape
from airpollution.reading.table import read_typed

# Given the cells of some records, says what is wrong with each.
Reason = Callable[[pa.ListArray], pa.Array]
ZERO = np.uint8(ord("0"))
REPLACEMENT = "\ufffd"
ANOTHER_TABLE = "another table begins here, with other columns; save each in a file of its own"


@dataclass
class Account:
    """What became of a block's records. Each is known by its first line, counted from 0."""

    lines: int = 0
    filtered: dict[str, list[Numbers]] = field(default_factory=lambda: defaultdict(list))
    rejected: list[pa.Table] = field(default_factory=list)


class Block:
    """Records of one shape, on their way through the columns' checks and the layout's steps."""

    def __init__(self, data: bytes, shape: Shape, conventions: Conventions) -> None:
        self.shape = shape
        self.records = Records(data, shape.separator)
        table = read_typed(data, shape, conventions.likely_decimal())
        self.count = table.rows + len(table.misshapen)
        self.account = Account(self.records.checked_lines(self.count))
        self.has_long_records = self.count != self.account.lines
        self.misshapen = table.misshapen
        # The records that are no longer rows, in order.
        self._gone = table.misshapen
        self._bad_forms: set[bytes] = set()
        self._reject(table.misshapen, _miscounted(shape.width))
        try:
            cells = {
                name: convert(column, table.columns[name], conventions)
                for name, column in shape.columns.items()
            }
            self._check_encoding(cells)
        except WrongCell as wrong:
            [start], _ = self.records.spans(self._records_of(np.array([wrong.row])))
            raise BrokenRecord(int(start), wrong.problem) from None
        self.batch = self._checked(cells, table.rows)

    def rows_before(self, lines: Numbers) -> Numbers:
        """How many rows of the batch begin above each of these lines."""
        records = self.records_before(lines)
        return records - np.searchsorted(self._gone, records)

    def records_before(self, lines: Numbers) -> Numbers:
        return np.searchsorted(self.records.first_lines, lines) if self.has_long_records else lines

    def apply_steps(self) -> None:
        for step in self.shape.layout.steps:
            if not len(self.batch):
                return
            if isinstance(step, Derive):
                changed = step.change(self.batch)
                if len(changed) != len(self.batch):
                    raise JobError("a Derive step changed the number of rows; use Filter or Reject")
                self.batch = changed
            elif (dropped := as_mask(step.drops(self.batch))).any():
                if isinstance(step, Filter):
                    self._filter(self._records_of(np.flatnonzero(dropped)), step.rule)
                else:
                    self._reject(self._records_of(np.flatnonzero(dropped)), _fixed(step.reason))
                self.batch = self._without(self.batch, dropped)

    def _checked(self, cells: dict[str, Cells], rows: int) -> pa.RecordBatch:
        """Drop each row under the first rule that it breaks."""
        dropped = np.zeros(rows, np.bool_)

        def newly(mask: Mask) -> Numbers:
            found = np.flatnonzero(mask)
            found = found[~dropped[found]]
            dropped[found] = True
            return self._records_of(found)

        if (suspects := self._suspects(cells)) is not None:
            found = np.flatnonzero(suspects)
            dropped[found[self._excuse(self._records_of(found))]] = True
        columns = self.shape.columns
        for name, column in cells.items():
            for fault, mask in column.faults.items():
                self._reject(newly(mask), self._cell_reason(name, fault))
            if column.missing is not None and columns[name].if_missing == "reject":
                self._reject(newly(column.missing), self._cell_reason(name, "is a missing value"))
        for name, column in cells.items():
            if column.missing is not None and columns[name].if_missing == "filter":
                self._filter(newly(column.missing), "missing value")
        arrays = {name: column.values for name, column in cells.items()}
        for column in cells.values():
            arrays |= column.added
        batch = pa.record_batch(arrays)
        return _compacted(self._without(batch, dropped)) if dropped.any() else batch

    def _suspects(self, cells: dict[str, Cells]) -> Mask | None:
        """Rows that may be blank or a second header, though no check would fail on them."""
        suspects = None
        missing = [column.missing for column in cells.values() if column.missing is not None]
        if len(missing) == len(cells):
            suspects = np.logical_and.reduce(missing)
        if all(column.type is str for column in self.shape.columns.values()):
            name = next(iter(cells))
            repeats = as_mask(pc.equal(cells[name].values, self.shape.header.heading(name)))
            suspects = repeats if suspects is None else suspects | repeats
        return suspects if suspects is not None and suspects.any() else None

    def _excuse(self, records: Numbers) -> Mask:
        """Filter the records that are no data rows, and say which they were."""
        texts = self.records.texts(records)
        is_empty = numbers(pc.binary_length(texts)) == 0
        self._filter(records[is_empty], "blank row")
        filled, rules = np.flatnonzero(~is_empty), defaultdict(list)
        for index, text in zip(filled.tolist(), texts.take(filled).to_pylist(), strict=True):
            if rule := self.shape.excuse(text, self.shape.cells(text)):
                rules[rule].append(index)
        return is_empty | self._filter_by_rule(records, rules)

    def _reject(self, records: Numbers, reason: Reason) -> None:
        if not len(records):
            return
        texts = self.records.texts(records)
        if (excused := self._excuse_unread(records, texts)).any():
            records, texts = records[~excused], texts.filter(~excused)
        if len(records):
            reasons = decoded(reason(self.shape.cells_of(texts)))
            columns = {"line": self._lines_of(records), "reason": reasons, "text": texts}
            self.account.rejected.append(pa.table(columns))

    def _excuse_unread(self, records: Numbers, texts: pa.Array) -> Mask:
        """As `_excuse`, for records that may be many, and may begin another table."""
        starts, _ = self.records.spans(records)
        is_plainly_data = np.frombuffer(self.records.data, np.uint8)[starts] - ZERO <= 9
        is_above = as_mask(pc.is_in(texts, pa.array(self.shape.texts_above, pa.string())))
        doubtful = np.flatnonzero(~is_plainly_data | is_above)
        rules = defaultdict(list)
        for index, text in zip(doubtful.tolist(), texts.take(doubtful).to_pylist(), strict=True):
            # Most bad rows differ only in their digits from one that has been judged.
            form = text.encode().translate(ZEROED)
            if form in self._bad_forms and not is_above[index]:
                continue
            if rule := self.shape.excuse(text, cells := self.shape.cells(text)):
                rules[rule].append(index)
            elif self.shape.is_other_header(cells):
                raise BrokenRecord(int(starts[index]), ANOTHER_TABLE)
            elif not self.shape.could_be_header(cells):
                self._bad_forms.add(form)
        return self._filter_by_rule(records, rules)

    def _filter_by_rule(self, records: Numbers, rules: Mapping[str, list[int]]) -> Mask:
        filtered = np.zeros(len(records), np.bool_)
        for rule, found in rules.items():
            filtered[found] = True
            self._filter(records[found], rule)
        return filtered

    def _filter(self, records: Numbers, rule: str) -> None:
        if len(records):
            self.account.filtered[rule].append(self._lines_of(records))

    def _cell_reason(self, name: str, fault: str) -> Reason:
        heading, position = self.shape.headings[name], self.shape.header.found[name]

        def describe(cell: str) -> str:
            return f"{heading}: {cell.strip()[:60]!r} {fault}"

        return lambda cells: recode(pc.list_element(cells, position), describe)

    def _check_encoding(self, cells: dict[str, Cells]) -> None:
        """Bytes that are not UTF-8 have been replaced, which must not pass in a used text."""
        mark = REPLACEMENT.encode()
        for name, column in self.shape.columns.items():
            if column.type is str:
                values = cells[name].values
                codes, _ = text_bytes(values.dictionary if column.categorical else values)
                is_damaged = codes.max(initial=0) > 127 and mark in codes.tobytes()
                if is_damaged and mark not in self.records.data:
                    row = int(as_mask(pc.match_substring(decoded(values), REPLACEMENT)).argmax())
                    raise WrongCell(row, f"{self.shape.headings[name]} {NOT_UTF8}")

    def _records_of(self, rows: Numbers) -> Numbers:
        rows_above = self._gone - np.arange(len(self._gone))
        return rows + np.searchsorted(rows_above, rows, "right")

    def _lines_of(self, records: Numbers) -> Numbers:
        return self.records.first_lines[records] if self.has_long_records else records

    def _without(self, batch: pa.RecordBatch, dropped: Mask) -> pa.RecordBatch:
        gone = np.concatenate([self._gone, self._records_of(np.flatnonzero(dropped))])
        self._gone = np.sort(gone, kind="stable")
        # A column by itself is copied in long runs, where a batch is taken row by row.
        kept = pa.array(~dropped)
        return pa.record_batch([column.filter(kept) for column in batch.columns], batch.schema)


def _fixed(reason: str) -> Reason:
    return lambda cells: pa.repeat(reason, len(cells))


def _miscounted(expected: int) -> Reason:
    def describe(found: int) -> str:
        return f"{found} field{'' if found == 1 else 's'}, expected {expected}"

    return lambda cells: recode(cells.value_lengths(), describe)


def _compacted(batch: pa.RecordBatch) -> pa.RecordBatch:
    """Forget the texts that only dropped rows held, so that no step has to make sense of them."""
    for index, column in enumerate(batch.columns):
        if pa.types.is_dictionary(column.type):
            indices = numbers(column.indices)
            used = np.bincount(indices, minlength=len(column.dictionary)) > 0
            if not used.all():
                renumbered = (np.cumsum(used, dtype=np.int32) - 1).take(indices)
                compact = pa.DictionaryArray.from_arrays(renumbered, column.dictionary.filter(used))
                batch = batch.set_column(index, batch.schema.names[index], compact)
    return batch
