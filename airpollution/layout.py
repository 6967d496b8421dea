"""A kind of file, declared as data: its columns, their spellings and types, and its rules."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from datetime import date, datetime
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Literal

from airpollution.errors import JobError
from airpollution.evidence import Header

if TYPE_CHECKING:
    import pyarrow as pa

DateOrder = Literal["dmy", "mdy"]
TYPES = (str, int, float, date, datetime)


@lru_cache(maxsize=65536)
def plain(text: str) -> str:
    """Lower-case words without punctuation: `Temp_Max (°C)` becomes `temp max c`."""
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))


@lru_cache(maxsize=65536)
def squeezed(text: str) -> str:
    """What names are compared by: `PM2.5`, `pm2_5` and `PM 25` are all `pm25`."""
    return plain(text).replace(" ", "")


@dataclass(frozen=True)
class Column:
    """One column that a job uses. Other columns of the file are neither decoded nor checked.

    Attributes:
        name: The column's name in each batch, and its first spelling.
        type: `str`, `int`, `float`, `date` or `datetime`. Times are the clock time as written.
        also: Other spellings, best first. Case, spaces and punctuation do not count.
        pattern: A regular expression for the whole `plain` heading, tried after the spellings.
        at: The column's position from 0, in place of any spelling.
        optional: Whether a file may lack the column. Its batches then lack it too.
        between: The lowest and highest value; a row outside them is rejected.
        missing: Marks for no value, such as `-999`, besides an empty cell and, outside text
            columns, `NA`, `null`, `?` and their like.
        if_missing: What becomes of a row with no value here. By default text is kept, as an
            empty string, and other types are rejected. Other kept values are null.
        choices: For text, each allowed spelling and the value that it stands for.
        categorical: Whether text arrives dictionary-encoded, which is faster for keys.
        utc_offset: For a `datetime`, the name of an added column that holds the offset as
            written, in seconds, or null.
        day_end: For a `datetime`, the name of an added column that marks the times written as
            24:00, which are read as the next day's 00:00. A batch with none lacks it.
        date_order: The publisher's order of day and month, for a file that does not show it.
    """

    name: str
    type: type = str
    _: KW_ONLY
    also: Sequence[str] = ()
    pattern: str | None = None
    at: int | None = None
    optional: bool = False
    between: tuple[Any, Any] | None = None
    missing: Sequence[str | float] = ()
    if_missing: Literal["reject", "filter", "keep"] | None = None
    choices: Mapping[str, str] | None = None
    categorical: bool = False
    utc_offset: str | None = None
    day_end: str | None = None
    date_order: DateOrder | None = None

    def __post_init__(self) -> None:
        if self.type not in TYPES:
            raise JobError(
                f"column {self.name}: the type must be str, int, float, date or datetime"
            )
        if isinstance(self.also, str):
            object.__setattr__(self, "also", (self.also,))
        if self.if_missing is None:
            object.__setattr__(self, "if_missing", "keep" if self.type is str else "reject")

    @property
    def is_looked_up(self) -> bool:
        """Whether its texts are worth finding once each, as they are few."""
        return self.categorical or self.choices is not None

    @cached_property
    def missing_texts(self) -> frozenset[str]:
        """The marks in `missing`, in lower case."""
        return frozenset(str(mark).lower() for mark in self.missing)

    def positions(self, names: Sequence[str]) -> list[int]:
        """Where the best spelling of this column stands in a header."""
        if self.at is not None:
            return [self.at] if self.at < len(names) else []
        keys = [squeezed(name) for name in names]
        for spelling in map(squeezed, (self.name, *self.also)):
            if spelling in keys:
                return [at for at, key in enumerate(keys) if key == spelling]
        if self.pattern is None:
            return []
        return [at for at, name in enumerate(names) if re.fullmatch(self.pattern, plain(name))]


@dataclass(frozen=True)
class Derive:
    """A step that adds, converts or drops columns. It keeps the rows and their order."""

    change: Callable[[pa.RecordBatch], pa.RecordBatch]


@dataclass(frozen=True)
class Filter:
    """A step that drops the rows where `drops` is true, and counts them under the rule's name."""

    rule: str
    drops: Callable[[pa.RecordBatch], Any]


@dataclass(frozen=True)
class Reject:
    """A step that sends the rows where `drops` is true to `rejects`, with this reason."""

    reason: str
    drops: Callable[[pa.RecordBatch], Any]


Step = Derive | Filter | Reject


@dataclass(frozen=True, init=False)
class Layout:
    """The columns and rules of one kind of file.

    A file has the first of a job's layouts whose required columns are all in its header.

    Attributes:
        columns: The columns that are used.
        name: What this kind of file is called in messages and in the manifest.
        header: Whether files have a header line. Without one, columns stand in the declared
            order or at their `at`, and the first rows must fit their types. None allows both.
        width: The number of fields in a file with no header, if some of them are not used.
        steps: `Derive`, `Filter` and `Reject` steps, applied in order to the typed rows.
        file_column: The name of an added categorical column that holds each row's file.
        adapt: For what spellings cannot say, such as a column for each year or a unit in a
            heading. Given the matched header, it returns the layout to read the file with, or
            None if the file is of another kind, or raises `InputError`. Small files with the same
            header share its answer, unless their names or rows would change it.
        facts: What `adapt` concluded, such as the unit. It is stored with each input.
    """

    columns: tuple[Column, ...]
    name: str = "table"
    header: bool | None = None
    width: int | None = None
    steps: Sequence[Step] = ()
    file_column: str | None = None
    adapt: Callable[[Layout, Header], Layout | None] | None = None
    facts: Mapping[str, str] = field(default_factory=dict)

    def __init__(
        self,
        *columns: Column,
        name: str = "table",
        header: bool | None = None,
        width: int | None = None,
        steps: Sequence[Step] = (),
        file_column: str | None = None,
        adapt: Callable[[Layout, Header], Layout | None] | None = None,
        facts: Mapping[str, str] | None = None,
    ) -> None:
        if not columns or len({column.name for column in columns}) < len(columns):
            raise JobError(f"layout {name}: it needs one or more columns, each with its own name")
        vars(self).update(
            columns=columns,
            name=name,
            header=header,
            width=width,
            steps=tuple(steps),
            file_column=file_column,
            adapt=adapt,
            facts=dict(facts or {}),
        )

    def extended(self, *columns: Column, **changes: Any) -> Layout:
        """A copy with these columns added, or put in place of those of the same name."""
        merged = {column.name: column for column in (*self.columns, *columns)}
        settings = {name: value for name, value in vars(self).items() if name != "columns"}
        return Layout(*merged.values(), **settings | changes)

    def by_position(self) -> Layout:
        """This layout as a file with no header has it."""
        return self.extended(
            *(
                replace(column, at=position)
                for position, column in enumerate(self.columns)
                if column.at is None
            )
        )
