"""A small file is read as it would be alone, whatever is parsed with it."""

from dataclasses import replace
from datetime import date

import pyarrow as pa
import pytest
from pandas.testing import assert_frame_equal

import airpollution
from airpollution import Column, Derive, InputError, Layout
from airpollution.evidence import any_cell, question
from tests.engine.support import filtered, read, rejects

HOURS = "site,date,hour,pm25\n"
PAIRS = {
    "a unit that only the second file states": (
        "weather",
        "station,date,temperature,unit\nA,2024-01-01,5,\n",
        "station,date,temperature,unit\nB,2024-01-01,32,F\n",
        "select celsius from days order by station",
        [5, 0],
    ),
    "a row of units that only the second file has": (
        "weather",
        "station,date,temperature\nA,2024-01-01,5\n",
        "station,date,temperature\n,,°F\nB,2024-01-01,32\n",
        "select celsius from days order by station",
        [5, 0],
    ),
    "tenths, and the same publisher's file once converted": (
        "weather",
        "STN,YYYYMMDD,TX\n260,20240101,105\n260,20240102,110\n",
        "STN,YYYYMMDD,TX\n380,20240101,11\n380,20240102,10.5\n",
        "select celsius from days order by station, date",
        [10.5, 11, 11, 10.5],
    ),
    "a space before a quote in only the second file": (
        "electricity",
        'time,meter,kwh\n2024-01-01,Park "North",5\n',
        'time,meter,kwh\n2024-01-01, "B",5\n',
        "select meter from peaks order by meter",
        ["B", 'Park "North"'],
    ),
    "a comma at the end of most of the second file's rows": (
        "electricity",
        "time,meter,kwh\n2024-01-01,A,5\n",
        "time,meter,kwh\n2024-01-01,B,5\n2024-01-02,B,6,\n2024-01-03,B,7,\n",
        "select peak from peaks order by meter",
        [5, 7],
    ),
    "decimal marks that only other columns show": (
        "electricity",
        "meter;date;kwh;price\nA;2024-01-01;1,234;0.25\n",
        "meter;date;kwh;price\nB;2024-01-01;1,234;0,25\n",
        "select peak from peaks order by meter",
        [1234, 1.234],
    ),
    "meters that only the second file names": (
        "electricity",
        "meter,year,month,kwh\n,2024,1,6\n",
        "meter,year,month,kwh\nX,2024,1,50\nY,2024,1,70\n",
        "select peak from peaks order by peak",
        [6, 50, 70],
    ),
    "hours from 1 and from 0": (
        "stations",
        HOURS + "".join(f"A,2024-01-01,{hour + 1},{hour}\n" for hour in range(24)),
        HOURS + "".join(f"B,2024-01-01,{hour},{hour}\n" for hour in range(24)),
        "select mean from station_years",
        [11.5, 11.5],
    ),
}


@pytest.mark.parametrize("case", PAIRS)
@pytest.mark.parametrize("names", ["ab", "ba"])
def test_files_with_one_header_are_each_judged_by_their_own_rows(write, case, names):
    command, first, second, query, expected = PAIRS[case]
    files = [write(first, f"{names[0]}.csv"), write(second, f"{names[1]}.csv")]
    results = getattr(airpollution, command)(files)
    assert results.query(query).column(0).to_pylist() == expected


def batches_of(layout, files):
    job = airpollution.Job(layout, lambda batches: batches.map(lambda b: str(b["n"].to_pylist())))
    return sorted(airpollution.run(job, files)["result"]["value"])


@pytest.mark.parametrize(
    "choose",
    [lambda header: int(header.file[0]), lambda header: int(header.cells(2)[0])],
    ids=["name", "rows"],
)
def test_files_share_a_layout_only_if_they_answer_its_questions_alike(write, choose):
    def layout_that(chooses):
        def adapt(layout, header):
            return layout.extended(replace(layout.columns[0], at=chooses(header)))

        return Layout(Column("n", int), header=True, adapt=adapt)

    files = [write(f"n,m,k\n1,2,{name[0]}\n", name) for name in ("0a.csv", "0b.csv", "1a.csv")]
    assert batches_of(layout_that(question(choose)), files) == ["[1, 1]", "[2]"]
    assert batches_of(layout_that(choose), files) == ["[1]", "[1]", "[2]"]


def test_a_file_that_one_layout_declines_by_its_rows_does_not_speak_for_others(write):
    def only_flagged(layout, header):
        return layout if any_cell(header, 2, "flagged".__eq__) else None

    flagged = Layout(Column("n", int, at=1), header=True, adapt=only_flagged)
    files = [write("n,m,k\n1,2,\n", "a.csv"), write("n,m,k\n3,4,flagged\n", "b.csv")]
    assert batches_of([flagged, Layout(Column("n", int))], files) == ["[1]", "[4]"]


def test_a_last_total_is_judged_by_its_own_file(write):
    layout = Layout(Column("sex"), Column("n", int))
    texts = ["Men,1\n", "Men,2\nTotal,2\n", "Men,3\nTotal,3\nMen,4\nTotal,4\n", "Men,5\nMen,x\n"]
    files = [write("sex,n\n" + text, f"{index}.csv") for index, text in enumerate(texts)]
    rows, results = read(files, layout)
    assert sorted(n for _, n in rows) == [1, 2, 3, 3, 4, 4, 5]
    assert filtered(results) == {"totals row": 1}
    assert rejects(results, "file", "line") == [("3.csv", 3)]


