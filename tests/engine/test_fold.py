"""Folds against DuckDB, across partition counts."""

from datetime import date, timedelta

import dask.bag
import duckdb
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from airpollution import Fold, JobError

SCHEMA = pa.schema(
    {"n": pa.int64(), "day": pa.date32(), "name": pa.string(), "x": pa.float64(), "t": pa.int64()}
)
ROWS = st.tuples(
    st.sampled_from([None, -1, 0, 3, 10**15]),
    st.integers(-3, 3).map(lambda days: date(1970, 1, 1) + timedelta(days)),
    st.sampled_from([None, "", "a", "b"]),
    st.none() | st.integers(-8, 8).map(lambda quarters: quarters / 4),
    st.integers(-5, 5),
)
AGGREGATES = {
    "count(*)": "count",
    "count(x)": ("x", "count"),
    "sum(x)": ("x", "sum"),
    "sum(t)": ("t", "sum"),
    "min(x)": ("x", "min"),
    "max(x)": ("x", "max"),
    "max(name)": ("name", "max"),
    "min(day)": ("day", "min"),
    "avg(x)": ("x", "mean"),
    "var_samp(x)": ("x", "variance"),
    "first(t order by x desc, t) filter (x is not null)": ("x", "argmax", "t"),
    "first(day order by x, day) filter (x is not null)": ("x", "argmin", "day"),
}


def folded(fold, table, partitions):
    batches = table.to_batches(max_chunksize=-(-len(table) // partitions))
    bag = dask.bag.from_sequence(batches, partition_size=1)
    bag = bag.map(fold.partials).flatten().foldby(fold.key, fold.merge, split_every=2)
    [(_, partial)] = bag.compute(scheduler="sync")
    return partial.result()


@given(
    st.lists(ROWS, min_size=1, max_size=30),
    st.lists(st.sampled_from(["n", "day", "name"]), unique=True),
    st.integers(1, 5),
    st.booleans(),
)
def test_every_aggregate_agrees_with_sql(rows, keys, partitions, categorical):
    table = pa.table(list(zip(*rows, strict=True)), schema=SCHEMA)
    order = f"order by {', '.join(keys)}" if keys else ""
    query = f"select {', '.join([*keys, *AGGREGATES])} from rows group by all {order}"
    expected = duckdb.from_arrow(table).query("rows", query).fetchall()
    if categorical:
        table = table.set_column(2, "name", table["name"].dictionary_encode())
    found = folded(Fold(*keys, **AGGREGATES), table, partitions)
    assert [tuple(row.values()) for row in found.to_pylist()] == [
        tuple(pytest.approx(cell) if isinstance(cell, float) else cell for cell in row)
        for row in expected
    ]


@pytest.mark.parametrize("partitions", [1, 2, 4])
def test_the_whole_row_at_the_maximum(partitions):
    table = pa.table({"k": [1, 1, 1, 2], "who": ["c", "b", "a", "d"], "x": [5, 5, 4, -1]})
    assert folded(Fold("k", row=("x", "argmax")), table, partitions)["row"].to_pylist() == [
        {"k": 1, "who": "b", "x": 5},
        {"k": 2, "who": "d", "x": -1},
    ]


def test_a_million_keys():
    keys = np.random.default_rng(1).permutation(2_000_000) % 1_000_000
    table = pa.table({"a": keys * 1009, "b": keys % 977, "x": keys})
    found = folded(Fold("a", "b", total=("x", "sum")), table, 7)
    assert np.array_equal(found["total"], 2 * np.arange(1_000_000))


def test_variance_does_not_cancel():
    table = pa.table({"x": [1e9 + 4, 1e9 + 7, 1e9 + 13, 1e9 + 16]})
    assert folded(Fold(v=("x", "variance")), table, 2)["v"].to_pylist() == [30]


def test_mistakes_are_named():
    with pytest.raises(JobError, match="how is one of"):
        Fold("k", m=("x", "median"))
    with pytest.raises(JobError, match="needs the column k; there are x"):
        Fold("k").table(pa.table({"x": [1]}))
    with pytest.raises(JobError, match="too large"):
        Fold(total=("x", "sum")).table(pa.table({"x": [2**62, 2**62]}))


@pytest.mark.parametrize("strays", [[], [10], [9000]], ids=["none", "early", "late"])
def test_a_key_that_mostly_follows_another(strays):
    sites = np.arange(10_000) % 500
    regions = sites // 3
    regions[strays] += 1
    table = pa.table({"site": sites, "region": pa.array(regions.astype(str)).dictionary_encode()})
    query = "select site, region::text, count(*) from rows group by all order by all"
    found = folded(Fold("site", "region", rows="count"), table, 1)
    expected = duckdb.from_arrow(table).query("rows", query).fetchall()
    assert [tuple(row.values()) for row in found.to_pylist()] == expected
