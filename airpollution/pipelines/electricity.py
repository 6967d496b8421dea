"""Electricity files to yearly peaks, monthly profiles, load-duration curves and a report."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

import pyarrow as pa
import pyarrow.compute as pc

from airpollution.errors import InputError
from airpollution.fold import Fold
from airpollution.ledger import Input
from airpollution.pipelines.series import note_columns
from airpollution.results import Results
from airpollution.runner import Run, start
from airpollution.settings import Files, Folder, Settings
from airpollution.spill import streamed
from airpollution.tasks.electricity import electricity_job
from airpollution.tasks.electricity.days import DAYS, GAPS, PIECES, MeterDays
from airpollution.tasks.electricity.layouts import ElectricityFiles
from airpollution.tasks.series.owners import is_several, name_files, name_the_rest, renamed

# The curve takes a sort of every reading, and a page can show only so many.
METERS_WITH_CURVES = 50
MONTHLY = pa.schema(
    {"meter": pa.string(), "year": pa.int64(), "month": pa.int64()}
    | {"peak": pa.float64(), "mean": pa.float64()}
)


def electricity(
    files: Files,
    out: Folder | None = None,
    *,
    column: str | None = None,
    summaries: bool = True,
    **settings: Unpack[Settings],
) -> Results:
    """Find each meter's highest consumption in each year.

    Args:
        files: Files, folders, globs or URLs.
        out: A folder for the tables and the report.
        column: The heading of the consumption, where several columns could be meant.
        summaries: Whether to add to `peaks` each peak's time, the mean, load factor and coverage,
            and to make `months` and `load_duration`. With `out` this is always done.
        **settings: Where to run, and how to read the files.
    """
    summaries = summaries or out is not None
    job = electricity_job(ElectricityFiles(column), summaries)
    with start("electricity", out, {"column": column}, **settings) as run:
        outputs = run.read(job, files)
        note_columns(run, (_use(one) for one in run.inputs if one.kept))
        names = _meter_names(run, outputs["days"])
        names = name_the_rest(names, outputs["peaks"]["meter"])
        peaks = _one_for_each_year(renamed(outputs["peaks"], "meter", names))
        if summaries:
            _summarise(run, peaks, outputs, names)
        else:
            run.draft.write_table("peaks", peaks)
    return run.results


def _use(one: Input) -> str:
    column, unit = one.facts["column"], one.facts["unit"]
    return f"{column}, in {unit}" if unit else column


def _meter_names(run: Run, days: pa.Table) -> dict[str, str]:
    # Files with no header share the empty name, so that many of them fold as quickly as one.
    facts = {
        "" if one.facts.get("header") == "none" else one.file: one.facts
        for one in run.inputs
        if "series" in one.facts and one.kept
    }

    def are_unlike(files: Sequence[str]) -> bool:
        dated_by = {facts[file]["dated by"] for file in files}
        # Timed readings with no unit could be of power as well as of energy.
        units = {facts[file]["unit"] for file in files if file}
        return len(dated_by) > 1 or len(units if "time" in dated_by else units - {""}) > 1

    implied = {file: known["series"] for file, known in facts.items()}
    daily = days.append_column("kind", pa.repeat("", len(days))) if days.num_rows else days
    return name_files(implied, daily, run.draft.note, key="meter", are_unlike=are_unlike)


def _one_for_each_year(peaks: pa.Table) -> pa.Table:
    """Merge the files of each meter, which must all be in one unit."""
    stated = peaks.filter(pc.not_equal(peaks["unit"], ""))
    if is_several(stated["unit"]):
        units = Fold("meter", one=("unit", "min"), other=("unit", "max")).table(stated)
        for mixed in units.filter(pc.not_equal(units["one"], units["other"]))[:1].to_pylist():
            raise InputError(
                f"{mixed['meter'] or 'the meter'} has readings in {mixed['one']} and in "
                f"{mixed['other']}, which cannot be compared; give the rows of one unit at a time"
            )
    return Fold("meter", "year", peak=("peak", "max"), unit=("unit", "max")).table(peaks)


def _summarise(
    run: Run, peaks: pa.Table, outputs: Mapping[str, Any], names: Mapping[str, str]
) -> None:
    from airpollution.pipelines.report import write_report
    from airpollution.warehouse import Warehouse

    monthly, timed = outputs["monthly"], outputs["timed"]
    reducer = MeterDays(names)
    as_one = reducer.joins_buckets(outputs["peaks"]["meter"])
    days = run.reduce(timed, reducer, "Summarising", as_one=as_one)
    warehouse = Warehouse(run.draft)
    warehouse.register("highest", peaks)
    monthly = renamed(monthly, "meter", names) if monthly.num_rows else MONTHLY.empty_table()
    warehouse.register("monthly", monthly)
    for name, schema in (("meter_days", DAYS), ("day_gaps", GAPS)):
        warehouse.register(name, streamed(schema, days[name].tables() if days else ()))
    warehouse.stage("electricity/stretches")
    warehouse.build("electricity/months")
    warehouse.build("electricity/peaks")

    largest = warehouse.select("electricity/largest", meters=METERS_WITH_CURVES)
    named = (renamed(part, "meter", names) for part in timed.tables())
    theirs = (part.filter(pc.is_in(part["meter"], largest["meter"])) for part in named)
    warehouse.register("largest", largest)
    warehouse.register("timed", streamed(PIECES, theirs))
    warehouse.build("electricity/load_duration")
    write_report(run.draft)