@pytest.mark.parametrize("split_size", [1000, 1 << 24])
def test_a_decimal_comma_holds_for_the_unquoted_rows_too(write, split_size):
    header, plain = "day,place,value\n", "2024-01-01,a,7\n" * 400
    comma, point = '2024-01-02,a,"1.234,5"\n', "2024-01-03,a,2.345\n"
    rows, _ = read(write(header + comma + plain + point), split_size=split_size)
    assert rows[-1] == (date(2024, 1, 3), "a", 2345)

    late = write(header + point + plain + comma)
    with pytest.raises(InputError, match="add --decimal ,"):
        read(late, split_size=split_size)
    assert read(late, split_size=split_size, decimal=",")[0][0][2] == 2345


def test_midnight_as_24_far_down_a_file(write):
    minutes = range(5, 24 * 60 + 1, 5)
    stamps = [f"2023-12-31 {minute // 60:02}:{minute % 60:02}" for minute in minutes]
    path = write("time,kwh\n" + "".join(f"{stamp},{n}\n" for n, stamp in enumerate(stamps, 1)))
    assert airpollution.electricity(path)["peaks"][["year", "peak"]].values.tolist() == [
        [2023, 288]
    ]

    path = write("site,time,pm25\n" + "".join(f"A,{stamp},9\n" for stamp in stamps))
    with pytest.raises(InputError, match="add --stamps end"):
        airpollution.stations(path)
    assert airpollution.stations(path, stamps="end")["station_days"]["hours"].tolist() == [24]


@pytest.mark.parametrize(
    ("command", "table", "file"),
    [
        ("weather", "days", "weather/vega-seattle-weather.csv"),
        ("weather", "days", "weather/dwd-daily-kl-00860.txt"),
        ("weather", "days", "weather/meteostat-daily-export.csv"),
        ("electricity", "peaks", "electricity/lcl-half-hourly-resaved.csv"),
        ("stations", "station_days", "stations/cpcb-city-day.csv"),
        ("stations", "station_days", "stations/openaq-explorer-almaty.csv"),
        ("clean", "exposure", "air/exposure.csv"),
    ],
)
def test_a_real_file_in_pieces_gives_what_it_does_whole(data, write, command, table, file):
    header, *lines = (data / file).read_bytes().splitlines(keepends=True)
    step = len(lines) // 9
    pieces = [
        write(b"".join([header, *lines[at : at + step]]), f"{at:06}.csv")
        for at in range(0, len(lines), step)
    ]
    whole, cut = (getattr(airpollution, command)(files) for files in (data / file, pieces))
    assert cut.manifest.counts == whole.manifest.counts
    assert_frame_equal(*(r.query(f"from {table} order by all").to_pandas() for r in (cut, whole)))


DAY_FIRST = "13/01/2024;a;{}\n02/01/2024;a;{}\n"
MONTH_FIRST = "01/13/2024;a;{}\n01/02/2024;a;{}\n"


def test_files_of_each_convention_share_a_batch(write):
    forms = [
        dates.format(*numbers)
        for dates in (DAY_FIRST, MONTH_FIRST)
        for numbers in (("0,5", "1.250"), ("0.5", "1,250"))
    ]
    files = [write("day;place;n\n" + text, f"{n}.csv") for n, text in enumerate(forms * 2)]
    layout = Layout(Column("day", date), Column("n", float))
    assert batches_of(layout, files) == ["[0.5, 1250.0, 0.5, 1250.0]"] * 4
    assert set(read(files, layout)[0]) == {(date(2024, 1, 13), 0.5), (date(2024, 1, 2), 1250)}


@pytest.mark.parametrize(
    ("rows", "advice"),
    [("02/01/2024;a;0,5\n", "--day-first"), ("13/01/2024;a;1,250\n", "--decimal")],
)
def test_a_file_takes_no_convention_from_its_neighbours(write, rows, advice):
    texts = [DAY_FIRST.format("0,5", "1,5"), rows] * 2
    files = [write("day;place;value\n" + text, f"{n}.csv") for n, text in enumerate(texts)]
    with pytest.raises(InputError, match=f"^1.csv: .*{advice}"):
        read(files)


def test_a_step_may_use_the_header_that_its_layout_was_fitted_to(write):
    def adapt(layout, header):
        step = Derive(lambda batch: pa.record_batch({"n": [header.file] * len(batch)}))
        return layout.extended(steps=[step])

    files = [write("n\n1\n", name) for name in ("a.csv", "b.csv")]
    assert batches_of(Layout(Column("n", int), adapt=adapt), files) == ["['a.csv']", "['b.csv']"]


def test_an_extra_field_is_passed_over_only_in_the_file_that_leaves_it_empty(write):
    files = [write("site,n\na,1,\n", "a.csv"), write("site,n\nb,1,5\n", "b.csv")]
    with pytest.raises(InputError, match=r"^b\.csv"):
        read(files, Layout(Column("site"), Column("n", int)))
