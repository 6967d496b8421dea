"""Aggregation by key, in a form that `Bag.foldby` can merge in any order."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import pyarrow as pa

from airpollution.aggregates import AGGREGATES, State
from airpollution.arrays import decoded, whole
from airpollution.errors import JobError
from airpollution.groups import Groups, group

Rows: TypeAlias = pa.RecordBatch | pa.Table
Selector = Callable[[pa.RecordBatch], Rows | None]
ROW_PICKERS = ("argmin", "argmax")


class Fold:
    """Aggregates by key: `Fold("year", peak=("consumption", "max"), rows="count")`.

    Each keyword names a result column. Its value is `"count"` for the number of rows, or
    `(column, how)` with `count`, `sum`, `min`, `max`, `mean` or `variance` (of a sample).
    `(column, "argmax")` gives the whole row at the maximum, and `(column, "argmax", other)` one
    column of it; the lowest wins a tie. `argmin` is alike. Nulls are skipped.

    `of` turns each batch into the rows that this fold wants, or None.
    """

    def __init__(
        self, *keys: str, of: Selector | None = None, **aggregates: str | tuple[str, ...]
    ) -> None:
        self.keys = keys
        self.of = of
        self.aggregates = {name: _checked(name, spec) for name, spec in aggregates.items()}
        if clash := set(keys) & set(aggregates):
            raise JobError(f"{clash.pop()} is both a key and an aggregate of one fold")

    def partials(self, batch: Rows) -> list[Partial]:
        """The combiner: one batch's rows, reduced to a row for each key."""
        rows = self.of(batch) if self.of else batch
        return [] if rows is None else [Partial(self, (self._started(rows),))]

    @staticmethod
    def key(partial: Partial) -> str:
        """What the bag folds by. The data's own keys stay inside Arrow, where they are cheap."""
        return repr((partial.fold.keys, partial.fold.aggregates))

    @staticmethod
    def merge(first: Partial, second: Partial) -> Partial:
        """The reducer. It waits for enough rows to repay the work, so time stays linear."""
        both = Partial(first.fold, first.states + second.states)
        sizes = [len(state) for state in both.states]
        if len(sizes) < 64 and sum(sizes) < max(3 * max(sizes), 200_000):
            return both
        return Partial(first.fold, (both.state(),))

    def table(self, rows: Rows) -> pa.Table:
        """Fold one batch or table to its result, here and now. `of` is not applied."""
        return Partial(self, (self._started(rows),)).result()

    def _started(self, rows: Rows) -> pa.Table:
        def start(groups: Groups, name: str) -> State:
            how, *names = self.aggregates[name]
            columns = [_column(rows, column) for column in names]
            if how in ROW_PICKERS and len(columns) == 1:
                fields = [decoded(whole(column)) for column in rows.columns]
                columns.append(pa.StructArray.from_arrays(fields, rows.schema.names))
            return AGGREGATES[how].start(groups, columns)

        return self.reduced(rows, start)

    def reduced(self, rows: Rows, reduce: Callable[[Groups, str], State]) -> pa.Table:
        """A row for each key, with each aggregate's state as a struct."""
        groups = group([_column(rows, key) for key in self.keys], len(rows))
        present = groups.present()
        columns = dict(zip(self.keys, groups.keys_of(present), strict=True))
        for name in self.aggregates:
            state = [part.take(present) for part in reduce(groups, name)]
            columns[name] = pa.StructArray.from_arrays(state, list(map(str, range(len(state)))))
        return pa.table(columns)


@dataclass(frozen=True)
class Partial:
    """A fold's progress over some of the input."""

    fold: Fold
    states: tuple[pa.Table, ...]

    def state(self) -> pa.Table:
        """The states, merged into one."""
        if len(self.states) == 1:
            return self.states[0]
        rows = pa.concat_tables(self.states, promote_options="permissive")

        def merge(groups: Groups, name: str) -> State:
            aggregate = AGGREGATES[self.fold.aggregates[name][0]]
            return aggregate.merge(groups, whole(rows[name]).flatten())

        return self.fold.reduced(rows, merge)

    def rows(self) -> pa.Table:
        """The final values, in any order and with categories left as they are."""
        state = self.state()
        columns = {key: state[key] for key in self.fold.keys}
        for name, (how, *_) in self.fold.aggregates.items():
            columns[name] = AGGREGATES[how].finish(whole(state[name]).flatten())
        return pa.table(columns)

    def result(self) -> pa.Table:
        """The final values, sorted by key."""
        table = self.rows()
        for index, key in enumerate(self.fold.keys):
            table = table.set_column(index, key, decoded(table[key]))
        order = [(key, "ascending") for key in self.fold.keys]
        return table.sort_by(order) if order else table


def _column(rows: Rows, name: str) -> pa.Array:
    if name not in rows.schema.names:
        raise JobError(f"a fold needs the column {name}; there are {', '.join(rows.schema.names)}")
    return whole(rows[name])


def _checked(name: str, spec: str | Sequence[str]) -> tuple[str, ...]:
    """An aggregate as (how, *columns)."""
    match spec:
        case "count":
            return ("count",)
        case [column, how] if how in AGGREGATES:
            return (how, column)
        case [column, how, payload] if how in ROW_PICKERS:
            return (how, column, payload)
    raise JobError(
        f'aggregate {name}: expected "count" or (column, how), where how is one of '
        f"{', '.join(AGGREGATES)}; got {spec!r}"
    )
