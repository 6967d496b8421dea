"""Station readings to daily and annual air quality, judged against a standard."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Unpack

import pyarrow as pa

from airpollution.pipelines.remarks import remark
from airpollution.pipelines.report import write_report
from airpollution.runner import start
from airpollution.settings import Files, Folder, Settings
from airpollution.tasks.stations.choices import Choices, Stamps, Units, units_by_pollutant
from airpollution.tasks.stations.days import HOURS_FOR_A_DAY
from airpollution.tasks.stations.job import stations_job
from airpollution.tasks.stations.pollutants import POLLUTANTS
from airpollution.tasks.stations.reduce import Reducer
from airpollution.tasks.stations.standards import Standard, load_standard
from airpollution.tasks.stations.summaries import LEAST_CAPTURE
from airpollution.warehouse import Warehouse

if TYPE_CHECKING:
    from airpollution.ledger import Input
    from airpollution.results import Results

_LIMITS = pa.schema(
    {
        "standard": pa.string(),
        "pollutant": pa.string(),
        "unit": pa.string(),
        "long_term": pa.float64(),
        "long_term_on": pa.string(),
        "interim_targets": pa.list_(pa.float64()),
        "short_term": pa.float64(),
        "short_term_on": pa.string(),
        "allowed_days": pa.float64(),
        "allowed_percent": pa.float64(),
    }
)


def stations(
    files: Files,
    out: Folder | None = None,
    *,
    standard: str | os.PathLike[str] = "who",
    unit: Units | None = None,
    site: str | None = None,
    site_column: str | None = None,
    stamps: Stamps | None = None,
    timezone: str | None = None,
    years_only: bool = False,
    **settings: Unpack[Settings],
) -> Results:
    """Turn monitors' readings into days, months, years and trends.

    Args:
        files: Files, folders, globs or URLs, as their publishers export them.
        out: The folder for the tables and the report. Without one, nothing is saved.
        standard: `who`, `us`, `eu`, `india`, or the path of a TOML file of limits.
        unit: For files that give none: `{"no2": "ppb"}`, or `"ppb"` for every gas.
        site: The site of files that name none. By default each such file is its own site.
        site_column: The heading of the column of sites, if it is not found by itself.
        stamps: Whether a time is the `start` or `end` of its period, or marks a `day`'s value.
        timezone: The zone whose days are wanted, for times written in UTC or with an offset.
        years_only: Whether to stop at `station_years`, with no days, coordinates or report.

    Returns:
        `station_years`, `station_days`, `station_months`, `station_cycles`, `station_trends`,
        `sites` and `limits`.
    """
    limits = load_standard(standard)
    units = units_by_pollutant(unit)
    choices = Choices(units, site, site_column, stamps, timezone, limits.celsius, not years_only)
    with start("stations", out, options=asdict(choices), **settings) as run:
        pieces = run.read(stations_job(choices), files)["pieces"]
        tables = run.reduce(pieces, Reducer(limits, years_only), "Averaging")
        # These two decided what could be reused. Readers want the choice that they came from.
        options = run.draft.manifest.options
        del options["celsius"], options["coordinates"]
        options["standard"] = os.path.basename(standard)
        run.draft.write_table("limits", _limits_table(limits))

        warehouse = Warehouse(run.draft)
        for name, parts in tables.items():
            warehouse.register(name, pa.concat_tables(parts.tables()))
        warehouse.build("stations/sites")
        warehouse.build("stations/station_years", least_capture=LEAST_CAPTURE)
        run.draft.manifest.facts["celsius"] = limits.celsius
        run.draft.note(_conventions(limits))
        remark(run.draft, *_assumptions(run.inputs), *_cautions(warehouse))
        if not years_only:
            warehouse.build("stations/station_trends")
            write_report(run.draft)
    return run.results


def _limits_table(standard: Standard) -> pa.Table:
    rows = [
        {"standard": standard.name, "pollutant": each.name, "unit": each.unit}
        | asdict(standard.of(each.name))
        for each in POLLUTANTS
    ]
    return pa.Table.from_pylist(rows, _LIMITS)


def _conventions(standard: Standard) -> str:
    return (
        f"Limits are those of {standard.name}. Figures are in µg/m³, and CO in mg/m³; ppb and ppm "
        f"are converted at {standard.celsius:g} °C and 101.325 kPa."
    )


def _assumptions(inputs: Sequence[Input]) -> Iterator[str]:
    """What was taken for granted about some files, and how to say otherwise."""
    files = defaultdict(list)
    for one in inputs:
        if assumed := one.facts.get("assumed"):
            files[f"no unit is given: read {assumed}. --unit sets another"].append(one.file)
        if one.facts.get("clock"):
            files["times are in UTC, and so are days; --timezone gives local days"].append(one.file)
        if one.facts.get("site"):
            files["no site is named, so the file's name is used; --site sets one"].append(one.file)
    for assumption, names in files.items():
        more = f" and {len(names) - 1:,} more" if len(names) > 1 else ""
        yield f"In {min(names)}{more}, {assumption}."


def _cautions(warehouse: Warehouse) -> Iterator[str]:
    [found] = warehouse.select("stations/cautions").to_pylist()
    if names := found["without_unit"]:
        yield (
            f"The unit of {', '.join(names)} is not known, so those figures are as in the file and "
            f"get no verdict. Name it, as in --unit {names[0]}=ug/m3 or --unit {names[0]}=ppb."
        )
    if names := found["without_means"]:
        yield (
            f"Some {', '.join(names)} files hold daily maxima, not means: see mean_max_8h and "
            "mean_max_1h where mean is empty."
        )
    if count := found["without_valid_days"]:
        hint = " If each row is a whole day's value, add --stamps day."
        yield (
            f"No day has the {HOURS_FOR_A_DAY} hours that make it valid in {count:,} of "
            f"{found['years']:,} station-years, which are left out."
        ) + (hint if 2 * count > found["years"] else "")
