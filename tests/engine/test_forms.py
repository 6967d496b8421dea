"""A file as people save it gives the clean file's rows, or a message that names the cause."""

import json
from datetime import date, datetime

import pytest

from airpollution import Column, InputError, Layout
from tests.engine.support import filtered, read, rejects

CLEAN = "day,place,value\n2024-01-02,Oslo,-1.5\n2024-01-31,São Paulo,1234.25\n"
ROWS = [(date(2024, 1, 2), "Oslo", -1.5), (date(2024, 1, 31), "São Paulo", 1234.25)]
SEMICOLONS = CLEAN.replace(",", ";")

FORMS = {
    "semicolons": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": ' day  place value\n2024-01-02   Oslo -1.5 \n2024-01-31 "São Paulo"\t1234.25\n',
    "decimal commas": SEMICOLONS.replace(".", ","),
    "quoted decimal commas": CLEAN.replace("-1.5", '"-1,5"').replace("1234.25", '"1234,25"'),
    "thousands": CLEAN.replace("1234.25", '"1,234.25"'),
    "thousands as points": SEMICOLONS.replace("1.5", "1,5").replace("1234.25", "1.234,25"),
    "thousands as narrow spaces": CLEAN.replace("1234", "1\u202f234"),
    "thousands as apostrophes": CLEAN.replace("1234", "1'234"),
    "typographic minus": CLEAN.replace("-1.5", "−1.5"),
    "trailing minus": CLEAN.replace("-1.5", "1.5-"),
    "exponents": CLEAN.replace("1234.25", "1.23425E+03"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CR CR LF": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "byte-order mark": "\ufeff" + CLEAN,
    "formula cells": CLEAN.replace("Oslo", '="Oslo"').replace("-1.5", '"=""-1.5"""'),
    "padding": CLEAN.replace(",", " , "),
    "padded quotes": CLEAN.replace(",", ", ").replace("Oslo", '"Oslo"'),
    "decomposed accents": CLEAN.replace("ã", "a\u0303"),
    "letter case": CLEAN.replace("day,place,value", "DAY, Place ,Value"),
    "column order": "value,x,day,place\n-1.5,,2024-01-02,Oslo\n1234.25,,2024-01-31,São Paulo\n",
    "title": "Readings, by day\n\nplace,somewhere\n" + CLEAN,
    "separator hint": "sep=;\n" + SEMICOLONS,
    "units row": CLEAN.replace("value\n", "value\n,,(°C)\n"),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "totals": CLEAN + "Total,,1232.75\n",
    "footer": CLEAN + "\nSource: an agency, 2024\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "separator after each row": CLEAN.replace("5\n", "5,\n"),
    "separator after the header": CLEAN.replace("value\n", "value,\n"),
    "two exports joined": CLEAN.replace("\n2024-01-31", "\n\ufeffday,place,value\n2024-01-31"),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("split_size", [None, 13])
def test_form_reads_as_the_clean_file(write, form, split_size):
    rows, _ = read(write(FORMS[form]), split_size=split_size, strict=True)
    assert rows == ROWS


@pytest.mark.parametrize(
    "spelling",
    [
        *("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m/%d/%y", "%Y/%m/%d", "%Y%m%d"),
        *("%d %b %Y", "%d-%b-%y", '"%B %d, %Y"', "%a %d %B %Y", "%Y-%m-%d 00:00:00"),
    ],
)
def test_date_spellings(write, spelling):
    text = CLEAN
    for day, _, _ in ROWS:
        text = text.replace(day.isoformat(), day.strftime(spelling))
    assert read(write(text), split_size=20)[0] == ROWS


@pytest.mark.parametrize(
    ("cell", "moment", "offset"),
    [
        ("2020-01-01T01:00:00+11:00", datetime(2020, 1, 1, 1), 39600),
        ("2020-01-01T01:00:00.000-03:30", datetime(2020, 1, 1, 1), -12600),
        ("2020-01-01T01:00Z", datetime(2020, 1, 1, 1), 0),
        ("2020-01-01 24:00", datetime(2020, 1, 2), None),
        ("1/13/2020 12:30 AM", datetime(2020, 1, 13, 0, 30), None),
        ("1/13/2020 1:30:05 pm", datetime(2020, 1, 13, 13, 30, 5), None),
        ("31.12.2019 23:00 - 01.01.2020 00:00", datetime(2019, 12, 31, 23), None),
        ("2020022905", datetime(2020, 2, 29, 5), None),
        ("Apr 2023", datetime(2023, 4, 1), None),
    ],
)
def test_times_are_the_clock_as_written(write, cell, moment, offset):
    layout = Layout(Column("time", datetime, utc_offset="offset"))
    assert read(write(f"time,x\n{cell},1\n"), layout)[0] == [(moment, offset)]


def test_order_of_day_and_month_is_settled_by_the_whole_file(write):
    path = write("day,place,value\n" + "01/02/2024,a,1\n" * 20_000 + "02/13/2024,a,1\n")
    rows, _ = read(path, split_size=50_000)
    assert {row[0] for row in rows} == {date(2024, 1, 2), date(2024, 2, 13)}


def test_each_small_file_has_its_own_order(write, tmp_path):
    write("day,place,value\n01/02/2024,a,1\n13/02/2024,a,1\n", "a.csv")
    write("day,place,value\n01/02/2024,b,1\n01/13/2024,b,1\n", "b.csv")
    rows, _ = read(tmp_path)
    assert {(date(2024, 2, 1), "a", 1), (date(2024, 1, 2), "b", 1)} < set(rows)


def test_ambiguous_dates_are_asked_about(write):
    path = write("day,place,value\n01/02/2024,a,1\n")
    with pytest.raises(InputError, match=r"01/02/2024 could be .* --day-first or --month-first"):
        read(path)
    assert read(path, date_order="dmy")[0][0][0] == date(2024, 2, 1)


def test_dates_in_both_orders_stop_the_run(write):
    path = write("day,place,value\n13/02/2024,a,1\n14/02/2024,a,1\n02/15/2024,a,1\n")
    with pytest.raises(InputError, match="line 4: 02/15/2024 has day and month in the other order"):
        read(path)


@pytest.mark.parametrize("cell", ["01/02/2024", "2024-01", "2023-02-29", "2024-13-01", "45292"])
def test_a_stray_or_impossible_date_is_rejected(write, cell):
    rows, results = read(write(f"{CLEAN}{cell},a,1\n"))
    assert rows == ROWS
    assert rejects(results, "line") == [4]


@pytest.mark.parametrize(("mark", "value"), [(".", 1.234), (",", 1234)])
def test_an_ambiguous_number_is_asked_about(write, mark, value):
    path = write("day;place;value\n2024-01-01;a;1.234\n")
    with pytest.raises(InputError, match=r"1\.234 could have .* --decimal"):
        read(path)
    assert read(path, decimal=mark)[0][0][2] == value


def test_decimal_mark_is_settled_by_the_whole_file(write):
    path = write("day;place;value\n" + "2024-01-01;a;1.234\n" * 20_000 + "2024-01-01;a;0,5\n")
    assert {row[2] for row in read(path, split_size=50_000)[0]} == {1234, 0.5}


@pytest.mark.parametrize("cell", ["inf", "1e999", "nan", "", "1.2.3", "(5)", "12 kg", "#DIV/0!"])
def test_what_is_not_a_number_is_rejected(write, cell):
    rows, results = read(write(f"{CLEAN}2024-02-01,a,{cell}\n"))
    assert rows == ROWS
    assert rejects(results, "line", "text") == [(4, f"2024-02-01,a,{cell}")]


def test_namibia_is_not_a_missing_value(write):
    assert read(write(CLEAN.replace("Oslo", "NA")))[0][0][1] == "NA"


def test_whole_numbers_stay_exact_beside_a_bad_cell(write):
    path = write("n,x\n9007199254740993,1\n2017.0,1\n1.5,1\n")
    rows, results = read(path, Layout(Column("n", int)))
    assert rows == [(9007199254740993,), (2017,)]
    assert rejects(results, "reason") == ["n: '1.5' is not a whole number"]


def test_totals_that_fit_the_types_are_filtered(write):
    layout = Layout(Column("name"), Column("n", int))
    rows, results = read(write("name,n\na,1\nb,2\nTotal,3\n\n"), layout)
    assert rows == [("a", 1), ("b", 2)]
    assert filtered(results) == {"totals row": 1, "blank row": 1}


def test_total_as_a_recurring_value_is_kept(write):
    layout = Layout(Column("sex"), Column("n", int))
    assert len(read(write("sex,n\nMen,1\nTotal,2\nMen,3\nTotal,4\n"), layout)[0]) == 4


def test_another_encoding_is_named_and_then_read(write):
    path = write(CLEAN.encode("cp1252"))
    with pytest.raises(InputError, match=r"line 3: place is not UTF-8 .* --encoding"):
        read(path)
    assert read(path, encoding="cp1252")[0] == ROWS
    path = write(CLEAN.encode("utf-16"))
    with pytest.raises(InputError, match="--encoding utf-16"):
        read(path)
    assert read(path, encoding="utf-16", split_size=10)[0] == ROWS


def test_unused_columns_are_not_decoded(write):
    path = write(
        b"day,place,value,not\xe9\n2024-01-02,Oslo,-1.5,\xe9\n\xe9\n" + b"2024-01-02,a,1,\n"
    )
    rows, results = read(path)
    assert rows[0] == ROWS[0]
    assert rejects(results, "line") == [3]


def test_an_unknown_header_is_not_read_by_position(write):
    layout = Layout(Column("day", date), Column("temperature", float))
    assert read(write("2024-01-02,80\n"), layout)[0] == [(date(2024, 1, 2), 80)]
    with pytest.raises(InputError, match=r"not recognised.*day, temperature"):
        read(write("day,humidity\n2024-01-02,80\n"), layout)


@pytest.mark.parametrize("header", ["day,place,rain", "value,place,day"])
@pytest.mark.parametrize("split_size", [20, 1000])
def test_a_second_table_is_not_read_under_the_first_header(write, header, split_size):
    path = write(f"{CLEAN}\n{header}\n2024-02-01,Oslo,30\n")
    with pytest.raises(InputError, match="line 5: another table begins here"):
        read(path, split_size=split_size)


def test_two_columns_of_one_name_are_refused(write):
    with pytest.raises(InputError, match=r"columns 3 \(value\) and 4 \(Value\)"):
        read(write("day,place,value,Value\n2024-01-02,a,1,2\n"))


def test_csv_spectrum_at_every_split_size(data):
    cases = sorted((data / "csv" / "csvs").glob("*.csv"))
    assert len(cases) == 11
    for path in cases:
        expected = json.loads((data / "csv" / "json" / f"{path.stem}.json").read_text("utf-8"))
        layout = Layout(*map(Column, expected[0]))
        for size in range(1, path.stat().st_size + 1):
            rows, _ = read(path, layout, split_size=size)
            assert rows == [tuple(row.values()) for row in expected], (path.name, size)


def test_a_dated_row_with_a_heading_for_a_value_is_only_a_bad_row(write):
    rows, results = read(write("day,place,value\n2024-01-01,a,1\n2024-01-02,a,value\n"))
    assert (len(rows), results.manifest.counts["rejected"]) == (1, 1)
