from collections import defaultdict
from datetime import datetime, timedelta
from importlib.resources import files
from itertools import groupby
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from airpollution import InputError, electricity

SAMPLE = files("airpollution") / "samples" / "electricity.csv"
START = datetime(2023, 1, 1)


def readings(values, first=START, minutes=60, heading="load"):
    times = (first + timedelta(minutes=minutes * step) for step in range(len(values)))
    return f"time,{heading}\n" + "".join(f"{t},{v}\n" for t, v in zip(times, values, strict=True))


def rows(paths, columns="meter, year, peak", **options):
    table = electricity(paths, **options).query(f"select {columns} from peaks")
    return [tuple(row.values()) for row in table.to_pylist()]


def test_the_sample_prints_what_hadoop_would(cli):
    assert cli("electricity", SAMPLE).stdout == "2022\t1800\n2023\t1750\n2024\t1900\n"


def test_several_meters_add_a_first_column(cli, write):
    path = write("meter,year,month,kwh\nB,2023,1,-2.5\nA,2023,1,7\nB,2023,2,-3\n")
    assert cli("electricity", path).stdout == "A\t2023\t7\nB\t2023\t-2.5\n"


def test_bad_usage_and_bad_input_have_their_own_status(cli, write):
    cli("electricity", status=2)
    assert cli("electricity", write("2023,13,x\n"), status=1).stdout == ""


def test_the_samples_figures_by_hand():
    assert rows(SAMPLE, "peak_time, mean, load_factor, coverage")[0] == (
        datetime(2022, 4, 1),
        1450,
        1450 / 1800,
        pytest.approx(4 / 12),
    )


@pytest.mark.parametrize("header", ["", "year,month,consumption\n"])
def test_malformed_lines_are_rejected_wherever_they_stand(write, header):
    faults = ["2023,01,abc", "last,winter,n/a?", "2023,13,900", "2023,05,", "2023,06"]
    text = "".join(f"{fault}\n2023,01,5\n2023,02,6\n" for fault in faults)
    results = electricity(write(header + text), summaries=False)
    assert results.arrow("rejects")["text"].to_pylist() == faults
    assert results.arrow("peaks")["peak"].to_pylist() == [6]


def test_overlapping_downloads_count_each_time_once(write):
    values = [hour % 7 for hour in range(240)]
    early = write(readings(values[:150]), "early.csv")
    late = write(readings(values[30:], START + timedelta(hours=30)), "late.csv")
    assert rows([early, late], "readings, mean, coverage, peak_time") == [
        (240, pytest.approx(sum(values) / 240), pytest.approx(240 / 8760), datetime(2023, 1, 1, 6))
    ]


def test_coverage_leaves_out_gaps_and_follows_a_change_of_interval(write):
    hourly = readings([1] * 48)
    quarters = readings([1] * 96, datetime(2023, 6, 1), minutes=15).partition("\n")[2]
    assert rows(write(hourly + quarters), "coverage") == [(pytest.approx(3 / 365),)]


def test_coverage_of_dated_months_leaves_out_a_missing_one(write):
    path = write("date,kwh\n2023-01-01,1\n2023-02-01,1\n2023-03-01,1\n2023-05-01,1\n")
    assert rows(path, "coverage, precision") == [(pytest.approx(4 / 12), "month")]


def test_the_load_duration_curve_by_hand(write):
    curve = electricity(write(readings([10, 40, 20, 30]))).arrow("load_duration")["consumption"]
    assert [curve[percent].as_py() for percent in (0, 25, 26, 50, 75, 100)] == [
        40,
        40,
        30,
        30,
        20,
        10,
    ]


@pytest.mark.parametrize(
    ("headings", "second_start", "names"),
    [
        (("AEP_MW", "DOM_MW"), datetime(2023, 6, 1), ("AEP", "DOM")),
        (("usage (kWh)", "usage (Wh)"), datetime(2023, 6, 1), ("a.csv", "b.csv")),
        (("usage", "usage"), START, ("a.csv", "b.csv")),
    ],
)
def test_files_of_different_meters_are_kept_apart(write, headings, second_start, names):
    first = write(readings([5] * 96, heading=headings[0]), "a.csv")
    second = write(readings([9] * 96, second_start, heading=headings[1]), "b.csv")
    assert rows([first, second]) == [(names[0], 2023, 5), (names[1], 2023, 9)]


@pytest.mark.parametrize("heading", ["feeder", "dataid", "type"])
@pytest.mark.parametrize("hours", [30, 150])
def test_meters_under_an_unknown_heading_are_kept_apart(write, heading, hours):
    blocks = {"north": readings([5] * hours), "south": readings([9] * hours)}
    lines = [f"{name},{line}\n" for name, text in blocks.items() for line in text.splitlines()[1:]]
    path = write(f"{heading},time,load\n" + "".join(lines))
    assert rows(path, split_size=900) == [("north", 2023, 5), ("south", 2023, 9)]


