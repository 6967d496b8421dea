"""One partition of the bag: its splits, and the files that it leaves on the shelf.

Batches are streamed, so the account of a partition cannot travel beside them. It goes to the
shelf under a fixed name, where a task that runs twice only writes the same thing again.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from airpollution.errors import JobError
from airpollution.fold import Fold, Partial
from airpollution.ledger import Tally
from airpollution.reading.reader import Reader, Task
from airpollution.reading.splits import Split
from airpollution.spill import Spill, load, save

if TYPE_CHECKING:
    from airpollution.shelf import Shelf

Named = tuple[str, Partial]
# The files of each output.
Stored = dict[str, list[str]]


@dataclass(frozen=True)
class Partition:
    """Iterating gives the batches. `key` names what was read and how, and so names the files."""

    key: str
    splits: tuple[Split, ...]
    reader: Reader
    shelf: Shelf

    def __iter__(self) -> Iterator[pa.RecordBatch]:
        rejects: list[str] = []

        def keep(part: pa.Table) -> None:
            rejects.append(self._name(f"rejects-{len(rejects)}.arrow"))
            save(self.shelf, rejects[-1], part)

        task = Task(self.reader, self.splits, keep)
        yield from task.batches()
        self._put("ledger", {"tallies": list(map(vars, task.tallies)), "rejects": rejects})

    def combine(
        self, batches: Iterable[pa.RecordBatch], outputs: Mapping[str, Fold | Spill], keep: bool
    ) -> list[Named]:
        """Store the spills, and give each fold's partial. `keep` stores those as well."""
        partials: dict[str, Partial] = {}
        stored: Stored = {name: [] for name in outputs}

        def store(name: str, rows: pa.Table) -> None:
            file = self._name(f"{list(outputs).index(name)}-{len(stored[name])}.arrow")
            save(self.shelf, file, rows)
            stored[name].append(file)

        def take(batch: pa.RecordBatch) -> None:
            for name, output in outputs.items():
                if isinstance(output, Fold):
                    for new in output.partials(batch):
                        partials[name] = (
                            Fold.merge(partials[name], new) if name in partials else new
                        )
                elif (rows := output.of(batch) if output.of else batch) is not None and len(rows):
                    store(name, rows)

        for batch in batches:
            take(batch)
            del batch  # or it would be held while the next is read
        for name, partial in partials.items() if keep else ():
            partials[name] = Partial(partial.fold, (partial.state(),))
            store(name, partials[name].state())
        self._put("outputs", stored)
        return list(partials.items())

    def account(self) -> Account:
        """On the client: what the task left."""
        try:
            ledger = self._get("ledger")
        except FileNotFoundError:
            raise JobError("the job's stages did not read all of the input") from None
        return Account(self, [Tally(**tally) for tally in ledger["tallies"]], ledger["rejects"])

    def stored(self) -> Stored:
        return self._get("outputs")

    def _name(self, suffix: str) -> str:
        return f"_partials/{self.key}-{suffix}"

    def _put(self, kind: str, content: object) -> None:
        self.shelf.put(self._name(f"{kind}.json"), json.dumps(content).encode())

    def _get(self, kind: str) -> Any:
        return json.loads(self.shelf.read(self._name(f"{kind}.json")))

    def files(self, account: Account, stored: Stored) -> list[str]:
        """All that a later run needs in place of reading the splits."""
        outputs = [file for files in stored.values() for file in files]
        return [self._name("ledger.json"), self._name("outputs.json"), *account.rejects, *outputs]


@dataclass(frozen=True)
class Account:
    partition: Partition
    tallies: list[Tally]
    rejects: list[str]

    def reject_parts(self) -> Iterator[pa.Table]:
        return (load(self.partition.shelf, name) for name in self.rejects)
