"""Rows numbered by their keys, so that numpy can aggregate them without sorting."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pyarrow as pa

from airpollution.arrays import Numbers, categorical, numbers, renumbered
from airpollution.distinct import encoded

SMALL = 4096


@dataclass(frozen=True)
class Groups:
    """Each row's group number, below `size`. Some numbers may have no row."""

    ids: Numbers
    size: int
    keys_of: Callable[[Numbers], list[pa.Array]]

    def present(self) -> Numbers:
        """The numbers of the groups that have a row."""
        seen = np.zeros(self.size, np.bool_)
        seen[self.ids] = True
        return np.flatnonzero(seen)


def group(keys: Sequence[pa.Array], rows: int) -> Groups:
    """Number the rows by these key columns."""
    varying = [_numbered(key) for key in keys if rows and not _is_constant(key)]
    groups = (
        reduce(_paired, varying) if varying else Groups(np.zeros(rows, np.intp), 1, lambda _: [])
    )

    def keys_of(found: Numbers) -> list[pa.Array]:
        others, first_row = iter(groups.keys_of(found)), np.zeros(len(found), np.int8)
        return [
            key.take(first_row) if not rows or _is_constant(key) else next(others) for key in keys
        ]

    return Groups(groups.ids, groups.size, keys_of)


def _is_constant(key: pa.Array) -> bool:
    if key.null_count:
        return key.null_count == len(key)
    return pa.types.is_dictionary(key.type) and len(key.dictionary) == 1


def _is_dense(size: int, rows: int) -> bool:
    """Whether an array with a slot for every possible key is cheaper than hashing."""
    return size <= 4 * rows + SMALL


def _numbered(key: pa.Array) -> Groups:
    if not key.null_count and (pa.types.is_integer(key.type) or pa.types.is_date32(key.type)):
        values = numbers(key)
        low, high = int(values.min()), int(values.max())
        if _is_dense(high - low, len(key)) and high < 2**62:
            base = 0 if 0 <= low <= high - low + SMALL else low
            ids = values.astype(np.intp, copy=False)
            return Groups(
                ids - base if base else ids,
                high - base + 1,
                lambda found: [pa.array((found + base).astype(values.dtype)).view(key.type)],
            )
    if pa.types.is_dictionary(key.type):
        return _categories(key)
    distinct = encoded(key)
    ids = numbers(distinct.indices).astype(np.intp)
    return Groups(ids, len(distinct.dictionary), lambda found: [distinct.dictionary.take(found)])


def _categories(key: pa.DictionaryArray) -> Groups:
    # A dictionary may hold a value twice, or a null, and its indices may be null too.
    values, indices = key.dictionary, key.indices.cast(pa.int32())
    if indices.null_count:
        indices = indices.fill_null(len(values))
        values = pa.concat_arrays([values, pa.nulls(1, values.type)])
    distinct, ids = _numbered(values), numbers(indices)

    def keys_of(found: Numbers) -> list[pa.Array]:
        used, places = renumbered(found)
        return [categorical(places, distinct.keys_of(used)[0])]

    return Groups(distinct.ids.take(ids), distinct.size, keys_of)


def _paired(outer: Groups, inner: Groups) -> Groups:
    def keys_of(found: Numbers) -> list[pa.Array]:
        return outer.keys_of(found // inner.size) + inner.keys_of(found % inner.size)

    if outer.size * inner.size > SMALL and (merged := _following(outer, inner)):
        return merged
    ids = outer.ids * inner.size
    ids += inner.ids
    if _is_dense(outer.size * inner.size, len(ids)):
        return Groups(ids, outer.size * inner.size, keys_of)
    used = _numbered(pa.array(ids))
    return Groups(used.ids, used.size, lambda found: keys_of(numbers(used.keys_of(found)[0])))


def _following(outer: Groups, inner: Groups) -> Groups | None:
    """The outer groups, if they settle the inner ones, as a country's name settles its code."""
    inner_of = np.zeros(outer.size, np.intp)
    # Most pairs of keys fail on the first rows.
    for rows in (slice(SMALL), slice(None)):
        inner_of[outer.ids[rows]] = inner.ids[rows]
        if (inner_of.take(outer.ids[rows]) != inner.ids[rows]).any():
            return None
    return Groups(
        outer.ids, outer.size, lambda found: outer.keys_of(found) + inner.keys_of(inner_of[found])
    )
