"""The pieces that the shuffle brought together, as numpy arrays, a few whole sites at a time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from airpollution.arrays import Mask, Numbers, numbers, whole
from airpollution.runs import distinct_keys, run_lengths, run_rows, run_starts
from airpollution.tasks.stations.pieces import NO_OFFSET, Kind
from airpollution.tasks.stations.pollutants import CHANNELS

CHUNK_ROWS = 400_000


@dataclass(frozen=True)
class Readings:
    """Pieces in order of series, monitor and time. A series is one channel at one site.

    Attributes:
        pieces: An array for each fact of a piece, with its `start` and `length` in the next two.
    """

    pieces: dict[str, Numbers]
    all_times: Numbers
    all_values: Numbers

    def __len__(self) -> int:
        return len(self.pieces["series"])

    def where(self, chosen: Mask | slice) -> Readings:
        return replace(self, pieces={name: facts[chosen] for name, facts in self.pieces.items()})

    def each(self, fact: str) -> Numbers:
        """A fact of the pieces, for each reading."""
        return np.repeat(self.pieces[fact], self.pieces["length"])

    def times_and_values(self) -> tuple[Numbers, Numbers]:
        rows = run_rows(self.pieces["start"], self.pieces["length"])
        return self.all_times.take(rows), self.all_values.take(rows)

    def chunks(self) -> Iterator[Readings]:
        """Whole series in lots that fit the processor's cache."""
        starts = run_starts(self.pieces["series"])
        rows_before = (self.pieces["length"].cumsum() - self.pieces["length"])[starts]
        for first, end in pairwise([*starts[run_starts(rows_before // CHUNK_ROWS)], len(self)]):
            yield self.where(slice(first, end))


def ranked(texts: pa.ChunkedArray) -> tuple[pa.Array, Numbers]:
    """The distinct texts in order, and each row's position among them."""
    encoded = pc.dictionary_encode(whole(texts))
    order = numbers(pc.sort_indices(encoded.dictionary))
    return encoded.dictionary.take(order), np.argsort(order).take(numbers(encoded.indices))


def unpack(table: pa.Table, site: Numbers) -> Readings:
    """Put pieces in order, and settle what only a whole series can show."""
    facts = ("kind", "utc_offset", "first", "last", "at_midnight")
    pieces = {name: numbers(table[name]) for name in facts}
    pieces["series"] = site * CHANNELS + numbers(table["channel"])
    monitors, monitor = ranked(table["monitor"])
    pieces["monitor"] = distinct_keys(pieces["series"] * len(monitors) + monitor)[1]
    pieces["length"] = numbers(pc.list_value_length(table["times"])).astype(np.int64)
    pieces["start"] = pieces["length"].cumsum() - pieces["length"]
    order = np.argsort((pieces["monitor"] << 32) + pieces["first"])
    pieces = {name: values[order] for name, values in pieces.items()}
    _settle_offsets(pieces)
    _settle_kinds(pieces)
    times, values = (numbers(whole(table[name]).flatten()) for name in ("times", "values"))
    return Readings(pieces, times, values)


def _settle_offsets(pieces: dict[str, Numbers]) -> None:
    """Where any stamp of a series lacks an offset, the clock is all that its stamps share."""
    starts = run_starts(pieces["series"])
    lacking = np.logical_or.reduceat(pieces["utc_offset"] == NO_OFFSET, starts)
    pieces["utc_offset"][np.repeat(lacking, run_lengths(starts, len(pieces["series"])))] = 0


def _settle_kinds(pieces: dict[str, Numbers]) -> None:
    """A monitor that only ever reports at midnight gives daily means."""
    kind = pieces["kind"]
    groups, group = distinct_keys(pieces["monitor"] * len(Kind) + kind)
    has_hours = np.bincount(group, ~pieces["at_midnight"]) > 0
    first = np.full(len(groups), np.iinfo(np.int32).max, np.int32)
    np.minimum.at(first, group, pieces["first"])
    has_days = np.bincount(group, pieces["last"] > first[group]) > 0
    daily = (kind < Kind.MEAN) & ~has_hours[group] & (has_days[group] | (kind == Kind.DATED))
    pieces["ends"] = kind == Kind.END
    pieces["kind"] = np.where(daily, Kind.MEAN, kind)
