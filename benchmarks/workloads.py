"""What is timed: each of our commands, the data that it reads and the answer that it gives."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

JOB = Path(__file__).with_name("meters_job.py")


@dataclass(frozen=True)
class Workload:
    """One command on one kind of input.

    Attributes:
        table: The table of the results that holds the answer.
        keys: The columns that tell its rows apart.
        values: The other columns that must agree.
        is_saved: Whether the command needs `-o`, and leaves its answer there.
    """

    command: str
    dataset: str
    table: str
    keys: str
    values: str
    form: str = "clean"
    is_saved: bool = False


_STATIONS = ("station_years", "site pollutant year", "valid_days mean p98 days_above")
_PROFILE = "row_count minimum maximum first_year last_year years countries missing duplicates"
_EXPOSURE = ("exposure", "iso3 pollutant year", "country mean lower upper sdi_group")
WORKLOADS = {
    "electricity": Workload("electricity", "electricity", "peaks", "year", "peak"),
    "half-hours": Workload("electricity", "half-hours", "peaks", "meter year", "peak"),
    "weather": Workload("weather", "weather", "days", "date", "label"),
    "stations": Workload("stations", "stations", *_STATIONS),
    "archive": Workload("stations", "stations", *_STATIONS, form="archive"),
    "profile": Workload("profile", "exposure", "profile", "pollutant", _PROFILE),
    "clean": Workload("clean", "exposure", *_EXPOSURE, is_saved=True),
    "study": Workload("study", "exposure", *_EXPOSURE, is_saved=True),
    "run": Workload("run", "meters", "meters", "meter", "mean peak"),
}


def command_line(command: str, arguments: Sequence[object], **options: object) -> list[str]:
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    if command != "report":
        flags.append("--format=csv")
    return [sys.executable, "-m", "airpollution", command, *map(str, arguments), *flags]


def python_call(
    command: str, arguments: Sequence[object], then: str = "", **options: object
) -> list[str]:
    call = f"airpollution.{command}(*{list(arguments)!r}, **{options!r})"
    return [sys.executable, "-c", f"import airpollution; {call}{then}"]
