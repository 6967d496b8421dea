"""Which small files can be parsed as one, since each parse has a fixed cost."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import replace

from airpollution.evidence import Answer, Evidence, Header
from airpollution.reading.dates import ZEROED
from airpollution.reading.header import is_first_row
from airpollution.reading.limits import MAX_RECORD_BYTES
from airpollution.reading.records import LINE_END, QUOTE
from airpollution.reading.sample import Sample
from airpollution.reading.shape import Shape

# Each shape that does not fit a file costs it some time.
SHAPES_TRIED = 6


class Shapes:
    """The shapes that one task has met, by the form of their files' first line."""

    def __init__(self) -> None:
        self._met: dict[bytes, deque[Shape]] = defaultdict(lambda: deque(maxlen=SHAPES_TRIED))
        self._first_rows: set[tuple[Shape, bytes]] = set()

    def shared(self, file: str, text: bytes, recognise: Callable[[], Shape]) -> Shape:
        """A shape that reads this file as its own would, and is the same object for like files."""
        met = self._met[_line_at(text, 0).translate(ZEROED)]
        for shape in met:
            if self._begins_alike(shape, text) and _goes_on_alike(shape, file, text):
                met.remove(shape)
                met.appendleft(shape)
                return shape
        own = recognise()
        # A file in which "Total" is a value would hide the totals rows of others.
        if own.answers is not None and own.closing_total and self._begins_alike(own, text):
            met.appendleft(own)
        return own

    def _begins_alike(self, shape: Shape, text: bytes) -> bool:
        if not text.startswith(shape.prefix):
            return False
        line = _line_at(text, len(shape.prefix))
        if (form := (shape, line.translate(ZEROED))) not in self._first_rows:
            if not is_first_row(shape, shape.cells(shape.tidy(line).decode(errors="replace")[:-1])):
                return False
            self._first_rows.add(form)
        return True


def _goes_on_alike(shape: Shape, file: str, text: bytes) -> bool:
    may_be_padded = QUOTE in text and b' "' in text  # one byte is found far sooner
    if not (shape.answers or may_be_padded):
        return not shape.is_padded
    sample = Sample.of(file, text, is_whole=True)
    if shape.is_padded != (may_be_padded and sample.is_padded(shape.separator)):
        return False
    return not shape.answers or _answers_alike(shape.answers, shape, sample)


def _answers_alike(answers: Sequence[Answer], shape: Shape, sample: Sample) -> bool:
    evidence = Evidence(sample.file, sample.rows_below(shape.lines_above, shape.separator), None)
    headers: dict[Header, Header] = {}
    for question, header, arguments, value in answers:
        if header not in headers:
            headers[header] = replace(header, evidence=evidence)
        if question(headers[header], *arguments) != value:
            return False
    return True


def _line_at(data: bytes, start: int) -> bytes:
    end = LINE_END.search(data, start, limit := start + MAX_RECORD_BYTES)
    return data[start : end.start() if end else limit]
