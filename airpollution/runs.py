"""Runs of equal neighbours. Rows that come in long runs need seldom be sorted or hashed."""

from __future__ import annotations

import numpy as np

from airpollution.arrays import Mask, Numbers


def starts_after(differs: Mask) -> Numbers:
    """Where runs start, given whether each row differs from the next."""
    return np.flatnonzero(np.concatenate([[True], differs]))


def run_starts(keys: Numbers) -> Numbers:
    """Where each run of equal keys starts."""
    return starts_after(keys[1:] != keys[:-1])[: len(keys)]


def run_lengths(starts: Numbers, total: int) -> Numbers:
    lengths = np.empty_like(starts)
    np.subtract(starts[1:], starts[:-1], out=lengths[:-1])
    lengths[-1:] = total - starts[-1:]
    return lengths


def run_rows(starts: Numbers, lengths: Numbers) -> Numbers:
    """The row numbers of these runs, one run after another."""
    rows = np.repeat(starts - (lengths.cumsum() - lengths), lengths)
    rows += np.arange(len(rows))
    return rows


def run_counts(truths: Mask, starts: Numbers) -> Numbers:
    """How many of each run's rows are true."""
    return np.add.reduceat(truths, starts, dtype=np.int64)


def run_means(values: Numbers, starts: Numbers) -> Numbers:
    """The mean of each run."""
    return np.add.reduceat(values, starts) / run_lengths(starts, len(values))


def run_totals(values: Numbers, starts: Numbers) -> tuple[Numbers, Numbers]:
    """The sum and the count of each run's values that are not NaN."""
    known = ~np.isnan(values)
    return np.add.reduceat(np.where(known, values, 0), starts), run_counts(known, starts)


def distinct_keys(keys: Numbers) -> tuple[Numbers, Numbers]:
    """The distinct keys in order, and each row's position among them."""
    starts = run_starts(keys)
    distinct, positions = np.unique(keys[starts], return_inverse=True)
    return distinct, np.repeat(positions, run_lengths(starts, len(keys)))
