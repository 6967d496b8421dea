"""Number a column's distinct values, with as little hashing as its order and size allow."""

from __future__ import annotations

from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from airpollution.arrays import Numbers, as_mask, numbers, text_bytes
from airpollution.runs import run_lengths, starts_after

# So many of the first rows show how a column is arranged.
GLIMPSE = 4096
SHORTEST_RUNS = 4
# Past this many texts, a hash table no longer fits the processor's cache.
MANY_TEXTS, PARTS = 200_000, 64


def encoded(column: pa.Array) -> pa.DictionaryArray:
    """`dictionary_encode`, with null as a value like any other, and the dictionary in any order."""
    is_text = pa.types.is_binary(column.type) or pa.types.is_string(column.type)
    if is_text and len(column) > GLIMPSE and not column.null_count:
        if is_in_runs(column):
            return _by_runs(column)
        if len(column) > MANY_TEXTS and len(pc.unique(column[:GLIMPSE])) > 0.98 * GLIMPSE:
            return _in_parts(column)
    return pc.dictionary_encode(column, null_encoding="encode")


def is_in_runs(column: pa.Array) -> bool:
    """Whether most cells repeat the one above, as the sites or countries of a sorted file do."""
    top = column[:GLIMPSE]
    return SHORTEST_RUNS * pc.not_equal(top[1:], top[:-1]).true_count < len(top)


def _by_runs(texts: pa.Array) -> pa.DictionaryArray:
    starts = starts_after(as_mask(pc.not_equal(texts[1:], texts[:-1])))
    firsts = pc.dictionary_encode(texts.take(starts))
    indices = np.repeat(numbers(firsts.indices), run_lengths(starts, len(texts)))
    return pa.DictionaryArray.from_arrays(indices, firsts.dictionary, safe=False)


def _in_parts(texts: pa.Array) -> pa.DictionaryArray:
    """Equal texts end alike, so those with each ending can have a small table of their own."""
    part = _endings(texts) % PARTS
    order = np.argsort(part, kind="stable")
    ordered = texts.take(order)
    indices = np.empty(len(texts), np.int32)
    dictionaries: list[pa.Array] = []
    for start, stop in pairwise([0, *np.bincount(part).cumsum()]):
        found = pc.dictionary_encode(ordered[start:stop])
        indices[order[start:stop]] = numbers(found.indices) + sum(map(len, dictionaries))
        dictionaries.append(found.dictionary)
    return pa.DictionaryArray.from_arrays(indices, pa.concat_arrays(dictionaries), safe=False)


def _endings(texts: pa.Array) -> Numbers:
    """A byte made of each text's last two, or 0 for a shorter one."""
    data, offsets = text_bytes(texts)
    last, before = (data.take(offsets[1:] - back, mode="clip") for back in (1, 2))
    return (last + np.uint8(10) * before) * (np.diff(offsets) > 1)
