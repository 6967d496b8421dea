"""Results depend on the readings alone: not on files, splits, order, reuse or where tasks run."""

import gzip
import random
from collections import defaultdict
from datetime import datetime, timedelta
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from airpollution import shuffle, stations
from airpollution.shelf import Shelf
from airpollution.tasks.stations import readings
from tests.stations.making import HEADER, everything, hourly, rows


def invented(seed):
    """Readings of three sites, with gaps, second monitors, half hours and revised values."""
    chance = random.Random(seed)
    return [
        (site, datetime(2019, 12, 30) + timedelta(minutes=minute), pollutant, value, monitor)
        for site in "ABC"
        for pollutant in ("pm25", "ozone")
        for monitor in range(chance.randint(1, 2))
        for minute in range(0, 4 * 24 * 60, chance.choice([30, 60]))
        for value in [
            round(chance.uniform(-2, 90), 1) for _ in range(chance.choice([0, 1, 1, 1, 2]))
        ]
    ]


def by_definition(readings):
    monitors, hours, days = defaultdict(set), defaultdict(list), defaultdict(list)
    for site, time, pollutant, value, monitor in readings:
        monitors[site, pollutant, time.date(), time.hour, monitor].add((time, value))
    for key, distinct in monitors.items():
        hours[key[:4]].append(fmean(value for _, value in distinct))
    for key, means in hours.items():
        days[key[:3]].append(fmean(means))
    return {key: fmean(means) for key, means in days.items() if len(means) >= 18}


def saved(folder, files):
    folder.mkdir()
    for number, part in enumerate(files):
        lines = [f"{s},{t},{p},{v},ug/m3,{m},{s} on {t:%F}\n" for s, t, p, v, m in part]
        text = "".join(["site,time,pollutant,value,unit,monitor,site_name\n", *lines])
        (folder / f"{number}.csv").write_text(text)
    return folder


@settings(max_examples=6)
@given(st.integers(0, 10**6), st.integers(4000, 40_000))
def test_any_arrangement_gives_the_defined_means(tmp_path_factory, seed, split_size):
    folder, chance = tmp_path_factory.mktemp("cuts"), random.Random(seed)
    original = invented(seed)
    mixed = original + chance.sample(original, 300)
    chance.shuffle(mixed)
    cut = chance.randrange(1, len(mixed))
    whole = stations(saved(folder / "whole", [original]))
    pieces = stations(saved(folder / "cut", [mixed[:cut], mixed[cut:]]), split_size=split_size)
    assert everything(pieces) == everything(whole)
    found = rows(whole, "station_days where valid", "site", "pollutant", "date", "mean")
    assert {row[:3]: row[3] for row in found} == pytest.approx(by_definition(original))


def test_small_groups_and_chunks_change_nothing(tmp_path, monkeypatch):
    folder = saved(tmp_path / "in", [invented(1)])
    expected = everything(stations(folder))
    monkeypatch.setattr(shuffle, "GROUP_BYTES", 1)
    monkeypatch.setattr(readings, "CHUNK_ROWS", 1)
    results = stations(folder, tmp_path / "out")
    assert len(list((tmp_path / "out" / "station_days.parquet").iterdir())) == 3
    assert everything(results) == expected


def test_workers_need_not_share_the_shelf(tmp_path, monkeypatch):
    folder = saved(tmp_path / "in", [invented(2)])
    expected = everything(stations(folder))
    reduce_group, carried = shuffle.Group.reduced, []

    def spy(group, reduce):
        carried.append(group.rows is not None)
        return reduce_group(group, reduce)

    monkeypatch.setattr(shuffle, "GROUP_BYTES", 1)
    monkeypatch.setattr(shuffle.Group, "reduced", spy)
    monkeypatch.setattr(Shelf, "is_shared", False)
    assert everything(stations(folder)) == expected
    assert carried == [True] * 3


def test_local_processes_agree_with_threads(tmp_path):
    folder = saved(tmp_path / "in", [invented(3)])
    assert everything(stations(folder, workers=2)) == everything(stations(folder))


def test_a_later_run_reuses_parts_and_equals_a_fresh_one(write, tmp_path):
    write(gzip.compress((HEADER + hourly([10] * 12)).encode()), "in/morning.csv.gz")
    stations(tmp_path / "in", tmp_path / "out")
    write(HEADER + hourly([30] * 12, "2020-01-01T12:00"), "in/evening.csv")
    again = stations(tmp_path / "in", tmp_path / "out", standard="us")
    assert any(note.startswith("Reused") for note in again.manifest.notes)
    assert again.manifest.options["standard"] == "us"
    assert rows(again, "station_years", "mean", "days_above") == [(20, 0)]
    assert everything(again) == everything(stations(tmp_path / "in", standard="us"))
