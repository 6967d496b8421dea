"""A later run averages only the sites whose readings may have changed."""

import os
import shutil

import pytest

from airpollution import shuffle, stations
from airpollution.reading.sources import Source
from airpollution.tasks.stations.reduce import Reducer
from tests.stations.making import HEADER, everything, hourly, rows


@pytest.fixture
def again(write, tmp_path, monkeypatch):
    """Runs on sites A and B, which share nothing. Each call gives the sites that it averaged."""
    monkeypatch.setattr(shuffle, "GROUP_BYTES", 1)
    reduce, averaged = Reducer.__call__, set()

    def spy(reducer, pieces):
        averaged.update(pieces["site"].to_pylist())
        return reduce(reducer, pieces)

    def run(**options):
        fresh = stations(tmp_path / "in", **options)
        averaged.clear()
        run.results = stations(tmp_path / "in", tmp_path / "out", split_size=5000, **options)
        assert everything(run.results) == everything(fresh)
        return sorted(averaged)

    monkeypatch.setattr(Reducer, "__call__", spy)
    for site in "AB":
        write(HEADER + hourly([20] * 24, site=site), f"in/{site}.csv")
    assert run() == ["A", "B"]
    return run


def test_a_new_file_for_one_site(again, write):
    assert again() == []
    write(HEADER + hourly([40] * 24, "2020-01-02", site="B"), "in/later.csv")
    assert again() == ["B"]
    assert rows(again.results, "station_years", "site", "mean") == [("A", 20), ("B", 30)]
    assert again() == []


@pytest.mark.parametrize("site", "AB")
def test_a_removed_site_leaves_no_days(again, tmp_path, site):
    (tmp_path / f"in/{site}.csv").unlink()
    again()
    assert len(list((tmp_path / "out/station_days.parquet").iterdir())) == 1


def test_a_file_rewritten_with_its_size_and_time_put_back(again, write, tmp_path):
    before = (tmp_path / "in/A.csv").stat()
    path = write(HEADER + hourly([70] * 24), "in/A.csv")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert again() == ["A"]


def test_changed_limits_under_the_same_name(again, write):
    for limit, days_above in ((10, 1), (30, 0)):
        assert again(standard=write(f"[pm25]\ndaily = {limit}\n", "own.toml")) == ["A", "B"]
        assert rows(again.results, "station_years", "days_above") == [(days_above,)] * 2


def test_a_file_with_no_proof_of_being_unchanged(again, monkeypatch):
    monkeypatch.setattr(Source, "is_settled", lambda source: source.name != "B.csv")
    assert again() == ["B"]
    assert again() == ["B"]


def test_stored_files_that_are_gone(again, tmp_path):
    (tmp_path / "out/station_days.parquet/part-00.parquet").unlink()
    assert len(again()) == 1
    shutil.rmtree(tmp_path / "out/_partials")
    assert again() == ["A", "B"]
