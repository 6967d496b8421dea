"""Running a job: plan the partitions, compute the bag, and account for every row."""

from __future__ import annotations

import codecs
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property, partial, reduce
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, Unpack

import pyarrow as pa
from dask.bag import Bag
from dask.highlevelgraph import HighLevelGraph
from dask.task_spec import DataNode, Task, TaskRef

from airpollution import reuse, shuffle, store
from airpollution.cluster import Cluster, connect
from airpollution.errors import InputError, JobError
from airpollution.fold import Fold, Partial
from airpollution.gather import gathered
from airpollution.job import Job
from airpollution.ledger import REJECTS, Input, Ledger, examples
from airpollution.partition import Account, Named, Partition, Stored
from airpollution.reading.finding import Finder
from airpollution.reading.reader import Reader
from airpollution.reading.sources import Source
from airpollution.reading.splits import SPLIT_BYTES, Split, cut
from airpollution.settings import Files, Folder, Settings
from airpollution.spill import Parts, Spill, streamed

if TYPE_CHECKING:
    from dask.typing import Key

    from airpollution.results import Results
    from airpollution.shelf import Shelf

REJECTS_SHOWN = 3
# The settings that change what is read, rather than where.
READING = ("encoding", "date_order", "decimal")


@contextmanager
def start(
    command: str,
    out: Folder | None = None,
    options: Mapping[str, Any] | None = None,
    **settings: Unpack[Settings],
) -> Iterator[Run]:
    """Open a run. Its results replace those in `out` if, and only if, the block completes."""
    checked = _checked(settings)
    chosen = {name: value for name, value in checked.items() if name in READING and value}
    with store.draft(out, command, {**(options or {}), **chosen}) as draft, ExitStack() as cleanup:
        yield Run(draft, checked, cleanup)


class Run:
    """One command's work, from its input files to a draft of its results."""

    def __init__(self, draft: store.Draft, settings: Settings, cleanup: ExitStack) -> None:
        self.draft = draft
        self.settings = settings
        self.inputs: list[Input] = []
        self._cleanup = cleanup

    @property
    def results(self) -> Results:
        return self.draft.results

    @cached_property
    def cluster(self) -> Cluster:
        chosen = self.settings
        cluster = connect(chosen.get("scheduler"), chosen.get("workers"), chosen.get("progress"))
        return self._cleanup.enter_context(cluster)

    @cached_property
    def shelf(self) -> Shelf:
        return self.cluster.shelf(self.draft.folder)

    def read(self, job: Job, files: Files) -> dict[str, Any]:
        """Run a job over files. Each fold gives a table, and each spill its `Parts`."""
        reader = Reader(
            job.all_layouts,
            encoding=self.settings.get("encoding"),
            decimal=self.settings.get("decimal"),
            date_order=self.settings.get("date_order"),
            split_size=self.settings.get("split_size") or SPLIT_BYTES,
            checksums=self.draft.is_saved,
        )
        finder = Finder(self._cleanup)
        splits = cut(finder.find(files), reader.split_size, reader.encoding)
        if skipped := sorted(set(finder.skipped)):
            more = f" and {len(skipped) - 5:,} more" if len(skipped) > 5 else ""
            self.draft.note(f"Passed over as not data: {', '.join(skipped[:5])}{more}.")
        keeps = job.reuse and self.draft.is_saved and bool(job.outputs)
        plan = reuse.Plan(splits, reader, self.draft if keeps else None)
        reused = [Partition(key, group, reader, self.shelf) for key, group in plan.reused.items()]
        fresh = [Partition(key, group, reader, self.shelf) for key, group in plan.fresh.items()]
        items = self._compute(job, fresh, keeps) if fresh else []
        accounts = self.shelf.map(Partition.account, [*reused, *fresh])
        self._record(splits, accounts)
        if not job.outputs:
            return {"result": gathered(items)}
        stored = self.shelf.map(Partition.stored, [*reused, *fresh])
        if keeps:
            for account, outputs in zip(accounts, stored, strict=True):
                plan.keep(account.partition.key, account.partition.files(account, outputs))
        return self._outputs(job.outputs, dict(items), stored, stored[: len(reused)])

    def reduce(
        self, parts: Parts, reducer: shuffle.Reducer, label: str, *, as_one: bool = False
    ) -> dict[str, Parts]:
        """Reduce a spill that `by_bucket` arranged. Gives the tables that are not stored."""
        groups = shuffle.groups_of(parts, as_one)
        reductions = reuse.Reductions(self.draft, reducer)
        earlier = [reductions.earlier(group) for group in groups]
        stale = [group for group, files in zip(groups, earlier, strict=True) if not files]
        fresh = iter(list(shuffle.reduce_groups(stale, self.cluster, reducer, label)))
        made = [files or next(fresh) for files in earlier]
        for group, files in zip(groups, made, strict=True):
            reductions.keep(group, files)
        self.draft.adopt(files[name] for files in made for name in reducer.stored)
        others = {name for files in made for name in files}.difference(reducer.stored)
        return {name: Parts(self.shelf, [files[name] for files in made]) for name in others}

    def _compute(self, job: Job, partitions: list[Partition], keeps: bool) -> list[Any]:
        sources = list({split.source: None for one in partitions for split in one.splits})
        carried = {source: source for source in self.cluster.reachable(sources) if source.data}
        batches = _bag_of(partitions, carried)
        bag = job.stages(batches) if job.stages else batches
        if job.outputs:
            if not isinstance(bag, Bag) or bag.npartitions != len(partitions):
                raise JobError("with outputs, a job's stages must keep the bag's partitions")
            bag = _combined(bag.filter(len), partitions, job.outputs, keeps).foldby(_name, _merged)
        elif not hasattr(bag, "dask"):
            raise JobError(f"a job's stages must give a bag, not {type(bag).__name__}")
        [result] = self.cluster.compute(bag, label="Reading")
        return result if isinstance(bag, Bag) else [result]

    def _outputs(
        self,
        outputs: Mapping[str, Fold | Spill],
        folded: Mapping[str, Named],
        stored: list[Stored],
        reused: list[Stored],
    ) -> dict[str, Any]:
        results = {}
        for name, output in outputs.items():
            earlier = stored if isinstance(output, Spill) else reused
            parts = Parts(self.shelf, [file for one in earlier for file in one[name]])
            if isinstance(output, Spill):
                results[name] = parts
                continue
            partials = chain(
                (Partial(output, (state,)) for state in parts.tables()),
                folded[name][1:] if name in folded else (),
            )
            first = next(partials, None)
            results[name] = reduce(Fold.merge, partials, first).result() if first else pa.table({})
        return results

    def _record(self, splits: list[Split], accounts: list[Account]) -> None:
        tallies = {
            split: tally
            for account in accounts
            for split, tally in zip(account.partition.splits, account.tallies, strict=True)
        }
        ledger = Ledger(splits, tallies)
        place = {split: index for index, split in enumerate(splits)}
        faulty = [account for account in accounts if account.rejects]
        faulty.sort(key=lambda account: place[account.partition.splits[0]])

        def rejects() -> Iterator[pa.Table]:
            for account in faulty:
                for part in account.reject_parts():
                    yield ledger.with_true_lines(account.partition.splits, part)

        ledger.check(rejects(), bool(self.settings.get("strict")))
        everything = streamed(REJECTS, rejects())
        self.draft.write_table("rejects", everything if faulty else REJECTS.empty_table())
        for name, table in ledger.tables().items():
            self.draft.write_table(name, table)
        self.inputs = ledger.inputs
        self.draft.manifest.counts = ledger.counts()
        self.draft.manifest.inputs = [
            {"file": one.file, "bytes": one.bytes, "checksum": one.checksum} for one in self.inputs
        ]
        self.draft.note(ledger.summary())
        for example in islice(examples(rejects()), REJECTS_SHOWN):
            self.draft.note(f"Rejected {example}")


