"""The whole study on the bundled sample: its stages, its splits and its commands."""

import csv
import runpy
from pathlib import Path

import pytest

from airpollution import InputError, ResultsError, analyze, clean, profile, report, study
from airpollution.pipelines.study import SAMPLES
from tests.study.sources import EXPOSURE_HEADER, HAP, exposure_row, lines, rows

SAMPLE = sorted(SAMPLES.glob("study-*.csv"))
SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "make_study_sample.py"))


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return study(out=tmp_path_factory.mktemp("study"))


def differing(one, other):
    assert one.names == other.names
    return [name for name in one.names if not one.arrow(name).equals(other.arrow(name))]


def test_the_sample_is_what_its_script_writes(tmp_path):
    SCRIPT["write_sample"](tmp_path)
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {
        file.name: file.read_bytes() for file in SAMPLE
    }


def test_the_sample_is_labelled_and_fills_every_table(whole):
    assert whole.manifest.facts["synthetic"] is True
    assert "synthetic" in whole.manifest.notes[-1]
    empty = {name for name in whole.names if not len(whole.arrow(name))}
    assert empty <= {"rejects", "filtered", "combined_risks"}
    assert rows(whole, "select count(distinct sdi_group) from sdi_groups") == [(5,)]
    assert rows(whole, "select count(*) from focus") == [(6,)]


def test_the_stages_equal_the_study(whole, tmp_path):
    clean(SAMPLE[::-1], tmp_path)
    analyze(tmp_path)
    staged = report(tmp_path)
    assert differing(whole, staged) == []
    assert staged.manifest.facts == whole.manifest.facts
    assert staged.report_path.read_bytes() == whole.report_path.read_bytes()

    assert analyze(tmp_path, from_year=2000).report_path is None
    assert not (tmp_path / "report.html").exists()


@pytest.mark.parametrize("settings", [{"split_size": 9_000}, {"workers": 2}])
def test_neither_splits_nor_a_cluster_change_a_result(whole, tmp_path, settings):
    assert differing(whole, study(out=tmp_path, **settings)) == []


def test_a_failed_run_leaves_earlier_results_whole(pair, write, tmp_path):
    out = tmp_path / "out"
    assert study(pair, out).manifest.facts["synthetic"] is False
    before = {file: file.read_bytes() for file in out.rglob("*") if file.is_file()}
    with pytest.raises(InputError, match=r"400 in deaths.csv and 500 in other.csv"):
        study([*pair, write(lines(f"Code,Year,{HAP}", "IND,1990,500"), "other.csv")], out)
    with pytest.raises(InputError):
        analyze(out, from_year=1900)
    assert {file: file.read_bytes() for file in out.rglob("*") if file.is_file()} == before


def test_analyze_needs_cleaned_tables(pair, tmp_path):
    profile(pair, tmp_path / "out")
    with pytest.raises(ResultsError, match="needs those of `clean` or `study`"):
        analyze(tmp_path / "out")


def test_the_commands(cli, pair, tmp_path):
    out = tmp_path / "out"
    assert "exposure.csv,exposure,hap,7," in cli("profile", *pair, "--format", "csv").stdout
    assert "17 rows" in cli("clean", *pair, "-o", out).stderr
    done = cli("analyze", out, "--country", "India", "--to", 1995, "--format", "csv")
    [row] = csv.DictReader(done.stdout.splitlines())
    assert (row["iso3"], float(row["deaths_pct"])) == ("IND", -25)
    done = cli("study", "-o", out)
    assert "synthetic" in done.stdout
    assert "synthetic" in done.stderr
    assert len(cli("study", pair[0], "-o", out, status=1).stderr.splitlines()) == 1


@pytest.mark.parametrize("rows_held", [1, 100])
def test_repeats_and_conflicts_across_the_splits_of_a_task(write, monkeypatch, rows_held):
    monkeypatch.setattr("airpollution.reading.splits.LARGE_RUN", 100)
    monkeypatch.setattr("airpollution.tasks.study.job._ROWS_HELD", rows_held)
    export = [exposure_row(iso3, 2019, 0.5) for iso3 in ("IND", "NPL", "KEN")] * 10
    results = clean(write(lines(EXPOSURE_HEADER, *export)), split_size=200)
    assert rows(results, "select row_count, countries, duplicates from profile") == [(30, 3, 27)]

    export[17] = exposure_row("KEN", 2019, 0.6)
    with pytest.raises(InputError, match=r"0\.5.*0\.6"):
        clean(write(lines(EXPOSURE_HEADER, *export)), split_size=200)