def test_one_meter_in_two_units_is_refused(write):
    path = write("meter,date,usage,unit\nA,2023-01-01,5,kWh\nA,2023-01-02,900,Wh\n")
    with pytest.raises(InputError, match="A has readings in Wh and in kWh"):
        electricity(path)


def test_a_running_total_is_not_consumption(write):
    totals = [5000 + hour * hour for hour in range(30)]
    with pytest.raises(InputError, match="running total"):
        electricity(write(readings(totals, heading="energy (kWh)")))


def test_a_second_run_with_another_file_equals_a_fresh_one(write, tmp_path):
    first = write(readings([1, 2, 3]), "in/a.csv")
    electricity(first.parent, tmp_path / "out")
    write(readings([3, 8], START + timedelta(hours=2)), "in/b.csv")
    assert rows(first.parent, "peak, readings, mean", out=tmp_path / "out") == [(8, 4, 3.5)]


@settings(max_examples=15)
@given(
    months=st.lists(
        st.tuples(st.integers(2020, 2022), st.integers(1, 12), st.integers(-5, 5)), min_size=1
    ),
    split_size=st.integers(15, 200),
)
def test_the_earliest_peak_wins_wherever_the_file_is_cut(tmp_path_factory, months, split_size):
    path = tmp_path_factory.mktemp("peaks") / "months.csv"
    path.write_text("".join(f"{year},{month},{value}\n" for year, month, value in months))
    best = {y: (y, v, m) for y, m, v in sorted(months, key=lambda r: (r[0], r[2], -r[1]))}
    assert rows(path, "year, peak, month(peak_time)", split_size=split_size) == list(best.values())


def test_monthly_totals_are_not_compared_with_hourly_readings(write):
    hourly = write(readings([1, 2]), "hourly.csv")
    monthly = write("2023,1,900\n", "monthly.csv")
    assert rows([hourly, monthly]) == [("hourly.csv", 2023, 2), ("unnamed", 2023, 900)]


def test_monthly_files_with_and_without_a_header_are_one_meter(write):
    paths = [write("year,month,kwh\n2023,1,5\n", "a.csv"), write("2023,2,9\n", "b.csv")]
    assert rows(paths) == [("", 2023, 9)]


@settings(max_examples=15)
@given(
    st.lists(st.tuples(st.sampled_from("AB"), st.integers(-400, 400), st.integers(0, 5))),
    st.integers(100, 2000),
)
def test_timed_readings_in_any_order_and_with_repeats(tmp_path_factory, given_rows, split_size):
    given_rows = [("A", 1, 3), ("B", 1, 3), *given_rows, *given_rows[::3]]
    by_time, lines = defaultdict(list), ["meter,time,load\n"]
    for meter, step, load in given_rows:
        time = datetime(1970, 1, 1) + timedelta(hours=7 * step)
        by_time[meter, time].append(load)
        lines.append(f"{meter},{time},{load}\n")
    expected = []
    for year, keys in groupby(sorted(by_time), lambda key: (key[0], key[1].year)):
        loads = {time: by_time[meter, time] for meter, time in keys}
        peak_time = max(loads, key=lambda time: max(loads[time]))
        mean = pytest.approx(fmean(map(fmean, loads.values())))
        expected.append((*year, peak_time, len(loads), mean))

    path = tmp_path_factory.mktemp("timed") / "meters.csv"
    path.write_text("".join(lines))
    assert rows(path, "meter, year, peak_time, readings, mean", split_size=split_size) == expected


def test_a_later_file_that_parts_two_meters_undoes_what_was_stored(write, tmp_path):
    write(readings([1] * 96), "in/a.csv")
    write(readings([2] * 96, START + timedelta(days=10)), "in/b.csv")
    assert rows(tmp_path / "in", "readings, mean", out=tmp_path / "out") == [(192, 1.5)]
    write(readings([3] * 96), "in/c.csv")
    again = rows(tmp_path / "in", "meter, readings, mean", out=tmp_path / "out")
    assert again == [("a.csv", 96, 1), ("b.csv", 96, 2), ("c.csv", 96, 3)]


def test_a_meter_named_by_one_files_heading_and_by_anothers_rows(write, monkeypatch):
    monkeypatch.setattr("airpollution.shuffle.GROUP_BYTES", 1)
    by_heading = readings([5] * 48, heading="AEP_MW")
    by_rows = "meter,time,MW\n" + "".join(f"AEP,{row}\n" for row in by_heading.splitlines()[1:])
    files = [write(by_heading, "a.csv"), write(by_rows, "b.csv")]
    assert rows(files, "meter, readings") == [("AEP", 48)]
