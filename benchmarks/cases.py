"""Who runs against whom, in each of the three modes."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from benchmarks.inputs import Input, deaths_file, files_in
from benchmarks.race import OUT, PRINTED, Case, Entrant
from benchmarks.workloads import JOB, WORKLOADS, Workload, command_line, python_call

US = "airpollution"
# Each peer, and the package that it needs.
PEERS = {
    "duckdb": "duckdb",
    "polars": "polars",
    "dask": "pandas",
    "spark": "pyspark",
    "floor": "dask",
}
SLOW_PEERS = ("dask", "spark")
FORMS = ("quoted", "semicolon", "day-first", "gzip", "small-files", "bad-lines")
VARIANTS = ("python", "saved", *FORMS, "million-keys", "workers", "scheduler", "s3")


@dataclass(frozen=True)
class Cases:
    """Makes each mode's cases. `others` names the peers or variants that are wanted."""

    cache: Path
    scratch: Path
    others: Sequence[str]

    def compare(self, name: str, size: str) -> Iterator[Case]:
        workload = WORKLOADS[name]
        path = Input(workload.dataset, size, workload.form).path(self.cache)
        peers = [self._peer(peer, workload, path) for peer in self.others]
        yield Case(name, size, workload, US, [self._ours(US, workload, path), *peers])

    def rerun(self, name: str, size: str) -> Iterator[Case]:
        workload = WORKLOADS[name]
        path = Input(workload.dataset, size, "parts").path(self.cache)
        out, files = self.scratch / OUT, files_in(path)
        first = self._ours("first run", workload, path, files[:-1], out=out)
        again = self._ours("rerun", workload, path, files, out=out)
        entrants = [replace(first, question="the earlier files"), replace(again, keeps_out=True)]
        peers = (self._peer(peer, workload, path, files) for peer in self.others)
        entrants += [_apart(peer, workload, "all files as one") for peer in peers]
        yield Case(name, size, workload, again.name, entrants)

    def breadth(self, name: str, size: str) -> Iterator[Case]:
        workload = WORKLOADS[name]
        path = Input(workload.dataset, size).path(self.cache)
        with ExitStack() as servers:
            entrants = [self._ours("clean", workload, path)]
            for variant in self.others:
                entrants += self._variant(variant, workload, size, servers)
            yield Case(name, size, workload, "clean", entrants)
        yield from self._later_commands(name, size, path)

    def _variant(
        self, variant: str, workload: Workload, size: str, servers: ExitStack
    ) -> Iterator[Entrant]:
        path = Input(workload.dataset, size).path(self.cache)
        if variant in FORMS and (variant != "day-first" or workload.dataset == "weather"):
            other = Input(workload.dataset, size, variant).path(self.cache)
            entrant = self._ours(variant, workload, other)
            yield _apart(entrant, workload, variant) if other.is_dir() else entrant
        elif variant == "python":
            yield self._python(workload, path)
        elif variant == "saved" and not workload.is_saved:
            yield self._ours(variant, workload, path, out=self.scratch / OUT)
        elif variant == "million-keys" and workload.command == "run":
            other = Input("million-meters", size).path(self.cache)
            yield replace(self._ours(variant, workload, other), question=variant)
            check = self._peer("duckdb", workload, other)
            yield replace(check, name=f"{variant} by duckdb", question=variant)
        elif variant == "workers":
            yield self._ours(variant, workload, path, workers=2)
        elif variant == "scheduler":
            from tests.platform.services import dask_cluster

            address, _ = servers.enter_context(dask_cluster(Path(mkdtemp(dir=self.scratch)), 2))
            yield self._ours(variant, workload, path, scheduler=address)
        elif variant == "s3":
            url, environment = _on_s3(path, Path(mkdtemp(dir=self.scratch)), servers)
            yield replace(self._ours(variant, workload, path, [url]), environment=environment)

    def _later_commands(self, name: str, size: str, path: Path) -> Iterator[Case]:
        """The commands that read a results folder, each on what this workload leaves there."""
        workload, out = WORKLOADS[name], str(self.scratch / OUT)
        commands: dict[str, tuple[list[str], dict[str, Any]]] = {}
        if name == "study":
            query = "select pollutant, year, sum(deaths) from joined group by all"
            commands = {"analyze": ([out], {}), "report": ([out], {}), "sql": ([out, query], {})}
        elif name == "stations":
            commands = {"burden": ([out], {"baseline_rate": 900, "population": 100_000})}
        if commands:
            first = self._ours("first", workload, path, out=out)
            subprocess.run(first.command, capture_output=True)
        for command, (arguments, options) in commands.items():
            calls = {"clean": command_line, "python": python_call}
            entrants = [
                Entrant(way, call(command, arguments, **options), answer=None, keeps_out=True)
                for way, call in calls.items()
                if way in ("clean", *self.others)
            ]
            yield Case(command, size, workload, "clean", entrants)

    def _arguments(
        self, workload: Workload, files: Sequence[object]
    ) -> tuple[list[str], list[str]]:
        """What comes before the files, and the files."""
        deaths = [deaths_file(self.cache)] if workload.command == "study" else []
        return [str(JOB)] * (workload.command == "run"), [*map(str, (*files, *deaths))]

    def _ours(
        self,
        name: str,
        workload: Workload,
        path: Path,
        files: Sequence[object] = (),
        **options: Any,
    ) -> Entrant:
        if workload.is_saved:
            options["out"] = self.scratch / OUT
        job, names = self._arguments(workload, files or [path])
        command = command_line(workload.command, [*job, *names], **options)
        return Entrant(name, command, _answer(workload), reads=path)

    def _python(self, workload: Workload, path: Path) -> Entrant:
        job, names = self._arguments(workload, [path])
        options = {"out": str(self.scratch / OUT)} if workload.is_saved else {}
        then = f"[{workload.table!r}].to_parquet({str(self.scratch / 'frame.parquet')!r})"
        command = python_call(workload.command, [*job, names], then, **options)
        return Entrant("python", command, "frame.parquet", reads=path)

    def _peer(
        self, peer: str, workload: Workload, path: Path, files: Sequence[Path] = ()
    ) -> Entrant:
        given = files or [path / "**/*.csv.gz" if path.is_dir() else path]
        arguments = map(str, (workload.command, self.scratch / OUT, *given))
        command = [sys.executable, "-m", f"benchmarks.peers.{peer}", *arguments]
        answer = None if peer == "floor" else _answer(workload)
        return Entrant(peer, command, answer, reads=path, is_slow=peer in SLOW_PEERS)


def _apart(entrant: Entrant, workload: Workload, question: str) -> Entrant:
    """Our profile has rows for each file, so it cannot be compared across other sets of files."""
    return replace(entrant, question=question) if workload.command == "profile" else entrant


def _answer(workload: Workload) -> str:
    return f"{OUT}/{workload.table}.parquet" if workload.is_saved else PRINTED


def _on_s3(path: Path, folder: Path, servers: ExitStack) -> tuple[str, dict[str, str]]:
    """Put a file on a loopback S3 server. Gives its URL, and the environment that reaches it."""
    from tests.platform.services import s3_environment, s3_server

    environment = s3_environment(servers.enter_context(s3_server(folder)))
    url = f"s3://inputs/{path.name}"
    upload = (
        f"import s3fs; s3 = s3fs.S3FileSystem(); s3.mkdir('inputs'); s3.put({str(path)!r}, {url!r})"
    )
    subprocess.run([sys.executable, "-c", upload], env=os.environ | environment, check=True)
    return url, environment
