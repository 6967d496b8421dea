"""Bring all rows of each key together on the workers, for results too large for one process.

The map side stores each table with one record batch for each hash bucket of the key. The reduce
side is a bag with a partition for each group of buckets, which reads only its own batches.
"""

from __future__ import annotations

import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Protocol

import dask.bag
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from airpollution.arrays import Numbers, numbers
from airpollution.parquet import parquet_bytes
from airpollution.spill import save

if TYPE_CHECKING:
    from airpollution.cluster import Cluster
    from airpollution.shelf import Shelf
    from airpollution.spill import Parts

BUCKETS = 64
GROUP_BYTES = 8 * 2**20
_INDEX = b"buckets"
# The file that holds each of a group's tables.
Files = dict[str, str]


class Reducer(Protocol):
    """Makes tables of a group's rows, which come in any order. Its `repr` holds all its options."""

    @property
    def stored(self) -> Collection[str]:
        """The tables that grow with the input, which workers write as parts of the results."""

    def __call__(self, rows: pa.Table, /) -> Mapping[str, pa.Table]: ...


def buckets(keys: pa.Array) -> Numbers:
    """The bucket of each text key, which is the same in every process and run."""
    encoded = pc.dictionary_encode(keys)
    hashes = map(zlib.crc32, encoded.dictionary.cast(pa.binary()).to_pylist())
    return (np.fromiter(hashes, np.int64) % BUCKETS).take(numbers(encoded.indices))


def by_bucket(rows: pa.RecordBatch, bucket: Numbers) -> pa.Table:
    """The rows as a part for `Spill`. Rows that are already in bucket order are not copied."""
    if (bucket[1:] < bucket[:-1]).any():
        rows = rows.take(np.argsort(bucket, kind="stable"))
    used, counts = np.unique(bucket, return_counts=True)
    batches = [rows.slice(end - n, n) for end, n in zip(counts.cumsum(), counts, strict=True)]
    sizes = [(int(number), batch.nbytes) for number, batch in zip(used, batches, strict=True)]
    return pa.Table.from_batches(batches).replace_schema_metadata({_INDEX: json.dumps(sizes)})


@dataclass(frozen=True)
class Group:
    """Some buckets: their record batches in each part, or the rows if workers cannot read them."""

    number: int
    shelf: Shelf
    batches: dict[str, list[int]]
    rows: pa.Table | None = None

    def read(self) -> pa.Table:
        if self.rows is not None:
            return self.rows
        found: list[pa.RecordBatch] = []
        for name, positions in self.batches.items():
            with self.shelf.open(name) as file:
                found.extend(map(pa.ipc.open_file(file).get_batch, positions))
        return pa.Table.from_batches(found).combine_chunks()

    def reduced(self, reducer: Reducer) -> Files:
        """Reduce the rows, and leave each table on the shelf."""
        files = {}
        for name, table in reducer(self.read()).items():
            if name in reducer.stored:
                files[name] = f"{name}.parquet/part-{self.number:02}.parquet"
                self.shelf.put(files[name], parquet_bytes(table))
            else:
                files[name] = f"_partials/reduced-{self.number:02}-{name}.arrow"
                save(self.shelf, files[name], table)
        return files


def reduce_groups(
    groups: Sequence[Group], cluster: Cluster, reducer: Reducer, label: str
) -> Iterator[Files]:
    # Rows that have to pass through the client do so a few groups at a time.
    is_shared = all(group.shelf.is_shared for group in groups)
    at_once = BUCKETS if is_shared else cluster.threads
    for first in range(0, len(groups), at_once):
        wave = groups[first : first + at_once]
        if not is_shared:
            wave = [replace(group, rows=group.read()) for group in wave]
        bag = dask.bag.from_delayed([dask.delayed([group], traverse=False) for group in wave])
        yield from cluster.compute(bag.map(Group.reduced, reducer), label=label)[0]


def groups_of(parts: Parts, as_one: bool) -> list[Group]:
    """The buckets in groups of about `GROUP_BYTES`, or all in one."""

    def index(name: str) -> list[tuple[int, int]]:
        with parts.shelf.open(name) as file:
            return json.loads(pa.ipc.open_file(file).schema.metadata[_INDEX])

    indexes = dict(zip(parts.names, parts.shelf.map(index, parts.names), strict=True))
    sizes: Counter[int] = Counter()
    for entries in indexes.values():
        sizes.update(dict(entries))

    group_of, number, filled = {}, 0, 0
    for bucket in sorted(sizes):
        if filled and filled + sizes[bucket] > GROUP_BYTES and not as_one:
            number, filled = number + 1, 0
        group_of[bucket] = number
        filled += sizes[bucket]

    batches: dict[int, dict[str, list[int]]] = defaultdict(dict)
    for name, entries in indexes.items():
        for position, (bucket, _) in enumerate(entries):
            batches[group_of[bucket]].setdefault(name, []).append(position)
    return [Group(number, parts.shelf, batches[number]) for number in sorted(batches)]
