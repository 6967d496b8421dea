"""Which station or meter each row belongs to."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import groupby

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from airpollution.arrays import as_mask, categorical, numbers, with_columns
from airpollution.evidence import question
from airpollution.fold import Fold
from airpollution.layout import Column, Derive, Header, Step
from airpollution.reading.dates import is_date
from airpollution.reading.numbers import is_number
from airpollution.tasks.series.clock import CLOCK
from airpollution.tasks.series.headings import has_values, holds, mentions, position

NOT_OWNERS = (
    r"flags?|quality|status|notes?|comments?|units?|dst|time ?zone|tz|\w*attributes|\w*type"
    r"|weather|conditions?|summary|tariff?|rate"
    r"|season|quarter|month|\w*day|period|hours?|hora|heures?|time|\w*zeit|utc"
)
# Stands between a file's name and a label from its rows, in a key that `name_files` replaces.
LABEL_MARK = "\x1f"


@dataclass(frozen=True)
class Owner:
    """What to read, and the steps that make of it the one column that keys each row's series.

    Attributes:
        file_column: The key, if it is the file that stands for the series.
    """

    columns: tuple[Column, ...]
    steps: tuple[Step, ...]
    file_column: str | None = None

    @classmethod
    def named(cls, key: str, places: Sequence[int]) -> "Owner":
        """For a file whose columns at these places name the series."""
        columns, steps = _appended(key, places[1:], " ")
        return cls((Column(key, at=places[0], categorical=True), *columns), steps)

    @classmethod
    def unnamed(
        cls, key: str, header: Header, when: Sequence[int], value: int, labels: Collection[int] = ()
    ) -> "Owner":
        """For a file that seems to hold one series.

        Others may follow far below, under a heading that we do not know. So labels that stand
        before the values and come in long runs are carried along, for `name_files` to judge.
        """
        places = [at for at in range(value) if at not in when and _is_in_runs(header, at)]
        places = [at for at in places if at in labels or _is_label(header, at)]
        return cls(*_appended(key, places, LABEL_MARK), file_column=key)


@question
def _is_in_runs(header: Header, at: int) -> bool:
    cells = header.cells(at)
    return len(list(groupby(cells))) == len(set(cells)) <= min(len(cells) / 2, 2)


def _appended(
    key: str, places: Sequence[int], mark: str
) -> tuple[tuple[Column, ...], tuple[Step, ...]]:
    """The columns at these places, and the step that adds their text to the key's."""
    columns = tuple(Column(f"{key}_{at}", at=at, categorical=True) for at in places)

    def append(batch: pa.RecordBatch) -> pa.RecordBatch:
        parts = (batch[column.name] for column in columns)
        return with_columns(batch, **{key: reduce(partial(_joined, mark), parts, batch[key])})

    return columns, (Derive(append),) if columns else ()


def _joined(mark: str, first: pa.DictionaryArray, second: pa.DictionaryArray) -> pa.Array:
    """Two categorical columns as one. Each distinct pair of texts is joined once."""
    size = len(second.dictionary)
    codes = numbers(first.indices).astype(np.int64) * size + numbers(second.indices)
    pairs = pc.dictionary_encode(pa.array(codes))
    firsts, seconds = np.divmod(numbers(pairs.dictionary), size)
    texts = first.dictionary.take(firsts), second.dictionary.take(seconds)
    return categorical(pairs.indices, pc.binary_join_element_wise(*texts, mark))


def owner_columns(
    header: Header,
    headings: Sequence[str],
    when: Sequence[int],
    besides: Iterable[int],
    labels: Collection[int] = (),
) -> list[int]:
    """The column with the best of the headings, and one that tells rows of the same time apart.

    The columns in `labels` count as labels, whatever their headings are.
    """
    free = sorted(set(range(len(header.names))) - {*when, *besides})
    known = position(header, *headings, among=(at for at in free if has_values(header, at)))
    places = [] if known is None else [known]
    if not _has_repeats(header, *when, *places):
        return places
    for at in free:
        if _tells_apart(header, at, *when, *places) and (at in labels or _is_label(header, at)):
            return [*places, at]
    return places


@question
def _has_repeats(header: Header, *keys: int) -> bool:
    return 3 * header.distinct(*keys) <= 2 * len(header.sample)


@question
def _tells_apart(header: Header, at: int, *keys: int) -> bool:
    """A name recurs on every date, where the weather in words does not."""
    names, before = header.distinct(at), header.distinct(*keys)
    after = header.distinct(at, *keys)
    return 2 * after >= names * before and 10 * after >= 9 * len(header.sample)


