"""A user's own job, from a file or from Python."""

from __future__ import annotations

import os
import runpy
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Unpack

import cloudpickle
import pyarrow as pa

import airpollution
from airpollution.errors import AirPollutionError, JobError
from airpollution.job import Job
from airpollution.pipelines.report import write_report
from airpollution.results import Results
from airpollution.runner import start
from airpollution.settings import Files, Folder, Settings
from airpollution.spill import Parts

INSTALLED = (*airpollution.__path__, sysconfig.get_path("stdlib"), sysconfig.get_path("scripts"))
NO_ROWS = pa.schema({"value": pa.string()}).empty_table()


def run(
    job: Job | str | os.PathLike[str],
    files: Files,
    out: Folder | None = None,
    **settings: Unpack[Settings],
) -> Results:
    """Run a job, or the `job` that a Python file defines.

    The results have a table for each of the job's outputs, or the one table `result`. The code
    is run again on every input each time, since nothing shows what else it depends on.
    """
    with ExitStack() as cleanup:
        options = {}
        if not isinstance(job, Job):
            options["job"] = Path(job).name
            cleanup.enter_context(_blamed_on(Path(job).resolve()))
            job = _load(Path(job))
        cleanup.enter_context(_own_code_by_value())
        with start("run", out, options, **settings) as started:
            outputs = started.read(replace(job, reuse=False), files)
            if taken := [name for name in outputs if name in started.draft]:
                raise JobError(f"an output cannot be named {taken[0]}: every run has such a table")
            for name, rows in outputs.items():
                started.draft.write_table(name, _storable(rows))
            started.draft.manifest.facts["outputs"] = list(outputs)
            write_report(started.draft)
    return started.results


def _storable(rows: pa.Table | Parts) -> pa.Table | pa.RecordBatchReader:
    """Parquet needs a column, which an output with no rows does not have."""
    if isinstance(rows, Parts):
        return rows.reader() if rows.names else NO_ROWS
    return rows if rows.num_columns else NO_ROWS


def _load(path: Path) -> Job:
    if not path.is_file() or path.suffix.lower() != ".py":
        raise JobError(f"{path}: expected a Python file that defines `job`")
    names = runpy.run_path(str(path.resolve()))
    jobs = [value for value in names.values() if isinstance(value, Job)]
    job = names.get("job", jobs[0] if len(jobs) == 1 else None)
    if not isinstance(job, Job):
        raise JobError(f"{path.name} defines no job; end it with `job = Job(layout, stages)`")
    return job


@contextmanager
def _blamed_on(script: Path) -> Iterator[None]:
    """Let a script import its neighbours, and turn its failure into the line that failed."""
    sys.path.insert(0, str(script.parent))
    try:
        yield
    except (AirPollutionError, BrokenPipeError):
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if _is_users(frame.filename)]
        place = f"{Path(own[-1].filename).name}, line {own[-1].lineno}" if own else script.name
        if isinstance(error, SyntaxError):
            place = script.name
        raise JobError(f"{place}: {type(error).__name__}: {error}") from error
    finally:
        sys.path.remove(str(script.parent))


@contextmanager
def _own_code_by_value() -> Iterator[None]:
    """Workers have the installed packages, but not the user's modules: send those as code."""
    registered = cloudpickle.list_registry_pickle_by_value()
    own = [
        module
        for name, module in list(sys.modules.items())
        if name.partition(".")[0] != "airpollution"
        and name not in registered
        and getattr(module, "__name__", None) == name
        and _is_users(str(getattr(module, "__dict__", {}).get("__file__")))
    ]
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)


def _is_users(file: str) -> bool:
    is_installed = "site-packages" in file or "dist-packages" in file or file.startswith(INSTALLED)
    return file.endswith(".py") and not is_installed
