"""Rows that are too many to gather: workers keep them on the shelf, as Arrow files."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import pyarrow as pa

if TYPE_CHECKING:
    from airpollution.fold import Rows, Selector
    from airpollution.shelf import Shelf

AT_ONCE = 4


@dataclass(frozen=True)
class Spill:
    """An output that keeps every row. `of` turns each batch into the rows to keep, or None."""

    of: Selector | None = None


@dataclass(frozen=True)
class Parts:
    """The files of a spill."""

    shelf: Shelf
    names: Sequence[str]

    def reader(self) -> pa.RecordBatchReader:
        """A stream of all the rows, a few parts in memory at a time."""
        schema = load(self.shelf, self.names[0]).schema if self.names else pa.schema([])
        return streamed(schema, self.tables())

    def tables(self) -> Iterator[pa.Table]:
        """Each part in turn. From a URL, a few are fetched at once."""
        for first in range(0, len(self.names), AT_ONCE):
            yield from self.shelf.map(
                partial(load, self.shelf), self.names[first : first + AT_ONCE]
            )


def streamed(schema: pa.Schema, tables: Iterable[pa.Table]) -> pa.RecordBatchReader:
    batches = (batch for table in tables for batch in table.to_batches())
    return pa.RecordBatchReader.from_batches(schema, batches)


def save(shelf: Shelf, name: str, rows: Rows) -> None:
    if isinstance(rows, pa.Table):
        rows = rows.unify_dictionaries()
    sink = pa.BufferOutputStream()
    with pa.ipc.new_file(sink, rows.schema) as writer:
        writer.write(rows)
    shelf.put(name, sink.getvalue())


def load(shelf: Shelf, name: str) -> pa.Table:
    return pa.ipc.open_file(pa.py_buffer(shelf.read(name))).read_all()
