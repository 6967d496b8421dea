"""The top of a file, as a layout sees it, and a record of what the layout asked about it.

Fitting a layout to a file takes milliseconds, which is more than a small file takes to read. So
files with the same header share one layout, if they give the same answers to its questions.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

Cells = Sequence[str]
Arguments = TypeVarTuple("Arguments")
Value = TypeVar("Value")


class Answer(NamedTuple):
    question: Callable[..., Any]
    header: Header
    arguments: tuple[Any, ...]
    value: Any


@dataclass(eq=False)
class Evidence:
    """What files with the same header differ in: their names and first rows.

    Attributes:
        answers: All that has been learnt from them, or None if some of it went unrecorded.
    """

    file: str
    rows: Sequence[Cells]
    answers: list[Answer] | None = field(default_factory=list)

    def note_look(self) -> None:
        """Outside a question, nobody can say what was learnt. A question restores the record."""
        self.answers = None


@dataclass(frozen=True, eq=False)
class Header:
    """The top of a file, as `Layout.adapt` sees it.

    Use `file`, `sample` and `cells` inside a `question`, or each small file is judged afresh.

    Attributes:
        names: Every heading as written; empty strings for a file with no header.
        found: The position of each declared column that the file has.
        preamble: The lines above the header.
        units: The cells of a units row below the header, or empty strings.
        among: A test that the rows of the sample must pass.
    """

    names: Sequence[str]
    found: Mapping[str, int]
    preamble: Sequence[str]
    units: Sequence[str]
    evidence: Evidence
    among: Callable[[Cells], bool] | None = None

    @property
    def file(self) -> str:
        """The file's name."""
        self.evidence.note_look()
        return self.evidence.file

    @property
    def sample(self) -> Sequence[Cells]:
        """The first data rows, as text."""
        self.evidence.note_look()
        return self._sample

    def cells(self, position: int) -> Cells:
        """The sample's cells in one column."""
        self.evidence.note_look()
        return self._columns[position] if self._sample else ()

    def distinct(self, *positions: int) -> int:
        """How many of the sample's rows differ in these columns."""
        rows = zip(*map(self.cells, positions), strict=True)
        return len(set(rows)) if positions else min(len(self.sample), 1)

    def heading(self, column: str) -> str:
        """How the file spells a declared column."""
        return self.names[self.found[column]]

    @cached_property
    def _sample(self) -> list[Cells]:
        width = len(self.names)
        rows = [row for row in self.evidence.rows if len(row) == width]
        return list(filter(self.among, rows)) if self.among else rows

    @cached_property
    def _columns(self) -> list[Cells]:
        return list(zip(*self._sample, strict=True))


def question(ask: Callable[[Header, *Arguments], Value]) -> Callable[[Header, *Arguments], Value]:
    """Marks a function of a header's `file` or rows, whose answer many files will share.

    It may be called again with another file's header, so it must do nothing but answer.
    """

    @wraps(ask)
    def recorded(header: Header, /, *arguments: *Arguments) -> Value:
        evidence = header.evidence
        answers, evidence.answers = evidence.answers, None
        value = ask(header, *arguments)
        if answers is not None and (answer := Answer(ask, header, arguments, value)) not in answers:
            answers.append(answer)
        evidence.answers = answers
        return value

    return recorded


@question
def any_cell(header: Header, position: int, test: Callable[[str], object]) -> bool:
    """Whether any of the sample's cells in one column passes a test."""
    return any(map(test, header.cells(position)))


@question
def differ(header: Header, *positions: int) -> bool:
    """Whether these columns of the sample are not all the same."""
    return len(set(map(header.cells, positions))) > 1