def _is_label(header: Header, at: int) -> bool:
    name = header.names[at]
    if mentions(name, NOT_OWNERS) or not has_values(header, at):
        return False
    is_measure = holds(header, at, lambda c: is_number(c) or is_date(c) or CLOCK.fullmatch(c))
    return not is_measure or mentions(name, "id|dataid|code|number")


def name_files(
    implied: Mapping[str, str],
    daily: pa.Table,
    note: Callable[[str], None],
    *,
    key: str,
    are_unlike: Callable[[Sequence[str]], bool] = lambda files: False,
) -> dict[str, str]:
    """The series of each file that has no column to say.

    Files that imply the same name, or none, are parts of one series, as yearly or overlapping
    downloads are. If they are unlike, or give different values for the same days, they
    cannot be, and each file is a series of its own. So is each label that `Owner.unnamed` kept.

    Args:
        implied: The name that each file's heading or preamble gives, or an empty string.
        daily: `key`, which is the file and any labels, and the `value` of each `kind` and `date`.
        note: Told what was decided.
        key: `station` or `meter`.
        are_unlike: Whether some files measure different things.
    """
    parts = defaultdict(list)
    for part in pc.unique(daily[key]).to_pylist() if implied and daily.num_rows else ():
        parts[_file_of(part)].append(part)
    groups = defaultdict(list)
    for file, name in implied.items():
        groups[name].append(file)
    names = {}
    for name, files in groups.items():
        own_names = {
            part: file if len(parts[file]) < 2 else " ".join(part.split(LABEL_MARK)[1:])
            for file in files
            for part in parts[file] or [file]
        }
        names.update(dict.fromkeys(own_names, name))
        if len(own_names) == 1:
            continue
        if (unlike := are_unlike(files)) or _disagree(daily, key, list(own_names)):
            names.update(own_names)
            what = "Files" if len(own_names) == len(files) else "Groups of rows"
            cause = "differ in unit or interval" if unlike else "differ on the same days"
            note(f"{what} that name no {key} {cause}, so each is a {key} of its own.")
        elif not name and len(files) > 1:
            note(f"Files that name no {key} were read as one {key}.")
    return names


def _file_of(key: str) -> str:
    return key.partition(LABEL_MARK)[0]


def _disagree(daily: pa.Table, key: str, files: Sequence[str]) -> bool:
    if not daily.num_rows:
        return False
    rows = daily.filter(pc.is_in(daily[key], pa.array(files)))
    kinds = numbers(pc.index_in(rows["kind"], pc.unique(rows["kind"]))).astype(np.int64)
    rows = rows.append_column("day", pa.array((kinds << 32) + numbers(rows["date"])))
    by_day = Fold("day", low=("value", "min"), high=("value", "max"), files="count").table(rows)
    days = by_day.take(pc.index_in(rows["day"], by_day["day"]))
    shared = numbers(days["files"]) > 1
    differing = shared & ~np.isclose(numbers(days["low"]), numbers(days["high"]), rtol=1e-3)
    counts = Fold(key, shared=("shared", "sum"), differing=("differing", "sum")).table(
        pa.table({key: rows[key], "shared": shared * 1, "differing": differing * 1})
    )
    # Consecutive downloads may each hold a part of the day at either end.
    allowed = np.maximum(numbers(counts["shared"]) / 2, 2)
    return bool((numbers(counts["differing"]) > allowed).any())


def name_the_rest(names: Mapping[str, str], keys: pa.ChunkedArray) -> dict[str, str]:
    """Beside series that have names, the one with none needs something to be called."""
    found = {names.get(key, key) for key in pc.unique(keys)[: len(names) + 2].to_pylist()}
    if len(found) == 1:
        return dict(names)
    unnamed = [key for key, name in names.items() if not name]
    files = set(map(_file_of, unnamed))
    is_one_file = len(files) == 1 and not pc.any(pc.equal(keys, "")).as_py()
    return {**names, **dict.fromkeys([*unnamed, ""], files.pop() if is_one_file else "unnamed")}


def renamed(table: pa.Table, key: str, names: Mapping[str, str]) -> pa.Table:
    """The table with the files in its `key` column replaced by the names of their series."""
    if not names or not table.num_rows:
        return table
    places = pc.index_in(table[key], pa.array(names.keys(), pa.string()))
    series = pc.coalesce(pa.array(names.values(), pa.string()).take(places), table[key])
    return table.set_column(table.schema.get_field_index(key), key, series)


def is_several(column: pa.ChunkedArray) -> bool:
    """Whether a column names more than one series."""
    return len(column) > 1 and bool(as_mask(pc.not_equal(column, column[0])).any())
