"""The map side: readings become pieces, each one monitor's times and values in a single row."""

from __future__ import annotations

from datetime import datetime
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from airpollution.arrays import SECONDS_A_DAY, Mask, Numbers, decoded, numbers
from airpollution.runs import run_lengths, run_rows, run_starts, starts_after
from airpollution.shuffle import buckets, by_bucket

# Times are kept as 32-bit seconds from the start of 2000, which is enough for these years.
EPOCH_DAY = 10_957
TIME_SPAN = (datetime(1950, 1, 1), datetime(2060, 1, 1))
NO_OFFSET = -(2**31)
SITE_FACTS = ("name", "latitude", "longitude")
MONITOR_COLUMNS = ("monitor", "monitor_code")


class Kind(IntEnum):
    """What a reading's stamp and value stand for."""

    START = 0
    END = 1
    DATED = 2  # as START, from a file whose first stamps have no time of day
    MEAN = 3
    MAX_8H = 4
    MAX_1H = 5


def value_suffixes(batch: pa.RecordBatch) -> list[str]:
    """A row holds one or more values, each with a `channel`, `kind` and `value` of one suffix."""
    return [name.removeprefix("value") for name in batch.schema.names if name.startswith("value")]


def pack(batch: pa.RecordBatch) -> pa.Table | None:
    """A batch's readings as pieces, arranged for the shuffle."""
    facts = ("site", "time", "utc_offset", *SITE_FACTS, *MONITOR_COLUMNS)
    shared = {name: batch[name] for name in facts if name in batch.schema.names}
    pieces = []
    for suffix in value_suffixes(batch):
        own = {name: batch[name + suffix] for name in ("channel", "kind", "value")}
        rows = pa.record_batch(shared | own)
        if (absent := np.isnan(numbers(rows["value"]))).any():
            rows = rows.filter(~absent)
        if len(rows):
            pieces.append(_pieces(rows))
    if not pieces:
        return None
    rows = pieces[0] if len(pieces) == 1 else pa.concat_batches(pieces)
    return by_bucket(rows, buckets(rows["site"]))


def _pieces(rows: pa.RecordBatch) -> pa.RecordBatch:
    names = rows.schema.names
    monitors = [name for name in MONITOR_COLUMNS if name in names]
    offsets = rows["utc_offset"].cast(pa.int32()).fill_null(NO_OFFSET)
    keys = [rows[name] for name in ("site", "channel", "kind", *monitors)]
    order, starts = _gathered([*keys, offsets])
    lengths = run_lengths(starts, len(rows))

    times = (numbers(rows["time"]) - EPOCH_DAY * SECONDS_A_DAY).astype(np.int32).take(order)
    last = np.maximum.reduceat(times, starts)
    latest = np.flatnonzero(times == np.repeat(last, lengths))
    # Each piece takes its site's name and place from its latest reading, wherever files are cut.
    latest = order[latest[np.searchsorted(latest, starts)]]

    def text(name: str) -> pa.Array:
        return decoded(rows[name].take(latest)) if name in names else pa.repeat("", len(starts))

    bounds = pa.array(np.append(starts, len(rows)).astype(np.int32))
    in_day = times // SECONDS_A_DAY * SECONDS_A_DAY != times
    columns = {
        **{name: text(name) for name in ("site", *SITE_FACTS)},
        "monitor": pc.binary_join_element_wise(*map(text, MONITOR_COLUMNS), " "),
        "channel": rows["channel"].take(latest),
        "kind": rows["kind"].take(latest),
        "utc_offset": offsets.take(latest),
        "first": np.minimum.reduceat(times, starts),
        "last": last,
        "at_midnight": ~np.logical_or.reduceat(in_day, starts),
        "times": pa.ListArray.from_arrays(bounds, times),
        "values": pa.ListArray.from_arrays(bounds, numbers(rows["value"]).take(order)),
    }
    return pa.record_batch(columns)


def _gathered(keys: list[pa.Array]) -> tuple[Numbers, Numbers]:
    """An order of the rows by the first key's bucket, then every key, and where groups start."""
    differs = np.zeros(len(keys[0]) - 1, bool)
    varied = []
    for column in keys:
        if (changes := _changes(column)).any():
            differs |= changes
            varied.append(column)
    runs = starts_after(differs)
    group, count = buckets(keys[0].take(runs)), 0
    for column in varied:
        encoded = pc.dictionary_encode(column.take(runs))
        group = group * len(encoded.dictionary) + numbers(encoded.indices)
        if (count := int(group.max()) + 1) > 2**32:
            group = np.unique(group, return_inverse=True)[1]
    # numpy sorts 16-bit keys by counting, in linear time.
    order = np.argsort(group.astype(np.uint16) if count <= 2**16 else group, kind="stable")
    lengths = run_lengths(runs, len(keys[0]))[order]
    return run_rows(runs[order], lengths), (lengths.cumsum() - lengths)[run_starts(group[order])]


def _changes(column: pa.Array) -> Mask:
    codes = numbers(column.indices if pa.types.is_dictionary(column.type) else column)
    return codes[1:] != codes[:-1]
