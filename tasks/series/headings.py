"""What a file's headings and first rows say about its columns."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import islice

from airpollution.errors import InputError
from airpollution.evidence import Cells, question
from airpollution.layout import Header, plain, squeezed
from airpollution.reading.numbers import is_number

DATE_WORDS = (
    r"\w*(date|datum|time|stamp)\w*|day|dt|ds|mtu|period|month|fecha|data|[ya]{4}mm\w*|yearmoda"
)
A_YEAR = re.compile(r"(1[7-9]|2[01])\d\d")
NO_VALUE = frozenset(("", "na", "nan", "null", "none", "ne", "m", "missing"))


def words(heading: str) -> str:
    """Like `plain`, but `MaxTemp` is two words. `kWh` and `MWh` stay whole."""
    return plain(re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", heading))


def mentions(heading: str, pattern: str) -> bool:
    """Whether whole words of a heading match a regular expression."""
    return any(re.search(rf"\b(?:{pattern})\b", text) for text in (plain(heading), words(heading)))


def position(header: Header, *patterns: str, among: Iterable[int] | None = None) -> int | None:
    """The column whose `squeezed` heading matches the earliest of these regular expressions."""
    places = range(len(header.names)) if among is None else list(among)
    keys = {at: squeezed(header.names[at]) for at in places}
    return next((at for p in patterns for at, key in keys.items() if re.fullmatch(p, key)), None)


def values(header: Header, at: int) -> Sequence[str]:
    """The sample's cells in one column, but for those that mark no value."""
    return _values(header.cells(at))


@lru_cache(maxsize=64)
def _values(cells: Cells) -> Sequence[str]:
    return [cell.strip() for cell in cells if cell[-1:].isdigit() or squeezed(cell) not in NO_VALUE]


@question
def any_value(header: Header, at: int, test: Callable[[str], object]) -> bool:
    return any(map(test, values(header, at)))


def has_values(header: Header, at: int) -> bool:
    return any_value(header, at, bool)


@question
def holds(header: Header, at: int, test: Callable[[str], object]) -> bool:
    """Whether a column has values, and at least half pass a test. Some rows may be malformed."""
    cells = values(header, at)[:50]
    passes = map(bool, map(test, cells))
    majority = len(cells) // 2 + 1
    if (passed := sum(islice(passes, majority))) in (0, majority):
        return bool(passed)
    return 2 * (passed + sum(passes)) >= len(cells)


def numeric(header: Header, besides: Iterable[int]) -> list[int]:
    """The columns that hold numbers, or have a heading and no value in the sample.

    There are none if all their headings are numbers too, as in a row of data.
    """
    places = [
        at
        for at in sorted(set(range(len(header.names))) - set(besides))
        if holds(header, at, lambda cell: is_number(cell.rstrip("*")))
        or (header.names[at].strip() and not has_values(header, at))
    ]
    return [] if all(is_number(header.names[at]) for at in places) else places


def named(header: Header, wanted: str, choices: Sequence[int]) -> int:
    """The column that `--column` names, in full or by the start of just one heading."""
    names = header.names
    tests: list[Callable[[str], bool]] = [
        lambda name: name.strip() == wanted.strip(),
        lambda name: squeezed(name) == squeezed(wanted),
        lambda name: squeezed(re.split(r"[(\[]", name)[0]) == squeezed(wanted),
        lambda name: f"{plain(name)} ".startswith(f"{plain(wanted)} "),
    ]
    for test in tests:
        if found := [at for at, name in enumerate(names) if test(name)]:
            return only(header, found, wanted)
    raise InputError(
        f"{header.file} has no column {wanted}; --column can be {listed(header, choices)}"
    )


def only(header: Header, choices: Sequence[int], meaning: str) -> int:
    """The one column that could be meant, or a request to choose."""
    if len(choices) > 1:
        raise InputError(
            f"{header.file}: several columns could be {meaning}: {listed(header, choices)}; "
            "choose one with --column"
        )
    return choices[0]


def listed(header: Header, places: Sequence[int], most: int = 30) -> str:
    """Headings, quoted for a message."""
    shown = ", ".join(f'"{header.names[at].strip()}"' for at in places[:most])
    return shown + (f" and {len(places) - most} more" if len(places) > most else "") or "none"
