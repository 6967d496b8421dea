"""The benchmark's command line."""

from __future__ import annotations

import json
import platform
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import click
import psutil

from benchmarks.cases import PEERS, VARIANTS, Cases
from benchmarks.inputs import byte_count
from benchmarks.race import Measurement, race
from benchmarks.tables import markdown


class Mode(NamedTuple):
    """What a mode can run. All of it runs, unless the options choose."""

    workloads: Sequence[str]
    others: Sequence[str]
    sizes: Sequence[str]


_RIVALLED = ("electricity", "weather", "stations", "profile", "clean")
MODES = {
    "compare": Mode((*_RIVALLED, "archive"), [*PEERS], ("1MB", "500MB", "5GB")),
    "rerun": Mode(_RIVALLED, ("polars", "duckdb"), ("5GB",)),
    "breadth": Mode((*_RIVALLED, "study", "run", "half-hours"), VARIANTS, ("5KB", "1GB")),
}


def _listed(*names: str, help: str) -> Callable[[Any], Any]:
    return click.option(
        *names, metavar="A,B", help=help, callback=lambda _, __, text: text and text.split(",")
    )


@click.command()
@click.argument("mode", type=click.Choice([*MODES]), default="compare")
@_listed("--workloads", help="Some of the mode's workloads.")
@_listed("--sizes", help="Any sizes, such as 1KB,50MB,5GB.")
@_listed("--peers", "--variants", "others", help="Some of the mode's peers or variants, or none.")
@click.option("--repeats", type=click.IntRange(0), default=5, help="0 only makes the inputs.  [5]")
@click.option("--slow-repeats", type=click.IntRange(1), default=3, help="For dask and spark.  [3]")
@click.option("--timeout", default=1800, help="The seconds after which a run is stopped.  [1800]")
@click.option(
    "--folder",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default=Path(tempfile.gettempdir(), "airpollution-benchmarks"),
    help="Where inputs are cached and measurements logged. The default is a temporary one.",
)
@click.option(
    "--show",
    "logs",
    type=click.File(),
    multiple=True,
    metavar="LOG",
    help="Run nothing, and print the tables of this log. Repeat it to merge several.",
)
def main(mode: str, logs: Sequence[TextIO], **options: Any) -> None:
    """Time whole processes in turn on seeded inputs, check that their answers agree, and print
    Markdown tables. Each measurement is logged as it is made. Exit 1 if any run fails or disagrees.

    \b
    compare  Our commands beside other tools. This is the default.
        workloads  electricity, weather, stations, profile, clean, and archive:
                   stations on a .csv.gz for each 25 KB of the size, up to 20,000
        peers      duckdb, polars, dask, spark, and floor: a bag that only parses
        sizes      1MB, 500MB, 5GB

    \b
    rerun    A run with -o on 100 files, then on 101. Peers read all 101.
        workloads  electricity, weather, stations, profile, clean
        peers      polars, duckdb
        sizes      5GB

    \b
    breadth  Other forms of the same rows, beside the clean file on threads.
        workloads  electricity, weather, stations (then burden), profile, clean,
                   study (then analyze, report and sql), run, and half-hours:
                   electricity on smart meters' files, which have a header and times
        variants   python, saved (with -o), quoted, semicolon, day-first, gzip,
                   small-files, bad-lines, million-keys, workers, scheduler, s3
        sizes      5KB, 1GB

    Inputs are in the page cache when a run starts. The memory of a scheduler, its workers and the
    S3 server is not counted. Polars and Spark are in the dependency group `benchmark`.
    """
    if logs:
        measurements = [json.loads(line) for log in logs for line in log]
    else:
        measurements = list(_measure(mode, **options))
    click.echo(markdown(measurements))
    sys.exit(any(one["error"] for one in measurements))


def _measure(
    mode: str,
    workloads: list[str] | None,
    sizes: list[str] | None,
    others: list[str] | None,
    folder: Path,
    **limits: int,
) -> Iterator[Measurement]:
    known = MODES[mode]
    wanted = [] if others == ["none"] else [*filter(_is_installed, _chosen(others, known.others))]
    pairs = list(product(sizes or known.sizes, _chosen(workloads, known.workloads)))
    for size in sizes or ():
        byte_count(size)
    folder.mkdir(parents=True, exist_ok=True)
    log = folder / f"{mode}-{time.strftime('%Y%m%d-%H%M%S')}.jsonl"
    click.echo(f"Logging to {log}", err=True)
    memory = psutil.virtual_memory().total / 2**30
    machine = f"{psutil.cpu_count()} {platform.machine()} cores and {memory:.0f} GiB"
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        cases = getattr(Cases(folder, Path(scratch), wanted), mode)
        for size, workload in pairs:
            # The 20,000 files are the largest archive.
            if workload == "archive" and size == "5GB" and not sizes:
                continue
            for case in cases(workload, size):
                for one in race(case, Path(scratch), **limits):
                    one |= {"mode": mode, "machine": machine}
                    with log.open("a") as sink:
                        print(json.dumps(one), file=sink)
                    line = "{workload} {size} {entrant}: {seconds:.2f} s".format(**one)
                    click.echo(f"{line} {one['error'] or ''}", err=True)
                    yield one


def _chosen(names: Sequence[str] | None, known: Sequence[str]) -> Sequence[str]:
    if unknown := [name for name in names or () if name not in known]:
        raise click.UsageError(f"{unknown[0]} is not one of {', '.join(known)}.")
    return names or known


def _is_installed(name: str) -> bool:
    from tests.platform.services import WEED

    if name in PEERS and not find_spec(PEERS[name]):
        lacking = PEERS[name]
    elif name == "spark" and not shutil.which("java"):
        lacking = "Java"
    elif name == "s3" and not WEED.exists():
        lacking = str(WEED)
    else:
        return True
    click.echo(f"Leaving out {name}, which needs {lacking}.", err=True)
    return False


if __name__ == "__main__":
    main()