def _bag_of(partitions: Sequence[Partition], carried: Mapping[Source, Source]) -> Bag:
    """Built by hand: `from_sequence` would hash and search every split of every partition."""
    name = f"read-{uuid.uuid4().hex}"
    graph: dict[Key, DataNode | Task] = {}
    for index, partition in enumerate(partitions):
        key, first = (name, index), partition.splits[0]
        if len(partition.splits) == 1 and first.source in carried and not first.is_whole:
            # The splits of a file share one copy, which Dask sends to each worker once.
            file = (f"file-{name}", first.source.name)
            graph[file] = DataNode(file, {first.source: carried[first.source]})
            graph[key] = Task(key, partial(_carrying, partition), TaskRef(file))
        else:
            graph[key] = DataNode(key, _carrying(partition, carried) if carried else partition)
    return Bag(graph, name, len(partitions))


def _combined(
    batches: Bag, partitions: Sequence[Partition], outputs: Mapping[str, Fold | Spill], keep: bool
) -> Bag:
    """`map_partitions`, with each partition's own `combine`.

    Each task has one dependency, so Dask fuses the chain and streams the batches through it.
    """
    name = f"combine-{uuid.uuid4().hex}"
    layer: dict[Key, Task] = {}
    for index, partition in enumerate(partitions):
        combine = partial(replace(partition, splits=()).combine, outputs=outputs, keep=keep)
        layer[name, index] = Task((name, index), combine, TaskRef((batches.name, index)))
    graph = HighLevelGraph.from_collections(name, layer, [batches])  # type: ignore[list-item]
    return Bag(graph, name, len(partitions))


def _carrying(partition: Partition, carried: Mapping[Source, Source]) -> Partition:
    splits = (replace(s, source=carried.get(s.source, s.source)) for s in partition.splits)
    return replace(partition, splits=tuple(splits))


def _name(item: Named) -> str:
    return item[0]


def _merged(first: Named, second: Named) -> Named:
    return first[0], Fold.merge(first[1], second[1])


def _checked(settings: Settings) -> Settings:
    if unknown := settings.keys() - Settings.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
    for name, allowed in (("date_order", ("dmy", "mdy")), ("decimal", (".", ","))):
        if settings.get(name) not in (None, *allowed):
            raise InputError(f"{name} must be {allowed[0]!r} or {allowed[1]!r}")
    if (settings.get("split_size") or 1) < 1:
        raise InputError("split_size must be at least one byte")
    if not (encoding := settings.get("encoding")):
        return settings
    try:
        b" ".decode(encoding, "ignore")
    except LookupError:
        raise InputError(f"{encoding} is not a text encoding; try cp1252 or utf-16") from None
    name = codecs.lookup(encoding).name
    return settings | {"encoding": None if name.startswith("utf-8") else name}
